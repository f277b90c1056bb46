//! Queries for the Pods related to the object being checked, and tests for how a drain treats a
//! Pod.

use foghorn_sdk::{Need, Node};

use crate::object::controller;

const READS: &[&str] = &[
    "/metadata/labels",
    "/metadata/deletionTimestamp",
    "/metadata/ownerReferences/*/controller",
    "/metadata/ownerReferences/*/kind",
    "/spec/nodeName",
    "/status/phase",
];
pub const PODS: Need = Need::in_namespace("/Pod", READS);
pub const ALL_PODS: Need = Need::in_cluster("/Pod", READS);

/// The maximum number of Pods that a rule requests in one query. This limits the cost of a selector
/// that matches many Pods.
pub const LIMIT: u32 = 500;

/// Returns true if the Pod has not finished and is not being deleted.
pub fn is_active(pod: Node<'_>) -> bool {
    pod.at("/metadata/deletionTimestamp").is_none()
        && !matches!(pod.text("/status/phase"), Some("Succeeded" | "Failed"))
}

/// Returns true if the Pod is active and is not `Pending`. The Eviction API checks budgets only for
/// such Pods.
pub fn is_running(pod: Node<'_>) -> bool {
    is_active(pod) && pod.text("/status/phase") != Some("Pending")
}

/// Returns true if the Pod belongs to a DaemonSet or mirrors a static Pod. A drain does not evict
/// such Pods.
pub fn stays_on_node(pod: Node<'_>) -> bool {
    matches!(controller(pod), Some("DaemonSet" | "Node"))
        || pod.at("/metadata/annotations/kubernetes.io~1config.mirror").is_some()
}

/// Returns true if a drain would evict the Pod and a PodDisruptionBudget could refuse that
/// eviction.
pub fn is_subject_to_budget(pod: Node<'_>) -> bool {
    is_running(pod) && !stays_on_node(pod)
}
