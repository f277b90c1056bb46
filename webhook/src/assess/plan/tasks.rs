//! Groups findings into tasks by cause and owner, and orders the tasks by their dependencies.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::callers::Callers;
use super::title;
use crate::assess::addon_route::Destination;
use crate::assess::{Finding, Rank, Report, Task};
use crate::contract::Impact;
use crate::judge::{Level, TargetResult};
use crate::source::{Location, Owner};
use crate::text::{printable, shell_command};

/// The most commands that a task lists.
const COMMANDS: usize = 20;

/// The order of a task within its step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    /// Blockers and risks, and whatever must be done before nodes are replaced.
    Preparation,
    Nodes,
    /// The step can be taken without these.
    Optional,
    /// An add-on that must move together with the cluster, because no version supports both the old
    /// and the new release.
    WithTheUpgrade,
}

/// A task, with what is needed to order it.
struct Draft<'r> {
    task: Task,
    phase: Phase,
    first: &'r Finding,
    /// The index, before ordering, of the task that this task follows up.
    continues: Option<usize>,
}

fn rank(finding: &Finding, result: &TargetResult) -> Rank {
    match result.level {
        _ if finding.is_preexisting() => Rank::Preexisting,
        Level::Error => Rank::Blocker,
        Level::Warning if result.may_break => Rank::Risk,
        Level::Warning => Rank::Warning,
        _ if finding.is_routine() => Rank::Routine,
        Level::Note | Level::Ok => Rank::Note,
    }
}

fn owner_of(finding: &Finding) -> Option<String> {
    match (&finding.pool, &finding.addon, &finding.location) {
        (Some(pool), ..) => Some(pool.name.clone()),
        (_, Some(addon), _) => Some(format!("add-on {}", addon.rule)),
        (.., Location::Live { owner: Some(Owner::Tool(tool)), .. }) => Some(tool.clone()),
        (.., Location::Live { .. }) => Some(finding.object.to_string()),
        _ => None,
    }
}

/// Whether a finding's task drains or replaces nodes. That is not true of a hazard on a node, such
/// as a node that is down, which must be resolved first.
fn changes_nodes(finding: &Finding) -> bool {
    finding.ended_features().next().is_some()
        || (finding.pool.is_some() && finding.fact.rule.impact != Impact::Hazard)
}

/// For each finding, returns the index of the finding whose task resolves it. That is usually the
/// finding itself. It is another finding if that has an earlier and equally important task, which
/// replaces the same node and removes the same features, such as cgroup v1.
fn resolvers(findings: &[Finding]) -> Vec<usize> {
    let mut by_object = HashMap::<_, Vec<usize>>::new();
    for (at, finding) in findings.iter().enumerate() {
        let is_of_node = finding.pool.is_some() || finding.object.kind == "Node";
        if is_of_node && finding.ended_features().next().is_some() {
            by_object.entry((finding.object.names(), finding.folder())).or_default().push(at);
        }
    }
    let mut resolvers = Vec::from_iter(0..findings.len());
    for mut positions in by_object.into_values() {
        let ended = |at: usize| BTreeSet::from_iter(findings[at].ended_features());
        let rank_of = |at: usize| rank(&findings[at], findings[at].due());
        positions.sort_by_key(|&at| {
            (findings[at].due_index(), rank_of(at), std::cmp::Reverse(ended(at).len()))
        });
        for &at in &positions {
            let resolves = |other: &&usize| {
                findings[**other].level() >= Level::Warning
                    && rank_of(**other) <= rank_of(at)
                    && ended(at).is_subset(&ended(**other))
            };
            resolvers[at] = positions.iter().find(resolves).copied().unwrap_or(at);
        }
    }
    resolvers
}

/// Returns the indexes of each task's findings. The finding that represents the task comes first.
fn grouped(findings: &[Finding]) -> impl Iterator<Item = Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<(bool, usize)>>::new();
    for (at, resolver) in resolvers(findings).into_iter().enumerate() {
        let finding = &findings[resolver];
        let rank = rank(finding, finding.due());
        let cause = match finding.location {
            _ if rank == Rank::Routine => String::new(),
            Location::Call { .. } => {
                format!("{} {}", finding.object.api_version, finding.object.kind)
            }
            _ => finding.message(),
        };
        let problem = (finding.rule_id(), &finding.fact.task.action, cause, finding.remedy());
        let key = (finding.due_index(), rank, problem, owner_of(finding), &finding.team);
        groups.entry(key).or_default().push((at != resolver, at));
    }
    groups.into_values().map(|mut members| {
        members.sort();
        members.into_iter().map(|(_, at)| at).collect()
    })
}

