//! The structure of `foghorn.yaml`. The doc comments here become the descriptions in its JSON
//! Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::assess::{Exception, Verdict};
use crate::contract::Version;
use crate::judge::{FailOn, Features, Mode, Override, ReleaseSpec};

/// Foghorn's configuration.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[schemars(title = "foghorn.yaml", !default)]
pub struct File {
    /// The Kubernetes releases that you plan to upgrade to.
    #[schemars(with = "Vec<Target>")]
    pub targets: Vec<TargetEntry>,
    /// The version that runs now, such as "1.34.7". By default it is detected from the cluster or
    /// the files.
    #[schemars(with = "Option<ReleaseText>")]
    #[serde(deserialize_with = "crate::judge::from_text")]
    pub from: Option<Version>,
    /// The distribution or managed service, such as `eks`. By default it is detected from the
    /// cluster or the files.
    pub platform: Option<String>,
    /// Makes `check` and `audit` exit with status 1 unless every target's verdict is at least this
    /// good.
    pub require_verdict: Option<Verdict>,
    /// The label that gives an object's team. If the object does not have it, its namespace's label
    /// is used. The default is `team`.
    pub team_label: Option<String>,
    /// Feature gates and off-by-default API versions to switch on or off at every target.
    pub features: Features,
    /// The lowest level that fails a check, or denies a request in `enforce` mode. The default is
    /// `error`.
    pub fail_on: Option<FailOn>,
    /// What the admission server does when a policy fails or times out. The default is `allow`.
    pub on_policy_error: OnPolicyError,
    /// Changes the level of a rule's findings. Each key is a rule id, or `POLICY/*` for all the
    /// rules of a policy.
    pub rules: BTreeMap<String, Override>,
    /// The file of accepted findings that `--update-baseline` writes. The path is relative to this
    /// file.
    pub baseline: Option<String>,
    /// Silences some rules for some objects.
    pub exceptions: Vec<Exception>,
    /// Additional policies to load, and settings for any policy.
    pub policies: Policies,
    /// Files that `check` skips, as `.gitignore` patterns.
    pub exclude: Vec<String>,
    /// Mirrors for `--fetch=images`. Each key is a registry or a path in one, and its value is the
    /// mirror to ask instead.
    pub image_mirrors: BTreeMap<String, String>,
    /// Requests that the admission server allows without checking them.
    pub exempt: Exempt,
    /// Whether the admission server honours the `foghorn.dev/ignore` annotation.
    pub allow_ignore_annotation: bool,
}

/// A release such as "1.35", "v1.35.2", `current`, `next`, `current+2` or `istio=1.24`.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes a schema")]
enum ReleaseText {
    Text(String),
    Unquoted(f64),
}

/// A release, either alone or with its mode and feature gates.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes a schema")]
enum Target {
    Alone(ReleaseText),
    Entry(TargetEntry),
}

/// One target release.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a release, or a mapping such as {release: \"1.35\"}")]
pub struct TargetEntry {
    #[schemars(with = "ReleaseText")]
    pub release: ReleaseSpec,
    /// What the admission server does with this target's findings. The default is the value of
    /// `--mode`.
    pub mode: Option<Mode>,
    /// Feature gates and off-by-default API versions to switch on or off at this target.
    #[serde(default)]
    pub features: Features,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OnPolicyError {
    /// Allow the request, with a warning that names the policy.
    #[default]
    Allow,
    /// Deny the request, unless it is of a kind that is never denied.
    Deny,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[schemars(!default)]
pub struct Policies {
    /// The policies to load: rule files, Wasm modules, folders of them, and `oci://` references.
    /// Paths are relative to this file.
    pub sources: Vec<String>,
    /// The settings for each policy, by the policy's name.
    pub settings: Map<String, Value>,
    pub registries: crate::fetch::Access,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(!default)]
pub struct Exempt {
    /// The names of namespaces whose requests are not checked.
    pub namespaces: Vec<String>,
    /// The names of users whose requests are not checked.
    pub users: Vec<String>,
}
