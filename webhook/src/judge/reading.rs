//! Decides whether a feature works at a target, taking the platform and feature gates into account.

use std::sync::Arc;

use super::standing::Standing;
use super::{Basis, Level, NodeSupport, Target, Upgrade};
use crate::contract::Timeline;

pub struct Reading<'t> {
    /// The level before confidence and overrides are applied.
    pub level: Level,
    /// Whether the feature does not work at the target. This is true even when `level` is only a
    /// warning because the platform or a gate was guessed from files.
    pub breaks: bool,
    standing: Standing<'t>,
    /// The timeline that was used: the platform's if it has one, and otherwise upstream's.
    timeline: &'t Timeline,
    /// The platform's name, if its timeline was used.
    platform: Option<&'t str>,
}

fn read<'t>(timeline: &'t Timeline, target: &Target) -> (Level, Standing<'t>) {
    let with_plans = Standing::of(timeline, target, true);
    if with_plans.level() < Level::Error {
        return (with_plans.level(), with_plans);
    }
    // A change that is only planned gives at most a warning. The level is still an error if the
    // released changes alone break the feature.
    match Standing::of(timeline, target, false) {
        shipped if shipped.level() == Level::Error => (Level::Error, shipped),
        _ => (Level::Warning, with_plans),
    }
}

impl<'t> Reading<'t> {
    pub fn of(upstream: &'t Timeline, target: &'t Target) -> Self {
        let (upgrade, variant) = (&target.upgrade, target.upgrade.variant_of(upstream));
        let timeline = variant.map_or(upstream, |variant| &variant.timeline);
        let (mut level, standing) = read(timeline, target);
        let breaks = level == Level::Error;
        // The level is at most a warning if the break depends on a platform or gate that was
        // guessed from files, or on a platform change that users can opt out of.
        if breaks && (variant.is_some() || !upgrade.gates.is_empty()) {
            let is_certain = |avoidable: bool| !avoidable && !upgrade.platform_is_a_guess();
            let proven = variant.filter(|variant| is_certain(variant.is_avoidable));
            let without_files = Target { upgrade: Arc::default(), ..target.clone() };
            let proven = proven.map_or(upstream, |variant| &variant.timeline);
            level = read(proven, &without_files).0.max(Level::Warning);
        }
        if level == Level::Error
            && timeline.gates().any(|gate| upgrade.possible_gates.contains_key(&gate.name))
        {
            let gates = upgrade.possible_gates.clone();
            let hopeful = Target {
                upgrade: Arc::new(Upgrade { gates, ..Upgrade::default() }),
                ..target.clone()
            };
            level = read(timeline, &hopeful).0.max(Level::Warning);
        }
        let platform = variant.and(upgrade.platform.as_ref()).map(|(platform, _)| &*platform.title);
        Self { level, breaks, standing, timeline, platform }
    }

    /// Returns whether the feature would not work at the target if all planned changes were
    /// released.
    pub fn may_break(&self) -> bool {
        self.standing.level() == Level::Error
    }

    pub fn describe(&self) -> String {
        let words = self.standing.describe(self.timeline);
        match self.platform.filter(|title| !words.is_empty() && !words.contains(title)) {
            Some(title) => format!("on {title}, {words}"),
            None => words,
        }
    }
}

/// Returns whether a feature had already stopped working in the current version, so that the
/// upgrade does not cause the break. Returns None if the current version is unknown.
pub fn is_broken_already(timeline: &Timeline, target: &Target) -> Option<bool> {
    let (from, basis) = target.upgrade.from.as_ref().filter(|_| target.product.is_none())?;
    // A version in a file is often the planned version, not the running one.
    if *basis == Basis::Files && from.release >= target.release {
        return None;
    }
    let then = Reading::of(timeline, target);
    let nodes = target.upgrade.nodes_on(timeline);
    let no_node_has_it = nodes.is_some_and(NodeSupport::is_lacking_everywhere);
    // A user may have opted out of a platform's earlier change, and still be broken by a later one.
    // So the break counts as old only if it comes from the same milestone.
    let is_same_break = |now: &Reading| {
        let is_same_step =
            then.platform.is_none() || now.standing.milestone() == then.standing.milestone();
        now.breaks && (no_node_has_it || (is_same_step && now.level >= then.level))
    };
    // The user may set the target's feature gates only as part of the upgrade. So the break counts
    // as old only if the feature is broken now both with and without those gates.
    let gates = [target.features.clone(), Arc::default()];
    let patches = from.patch.map_or([Some(0), None], |patch| [Some(patch); 2]);
    Some(gates.iter().all(|features| {
        patches.iter().all(|&patch| {
            let now = Target {
                release: from.release,
                patch,
                features: features.clone(),
                ..target.clone()
            };
            is_same_break(&Reading::of(timeline, &now))
        })
    }))
}
