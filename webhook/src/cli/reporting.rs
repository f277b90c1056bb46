//! The flags and steps that `check` and `audit` share: showing progress, applying the baseline, and
//! printing the report.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::output;
use crate::assess::{Baseline, Earlier, Fleet, Member, Report, Verdict, saved};
use crate::config::{Config, Setup};
use crate::report::{self, Format, Options};
use crate::source::{Boundary, Gap};
use crate::text::{counted, printable, suggestion};

#[derive(clap::Args)]
pub struct Showing {
    /// The output format of the report
    #[arg(long, env = "FOGHORN_FORMAT", value_enum, default_value_t)]
    pub format: Format,
    /// Show every finding separately, and print the error messages of helm, kustomize and
    /// credential plugins to standard error. Those messages may contain secrets
    #[arg(long, short)]
    pub verbose: bool,
    /// Exit with status 1 unless the verdict for every target is this one or better
    #[arg(long, env = "FOGHORN_REQUIRE_VERDICT", value_name = "VERDICT")]
    pub require_verdict: Option<Verdict>,
    /// Show only this team's tasks and findings. The verdicts still count the findings of all teams
    #[arg(long, env = "FOGHORN_TEAM", value_name = "NAME")]
    team: Option<String>,
}

impl Showing {
    fn options(&self) -> Options {
        Options {
            format: self.format,
            has_colour: output::wants_colour(),
            is_verbose: self.verbose,
        }
    }

    /// Filters the reports to the team in `--team`. An unknown team is an error, because a misspelt
    /// name would otherwise look like a team with nothing to fix.
    fn keep_team<'r>(&self, reports: impl Iterator<Item = &'r mut Report>) -> Result<()> {
        let Some(team) = &self.team else { return Ok(()) };
        let mut reports = Vec::from_iter(reports);
        let known =
            || reports.iter().flat_map(|report| &report.tally.teams.names).map(String::as_str);
        ensure!(
            reports.is_empty() || known().any(|name| name == team),
            "no object or namespace has a team label with the value `{}`{}",
            printable(team),
            suggestion(team, known())
        );
        reports.iter_mut().for_each(|report| report.keep_team(team));
        Ok(())
    }

    pub fn print(&self, mut report: Report) -> Result<ExitCode> {
        self.keep_team([&mut report].into_iter())?;
        output::print(|out| report::write(&report, self.options(), out))?;
        Ok(report.exit_code().into())
    }

    pub fn print_fleet(&self, mut fleet: Fleet) -> Result<ExitCode> {
        self.keep_team(fleet.0.iter_mut().flat_map(|member| &mut member.report))?;
        let code = fleet.exit_code();
        output::print(|out| report::fleet::write(fleet, self.options(), out))?;
        Ok(code.into())
    }
}

#[derive(clap::Args)]
#[group(id = "reporting")]
pub struct Args {
    #[command(flatten)]
    pub showing: Showing,
    /// Compare with this earlier JSON report, and show which findings are new and which are
    /// resolved
    #[arg(long, value_name = "REPORT")]
    since: Option<PathBuf>,
    /// With --since, fail only on findings that are not in the earlier report
    #[arg(long, requires = "since")]
    fail_on_new: bool,
    /// A file of accepted findings, which are left out of the report and do not fail the run
    #[arg(long, env = "FOGHORN_BASELINE", value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept all current findings by writing them to the baseline file
    #[arg(long)]
    pub update_baseline: bool,
    /// Exit with status 2 if any input could not be judged, such as a Helm chart that was not
    /// downloaded
    #[arg(long)]
    require_complete: bool,
}

/// Returns a progress bar on standard error. The bar is hidden unless standard error is a terminal.
pub fn progress(template: &str) -> ProgressBar {
    if !std::io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    ProgressBar::no_length()
        .with_style(ProgressStyle::with_template(template).expect("the template is a constant"))
}

