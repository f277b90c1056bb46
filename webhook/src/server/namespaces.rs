//! Watches Namespace objects. Their labels can choose targets, and CEL rules can read them as
//! `namespaceObject`.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use futures::StreamExt;
use http::StatusCode;
use kube::ResourceExt;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use kube::runtime::watcher::{self, Event, watcher};
use serde_json::Value;
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::options::RETRY;
use super::snapshot::Snapshot;
use crate::admission::Request;
use crate::cluster::{Api, encoded};
use crate::judge::{Judge, Mode, ReleaseSpec};
use crate::subject::Object;
use crate::syntax::Json;
use crate::text::shortened;

const PATH: &str = "/api/v1/namespaces";
const LABELS: [(&str, Mode); 3] = [
    ("foghorn.dev/enforce", Mode::Enforce),
    ("foghorn.dev/warn", Mode::Warn),
    ("foghorn.dev/audit", Mode::Audit),
];
/// The duration of one watch request. If a watch is silent for a little longer, its connection is
/// assumed to be dead.
const WATCH_SECONDS: u32 = 85;
/// The time limit for one page of the list.
const PAGE_TIME: Duration = Duration::from_secs(90);

/// How long a review waits to look up a namespace that the watch has not delivered yet.
const LOOK_UP_TIME: Duration = Duration::from_millis(500);

/// One Namespace, and the targets that its labels choose.
#[derive(Default)]
struct Choices {
    /// The Namespace's JSON, as rules see it.
    json: String,
    /// The mode and release of each label. The release is None for the value `off`.
    targets: Vec<(Mode, Option<ReleaseSpec>)>,
    /// A message for each label whose value is invalid.
    complaints: Vec<String>,
}

impl Choices {
    fn of<'v>(namespace: &str, value_of: impl Fn(&str) -> Option<&'v str>) -> Self {
        let mut choices = Self::default();
        for (label, mode) in LABELS {
            match value_of(label).map(|text| (text != "off").then(|| text.parse()).transpose()) {
                Some(Ok(release)) => choices.targets.push((mode, release)),
                Some(Err(error)) => choices.complaints.push(format!(
                    "the label {label} of the namespace {namespace} is ignored: {error}"
                )),
                None => {}
            }
        }
        choices
    }
}

#[derive(Default)]
pub struct Labels {
    by_name: RwLock<HashMap<String, Choices>>,
    /// The API client. It is set once listing namespaces has succeeded.
    api: OnceLock<Api>,
}

impl Labels {
    fn read(&self) -> RwLockReadGuard<'_, HashMap<String, Choices>> {
        self.by_name.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the JSON of a Namespace.
    pub fn namespace(&self, name: &str) -> Option<String> {
        Some(self.read().get(name)?.json.clone())
    }

    /// Asks the API server for a namespace that is not known yet, such as one that was just
    /// created.
    pub async fn look_up_if_new(&self, name: &str) {
        let Some(api) = self.api.get().filter(|_| !self.read().contains_key(name)) else { return };
        // This uses a list request, because Foghorn's role allows listing namespaces but not
        // getting one.
        let path = format!("{PATH}?fieldSelector=metadata.name%3D{}", encoded(name));
        if let Ok(Ok(list)) = timeout(LOOK_UP_TIME, api.get_json(&path)).await
            && let Some((name, choices)) = choices(&list["items"][0])
        {
            self.change(|known| _ = known.entry(name).or_insert(choices));
        }
    }

    /// Returns the judge for a namespace whose labels choose targets, or None for any other
    /// namespace.
    pub fn judge(&self, namespace: &str, snapshot: &Snapshot) -> Option<Judge> {
        let by_name = self.read();
        let choices =
            Some(&by_name.get(namespace)?.targets).filter(|targets| !targets.is_empty())?;
        let kept = snapshot
            .targets
            .iter()
            .filter(|target| choices.iter().all(|(mode, _)| *mode != target.mode))
            .cloned();
        let chosen = choices.iter().filter_map(|(mode, spec)| {
            snapshot.setup.target(spec.as_ref()?, Some(*mode), snapshot.target_context()).ok()
        });
        Some(snapshot.setup.judge_of(kept.chain(chosen).collect()))
    }

    /// Returns warnings about invalid labels on the request's namespace, or on the Namespace that
    /// the request writes.
    pub fn complaints(&self, request: &Request) -> Vec<String> {
        match &request.object {
            _ if request.passes_at_once() => Vec::new(),
            Ok(object) if object.identity.kind == "Namespace" => {
                let labels = object.metadata().get("labels");
                Choices::of(&object.identity.name, |label| labels.get(label).as_str()).complaints
            }
            _ => self
                .read()
                .get(request.namespace())
                .map(|choices| choices.complaints.clone())
                .unwrap_or_default(),
        }
    }

