//! Finds where a scope (a recurring structure, such as `probe` or `volume`) occurs in an object,
//! and whether its fields have their usual Kubernetes meaning there.

use foghorn_sdk::{Interest, Node, Subject};

use crate::places::{self, POD, ScopePath, TEMPLATE};

/// The built-in groups whose kinds hold pods.
const WORKLOAD_GROUPS: [&str; 4] = ["", "apps", "batch", "extensions"];

/// The kinds in those groups that hold pods. Checking the group is not enough, because data with no
/// kind has an empty group too.
const WORKLOAD_KINDS: [&str; 9] = [
    "CronJob",
    "DaemonSet",
    "Deployment",
    "Job",
    "Pod",
    "PodTemplate",
    "ReplicaSet",
    "ReplicationController",
    "StatefulSet",
];

/// Keys that applications put next to `containers` in their own formats, and that a PodSpec does
/// not have.
const FOREIGN_KEYS: [&str; 5] = ["enabled", "image", "label", "name", "replicas"];

/// Whether a pod belongs to a built-in kind, so that every field has its usual meaning.
pub fn is_built_in(pod: &Subject) -> bool {
    let holder = pod.identity();
    WORKLOAD_GROUPS.contains(&holder.group()) && WORKLOAD_KINDS.contains(&holder.kind.as_str())
}

/// Whether a pod subject is a real Pod or pod template. Custom resources such as Prometheus have
/// `containers` next to other fields, whose meaning is up to their operator. The same goes for an
/// application's config, such as a Jenkins agent template.
pub fn is_template(pod: &Subject) -> bool {
    let key = pod.pointer().rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    let is_named_template = key.ends_with("template") || key.ends_with("templatespec");
    is_built_in(pod) || (is_named_template && !has_foreign_fields(pod))
}

fn has_foreign_fields(pod: &Subject) -> bool {
    let Some(spec) = pod.at("/spec") else { return false };
    // In Helm values, `serviceAccount` is usually a mapping with `create` and `name`.
    FOREIGN_KEYS.iter().any(|key| spec.get(key).is_some())
        || spec.get("serviceAccount").is_some_and(Node::is_map)
}

/// Whether the subject only resembles a pod. Findings in such a subject are only likely.
pub fn only_resembles_pod(subject: &Subject) -> bool {
    subject.is_pod() && !is_template(subject)
}

/// Returns every occurrence of a scope in the object or pod. For `probe`, that is each of its
/// probes.
pub fn occurrences<'s>(subject: &'s Subject, scope: &'static str) -> Vec<Node<'s>> {
    let fits = |place: &ScopePath| match place.root.split_once('/') {
        Some((group, kind)) => subject.is(group, kind),
        None => subject.is_pod() && (place.root != TEMPLATE || is_template(subject)),
    };
    places::of(scope)
        .into_iter()
        .filter(fits)
        .flat_map(|place| subject.select(&place.path))
        .collect()
}

/// Returns rule filters for `path` under every place where a scope, such as `probe`, occurs.
pub fn interests(scope: &'static str, path: &str) -> Vec<Interest> {
    let in_place = |place: ScopePath| match place.root {
        POD | TEMPLATE => vec![Interest::pod().at(place.path + path)],
        kind => Interest::object().kinds([kind]).at(place.path + path).bare_or_embedded().into(),
    };
    places::of(scope).into_iter().flat_map(in_place).collect()
}
