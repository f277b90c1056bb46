//! Audits a cluster before, during and after a real upgrade of its API server.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::guide::blocks;
use crate::support::{ControlPlane, assert_has, eventually, tool, tool_in};

const DEPLOYMENTS: &str = "/apis/apps/v1/namespaces/default/deployments";

fn patch(plane: &ControlPlane, path: &str, change: &Value) {
    let request =
        plane.request(Method::PATCH, path).header("content-type", "application/merge-patch+json");
    let response = request.body(change.to_string()).send().unwrap();
    assert!(response.status().is_success(), "{}", response.text().unwrap());
}

fn set_kubelet(plane: &ControlPlane, node: &str, version: &str) {
    let status = json!({"nodeInfo": {"kubeletVersion": version}, "conditions": [{"type": "Ready", "status": "True"}]});
    patch(plane, &format!("/api/v1/nodes/{node}/status"), &json!({"status": status}));
}

/// Applies a Deployment of two replicas, and says how many of them are available.
fn deploy(plane: &ControlPlane, name: &str, image: &str, available: u64) {
    let labels = json!({"app": name});
    let template = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": image}]}});
    let spec = json!({"replicas": 2, "selector": {"matchLabels": labels}, "template": template});
    plane.apply(json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}).to_string()).exits(0);
    let status = json!({"replicas": 2, "readyReplicas": available, "availableReplicas": available});
    patch(plane, &format!("{DEPLOYMENTS}/{name}/status"), &json!({"status": status}));
}

fn add_node_pool(plane: &ControlPlane) {
    for name in ["a", "b", "c"] {
        let metadata = json!({"name": name, "labels": {"karpenter.sh/nodepool": "general"}});
        let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": metadata});
        plane.apply(node.to_string()).exits(0);
        set_kubelet(plane, name, "v1.33.4");
    }
}

#[test]
fn an_audit_shows_the_pools_and_the_outages_since_the_upgrade_began() {
    let Some(previous) = tool_in("FOGHORN_PREVIOUS_ASSETS", "kube-apiserver") else { return };
    let (Some(mut plane), Some(next)) =
        (ControlPlane::start_from(previous, &[]), tool("kube-apiserver"))
    else {
        return;
    };
    add_node_pool(&plane);
    for (name, available) in [("shop", 2), ("moving", 2), ("broken-already", 0)] {
        deploy(&plane, name, "example.com/app:1", available);
    }
    let audit = |plane: &ControlPlane, args: &[&str]| {
        plane.folder.foghorn(
            &[&["audit", "--kubeconfig", &plane.kubeconfig, "--target=1.34"], args].concat(),
        )
    };
    let before = audit(&plane, &["--format=json"]).exits(0);
    assert_eq!(
        (plane.release(), &before.json()["verdicts"]["1.34"]),
        ("1.33".into(), &json!("ready"))
    );
    deploy(&plane, "certs", "quay.io/jetstack/cert-manager-controller:v1.14.5", 2);
    plane.folder.write("before.json", audit(&plane, &["--format=json"]).stdout);

    plane.upgrade_to(next);
    set_kubelet(&plane, "a", "v1.34.3");
    deploy(&plane, "moving", "example.com/app:1", 1);
    deploy(&plane, "certs", "quay.io/jetstack/cert-manager-controller:v1.15.3", 2);
    let during = audit(&plane, &["--since=before.json", "--format=json"]).exits(0).json();
    assert_eq!(during["cluster"]["release"], "1.34");
    assert_eq!(
        (&during["since"]["new"], &during["since"]["done"]),
        (&json!([]), &json!([])),
        "the add-on is half way"
    );
    assert_eq!(during["cluster"]["health"]["newlyUnavailable"], Value::Null);

    deploy(&plane, "certs", "quay.io/jetstack/cert-manager-controller:v1.19.1", 2);
    let since = ["--since=before.json", "--require-verdict=ready"];
    let text = audit(&plane, &since).exits(0).stdout;
    assert_has(
        &text,
        "node pool general: 2 nodes at v1.33.4 and 1 node at v1.34.3 (before: 3 nodes at v1.33.4)",
    );
    assert_has(&text, "0 new, 1 done");

    deploy(&plane, "shop", "example.com/app:1", 0);
    let text = audit(&plane, &since).exits(1).stdout;
    assert_has(&text, "unavailable: Deployment default/shop was available in the earlier report");
    assert_has(&text, "1.34 is at-risk");
    assert!(!text.contains("broken-already") && !text.contains("moving"), "{text}");
}

