//! Sums up each step of an upgrade: how much work precedes it, and its findings by namespace and owner.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::assess::{Rank, Report, Task};
use crate::judge::Level;
use crate::source::{Location, Owner};

/// How many tasks there are of each importance.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Workload {
    pub blockers: usize,
    pub risks: usize,
    pub others: usize,
}

impl Workload {
    /// Preexisting findings are no part of the upgrade, so their tasks are not counted.
    pub fn of<'t>(tasks: impl IntoIterator<Item = &'t Task>) -> Self {
        let mut workload = Self::default();
        for task in tasks {
            match task.rank {
                Rank::Blocker => workload.blockers += 1,
                Rank::Risk => workload.risks += 1,
                Rank::Preexisting => {}
                Rank::Routine | Rank::Warning | Rank::Note => workload.others += 1,
            }
        }
        workload
    }
}

/// One upgrade by a minor release.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UpgradeStep {
    /// The target.
    pub to: String,
    /// The release before the target. `None` if the target is not ahead of the cluster, or belongs
    /// to another product.
    pub from: Option<String>,
    /// How many findings are errors from this step on.
    pub blockers: usize,
    #[serde(rename = "tasks")]
    pub workload: Workload,
    /// Whether it is blocked, but only by tasks that are due before an earlier step.
    pub waits_on_earlier_steps: bool,
    pub groups: Vec<Group>,
}

#[derive(Serialize)]
pub struct Group {
    /// The namespace, which is empty for cluster-scoped objects.
    pub namespace: String,
    pub owner: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    /// Indexes into the report's findings, worst first.
    pub findings: Vec<usize>,
}

impl UpgradeStep {
    pub fn title(&self) -> String {
        self.from.as_ref().map_or_else(
            || format!("For {}", self.to),
            |from| format!("Before upgrading from {from} to {}", self.to),
        )
    }
}

impl Group {
    pub fn title(&self) -> String {
        let place = if self.namespace.is_empty() {
            "no namespace".into()
        } else {
            format!("namespace {}", self.namespace)
        };
        let team = self.team.as_ref().map(|team| format!("team {team}"));
        Vec::from_iter([place].into_iter().chain(team).chain(self.owner.clone())).join(", ")
    }
}

/// Returns a step for each target. Each finding belongs to one step: the first where it breaks, or
/// else the first where it is reported.
pub fn steps(report: &Report, tasks: &[Task]) -> Vec<UpgradeStep> {
    let findings = &report.tally.findings;
    let mut steps = Vec::new();
    for (index, target) in report.targets.iter().enumerate() {
        let mut due: Vec<_> =
            (0..findings.len()).filter(|&at| findings[at].due_index() == index).collect();
        due.sort_by_key(|&at| std::cmp::Reverse(findings[at].results[index].level));
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        for &at in &due {
            let finding = &findings[at];
            // If the team is known, leave out a field manager such as kubectl, which is less
            // informative.
            let is_manager =
                matches!(finding.location, Location::Live { owner: Some(Owner::Manager(_)), .. });
            let owner = finding.location.owner().filter(|_| !is_manager || finding.team.is_none());
            let key = (finding.object.namespace.clone(), finding.team.clone(), owner);
            groups.entry(key).or_default().push(at);
        }
        let is_ahead = target.product.is_none()
            && report.cluster.as_ref().is_some_and(|cluster| cluster.release < target.release);
        let workload = Workload::of(tasks.iter().filter(|task| task.step == index));
        steps.push(UpgradeStep {
            to: target.to_string(),
            from: is_ahead.then(|| target.release.plus(-1).to_string()),
            blockers: due
                .iter()
                .filter(|&&at| findings[at].results[index].level == Level::Error)
                .count(),
            workload,
            waits_on_earlier_steps: workload.blockers == 0
                && findings.iter().any(|finding| finding.results[index].level == Level::Error),
            groups: groups
                .into_iter()
                .map(|((namespace, team, owner), findings)| Group {
                    namespace,
                    owner,
                    team,
                    findings,
                })
                .collect(),
        });
    }
    steps
}
