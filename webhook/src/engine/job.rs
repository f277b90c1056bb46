//! Jobs and their results. A job is all the calls of one policy for one object.

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use super::related::Lookup;
use super::sandbox::{self, Fault, Instance, Surroundings};
use super::{Policy, validate};
use crate::contract::{self, Fact, Remark, VARIABLES};
use crate::subject::{ImageUse, Object, Place, Subject};
use crate::text::{printable, shortened};

/// The calls that one policy must make for one object. A job owns its data, so any thread can run
/// it.
#[derive(Clone)]
pub struct Job {
    pub policy: Arc<Policy>,
    calls: Vec<(contract::Subject, Place, Option<Lookup>)>,
    surroundings: Surroundings,
}

/// A fact that a policy reported, and where in the object the policy's input came from, such as a
/// pod template.
pub struct Reported {
    pub fact: Fact,
    pub place: Place,
}

/// The result of running a job.
pub type Outcome = Result<Answer, Failure>;

#[derive(Default)]
pub struct Answer {
    pub reported: Vec<Reported>,
    /// The policy's output other than facts, such as observations about the cluster. Each item
    /// comes with the part of the object that the policy was checking.
    pub remarks: Vec<(Remark, Place)>,
}

/// The jobs that must run to check one object, and what was learnt while preparing them.
#[derive(Default)]
pub struct Work {
    pub jobs: Vec<Job>,
    /// The limits that prevented part of the object from being read.
    pub limits: Vec<Failure>,
    /// Whether some selected rule needs related objects, and the caller supplied none.
    pub wants_related: bool,
    /// Whether the object has a pod or a pod template.
    pub has_pods: bool,
    /// The container images whose metadata some selected rule needs.
    pub images: Vec<ImageUse>,
    /// The rules that were skipped because a kind that they need could not be listed, as pairs of
    /// the rule id and that kind.
    pub unsupplied: Vec<(String, String)>,
}

/// Why an object was not fully checked.
#[derive(Debug)]
pub struct Failure {
    /// The name of the policy that failed, or `None` if the cause was not a policy.
    pub policy: Option<String>,
    cause: String,
}

/// Adds a call to the job for `policy`, creating the job if necessary. Returns the approximate size
/// of the call's input in bytes.
pub(super) fn add(
    jobs: &mut Vec<Job>,
    policy: &Arc<Policy>,
    owner: &Object,
    subject: &Subject,
    json: String,
    rules: Vec<u32>,
    lookup: Option<Lookup>,
) -> usize {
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
    let contract::Subject { json, pointer, parts, identity, owner, written_as, .. } = &handed_over;
    let names = [identity, owner].map(|identity| {
        [&identity.api_version, &identity.kind, &identity.namespace, &identity.name]
    });
    let versions = written_as.iter().map(|written| &written.pointer);
    let texts = [json, pointer].into_iter().chain(parts).chain(names.into_iter().flatten());
    let bytes = texts.chain(versions).map(String::len).sum();
    let call = (handed_over, subject.place.clone(), lookup);
    match jobs.iter_mut().find(|job| Arc::ptr_eq(&job.policy, policy)) {
        Some(job) => job.calls.push(call),
        None => {
            let prepared = policy.manifest.prepared.clone();
            let surroundings = Surroundings { prepared, ..Surroundings::default() };
            jobs.push(Job { policy: policy.clone(), calls: vec![call], surroundings })
        }
    }
    bytes
}

impl Job {
    /// Returns the total size in bytes of the JSON that the job passes to the policy.
    pub fn input_bytes(&self) -> usize {
        self.calls.iter().map(|(subject, ..)| subject.json.len()).sum()
    }

    /// Stores the admission variables that the job's rules read, such as `oldObject`, and whether
    /// the user asked for explanations. `value` returns the JSON of a variable, if it is known.
    pub fn supply(&mut self, value: &dyn Fn(&str) -> Option<String>, is_explaining: bool) {
        let positions = self.calls.iter().flat_map(|(subject, ..)| &subject.rules);
        let names = positions.flat_map(|&at| &self.policy.manifest.rules[at as usize].variables);
        let read = VARIABLES.into_iter().filter(|known| names.clone().any(|name| name == known));
        self.surroundings.variables = read.filter_map(|name| Some((name, value(name)?))).collect();
        self.surroundings.is_explaining = is_explaining;
    }

    /// Runs the job in a fresh sandbox instance. It blocks until the job ends, or until `deadline`
    /// at the latest.
    pub fn run(self, deadline: Option<Instant>) -> Outcome {
        let policy = self.policy.clone();
        let fail = |fault| match fault {
            Fault::Policy(phrase) => Failure::new(&policy, &phrase),
            Fault::Host(cause) => Failure::limit(&cause),
        };
        let mut instance = policy.code.instantiate(deadline).map_err(fail)?;
        let answer = self.call(&mut instance);
        for line in instance.into_log() {
            tracing::info!(policy = policy.name(), line, "policy log");
        }
        answer.map_err(fail)
    }

    fn call(self, instance: &mut Instance) -> Result<Answer, Fault> {
        let mut answer = Answer::default();
        instance.surround(self.surroundings);
        for (subject, place, lookup) in self.calls {
            let (mut facts, mut remarks) = instance.evaluate(
                subject,
                lookup,
                self.policy.settings_for_calls(),
                &self.policy.manifest,
            )?;
            validate::answer(&mut facts, &mut remarks).map_err(sandbox::invalid)?;
            facts.dedup_by(|next, first| first.absorb(next));
            answer
                .reported
                .extend(facts.into_iter().map(|fact| Reported { fact, place: place.clone() }));
            answer.remarks.extend(remarks.into_iter().map(|remark| (remark, place.clone())));
        }
        Ok(answer)
    }
}

impl Failure {
    /// Creates a failure of a policy. `cause` is printed after the policy's name, so it should be a
    /// phrase such as "is overloaded".
    pub fn new(policy: &Policy, cause: &str) -> Self {
        Self { policy: Some(policy.name().into()), ..Self::limit(cause) }
    }

    pub(super) fn limit(cause: &str) -> Self {
        Self { policy: None, cause: printable(&shortened(cause, 1200)).into_owned() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.policy.iter().try_for_each(|policy| write!(f, "policy {policy} "))?;
        f.write_str(&self.cause)
    }
}
