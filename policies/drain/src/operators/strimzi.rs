//! Budgets managed by Strimzi. Such a budget allows no eviction if its template sets
//! `maxUnavailable: 0`. Strimzi's Drain Cleaner webhook then notices each attempt to evict a Kafka
//! or ZooKeeper Pod, and asks the operator to restart that Pod on another node.

use foghorn_sdk::{Need, Node};

use super::{Obstacle, owner_name, required_label};
use crate::budget::Budget;
use crate::service::{self, Service};

pub const NEEDS: [Need; 3] = [WEBHOOKS, service::NEEDS[0].optional(), service::NEEDS[1].optional()];
const WEBHOOKS: Need = Need::in_cluster(
    "admissionregistration.k8s.io/ValidatingWebhookConfiguration",
    &[WEBHOOK_NAME, "/webhooks/*/clientConfig/service"],
)
.optional();
const WEBHOOK_NAME: &str = "/webhooks/*/name";

pub fn manages(budget: Node<'_>) -> bool {
    guards_kafka(budget) || owner_name(budget, "kafka.strimzi.io").is_some()
}

fn guards_kafka(budget: Node<'_>) -> bool {
    required_label(budget, "strimzi.io/kind").is_none_or(|kind| kind == "Kafka")
        && required_label(budget, "strimzi.io/name")
            .is_some_and(|name| name.ends_with("-kafka") || name.ends_with("-zookeeper"))
}

/// Returns true if the budget protects Kafka or ZooKeeper Pods, and a Drain Cleaner is installed
/// and is not known to be down.
pub fn has_drain_cleaner(budget: Node<'_>) -> bool {
    let is_up = |webhook: Node<'_>| {
        webhook
            .at("/clientConfig/service")
            .and_then(Service::read)
            .and_then(Service::fault)
            .is_none()
    };
    guards_kafka(budget)
        && (WEBHOOKS.at_most(8).with(WEBHOOK_NAME, "strimzi-drain-cleaner.strimzi.io").iter())
            .any(|configuration| configuration.items("/webhooks").all(is_up))
}

pub fn obstacle(budget: &Budget) -> Option<Obstacle> {
    if budget.has_unhealthy_pods() {
        return Some(Obstacle {
            message: "Strimzi's budget allows no eviction, and some of its Pods are not ready"
                .into(),
            remedy: "Repair the Pods that are not ready before you upgrade.",
            action: "Repair the Pods behind {subject}",
            is_certain: WEBHOOKS.is_complete(),
        });
    }
    (!has_drain_cleaner(budget.root)).then(|| Obstacle {
        message: "Strimzi's budget allows no eviction, and no running Drain Cleaner moves its Pods".into(),
        remedy: match guards_kafka(budget.root) {
            true => "Run the Strimzi Drain Cleaner, or set template.podDisruptionBudget.maxUnavailable to 1 in the Kafka.",
            false => "Set template.podDisruptionBudget.maxUnavailable to 1 in the Strimzi resource that owns the budget.",
        },
        action: "Let Strimzi move the Pods behind {subject}",
        is_certain: WEBHOOKS.is_complete(),
    })
}
