//! One policy's work on one object, and what comes of it.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use super::contract::{self, Finding, Timeline};
use super::sandbox::Instance;
use super::{Policy, validate};
use crate::subject::{Object, Path, Place, Subject};
use crate::text::{printable, shortened};

/// The subjects of one object that interest one policy. It owns its data, so any thread can run it.
pub struct Job {
    pub policy: Arc<Policy>,
    calls: Vec<(contract::Subject, Place)>,
}

/// A finding that has not been judged.
pub struct Fact {
    pub policy: Arc<Policy>,
    /// The position of its rule in the policy's manifest.
    pub rule: usize,
    pub finding: Finding,
    /// Where its subject is in the object.
    pub place: Place,
}

/// A policy that gave no answer.
#[derive(Debug)]
pub struct Failure {
    pub policy: String,
    cause: String,
}

pub(super) fn add(
    jobs: &mut Vec<Job>,
    policy: &Arc<Policy>,
    owner: &Object,
    subject: &Subject,
    json: String,
    rules: Vec<u32>,
) {
    let handed_over = contract::Subject {
        kind: subject.kind,
        json,
        identity: subject.holder.identity.clone(),
        owner: owner.identity.clone(),
        pointer: subject.place.resolve("").to_string(),
        written_as: subject.holder.written_as.clone(),
        defaulted: subject.holder.defaulted,
        parts: subject.parts.clone(),
        rules,
    };
    let call = (handed_over, subject.place.clone());
    match jobs.iter_mut().find(|job| Arc::ptr_eq(&job.policy, policy)) {
        Some(job) => job.calls.push(call),
        None => jobs.push(Job { policy: policy.clone(), calls: vec![call] }),
    }
}

impl Job {
    /// Runs the policy in a fresh instance. It blocks, until `deadline` at the latest.
    pub fn run(&self, deadline: Option<Instant>) -> Result<Vec<Fact>, Failure> {
        let fail = |cause: String| Failure::new(&self.policy, &cause);
        let mut instance = self.policy.code.instantiate(deadline).map_err(fail)?;
        let facts = self.call(&mut instance);
        for line in instance.into_log() {
            tracing::info!(policy = self.policy.name(), line, "policy log");
        }
        facts.map_err(fail)
    }

    fn call(&self, instance: &mut Instance) -> Result<Vec<Fact>, String> {
        let invalid = |reason| format!("returned invalid output: {reason}");
        let mut facts = Vec::new();
        for (subject, place) in &self.calls {
            let findings = instance.evaluate(subject, &self.policy.settings)?;
            validate::count(&findings).map_err(invalid)?;
            for mut finding in findings {
                let rule =
                    validate::finding(&self.policy.manifest, &mut finding).map_err(invalid)?;
                facts.push(Fact {
                    policy: self.policy.clone(),
                    rule,
                    finding,
                    place: place.clone(),
                });
            }
        }
        // A Pod is both an object and a pod, and a rule may say the same of each.
        if self.calls.len() > 1 {
            let mut seen = HashSet::new();
            facts.retain(|fact| {
                seen.insert((
                    fact.rule,
                    fact.path(),
                    fact.finding.message.clone(),
                    fact.finding.excerpt.clone(),
                ))
            });
        }
        Ok(facts)
    }
}

impl Fact {
    pub fn rule_id(&self) -> &str {
        &self.policy.rule_ids[self.rule]
    }

    pub fn path(&self) -> Path {
        self.place.resolve(&self.finding.pointer)
    }

    pub fn timeline(&self) -> &Timeline {
        let fixed = self.policy.manifest.rules[self.rule].timeline.as_ref();
        self.finding.timeline.as_ref().or(fixed).expect("a finding without a timeline is refused")
    }

    /// What stays the same when lines move or lists are reordered.
    pub fn signature(&self) -> String {
        let path = crate::syntax::pointer::without_indexes(&self.path().to_string());
        format!("{}\n{path}\n{}", self.rule_id(), self.finding.message)
    }
}

impl Failure {
    /// `cause` is a phrase that follows the policy's name.
    pub fn new(policy: &Policy, cause: &str) -> Self {
        Self {
            policy: policy.name().into(),
            cause: printable(&shortened(cause, 1200)).into_owned(),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "policy {} {}", self.policy, self.cause)
    }
}
