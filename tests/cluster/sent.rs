//! Which writes the chart's registration sends to Foghorn, on a real API server with real controllers.

use std::process::Command;

use reqwest::Method;
use serde_json::{Value, json};

use crate::chart::{install, requests, wait_until_called};
use crate::replicas;
use crate::support::{ControlPlane, Process, Server, assert_has, eventually, root, rows, tool};
use crate::webhook::manifest;

const CONFIG_MAPS: &str = "/api/v1/namespaces/default/configmaps";
const KUBE_SYSTEM: &str = "system:serviceaccount:kube-system:";

/// Installs the chart with `failurePolicy: Fail`, so that an error in a match condition would fail
/// the write.
fn start(values: &str) -> Option<(ControlPlane, [Server; 2])> {
    let plane = install(
        &[],
        &[&format!("--set=webhook.failurePolicy=Fail,webhook.timeoutSeconds=30{values}")],
    )?;
    let replicas = replicas::start(&plane, &[]);
    replicas::route(&plane, &replicas);
    wait_until_called(&plane);
    Some((plane, replicas))
}

/// How many reviews it takes to create a Deployment of 100 Pods and to change its image.
fn reviews_of_a_rollout(plane: &ControlPlane, replicas: &[Server]) -> u64 {
    let _controllers =
        Process::start(Command::new(tool("kube-controller-manager").unwrap()).args([
            &format!("--kubeconfig={}", plane.kubeconfig),
            "--controllers=deployment,replicaset",
            "--use-service-account-credentials",
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=500",
            "--kube-api-burst=500",
        ]));
    let pods = |namespace: &str| {
        plane.get(&format!("/api/v1/namespaces/{namespace}/pods"))["items"].take()
    };
    // By then the controllers have created their service accounts, which they do as an
    // administrator.
    eventually("the controllers", || pods("foghorn")[0].is_object().then_some(()));
    let before = requests(replicas);
    for image in ["shop:1", "shop:2"] {
        let template = json!({"metadata": {"labels": {"app": "shop"}}, "spec": {"containers": [{"name": "app", "image": image}]}});
        // With no kubelet no Pod turns ready, so the rollout must not wait for that.
        let strategy = json!({"rollingUpdate": {"maxUnavailable": "100%"}});
        let spec = json!({"replicas": 100, "selector": {"matchLabels": {"app": "shop"}}, "strategy": strategy, "template": template});
        let deployment = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "shop"}, "spec": spec});
        plane.apply(deployment.to_string()).exits(0);
        eventually("the Pods", || {
            let pods = pods("default");
            let is_new = |pod: &&Value| pod["spec"]["containers"][0]["image"] == image;
            (pods.as_array()?.iter().filter(is_new).count() == 100).then_some(())
        });
    }
    requests(replicas) - before
}

fn offender(name: &str) -> Value {
    let config =
        "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nmode: ipvs\n";
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {"config": config}})
}

/// Whether a write, which must succeed, comes back with Foghorn's warning.
fn is_answered(
    plane: &ControlPlane,
    [user, group]: [&str; 2],
    method: Method,
    path: &str,
    body: &Value,
) -> bool {
    let media_type =
        if method == Method::PATCH { "application/merge-patch+json" } else { "application/json" };
    let request =
        plane.request(method, &format!("{CONFIG_MAPS}{path}")).header("Content-Type", media_type);
    let request =
        request.header("Impersonate-User", user).header("Impersonate-Group", "system:masters");
    let response =
        request.header("Impersonate-Group", group).body(body.to_string()).send().unwrap();
    let has_warning = response.headers().contains_key("warning");
    assert!(response.status().is_success(), "{}", response.text().unwrap());
    has_warning
}

