//! Finds the controller, deployment tool or field manager that owns a live object.

use std::borrow::Cow;

use serde_json::{Map, Value};

use crate::contract::{Evidence, Identity};
use crate::source::{Link, Owner};
use crate::subject::{Object, is_api_server_manager, is_control_plane_manager};
use crate::syntax::{Json, pointer};

/// Returns whether the API server itself creates and updates this object, as it does the default
/// ClusterRoles.
pub fn is_managed_by_api_server(object: &Object) -> bool {
    !object.written_as.is_empty()
        && object
            .written_as
            .iter()
            .all(|written| written.writer.as_deref().is_some_and(is_api_server_manager))
}

/// Forgets the API versions that control plane components used to write this object, according to
/// its `managedFields`. They are not worth reporting, because the upgrade replaces those
/// components.
pub fn forget_control_plane(object: &mut Object) {
    object
        .written_as
        .retain(|written| !written.writer.as_deref().is_some_and(is_control_plane_manager));
}

/// Returns whether the object is only history that a controller keeps, such as an old ReplicaSet or
/// a finished Job.
pub fn is_history(object: &Object) -> bool {
    let is_zero = |pointer| object.json.at(pointer).scalar().is_none_or(|count| count == "0");
    let status = object.json.get("status");
    object.controller().is_some()
        && match (&*object.identity.api_version, &*object.identity.kind) {
            ("apps/v1", "ControllerRevision") => true,
            ("apps/v1", "ReplicaSet") => is_zero("/spec/replicas") && is_zero("/status/replicas"),
            ("batch/v1", "Job") => {
                !status.get("completionTime").is_null()
                    || status.get("conditions").items().iter().any(|condition| {
                        (condition.text("type"), condition.text("status")) == ("Failed", "True")
                    })
            }
            ("v1", "Pod") => matches!(status.text("phase"), "Succeeded" | "Failed"),
            _ => false,
        }
}

/// Returns the identity and controller of a live object, or None if the object is not stored in the
/// cluster.
pub fn link(object: &Object) -> Option<Link> {
    Some(Link {
        uid: object.metadata().get("uid").as_str().filter(|uid| !uid.is_empty())?.into(),
        identity: object.identity.clone(),
        controller: controller(object),
        owner: tool(object).or_else(|| manager(object, &Value::Null, "")),
        ignored: object.ignored_rules().map(Into::into).collect(),
    })
}

/// Returns the uid and identity of the object's controller. A static Pod names its Node as its
/// controller, which is ignored.
fn controller(object: &Object) -> Option<(String, Identity)> {
    let reference = object.controller().filter(|reference| reference.text("kind") != "Node")?;
    let [api_version, kind, name, uid] =
        ["apiVersion", "kind", "name", "uid"].map(|key| reference.text(key).to_owned());
    Some((uid, Identity { api_version, kind, name, namespace: object.identity.namespace.clone() }))
}

/// Returns the outermost tool that deploys the object, such as Argo CD or Helm. That is where a
/// change must be made.
pub fn tool(object: &Object) -> Option<Owner> {
    let (labels, annotations) =
        (object.metadata().get("labels"), object.metadata().get("annotations"));
    let named = |tool: &str, marks: &Json, prefix: &str| {
        let name = marks.get(&format!("{prefix}name")).as_str()?;
        Some(format!("{tool} {}/{name}", marks.text(&format!("{prefix}namespace"))))
    };
    let by_instance = managers(object)
        .any(|manager| manager.starts_with("argocd"))
        .then(|| labels.get("app.kubernetes.io/instance").as_str());
    let tracked = annotations
        .get("argocd.argoproj.io/tracking-id")
        .as_str()
        .and_then(|id| id.split(':').next());
    let argo =
        tracked.or(labels.get("argocd.argoproj.io/instance").as_str()).or(by_instance.flatten());
    argo.map(|application| format!("Argo CD application {application}"))
        .or_else(|| named("Flux HelmRelease", labels, "helm.toolkit.fluxcd.io/"))
        .or_else(|| named("Flux Kustomization", labels, "kustomize.toolkit.fluxcd.io/"))
        .or_else(|| named("Helm release", annotations, "meta.helm.sh/release-"))
        .map(Owner::Tool)
}

fn managers<'o>(object: &'o Object) -> impl Iterator<Item = &'o str> {
    let entries =
        object.written_as.iter().filter(|written| written.evidence == Evidence::ManagedFields);
    entries.filter_map(|written| written.writer.as_deref())
}

/// Returns the field manager that wrote the value at the pointer `at`, or else the object's first
/// manager. `stored` is the object including its `managedFields`.
pub fn manager(object: &Object, stored: &Value, at: &str) -> Option<Owner> {
    let entries = stored["metadata"]["managedFields"].as_array().into_iter().flatten();
    let steps: Vec<_> = pointer::segments(at).collect();
    let by_depth = entries.filter_map(|entry| {
        let name = entry["manager"].as_str().filter(|name| !is_control_plane_manager(name))?;
        Some((depth_held(&entry["fieldsV1"], stored, &steps), name))
    });
    let recorded = object
        .written_as
        .iter()
        .find(|written| written.evidence == Evidence::ManagedFields && written.pointer == at);
    let name = (recorded.and_then(|written| written.writer.as_deref()))
        .or_else(|| by_depth.rev().max_by_key(|(depth, _)| *depth).map(|(_, name)| name))
        .or_else(|| managers(object).next())?;
    Some(Owner::Manager(name.into()))
}

/// Returns the keys of the labels that were set with `kubectl label`, `edit` or `patch`. `stored`
/// is the object's JSON including its `managedFields`.
pub fn labels_set_by_hand(stored: &str) -> Vec<String> {
    const MANAGERS: [&str; 3] = ["kubectl-label", "kubectl-edit", "kubectl-patch"];
    if !MANAGERS.iter().any(|manager| stored.contains(manager)) {
        return Vec::new();
    }
    let stored: Value = serde_json::from_str(stored).unwrap_or_default();
    let entries = stored["metadata"]["managedFields"].as_array().into_iter().flatten();
    let by_hand =
        entries.filter(|entry| MANAGERS.iter().any(|manager| entry["manager"] == *manager));
    let labels =
        by_hand.filter_map(|entry| entry["fieldsV1"]["f:metadata"]["f:labels"].as_object());
    labels.flat_map(Map::keys).filter_map(|key| Some(key.strip_prefix("f:")?.into())).collect()
}

/// Returns how many steps of a path a `fieldsV1` set covers. In that format, a field is written
/// `f:NAME`, and a list item is written `k:` followed by its key fields.
fn depth_held(set: &Value, value: &Value, steps: &[Cow<str>]) -> usize {
    let Some((step, rest)) = steps.split_first() else { return 0 };
    let (inner, value) = match step.parse::<usize>().ok().and_then(|index| value.get(index)) {
        Some(item) => {
            let is_item = |key: &str| {
                let keys = key
                    .strip_prefix("k:")
                    .and_then(|keys| serde_json::from_str::<Map<_, _>>(keys).ok());
                keys.is_some_and(|keys| keys.iter().all(|(key, wanted)| item[key] == *wanted))
            };
            (
                set.as_object()
                    .into_iter()
                    .flatten()
                    .find(|(key, _)| is_item(key))
                    .map(|(_, set)| set),
                item,
            )
        }
        None => (set.get(format!("f:{step}")), &value[&**step]),
    };
    inner.map_or(0, |inner| 1 + depth_held(inner, value, rest))
}
