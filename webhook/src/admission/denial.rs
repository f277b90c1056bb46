//! Decides which findings deny a request. Only findings that make an object worse than before do.

use std::collections::{BTreeSet, HashMap};

use crate::assess::{Assessment, Finding, Listed};

/// The findings of one object, prepared so that an update can be compared with the old object.
#[derive(Default)]
pub struct Counted {
    pub findings: Vec<Finding>,
    /// For each finding, whether it is in the baseline.
    pub listed: Vec<bool>,
    /// The policies that failed to give an answer.
    unanswered: Vec<String>,
}

impl Counted {
    pub fn of(assessment: Assessment, baseline: &Listed) -> Self {
        Self {
            listed: baseline.covers(&assessment.findings),
            findings: assessment.findings,
            unanswered: assessment
                .failures
                .into_iter()
                .filter_map(|failure| failure.policy)
                .collect(),
        }
    }

    /// Returns the number of a rule's serious findings, and the indexes of those that are not in
    /// the baseline.
    fn of_rule(&self, rule: &str, is_serious: &dyn Fn(&Finding) -> bool) -> (usize, Vec<usize>) {
        let is_counted =
            |&at: &usize| self.findings[at].rule_id() == rule && is_serious(&self.findings[at]);
        let mut positions: Vec<_> = (0..self.findings.len()).filter(is_counted).collect();
        let count = positions.len();
        positions.retain(|&at| !self.listed[at]);
        (count, positions)
    }

    /// Returns the indexes of the findings that deny the change from `old`. For a new object, `old`
    /// has no findings.
    ///
    /// A rule denies only if it has more serious findings than before. So a partial repair is
    /// allowed, even if it changes a finding's message. The findings that are returned are those
    /// that the old object did not have.
    pub fn denying(&self, old: &Self, is_serious: &dyn Fn(&Finding) -> bool) -> BTreeSet<usize> {
        let mut denying = BTreeSet::new();
        let judged = self.findings.iter().filter(|finding| {
            // An add-on upgrade is never denied, because the path to a supported version may lead
            // through an unsupported one.
            let is_upgrade = finding.is_addon()
                && old.findings.iter().any(|was| was.rule_id() == finding.rule_id());
            !is_upgrade
                && !old.unanswered.iter().any(|policy| policy == finding.fact().rule.policy())
        });
        for rule in judged.map(Finding::rule_id).collect::<BTreeSet<_>>() {
            let (now, mut unlisted) = self.of_rule(rule, is_serious);
            let (before, unlisted_before) = old.of_rule(rule, is_serious);
            if now <= before || unlisted.len() <= unlisted_before.len() {
                continue;
            }
            let mut had = HashMap::<_, usize>::new();
            for at in unlisted_before {
                *had.entry(old.findings[at].cause()).or_default() += 1;
            }
            unlisted.retain(|&at| {
                let left = had.get_mut(self.findings[at].cause()).filter(|left| **left > 0);
                left.map(|left| *left -= 1).is_none()
            });
            denying.extend(unlisted);
        }
        denying
    }
}