    fn change(&self, change: impl FnOnce(&mut HashMap<String, Choices>)) {
        change(&mut self.by_name.write().unwrap_or_else(PoisonError::into_inner));
    }
}

fn choices(namespace: &Value) -> Option<(String, Choices)> {
    let name = namespace["metadata"]["name"].as_str()?;
    let choices = Choices::of(name, |label| namespace["metadata"]["labels"][label].as_str());
    for error in &choices.complaints {
        tracing::warn!(namespace = name, error, "the label is ignored");
    }
    let text = namespace.to_string();
    let mut object = Object::stored(Json::parse(&text).ok()?);
    // The items of a list do not have their own kind.
    object.json.set("apiVersion", Json::String("v1".into()));
    object.json.set("kind", Json::String("Namespace".into()));
    Some((name.into(), Choices { json: serde_json::to_string(&object.json).ok()?, ..choices }))
}

fn choices_of(namespace: DynamicObject) -> Option<(String, Choices)> {
    choices(&serde_json::to_value(namespace).ok()?)
}

/// Returns the HTTP status with which the API server refused a list or a watch.
fn refusal(error: &watcher::Error) -> Option<u16> {
    use watcher::Error::{InitialListFailed, WatchError, WatchStartFailed};
    match error {
        InitialListFailed(kube::Error::Api(status))
        | WatchStartFailed(kube::Error::Api(status))
        | WatchError(status) => Some(status.code),
        _ => None,
    }
}

/// Lists the namespaces and then watches them, until a request fails. `ready` is dropped as soon as
/// the list is complete.
async fn follow(
    labels: &Labels,
    api: &Api,
    ready: &mut Option<oneshot::Sender<()>>,
) -> Option<watcher::Error> {
    let resource = ApiResource::from_gvk(&GroupVersionKind::gvk("", "v1", "Namespace"));
    let namespaces = kube::Api::<DynamicObject>::all_with(api.for_watching(RETRY), &resource);
    let mut events = pin!(watcher(namespaces, watcher::Config::default().timeout(WATCH_SECONDS)));
    let (mut listed, mut is_listing) = (HashMap::new(), true);
    loop {
        let event = match is_listing {
            true => timeout(PAGE_TIME, events.next()).await.ok()??,
            false => events.next().await?,
        };
        match event {
            Ok(Event::Init) => (listed, is_listing) = (HashMap::new(), true),
            Ok(Event::InitApply(namespace)) => listed.extend(choices_of(namespace)),
            Ok(Event::InitDone) => {
                labels.change(|known| *known = std::mem::take(&mut listed));
                labels.api.get_or_init(|| api.clone());
                (*ready, is_listing) = (None, false);
            }
            Ok(Event::Apply(namespace)) => {
                labels.change(|known| known.extend(choices_of(namespace)))
            }
            Ok(Event::Delete(namespace)) => {
                labels.change(|known| _ = known.remove(&namespace.name_any()))
            }
            // A watch's resource version expires routinely, and the watcher then lists again by
            // itself.
            Err(watcher::Error::WatchError(status)) if status.code == StatusCode::GONE => {}
            Err(error) => return Some(error),
        }
    }
}

/// Starts watching the namespaces. Returns when their labels are known, or when it is clear that
/// they cannot be read.
pub async fn start(labels: Arc<Labels>, api: &Api, poll: Duration) {
    let (api, (ready, started)) = (api.clone(), oneshot::channel());
    tokio::spawn(async move {
        let mut ready = Some(ready);
        loop {
            let failure = follow(&labels, &api, &mut ready).await;
            let status = failure.as_ref().and_then(refusal);
            let is_hopeless = status.is_some_and(|status| status == StatusCode::FORBIDDEN)
                || matches!(failure, Some(watcher::Error::NoResourceVersion));
            let cause =
                failure.map_or("the list did not end in time".into(), |error| error.to_string());
            let error = match status {
                Some(status) => format!("the server answers {status}: {}", shortened(&cause, 400)),
                None => cause,
            };
            match labels.api.get() {
                Some(_) => tracing::warn!(
                    error,
                    "the watch on namespaces has failed; they will be listed again"
                ),
                None => {
                    tracing::warn!(error, "cannot list namespaces, so their labels are not known")
                }
            }
            ready.take_if(|_| is_hopeless);
            // Once started, retry slowly, because listing is expensive for an API server that may
            // already be overloaded.
            tokio::time::sleep(if ready.is_some() { RETRY } else { poll }).await;
        }
    });
    let _ = started.await;
}
