//! Narrows a report to the work of one team.

use std::collections::HashMap;

use crate::assess::{Report, Task};

/// Maps the old index of each item that is kept to its new index.
fn kept_positions(is_kept: impl Iterator<Item = bool>) -> HashMap<usize, usize> {
    is_kept.enumerate().filter(|(_, is_kept)| *is_kept).map(|(at, _)| at).zip(0..).collect()
}

impl Report {
    /// Keeps only one team's findings and tasks. The verdicts still cover everything that was
    /// checked, and a task still names the other teams' tasks that it must wait for.
    pub fn keep_team(&mut self, team: &str) {
        let (tasks, findings) = (self.tasks().into_owned(), &mut self.tally.findings);
        let finding_at =
            kept_positions(findings.iter().map(|finding| finding.team() == Some(team)));
        let task_at =
            kept_positions(tasks.iter().map(|task| finding_at.contains_key(&task.findings[0])));
        let narrowed = |task: &Task| {
            let of_others = task.after.iter().filter(|at| !task_at.contains_key(at));
            Task {
                findings: task
                    .findings
                    .iter()
                    .filter_map(|at| finding_at.get(at))
                    .copied()
                    .collect(),
                after: task.after.iter().filter_map(|at| task_at.get(at)).copied().collect(),
                after_other_teams: (task.after_other_teams.iter().cloned())
                    .chain(of_others.map(|&at| tasks[at].title.clone()))
                    .collect(),
                ..task.clone()
            }
        };
        let kept = tasks.iter().enumerate().filter(|(at, _)| task_at.contains_key(at));
        self.fixed_tasks = Some(kept.map(|(_, task)| narrowed(task)).collect());
        findings.retain(|finding| finding.team() == Some(team));
        if let Some(since) = &mut self.since {
            since.new = since.new.iter().filter_map(|at| finding_at.get(at)).copied().collect();
            since.done.retain(|finding| finding.team() == Some(team));
        }
        self.team = Some(team.into());
    }
}
