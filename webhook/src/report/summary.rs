//! Builds the tables and closing lines that several output formats share.

use std::collections::BTreeMap;
use std::fmt;

use super::work;
use crate::assess::plan::Workload;
use crate::assess::{Installed, Report, Unjudged, Verdict};
use crate::judge::{Level, TargetResult};
use crate::source::Gap;
use crate::text::{counted, listed, printable};

/// A rule's worst level at a target, and how many findings have it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Cell {
    pub level: Level,
    pub count: usize,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&if self.level == Level::Ok {
            "ok".into()
        } else {
            counted(self.count, self.level.name())
        })
    }
}

/// Returns a row for each rule that has findings, with a cell for each target.
pub fn matrix(report: &Report) -> BTreeMap<&str, Vec<Cell>> {
    let mut rows = BTreeMap::new();
    for finding in &report.tally.findings {
        let cells = rows
            .entry(finding.rule_id())
            .or_insert_with(|| vec![Cell::default(); report.targets.len()]);
        for (cell, &TargetResult { level, .. }) in cells.iter_mut().zip(finding.results()) {
            *cell = (*cell)
                .max(Cell { level, count: if level == cell.level { cell.count + 1 } else { 1 } });
        }
    }
    rows
}

/// Returns the table of add-ons, including its header. It is empty if no add-on was found.
pub fn addons(report: &Report) -> Vec<Vec<String>> {
    let releases =
        || report.targets.iter().enumerate().filter(|(_, target)| target.product.is_none());
    let header = ["Add-on", "Found", "For Kubernetes"].map(String::from).into_iter();
    let header = header.chain(releases().map(|(_, target)| format!("{target} needs"))).collect();
    let row = |addon: &Installed| {
        let or =
            |text: &Option<String>, missing: &str| text.clone().unwrap_or_else(|| missing.into());
        let needs = releases().map(|(at, _)| match &addon.needs[at] {
            _ if addon.version.is_none() => "unknown".into(),
            _ if addon.has_no_data[at] => "no data".into(),
            needs if *needs == addon.version => "no change".into(),
            needs => or(needs, "none listed"),
        });
        let columns =
            [addon.name.clone(), or(&addon.version, "unknown"), or(&addon.range, "not stated")];
        columns.into_iter().chain(needs).collect()
    };
    let header = Some(header).filter(|_| !report.addons.is_empty());
    header.into_iter().chain(report.addons.iter().map(row)).collect()
}

/// The maximum number of unknown operators that are named. The JSON report has all of them.
const OPERATORS: usize = 12;

/// Returns the line that lists the operators for which Foghorn has no support data, if there are
/// any.
pub fn unknown_addons(report: &Report) -> Option<String> {
    let names = &report.unknown_addons;
    (!names.is_empty()).then(|| {
        format!(
            "Foghorn has no support data for {}, so check with the maintainers: {}.",
            counted(names.len(), "other operator"),
            listed(names.iter().cloned(), OPERATORS, ", ")
        )
    })
}

/// The maximum number of places in a "not judged" line. The JSON report has all of them.
const PLACES: usize = 3;

/// Returns " [ID]", where ID is the name that an exception uses to accept this kind of unjudged
/// input, such as `remote-chart`. A report from an older release may have no id.
pub fn bracketed_id(gap: &Gap) -> String {
    if gap.id.is_empty() { String::new() } else { format!(" [{}]", gap.id) }
}

/// Returns a line for each reason why something was not judged.
pub fn unjudged(report: &Report) -> Vec<String> {
    let line = |(gap, unjudged): (&Gap, &Unjudged)| {
        let places: Vec<_> =
            unjudged.sources.iter().take(PLACES).map(ToString::to_string).collect();
        let places = match (places.join(", "), unjudged.count() - places.len()) {
            (named, 0 | 1) if named.is_empty() => named,
            (named, count) if named.is_empty() => format!(" ({count} times)"),
            (named, 0) => format!(" ({named})"),
            (named, more) => format!(" ({named} and {more} more)"),
        };
        format!("{}{places}. {}{}", gap.reason, gap.remedy, bracketed_id(gap))
    };
    report.unjudged().map(line).collect()
}

/// Returns a phrase such as "1.35 is ready; 1.36 is blocked".
pub fn verdicts(report: &Report) -> String {
    let phrases = report.verdicts().map(|(target, verdict)| format!("{target} is {verdict}"));
    Vec::from_iter(phrases).join("; ")
}

/// Returns the closing lines: the conclusion, the recommended patches and the unknown operators.
pub fn closing(report: &Report) -> String {
    let advice = report.patches.iter().map(super::patches::line).chain(unknown_addons(report));
    advice.fold(conclusion(report), |text, line| format!("{text}\n{}", printable(&line)))
}

/// Returns the counts of findings, the verdicts, and the reasons for the verdicts.
pub fn conclusion(report: &Report) -> String {
    let tally = &report.tally;
    let targets: Vec<_> = report.targets.iter().map(ToString::to_string).collect();
    let counts = [Level::Error, Level::Warning, Level::Note]
        .map(|level| counted(report.count(level), level.name()));
    // An audit counts tasks instead of findings, because one task can resolve hundreds of findings.
    let amount = match report.cluster {
        Some(_) => work::amount(Workload::of(&*report.tasks()), true)
            .unwrap_or_else(|| "nothing to change".into()),
        None => counts.join(", "),
    };
    let mut text = format!(
        "Checked {} for {}: {amount}",
        counted(tally.objects, "object"),
        targets.join(", ")
    );
    let fixable = tally.findings.iter().filter(|finding| finding.is_fixable()).count();
    let extras = [
        (fixable, "fixable with --fix"),
        (tally.count_preexisting(), "preexisting"),
        (tally.baselined, "in the baseline"),
        (tally.ignored, "ignored"),
        (tally.excepted.values().sum(), "under exceptions"),
        (tally.accepted, "accepted as not judged"),
        (tally.skipped, "skipped"),
    ];
    for (count, label) in extras.into_iter().filter(|(count, _)| *count > 0) {
        text += &format!("; {count} {label}");
    }
    text.push('.');
    if !report.is_complete() {
        text += &format!("\nIncomplete: {}.", counted(tally.problems.len(), "problem"));
    }
    text += &format!("\nVerdict: {}.", verdicts(report));
    super::verdict::explanation(report).iter().for_each(|line| text += &format!("\n{line}"));
    if report.is_complete()
        && report.targets.iter().filter(|target| target.product.is_none()).count() > 1
    {
        if let Some(ready) = report.newest_ready() {
            text += &format!("\nThe newest ready release is {ready}.");
        } else if report.verdicts().all(|(_, verdict)| verdict > Verdict::Unknown) {
            text += "\nNone of these releases is ready.";
        }
    }
    text
}
