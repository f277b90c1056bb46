//! Helpers for Nodes: finding a node's pool, and recognising nodes that are out of service only
//! because they are joining or leaving the cluster.

use foghorn_sdk::{Need, Node, Table, now};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

pub const KIND: &str = "/Node";
/// The path of an annotation that Foghorn adds to each Node during an audit. Its value is a
/// comma-separated list of the labels that someone set with kubectl.
pub const LABELS_SET_BY_HAND: &str = "/metadata/annotations/foghorn.dev~1labels-set-by-hand";
pub const NODES: Need = Need::in_cluster(KIND, &["/metadata/labels", LABELS_SET_BY_HAND]);

const POOL_LABELS: Table = Table::new(include_str!("../../platforms/data/pool-labels.tsv"));

/// Prefixes of the taints that Cluster Autoscaler, Karpenter and the AWS Node Termination Handler
/// put on a node that they are removing. Karpenter's prefix matches both `disrupted` and the older
/// `disruption`.
const REMOVAL_TAINTS: [&str; 3] =
    ["ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupt", "aws-node-termination-handler/"];
/// How long a new node may take to become ready. This is Cluster Autoscaler's default.
const SECONDS_TO_JOIN: i64 = 15 * 60;
/// How soon after a node's creation its first `Ready` condition must be dated. A kubelet reports
/// the condition as it registers, so this margin only allows for clock skew.
const SECONDS_TO_FIRST_REPORT: i64 = 60;

/// Returns the keys of the labels whose value is a node's pool name, in order of precedence.
pub fn pool_labels() -> impl Iterator<Item = &'static str> {
    POOL_LABELS.rows().map(|row| row.get("label"))
}

pub fn is_pool_label(key: &str) -> bool {
    pool_labels().any(|label| label == key)
}

/// Returns the key of the node's pool label and the pool's name, if the node is in a pool.
pub fn pool(node: Node<'_>) -> Option<(&'static str, &str)> {
    let labels = node.at("/metadata/labels")?;
    pool_labels().find_map(|label| Some((label, labels.get(label)?.as_str()?)))
}

pub fn ready_condition(node: Node<'_>) -> Option<Node<'_>> {
    node.items("/status/conditions").find(|condition| condition.text("/type") == Some("Ready"))
}

/// Returns true if a node is joining or leaving the cluster. Such a node is expected to be unready
/// or cordoned, so it is not reported.
pub fn is_joining_or_leaving(node: Node<'_>) -> bool {
    is_joining(node) || is_leaving(node)
}

fn is_leaving(node: Node<'_>) -> bool {
    let mut taints = node.items("/spec/taints").filter_map(|taint| taint.text("/key"));
    node.at("/metadata/deletionTimestamp").is_some()
        || taints.any(|key| REMOVAL_TAINTS.iter().any(|start| key.starts_with(start)))
}

/// Returns true if a node is new and has never been ready. The `Ready=False` condition must date
/// from the node's creation, which excludes a new node that was ready and then failed.
fn is_joining(node: Node<'_>) -> bool {
    let not_ready_since = ready_condition(node)
        .filter(|condition| condition.text("/status") == Some("False"))
        .and_then(|condition| unix_time_at(condition, "/lastTransitionTime"));
    unix_time_at(node, "/metadata/creationTimestamp").zip(not_ready_since).is_some_and(
        |(created, since)| {
            now().cast_signed() - created < SECONDS_TO_JOIN
                && since - created < SECONDS_TO_FIRST_REPORT
        },
    )
}

fn unix_time_at(object: Node<'_>, path: &str) -> Option<i64> {
    Some(OffsetDateTime::parse(object.text(path)?, &Rfc3339).ok()?.unix_timestamp())
}
