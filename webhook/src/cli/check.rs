//! The `foghorn check` command, which checks files and can fix them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::fetching::{Fetch, Mirrors};
use super::output;
use super::reporting::{self, Showing};
use crate::assess::{Assessor, Finding, Report, Tally, settle};
use crate::check::fix::{self, Change, Changes};
use crate::check::{self, Options};
use crate::config::{Config, Flags, Setup, TargetContext};
use crate::contract::Rule;
use crate::fetch::Downloads;
use crate::report::Format;
use crate::source::{Selection, Source};
use crate::syntax::Dialect;
use crate::syntax::typed::Origin;
use crate::text::{counted, printable, printable_lines, suggestion};

#[derive(clap::Args)]
pub struct Args {
    /// The files and folders to check. Use - to read standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Skip files that match this .gitignore pattern
    #[arg(long, env = "FOGHORN_EXCLUDE", value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Do not run helm or kustomize. Check the files of charts and kustomizations as they are
    /// written
    #[arg(long)]
    no_render: bool,
    /// Allow these kinds of download. --fetch alone means --fetch=sources
    #[arg(long, value_name = "WHAT", value_delimiter = ',', num_args = 0..=1, require_equals = true, default_missing_value = "sources")]
    fetch: Vec<Fetch>,
    #[command(flatten)]
    mirrors: Mirrors,
    /// Use this Helm values file too when rendering each chart
    #[arg(long, value_name = "FILE", conflicts_with = "no_render")]
    values: Vec<PathBuf>,
    /// The time limit for each run of helm or kustomize
    #[arg(long, env = "FOGHORN_RENDER_TIMEOUT", value_name = "SECONDS", default_value_t = check::DEFAULT_RENDER_SECONDS, value_parser = clap::value_parser!(u16).range(1..))]
    render_timeout: u16,
    /// List the files that were skipped because they have nothing to do with Kubernetes
    #[arg(long)]
    list_skipped: bool,
    /// Instead of the findings, explain for each object why this rule did or did not report it
    #[arg(long, value_name = "RULE", conflicts_with_all = ["fix", "diff", "update_baseline"])]
    why: Option<String>,
    /// Rewrite the files with the automatic fixes that are valid at every target, then report the
    /// remaining findings
    #[arg(long)]
    fix: bool,
    /// Instead of the report, print a diff of the changes that --fix would make
    #[arg(long, conflicts_with_all = ["fix", "update_baseline"])]
    diff: bool,
    #[command(flatten)]
    reporting: reporting::Args,
    #[command(flatten)]
    flags: Flags,
}

