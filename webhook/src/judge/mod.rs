//! Turning what policies report into a level for each target.

mod fault;
mod level;
mod reading;
mod release_spec;
mod result;
mod standing;
mod target;
#[cfg(test)]
mod tests;
mod upgrade;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::contract::{Confidence, Fact, Fix, Impact, Rule, Timeline};
use fault::Fault;
pub use level::{FailOn, Level, Mode, Override};
use reading::{Reading, is_broken_already};
pub use release_spec::{OLDEST, ReleaseSpec, as_text, from_scalar, from_text};
pub use result::TargetResult;
pub use target::{ClusterFacts, NodeSample, Target};
pub use upgrade::{Basis, Features, NodeSupport, Upgrade};

/// The targets, and the user's overrides by rule id or `POLICY/*`.
#[derive(Clone, Debug, Default)]
pub struct Judge {
    pub targets: Vec<Target>,
    pub overrides: Arc<BTreeMap<String, Override>>,
}

impl Judge {
    pub fn override_of(&self, rule: &Rule) -> Option<Override> {
        let wildcard = || {
            let named = self.overrides.iter().find(|(pattern, _)| rule.is_named_by(pattern));
            named.map(|(_, level)| level)
        };
        self.overrides.get(&rule.id).or_else(wildcard).copied()
    }

    fn overridden(&self, rule: &Rule, level: Level) -> Level {
        match (level != Level::Ok).then(|| self.override_of(rule)).flatten() {
            None if rule.impact == Impact::Note => level.min(Level::Note),
            None => level,
            Some(Override::Error) => Level::Error,
            Some(Override::Warning) => Level::Warning,
            Some(Override::Off) => Level::Ok,
        }
    }

    pub fn result(&self, fact: &Fact, target: &Target) -> TargetResult {
        let timeline = fact.timeline_of(&target.product).unwrap_or(fact.timeline());
        if fact.rule.impact == Impact::Fault {
            return self.fault_result(&fact.rule, timeline, target);
        }
        let is_guess = fact.confidence == Confidence::Likely
            || (timeline.provisional && target.is_beyond(fact.rule.knows));
        let ceiling = if is_guess { Level::Warning } else { Level::Error };
        let (rule, reading) = (&fact.rule, Reading::of(timeline, target));
        let (mut level, mut consequence) = (reading.level.min(ceiling), reading.describe());
        let nodes =
            target.upgrade.nodes_on(timeline).filter(|_| target.product == timeline.product);
        let lacking = nodes.and_then(NodeSupport::describe).filter(|_| !reading.may_break());
        let is_lacking = lacking.is_some();
        if let Some(words) = lacking {
            (level, consequence) = (Level::Warning, words);
        }
        let is_hazard = rule.impact == Impact::Hazard && reading.level == Level::Warning;
        let level = self.overridden(rule, level);
        let always_counts = rule.impact == Impact::Hazard || rule.addon.is_some();
        let works_on_some_node = nodes.is_some_and(|nodes| nodes.some_have_it);
        let is_old = |is_broken: bool| is_lacking || (is_broken && !works_on_some_node);
        TargetResult {
            target: target.clone(),
            level,
            consequence,
            breaks: reading.breaks || is_lacking,
            may_break: reading.may_break()
                || is_lacking
                || is_hazard
                || (rule.addon.is_some() && level == Level::Warning),
            is_preexisting: level == Level::Warning
                && (reading.may_break() || is_lacking)
                && !always_counts
                && is_broken_already(timeline, target).is_some_and(is_old),
            fixed_in_patch: None,
        }
    }

    /// How a known fault stands at a target, for a cluster that is exposed to it.
    pub fn fault_result(&self, rule: &Rule, timeline: &Timeline, target: &Target) -> TargetResult {
        let result = Fault::new(timeline, target).result();
        match self.override_of(rule) {
            Some(Override::Off) => TargetResult::fine(target.clone()),
            _ if result.may_break => {
                TargetResult { level: self.overridden(rule, result.level), ..result }
            }
            _ => result,
        }
    }

