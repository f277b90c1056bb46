//! Lists every kind in a cluster, and checks all the objects in one run.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use futures::{StreamExt, stream};
use http::StatusCode;
use indicatif::ProgressBar;

use super::fold::{Listed, Ownership};
use crate::assess::{Assessor, Cluster, Health, Report, Run, Support, Tally, settle};
use crate::budget::Budget;
use crate::cluster::discovery::{self, Resource};
use crate::cluster::{Api, ApiError, Page, Pages, encoded, facts};
use crate::config::{Setup, TargetContext};
use crate::contract::api_group;
use crate::engine::Extent;
use crate::fetch::Images;
use crate::judge::{Judge, Mode, ReleaseSpec};
use crate::source::cluster::kubelets::{self, Probe};
use crate::source::cluster::{Lists, deprecated_requests};
use crate::source::{Gap, Item, Reach, Role, Site};
use crate::subject::Object;
use crate::syntax::Json;
use crate::threads::lock;

/// How many kinds are listed at once.
const LISTS: usize = 4;

/// The only Secrets that an audit asks for.
const HELM_SECRETS: &str = "?labelSelector=owner%3Dhelm&fieldSelector=type%3Dhelm.sh%2Frelease.v1";

/// Kinds that an audit skips, because they are a second name for Events or are live measurements.
const NOT_WRITTEN: [&str; 4] =
    ["events.events.k8s.io", "componentstatuses", "nodes.metrics.k8s.io", "pods.metrics.k8s.io"];

/// The flags that select what an audit reads.
#[derive(Clone, clap::Args)]
pub struct Scope {
    /// Audit only this namespace, which needs no rights outside it
    #[arg(long, short, value_name = "NAME")]
    pub namespace: Option<String>,
    /// Ask each kubelet, through the API server, for its configuration and cgroup version
    #[arg(long, conflicts_with = "namespace")]
    probe_nodes: bool,
}

/// Which releases to judge for.
#[derive(Clone, Copy)]
pub enum Horizon {
    /// Every release on the way to the configured targets.
    Targets,
    /// Every release that the policies know, starting at the cluster's release.
    EveryKnownRelease,
}

/// The state shared by the threads that check pages of objects.
struct Survey {
    setup: Arc<Setup>,
    images: Option<Arc<Images>>,
    judge: Judge,
    lists: Lists,
    /// The uids of the objects seen so far. An object can be listed twice: under two groups, or
    /// when a list starts over.
    uids: Mutex<HashSet<Box<str>>>,
    seen: Mutex<(Run, Ownership, Health)>,
}

impl Survey {
    fn assessor(&self) -> Assessor<'_> {
        Assessor {
            in_cluster: true,
            observes: true,
            images: self.images.as_deref().into(),
            ..self.setup.assessor(&self.judge)
        }
    }

    fn add<'i>(&self, items: impl IntoIterator<Item = Item<'i>>) {
        let run = Run::of(&self.assessor(), items);
        lock(&self.seen).0.merge(run);
    }

    /// Judges a page, and returns how many objects have been seen in all.
    fn add_page(&self, resource: &Resource, page: &Page) -> usize {
        let (assessor, mut run, mut ownership) =
            (self.assessor(), Run::default(), Ownership::default());
        let mut health = Health::default();
        let mut add = |item: Item| {
            if let Item::Object(entry) = &item {
                health.add(&entry.object, &assessor.set.knowledge);
            }
            ownership.note(&item, &assessor);
            run.add(&assessor, item);
        };
        for text in page.items() {
            match Json::parse(text) {
                Ok(json) if self.record_uid(&json) => {
                    self.lists.read(resource, json, text, &mut add)
                }
                Ok(_) => {}
                Err(error) => add(Item::problem(
                    None,
                    format!("not seen: one of the {}: {error}", resource.name()),
                )),
            }
        }
        let seen = &mut *lock(&self.seen);
        seen.0.merge(run);
        seen.1.merge(ownership);
        seen.2.merge(health);
        seen.0.objects()
    }

    /// Records an object's uid, and returns whether the audit sees the object for the first time.
    fn record_uid(&self, json: &Json) -> bool {
        let uid = json.get("metadata").text("uid");
        uid.is_empty() || lock(&self.uids).insert(uid.into())
    }

    /// Checks the deprecated API requests in the API server's metrics, and the configuration and
    /// metrics that were read from the kubelets.
    fn add_observed(&self, metrics: Option<&str>, resources: &[Resource], probes: &[Probe]) {
        let requests =
            metrics.into_iter().flat_map(|metrics| deprecated_requests(metrics, resources));
        let objects = (requests.map(|calls| (calls, Role::Copy)))
            .chain(
                probes.iter().filter_map(Probe::configuration).map(|config| (config, Role::Object)),
            )
            .chain(
                probes.iter().filter_map(Probe::metrics).map(|metrics| (metrics, Role::Context)),
            );
        for (object, role) in objects {
            self.add([Item::object(object, Site::Live("".into()), role, &Budget::for_size(0))]);
        }
    }
}

