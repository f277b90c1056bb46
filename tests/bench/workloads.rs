//! Reviews to send, made from those that a real API server sent.

use serde_json::{Value, json};

use crate::support::fixture;

/// A placeholder in a review's uid and object name. It is overwritten with a new number for each
/// request.
pub const SERIAL: &str = "@@@@@@@@@@@@";

pub struct Workload {
    pub name: String,
    pub review: Value,
}

fn load(file: &str, name: &str, change: impl FnOnce(&mut Value)) -> Workload {
    let mut review: Value =
        serde_json::from_slice(&std::fs::read(fixture("reviews").join(file)).unwrap()).unwrap();
    review["request"]["uid"] = json!(format!("00000000-0000-0000-0000-{SERIAL}"));
    review["request"]["object"]["metadata"]["name"] = json!(format!("bench-{SERIAL}"));
    change(&mut review["request"]["object"]);
    Workload { name: format!("{name}, {} KiB", (review.to_string().len() + 512) >> 10), review }
}

fn cgroup_volume() -> Value {
    json!({"name": "memory", "hostPath": {"path": "/sys/fs/cgroup/memory", "type": ""}})
}

pub fn clean_pod() -> Workload {
    load("pod-create.json", "Clean Pod", |_| {})
}

pub fn offending_pod() -> Workload {
    load("pod-create.json", "Offending Pod", |pod| {
        pod["spec"]["volumes"].as_array_mut().unwrap().push(cgroup_volume())
    })
}

pub fn config_map(offending: bool, kib: usize) -> Workload {
    load(
        "configmap-kube-proxy-ipvs-create.json",
        if offending { "Offending ConfigMap" } else { "Clean ConfigMap" },
        |map| {
            if !offending {
                map["data"] = json!({"settings": "listen = 8080\nworkers = 4\n".repeat(16)});
            }
            for file in 0..kib / 16 {
                let lines = (0..372)
                    .map(|line| format!("route.{file:02}.{line:03} = \"http://backend:80/a\"\n"));
                map["data"][format!("routes-{file}")] = json!(lines.collect::<String>());
            }
        },
    )
}

/// The captured Deployment, which has two findings, or the same without their causes.
pub fn deployment(offending: bool) -> Workload {
    let name = if offending { "Offending Deployment" } else { "Clean Deployment" };
    load("deployment-create.json", name, |object| {
        if !offending {
            let pod = &mut object["spec"]["template"]["spec"];
            pod["volumes"] = json!([{"name": "memory", "emptyDir": {}}]);
            pod["containers"][0]["args"] = json!(["--listen=:8080"]);
        }
    })
}

/// kube-proxy's ConfigMap, with a megabyte of short values in its config.
pub fn dense_config_map() -> Workload {
    load("configmap-kube-proxy-ipvs-create.json", "Dense ConfigMap", |map| {
        let config = map["data"]["config.conf"].as_str().unwrap();
        map["data"]["config.conf"] =
            json!(format!("{config}\nmore:\n{}", "- {a: b}\n".repeat(110_000)));
    })
}
