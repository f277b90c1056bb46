//! Builds the text of an audit's task list, which several output formats share.

use std::collections::{BTreeMap, BTreeSet};

use super::verdict;
use crate::assess::plan::{self, UpgradeStep, Workload};
use crate::assess::{Caller, Finding, Rank, Report, Task};
use crate::contract::Confidence;
use crate::text::{counted, listed};

/// The maximum number of owners, objects or commands that an item names.
const NAMED: usize = 3;

/// One item of the task list. It combines consecutive tasks that differ only in who must act.
#[derive(Clone, Copy)]
pub struct Item<'t> {
    pub tasks: &'t [Task],
    /// The index of the item's first task in the whole plan.
    start: usize,
    report: &'t Report,
}

/// Returns the items to do before upgrading to the target with index `step`. If `step` is None,
/// returns the items for preexisting findings.
pub fn items<'t>(report: &'t Report, tasks: &'t [Task], step: Option<usize>) -> Vec<Item<'t>> {
    let step_of = |task: &Task| (task.rank != Rank::Preexisting).then_some(task.step);
    let items = tasks.chunk_by(Task::is_like).scan(0, |next, tasks| {
        let start = std::mem::replace(next, *next + tasks.len());
        Some(Item { tasks, start, report })
    });
    items.filter(|item| step_of(&item.tasks[0]) == step).collect()
}

/// Returns the sections of the task list, each with its heading. There is one for each upgrade
/// step, and then one for preexisting findings.
pub fn sections<'t>(
    report: &'t Report,
    tasks: &'t [Task],
    steps: &[UpgradeStep],
) -> Vec<(String, Vec<Item<'t>>)> {
    let steps =
        steps.iter().enumerate().map(|(at, step)| (heading(step), items(report, tasks, Some(at))));
    let old = Some(items(report, tasks, None)).filter(|items| !items.is_empty());
    steps.chain(old.map(|items| (verdict::preexisting_heading(report), items))).collect()
}

/// Returns a phrase such as "4 blockers, 11 risks", or None if there is nothing to count.
pub fn amount(workload: Workload, with_others: bool) -> Option<String> {
    let Workload { blockers, risks, others } = workload;
    let other = if blockers + risks > 0 { "other task" } else { "task" };
    let counts =
        [(blockers, "blocker"), (risks, "risk"), (if with_others { others } else { 0 }, other)];
    let counts = counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| counted(count, noun));
    Some(Vec::from_iter(counts).join(", ")).filter(|text| !text.is_empty())
}

/// Returns a heading such as "Before upgrading from 1.32 to 1.33: 4 blockers, 11 risks".
pub fn heading(step: &UpgradeStep) -> String {
    let amount = amount(step.workload, true).unwrap_or_else(|| "nothing new to change".into());
    let waiting = if step.waits_on_earlier_steps {
        "; it is blocked only because of earlier steps"
    } else {
        ""
    };
    format!("{}: {amount}{waiting}", step.title())
}

/// Returns the table of each team's work, including its header. It is empty if no task has a team.
pub fn teams(tasks: &[Task]) -> Vec<Vec<String>> {
    let mut by_team = BTreeMap::<Option<&String>, Vec<&Task>>::new();
    for task in tasks.iter().filter(|task| task.rank != Rank::Preexisting) {
        by_team.entry(task.teams.first()).or_default().push(task);
    }
    if by_team.keys().all(Option::is_none) {
        return Vec::new();
    }
    let mut rows =
        Vec::from_iter(by_team.into_iter().map(|(team, tasks)| (team, Workload::of(tasks))));
    rows.sort_by_key(|(_, work)| std::cmp::Reverse((work.blockers, work.risks)));
    let row = |(team, work): (Option<&String>, Workload)| {
        let team = team.map_or("(no team)", String::as_str).to_owned();
        [team]
            .into_iter()
            .chain([work.blockers, work.risks, work.others].map(|count| count.to_string()))
            .collect()
    };
    let header = ["Team", "Blockers", "Risks", "Other tasks"].map(String::from).into();
    [header].into_iter().chain(rows.into_iter().map(row)).collect()
}

/// Formats task indexes as numbers that start at 1, such as "1-4, 7".
fn numbers(positions: impl IntoIterator<Item = usize>) -> String {
    let positions = Vec::from_iter(positions);
    let runs = positions.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{}-{}", first + 1, last + 1),
        _ => (run[0] + 1).to_string(),
    });
    Vec::from_iter(runs).join(", ")
}

