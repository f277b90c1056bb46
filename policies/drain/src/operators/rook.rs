//! Budgets managed by Rook. While some Ceph OSDs (storage daemons) or monitors are down, Rook
//! blocks the eviction of monitors and of OSDs in other failure domains. It relaxes those budgets
//! when Ceph has recovered.

use foghorn_sdk::{Need, Node};

use super::Obstacle;

pub const CLUSTERS: Need = Need::in_namespace("ceph.rook.io/CephCluster", &[HEALTH]).optional();
const HEALTH: &str = "/status/ceph/health";

/// Returns true if Rook manages the budget. The check uses Rook's fixed budget names, because the
/// monitors' budget has no owner reference.
pub fn manages(budget: Node<'_>) -> bool {
    budget.text("/metadata/name").is_some_and(|name| {
        matches!(name, "rook-ceph-mon-pdb" | "rook-ceph-osd") || name.starts_with("rook-ceph-osd-")
    })
}

pub fn obstacle() -> Option<Obstacle> {
    let health = CLUSTERS.at_most(1).all().pop().and_then(|cluster| cluster.text(HEALTH));
    let status = health.map(|health| format!(" from {health:.20}")).unwrap_or_default();
    (health != Some("HEALTH_OK")).then(|| Obstacle {
        message: format!("Rook allows no eviction of these Pods until Ceph has recovered{status}"),
        remedy: "Bring back the OSDs and monitors that are down, and wait until all placement groups are active+clean.",
        action: "Repair the Ceph cluster behind {subject}",
        is_certain: health.is_some(),
    })
}