    /// Whether a known fault affects any patch of a target, or the version that runs now.
    pub fn may_meet(&self, timeline: &Timeline) -> bool {
        let mut faults = self.targets.iter().map(|target| Fault::new(timeline, target));
        faults.any(|fault| fault.level() > Level::Ok || fault.fixed_in_patch().is_some())
    }

    /// The level of a rule's timeline at a target, before confidence and overrides.
    fn level(rule: &Rule, timeline: &Timeline, target: &Target) -> Level {
        match rule.impact {
            Impact::Fault => Fault::new(timeline, target).level(),
            _ => Reading::of(timeline, target).level,
        }
    }

    /// The platform, current release and gates that all the targets share.
    pub fn upgrade(&self) -> Arc<Upgrade> {
        self.targets.first().map(|target| target.upgrade.clone()).unwrap_or_default()
    }

    /// One for each target.
    pub fn results(&self, fact: &Fact) -> Vec<TargetResult> {
        self.targets.iter().map(|target| self.result(fact, target)).collect()
    }

    /// Whether a finding of this rule, with this timeline if known, could reach `floor` at a target.
    pub fn could_reach(&self, floor: Level, rule: &Rule, timeline: Option<&Timeline>) -> bool {
        let worst = match timeline {
            Some(timeline) => {
                self.targets.iter().map(|target| Self::level(rule, timeline, target)).max()
            }
            None => Some(Level::Error),
        };
        self.overridden(rule, worst.unwrap_or_default()) >= floor
    }

    /// The worst level that a rule can have at a target. None if only its findings can tell.
    pub fn worst(&self, rule: &Rule, target: &Target) -> Option<Level> {
        let timelines = rule
            .interests
            .iter()
            .map(|interest| interest.timeline.as_deref().or(rule.timeline.as_ref()));
        let levels: Option<Vec<_>> =
            timelines.map(|timeline| Some(Self::level(rule, timeline?, target))).collect();
        match levels {
            Some(levels) => {
                Some(self.overridden(rule, levels.into_iter().max().unwrap_or_default()))
            }
            None => (self.override_of(rule) == Some(Override::Off)).then_some(Level::Ok),
        }
    }

    /// The first target on the way to which the nodes lose the feature that a rule is about. None
    /// if they have lost it already, or if the rule is switched off.
    pub fn step_that_ends(&self, rule: &Rule) -> Option<&Target> {
        let timeline = rule.timeline.as_ref().filter(|timeline| timeline.feature.is_some())?;
        let is_lost =
            self.upgrade().nodes_on(timeline).is_some_and(NodeSupport::is_lacking_everywhere);
        let ends = |target: &&Target| {
            let release = target.current.map_or(target.from, |current| current.min(target.from));
            let before = Target { release, patch: None, ..Target::clone(target) };
            Reading::of(timeline, target).breaks && !Reading::of(timeline, &before).breaks
        };
        self.targets
            .iter()
            .find(ends)
            .filter(|_| !is_lost && self.override_of(rule) != Some(Override::Off))
    }

    /// The product of a timeline, if no target is one of its releases and the rule is not switched off.
    pub fn untargeted<'t>(&self, rule: &Rule, timeline: &'t Timeline) -> Option<&'t str> {
        let is_targeted = || self.targets.iter().any(|target| target.product == timeline.product);
        let product = timeline.product.as_deref()?;
        (!is_targeted() && self.override_of(rule) != Some(Override::Off)).then_some(product)
    }

    /// The first of a finding's fixes that works at every target.
    pub fn fix<'f>(&self, fact: &'f Fact) -> Option<&'f Fix> {
        let works = |needs: &Timeline| self.targets.iter().all(|target| target.has(needs));
        // A fix is tried on its object alone, where such a rule would not run.
        let fixes = if fact.rule.required().next().is_none() { &fact.fixes[..] } else { &[] };
        fixes.iter().find(|fix| fix.needs.as_ref().is_none_or(works))
    }
}
