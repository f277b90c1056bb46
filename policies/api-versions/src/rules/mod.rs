//! The policy's rules. Each has its own file.

mod admission_rule;
mod config_version;
mod object_version;
mod role_rule;
mod scale_target;
mod stored_version;
mod unknown_version;

/// Every rule of the policy.
pub const ALL: &[foghorn_sdk::Rule] = &[
    object_version::RULE,
    unknown_version::RULE,
    config_version::RULE,
    scale_target::RULE,
    admission_rule::RULE,
    role_rule::RULE,
    stored_version::RULE,
];

/// For each rule, the title of its to-do items in an upgrade plan. A finding may override it.
pub const ACTIONS: &[(&str, &str)] = &[
    (object_version::RULE.id, "Move {subject} to an API version that {target} serves"),
    (unknown_version::RULE.id, "Correct the apiVersion of {subject}"),
    (config_version::RULE.id, "Move {subject} to a config version that {target} reads"),
    (scale_target::RULE.id, "Point the scaleTargetRef of {subject} at apps/v1"),
    (admission_rule::RULE.id, "Update the API versions that {subject} matches"),
    (role_rule::RULE.id, "Update the grants of removed APIs in {subject}"),
    (stored_version::RULE.id, "Migrate the stored objects of {subject}"),
];

const MIGRATION_GUIDE: &str = "https://kubernetes.io/docs/reference/using-api/deprecation-guide/";
