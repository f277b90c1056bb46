//! A judged finding, with all that any format shows.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::Tally;
use crate::engine::contract::{Confidence, Identity, Timeline};
use crate::engine::{Fact, Policy, PolicySet};
use crate::judge::{self, Judge, Level};
use crate::subject::Object;

/// A place in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Source {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
}

impl Source {
    /// A whole file.
    pub fn file(name: &str) -> Self {
        Self { file: name.into(), ..Self::default() }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.iter().chain(&self.column).try_for_each(|number| write!(f, ":{number}"))
    }
}

/// The part of a source line to show.
#[derive(Clone, Debug)]
pub struct Snippet {
    pub text: String,
    /// The bytes of `text` to underline.
    pub highlight: Range<usize>,
}

pub struct Finding {
    pub policy: Arc<Policy>,
    /// The position of its rule in the policy's manifest.
    pub rule: usize,
    pub confidence: Confidence,
    pub object: Identity,
    pub source: Option<Source>,
    pub snippet: Option<Snippet>,
    pub path: String,
    /// What was found, without the consequence.
    pub found: String,
    pub remedy: String,
    /// For each target.
    pub levels: Vec<Level>,
    /// For each target; empty where it is ok.
    pub consequences: Vec<String>,
    pub timeline: Timeline,
}

impl Finding {
    /// None if the fact is ok at every target.
    fn judge(judge: &Judge, object: &Object, fact: &Fact) -> Option<Self> {
        let levels = Some(judge.levels(fact))
            .filter(|levels| levels.iter().any(|level| *level != Level::Ok))?;
        Some(Self {
            policy: fact.policy.clone(),
            rule: fact.rule,
            confidence: fact.finding.confidence,
            object: object.identity.clone(),
            source: None,
            snippet: None,
            path: fact.path().to_string(),
            found: fact.finding.message.clone(),
            remedy: fact.finding.remedy.clone(),
            consequences: judge
                .targets
                .iter()
                .map(|target| judge::consequence(fact, target))
                .collect(),
            levels,
            timeline: fact.timeline().clone(),
        })
    }

    pub fn rule_id(&self) -> &str {
        &self.policy.rule_ids[self.rule]
    }

    /// Its worst level.
    pub fn level(&self) -> Level {
        self.levels.iter().copied().max().unwrap_or_default()
    }

    /// What happens at the first target with that level.
    pub fn consequence(&self) -> &str {
        &self.consequences[judge::worst(&self.levels)]
    }

    /// What was found and what comes of it.
    pub fn message(&self) -> String {
        format!("{}; {}", self.found, self.consequence())
    }

    pub(super) fn order(&self) -> impl Ord {
        let object = &self.object;
        (
            &self.source,
            &object.namespace,
            &object.kind,
            &object.name,
            self.rule_id(),
            &self.path,
            &self.found,
        )
    }
}

impl Tally {
    /// Runs the policies on an object and returns what troubles a target, for the caller to place
    /// and add. A policy that fails is a problem at `source`.
    pub fn examine(
        &mut self,
        set: &PolicySet,
        judge: &Judge,
        object: &Object,
        source: &dyn Fn() -> Option<Source>,
    ) -> Vec<(Finding, Fact)> {
        self.objects += 1;
        let mut found = Vec::new();
        for job in set.plan(object, &|policy, rule, timeline| {
            judge.could_reach(Level::Note, policy, rule, timeline)
        }) {
            match job.run(None) {
                Ok(facts) => found.extend(
                    facts
                        .into_iter()
                        .filter_map(|fact| Some((Finding::judge(judge, object, &fact)?, fact))),
                ),
                Err(failure) => self.problem(
                    source(),
                    format!("{} was not fully checked: {failure}", object.identity),
                ),
            }
        }
        let before = found.len();
        found.retain(|(finding, _)| {
            !object.ignored_rules().any(|pattern| judge::names_rule(pattern, finding.rule_id()))
        });
        self.ignored += before - found.len();
        found
    }
}

/// `Deployment shop/checkout`.
impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.kind.is_empty() { "config file" } else { &self.kind })?;
        match (self.namespace.as_str(), self.name.as_str()) {
            (_, "") => Ok(()),
            ("", name) => write!(f, " {name}"),
            (namespace, name) => write!(f, " {namespace}/{name}"),
        }
    }
}
