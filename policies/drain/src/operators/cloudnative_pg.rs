//! Budgets managed by CloudNativePG. The operator blocks eviction of the primary database Pod, and
//! switches over to a standby when the primary's node is cordoned.

use foghorn_sdk::{Need, Node, Related};

use super::{Obstacle, owner_name, required_label};
use crate::budget::Budget;
use crate::object::count;
use crate::pods::{self, PODS};

pub const CLUSTERS: Need =
    Need::in_namespace("postgresql.cnpg.io/Cluster", &[INSTANCES, READY]).optional();
const INSTANCES: &str = "/spec/instances";
const READY: &str = "/status/readyInstances";
const CLUSTER_LABEL: &str = "cnpg.io/cluster";
/// The labels that give a Pod's role, `primary` or `replica`. Older operator versions use `role`.
const ROLE_LABELS: [&str; 2] = ["cnpg.io/instanceRole", "role"];

pub fn manages(budget: Node<'_>) -> bool {
    required_label(budget, CLUSTER_LABEL).is_some()
        && (guards_primary(budget) || owner_name(budget, "postgresql.cnpg.io").is_some())
}

fn guards_primary(budget: Node<'_>) -> bool {
    ROLE_LABELS.iter().any(|label| required_label(budget, label) == Some("primary"))
}

fn has_role(pod: Related, role: &str) -> bool {
    let label = |key| pod.at("/metadata/labels")?.get(key)?.as_str();
    pods::is_running(*pod) && ROLE_LABELS.into_iter().any(|key| label(key) == Some(role))
}

/// Returns whether a standby runs on a different node from the primary, or `None` if the primary's
/// Pod is not in the input.
fn has_standby_elsewhere(cluster: &str) -> Option<bool> {
    let members = PODS.at_most(pods::LIMIT).with("/metadata/labels/cnpg.io~1cluster", cluster);
    let node = members.iter().find(|pod| has_role(**pod, "primary"))?.text("/spec/nodeName");
    let mut standbys = members.iter().filter(|pod| has_role(**pod, "replica"));
    Some(standbys.any(|pod| node.is_none() || pod.text("/spec/nodeName") != node))
}

/// Returns the reason why CloudNativePG cannot move the Pods under this budget, if there is one.
pub fn obstacle(budget: &Budget) -> Option<Obstacle> {
    let name = required_label(budget.root, CLUSTER_LABEL)?;
    let cluster = CLUSTERS.named(name);
    let number = |path| cluster?.at(path).and_then(count);
    let obstacle = |problem, remedy, action| Obstacle {
        message: format!("the CloudNativePG cluster {name:.253} {problem}"),
        remedy,
        action,
        is_certain: cluster.is_some() || PODS.is_complete(),
    };
    if number(INSTANCES) == Some(1) {
        return Some(obstacle(
            "has only one instance, so its primary cannot switch over and is never evicted",
            "Set instances: 2 in the Cluster, or set enablePDB: false and accept the downtime.",
            "Add a standby to the database behind {subject}",
        ));
    }
    if !guards_primary(budget.root)
        || budget.has_unhealthy_pods()
        || number(READY).is_some_and(|ready| ready < 2)
    {
        return Some(obstacle(
            "has too few ready instances, so its budget allows no eviction",
            "Repair the instances that are not ready before you upgrade.",
            "Repair the database behind {subject}",
        ));
    }
    // Files may contain a Cluster and its primary Pod but omit the standby Pods. So if the Cluster
    // is in the input, a missing standby counts only when the list of Pods is complete.
    let can_judge_standbys = PODS.is_complete() || cluster.is_none();
    (can_judge_standbys && !has_standby_elsewhere(name)?).then(|| {
        obstacle(
            "has no standby on another node, so its primary cannot switch over and is never evicted",
            "Run a second instance on another node, or set enablePDB: false and accept the downtime.",
            "Add a standby to the database behind {subject}",
        )
    })
}
