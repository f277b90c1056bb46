//! Benchmarks against a real API server.

use std::process::Command;
use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::Method;
use serde_json::{Value, json};

use crate::contenders::Contender;
use crate::measure::{alternate, finish, median, summarize};
use crate::support::chart::{of_kind, rendered};
use crate::support::{ControlPlane, Folder, eventually, foghorn, tool};
use crate::workloads::{self, Workload};

/// The Pod of a review, as a client would send it.
fn pod(workload: Workload, name: &str) -> Value {
    let object = &workload.review["request"]["object"];
    json!({"metadata": {"name": name, "labels": object["metadata"]["labels"]}, "spec": object["spec"]})
}

/// Each contender handles the namespace with its name, so that single requests can alternate
/// between them.
const NAMESPACES: [&str; 5] = ["foghorn", "empty", "opa", "cel", "none"];

/// Registers the contenders. Foghorn and the empty server get the chart's `matchConditions`.
fn register(plane: &ControlPlane, contenders: &[Contender; 3]) {
    let chart = rendered(&[]).unwrap();
    let conditions =
        &of_kind(&chart, "ValidatingWebhookConfiguration")["webhooks"][0]["matchConditions"];
    let hook = |(contender, name): (&Contender, &str)| {
        json!({
            "name": format!("{name}.example.com"),
            "clientConfig": {"url": contender.url(), "caBundle": BASE64_STANDARD.encode(&contender.trusted)},
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": name}},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}],
            "matchConditions": if name == "opa" { &Value::Null } else { conditions },
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
        })
    };
    NAMESPACES
        .iter()
        .for_each(|name| drop(plane.kubectl(&["create", "namespace", name], "").exits(0)));
    let webhooks: Value = contenders.iter().zip(NAMESPACES).map(hook).collect();
    let registration = json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration", "metadata": {"name": "bench"}, "webhooks": webhooks});
    plane.apply(registration.to_string()).exits(0);
    plane.apply(include_str!("headline.yaml")).exits(0);
}

pub fn added_latency() {
    let (plane, folder) = (ControlPlane::start(&[]).unwrap(), Folder::new());
    let contenders = [
        Contender::foghorn(&["--target=1.35"]),
        Contender::empty(&folder),
        Contender::opa(&folder),
    ];
    register(&plane, &contenders);
    let create = |user: &str, namespace: &str, pod: &Value| {
        let request =
            plane.request(Method::POST, &format!("/api/v1/namespaces/{namespace}/pods?dryRun=All"));
        let request =
            request.header("Impersonate-User", user).header("Impersonate-Group", "system:masters");
        request.json(pod).send().unwrap()
    };
    for namespace in ["foghorn", "opa", "cel"] {
        eventually("a denial", || {
            let answer = create("admin", namespace, &pod(workloads::offending_pod(), "p"));
            (!answer.status().is_success() && answer.text().unwrap().contains("cgroup v1"))
                .then_some(())
        });
    }
    let clean = pod(workloads::clean_pod(), "p");
    println!("Microseconds added to a Pod's dry-run create.\n");
    println!(
        "| Writer | Foghorn | The empty server | OPA | CEL policy | The create alone |\n|---|---|---|---|---|---|"
    );
    let controller = "system:serviceaccount:kube-system:replicaset-controller";
    for (writer, user) in [("A controller", controller), ("A person", "admin")] {
        let [foghorn_times, empty, opa, cel, none] = alternate(2000, |index| {
            let started = Instant::now();
            create(user, NAMESPACES[index], &clean).error_for_status().unwrap().bytes().unwrap();
            started.elapsed().as_secs_f64() * 1e6
        })
        .map(median);
        let added = [foghorn_times, empty, opa, cel].map(|took| format!("{:.0}", took - none));
        println!("| {writer} | {} | {none:.0} |", added.join(" | "));
    }
}

/// A Deployment of this Pod as `kubectl apply` stores it, with the annotation that kubent reads.
fn applied_deployment(pod: &Value, name: &str) -> Value {
    let labels = json!({"app": name});
    let spec = json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod["spec"]}});
    let mut object = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec});
    object["metadata"]["annotations"] =
        json!({"kubectl.kubernetes.io/last-applied-configuration": object.to_string()});
    object
}

/// 10,000 Pods, one in a hundred of which offends, 5,000 Deployments and 35,000 ConfigMaps.
pub fn audit() {
    let plane = ControlPlane::start(&[]).unwrap();
    let [clean, offending] =
        [workloads::clean_pod(), workloads::offending_pod()].map(|workload| pod(workload, ""));
    let seed = |index: usize| {
        let (resource, mut object) = match index {
            _ if index.is_multiple_of(500) => ("pods", offending.clone()),
            _ if index.is_multiple_of(5) => ("pods", clean.clone()),
            _ if index % 10 == 1 => {
                ("deployments", applied_deployment(&clean, &format!("object-{index}")))
            }
            _ => (
                "configmaps",
                json!({"data": {"settings": "listen = 8080\nworkers = 4\n".repeat(16)}}),
            ),
        };
        object["metadata"]["name"] = json!(format!("object-{index}"));
        let api = if resource == "deployments" { "apis/apps" } else { "api" };
        plane
            .request(Method::POST, &format!("/{api}/v1/namespaces/default/{resource}"))
            .json(&object)
            .send()
            .unwrap()
            .error_for_status()
            .unwrap();
    };
    std::thread::scope(|scope| {
        (0..8).for_each(|part| drop(scope.spawn(move || (part..50_000).step_by(8).for_each(seed))))
    });
    let [(seconds, peak), (kubent, kubent_peak), (kubectl, kubectl_peak)] =
        alternate(3, |index| match index {
            0 => finish(foghorn().args(["audit", "--kubeconfig", &plane.kubeconfig]), 1),
            1 => finish(
                Command::new(tool("kubent").unwrap()).args([
                    "-lerror",
                    "-t1.35.0",
                    "-k",
                    &plane.kubeconfig,
                ]),
                0,
            ),
            _ => finish(
                Command::new(tool("kubectl").unwrap()).args([
                    "get",
                    "pods,deployments,configmaps",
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
        "50,000 objects: {seconds:.1} s and {peak:.0} MiB; kubectl get -o json, {kubectl:.1} s and {kubectl_peak:.0} MiB ({:.1}×)",
        kubectl / seconds
    );
    println!(
        "kubent, which reads only the Deployments: {kubent:.1} s and {kubent_peak:.0} MiB ({:.1}×)",
        kubent / seconds
    );
}