impl Args {
    /// Returns the path of the baseline file, if a flag or the config file names one.
    pub fn baseline(&self, config: &Config) -> Result<Option<PathBuf>> {
        let path = config.baseline(self.baseline.as_deref());
        if self.update_baseline {
            let path = path.as_ref().context(
                "--update-baseline needs --baseline FILE, or a `baseline` setting in the config file that names a file inside the repository",
            )?;
            ensure!(
                self.baseline.is_none() || !Boundary::is_left_by(path),
                "{} is a link that leads outside its repository; give the real path",
                path.display()
            );
            // Read the file now, so that an invalid baseline is reported before the slow run
            // starts.
            Baseline::read_to_update(path)?;
        }
        Ok(path)
    }

    /// Reads the earlier reports from the file that `--since` names. Returns none without that
    /// flag.
    pub fn earlier(&self, setup: &Setup) -> Result<Vec<Member>> {
        let read = |path: &PathBuf| saved::read(path, &setup.set, setup.config.fail_on());
        self.since.as_ref().map_or(Ok(Vec::new()), read)
    }

    /// Prepares a report for printing by applying `--require-complete`, the baseline at `path`, and
    /// `--since`.
    ///
    /// The report in `earlier` that is for the same API server is removed from that list and
    /// compared with `report`. With `--update-baseline`, the new baseline also lists the findings
    /// in `later`, which is the report for later releases.
    pub fn finish(
        &self,
        config: &Config,
        path: Option<&Path>,
        later: Option<&Report>,
        earlier: &mut Vec<Member>,
        report: &mut Report,
    ) -> Result<()> {
        (report.requires_all, report.fails_only_on_new) = (self.require_complete, self.fail_on_new);
        report.required = self.showing.require_verdict.or(config.file.require_verdict);
        config.outside.iter().for_each(|place| report.tally.gap(Gap::OUTSIDE, Some(place.clone())));
        let server =
            |report: &Report| report.cluster.as_ref().map(|cluster| cluster.server.clone());
        let is_same_server = |member: &mut Member| {
            member.report.as_ref().is_ok_and(|saved| server(saved) == server(report))
        };
        let previous =
            earlier.extract_if(.., is_same_server).next().and_then(|member| member.report.ok());
        if let Some(file) = self.since.as_ref().filter(|_| previous.is_none()) {
            let (file, scope) = (file.display(), server(report).unwrap_or_else(|| "files".into()));
            report
                .tally
                .notices
                .push(format!("nothing is compared, because {file} has no report of {scope}"));
        }
        previous.iter().for_each(|saved| report.compare_health(saved));
        let previous = previous.map(|saved| Earlier::new(saved, report));
        path.map_or(Ok(()), |path| self.apply_baseline(path, later, report))?;
        // Apply exceptions to unjudged input last, because the baseline and the comparison with the
        // earlier report both need the full list of what was not judged.
        for exception in &config.file.exceptions {
            exception.accept_unjudged(config.folder(), &mut report.tally);
        }
        report.fold(self.showing.verbose);
        report.since = previous.map(|previous| previous.compare(report));
        Ok(())
    }

    fn apply_baseline(
        &self,
        path: &Path,
        later: Option<&Report>,
        report: &mut Report,
    ) -> Result<()> {
        if self.update_baseline {
            let mut problems =
                later.into_iter().chain([&*report]).flat_map(|run| &run.tally.problems);
            if let Some(first) = problems.next() {
                bail!("the baseline was not updated, because the run is incomplete: {first}");
            }
            let later = later.map(|later| &later.tally.findings[..]).unwrap_or_default();
            let (baseline, kept) = Baseline::read_to_update(path)?.updated(report, later);
            baseline.write(path)?;
            let found = counted(report.tally.count_source_lines(), "finding");
            output::say(&format!("Wrote {found} to {}.", path.display()));
            if kept > 0 {
                output::say(&format!(
                    "Kept {} that this run could not judge.",
                    counted(kept, "earlier finding")
                ));
            }
        }
        Baseline::read(path)?.subtract_from(report);
        Ok(())
    }
}