/// Audits a cluster. `recorded` supplies results from other sources, such as the calls in its audit
/// log.
pub async fn run(
    api: &Api,
    setup: Arc<Setup>,
    images: Option<Arc<Images>>,
    scope: &Scope,
    horizon: Horizon,
    progress: &ProgressBar,
    recorded: &dyn Fn(&Assessor) -> Tally,
) -> Result<Report> {
    // Read the metrics first, because listing a deprecated API would itself show up in them.
    let metrics = facts::metrics(api).await;
    let known = setup.set.knowledge.clone();
    let cluster =
        facts::read(api, metrics.as_deref().unwrap_or_default(), &known.declared.gate_settings)
            .await?;
    let (probes, unprobed) = match scope.probe_nodes {
        true => kubelets::probe(api, &known).await,
        false => (Vec::new(), vec![Item::Unjudged(Gap::unprobed_kubelets(), None)]),
    };
    let (release, cluster) = (cluster.version.release, Arc::new(cluster));
    let context = TargetContext { cluster: Some(&cluster), ..TargetContext::default() };
    let judge = setup.judge(context, &[(ReleaseSpec::Current(1), Mode::Enforce)])?;
    let judge = match horizon {
        Horizon::Targets => setup.with_every_step(judge, context)?,
        Horizon::EveryKnownRelease => setup.with_every_known_release(judge, context)?,
    };
    let (resources, undiscovered) =
        discovery::resources(api).await.context("cannot discover the server's APIs")?;

    let lists = Lists::new(&resources);
    let survey = Arc::new(Survey {
        setup,
        images,
        judge,
        lists,
        uids: Mutex::default(),
        seen: Mutex::default(),
    });
    survey.add(unprobed.into_iter().chain(limits_of(api, scope, &metrics, &survey).await));
    survey.add_observed(
        metrics.as_deref().ok().filter(|_| scope.namespace.is_none()),
        &resources,
        &probes,
    );
    let mut kinds = HashSet::from_iter(resources.iter().map(group_and_kind));
    let mut unlisted = list_all(api, resources, scope, &survey, progress).await;
    // Of Secrets, only those that hold Helm releases are listed.
    kinds.retain(|kind| !unlisted.contains(kind) && kind != "/Secret");
    let listed = Listed { kinds, namespace: scope.namespace.clone() };
    for (version, error) in undiscovered {
        unlisted.push(format!("{}/*", api_group(&version)));
        survey.add([Item::problem(None, format!("not seen: everything in {version}: {error}"))]);
    }

    let extent = Extent::Cluster { is_one_namespace: scope.namespace.is_some(), unlisted };
    let finishing = survey.clone();
    let finish = move || {
        let ((run, ownership, health), assessor) =
            (std::mem::take(&mut *lock(&finishing.seen)), finishing.assessor());
        let mut tally = run.finish(&assessor, extent);
        let judge = settle(&assessor, &mut tally);
        (ownership.fold(tally, &assessor, &listed), judge, health)
    };
    let (mut tally, judge, health) = tokio::task::spawn_blocking(finish).await?;
    let assessor = Assessor { judge: &judge, observes: false, ..survey.assessor() };
    tally.merge(recorded(&assessor));
    // If the user has set a level for a rule, do not lower it.
    let findings = tally.findings.iter_mut();
    let usual =
        findings.filter(|finding| assessor.judge.override_of(&finding.fact().rule).is_none());
    usual.for_each(|finding| finding.schedule(release.plus(1)));

    let mut report = Report::new(&assessor, survey.setup.config.fail_on(), tally);
    let timelines = || assessor.set.policies.iter().flat_map(|policy| policy.timelines());
    let assumed = report.targets.iter().flat_map(|target| target.assumed(timelines()));
    let assumed = BTreeSet::from_iter(assumed).into_iter().cloned().collect();
    let platform = judge.upgrade().platform.clone().map(|(platform, _)| platform);
    let support = Support::of(release, platform.as_deref(), &known);
    report.cluster = Some(Cluster {
        server: api.url.clone(),
        name: api.context.clone(),
        date: Some(jiff::Timestamp::now().strftime("%F").to_string()),
        release,
        support,
        assumed,
        health: Some(health),
    });
    Ok(report)
}

