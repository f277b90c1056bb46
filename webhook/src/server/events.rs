//! Records a Kubernetes Event for each write that was warned about or denied. This is for users of
//! tools such as Argo CD and Flux, which do not show admission warnings.
//!
//! A review only puts the Event in a queue, so a failure to write it never changes an answer.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use http::Method;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::admission::{Answer, Item, Request};
use crate::cluster::{Api, encoded};
use crate::text::{printable, shortened};
use crate::threads::lock;

/// The same findings on the same object give at most one Event in this period. The API server keeps
/// an Event for an hour by default, so one stays visible as long as a tool keeps applying the
/// object.
const REPEAT_AFTER: Duration = Duration::from_secs(30 * 60);
/// The number of recent Events that are remembered, to suppress repeats.
const REMEMBERED: usize = 10_000;
/// The maximum number of Events that may wait to be written. Further ones are dropped.
const QUEUE: usize = 100;
/// The pause after each write, which limits the rate to five Events a second.
const PAUSE: Duration = Duration::from_millis(200);
/// The minimum time between two log lines about Events that could not be written.
const COMPLAIN_AFTER: Duration = Duration::from_secs(60);
/// The API's size limit for the message of an Event.
const MESSAGE_BYTES: usize = 1024;

pub struct Events {
    queue: mpsc::Sender<Value>,
    recent: Mutex<HashMap<u64, Instant>>,
}

/// Describes a finding using only its rule's summary. The finding's own message can quote the
/// object, and more people may be allowed to read Events than to read that object.
fn describe(item: &Item) -> String {
    let (rule, result) = (&item.finding.fact().rule, item.result());
    let link = item.link().map(|link| format!(" See {link}")).unwrap_or_default();
    let (summary, path) = (rule.summary.trim_end_matches('.'), shortened(item.finding.path(), 200));
    let place = if path.is_empty() { String::new() } else { format!(", at {}", printable(&path)) };
    let consequence = result.consequence_after_target();
    format!("{} [{}]: {summary}{place}; {consequence}.{link}", rule.id, result.target)
}

fn event(request: &Request, answer: &Answer, shown: &[&Item]) -> Option<Value> {
    let object = request.object.as_ref().ok()?;
    let (identity, now) = (&object.identity, jiff::Timestamp::now().strftime("%FT%TZ").to_string());
    let (reason, opening) = match answer.is_allowed() {
        true => ("UpgradeWarning", "Foghorn warns of a Kubernetes upgrade."),
        false => ("UpgradeDenial", "Foghorn denied this write."),
    };
    let findings = Vec::from_iter(shown.iter().take(5).map(|item| describe(item))).join(" ");
    // Events about cluster-scoped objects go in `default`, as the kubelet's do.
    let namespace = if identity.namespace.is_empty() { "default" } else { &identity.namespace };
    Some(json!({
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"generateName": "foghorn-", "namespace": namespace},
        "involvedObject": {
            "apiVersion": identity.api_version,
            "kind": identity.kind,
            "namespace": identity.namespace,
            "name": shortened(request.name(), 253),
            "uid": shortened(object.metadata().text("uid"), 64),
        },
        "type": "Warning",
        "reason": reason,
        "message": shortened(&format!("{opening} {findings}"), MESSAGE_BYTES),
        "source": {"component": "foghorn"},
        "reportingComponent": "foghorn",
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    }))
}

/// Returns a hash that is the same for two reviews that would give the same Event. Objects that
/// share a `generateName`, such as the Pods of one Job, count as one.
fn key(request: &Request, answer: &Answer) -> u64 {
    let prefix =
        request.object.as_ref().map_or("", |object| object.metadata().text("generateName"));
    let name = if prefix.is_empty() { request.name() } else { prefix };
    let mut state = DefaultHasher::new();
    (request.kind(), request.namespace(), name, answer.is_allowed(), answer.rules())
        .hash(&mut state);
    state.finish()
}

async fn write_all(api: Api, mut queue: mpsc::Receiver<Value>) {
    let mut last_complaint = None::<Instant>;
    while let Some(event) = queue.recv().await {
        let namespace = event["metadata"]["namespace"].as_str().unwrap_or_default();
        let path = format!("/api/v1/namespaces/{}/events", encoded(namespace));
        if let Err(error) = api.send(Method::POST, &path, Some(("application/json", &event))).await
            && last_complaint.is_none_or(|last| last.elapsed() >= COMPLAIN_AFTER)
        {
            tracing::warn!(%error, "cannot record an Event; reviews are answered as usual");
            last_complaint = Some(Instant::now());
        }
        tokio::time::sleep(PAUSE).await;
    }
}

impl Events {
    pub fn start(api: Api) -> Self {
        let (queue, waiting) = mpsc::channel(QUEUE);
        tokio::spawn(write_all(api, waiting));
        Self { queue, recent: Mutex::default() }
    }

    /// Returns whether an Event is due for this key, and if so records the time.
    fn claim(&self, key: u64) -> bool {
        let (mut recent, now) = (lock(&self.recent), Instant::now());
        if recent.get(&key).is_some_and(|last| now - *last < REPEAT_AFTER) {
            return false;
        }
        if recent.len() >= REMEMBERED {
            recent.clear();
        }
        recent.insert(key, now);
        true
    }

    pub fn record(&self, request: &Request, answer: &Answer) {
        let shown = Vec::from_iter(answer.items.iter().filter(|item| item.is_shown()));
        // An Event about an Event would itself be reviewed, and could loop.
        if shown.is_empty() || request.is_dry_run() || request.kind() == "Event" {
            return;
        }
        if let Ok(place) = self.queue.try_reserve()
            && self.claim(key(request, answer))
            && let Some(event) = event(request, answer, &shown)
        {
            place.send(event);
        }
    }
}