impl<'t> Item<'t> {
    /// Returns the first task, which represents the others.
    pub fn task(self) -> &'t Task {
        &self.tasks[0]
    }

    /// Returns the item's number in the plan, or a range if it has several tasks.
    pub fn number(self) -> String {
        numbers(self.start..self.start + self.tasks.len())
    }

    pub fn title(self) -> String {
        plan::title_for_many(self.tasks, &self.report.tally.findings)
    }

    pub fn findings(self) -> impl Iterator<Item = (usize, &'t Finding)> {
        let positions = self.tasks.iter().flat_map(|task| &task.findings);
        positions.map(move |&at| (at, &self.report.tally.findings[at]))
    }

    /// Returns a label such as "blocker" or "new risk, likely".
    pub fn label(self) -> String {
        let is_new = self.findings().any(|(at, _)| self.report.is_new(at));
        let is_likely =
            self.findings().all(|(_, finding)| finding.fact().confidence == Confidence::Likely);
        let (age, doubt) =
            (if is_new { "new " } else { "" }, if is_likely { ", likely" } else { "" });
        format!("{age}{}{doubt}", self.task().rank.name())
    }

    /// Describes the owner and the objects of one of the item's tasks.
    pub fn party(self, task: &Task) -> String {
        let findings = task.findings.iter().map(|&at| &self.report.tally.findings[at]);
        let findings = Vec::from_iter(findings.filter(|finding| finding.rule_id() == task.rule));
        let Some(first) = findings.first().map(|finding| finding.object()) else {
            return String::new();
        };
        let (kind, count) = (&first.kind, findings.len());
        let objects =
            match count > 1 && findings.iter().all(|finding| finding.object().kind == *kind) {
                true => {
                    let name =
                        |finding: &&Finding| finding.subject().replacen(&format!("{kind} "), "", 1);
                    format!("{count} × {kind} ({})", listed(findings.iter().map(name), NAMED, ", "))
                }
                false => listed(findings.iter().map(|finding| finding.subject()), NAMED, ", "),
            };
        match &task.owner {
            None if !task.callers.is_empty() => counted(task.count, "call"),
            Some(owner) if *owner != first.to_string() => format!("{owner}: {objects}"),
            _ => objects,
        }
    }

    /// Describes the owners and objects of all the item's tasks on one line. If there are many,
    /// only some owners are named.
    pub fn parties(self) -> String {
        if self.tasks.len() < NAMED {
            return Vec::from_iter(self.tasks.iter().map(|task| self.party(task))).join("; ");
        }
        let count = self.tasks.iter().map(|task| task.count).sum();
        let owners =
            self.tasks.iter().map(|task| task.owner.clone().unwrap_or_else(|| self.party(task)));
        format!("{} of {}", counted(count, "object"), listed(owners, 5, ", "))
    }

    /// Returns the lines under the item's title, as pairs of a label and a text. The commands and
    /// the link are not included.
    pub fn details(self) -> Vec<(&'static str, String)> {
        let (task, tasks) = (self.task(), || self.tasks.iter());
        let teams = BTreeSet::from_iter(tasks().flat_map(|task| task.teams.iter().cloned()));
        let after = BTreeSet::from_iter(tasks().flat_map(|task| task.after.iter().copied()));
        let of_others =
            BTreeSet::from_iter(tasks().flat_map(|task| task.after_other_teams.iter().cloned()));
        let caller = |Caller { caller, calls, last_seen }: &Caller| {
            let last =
                last_seen.as_ref().map(|time| format!(", last seen {time}")).unwrap_or_default();
            format!("{caller} ({}{last})", counted(*calls, "call"))
        };
        // Edits differ from object to object, so they are shown only for a single one.
        let edits = if self.findings().count() == 1 { &task.edits[..] } else { &[] };
        let details = [
            ("why", task.reason.clone()),
            ("in", self.parties()),
            ("team", listed(teams.into_iter(), 10, ", ")),
            ("called by", listed(task.callers.iter().map(caller), 10, "; ")),
            ("after", numbers(after)),
            ("after other teams", listed(of_others.into_iter(), NAMED, "; ")),
            ("remedy", task.remedy.clone()),
            ("edit", listed(edits.iter().cloned(), 5, "; ")),
        ];
        details.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }

    /// Returns the item's first few commands, followed by a shell comment that counts the rest.
    pub fn commands(self) -> Vec<String> {
        let commands = Vec::from_iter(self.tasks.iter().flat_map(|task| &task.commands));
        let more = commands
            .len()
            .checked_sub(NAMED + 1)
            .map(|more| format!("# and {} more, in the JSON report", more + 1));
        commands.into_iter().take(NAMED).cloned().chain(more).collect()
    }
}
