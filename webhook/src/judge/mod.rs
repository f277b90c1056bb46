//! Turning what policies report into a level for each target.

mod release;
mod standing;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::contract::{Confidence, Fix, Gate, Release, Stage, Timeline};
use crate::engine::{Fact, Policy};
pub use release::{OLDEST, ReleaseSpec, as_text, from_text};
use standing::Standing;

/// How much a finding matters at a target.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[default]
    Ok,
    Note,
    Warning,
    Error,
}

impl Level {
    pub fn name(self) -> &'static str {
        ["ok", "note", "warning", "error"][self as usize]
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What a target's findings do in admission.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Audit annotations, log and metrics only.
    Audit,
    /// Warn the client.
    Warn,
    /// Deny at or above `failOn`, and warn below it.
    Enforce,
}

/// The level that a rule's findings take wherever they are not ok.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Override {
    Error,
    Warning,
    Off,
}

/// Gates by name, and whether each is on.
pub type Features = BTreeMap<String, bool>;

/// What a cluster is running.
#[derive(Clone, Debug, PartialEq)]
pub struct ClusterFacts {
    pub release: Release,
    /// The gates and API versions that are on, by choice or by default.
    pub on: BTreeSet<String>,
    /// Gates that are known to be on by choice.
    pub set: BTreeSet<String>,
}

impl ClusterFacts {
    /// Whether somebody switched a gate on, so that it stays on through an upgrade. One that is on
    /// only by default follows the default of each later release.
    fn has_chosen(&self, gate: &Gate, timeline: &Timeline) -> bool {
        let gate_now = || {
            timeline
                .milestones
                .iter()
                .rfind(|step| step.release <= self.release && step.stage != Stage::Changed)?
                .gate
                .as_ref()
        };
        self.set.contains(&gate.name)
            || (self.on.contains(&gate.name)
                && gate_now().is_some_and(|now| now.name == gate.name && !now.default_on))
    }
}

/// A release to judge for.
#[derive(Clone, Debug)]
pub struct Target {
    /// None for Kubernetes.
    pub product: Option<String>,
    pub release: Release,
    /// Changes after this release are notes.
    pub from: Release,
    pub mode: Mode,
    pub features: Arc<Features>,
    /// What it has switched on counts wherever `features` is silent.
    pub cluster: Option<Arc<ClusterFacts>>,
}

impl Target {
    /// A release with its default gates, reached from the one before it.
    pub fn new(product: Option<String>, release: Release) -> Self {
        Self {
            product,
            release,
            from: release.previous(),
            mode: Mode::Enforce,
            features: Arc::default(),
            cluster: None,
        }
    }

    fn has_on(&self, gate: &Gate, timeline: &Timeline) -> bool {
        let in_cluster =
            || self.cluster.as_ref().is_some_and(|cluster| cluster.has_chosen(gate, timeline));
        match self.features.get(&gate.name) {
            _ if gate.locked => gate.default_on,
            Some(on) => *on,
            None => gate.default_on || in_cluster(),
        }
    }

    /// Whether it is a Kubernetes release after the newest that is known.
    pub fn is_beyond(&self, knows: Option<Release>) -> bool {
        self.product.is_none() && knows.is_some_and(|knows| self.release > knows)
    }
}

/// `1.35` or `istio=1.24`.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.product.iter().try_for_each(|product| write!(f, "{product}="))?;
        self.release.fmt(f)
    }
}

/// The targets, and the user's overrides by rule id or `POLICY/*`.
#[derive(Clone, Debug, Default)]
pub struct Judge {
    pub targets: Vec<Target>,
    pub overrides: Arc<BTreeMap<String, Override>>,
}

/// Whether `pattern`, a rule id or `POLICY/*`, names a rule.
pub fn names_rule(pattern: &str, rule_id: &str) -> bool {
    pattern == rule_id
        || pattern
            .strip_suffix('*')
            .is_some_and(|policy| policy.ends_with('/') && rule_id.starts_with(policy))
}

/// The level before confidence and overrides, and the reading that gives it.
fn read<'t>(timeline: &'t Timeline, target: &Target) -> (Level, Standing<'t>) {
    let with_plans = Standing::of(timeline, target, true);
    if with_plans.level() < Level::Error {
        return (with_plans.level(), with_plans);
    }
    // A plan never blocks anyone, but neither does it excuse what is broken already.
    match Standing::of(timeline, target, false) {
        shipped if shipped.level() == Level::Error => (Level::Error, shipped),
        _ => (Level::Warning, with_plans),
    }
}

impl Judge {
    fn override_of(&self, rule_id: &str) -> Option<Override> {
        let wildcard = || {
            self.overrides
                .iter()
                .find(|(pattern, _)| names_rule(pattern, rule_id))
                .map(|(_, level)| level)
        };
        self.overrides.get(rule_id).or_else(wildcard).copied()
    }

    fn overridden(&self, rule_id: &str, level: Level) -> Level {
        match (level != Level::Ok).then(|| self.override_of(rule_id)).flatten() {
            None => level,
            Some(Override::Error) => Level::Error,
            Some(Override::Warning) => Level::Warning,
            Some(Override::Off) => Level::Ok,
        }
    }

    pub fn level(&self, fact: &Fact, target: &Target) -> Level {
        let timeline = fact.timeline();
        let is_guess = fact.finding.confidence == Confidence::Likely
            || (timeline.provisional && target.is_beyond(fact.policy.manifest.knows));
        let ceiling = if is_guess { Level::Warning } else { Level::Error };
        self.overridden(fact.rule_id(), read(timeline, target).0.min(ceiling))
    }

    /// The level at each target.
    pub fn levels(&self, fact: &Fact) -> Vec<Level> {
        self.targets.iter().map(|target| self.level(fact, target)).collect()
    }

    /// Whether a finding of this rule, with this timeline if known, could reach `floor` at a target.
    pub fn could_reach(
        &self,
        floor: Level,
        policy: &Policy,
        rule: usize,
        timeline: Option<&Timeline>,
    ) -> bool {
        let worst = match timeline {
            Some(timeline) => self.targets.iter().map(|target| read(timeline, target).0).max(),
            None => Some(Level::Error),
        };
        self.overridden(&policy.rule_ids[rule], worst.unwrap_or_default()) >= floor
    }

    /// The first of a finding's fixes that works at every target.
    pub fn fix<'f>(&self, fact: &'f Fact) -> Option<&'f Fix> {
        let works = |needs: &Timeline| {
            self.targets
                .iter()
                .all(|target| Standing::of(needs, target, true).level() < Level::Error)
        };
        fact.finding.fixes.iter().find(|fix| fix.needs.as_ref().is_none_or(works))
    }
}

/// What happens to a finding's feature at a target; empty where it is fine.
pub fn consequence(fact: &Fact, target: &Target) -> String {
    read(fact.timeline(), target).1.describe(fact.timeline())
}

/// Whether a finding's feature does not work at a target, however unsure the finding is.
pub fn breaks(fact: &Fact, target: &Target) -> bool {
    read(fact.timeline(), target).0 == Level::Error
}

/// The position of the first target with the worst level.
pub fn worst(levels: &[Level]) -> usize {
    levels.iter().enumerate().rev().max_by_key(|(_, level)| **level).map_or(0, |(index, _)| index)
}
