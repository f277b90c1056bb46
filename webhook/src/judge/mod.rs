//! Works out the level of a finding at each target release, from the facts that a policy reports.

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

/// Holds the targets and the user's level overrides. Overrides are keyed by rule id or by
/// `POLICY/*`.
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

    /// Returns the result at a target for a cluster that is exposed to a known fault.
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

    /// Returns whether a known fault affects the current version, or any patch of a target.
    pub fn may_meet(&self, timeline: &Timeline) -> bool {
        let mut faults = self.targets.iter().map(|target| Fault::new(timeline, target));
        faults.any(|fault| fault.level() > Level::Ok || fault.fixed_in_patch().is_some())
    }

    /// Returns the level of a timeline at a target, before confidence and overrides are applied.
    fn level(rule: &Rule, timeline: &Timeline, target: &Target) -> Level {
        match rule.impact {
            Impact::Fault => Fault::new(timeline, target).level(),
            _ => Reading::of(timeline, target).level,
        }
    }

    /// Returns the platform, current release and feature gates, which are the same for all targets.
    pub fn upgrade(&self) -> Arc<Upgrade> {
        self.targets.first().map(|target| target.upgrade.clone()).unwrap_or_default()
    }

    /// Returns one result for each target, in the order of the targets.
    pub fn results(&self, fact: &Fact) -> Vec<TargetResult> {
        self.targets.iter().map(|target| self.result(fact, target)).collect()
    }

    /// Returns whether a finding of this rule could have at least the level `minimum` at some
    /// target. Without a timeline, any level is assumed to be possible.
    pub fn could_reach(&self, minimum: Level, rule: &Rule, timeline: Option<&Timeline>) -> bool {
        let worst = match timeline {
            Some(timeline) => {
                self.targets.iter().map(|target| Self::level(rule, timeline, target)).max()
            }
            None => Some(Level::Error),
        };
        self.overridden(rule, worst.unwrap_or_default()) >= minimum
    }

    /// Returns the worst level that a rule can have at a target, or None if that depends on the
    /// finding.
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

    /// Returns the first target at which the nodes lose the feature that a rule is about. Returns
    /// None if they have lost it already, or if the rule is switched off.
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

    /// Returns the product that a timeline is for, such as Istio, if the user gave no target for
    /// that product. Returns None if the rule is switched off.
    pub fn untargeted<'t>(&self, rule: &Rule, timeline: &'t Timeline) -> Option<&'t str> {
        let is_targeted = || self.targets.iter().any(|target| target.product == timeline.product);
        let product = timeline.product.as_deref()?;
        (!is_targeted() && self.override_of(rule) != Some(Override::Off)).then_some(product)
    }

    /// Returns the first of a finding's fixes that works at every target.
    pub fn fix<'f>(&self, fact: &'f Fact) -> Option<&'f Fix> {
        let works = |needs: &Timeline| self.targets.iter().all(|target| target.has(needs));
        // A fix is verified by checking the edited object alone. A rule that needs other objects
        // would not run then, so its fixes are not offered.
        let fixes = if fact.rule.required().next().is_none() { &fact.fixes[..] } else { &[] };
        fixes.iter().find(|fix| fix.needs.as_ref().is_none_or(works))
    }
}
