//! Budgets managed by Longhorn, which creates a budget for the instance manager Pod on each node.
//! Longhorn deletes that budget during a drain, unless the node has the last healthy replica of a
//! volume and the `node-drain-policy` setting protects it.

use foghorn_sdk::{Need, Node, Related};

use super::{Obstacle, required_label};
use crate::budget::Budget;
use crate::object::literal;

pub const SETTINGS: Need = Need::in_namespace("longhorn.io/Setting", &["/value"]).optional();
pub const REPLICAS: Need = Need::in_namespace(
    "longhorn.io/Replica",
    &[NODE, VOLUME, HEALTHY_AT, FAILED_AT, STATES[0], STATES[1]],
)
.optional();
const NODE: &str = "/spec/nodeID";
const VOLUME: &str = "/spec/volumeName";
const HEALTHY_AT: &str = "/spec/healthyAt";
const FAILED_AT: &str = "/spec/failedAt";
const STATES: [&str; 2] = ["/spec/desireState", "/status/currentState"];
/// The maximum number of Longhorn replicas that are examined on one node.
const LIMIT: u32 = 1000;

pub fn manages(budget: Node<'_>) -> bool {
    required_label(budget, "longhorn.io/component") == Some("instance-manager")
}

/// Returns the name of the replica's volume, if the replica contains data and no other node has a
/// healthy replica of that volume.
fn volume_without_other_replica(replica: &Related) -> Option<&'static str> {
    let has = |replica: &Related, path| literal(**replica, path).is_some();
    let is_healthy_elsewhere = |other: &Related| {
        other.text(NODE) != replica.text(NODE) && has(other, HEALTHY_AT) && !has(other, FAILED_AT)
    };
    let volume =
        replica.text(VOLUME).filter(|_| has(replica, HEALTHY_AT) || has(replica, FAILED_AT))?;
    (!REPLICAS.at_most(50).with(VOLUME, volume).iter().any(is_healthy_elsewhere)).then_some(volume)
}

pub fn obstacle(budget: &Budget) -> Option<Obstacle> {
    if required_label(budget.root, "longhorn.io/instance-manager-type") == Some("engine") {
        return None;
    }
    let node = required_label(budget.root, "longhorn.io/node")?;
    let policy =
        SETTINGS.named("node-drain-policy").and_then(|setting| literal(*setting, "/value"));
    let ignores_stopped = match policy {
        None | Some("block-if-contains-last-replica") => false,
        Some("allow-if-replica-is-stopped") => true,
        // The other values of `node-drain-policy` allow the drain, or move the replicas away first.
        Some(_) => return None,
    };
    let is_stopped =
        |replica: &Related| STATES.iter().all(|path| replica.text(path) == Some("stopped"));
    let replicas = REPLICAS.at_most(LIMIT).with(NODE, node);
    let mut guarded = replicas.iter().filter(|replica| !(ignores_stopped && is_stopped(replica)));
    let volume = guarded.find_map(volume_without_other_replica)?;
    Some(Obstacle {
        message: format!(
            "Longhorn blocks the drain of {node:.253}, because no other node has a healthy replica of the volume {volume:.253}"
        ),
        remedy: "Give the volume a replica on another node, or set node-drain-policy to block-for-eviction-if-contains-last-replica.",
        action: "Replicate the Longhorn volumes behind {subject}",
        is_certain: REPLICAS.is_complete(),
    })
}
