//! The facts about Kubernetes that a policy declares to the host. `wit/` documents each field.
//!
//! `build.rs` also compiles this file, so it must not import anything else from the crate.

use serde::{Deserialize, Serialize};

/// The major and minor number of a release, such as `(1, 35)`.
pub type Numbers = (u16, u16);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declared {
    /// Embedded text with no `kind` is parsed only if it contains one of these words. `None` means
    /// that the host derives the words from the keys and values that the policy's rules filter on.
    pub embedded_words: Option<Vec<String>>,
    pub platforms: Vec<DeclaredPlatform>,
    pub support: Vec<SupportDates>,
    pub pool_labels: Vec<String>,
    /// The kinds that some Kubernetes release serves, as `[apiVersion, kind]`.
    pub apis: Vec<[String; 2]>,
    /// The kinds that describe a cluster or its nodes, as `[group, kind]`. The group may start with
    /// the wildcard `*`, and the kind may be `*`.
    pub cluster_kinds: Vec<[String; 2]>,
    pub config_kinds: Vec<[String; 2]>,
    /// How to recognise each installer's config file: a list of JSON pointers that must all exist
    /// in the file, each with the text that must be there, if any.
    pub installer_configs: Vec<Vec<(String, Option<String>)>>,
    pub cluster_settings: Vec<String>,
    pub kubelet_defaults: Vec<KubeletDefault>,
    pub gate_settings: Vec<GateSetting>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DeclaredPlatform {
    pub name: String,
    pub title: String,
    pub version_signs: Vec<String>,
    pub server_signs: Vec<String>,
    pub api_groups: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SupportDates {
    pub platform: String,
    pub release: Numbers,
    pub until: String,
    pub extended: Option<String>,
    pub as_of: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KubeletDefault {
    pub field: String,
    pub json: String,
    pub before: Option<Numbers>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GateSetting {
    pub gate: String,
    /// The ConfigMap that shows whether the gate is on, as `NAMESPACE/NAME`.
    pub config_map: String,
    pub key: String,
    pub pointer: String,
    pub json: String,
}