fn every_writer_of_the_table_is_left_out_and_no_other(plane: &ControlPlane) {
    let creates =
        |writer: [&str; 2]| is_answered(plane, writer, Method::POST, "?dryRun=All", &offender("a"));
    for row in rows(&root().join("manifests/chart/files/control-plane.tsv")) {
        let name = row[1].replace('*', "any");
        let writer = match &*row[0] {
            "user" => [name, "staff".into()],
            "account" => [format!("{KUBE_SYSTEM}{name}"), "staff".into()],
            "group" => ["ana".into(), name],
            _ => continue,
        };
        assert!(!creates([&writer[0], &writer[1]]), "{writer:?}");
    }
    for account in
        ["helm-controller", "tiller", "argocd-manager", "admin-user", "deployment-controller-2"]
    {
        assert!(
            creates([&format!("{KUBE_SYSTEM}{account}"), "system:serviceaccounts:kube-system"]),
            "{account}"
        );
    }
    let tools = [
        "argocd:argocd-application-controller",
        "flux-system:kustomize-controller",
        "shop:deployment-controller",
    ];
    let people =
        ["kubernetes-admin", "system:admin", "masterclient", "eks-admin", "ana@example.com", "s"];
    for user in tools
        .map(|tool| format!("system:serviceaccount:{tool}"))
        .into_iter()
        .chain(people.map(String::from))
    {
        assert!(creates([&user, "staff"]), "{user}");
    }
}

fn only_updates_that_cannot_change_a_finding_are_left_out(plane: &ControlPlane) {
    let operator = ["system:serviceaccount:shop:operator", "staff"];
    assert!(is_answered(plane, operator, Method::POST, "", &offender("kept")));
    let finalizers = |names: &[&str]| json!({"metadata": {"finalizers": names}});
    for (query, patch, is_sent) in [
        ("", json!({}), false),
        ("?dryRun=All", json!({}), true),
        ("?fieldManager=helm", json!({}), true),
        ("", json!({"data": {"other": "a"}}), true),
        ("", json!({"binaryData": {"bytes": "YQ=="}}), true),
        ("", json!({"binaryData": null, "immutable": false}), true),
        ("", json!({"immutable": null}), true),
        ("", json!({"metadata": {"labels": {"a": "b"}}}), true),
        ("", json!({"metadata": {"labels": {"a": "c"}}}), true),
        ("", json!({"metadata": {"labels": null}}), true),
        ("", json!({"metadata": {"annotations": {"a": "b"}}}), true),
        ("", finalizers(&["example.com/a", "example.com/b", "example.com/c"]), true),
        ("", finalizers(&["example.com/a", "example.com/d"]), true),
        ("?fieldManager=kubectl-patch", finalizers(&["example.com/a"]), false),
        ("", finalizers(&[]), false),
    ] {
        assert_eq!(
            is_answered(plane, operator, Method::PATCH, &format!("/kept{query}"), &patch),
            is_sent,
            "{query} {patch}"
        );
    }
}

fn every_way_of_writing_with_kubectl_is_answered(plane: &ControlPlane) {
    let (meter, apply) = (manifest("meter.yaml"), "apply --server-side -f -");
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], volumes: [{name: v, hostPath: {path: /sys/fs/cgroup/cpu}}]}}";
    for (command, input) in [
        ("create --dry-run=server -f -", &*meter),
        (apply, &meter),
        (apply, &meter),
        ("replace -f -", &meter),
        ("label -f - a=b", &meter),
        ("annotate -f - a=b", &meter),
        ("set image -f - *=meter:2", &meter),
        ("rollout restart -f -", &meter),
        ("create -f -", pod),
        ("debug p --image=busybox --profile=general", ""),
    ] {
        let run = plane.kubectl(&Vec::from_iter(command.split(' ')), input).exits(0);
        assert_has(format!("{command}: {}", run.stderr), "Warning: cgroups/v1-host-path");
    }
}

#[test]
fn a_rollout_takes_two_reviews_and_no_person_or_tool_loses_an_answer() {
    let Some((plane, replicas)) = tool("kube-controller-manager").and_then(|_| start("")) else {
        return;
    };
    assert_eq!(reviews_of_a_rollout(&plane, &replicas), 2);
    every_writer_of_the_table_is_left_out_and_no_other(&plane);
    only_updates_that_cannot_change_a_finding_are_left_out(&plane);
    every_way_of_writing_with_kubectl_is_answered(&plane);
}

#[test]
fn all_writes_brings_back_the_controllers_reviews() {
    let Some((plane, replicas)) =
        tool("kube-controller-manager").and_then(|_| start(",webhook.allWrites=true"))
    else {
        return;
    };
    assert!(reviews_of_a_rollout(&plane, &replicas) > 200);
    assert!(is_answered(&plane, ["ana", "staff"], Method::POST, "", &offender("kept")));
    assert!(is_answered(&plane, ["ana", "staff"], Method::PATCH, "/kept", &json!({})));
}
