//! Against a real API server.

use std::process::Command;
use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::Method;
use serde_json::{Value, json};

use crate::contenders::Contender;
use crate::measure::{alternate, finish, median, summarize};
use crate::support::{ControlPlane, Folder, eventually, foghorn, tool};
use crate::workloads::{self, Workload};

/// The Pod of a review, as a client would send it.
fn pod(workload: Workload, name: &str) -> Value {
    let object = &workload.review["request"]["object"];
    json!({"metadata": {"name": name, "labels": object["metadata"]["labels"]}, "spec": object["spec"]})
}

/// Each contender answers for one namespace, so that single requests can take turns.
pub fn added_latency() {
    let (plane, folder) = (ControlPlane::start(&[]).unwrap(), Folder::new());
    let contenders = [
        Contender::foghorn(&["--target=1.35"]),
        Contender::floor(&folder),
        Contender::opa(&folder),
    ];
    let hook = |(index, contender): (usize, &Contender)| {
        json!({
            "name": format!("hook-{index}.example.com"),
            "clientConfig": {"url": contender.url(), "caBundle": BASE64_STANDARD.encode(&contender.trusted)},
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": format!("n{index}")}},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}],
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
        })
    };
    (0..4).for_each(|index| {
        drop(plane.kubectl(&["create", "namespace", &format!("n{index}")], "").exits(0))
    });
    let webhooks: Value = contenders.iter().enumerate().map(hook).collect();
    let registration = json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration", "metadata": {"name": "bench"}, "webhooks": webhooks});
    plane.apply(registration.to_string()).exits(0);
    let create = |index: usize, pod: &Value| {
        plane
            .request(Method::POST, &format!("/api/v1/namespaces/n{index}/pods?dryRun=All"))
            .json(pod)
            .send()
            .unwrap()
    };
    eventually("the webhooks", || {
        (create(0, &pod(workloads::offending_pod(), "p")).status() == 403).then_some(())
    });
    let clean = pod(workloads::clean_pod(), "p");
    let [ours, floor, opa, none] = alternate(2000, |index| {
        let started = Instant::now();
        create(index, &clean).error_for_status().unwrap().bytes().unwrap();
        started.elapsed().as_secs_f64() * 1e6
    })
    .map(median);
    let [ours, floor, opa] = [ours, floor, opa].map(|took| took - none);
    println!(
        "Added to a dry-run create of {none:.0} µs: {ours:.0} µs; the floor adds {floor:.0} µs ({:.2}×), and OPA {opa:.0} µs",
        ours / floor
    );
}

/// 10,000 Pods, one in a hundred of which offends, and 40,000 ConfigMaps.
pub fn audit() {
    let plane = ControlPlane::start(&[]).unwrap();
    let [clean, offending] =
        [workloads::clean_pod(), workloads::offending_pod()].map(|workload| pod(workload, ""));
    let seed = |index: usize| {
        let (resource, mut object) = match index {
            _ if index.is_multiple_of(500) => ("pods", offending.clone()),
            _ if index.is_multiple_of(5) => ("pods", clean.clone()),
            _ => (
                "configmaps",
                json!({"data": {"settings": "listen = 8080\nworkers = 4\n".repeat(16)}}),
            ),
        };
        object["metadata"]["name"] = json!(format!("object-{index}"));
        plane
            .request(Method::POST, &format!("/api/v1/namespaces/default/{resource}"))
            .json(&object)
            .send()
            .unwrap()
            .error_for_status()
            .unwrap();
    };
    std::thread::scope(|scope| {
        (0..8).for_each(|part| drop(scope.spawn(move || (part..50_000).step_by(8).for_each(seed))))
    });
    let [(ours, peak), (kubectl, kubectl_peak)] = alternate(3, |index| match index {
        0 => finish(foghorn().args(["audit", "--kubeconfig", &plane.kubeconfig]), 1),
        _ => finish(
            Command::new(tool("kubectl").unwrap()).args([
                "get",
                "pods,configmaps",
                "-A",
                "-o=json",
                "--kubeconfig",
                &plane.kubeconfig,
            ]),
            0,
        ),
    })
    .map(|runs| summarize(&runs));
    println!(
        "50,000 objects: {ours:.1} s and {peak:.0} MiB; kubectl get -o json, {kubectl:.1} s and {kubectl_peak:.0} MiB ({:.1}×)",
        kubectl / ours
    );
}
