//! The `drain` policy: problems that stall a node drain, or that lose Pods or data during a drain.

mod affinity;
mod api_service_down;
mod bare_pod;
mod blocking_budget;
mod budget;
mod conversion_webhook_down;
mod eviction_annotation;
mod exhausted_budget;
mod expired_ca_bundle;
mod hand_set_label;
mod image_gone;
mod karpenter_budget;
mod local_volume;
mod long_grace_period;
mod node_cordoned;
mod node_not_ready;
mod nodes;
mod object;
mod operators;
mod overlapping_budgets;
mod pinned_to_node;
mod pods;
mod replaced_pool;
mod replicas_on_one_node;
mod schedule;
mod service;
mod webhook;
mod webhook_deadlock;
mod webhook_down;
mod workloads;

use foghorn_sdk::{
    Policy,
    SubjectKind::{Object, Pod},
};

const POLICY: Policy = Policy::new(
    "drain",
    env!("CARGO_PKG_VERSION"),
    &[
        blocking_budget::RULE,
        exhausted_budget::RULE,
        overlapping_budgets::RULE,
        webhook_down::RULE,
        webhook_deadlock::RULE,
        api_service_down::RULE,
        expired_ca_bundle::RULE,
        pinned_to_node::RULE,
        local_volume::RULE,
        image_gone::RULE,
        conversion_webhook_down::RULE,
        node_not_ready::RULE,
        node_cordoned::RULE,
        karpenter_budget::RULE,
        replaced_pool::RULE,
        hand_set_label::RULE,
        long_grace_period::RULE,
        bare_pod::RULE,
        replicas_on_one_node::RULE,
        eviction_annotation::RULE,
    ],
)
.needs(&[
    // This rule's lookups of other objects are all optional, so that it also runs in admission,
    // where other objects are not available.
    (blocking_budget::RULE.id, &workloads::IF_AVAILABLE),
    (blocking_budget::RULE.id, &[pods::PODS.optional()]),
    (blocking_budget::RULE.id, &operators::NEEDS),
    (blocking_budget::RULE.id, &operators::DRAIN_CLEANER_NEEDS),
    (exhausted_budget::RULE.id, &workloads::IN_NAMESPACE),
    (exhausted_budget::RULE.id, &[pods::PODS]),
    (overlapping_budgets::RULE.id, &workloads::IN_NAMESPACE),
    (overlapping_budgets::RULE.id, &[pods::PODS, overlapping_budgets::BUDGETS]),
    (overlapping_budgets::RULE.id, &operators::DRAIN_CLEANER_NEEDS),
    (webhook_down::RULE.id, &service::NEEDS),
    (webhook_deadlock::RULE.id, &service::NEEDS),
    (webhook_deadlock::RULE.id, &workloads::IN_CLUSTER),
    (webhook_deadlock::RULE.id, &[pods::ALL_PODS, webhook_deadlock::NAMESPACES]),
    (api_service_down::RULE.id, &service::NEEDS),
    (local_volume::RULE.id, &local_volume::NEEDS),
    (image_gone::RULE.id, &image_gone::NEEDS),
    (replicas_on_one_node::RULE.id, &[pods::PODS]),
    (conversion_webhook_down::RULE.id, &service::NEEDS),
    (hand_set_label::RULE.id, &[nodes::NODES]),
    // These two rules do not query other Nodes. They ask for them because a rule that requires
    // other objects is skipped in admission, where these would warn about every `kubectl drain`.
    (node_not_ready::RULE.id, &[nodes::NODES]),
    (node_cordoned::RULE.id, &[nodes::NODES]),
])
.reads(&[
    (replicas_on_one_node::RULE.id, Object, "/spec/selector"),
    (replicas_on_one_node::RULE.id, Object, "/status/readyReplicas"),
    (expired_ca_bundle::RULE.id, Object, "/metadata"),
    (expired_ca_bundle::RULE.id, Object, "/webhooks"),
    (expired_ca_bundle::RULE.id, Object, "/spec/caBundle"),
    (expired_ca_bundle::RULE.id, Object, "/spec/conversion"),
    (conversion_webhook_down::RULE.id, Object, "/spec/conversion"),
    (conversion_webhook_down::RULE.id, Object, "/spec/versions/*/name"),
    (conversion_webhook_down::RULE.id, Object, "/spec/versions/*/served"),
    (conversion_webhook_down::RULE.id, Object, "/spec/versions/*/storage"),
    (conversion_webhook_down::RULE.id, Object, "/status/storedVersions"),
    (replaced_pool::RULE.id, Pod, "/spec/nodeSelector"),
    (replaced_pool::RULE.id, Pod, "/spec/affinity/nodeAffinity"),
    (hand_set_label::RULE.id, Pod, "/spec/nodeSelector"),
    (hand_set_label::RULE.id, Pod, "/spec/affinity/nodeAffinity"),
    (long_grace_period::RULE.id, Pod, "/metadata"),
    (long_grace_period::RULE.id, Pod, long_grace_period::FIELD),
])
.actions(&[
    (blocking_budget::RULE.id, "Let {subject} allow an eviction"),
    (exhausted_budget::RULE.id, "Repair the unhealthy Pods under {subject}"),
    (overlapping_budgets::RULE.id, "Remove the overlap of {subject} with another budget"),
    (webhook_down::RULE.id, "Restore or remove the webhook of {subject}"),
    (webhook_deadlock::RULE.id, "Keep one drain from locking up {subject}"),
    (api_service_down::RULE.id, "Restore or delete {subject}"),
    (expired_ca_bundle::RULE.id, "Renew the caBundle of {subject}"),
    (pinned_to_node::RULE.id, "Let {subject} run on other nodes"),
    (local_volume::RULE.id, "Move the data of {subject} off its node"),
    (image_gone::RULE.id, "Give {subject} an image that can be pulled"),
    (conversion_webhook_down::RULE.id, "Restore the conversion webhook of {subject}"),
    (node_not_ready::RULE.id, "Repair or remove the unready nodes of {subject}"),
    (node_cordoned::RULE.id, "Uncordon or remove the cordoned nodes of {subject}"),
    (karpenter_budget::RULE.id, "Let Karpenter replace the drifted nodes of {subject}"),
    (replaced_pool::RULE.id, "Let {subject} run in the new node pool"),
    (hand_set_label::RULE.id, "Add the node label that {subject} needs to a pool"),
    (long_grace_period::RULE.id, "Shorten the grace period of {subject}"),
    (bare_pod::RULE.id, "Give {subject} a controller, or delete it"),
    (replicas_on_one_node::RULE.id, "Spread the replicas of {subject} over several nodes"),
    (eviction_annotation::RULE.id, "Remove the annotation that blocks eviction from {subject}"),
])
.hazards(&[
    blocking_budget::RULE.id,
    exhausted_budget::RULE.id,
    overlapping_budgets::RULE.id,
    webhook_down::RULE.id,
    webhook_deadlock::RULE.id,
    api_service_down::RULE.id,
    expired_ca_bundle::RULE.id,
    pinned_to_node::RULE.id,
    local_volume::RULE.id,
    image_gone::RULE.id,
    conversion_webhook_down::RULE.id,
    node_not_ready::RULE.id,
    node_cordoned::RULE.id,
    karpenter_budget::RULE.id,
    replaced_pool::RULE.id,
    hand_set_label::RULE.id,
    long_grace_period::RULE.id,
])
.notes(&[bare_pod::RULE.id, replicas_on_one_node::RULE.id, eviction_annotation::RULE.id])
.teaches(long_grace_period::teach)
.knows(foghorn_sdk::NEWEST)
.as_of(foghorn_sdk::AS_OF)
.embedded_words(&[]);

foghorn_sdk::export!(POLICY);
