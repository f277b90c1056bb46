//! The `foghorn audit` command, which audits one live cluster or several.

use std::cell::RefCell;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use futures::{StreamExt, stream};
use indicatif::ProgressBar;

use super::fetching::{Fetch, Mirrors};
use super::reporting;
use crate::assess::{Assessor, Fleet, Member, Report, Tally};
use crate::audit::{self, Horizon, Scope, publish, saved_plan};
use crate::check;
use crate::cluster::{Api, Connection};
use crate::config::{Config, Flags, Setup, namespaced_name};
use crate::fetch::Images;
use crate::source::Selection;
use crate::text::{printable, without_credentials};

/// The maximum number of clusters that are audited at the same time.
const CONCURRENT_CLUSTERS: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: Scope,
    /// Also download each container image's manifest and config from its registry, and check them.
    /// --fetch alone means --fetch=images
    #[arg(long, value_name = "WHAT", value_delimiter = ',', num_args = 0..=1, require_equals = true, default_missing_value = "images")]
    fetch: Vec<Fetch>,
    #[command(flatten)]
    mirrors: Mirrors,
    /// Audit every context in the kubeconfig, and combine the results in one report
    #[arg(long, conflicts_with = "context")]
    all_contexts: bool,
    /// Read this API server audit log to find out which clients call deprecated APIs
    #[arg(long, value_name = "FILE")]
    audit_log: Vec<PathBuf>,
    /// Also write the findings to the cluster as OpenReports objects, and delete outdated ones
    #[arg(long, value_name = "WHEN", num_args = 0..=1, require_equals = true, default_missing_value = "always")]
    publish: Option<publish::When>,
    /// Also save the upgrade plan in this ConfigMap, under the keys plan.txt and summary.json
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = namespaced_name)]
    save_plan: Option<(String, String)>,
    #[command(flatten)]
    reporting: reporting::Args,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    flags: Flags,
}

/// The settings and caches that are shared by the audits of all clusters in one run.
struct Audit {
    args: Args,
    setup: Arc<Setup>,
    images: Option<Arc<Images>>,
    baseline: Option<PathBuf>,
    logs: Selection,
    earlier: RefCell<Vec<Member>>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.reporting.showing.verbose {
        crate::process::show_messages();
    }
    let setup = Config::discover(args.flags.clone())?.load()?;
    let audit = Audit {
        images: args.mirrors.images(&args.fetch, &setup.config)?.map(Arc::new),
        baseline: args.reporting.baseline(&setup.config)?,
        logs: Selection::new(
            &args.audit_log,
            &[],
            (setup.config.folder(), &setup.config.file.exclude),
        )?,
        earlier: args.reporting.earlier(&setup)?.into(),
        setup: setup.into(),
        args,
    };
    let Args { all_contexts, connection, reporting, .. } = &audit.args;
    super::runtime::new()?.block_on(async {
        if *all_contexts || connection.context.len() > 1 {
            return reporting.showing.print_fleet(audit.fleet().await?);
        }
        let progress = reporting::progress("{bar:30} {pos}/{len} kinds, {msg}");
        reporting.showing.print(audit.cluster(connection, progress).await?)
    })
}

impl Audit {
    async fn cluster(&self, connection: &Connection, progress: ProgressBar) -> Result<Report> {
        let (args, api) = (&self.args, Api::connect(connection).await?);
        let calls = |assessor: &Assessor| match args.audit_log.is_empty() {
            true => Tally::default(),
            false => check::run(assessor, &self.logs, &Default::default(), &ProgressBar::hidden()),
        };
        self.images.iter().for_each(|images| images.progress.show_on(&progress));
        let run = async |horizon| {
            audit::run(
                &api,
                self.setup.clone(),
                self.images.clone(),
                &args.scope,
                horizon,
                &progress,
                &calls,
            )
            .await
        };
        let reports = async {
            let report = run(Horizon::Targets).await?;
            // A new baseline also lists the findings for every later release, so that it still
            // covers the same objects after the cluster has been upgraded.
            let wants_later = args.reporting.update_baseline && report.is_complete();
            progress.reset();
            anyhow::Ok((
                report,
                if wants_later { Some(run(Horizon::EveryKnownRelease).await?) } else { None },
            ))
        };
        let reports = reports.await;
        progress.finish_and_clear();
        let (mut report, later) = reports?;
        args.reporting.finish(
            &self.setup.config,
            self.baseline.as_deref(),
            later.as_ref(),
            &mut self.earlier.borrow_mut(),
            &mut report,
        )?;
        let namespace = args.scope.namespace.as_deref();
        if let Some(when) = args.publish
            && let Err(error) = publish::publish(&api, &mut report, namespace, when).await
        {
            report.tally.problem(None, &format!("{error:#}"));
        }
        if let Some(config_map) = &args.save_plan
            && let Err(error) = saved_plan::save(&api, &report, config_map).await
        {
            report.tally.problem(None, &format!("{error:#}"));
        }
        Ok(report)
    }

    async fn fleet(&self) -> Result<Fleet> {
        let args = &self.args;
        ensure!(
            args.audit_log.is_empty() && !args.reporting.update_baseline,
            "--audit-log and --update-baseline work on only one cluster; choose it with a single --context"
        );
        let contexts = args.connection.contexts()?;
        let progress = reporting::progress("{bar:30} {pos}/{len} clusters");
        progress.set_length(contexts.len() as u64);
        let member = async |(name, connection): (String, Connection)| {
            let report = self.cluster(&connection, ProgressBar::hidden()).await;
            progress.inc(1);
            let report = report.map_err(|error| format!("{error:#}"));
            Member { name: printable(&without_credentials(&name)).into_owned(), report }
        };
        let mut members: Vec<_> = stream::iter(contexts)
            .map(member)
            .buffer_unordered(CONCURRENT_CLUSTERS)
            .collect()
            .await;
        progress.finish_and_clear();
        members.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Fleet(members))
    }
}
