//! Words the title of a task as a short action.

use std::collections::BTreeSet;

use crate::assess::{Finding, Task};
use crate::contract::Impact;
use crate::judge::{Level, TargetResult};
use crate::text::{counted_kind, printable, shortened};

const LONGEST_TITLE: usize = 100;
const SUBJECT: &str = "{subject}";
/// The number of characters in a default title that are reserved for the object's name.
const ROOM_FOR_SUBJECT: usize = 30;

/// Returns the action for a finding's task before a target, with `{subject}` not yet filled in. If
/// the policy gives no action, this uses the first sentence of the remedy.
pub fn action(finding: &Finding, result: &TargetResult) -> String {
    let (fact, release) = (&finding.fact, result.target.release);
    if fact.rule.impact == Impact::Fault && result.level == Level::Note {
        return format!("Upgrade to {release}, which fixes a known fault in {SUBJECT}");
    } else if let Some(patch) = result.fixed_in_patch {
        return format!("Go to {release}.{patch} or later, to avoid a known fault in {SUBJECT}");
    }
    if let Some(action) = fact.task.action.as_ref().or(fact.rule.action.as_ref()) {
        let current = release.previous().to_string();
        return action.replace("{target}", &release.to_string()).replace("{current}", &current);
    }
    let sentence = fact.remedy.split(". ").next().unwrap_or_default().trim_end_matches('.');
    match (1..=LONGEST_TITLE - ROOM_FOR_SUBJECT).contains(&sentence.len()) {
        true => format!("{sentence} ({SUBJECT})"),
        false => format!("Resolve {} in {SUBJECT}", fact.rule.id),
    }
}

/// Ways to name the objects of some findings, from the most exact to the shortest.
fn subjects(findings: &[&Finding]) -> Vec<String> {
    let (first, kind) = (findings[0], &findings[0].object.kind);
    let objects = findings.iter().map(|finding| (finding.object.names(), finding.folder()));
    // Count the objects that were merged into a note. Do not count an add-on's repeats, which are
    // parts of the same installation.
    let folded: usize =
        findings.iter().filter(|finding| !finding.is_addon()).map(|finding| finding.repeats).sum();
    let count = BTreeSet::from_iter(objects).len() + folded;
    let pools =
        BTreeSet::from_iter(findings.iter().map(|finding| Some(&finding.pool.as_ref()?.name)));
    let is_resource = kind.starts_with(char::is_lowercase) && first.object.name.is_empty();
    let mut names = match Vec::from_iter(pools)[..] {
        [Some(pool)] if folded == 0 => vec![pool.clone()],
        _ if is_resource => vec![format!("the clients of {kind}")],
        _ if count > 1 => Vec::new(),
        _ if first.object.name.is_empty() => {
            Vec::from_iter(first.location.source().map(|source| source.in_repository().file))
        }
        _ => vec![first.object.to_string(), format!("{kind} {}", first.object.name)],
    };
    let is_one_kind =
        !kind.is_empty() && findings.iter().all(|finding| finding.object.kind == *kind);
    names.push(counted_kind(count, if is_one_kind { kind } else { "object" }));
    names
}

/// Fills in an action's `{subject}` with the most exact name for the objects that keeps the title
/// within its length limit.
pub fn title(action: &str, findings: &[&Finding]) -> String {
    let titles = subjects(findings).into_iter();
    let mut titles =
        Vec::from_iter(titles.map(|name| printable(&action.replace(SUBJECT, &name)).into_owned()));
    let fitting = titles.iter().position(|title| title.chars().count() <= LONGEST_TITLE);
    match fitting {
        Some(position) => titles.swap_remove(position),
        None => shortened(&titles.pop().unwrap_or_default(), LONGEST_TITLE).into_owned(),
    }
}

/// One title for tasks that differ only in who must act.
pub fn title_for_many(tasks: &[Task], findings: &[Finding]) -> String {
    let positions = tasks.iter().flat_map(|task| &task.findings);
    match tasks {
        [only] => only.title.clone(),
        _ => title(&tasks[0].action, &Vec::from_iter(positions.map(|&at| &findings[at]))),
    }
}

/// The title of a task that several clusters have, each for other objects.
pub fn title_for_any(task: &Task) -> String {
    shortened(&task.action.replace(SUBJECT, "the affected objects"), LONGEST_TITLE).into_owned()
}
