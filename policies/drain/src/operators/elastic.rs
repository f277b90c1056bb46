//! Budgets managed by Elastic Cloud on Kubernetes (ECK). ECK allows one eviction whenever
//! Elasticsearch can afford to lose a node. It never moves Pods itself, so a budget that allows no
//! eviction really does stall a drain.

use foghorn_sdk::{Need, Node};

use super::{Obstacle, owner_name};
use crate::budget::Budget;

pub const CLUSTERS: Need =
    Need::in_namespace("elasticsearch.k8s.elastic.co/Elasticsearch", &[HEALTH]).optional();
const GROUP: &str = "elasticsearch.k8s.elastic.co";
const HEALTH: &str = "/status/health";

pub fn manages(budget: Node<'_>) -> bool {
    owner_name(budget, GROUP).is_some()
}

pub fn obstacle(budget: &Budget) -> Option<Obstacle> {
    let name = owner_name(budget.root, GROUP)?;
    let health = CLUSTERS.named(name).and_then(|cluster| cluster.text(HEALTH));
    let (cause, remedy, action) = match health {
        Some("green") => (
            "has only one master, data or ingest node, or sets a strict budget".into(),
            "Run at least two nodes of each role, or set spec.podDisruptionBudget in the Elasticsearch.",
            "Let the Elasticsearch behind {subject} tolerate losing a node",
        ),
        _ => (
            health.map_or("is not green or cannot afford to lose a node".into(), |health| {
                format!("has the health {health:.20}")
            }),
            "Bring Elasticsearch back to green. The operator then relaxes the budget.",
            "Repair the Elasticsearch behind {subject}",
        ),
    };
    let message =
        format!("the budget allows no eviction, because Elasticsearch {name:.253} {cause}");
    Some(Obstacle { message, remedy, action, is_certain: health.is_some() })
}