#[test]
fn an_aggregated_api_that_has_gone_down_is_named() {
    let Some(plane) = ControlPlane::start(&[]) else { return };
    let audit = |args: &[&str]| {
        plane.folder.foghorn(
            &[&["audit", "--kubeconfig", &plane.kubeconfig, "--format=json"], args].concat(),
        )
    };
    // No aggregated API can answer here, so the earlier report is made to say that this one did.
    let mut before = audit(&[]).json();
    before["cluster"]["health"]["available"] = json!(["APIService v1.example.com"]);
    plane.folder.write("before.json", before.to_string());
    let service = json!({"namespace": "default", "name": "missing"});
    let spec = json!({"group": "example.com", "version": "v1", "service": service, "insecureSkipTLSVerify": true, "groupPriorityMinimum": 1, "versionPriority": 1});
    plane.apply(json!({"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "metadata": {"name": "v1.example.com"}, "spec": spec}).to_string()).exits(0);
    eventually("the outage", || {
        let health = audit(&["--since=before.json"]).json()["cluster"]["health"].take();
        (health["newlyUnavailable"] == json!(["APIService v1.example.com"])).then_some(())
    });
}

#[test]
fn a_label_that_kubectl_put_on_every_node_of_a_pool_is_a_risk_for_the_pods_that_select_it() {
    let Some(plane) = ControlPlane::start(&[]) else { return };
    let metadata =
        json!({"name": "a", "labels": {"karpenter.sh/nodepool": "general", "tier": "web"}});
    plane
        .apply(json!({"apiVersion": "v1", "kind": "Node", "metadata": metadata}).to_string())
        .exits(0);
    plane.kubectl(&["label", "node", "a", "disk=ssd"], "").exits(0);
    for (name, selector) in
        [("by-hand", json!({"disk": "ssd"})), ("by-pool", json!({"tier": "web"}))]
    {
        deploy(&plane, name, "example.com/app:1", 2);
        patch(
            &plane,
            &format!("{DEPLOYMENTS}/{name}"),
            &json!({"spec": {"template": {"spec": {"nodeSelector": selector}}}}),
        );
    }
    let findings = plane
        .folder
        .foghorn(&["audit", "--kubeconfig", &plane.kubeconfig, "--format=json"])
        .findings();
    let stranded = findings.iter().filter(|finding| finding["rule"] == "drain/hand-set-label");
    assert_eq!(
        Value::from_iter(stranded.map(|finding| finding["object"]["name"].clone())),
        json!(["by-hand"])
    );
}

#[test]
fn the_guide_to_an_upgrade_shows_what_each_of_its_commands_prints() {
    let Some(previous) = tool_in("FOGHORN_PREVIOUS_ASSETS", "kube-apiserver") else { return };
    let (Some(mut plane), Some(next)) =
        (ControlPlane::start_from(previous, &[]), tool("kube-apiserver"))
    else {
        return;
    };
    let set_budget = |plane: &ControlPlane, max_unavailable: u64| {
        let spec = json!({"maxUnavailable": max_unavailable, "selector": {"matchLabels": {"app": "cart"}}});
        let budget = json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "cart"}, "spec": spec});
        plane.apply(budget.to_string()).exits(0);
    };
    let cert_manager = |version| format!("quay.io/jetstack/cert-manager-controller:{version}");
    for block in blocks("docs/guide-upgrade-a-cluster.md") {
        match &*block.section {
            "1. Get the plan" => {
                add_node_pool(&plane);
                deploy(&plane, "cart", "example.com/cart:1", 2);
                deploy(&plane, "cert-manager", &cert_manager("v1.18.2"), 2);
                set_budget(&plane, 0);
            }
            "3. Work through the tasks" => {
                deploy(&plane, "cert-manager", &cert_manager("v1.20.1"), 2);
                set_budget(&plane, 1);
            }
            "5. Upgrade, and watch" => {
                plane.upgrade_to(next.clone());
                set_kubelet(&plane, "a", "v1.34.3");
                deploy(&plane, "cart", "example.com/cart:1", 0);
            }
            _ => {}
        }
        block.follow(&plane.folder, &[("KUBECONFIG", &plane.kubeconfig)]);
    }
    assert_has(plane.folder.read("plan.md"), "- [ ] ");
    assert_has(plane.folder.read("before.json"), r#""1.34": "ready""#);
}
