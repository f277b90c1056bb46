//! Finds the rules and releases that a policy's cases do not test.

use std::collections::{BTreeMap, BTreeSet};

use crate::contract::{Impact, Start, Timeline, Version};
use crate::engine::Policy;
use crate::judge::{Level, OLDEST};

/// The assertions that the cases have made so far, by rule.
#[derive(Default)]
pub struct Coverage {
    /// For each rule that some case triggers, the targets at which its level is asserted.
    flagged: BTreeMap<String, BTreeSet<String>>,
    clean: BTreeSet<String>,
    pub has_observed: bool,
}

/// Returns the versions just before and at each milestone, leaving out any that are too old to be
/// targets.
pub fn edges(timeline: &Timeline) -> impl Iterator<Item = Version> {
    let sides = timeline.milestones.iter().flat_map(|step| match step.start {
        Start::Release(release, 0) => vec![release.previous().into(), release.into()],
        Start::Release(release, first) => {
            [first - 1, first].map(|patch| Version { patch: Some(patch), ..release.into() }).into()
        }
        Start::Date(_) | Start::Always => Vec::new(),
    });
    sides.filter(|version| timeline.product.is_some() || version.release > OLDEST)
}

impl Coverage {
    pub fn flagged(&mut self, rule: &str, levels: &BTreeMap<String, Level>) {
        self.flagged.entry(rule.into()).or_default().extend(levels.keys().cloned());
    }

    pub fn clean(&mut self, rule: &str) {
        self.clean.insert(rule.into());
    }

    pub fn gaps(&self, policy: &Policy) -> Vec<String> {
        let mut gaps = Vec::new();
        for rule in &policy.manifest.rules {
            if rule.impact == Impact::Observer {
                gaps.extend(
                    (!self.has_observed)
                        .then(|| format!("no case says what {} observes", rule.name)),
                );
                continue;
            }
            if rule.affects_everyone() {
                continue;
            }
            let Some(named) = self.flagged.get(&rule.name) else {
                gaps.push(format!("no case triggers {}", rule.name));
                continue;
            };
            if !self.clean.contains(&rule.name) {
                gaps.push(format!("no case is clean of {}", rule.name));
            }
            let Some(timeline) = &rule.timeline else { continue };
            let product =
                timeline.product.as_ref().map(|name| format!("{name}=")).unwrap_or_default();
            // A target without a patch number means the newest patch, which does not test when a
            // fault was fixed.
            let is_telling =
                |version: &Version| rule.impact != Impact::Fault || version.patch.is_some();
            let labels =
                edges(timeline).filter(is_telling).map(|version| format!("{product}{version}"));
            let missing: BTreeSet<_> = labels.filter(|label| !named.contains(label)).collect();
            if !missing.is_empty() {
                gaps.push(format!(
                    "no case gives the level of {} at {}",
                    rule.name,
                    Vec::from_iter(missing).join(", ")
                ));
            }
        }
        gaps
    }
}
