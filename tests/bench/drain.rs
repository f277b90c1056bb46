//! Measures what the rules that compare several objects add to the audit of a large cluster.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::measure::{alternate, finish, summarize};
use crate::support::{Reply, Scripted, foghorn};
use crate::workloads;

const PODS: usize = 50_000;
const BUDGETS: usize = 2_000;
const NODES: usize = 1_000;
const REPLICAS: usize = PODS / BUDGETS;

/// The API version, resource and kind of each list, and how many objects it has.
const LISTS: [(&str, &str, &str, usize); 4] = [
    ("v1", "pods", "Pod", PODS),
    ("v1", "nodes", "Node", NODES),
    ("apps/v1", "deployments", "Deployment", BUDGETS),
    ("policy/v1", "poddisruptionbudgets", "PodDisruptionBudget", BUDGETS),
];

/// All are in one namespace, which is the worst case. One budget in a hundred allows no eviction.
fn object(kind: &str, at: usize, pod: &Value) -> Value {
    let app = if kind == "Pod" { at / REPLICAS } else { at };
    let labels = json!({"app.kubernetes.io/part-of": "shop", "name": format!("app-{app}")});
    let selector = json!({"matchLabels": labels});
    let mut object = match kind {
        "Pod" => {
            let mut pod = pod.clone();
            pod["metadata"]["ownerReferences"] = json!([{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": format!("app-{app}-1"), "uid": format!("set-{app}"), "controller": true}]);
            pod["spec"]["nodeName"] = format!("app-{}", at % NODES).into();
            pod["status"] =
                json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]});
            pod
        }
        "Node" => {
            json!({"status": {"nodeInfo": {"kubeletVersion": "v1.34.3", "kernelVersion": "6.8.0", "operatingSystem": "linux"}}})
        }
        "Deployment" => json!({
            "spec": {"replicas": REPLICAS, "selector": selector, "template": {"metadata": {"labels": labels}, "spec": pod["spec"]}},
            "status": {"replicas": REPLICAS, "readyReplicas": REPLICAS},
        }),
        _ => {
            let spare = usize::from(!at.is_multiple_of(100));
            json!({
                "metadata": {"generation": 1},
                "spec": {"maxUnavailable": spare, "selector": selector},
                "status": {"observedGeneration": 1, "expectedPods": REPLICAS, "currentHealthy": REPLICAS, "desiredHealthy": REPLICAS - spare, "disruptionsAllowed": spare},
            })
        }
    };
    let metadata = &mut object["metadata"];
    (metadata["name"], metadata["uid"]) =
        (format!("app-{at}").into(), format!("{kind}-{at}").into());
    metadata["labels"] = labels;
    metadata["namespace"] = if kind == "Node" { Value::Null } else { "shop".into() };
    object
}

/// Starts a server whose lists are serialized in advance, so that nearly all the measured time is
/// the audit's.
fn server() -> Scripted {
    let pod = &workloads::clean_pod().review["request"]["object"];
    let written = LISTS.map(|(_, resource, kind, count)| {
        (resource, Vec::from_iter((0..count).map(|at| object(kind, at, pod).to_string())))
    });
    let written = HashMap::from(written);
    Scripted::start(move |path, _| {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        if let Some(items) = written.get(path.rsplit('/').next()?) {
            let number =
                |key: &str| query.split('&').find_map(|pair| pair.strip_prefix(key)?.parse().ok());
            let start: usize = number("continue=").unwrap_or(0);
            let end = items.len().min(start + number("limit=")?);
            let metadata = json!({"continue": (end < items.len()).then(|| end.to_string())});
            let items = items[start..end].join(",");
            return Some(Reply::Text(format!(r#"{{"metadata":{metadata},"items":[{items}]}}"#)));
        }
        let resources =
            LISTS.iter().filter(|(version, ..)| path.splitn(3, '/').nth(2) == Some(version));
        let resources = resources.map(|(_, name, kind, _)| json!({"name": name, "kind": kind, "namespaced": *kind != "Node", "verbs": ["list"]}));
        let groups = ["apps/v1", "policy/v1"]
            .map(|version| json!({"versions": [{"groupVersion": version}]}));
        let answer = json!({"groups": groups, "resources": Value::from_iter(resources)});
        path.starts_with("/api").then_some(Reply::Json(200, answer))
    })
}

pub fn audit() {
    let server = server();
    let report = server.audit(&["--target=1.37"]).exits(0);
    let budgets = report.findings().iter().filter(|finding| finding["policy"] == "drain").count();
    assert_eq!(budgets, BUDGETS / 100);
    assert_eq!(report.json()["summary"]["objects"], PODS + NODES + 2 * BUDGETS);
    let off =
        "rules: {drain/*: off, fields/selinux-mount: off, nodes/kube-proxy-kubelet-skew: off}";
    let configs =
        [("with", "{}"), ("without", off)].map(|(name, text)| server.folder.write(name, text));
    let kubeconfig = server.folder.path("kubeconfig");
    let [(with, peak), (without, lower_peak)] = alternate(5, |index| {
        let args =
            ["audit", "--target=1.37", "--kubeconfig", &kubeconfig, "--config", &configs[index]];
        finish(foghorn().args(args), 0)
    })
    .map(|runs| summarize(&runs));
    println!(
        "{PODS} Pods, {BUDGETS} budgets and {NODES} nodes: {with:.1} s and {peak:.0} MiB; without these rules, {without:.1} s and {lower_peak:.0} MiB ({:.2}×)",
        with / without
    );
}
