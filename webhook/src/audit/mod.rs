//! Auditing a live cluster. It only reads; `publish` and `saved_plan` are the parts that write.

mod fold;
mod inspect;
mod nodes;
mod owner;
mod pools;
pub mod publish;
pub mod saved_plan;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use futures::{StreamExt, stream};
use http::StatusCode;
use indicatif::ProgressBar;

use crate::assess::{Assessor, Cluster, Gap, Report, Support, Tally};
use crate::cluster::discovery::{self, Resource};
use crate::cluster::{Api, ApiError, Pages, facts};
use crate::config::{Setup, TargetContext};
use crate::contract::{api_group, api_version};
use crate::engine::{Extent, Related};
use crate::judge::{Mode, ReleaseSpec};
use crate::subject::Object;
use crate::threads::lock;
use inspect::{Inspector, Origin, Seen};

/// How many kinds are listed at once.
const LISTS: usize = 4;

/// The only Secrets that an audit asks for.
const HELM_SECRETS: &str = "?labelSelector=owner%3Dhelm&fieldSelector=type%3Dhelm.sh%2Frelease.v1";

/// Kinds that show nothing that a client wrote: a second name for Events, and live readings.
const NOT_WRITTEN: [&str; 4] =
    ["events.events.k8s.io", "componentstatuses", "nodes.metrics.k8s.io", "pods.metrics.k8s.io"];

const ONE_NAMESPACE: Gap = Gap::new(
    "nodes and other namespaces were not audited",
    "Audit without --namespace before you upgrade the cluster.",
);

/// What to look at.
#[derive(Clone, clap::Args)]
pub struct Scope {
    /// Audit only this namespace, which needs no rights outside it
    #[arg(long, short, value_name = "NAME")]
    pub namespace: Option<String>,
    /// Ask each kubelet, through the API server, for its configuration and cgroup version
    #[arg(long, conflicts_with = "namespace")]
    probe_nodes: bool,
}

