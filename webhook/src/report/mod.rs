//! Findings as data, and one file for each way of showing them.

mod baseline;
mod finding;
mod github;
mod html;
mod json;
mod junit;
mod markdown;
pub mod openreports;
mod plan;
pub mod rules;
mod sarif;
mod summary;
mod text;

use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;

use crate::config::{FailOn, Setup};
use crate::judge::{Judge, Level, Target};
use crate::text::PrintableJson;
pub use baseline::Baseline;
pub use finding::{Finding, Snippet, Source};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Junit,
    Github,
    Markdown,
    Html,
    Openreports,
}

/// Something that could not be checked. One is enough to make a run incomplete.
#[derive(Debug, Serialize)]
pub struct Problem {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    pub message: String,
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.source.iter().try_for_each(|source| write!(f, "{source}: "))?;
        f.write_str(&self.message)
    }
}

/// What came of some objects.
#[derive(Default)]
pub struct Tally {
    pub findings: Vec<Finding>,
    pub problems: Vec<Problem>,
    /// Things to know that are neither.
    pub notices: Vec<String>,
    pub objects: usize,
    /// Files and documents that are not Kubernetes objects.
    pub skipped: usize,
    /// Findings that an annotation silenced.
    pub ignored: usize,
    /// Findings that the baseline accepts.
    pub baselined: usize,
}

impl Tally {
    pub fn problem(&mut self, source: Option<Source>, message: impl Into<String>) {
        self.problems.push(Problem { source, message: message.into() });
    }

    pub fn absorb(&mut self, mut other: Self) {
        self.findings.append(&mut other.findings);
        self.problems.append(&mut other.problems);
        self.notices.append(&mut other.notices);
        self.objects += other.objects;
        self.skipped += other.skipped;
        self.ignored += other.ignored;
    }
}

/// The cluster that was audited.
#[derive(Serialize)]
pub struct Cluster {
    pub server: String,
    #[serde(serialize_with = "crate::judge::as_text")]
    pub release: crate::engine::contract::Release,
}

/// The outcome of a run.
pub struct Report {
    /// For an audit, whose report is a plan.
    pub cluster: Option<Cluster>,
    pub targets: Vec<Target>,
    pub fail_on: FailOn,
    pub tally: Tally,
}

impl Report {
    pub fn new(setup: &Setup, judge: &Judge, mut tally: Tally) -> Self {
        tally.findings.sort_by(|a, b| a.order().cmp(&b.order()));
        tally.problems.sort_by(|a, b| (&a.source, &a.message).cmp(&(&b.source, &b.message)));
        tally.notices.sort();
        if let Some(knows) = setup.set.knows() {
            let beyond = judge.targets.iter().filter(|target| target.is_beyond(Some(knows)));
            tally.notices.extend(beyond.map(|target| {
                format!("{target} is newer than {knows}, the newest release that the policies know: it is judged on plans, which may change")
            }));
        }
        Self {
            cluster: None,
            targets: judge.targets.clone(),
            fail_on: setup.config.fail_on(),
            tally,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.tally.problems.is_empty()
    }

    /// How many findings have this as their worst level.
    fn count(&self, level: Level) -> usize {
        self.tally.findings.iter().filter(|finding| finding.level() == level).count()
    }

    /// 0 clean, 1 findings, 2 incomplete.
    pub fn exit_code(&self) -> ExitCode {
        let fails =
            self.tally.findings.iter().any(|finding| self.fail_on.is_reached_by(finding.level()));
        ExitCode::from(if self.is_complete() { u8::from(fails) } else { 2 })
    }

    pub fn write(&self, format: Format, out: &mut dyn Write, colour: bool) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, out, colour),
            Format::Json => json::write(self, &mut PrintableJson(out)),
            Format::Sarif => sarif::write(self, &mut PrintableJson(out)),
            Format::Junit => junit::write(self, out),
            Format::Github => github::write(self, out),
            Format::Markdown => markdown::write(self, out),
            Format::Html => html::write(self, out),
            Format::Openreports => openreports::write(self, &mut PrintableJson(out)),
        }
    }
}