/// Fills in the fields that a task lacks if an older version of Foghorn saved the report. They are
/// derived from the task's first finding.
pub fn complete_older_task(task: &mut Task, first: &Finding) {
    let result = &first.results[task.step];
    (task.rank, task.action) = (rank(first, result), title::action(first, result));
    (task.reason, task.remedy) = (first.message(), first.remedy());
}

/// Makes the tasks of one report.
struct Planner<'r> {
    findings: &'r [Finding],
    callers: Callers<'r>,
    drafts: Vec<Draft<'r>>,
}

impl<'r> Planner<'r> {
    /// Builds the task for some findings, due before the target with index `step`.
    fn task(&self, positions: &[usize], step: usize) -> Task {
        let members = Vec::from_iter(positions.iter().map(|&at| &self.findings[at]));
        let (first, result) = (members[0], &members[0].results[step]);
        let action = title::action(first, result);
        let commands = members.iter().map(|finding| &finding.fact.task.command);
        let commands = BTreeSet::from_iter(commands.filter(|words| !words.is_empty()));
        let upgrade_notes = first.addon.as_ref().and_then(|addon| addon.upgrade_notes.as_ref());
        let of_same_rule = members.iter().filter(|finding| finding.rule_id() == first.rule_id());
        Task {
            title: title::title(&action, &members),
            action,
            before: result.target.to_string(),
            step,
            level: result.level,
            rank: rank(first, result),
            rule: first.rule_id().into(),
            owner: owner_of(first),
            teams: Vec::from_iter(first.team.clone()),
            routine: first.is_routine(),
            reason: first.message(),
            remedy: first.remedy(),
            link: upgrade_notes.cloned().or_else(|| first.fact.link().map(Into::into)),
            commands: commands
                .into_iter()
                .take(COMMANDS)
                .map(|words| shell_command(words))
                .collect(),
            edits: first
                .edits
                .iter()
                .map(|edit| printable(&edit.describe()).into_owned())
                .collect(),
            count: of_same_rule.map(|finding| finding.count()).sum(),
            findings: positions.into(),
            callers: self.callers.of(first),
            ..Task::default()
        }
    }

    /// Adds a task. If it is a follow-up, it continues the task that was added last.
    fn add(&mut self, task: Task, phase: Option<Phase>) {
        let first = &self.findings[task.findings[0]];
        let phase = phase.unwrap_or(match task.rank {
            Rank::Note | Rank::Preexisting => Phase::Optional,
            _ if changes_nodes(first) => Phase::Nodes,
            Rank::Blocker | Rank::Risk | Rank::Routine => Phase::Preparation,
            Rank::Warning => Phase::Optional,
        });
        let continues = task.follow_up.then(|| self.drafts.len() - 1);
        self.drafts.push(Draft { task, phase, first, continues });
    }

    /// Adds a task for each move of an add-on. Returns whether there was any.
    fn add_moves(&mut self, positions: &[usize]) -> bool {
        let first = &self.findings[positions[0]];
        let route = first.route();
        for (index, change) in route.iter().enumerate() {
            let mut task =
                Task { remedy: first.remedy_with(change), ..self.task(positions, change.step) };
            if let Some(action) = change.title() {
                (task.title, task.action) = (title::title(&action, &[first]), action);
            }
            if index > 0 {
                let (from, release) = (change.from, change.release);
                task.reason = format!(
                    "version {from}, which the earlier task installs, does not list Kubernetes {release}"
                );
                task.follow_up = true;
                (task.level, task.rank) = match change.destination {
                    Destination::Unlisted => (Level::Note, Rank::Note),
                    _ => (Level::Warning, Rank::Risk),
                };
            }
            let is_together = matches!(change.destination, Destination::Together(_));
            // Several moves in one step must keep their order, whatever their ranks.
            let earlier =
                self.drafts.last().filter(|draft| index > 0 && draft.task.step == task.step);
            let phase = match earlier.map(|draft| draft.phase) {
                _ if is_together => Some(Phase::WithTheUpgrade),
                Some(Phase::WithTheUpgrade) => Some(Phase::WithTheUpgrade),
                _ => None,
            };
            self.add(task, phase);
        }
        !route.is_empty()
    }

