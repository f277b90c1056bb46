//! Writes the report as text for a terminal.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Options, opening, progress, repeats, summary, verdict, why, work};
use crate::assess::plan::{self, UpgradeStep};
use crate::assess::{Finding, Rank, Report, Task};
use crate::contract::Confidence;
use crate::judge::Level;
use crate::text::{names_version, printable};

struct Page<'a> {
    out: &'a mut dyn Write,
    colour: bool,
    report: &'a Report,
}

pub fn write(report: &Report, options: Options, out: &mut dyn Write) -> io::Result<()> {
    let Options { has_colour: colour, is_verbose, .. } = options;
    let tasks = report.tasks();
    let steps = plan::steps(report, &tasks);
    opening::lines(report, &steps)
        .iter()
        .try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    writeln!(out)?;
    if report.why.is_none() {
        table(&summary::addons(report), colour, out)?;
    }
    let is_work_list = report.cluster.is_some() && !is_verbose;
    if is_work_list && report.team.is_none() {
        table(&work::teams(&tasks), colour, out)?;
    }
    let mut page = Page { out, colour, report };
    match &report.cluster {
        Some(_) if is_work_list => page.tasks(&tasks, &steps)?,
        Some(_) => page.plan(&steps)?,
        None if let Some(rule) = &report.why => why::write(report, rule, is_verbose, page.out)?,
        None => page.findings(&tasks, is_verbose)?,
    }
    if let Some((counts, done)) = progress::findings(report) {
        done.iter().try_for_each(|line| writeln!(page.out, "[x] done: {}", printable(line)))?;
        writeln!(page.out, "{counts}\n")?;
    }
    let (red, bold) = (page.style(Level::Error), page.style(Level::Ok));
    let nodes = progress::pools(report).into_iter().map(|line| (bold, "nodes", line));
    let outages = progress::outages(report).into_iter().map(|line| (red, "unavailable", line));
    let changes = Vec::from_iter(nodes.chain(outages));
    for (index, (style, label, line)) in changes.iter().enumerate() {
        let ending = if index + 1 == changes.len() { "\n" } else { "" };
        writeln!(page.out, "{style}{label}{style:#}: {}{ending}", printable(line))?;
    }
    for problem in &report.tally.problems {
        writeln!(page.out, "{red}problem{red:#}: {}\n", printable(&problem.to_string()))?;
    }
    if report.targets.len() > 1
        && !report.tally.findings.is_empty()
        && !is_work_list
        && report.why.is_none()
    {
        page.matrix()?;
    }
    for line in summary::unjudged(report) {
        writeln!(page.out, "{bold}not judged{bold:#}: {}", printable(&line))?;
    }
    for notice in &report.tally.notices {
        writeln!(page.out, "{bold}notice{bold:#}: {}", printable(notice))?;
    }
    writeln!(page.out, "{}", summary::closing(report))
}

