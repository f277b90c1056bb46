//! One rule a file.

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

const MIGRATION_GUIDE: &str = "https://kubernetes.io/docs/reference/using-api/deprecation-guide/";
