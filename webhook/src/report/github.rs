//! Writes the report as workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use crate::assess::Report;
use crate::judge::Level;
use crate::source::Source;
use crate::text::printable;

fn data(text: &str) -> String {
    printable(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

fn annotate(
    out: &mut dyn Write,
    level: Level,
    title: &str,
    source: Option<&Source>,
    message: &str,
) -> io::Result<()> {
    write!(
        out,
        "::{} title={}",
        if level == Level::Note { "notice" } else { level.name() },
        property(title)
    )?;
    if let Some(source) = source.map(Source::in_repository) {
        write!(out, ",file={}", property(&source.file))?;
        ["line", "col"]
            .iter()
            .zip(source.line.iter().chain(&source.column))
            .try_for_each(|(name, number)| write!(out, ",{name}={number}"))?;
    }
    writeln!(out, "::{}", data(message))
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    // GitHub shows only the first few annotations of each level, so new findings go first.
    let mut findings = Vec::from_iter(report.tally.findings.iter().enumerate());
    findings.sort_by_key(|(at, _)| !report.is_new(*at));
    for (at, finding) in findings {
        let age = if report.is_new(at) { "New: " } else { "" };
        let message =
            format!("{age}{}: {}. {}", finding.object(), finding.message(), finding.remedy());
        annotate(out, finding.level(), finding.rule_id(), finding.location().source(), &message)?;
    }
    for problem in &report.tally.problems {
        annotate(out, Level::Error, "not checked", problem.source.as_ref(), &problem.message)?;
    }
    for line in super::summary::unjudged(report) {
        annotate(out, Level::Note, "not judged", None, &line)?;
    }
    report
        .tally
        .notices
        .iter()
        .try_for_each(|notice| annotate(out, Level::Note, "foghorn", None, notice))?;
    writeln!(out, "{}", super::summary::closing(report))
}
