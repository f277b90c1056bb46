//! Asks each kubelet for its configuration and cgroup version, which Node objects do not show.

use std::collections::{BTreeSet, HashMap};

use futures::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cluster::{Api, ApiError, Pages, encoded, facts};
use crate::contract::Release;
use crate::knowledge::Knowledge;
use crate::source::{Gap, Item};
use crate::subject::Object;
use crate::syntax::Json;

/// How many kubelets are asked at once.
const PROBES: usize = 8;

pub struct Probe {
    pub node: String,
    pub cgroup_version: Option<String>,
    configuration: Value,
}

impl Probe {
    pub fn configuration(&self) -> Option<Object<'_>> {
        Some(Object::stored(Json::deserialize(&self.configuration).ok()?))
    }

    /// Returns the kubelet's metrics as an object that rules can look up.
    pub fn metrics(&self) -> Option<Object<'static>> {
        let metrics = json!({
            "apiVersion": "foghorn.dev/v1",
            "kind": "KubeletMetrics",
            "metadata": {"name": self.node},
            "cgroupVersion": self.cgroup_version.as_ref()?,
        });
        Some(Object::stored(Json::deserialize(&metrics).ok()?.into_owned()))
    }
}

struct Node {
    name: String,
    release: Option<Release>,
    /// The node's pool, image, kernel, kubelet and runtime. Nodes that share all five are assumed
    /// to be configured alike.
    likeness: [String; 5],
}

fn node_of(node: &Value, known: &Knowledge) -> Option<Node> {
    let info = |key: &str| node["status"]["nodeInfo"][key].as_str().unwrap_or_default();
    let pool = known.pool(|key| node["metadata"]["labels"][key].as_str()).unwrap_or_default();
    let [image, kernel, kubelet, runtime] =
        ["osImage", "kernelVersion", "kubeletVersion", "containerRuntimeVersion"].map(info);
    let likeness = [pool, image, kernel, kubelet, runtime].map(Into::into);
    Some(Node {
        name: node["metadata"]["name"].as_str()?.into(),
        release: kubelet.parse().ok(),
        likeness,
    })
}

/// Asks every kubelet. Returns the answers, and a problem or notice for each kubelet that did not
/// answer.
pub async fn probe(api: &Api, known: &Knowledge) -> (Vec<Probe>, Vec<Item<'static>>) {
    let mut items = Vec::new();
    let nodes = Pages::new(api, "/api/v1/nodes").collect(|node| node_of(node, known)).await;
    let nodes = nodes.unwrap_or_else(|error| {
        items.push(Item::problem(None, format!("no kubelet could be asked: {error}")));
        Vec::new()
    });
    let mut answers =
        stream::iter(nodes).map(async |node| (ask(api, &node, known).await, node)).buffered(PROBES);
    let (mut probes, mut silent) = (Vec::new(), Vec::new());
    let mut versions = HashMap::<_, BTreeSet<_>>::new();
    while let Some((answer, node)) = answers.next().await {
        match answer {
            Ok(probe) => {
                versions.entry(node.likeness).or_default().insert(probe.cgroup_version.clone());
                probes.push(probe);
            }
            Err(error) => silent.push((node, error)),
        }
    }
    for probe in probes.iter().filter(|probe| probe.cgroup_version.is_none()) {
        items.push(Item::Notice(format!(
            "the kubelet of {} does not report its cgroup version, as none before 1.31 does",
            probe.node
        )));
    }
    for (Node { name, likeness, .. }, error) in silent {
        let failure = format!("the kubelet of {name} could not be asked");
        let has_image = !likeness[1].is_empty();
        if has_image && versions.get(&likeness).is_some_and(|versions| versions.len() == 1) {
            let notice = format!(
                "{failure}, but others with its pool, image and versions have answered: {error}"
            );
            items.extend([Item::Notice(notice), Item::Unjudged(Gap::unprobed_kubelets(), None)]);
        } else {
            items.push(Item::problem(None, format!("{failure}: {error}")));
        }
    }
    (probes, items)
}

async fn ask(api: &Api, node: &Node, known: &Knowledge) -> Result<Probe, ApiError> {
    let (release, node) = (node.release, &*node.name);
    let proxy = format!("/api/v1/nodes/{}/proxy", encoded(node));
    let answer = api.get_json(&format!("{proxy}/configz")).await?;
    let mut fields = answer["kubeletconfig"]
        .as_object()
        .cloned()
        .ok_or_else(|| ApiError::other("configz holds no kubeletconfig"))?;
    // `configz` includes default values. Remove them, so that they are not reported as if the user
    // had set them.
    for default in &known.declared.kubelet_defaults {
        let applies = default.before.zip(release).is_none_or(|(end, release)| release < end.into());
        if applies
            && fields.get(&default.field) == serde_json::from_str(&default.json).ok().as_ref()
        {
            fields.remove(&default.field);
        }
    }
    let name = [
        ("apiVersion", json!("kubelet.config.k8s.io/v1beta1")),
        ("kind", json!("KubeletConfiguration")),
        ("metadata", json!({"name": node})),
    ];
    fields.extend(name.map(|(key, value)| (key.into(), value)));
    let metrics = api.get(&format!("{proxy}/metrics")).await?;
    let cgroup_version =
        facts::samples(&String::from_utf8_lossy(&metrics), "kubelet_cgroup_version")
            .next()
            .map(|sample| sample.value.to_owned());
    Ok(Probe { node: node.into(), cgroup_version, configuration: fields.into() })
}
