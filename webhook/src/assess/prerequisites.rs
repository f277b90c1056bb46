//! Accounts for features that the plan itself removes. For example, a task that moves nodes to a
//! cgroup v2 image breaks every workload that needs cgroup v1, even at a release that still
//! supports it.

use std::collections::BTreeMap;

use super::{Finding, Verdict};
use crate::contract::Impact;
use crate::judge::{Judge, Level, Override, TargetResult};

/// The first step at which the plan removes a feature.
struct Ending {
    step: usize,
    consequence: String,
    /// For each target, whether the task that removes the feature is required for the upgrade.
    is_forced: Vec<bool>,
}

impl Finding {
    /// The features that this finding's task removes.
    pub(super) fn ended_features(&self) -> impl Iterator<Item = &str> {
        self.fact.task.ended_features.iter().map(|(feature, _)| &**feature)
    }

    /// The feature that this finding's object needs, unless the finding's task itself removes
    /// features.
    pub(super) fn needed_feature(&self) -> Option<&str> {
        let feature = self.fact.timeline().feature.as_deref();
        feature.filter(|_| self.fact.task.ended_features.is_empty())
    }

    fn prepare_for(&mut self, ending: &Ending) {
        let is_note = self.fact.rule.impact == Impact::Note;
        for (step, result) in self.results.iter_mut().enumerate().skip(ending.step) {
            if result.target.product.is_some() || self.absent_at.contains(&step) {
                continue;
            }
            let raised = TargetResult {
                level: if is_note { Level::Note } else { Level::Warning },
                consequence: ending.consequence.clone(),
                may_break: ending.is_forced[step] && !is_note,
                ..TargetResult::fine(result.target.clone())
            };
            if (Verdict::of(&raised), raised.level) > (Verdict::of(result), result.level) {
                *result = raised;
            }
            self.needed_before.get_or_insert(step);
        }
    }
}

/// Makes each finding due no later than the upgrade step at which a task removes the feature that
/// its object needs, such as cgroup v1. The finding is then at least a warning, unless its rule
/// gives only notes.
pub(super) fn raise(findings: &mut [Finding], judge: &Judge) {
    let mut endings = BTreeMap::<String, Ending>::new();
    let is_task =
        |finding: &&Finding| finding.silence.is_none() && finding.level() >= Level::Warning;
    for finding in findings.iter().filter(is_task) {
        for (feature, consequence) in &finding.fact.task.ended_features {
            let (step, is_forced) = (finding.due_index(), vec![false; finding.results.len()]);
            let first = || Ending { step, consequence: consequence.clone(), is_forced };
            let ending = endings.entry(feature.clone()).or_insert_with(first);
            if (step, consequence) < (ending.step, &ending.consequence) {
                (ending.step, ending.consequence) = (step, consequence.clone());
            }
            for (is_forced, result) in ending.is_forced.iter_mut().zip(&finding.results) {
                *is_forced |= Verdict::of(result) >= Verdict::AtRisk;
            }
        }
    }
    for finding in findings {
        let ending = finding.needed_feature().and_then(|feature| endings.get(feature));
        if let Some(ending) =
            ending.filter(|_| judge.override_of(&finding.fact.rule) != Some(Override::Off))
        {
            finding.prepare_for(ending);
        }
    }
}
