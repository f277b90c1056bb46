//! Turns a cluster's list responses and metrics into items to check.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::owner;
use crate::budget::Budget;
use crate::cluster::discovery::Resource;
use crate::cluster::facts;
use crate::contract::api_version;
use crate::source::{HelmRecord, Item, Role, Site};
use crate::subject::{Object, helm};
use crate::syntax::Json;

/// The label of a ConfigMap that holds a saved plan. Audits skip it, because the plan quotes
/// findings that would be reported again.
pub const PLAN_LABEL: &str = "foghorn.dev/plan";

/// Reads the objects in the API server's list responses. It knows from API discovery which kinds
/// are cluster-scoped.
pub struct Lists {
    cluster_scoped: Arc<HashSet<String>>,
}

impl Lists {
    pub fn new(resources: &[Resource]) -> Self {
        let cluster_scoped = resources.iter().filter(|resource| !resource.namespaced);
        Self {
            cluster_scoped: Arc::new(
                cluster_scoped.map(|resource| resource.kind.clone()).collect(),
            ),
        }
    }

    /// Passes the items for one listed object to `sink`. `text` is the object's JSON as the server
    /// sent it.
    pub fn read<'j>(
        &self,
        resource: &'j Resource,
        mut json: Json<'j>,
        text: &str,
        sink: &mut dyn FnMut(Item),
    ) {
        if (resource.is_core("secrets") || resource.is_core("configmaps")) && helm::is_record(&json)
        {
            let record = HelmRecord {
                data: json.get("data").text("release").into(),
                source: None,
                cluster_scoped: Some(self.cluster_scoped.clone()),
            };
            let release = helm::Release::of(&json, resource.kind == "Secret");
            return sink(Item::HelmRevision(release, record));
        }
        json.set("apiVersion", Json::String(resource.api_version.as_str().into()));
        json.set("kind", Json::String(resource.kind.as_str().into()));
        if resource.is_core("nodes") {
            note_labels_set_by_hand(&mut json, text);
        }
        let mut object = Object::stored(json);
        let is_plan = resource.is_core("configmaps")
            && object.metadata().get("labels").text(PLAN_LABEL) == "true";
        let is_passive =
            is_plan || owner::is_history(&object) || owner::is_managed_by_api_server(&object);
        owner::forget_control_plane(&mut object);
        let role = if is_passive { Role::Context } else { Role::Object };
        sink(Item::object(object, Site::Live(text.into()), role, &Budget::for_size(text.len())));
    }
}

/// Policies do not see `managedFields`. So this adds an annotation that lists the node's labels
/// that were set with kubectl.
fn note_labels_set_by_hand(node: &mut Json, text: &str) {
    let labels = owner::labels_set_by_hand(text);
    if let Some(metadata) = node.get_mut("metadata").filter(|_| !labels.is_empty()) {
        let mut annotations = Some(metadata.take("annotations"))
            .filter(Json::is_map)
            .unwrap_or(Json::Map(Vec::new()));
        annotations.set("foghorn.dev/labels-set-by-hand", Json::String(labels.join(",").into()));
        metadata.set("annotations", annotations);
    }
}

/// Returns the deprecated APIs that have been requested since the API server started, according to
/// its metrics. The metrics do not say who made the requests or when, so these findings are only
/// likely. Versions that the audit itself lists are left out, or the next audit would report this
/// audit's requests.
pub fn deprecated_requests<'a>(
    metrics: &'a str,
    listed: &'a [Resource],
) -> impl Iterator<Item = Object<'static>> + 'a {
    let requested = facts::samples(metrics, "apiserver_requested_deprecated_apis");
    let requested = requested.map(|sample| {
        (api_version(sample.label("group"), sample.label("version")), sample.label("resource"))
    });
    let is_unlisted = |(version, plural): &(String, &str)| {
        !listed
            .iter()
            .any(|resource| resource.api_version == *version && resource.plural == *plural)
    };
    BTreeSet::from_iter(requested).into_iter().filter(is_unlisted).map(|(version, plural)| {
        let mut calls =
            Object::called(&version, plural, Some("a client since the server started".into()));
        calls.mark_partial("");
        calls
    })
}