/// Writes rows in aligned columns, followed by an empty line. Writes nothing if there are no rows.
pub fn table(rows: &[Vec<String>], has_colour: bool, out: &mut dyn Write) -> io::Result<()> {
    let width =
        |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or_default();
    for (index, row) in rows.iter().enumerate() {
        let cells = row.iter().enumerate().map(|(at, cell)| format!("{cell:0$}", width(at)));
        let style = if index == 0 && has_colour { Style::new().bold() } else { Style::new() };
        let ending = if index + 1 == rows.len() { "\n" } else { "" };
        writeln!(out, "{style}{}{style:#}{ending}", Vec::from_iter(cells).join("  ").trim_end())?;
    }
    Ok(())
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

    fn finding(&mut self, at: usize, repeats: &[&Finding]) -> io::Result<()> {
        let finding = &self.report.tally.findings[at];
        let age = if self.report.is_new(at) { " (new)" } else { "" };
        let old = if finding.is_preexisting() { " (preexisting)" } else { "" };
        let (level, bold) = (self.style(finding.level()), self.style(Level::Ok));
        let doubt = if finding.fact().confidence == Confidence::Likely { " (likely)" } else { "" };
        writeln!(
            self.out,
            "{level}{}[{}]{level:#}: {bold}{}{bold:#}{doubt}{age}{old}",
            finding.level(),
            finding.rule_id(),
            finding.fact().message
        )?;
        let line = finding
            .location()
            .source()
            .and_then(|source| source.line)
            .map(|line| line.to_string())
            .unwrap_or_default();
        let gutter = " ".repeat(line.len().max(1));
        if let Some(source) = finding.location().source() {
            // The origin is left out if it is an overlay that the "reached through" line will list.
            let is_listed = |origin: &str| {
                let folder = origin.rsplit_once('/').map_or(".", |(folder, _)| folder);
                finding.overlays().contains(folder)
            };
            let origin = source
                .origin
                .as_ref()
                .filter(|origin| **origin != source.file && !is_listed(origin))
                .map(|origin| format!(" (from {origin})"))
                .unwrap_or_default();
            writeln!(self.out, "{gutter}--> {}", printable(&format!("{source}{origin}")))?;
        }
        if let Some(snippet) = finding.location().snippet() {
            let indent = " ".repeat(snippet.text[..snippet.highlight.start].width());
            let carets = "^".repeat(snippet.text[snippet.highlight.clone()].width().max(1));
            writeln!(
                self.out,
                "{line} | {}\n{gutter} | {indent}{level}{carets}{level:#}",
                snippet.text
            )?;
        }
        let at = if finding.path().is_empty() {
            String::new()
        } else {
            format!(", at {}", finding.path())
        };
        writeln!(self.out, "{gutter} = in {}", printable(&format!("{}{at}", finding.subject())))?;
        if let Some(overlays) = repeats::overlays(finding) {
            writeln!(self.out, "{gutter} = {}", printable(&overlays))?;
        }
        if !repeats.is_empty() {
            writeln!(self.out, "{gutter} = and in {}", printable(&repeats::places(repeats)))?;
        }
        let troubled = finding.results().iter().filter(|result| result.level != Level::Ok);
        let troubled: Vec<_> = troubled.collect();
        for run in troubled.chunk_by(|a, b| (a.level, &a.consequence) == (b.level, &b.consequence))
        {
            let releases: Vec<_> = run.iter().map(|result| result.target.to_string()).collect();
            let (level, consequence) = (run[0].level, &run[0].consequence);
            let names_target = names_version(consequence, &run[0].target.release.to_string());
            let label = match (names_target, self.report.targets.len() > 1) {
                (true, true) => format!("{level}: "),
                (true, false) => String::new(),
                (false, true) => format!("{} ({level}): ", releases.join(", ")),
                (false, false) => format!("{}: ", releases.join(", ")),
            };
            writeln!(self.out, "{gutter} = {label}{consequence}")?;
        }
        if let Some(team) = finding.team() {
            writeln!(self.out, "{gutter} = team: {team}")?;
        }
        writeln!(self.out, "{gutter} = {bold}remedy{bold:#}: {}\n", finding.remedy())
    }

    fn findings(&mut self, tasks: &[Task], is_verbose: bool) -> io::Result<()> {
        let (report, bold) = (self.report, self.style(Level::Ok));
        let mut heading = Some(verdict::preexisting_heading(report));
        for (at, repeats) in repeats::folded(report, tasks, is_verbose) {
            if let Some(heading) = heading.take_if(|_| report.tally.findings[at].is_preexisting()) {
                writeln!(self.out, "{bold}== {heading}{bold:#}\n")?;
            }
            self.finding(at, &repeats)?;
        }
        Ok(())
    }

    fn tasks(&mut self, tasks: &[Task], steps: &[UpgradeStep]) -> io::Result<()> {
        let bold = self.style(Level::Ok);
        for (heading, items) in work::sections(self.report, tasks, steps) {
            writeln!(self.out, "{bold}== {heading}{bold:#}")?;
            for item in items {
                let (task, number, label) = (item.task(), item.number(), item.label());
                let (style, rule, title) = (self.style(task.level), &task.rule, item.title());
                writeln!(
                    self.out,
                    "[ ] {number}. {style}{label}[{rule}]{style:#}: {bold}{title}{bold:#}"
                )?;
                let commands = item.commands().into_iter().map(|command| ("run", command));
                let details = item.details().into_iter().chain(commands);
                let details = details.chain(task.link.clone().map(|link| ("see", link)));
                // A note needs no action, so only its reason and its objects are shown.
                let most = if task.rank == Rank::Note { 2 } else { usize::MAX };
                for (label, text) in details.take(most) {
                    writeln!(self.out, "    {label}: {}", printable(&text))?;
                }
            }
            writeln!(self.out)?;
        }
        Ok(())
    }

    fn plan(&mut self, steps: &[UpgradeStep]) -> io::Result<()> {
        let bold = self.style(Level::Ok);
        for step in steps {
            writeln!(self.out, "{bold}== {}{bold:#}\n", work::heading(step))?;
            for group in &step.groups {
                writeln!(self.out, "{bold}-- {}{bold:#}\n", printable(&group.title()))?;
                group.findings.iter().try_for_each(|&at| self.finding(at, &[]))?;
            }
        }
        Ok(())
    }

    fn matrix(&mut self) -> io::Result<()> {
        let rows = summary::matrix(self.report);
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
            let cells = cells.into_iter().map(|cell| {
                let style =
                    if cell.level == Level::Ok { Style::new() } else { self.style(cell.level) };
                format!("{style}{cell:width$}{style:#}")
            });
            let cells = cells.collect::<Vec<_>>().join(" ");
            writeln!(self.out, "{rule:first$}  {}", cells.trim_end())?;
        }
        writeln!(self.out)
    }
}
