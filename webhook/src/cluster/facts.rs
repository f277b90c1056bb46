//! Reads a cluster's version, its enabled feature gates and API versions, and a sample of its
//! Nodes.

use anyhow::{Context, Result};
use http::StatusCode;

use super::{Api, discovery};
use crate::contract::declared::GateSetting;
use crate::contract::{Release, Version};
use crate::judge::{ClusterFacts, NodeSample};
use crate::syntax::{self, Dialect};

/// The API server metric that reports which feature gates are enabled.
pub const GATE_METRIC: &str = "kubernetes_feature_enabled";

/// The maximum number of Nodes that `foghorn serve` reads as a sample of the cluster.
const MAX_SAMPLED_NODES: usize = 50;

/// One sample, which is one line of metrics in the Prometheus text format.
pub struct Sample<'t> {
    labels: &'t str,
    pub value: &'t str,
}

impl<'t> Sample<'t> {
    /// Returns the value of a label, or an empty string. Values with commas or escapes are not
    /// supported, because the labels that Foghorn reads have none.
    pub fn label(&self, name: &str) -> &'t str {
        let value =
            self.labels.split(',').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        value.unwrap_or_default().trim_matches('"')
    }
}

pub fn samples<'t>(metrics: &'t str, name: &'t str) -> impl Iterator<Item = Sample<'t>> {
    metrics.lines().filter_map(move |line| {
        let (labels, value) = line
            .strip_prefix(name)
            .filter(|rest| rest.starts_with(['{', ' ']))?
            .rsplit_once(' ')?;
        Some(Sample { labels: labels.trim_matches(['{', '}']), value })
    })
}

pub async fn metrics(api: &Api) -> Result<String, super::ApiError> {
    Ok(String::from_utf8_lossy(&api.get("/metrics").await?).into_owned())
}

pub async fn node_sample(api: &Api) -> Result<NodeSample, super::ApiError> {
    let list = api.get_json(&format!("/api/v1/nodes?limit={MAX_SAMPLED_NODES}")).await?;
    let stable_fields = |node: &serde_json::Value| {
        let [name, labels, annotations] =
            ["name", "labels", "annotations"].map(|key| &node["metadata"][key]);
        let node = serde_json::json!({
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": name, "labels": labels, "annotations": annotations},
            "spec": {"providerID": node["spec"]["providerID"]},
            "status": {"nodeInfo": node["status"]["nodeInfo"]},
        });
        node.to_string()
    };
    Ok(NodeSample {
        nodes: list["items"]
            .as_array()
            .into_iter()
            .flatten()
            .take(MAX_SAMPLED_NODES)
            .map(stable_fields)
            .collect(),
        has_more: list["metadata"]["continue"].as_str().is_some_and(|token| !token.is_empty()),
    })
}

/// Returns the version that the API server behaves as, given its `/version` response. With
/// `--emulated-version`, that differs from the version of the binary.
fn version(answer: &serde_json::Value) -> Result<Version> {
    let number = |key: &str| answer[key].as_str()?.trim_end_matches('+').parse::<u16>().ok();
    let binary = answer["gitVersion"].as_str().unwrap_or_default().parse::<Version>();
    let binary =
        binary.map_err(anyhow::Error::msg).context("the server's version is unreadable")?;
    let release = Release {
        major: number("emulationMajor").unwrap_or(binary.release.major),
        minor: number("emulationMinor").unwrap_or(binary.release.minor),
    };
    Ok(Version { release, patch: binary.patch.filter(|_| release == binary.release), ..binary })
}

/// Returns whether a ConfigMap contains a setting that Foghorn treats like a feature gate, such as
/// the kubelet's `failCgroupV1: false`. Returns false if the ConfigMap is missing or access is
/// forbidden.
async fn has_setting(api: &Api, setting: &GateSetting) -> Result<bool> {
    let (namespace, name) = setting.config_map.split_once('/').unwrap_or_default();
    let config_map =
        match api.get_json(&format!("/api/v1/namespaces/{namespace}/configmaps/{name}")).await {
            Err(error) if error.is(StatusCode::NOT_FOUND) || error.is(StatusCode::FORBIDDEN) => {
                return Ok(false);
            }
            other => other
                .with_context(|| format!("cannot read the ConfigMap {}", setting.config_map))?,
        };
    let text = config_map["data"][&setting.key].as_str().unwrap_or_default();
    let wanted = serde_json::from_str::<serde_json::Value>(&setting.json).ok();
    let documents = syntax::parse(text, Dialect::Kubectl).unwrap_or_default();
    Ok(documents.iter().any(|document| Some(document.at(&setting.pointer).to_value()) == wanted))
}

/// Reads the cluster's version, its API versions, and which of `settings` its ConfigMaps contain.
/// Enabled feature gates are taken from `metrics`, which lists them from Kubernetes 1.26.
pub async fn read(api: &Api, metrics: &str, settings: &[GateSetting]) -> Result<ClusterFacts> {
    let answer =
        api.get_json("/version").await.with_context(|| format!("cannot reach {}", api.url))?;
    let version = version(&answer)?;
    let served = discovery::api_versions(api).await.context("cannot discover the server's APIs")?;
    let gates = samples(metrics, GATE_METRIC)
        .filter(|gate| gate.value == "1")
        .map(|gate| gate.label("name").to_owned());
    let mut set = std::collections::BTreeSet::new();
    for setting in settings {
        set.extend(has_setting(api, setting).await?.then(|| setting.gate.clone()));
    }
    Ok(ClusterFacts {
        version,
        server: api.url.clone(),
        on: gates.chain(served).collect(),
        set,
        nodes: NodeSample::default(),
    })
}
