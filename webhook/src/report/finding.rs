//! A judged finding, with all that any format shows.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::Tally;
use crate::engine::contract::{Confidence, Identity, Timeline};
use crate::engine::{Fact, Policy, PolicySet};
use crate::judge::{self, Judge, Level};
use crate::subject::{Embedded, Object, Path};
use crate::syntax::pointer;
use crate::text::{counted, sha256, suggestion};

/// A place in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Source {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// The template or recipe that the text was rendered from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
}

impl Source {
    /// The place to open in an editor. Rendered text is in no file, so that is its origin.
    pub fn in_repository(&self) -> Self {
        self.origin
            .as_deref()
            .filter(|_| self.file.starts_with('<'))
            .map_or_else(|| self.clone(), Self::file)
    }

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
    /// The same wherever the object stands and however the policy words its message.
    pub fingerprint: String,
    /// Whether `--fix` has an edit for it.
    pub fixable: bool,
    /// Who must act on it, where that is known.
    pub owner: Option<String>,
    /// How many objects or calls it stands for.
    pub count: usize,
    /// How many of those are objects that its own object controls, by kind.
    pub folded: BTreeMap<String, usize>,
    /// The offending value, where it is a scalar, or else its name. No report shows it.
    pub value: String,
    /// The position of the first target at which its feature does not work.
    pub breaks_at: Option<usize>,
}

impl Finding {
    /// None if the fact is ok at every target.
    fn judge(judge: &Judge, object: &Object, embedded: &mut Embedded, fact: &Fact) -> Option<Self> {
        let levels = Some(judge.levels(fact))
            .filter(|levels| levels.iter().any(|level| *level != Level::Ok))?;
        let value = value_of(object, embedded, fact);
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
            fingerprint: fingerprint(
                fact.rule_id(),
                &object.identity,
                &fact.path().to_string(),
                &value,
            ),
            value,
            folded: BTreeMap::new(),
            breaks_at: judge.targets.iter().position(|target| judge::breaks(fact, target)),
            fixable: false,
            owner: None,
            count: 1,
        })
    }

    pub fn rule_id(&self) -> &str {
        &self.policy.rule_ids[self.rule]
    }

    /// Makes it a finding of the controller of its object.
    pub fn move_to(&mut self, controller: Identity) {
        self.fingerprint = fingerprint(self.rule_id(), &controller, &self.path, &self.value);
        self.object = controller;
    }

    /// Makes it a finding of one caller. A baseline tells users apart, but not versions of their programs.
    pub fn blame(&mut self, user: &str, caller: &str) {
        self.fingerprint = fingerprint(
            self.rule_id(),
            &self.object,
            &self.path,
            &format!("{} {user}", self.value),
        );
        self.owner = Some(caller.into());
    }

    /// Its object, and how many it stands for.
    pub fn subject(&self) -> String {
        let folded: Vec<_> =
            self.folded.iter().map(|(kind, count)| counted(*count, kind)).collect();
        match self.count - self.folded.values().sum::<usize>() {
            0 => format!("{} (in its {})", self.object, folded.join(", ")),
            1 if folded.is_empty() => self.object.to_string(),
            1 => format!("{} (and its {})", self.object, folded.join(", ")),
            events => format!("{} ({events} events)", self.object),
        }
    }

    /// The position of the target before which to act: where it breaks, or else first is at its worst.
    pub fn due(&self) -> usize {
        self.breaks_at.unwrap_or_else(|| judge::worst(&self.levels))
    }

    /// Its worst level.
    pub fn level(&self) -> Level {
        self.levels.iter().copied().max().unwrap_or_default()
    }

    /// What happens at the target at which it is due.
    pub fn consequence(&self) -> &str {
        &self.consequences[self.due()]
    }

    /// What was found and what comes of it.
    pub fn message(&self) -> String {
        format!("{}; {}", self.found, self.consequence())
    }

    pub fn order(&self) -> impl Ord {
        let object = &self.object;
        // A Helm release is no file: its findings go with the live objects.
        let line = self.source.as_ref().filter(|source| source.line.is_some());
        (
            line,
            &object.namespace,
            &object.kind,
            &object.name,
            self.rule_id(),
            &self.path,
            &self.found,
        )
    }
}

fn value_of(object: &Object, embedded: &mut Embedded, fact: &Fact) -> String {
    let path = fact.path();
    let recorded = || {
        object
            .written_as
            .iter()
            .find(|written| path.hops.is_empty() && written.pointer == path.pointer)
            .map(|written| written.api_version.clone())
    };
    recorded()
        .or_else(|| fact.finding.excerpt.clone())
        .or_else(|| embedded.scalar(&path))
        // As with a flag that is `{name, value}`.
        .or_else(|| {
            embedded.scalar(&Path { pointer: format!("{}/name", path.pointer), ..path.clone() })
        })
        .unwrap_or_default()
}

/// Baselines store this, so what goes into it is a released format.
fn fingerprint(rule_id: &str, object: &Identity, path: &str, value: &str) -> String {
    let parts = [
        rule_id,
        &object.kind,
        &object.namespace,
        &object.name,
        &pointer::without_indexes(path),
        value,
    ];
    sha256(parts.join("\0").as_bytes())[..32].into()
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
        let (mut found, mut embedded) = (Vec::new(), Embedded::of(&object.json));
        for job in set.plan(object, &|policy, rule, timeline| {
            judge.could_reach(Level::Note, policy, rule, timeline)
        }) {
            match job.run(None) {
                Ok(mut facts) => {
                    facts
                        .iter_mut()
                        .filter(|_| object.hearsay)
                        .for_each(|fact| fact.finding.confidence = Confidence::Likely);
                    found.extend(facts.into_iter().filter_map(|fact| {
                        Some((Finding::judge(judge, object, &mut embedded, &fact)?, fact))
                    }));
                }
                Err(failure) => self.problem(
                    source(),
                    format!("{} was not fully checked: {failure}", object.identity),
                ),
            }
        }
        // What a controller makes only inherits the annotation.
        for pattern in
            object.ignored_rules().filter(|_| object.controller().is_none()).filter(|pattern| {
                !found.iter().any(|(finding, _)| judge::names_rule(pattern, finding.rule_id()))
            })
        {
            let is_known = set.rules().any(|(_, id, _)| judge::names_rule(pattern, id));
            let hint = if is_known {
                String::new()
            } else {
                format!(
                    ", which is no rule{}",
                    suggestion(pattern, set.rules().map(|(_, id, _)| id))
                )
            };
            let place = source().map(|source| format!("{source}: ")).unwrap_or_default();
            self.notices.push(format!(
                "{place}stale foghorn.dev/ignore: {} has no finding of `{pattern}`{hint}",
                object.identity
            ));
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