    /// Adds the task for some findings, and repeats it if its remedy lasts only for some releases.
    fn add_repeated(&mut self, positions: &[usize]) {
        let first = &self.findings[positions[0]];
        let mut done_for = first.due().target.release;
        self.add(self.task(positions, first.due_index()), None);
        let Some(releases) = first.fact.task.repeat.filter(|_| !first.is_preexisting()) else {
            return;
        };
        for (step, result) in first.results.iter().enumerate().skip(first.due_index() + 1) {
            let target = &result.target;
            if target.product.is_none()
                && target.release.minor >= done_for.minor.saturating_add(releases)
            {
                let reason =
                    format!("the version that suits Kubernetes {done_for} is too old for {target}");
                let task = self.task(positions, step);
                let remedy = format!("Repeat the earlier task before the upgrade to {target}.");
                let (level, rank) = (Level::Note, Rank::Routine);
                self.add(
                    Task { level, rank, routine: true, follow_up: true, reason, remedy, ..task },
                    None,
                );
                done_for = target.release;
            }
        }
    }

    /// For each task, returns the tasks that must be done before it.
    fn dependencies(&self) -> Vec<Vec<usize>> {
        let (mut hazards, mut needing) = (Vec::new(), HashMap::<_, Vec<usize>>::new());
        for (at, draft) in self.drafts.iter().enumerate() {
            if draft.phase == Phase::Nodes
                || draft.task.follow_up
                || draft.task.rank == Rank::Preexisting
            {
                continue;
            }
            let is_hazard = draft.first.fact.rule.impact == Impact::Hazard;
            hazards.extend((is_hazard && draft.task.level >= Level::Warning).then_some(at));
            draft
                .first
                .needed_feature()
                .into_iter()
                .for_each(|name| needing.entry(name).or_default().push(at));
        }
        let before = |draft: &Draft| {
            let mut earlier = Vec::from_iter(draft.continues);
            if draft.phase == Phase::Nodes && !draft.task.follow_up {
                let users =
                    draft.first.ended_features().filter_map(|name| needing.get(name)).flatten();
                let is_due = |at: &&usize| self.drafts[**at].task.step <= draft.task.step;
                earlier.extend(hazards.iter().chain(users).filter(is_due));
            }
            earlier
        };
        self.drafts.iter().map(before).collect()
    }

    fn ordered(mut self) -> Vec<Task> {
        let dependencies = self.dependencies();
        for (at, earlier) in dependencies.iter().enumerate() {
            let is_on_nodes =
                self.drafts[at].phase == Phase::Nodes && !self.drafts[at].task.follow_up;
            earlier
                .iter()
                .filter(|_| is_on_nodes)
                .for_each(|&at| self.drafts[at].phase = Phase::Preparation);
        }
        let mut order = Vec::from_iter(0..self.drafts.len());
        order.sort_by_key(|&at| {
            let Draft { task, phase, .. } = &self.drafts[at];
            (task.rank == Rank::Preexisting, task.step, *phase, task.rank)
        });
        let mut position_of = vec![0; order.len()];
        order.iter().enumerate().for_each(|(position, &at)| position_of[at] = position);
        let task = |&at: &usize| {
            let after =
                BTreeSet::from_iter(dependencies[at].iter().map(|&earlier| position_of[earlier]));
            Task { after: Vec::from_iter(after), ..std::mem::take(&mut self.drafts[at].task) }
        };
        order.iter().map(task).collect()
    }
}

impl Report {
    /// Returns the report's tasks, in an order that is safe to follow. Each finding belongs to one
    /// task and that task's follow-ups.
    pub fn tasks(&self) -> Cow<'_, [Task]> {
        if let Some(tasks) = &self.fixed_tasks {
            return tasks.into();
        }
        let findings = &self.tally.findings;
        let mut planner =
            Planner { findings, callers: Callers::among(findings), drafts: Vec::new() };
        for positions in grouped(findings) {
            if !planner.add_moves(&positions) {
                planner.add_repeated(&positions);
            }
        }
        planner.ordered().into()
    }
}
