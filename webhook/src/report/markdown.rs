//! Writes the report as Markdown, for a pull request or a job summary.

use std::io::{self, Write};

use super::{opening, progress, repeats, summary, verdict, work};
use crate::assess::plan::{self, UpgradeStep};
use crate::assess::{Finding, Report, Task};
use crate::text::{is_web_link, printable};

/// Escapes text so that GitHub shows it literally, with no formatting, links or mentions.
fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in printable(text).chars() {
        match c {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            // A backslash does not stop an @-mention, but a zero-width space does.
            '@' => out += "@&#8203;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' => {
                out.extend(['\\', c])
            }
            _ => out.push(c),
        }
    }
    // The start of the text must not look like a list item or an indented code block.
    let opening = out.trim_start_matches(|c: char| c.is_ascii_digit());
    if out.starts_with(' ') || ["- ", "+ ", ". ", ") "].iter().any(|mark| opening.starts_with(mark))
    {
        out.insert_str(0, "&#8203;");
    }
    out.replace("://", "\\://").replace("www.", "www&#8203;.")
}

fn row(out: &mut dyn Write, cells: impl IntoIterator<Item = String>) -> io::Result<()> {
    writeln!(
        out,
        "| {} |",
        cells.into_iter().map(|cell| escaped(&cell)).collect::<Vec<_>>().join(" | ")
    )
}

fn header(out: &mut dyn Write, cells: Vec<String>) -> io::Result<()> {
    let rule = "|---".repeat(cells.len());
    writeln!(out)?;
    row(out, cells)?;
    writeln!(out, "{rule}|")
}

/// Writes a table whose first row is the header. Writes nothing if there are no rows.
pub fn table(rows: Vec<Vec<String>>, out: &mut dyn Write) -> io::Result<()> {
    let mut rows = rows.into_iter();
    rows.next().map_or(Ok(()), |cells| header(out, cells))?;
    rows.try_for_each(|cells| row(out, cells))
}

/// Writes a heading and a list, with `mark` before each item. Writes nothing if there are no lines.
pub fn list(title: &str, mark: &str, lines: &[String], out: &mut dyn Write) -> io::Result<()> {
    if !lines.is_empty() {
        writeln!(out, "\n### {}\n", escaped(title))?;
    }
    lines.iter().try_for_each(|line| writeln!(out, "{mark} {}", escaped(line)))
}

/// Writes a table of findings. Each item is the index of a finding, with the similar findings that
/// share its row.
fn findings<'f>(
    out: &mut dyn Write,
    report: &'f Report,
    findings: impl Iterator<Item = (usize, Vec<&'f Finding>)>,
) -> io::Result<()> {
    header(
        out,
        ["Level", "Rule", "Object", "Where", "Finding", "Remedy"].map(String::from).into(),
    )?;
    for (at, repeats) in findings {
        let finding = &report.tally.findings[at];
        let age = if report.is_new(at) { "new " } else { "" };
        let mut place: String = finding
            .location()
            .source()
            .map_or_else(|| finding.path().into(), |source| source.in_repository().to_string());
        if let Some(overlays) = repeats::overlays(finding) {
            place += &format!(" ({overlays})");
        }
        if !repeats.is_empty() {
            place += &format!(", and {}", repeats::places(&repeats));
        }
        row(
            out,
            [
                format!("{age}{}", finding.level()),
                finding.rule_id().into(),
                finding.subject(),
                place,
                finding.message(),
                finding.remedy(),
            ],
        )?;
    }
    Ok(())
}

fn plan(out: &mut dyn Write, report: &Report, steps: &[UpgradeStep]) -> io::Result<()> {
    for step in steps {
        writeln!(
            out,
            "\n### {}{}",
            step.title(),
            if step.groups.is_empty() { "\n\nNothing new to change." } else { "" }
        )?;
        for group in &step.groups {
            writeln!(out, "\n#### {}", escaped(&group.title()))?;
            findings(out, report, group.findings.iter().map(|&at| (at, Vec::new())))?;
        }
    }
    Ok(())
}

/// Formats text as inline code. The delimiter is longer than any run of backticks in the text.
fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run + 1);
    format!("{fence} {} {fence}", printable(text))
}

fn checklist(
    out: &mut dyn Write,
    report: &Report,
    tasks: &[Task],
    steps: &[UpgradeStep],
) -> io::Result<()> {
    for (heading, items) in work::sections(report, tasks, steps) {
        writeln!(out, "\n### {}\n", escaped(&heading))?;
        for item in items {
            let (number, label, rule) = (item.number(), item.label(), escaped(&item.task().rule));
            writeln!(out, "- [ ] **{number}. {}** ({label}, {rule})", escaped(&item.title()))?;
            let has_many = item.tasks.len() > 1;
            for (label, text) in
                item.details().iter().filter(|(label, _)| !has_many || *label != "in")
            {
                writeln!(out, "  - {label}: {}", escaped(text))?;
            }
            item.commands()
                .iter()
                .try_for_each(|command| writeln!(out, "  - run: {}", code(command)))?;
            if let Some(link) = item.task().link.as_deref().filter(|link| is_web_link(link)) {
                writeln!(out, "  - see: <{link}>")?;
            }
            for task in item.tasks.iter().filter(|_| has_many) {
                writeln!(out, "  - [ ] {}", escaped(&item.party(task)))?;
            }
        }
    }
    Ok(())
}

pub fn write(report: &Report, is_verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## Foghorn\n")?;
    let tasks = report.tasks();
    let steps = plan::steps(report, &tasks);
    opening::lines(report, &steps)
        .iter()
        .try_for_each(|line| writeln!(out, "{}\n", escaped(line)))?;
    let closing = Vec::from_iter(summary::closing(report).lines().map(escaped));
    writeln!(out, "{}", closing.join("\n\n"))?;
    table(summary::addons(report), out)?;
    let found = &report.tally.findings;
    if report.cluster.is_some() && !is_verbose {
        table(work::teams(&tasks), out)?;
        checklist(out, report, &tasks, &steps)?;
    } else if !found.is_empty() {
        if report.targets.len() > 1 {
            let targets = report.targets.iter().map(ToString::to_string);
            header(out, ["Rule".into()].into_iter().chain(targets).collect())?;
            for (rule, cells) in summary::matrix(report) {
                row(out, [rule.into()].into_iter().chain(cells.iter().map(ToString::to_string)))?;
            }
        }
        match report.cluster {
            Some(_) => plan(out, report, &steps)?,
            None => {
                let folded = repeats::folded(report, &tasks, is_verbose).into_iter();
                let (old, mut due): (Vec<_>, Vec<_>) =
                    folded.partition(|(at, _)| found[*at].is_preexisting());
                due.sort_by_key(|(at, _)| !report.is_new(*at));
                if !due.is_empty() {
                    findings(out, report, due.into_iter())?;
                }
                if !old.is_empty() {
                    writeln!(out, "\n### {}", escaped(&verdict::preexisting_heading(report)))?;
                    findings(out, report, old.into_iter())?;
                }
            }
        }
    }
    if let Some((counts, done)) = progress::findings(report) {
        writeln!(out, "\n{counts}")?;
        list("Done", "- [x]", &done, out)?;
    }
    list("Nodes", "-", &progress::pools(report), out)?;
    list("No longer available", "-", &progress::outages(report), out)?;
    let problems = Vec::from_iter(report.tally.problems.iter().map(ToString::to_string));
    list("Not checked", "-", &problems, out)?;
    list("Not judged", "-", &summary::unjudged(report), out)?;
    list("Notices", "-", &report.tally.notices, out)
}