/// The items that report what the audit cannot see, because of its scope or because the metrics are
/// unreadable.
async fn limits_of(
    api: &Api,
    scope: &Scope,
    metrics: &Result<String, ApiError>,
    survey: &Survey,
) -> Vec<Item<'static>> {
    let Some(namespace) = &scope.namespace else {
        let unseen = "the server's gates and its requests for deprecated APIs, in /metrics";
        let problem = |error| Item::problem(None, format!("not seen: {unseen}: {error}"));
        return Vec::from_iter(metrics.as_ref().err().map(problem));
    };
    let gap = Gap::new(
        "one-namespace",
        Reach::OtherNamespaces(namespace.clone()),
        "nodes and other namespaces were not audited",
        "Audit without --namespace before you upgrade the cluster.",
    );
    let notice = match metrics {
        Ok(_) => format!("only the namespace {namespace} was audited"),
        Err(_) => {
            "the server's gates could not be read, so each is assumed to have its default".into()
        }
    };
    let mut items = vec![Item::Unjudged(gap, None), Item::Notice(notice)];
    let found = api.get(&format!("/api/v1/namespaces/{}", encoded(namespace))).await;
    // The Namespace is not audited, but its label may name the team.
    let text = found.as_ref().map(|bytes| String::from_utf8_lossy(bytes)).unwrap_or_default();
    if let Ok(object) = Json::parse(&text).map(Object::stored)
        && let Some(team) = survey.assessor().team_of(&object)
    {
        lock(&survey.seen).0.add_team(&object.identity, &team);
    }
    if found.is_err_and(|error| error.is(StatusCode::NOT_FOUND)) {
        items.push(Item::problem(
            None,
            format!("nothing was checked: there is no namespace {namespace}"),
        ));
    }
    items
}

/// Lists the kinds that are in scope, and returns each `group/Kind` that was not listed.
async fn list_all(
    api: &Api,
    mut resources: Vec<Resource>,
    scope: &Scope,
    survey: &Arc<Survey>,
    progress: &ProgressBar,
) -> Vec<String> {
    let is_left_out = |resource: &mut Resource| {
        NOT_WRITTEN.contains(&&*resource.name())
            || (!resource.namespaced && scope.namespace.is_some())
    };
    let mut unlisted = Vec::from_iter(resources.extract_if(.., is_left_out));
    progress.set_length(resources.len() as u64);
    let lists = stream::iter(resources).map(async |resource| {
        let outcome = list(api, &resource, scope, survey, progress).await;
        progress.inc(1);
        Some((resource, outcome.err()?))
    });
    for (resource, error) in
        lists.buffer_unordered(LISTS).collect::<Vec<_>>().await.into_iter().flatten()
    {
        let name =
            if resource.name() == "secrets" { "Helm releases".into() } else { resource.name() };
        survey.add([Item::problem(None, format!("not seen: {name}: {error}"))]);
        unlisted.push(resource);
    }
    unlisted.iter().map(group_and_kind).collect()
}

fn group_and_kind(resource: &Resource) -> String {
    format!("{}/{}", resource.group(), resource.kind)
}

/// Lists one kind. Each page is checked while the next is fetched.
async fn list(
    api: &Api,
    resource: &Resource,
    scope: &Scope,
    survey: &Arc<Survey>,
    progress: &ProgressBar,
) -> Result<(), ApiError> {
    let selector = if resource.name() == "secrets" { HELM_SECRETS } else { "" };
    let mut pages =
        Pages::new(api, &format!("{}{selector}", resource.path(scope.namespace.as_deref())));
    let mut next = pages.next().await;
    while let Some(page) = next? {
        let (survey, resource) = (survey.clone(), resource.clone());
        let objects;
        (objects, next) = tokio::join!(
            tokio::task::spawn_blocking(move || survey.add_page(&resource, &page)),
            pages.next()
        );
        progress.set_message(format!("{} objects", objects.map_err(ApiError::other)?));
    }
    Ok(())
}
