//! The policy's rules. Each has its own file.

mod annotation;
mod control_plane_taint;
mod deprecated_field;
mod endpoints_write;
mod exec_probe_timeout;
mod ip_address;
mod new_field;
mod node_label;
mod pod_topology_labels;
mod review_webhook;
mod role_rights;
mod security_annotation;
mod selinux_mount;
mod static_pod;
mod stricter_validation;
mod volume_plugin;

use foghorn_sdk::{Need, Rule};

pub const ALL: &[Rule] = &[
    new_field::RULE,
    deprecated_field::RULE,
    annotation::RULE,
    security_annotation::RULE,
    node_label::RULE,
    control_plane_taint::RULE,
    volume_plugin::RULE,
    selinux_mount::RULE,
    ip_address::RULE,
    exec_probe_timeout::RULE,
    pod_topology_labels::RULE,
    endpoints_write::RULE,
    role_rights::RULE,
    review_webhook::RULE,
    static_pod::RULE,
    stricter_validation::RULE,
];

/// For each rule, the title of its to-do items in an upgrade plan. A finding may override it.
pub const ACTIONS: &[(&str, &str)] = &[
    (new_field::RULE.id, "Remove the fields that {target} does not support from {subject}"),
    (deprecated_field::RULE.id, "Replace the deprecated field in {subject}"),
    (annotation::RULE.id, "Replace the deprecated annotation in {subject}"),
    (security_annotation::RULE.id, "Move the security profile of {subject} to securityContext"),
    (node_label::RULE.id, "Replace the deprecated node label in {subject}"),
    (control_plane_taint::RULE.id, "Make {subject} tolerate the control-plane taint"),
    (volume_plugin::RULE.id, "Move {subject} to a CSI driver"),
    (selinux_mount::RULE.id, "Align the SELinux settings of the Pods that share {subject}"),
    (ip_address::RULE.id, "Correct the ambiguous IP address in {subject}"),
    (exec_probe_timeout::RULE.id, "Set a timeout for the exec probes of {subject}"),
    (pod_topology_labels::RULE.id, "Check how {subject} uses topology labels"),
    (endpoints_write::RULE.id, "Check whether the subjects of {subject} write Endpoints"),
    (role_rights::RULE.id, "Add the rights that {target} requires to {subject}"),
    (review_webhook::RULE.id, "Take token and access reviews out of {subject}"),
    (static_pod::RULE.id, "Remove references to API objects from the static Pod in {subject}"),
    (stricter_validation::RULE.id, "Correct the value that {target} rejects in {subject}"),
];

/// For each rule, the kinds of other objects that it looks up.
pub const NEEDS: &[(&str, &[Need])] = &[
    (volume_plugin::RULE.id, volume_plugin::NEEDS),
    (selinux_mount::RULE.id, selinux_mount::NEEDS),
];

/// The tables that [`crate::facts`] reads.
#[cfg(test)]
pub const TABLES: [foghorn_sdk::Table; 5] = [
    new_field::FACTS,
    deprecated_field::FACTS,
    annotation::FACTS,
    volume_plugin::FACTS,
    endpoints_write::FACTS,
];