/// Returns the rule that `--why` names. Fails if the rule is unknown, or if the output format
/// cannot show the explanation.
fn rule_to_explain<'s>(id: &str, setup: &'s Setup, showing: &Showing) -> Result<&'s Rule> {
    ensure!(
        matches!(showing.format, Format::Text | Format::Json),
        "--why works only with --format text or --format json"
    );
    let rule = setup.set.rules().find(|rule| rule.id == id);
    rule.with_context(|| {
        format!("--why: unknown rule `{}`{}", printable(id), suggestion(id, setup.set.rule_ids()))
    })
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.reporting.showing.verbose {
        crate::process::show_messages();
    }
    let reads_stdin = args.paths.iter().any(|path| path.as_os_str() == "-");
    ensure!(
        !(reads_stdin && (args.fix || args.diff)),
        "--fix and --diff work on files, not on standard input"
    );
    // The policies are never freed, because dropping them value by value would take about a tenth
    // of the run time of a small check.
    let setup = std::mem::ManuallyDrop::new(Config::discover(args.flags)?.load()?);
    crate::memory::avoid_huge_pages();
    let baseline = args.reporting.baseline(&setup.config)?;
    let mut earlier = args.reporting.earlier(&setup)?;
    let judge = setup.judge(TargetContext::default(), &[])?;
    for file in &args.values {
        Origin::open(file)?.documents(Dialect::Kubectl)?;
    }
    let by_config = (setup.config.folder(), &setup.config.file.exclude[..]);
    let mut selection = Selection::new(&args.paths, &args.exclude, by_config)?;
    selection.renders = !args.no_render;
    let render_time = Duration::from_secs(args.render_timeout.into());
    let fetches = args.fetch.contains(&Fetch::Sources);
    ensure!(
        !(fetches && args.no_render),
        "--fetch=sources cannot be used with --no-render, because sources are downloaded only to render them"
    );
    let images = args.mirrors.images(&args.fetch, &setup.config)?;
    let downloads = fetches.then(|| Downloads::new(setup.config.registry_access())).transpose()?;
    let options =
        Options { values: args.values, lists_skipped: args.list_skipped, render_time, downloads };
    let why = args
        .why
        .as_deref()
        .map(|id| rule_to_explain(id, &setup, &args.reporting.showing))
        .transpose()?;
    let observing =
        Assessor { observes: true, images: images.as_ref().into(), why, ..setup.assessor(&judge) };
    let check = || {
        let progress =
            reporting::progress("{spinner} {human_pos} objects checked in {elapsed} {msg}");
        images.iter().for_each(|images| images.progress.show_on(&progress));
        let mut tally = check::run(&observing, &selection, &options, &progress);
        progress.finish_and_clear();
        let judge = settle(&observing, &mut tally);
        (tally, judge)
    };
    let (mut tally, mut judge) = check();
    let changes = match args.fix || args.diff {
        true => fix::changes(&setup.assessor(&judge), &selection, &tally),
        false => Changes::default(),
    };
    if args.fix {
        let unwritten = write_changes(&changes.files)?;
        if unwritten.problems.len() < changes.files.len() {
            (tally, judge) = check();
        }
        tally.merge(unwritten);
        explain_unapplied_fixes(&mut tally, &changes);
    }
    let mut report = Report::new(
        &Assessor { judge: &judge, observes: false, ..observing },
        setup.config.fail_on(),
        tally,
    );
    args.reporting.finish(&setup.config, baseline.as_deref(), None, &mut earlier, &mut report)?;
    if !args.diff {
        return args.reporting.showing.print(report);
    }
    output::print(|out| {
        changes.files.iter().try_for_each(|change| out.write_all(diff(change).as_bytes()))
    })?;
    report
        .tally
        .problems
        .iter()
        .for_each(|problem| output::say(&format!("problem: {}", printable(&problem.to_string()))));
    output::say(&format!("--fix would change {}.", counted(changes.files.len(), "file")));
    Ok(report.exit_code().into())
}

/// Writes the fixed files and prints the name of each. Returns a tally with a problem for each file
/// that could not be written.
fn write_changes(changes: &[Change]) -> Result<Tally> {
    let mut unwritten = Tally::default();
    for change in changes {
        match change.write() {
            Ok(()) => output::say(&format!("fixed: {}", printable(&change.name))),
            Err(error) => {
                unwritten.problem(Some(Source::file(&change.name)), &format!("{error:#}"))
            }
        }
    }
    output::say(&format!("Fixed {}.", counted(changes.len() - unwritten.problems.len(), "file")));
    Ok(unwritten)
}

/// After `--fix`, adds a notice for each file that explains why some fixes were not applied, and
/// marks the remaining findings as not fixable.
fn explain_unapplied_fixes(tally: &mut Tally, changes: &Changes) {
    let mut left = BTreeMap::<_, BTreeSet<_>>::new();
    for finding in tally.findings.iter().filter(|finding| finding.is_fixable()) {
        // Count distinct positions, because every Kustomize overlay repeats the findings of its
        // base.
        let Some(source) = finding.location().source() else { continue };
        left.entry(&source.file).or_default().insert((source.line, source.column));
    }
    for (file, places) in left {
        let reasons = Vec::from_iter(changes.reasons.get(file).into_iter().flatten().copied());
        if !reasons.is_empty() {
            let (findings, reasons) = (counted(places.len(), "finding"), reasons.join("; "));
            tally
                .notices
                .push(format!("the fix for {findings} in {file} was not applied: {reasons}"));
        }
    }
    tally.findings =
        std::mem::take(&mut tally.findings).into_iter().map(Finding::without_fix).collect();
}

/// Returns the unified diff of a change. The text is exact when it goes to a pipe or a file, so
/// that `patch` can apply it. On a terminal, control characters are made safe to print.
fn diff(change: &Change) -> String {
    let name = printable(&change.name);
    let Some(hunks) = change.hunks() else {
        output::say(&format!(
            "The change to {name} is not shown, because the changed lines also contain other objects."
        ));
        return String::new();
    };
    let diff = format!("--- {name}\n+++ {name}\n{hunks}");
    if std::io::stdout().is_terminal() { printable_lines(&diff) + "\n" } else { diff }
}
