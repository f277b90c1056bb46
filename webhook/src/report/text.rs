//! The report for a terminal.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Finding, Report};
use crate::engine::contract::Confidence;
use crate::judge::Level;
use crate::text::{counted, printable};

struct Page<'a> {
    out: &'a mut dyn Write,
    colour: bool,
    report: &'a Report,
}

pub fn write(report: &Report, out: &mut dyn Write, colour: bool) -> io::Result<()> {
    let mut page = Page { out, colour, report };
    report.tally.findings.iter().try_for_each(|finding| page.finding(finding))?;
    let (red, bold) = (page.style(Level::Error), page.style(Level::Ok));
    for problem in &report.tally.problems {
        let place = problem.source.as_ref().map(|source| format!("{source}: ")).unwrap_or_default();
        writeln!(
            page.out,
            "{red}problem{red:#}: {}\n",
            printable(&format!("{place}{}", problem.message))
        )?;
    }
    if report.targets.len() > 1 && !report.tally.findings.is_empty() {
        page.matrix()?;
    }
    for notice in &report.tally.notices {
        writeln!(page.out, "{bold}notice{bold:#}: {}", printable(notice))?;
    }
    writeln!(page.out, "{}", summary(report))
}

impl Page<'_> {
    fn style(&self, level: Level) -> Style {
        let colour = [None, Some(AnsiColor::Cyan), Some(AnsiColor::Yellow), Some(AnsiColor::Red)]
            [level as usize];
        if self.colour {
            Style::new().bold().fg_color(colour.map(Into::into))
        } else {
            Style::new()
        }
    }

    fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        let (level, bold) = (self.style(finding.level()), self.style(Level::Ok));
        let doubt = if finding.confidence == Confidence::Likely { " (likely)" } else { "" };
        writeln!(
            self.out,
            "{level}{}[{}]{level:#}: {bold}{}{bold:#}{doubt}",
            finding.level(),
            finding.rule_id(),
            finding.found
        )?;
        let line = finding
            .source
            .as_ref()
            .and_then(|source| source.line)
            .map(|line| line.to_string())
            .unwrap_or_default();
        let gutter = " ".repeat(line.len().max(1));
        if let Some(source) = &finding.source {
            writeln!(self.out, "{gutter}--> {}", printable(&source.to_string()))?;
        }
        if let Some(snippet) = &finding.snippet {
            let indent = " ".repeat(snippet.text[..snippet.highlight.start].width());
            let carets = "^".repeat(snippet.text[snippet.highlight.clone()].width().max(1));
            writeln!(
                self.out,
                "{line} | {}\n{gutter} | {indent}{level}{carets}{level:#}",
                snippet.text
            )?;
        }
        let at =
            if finding.path.is_empty() { String::new() } else { format!(", at {}", finding.path) };
        writeln!(self.out, "{gutter} = in {}", printable(&format!("{}{at}", finding.object)))?;
        let troubled = self
            .report
            .targets
            .iter()
            .zip(&finding.levels)
            .zip(&finding.consequences)
            .filter(|((_, level), _)| **level != Level::Ok);
        for run in troubled.collect::<Vec<_>>().chunk_by(|a, b| (a.0.1, a.1) == (b.0.1, b.1)) {
            let releases: Vec<_> = run.iter().map(|((target, _), _)| target.to_string()).collect();
            let ((_, level), consequence) = run[0];
            let named =
                if self.report.targets.len() > 1 { format!(" ({level})") } else { String::new() };
            writeln!(self.out, "{gutter} = {}{named}: {consequence}", releases.join(", "))?;
        }
        writeln!(self.out, "{gutter} = {bold}remedy{bold:#}: {}\n", finding.remedy)
    }

    fn matrix(&mut self) -> io::Result<()> {
        let rows = matrix(self.report);
        let first = rows.keys().map(|rule| rule.len()).max().unwrap_or_default();
        let width = self
            .report
            .targets
            .iter()
            .map(|target| target.to_string().len())
            .max()
            .unwrap_or_default()
            .max(12);
        let heads: Vec<_> = self
            .report
            .targets
            .iter()
            .map(|target| format!("{:width$}", target.to_string()))
            .collect();
        writeln!(self.out, "{:first$}  {}", "", heads.join(" ").trim_end())?;
        for (rule, cells) in rows {
            let cells = cells.into_iter().map(|(level, count)| {
                let style = if level == Level::Ok { Style::new() } else { self.style(level) };
                format!("{style}{:width$}{style:#}", cell(level, count))
            });
            let cells = cells.collect::<Vec<_>>().join(" ");
            writeln!(self.out, "{rule:first$}  {}", cells.trim_end())?;
        }
        writeln!(self.out)
    }
}

/// For each rule and target, the worst level and how many findings have it.
pub fn matrix(report: &Report) -> BTreeMap<&str, Vec<(Level, usize)>> {
    let mut rows = BTreeMap::new();
    for finding in &report.tally.findings {
        let cells = rows
            .entry(finding.rule_id())
            .or_insert_with(|| vec![(Level::Ok, 0); report.targets.len()]);
        for (cell, &level) in cells.iter_mut().zip(&finding.levels) {
            *cell = (*cell).max((level, if level == cell.0 { cell.1 + 1 } else { 1 }));
        }
    }
    rows
}

pub fn cell(level: Level, count: usize) -> String {
    if level == Level::Ok { "ok".into() } else { counted(count, level.name()) }
}

/// The closing lines, which every format for people shares.
pub fn summary(report: &Report) -> String {
    let tally = &report.tally;
    let targets: Vec<_> = report.targets.iter().map(ToString::to_string).collect();
    let counts = [Level::Error, Level::Warning, Level::Note]
        .map(|level| counted(report.count(level), level.name()));
    let mut text = format!(
        "Checked {} for {}: {}",
        counted(tally.objects, "object"),
        targets.join(", "),
        counts.join(", ")
    );
    for (count, what) in [(tally.ignored, "ignored"), (tally.skipped, "skipped")] {
        if count > 0 {
            text += &format!("; {count} {what}");
        }
    }
    text.push('.');
    if !report.is_complete() {
        text += &format!("\nIncomplete: {}.", counted(tally.problems.len(), "problem"));
    }
    text
}
