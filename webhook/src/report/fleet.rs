//! Writes the report for several clusters: a row for each cluster, and the tasks that would unblock
//! the most clusters.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use super::{Format, Options, html, json, markdown, progress, text};
use crate::assess::{Fleet, Member, SharedTask, Task, Verdict, saved};
use crate::text::{counted, listed, printable};

/// The number of tasks that are shown without `--verbose`.
const TASKS: usize = 20;

pub fn write(fleet: Fleet, options: Options, out: &mut dyn Write) -> io::Result<()> {
    let (rows, tasks) = (rows(&fleet), fleet.tasks());
    let most = if options.is_verbose { tasks.len() } else { TASKS };
    let mut lines = Vec::from_iter(tasks.iter().take(most).map(line));
    let more = tasks.len().saturating_sub(most);
    lines.extend((more > 0).then(|| format!("and {more} more, which --verbose shows")));
    let notes = notes(&fleet);
    match options.format {
        Format::Text => {
            text::table(&rows, options.has_colour, out)?;
            writeln!(
                out,
                "{}",
                if lines.is_empty() { "No task blocks the upgrade." } else { HEADING }
            )?;
            lines.iter().try_for_each(|line| writeln!(out, "[ ] {}", printable(line)))?;
            notes.iter().try_for_each(|note| writeln!(out, "{}", printable(note)))
        }
        Format::Markdown => {
            writeln!(out, "## Foghorn")?;
            markdown::table(rows, out)?;
            markdown::list(HEADING, "- [ ]", &lines, out)?;
            markdown::list("Notes on each cluster", "-", &notes, out)
        }
        Format::Html => {
            let [tasks, notes] = [lines, notes]
                .map(|texts| Vec::from_iter(texts.iter().map(|line| printable(line).into_owned())));
            let context = json!({"rows": rows, "heading": HEADING, "tasks": tasks, "notes": notes});
            html::render(include_str!("fleet.html"), &context, out)
        }
        Format::Json => {
            #[derive(Serialize)]
            #[serde(rename_all = "camelCase")]
            struct Document<C, T> {
                schema_version: u8,
                clusters: Vec<C>,
                tasks: Vec<T>,
            }
            let task = |SharedTask { task, clusters }: &SharedTask| {
                let Task { title, rule, level, reason, remedy, .. } = task;
                json!({"title": title, "rule": rule, "level": level, "reason": reason, "remedy": remedy, "clusters": clusters})
            };
            let (clusters, tasks) =
                (fleet.0.iter().map(member).collect(), tasks.iter().map(task).collect());
            json::write(&Document { schema_version: 1, clusters, tasks }, out)
        }
        Format::Sarif | Format::Junit | Format::Github | Format::Openreports => {
            super::write(&fleet.merged(), options, out)
        }
    }
}

const HEADING: &str = "Tasks that unblock the most clusters";

fn release(member: &Member) -> Option<String> {
    Some(member.report.as_ref().ok()?.cluster.as_ref()?.release.to_string())
}

fn rows(fleet: &Fleet) -> Vec<Vec<String>> {
    let row = |member: &Member| {
        let target = member.report.as_ref().ok().and_then(|report| report.targets.last());
        let blockers = member.report.is_ok().then(|| member.blockers().to_string());
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".into());
        let (name, verdict) = (printable(&member.name).into_owned(), member.verdict().to_string());
        vec![
            name,
            or_dash(release(member)),
            or_dash(target.map(ToString::to_string)),
            verdict,
            or_dash(blockers),
        ]
    };
    let header = ["Cluster", "Release", "Target", "Verdict", "Blockers"].map(String::from).into();
    [header].into_iter().chain(fleet.0.iter().map(row)).collect()
}

fn line(SharedTask { task, clusters }: &SharedTask) -> String {
    let names = listed(clusters.iter().map(ToString::to_string), 5, ", ");
    let (rank, count) = (task.rank.name(), counted(clusters.len(), "cluster"));
    format!("{rank} in {count} ({names}): {}. Why: {}", task.title, task.reason)
}

/// Returns a line for each cluster that could not be audited fully, or that has changed since the
/// earlier report.
fn notes(fleet: &Fleet) -> Vec<String> {
    let mut notes = Vec::new();
    for Member { name, report } in &fleet.0 {
        let remarks = match report {
            Err(error) => vec![error.clone()],
            Ok(report) => {
                let problems = report.tally.problems.iter().map(ToString::to_string);
                let gaps = report.unjudged().map(|(gap, _)| {
                    format!("not judged: {}{}", gap.reason, super::summary::bracketed_id(gap))
                });
                (progress::outages(report).into_iter())
                    .chain(problems)
                    .chain(gaps)
                    .chain(progress::findings(report).map(|(counts, _)| counts))
                    .collect()
            }
        };
        notes.extend(
            (!remarks.is_empty())
                .then(|| format!("{name}: {}", listed(remarks.into_iter(), 3, "; "))),
        );
    }
    notes
}

/// Returns the JSON entry for one cluster: its full report, plus the fields of its table row.
fn member(member: &Member) -> impl Serialize {
    #[derive(Serialize)]
    struct Cluster<'m, D> {
        #[serde(flatten)]
        report: Option<D>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<&'m String>,
        name: &'m str,
        release: Option<String>,
        verdict: Verdict,
        blockers: usize,
    }
    Cluster {
        report: member.report.as_ref().ok().map(saved::document),
        error: member.report.as_ref().err(),
        name: &member.name,
        release: release(member),
        verdict: member.verdict(),
        blockers: member.blockers(),
    }
}