/// `recorded` gives what else is known of the cluster, such as the calls in its audit log.
pub async fn run(
    api: &Api,
    setup: Arc<Setup>,
    scope: &Scope,
    progress: &ProgressBar,
    recorded: &dyn Fn(&Assessor) -> Tally,
) -> Result<Report> {
    let mut tally = Tally::default();
    // Before anything is listed, which would itself count as a request.
    let metrics = facts::metrics(api).await;
    let cluster = facts::read(api, metrics.as_deref().unwrap_or_default()).await?;
    let probes = if scope.probe_nodes { nodes::probe(api, &mut tally).await } else { Vec::new() };
    let (release, cluster) = (cluster.release, Arc::new(cluster));
    let context = TargetContext { cluster: Some(&cluster), mode: None };
    let judge = setup.with_every_step(
        setup.judge(context, &[(ReleaseSpec::Current(1), Mode::Enforce)])?,
        context,
    )?;

    let (mut resources, failures) =
        discovery::resources(api).await.context("cannot discover the server's APIs")?;
    let mut unlisted = Vec::new();
    for (version, error) in failures {
        unlisted.push(format!("{}/*", api_group(&version)));
        tally.problem(None, format!("not seen: everything in {version}: {error}"));
    }
    let inspector = Arc::new(Inspector::new(setup, judge, &resources, &probes));
    let mut seen = Seen::default();
    match (&metrics, &scope.namespace) {
        (Ok(metrics), None) => deprecated_requests(metrics, &resources).for_each(|object| inspector.object(&object, Origin::Observed, &mut seen)),
        (Err(error), None) => tally.problem(None, format!("not seen: the server's gates and its requests for deprecated APIs, in /metrics: {error}")),
        (Err(_), Some(_)) => tally.notices.push("the server's gates could not be read, so each is taken at its default".into()),
        (Ok(_), Some(namespace)) => tally.notices.push(format!("only the namespace {namespace} was audited")),
    }
    if scope.namespace.is_some() {
        tally.gap(ONE_NAMESPACE, None);
    }
    for object in probes.iter().filter_map(nodes::Probe::configuration) {
        inspector.assessor().gather(&object, "", &mut seen.gathered);
        inspector.object(&object, Origin::Observed, &mut seen);
    }
    for object in probes.iter().filter_map(nodes::Probe::metrics) {
        inspector.assessor().gather(&object, "", &mut seen.gathered);
    }

    let kind = |resource: &Resource| format!("{}/{}", resource.group(), resource.kind);
    let is_left_out = |resource: &mut Resource| {
        NOT_WRITTEN.contains(&&*resource.name())
            || (!resource.namespaced && scope.namespace.is_some())
    };
    unlisted.extend(resources.extract_if(.., is_left_out).map(|resource| kind(&resource)));
    progress.set_length(resources.len() as u64);
    let seen = Mutex::new(seen);
    let lists = stream::iter(&resources).map(async |resource| {
        let outcome = list(api, resource, scope, &inspector, &seen, progress).await;
        progress.inc(1);
        Some((resource, outcome.err()?))
    });
    let failed = lists.buffer_unordered(LISTS).collect::<Vec<_>>().await;
    for (resource, error) in failed.into_iter().flatten() {
        let name =
            if resource.name() == "secrets" { "Helm releases".into() } else { resource.name() };
        tally.problem(None, format!("not seen: {name}: {error}"));
        unlisted.push(kind(resource));
    }
    if let Some(namespace) = &scope.namespace
        && api
            .get(&format!("/api/v1/namespaces/{}", crate::cluster::encoded(namespace)))
            .await
            .is_err_and(|error| error.is(StatusCode::NOT_FOUND))
    {
        tally.problem(None, format!("nothing was checked: there is no namespace {namespace}"));
    }

    let mut seen = seen.into_inner().unwrap_or_else(PoisonError::into_inner);
    inspector.undeployed_releases(&unlisted, &mut seen);
    let extent = Extent::Cluster { is_one_namespace: scope.namespace.is_some(), unlisted };
    let related = Related::new(std::mem::take(&mut seen.gathered), extent);
    let (last, waiting) = (inspector.clone(), std::mem::take(&mut seen.waiting));
    seen.absorb(tokio::task::spawn_blocking(move || last.waiting(waiting, &related)).await?);
    let assessor = inspector.assessor();
    tally.absorb(fold::fold(seen, &assessor));
    tally.absorb(recorded(&assessor));
    // A level that the user has set for a rule stands.
    let findings = tally.findings.iter_mut();
    let usual = findings.filter(|one| assessor.judge.override_of(&one.fact().rule).is_none());
    usual.for_each(|finding| finding.schedule(release.plus(1)));

    let mut report = Report::new(&assessor, inspector.setup.config.fail_on(), tally);
    let timelines = || assessor.set.policies.iter().flat_map(|policy| policy.timelines());
    let assumed = report.targets.iter().flat_map(|target| target.assumed(timelines()));
    let assumed = BTreeSet::from_iter(assumed).into_iter().cloned().collect();
    let support = Support::of(release, cluster.provider);
    report.cluster = Some(Cluster { server: api.url.clone(), release, support, assumed });
    Ok(report)
}

/// Judges each page while the next is fetched.
async fn list(
    api: &Api,
    resource: &Resource,
    scope: &Scope,
    inspector: &Arc<Inspector>,
    seen: &Mutex<Seen>,
    progress: &ProgressBar,
) -> Result<(), ApiError> {
    let selector = if resource.name() == "secrets" { HELM_SECRETS } else { "" };
    let mut pages =
        Pages::new(api, &format!("{}{selector}", resource.path(scope.namespace.as_deref())));
    let mut next = pages.next().await;
    while let Some(page) = next? {
        let (inspector, resource) = (inspector.clone(), resource.clone());
        let judged;
        (judged, next) = tokio::join!(
            tokio::task::spawn_blocking(move || inspector.page(&resource, &page)),
            pages.next()
        );
        let mut seen = lock(seen);
        seen.absorb(judged.map_err(ApiError::other)?);
        progress.set_message(format!("{} objects", seen.tally.objects));
    }
    Ok(())
}

/// What the server has been asked for since it started. It does not say by whom or when, so each is
/// a guess; and a version that an audit has to list is left out, or the next would find this one.
fn deprecated_requests<'a>(
    metrics: &'a str,
    listed: &'a [Resource],
) -> impl Iterator<Item = Object<'static>> + 'a {
    let requested = facts::samples(metrics, "apiserver_requested_deprecated_apis");
    let requested = requested.map(|sample| {
        (api_version(sample.label("group"), sample.label("version")), sample.label("resource"))
    });
    let distinct = requested.collect::<BTreeSet<_>>().into_iter();
    distinct
        .filter(|(version, plural)| {
            !listed.iter().any(|own| own.api_version == *version && own.plural == *plural)
        })
        .map(|(version, plural)| Object {
            fragments: vec![String::new()],
            ..Object::called(&version, plural, Some("a client since the server started".into()))
        })
}
