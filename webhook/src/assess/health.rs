//! Records the versions of a cluster's nodes and which of its workloads are available, so that a
//! later audit can show how an upgrade is going.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::knowledge::Knowledge;
use crate::subject::Object;
use crate::syntax::Json;
use crate::text::{printable, shortened};

/// The versions of the nodes and the availability of the workloads at the time of an audit. This is
/// the JSON key `cluster.health`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Health {
    /// The nodes of each pool, keyed by the pool's name.
    pub pools: BTreeMap<String, PoolProgress>,
    /// The workloads and aggregated APIs that are available.
    pub available: BTreeSet<String>,
    /// The workloads and aggregated APIs that should be available and are not. A workload that is
    /// scaled to zero is in neither set.
    pub unavailable: BTreeSet<String>,
    /// With `--since`, the workloads and aggregated APIs that were available in the earlier report
    /// and are not now.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub newly_unavailable: BTreeSet<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PoolProgress {
    /// How many nodes run each version of the kubelet.
    pub versions: BTreeMap<String, usize>,
    /// With `--since`, how many nodes ran each version of the kubelet in the earlier report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<BTreeMap<String, usize>>,
}

fn number(json: &Json, pointer: &str) -> Option<u64> {
    json.at(pointer).scalar()?.parse().ok()
}

/// Whether the condition `Available` is true. None if the object does not have it.
fn available_condition(json: &Json) -> Option<bool> {
    let mut conditions = json.at("/status/conditions").items().iter();
    Some(
        conditions.find(|condition| condition.text("type") == "Available")?.text("status")
            == "True",
    )
}

/// Whether a workload or an aggregated API is available. Returns `None` for other kinds, and for a
/// workload that is meant to have no Pods.
fn is_available(object: &Object) -> Option<bool> {
    let json = &object.json;
    let (wanted, available) = match (&*object.identity.api_version, &*object.identity.kind) {
        ("apiregistration.k8s.io/v1", "APIService") if !json.at("/spec/service").is_null() => {
            return available_condition(json);
        }
        ("apps/v1", "Deployment" | "StatefulSet") => {
            ("/spec/replicas", "/status/availableReplicas")
        }
        ("apps/v1", "DaemonSet") => ("/status/desiredNumberScheduled", "/status/numberAvailable"),
        _ => return None,
    };
    let wanted = number(json, wanted).filter(|wanted| *wanted > 0)?;
    let available = number(json, available).unwrap_or_default();
    // Allow one Pod or a quarter of the Pods to be missing, because that is normal while nodes are
    // drained.
    let may_be_missing = wanted.div_ceil(4);
    Some(available > 0 && wanted.saturating_sub(available) <= may_be_missing)
}

impl Health {
    /// Records a live object.
    pub fn add(&mut self, object: &Object, known: &Knowledge) {
        let shown = |text: &str| printable(&shortened(text, 600)).into_owned();
        if (&*object.identity.api_version, &*object.identity.kind) == ("v1", "Node") {
            let labels = object.metadata().get("labels");
            let pool = match known.pool(|key| labels.get(key).as_str()) {
                Some(pool) => format!("node pool {pool}"),
                None if labels.get("node-role.kubernetes.io/control-plane").is_null() => {
                    "nodes with no pool".into()
                }
                None => "control-plane nodes".into(),
            };
            let version = object.json.at("/status/nodeInfo").text("kubeletVersion");
            let version = if version.is_empty() { "an unknown version" } else { version };
            *self
                .pools
                .entry(shown(&pool))
                .or_default()
                .versions
                .entry(shown(version))
                .or_default() += 1;
        } else if let Some(is_available) = is_available(object) {
            let set = if is_available { &mut self.available } else { &mut self.unavailable };
            set.insert(shown(&object.identity.to_string()));
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (name, pool) in other.pools {
            let versions = &mut self.pools.entry(name).or_default().versions;
            pool.versions
                .into_iter()
                .for_each(|(version, nodes)| *versions.entry(version).or_default() += nodes);
        }
        self.available.extend(other.available);
        self.unavailable.extend(other.unavailable);
    }

    pub(super) fn compare_with(&mut self, earlier: &Self) {
        self.newly_unavailable = &self.unavailable & &earlier.available;
        // If no node is seen now, the nodes were probably not listed, as in an audit of one namespace.
        if self.pools.is_empty() || earlier.pools.is_empty() {
            return;
        }
        self.pools.values_mut().for_each(|pool| pool.before = Some(BTreeMap::new()));
        for (name, pool) in earlier.pools.iter().filter(|(_, pool)| !pool.versions.is_empty()) {
            self.pools.entry(name.clone()).or_default().before = Some(pool.versions.clone());
        }
    }
}
