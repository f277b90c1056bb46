//! Tests that enforce mode never blocks a repair that is made with kubectl or Helm.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{ControlPlane, Folder, Run, Server, assert_has, eventually, run, tool};
use crate::webhook::register;

fn workload(kind: &str, name: &str, annotations: Value, pod: Value) -> Value {
    let labels = json!({"app": name});
    let template = json!({"metadata": {"labels": labels, "annotations": annotations}, "spec": pod});
    let spec = json!({"selector": {"matchLabels": labels}, "template": template});
    json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec})
}

fn mounting(path: &str) -> Value {
    let volumes = json!([{"name": "cgroup", "hostPath": {"path": path}}]);
    json!({"containers": [{"name": "meter", "image": "meter"}], "volumes": volumes})
}

fn meter(name: &str, path: &str) -> String {
    workload("Deployment", name, json!({}), mounting(path)).to_string()
}

const OLD: &str = "/sys/fs/cgroup/memory";
const NEW: &str = "/sys/fs/cgroup";

#[track_caller]
fn is_warned(run: Run, rule: &str) {
    assert_has(run.exits(0).stderr, &format!("Warning: {rule}"));
}

#[test]
fn steps_towards_a_repair_and_objects_with_an_owner_are_only_warned() {
    let Some(plane) = ControlPlane::start(&[]) else { return };
    let proxy = |version: &str| {
        let container =
            json!({"name": "proxy", "image": format!("registry.k8s.io/kube-proxy:{version}")});
        workload("DaemonSet", "kube-proxy", json!({}), json!({"containers": [container]}))
            .to_string()
    };
    let confined = |name: &str| {
        let key = format!("container.seccomp.security.alpha.kubernetes.io/{name}");
        let pod = json!({"containers": [{"name": name, "image": "app"}]});
        workload("Deployment", "confined", json!({key: "localhost/app.json"}), pod).to_string()
    };
    let mut pod = mounting(OLD);
    pod["restartPolicy"] = "Never".into();
    let spec = json!({"schedule": "@daily", "jobTemplate": {"spec": {"template": {"spec": pod}}}});
    let nightly = json!({"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": "nightly"}, "spec": spec});
    for object in [proxy("v1.32.3"), confined("app"), meter("meter", OLD), nightly.to_string()] {
        plane.apply(object).exits(0);
    }
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let definition = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "kubeadmconfigs.bootstrap.cluster.x-k8s.io"},
        "spec": {
            "group": "bootstrap.cluster.x-k8s.io",
            "scope": "Namespaced",
            "names": {"kind": "KubeadmConfig", "plural": "kubeadmconfigs"},
            "versions": [{"name": "v1beta1", "served": true, "storage": true, "schema": schema}],
        },
    });
    plane.apply(definition.to_string()).exits(0);
    let server = Server::start(&["--target", "1.37"]);
    register(&plane, &server);

    is_warned(plane.apply(proxy("v1.33.4")), "nodes/kube-proxy-skew");
    is_warned(plane.apply(confined("renamed")), "fields/security-annotation");
    is_warned(plane.apply(meter("meter", &format!("{OLD}/"))), "cgroups/v1-host-path");
    let by_hand = plane.kubectl(&["create", "job", "now", "--from=cronjob/nightly"], "");
    is_warned(by_hand, "cgroups/v1-host-path");

    let mut made: Value = meter("made", OLD).parse().unwrap();
    assert_has(
        plane.apply(made.to_string()).exits(1).stderr,
        "More about cgroups/v1-host-path: https://kubernetes.io/",
    );
    made["metadata"]["ownerReferences"] =
        json!([{"apiVersion": "example.com/v1", "kind": "Farm", "name": "a", "uid": "1"}]);
    is_warned(plane.apply(made.to_string()), "cgroups/v1-host-path");

    let flags = json!({"kubeletExtraArgs": {"network-plugin": "cni"}});
    let spec = json!({"joinConfiguration": {"nodeRegistration": flags}});
    let other_cluster = json!({"apiVersion": "bootstrap.cluster.x-k8s.io/v1beta1", "kind": "KubeadmConfig", "metadata": {"name": "workers"}, "spec": spec});
    eventually("the kind", || {
        (plane.kubectl(&["get", "kubeadmconfigs"], "").code == 0).then_some(())
    });
    is_warned(plane.apply(other_cluster.to_string()), "components/flag");
    crate::support::check(other_cluster.to_string(), &["--target=1.37"]).exits(1);
    let audit = ["audit", "--kubeconfig", &plane.kubeconfig, "--target=1.35", "--format=json"];
    let findings = plane.folder.foghorn(&audit).findings();
    let audited = findings.iter().find(|finding| finding["object"]["kind"] == "KubeadmConfig");
    assert_eq!(audited.unwrap()["levels"]["1.35"], "warning");
}

#[test]
fn what_an_audit_put_in_the_baseline_can_be_replaced_rolled_back_and_restored() {
    let (Some(helm), Some(plane)) = (tool("helm"), ControlPlane::start(&[])) else { return };
    let folder = Folder::new();
    folder.write("chart/Chart.yaml", "{apiVersion: v2, name: agent, version: 1.0.0}");
    folder.write("chart/templates/agent.yaml", meter("agent", "{{ .Values.path }}"));
    let helm = |args: &[&str]| {
        let mut helm = Command::new(&helm);
        run(helm.current_dir(folder.root()).env("KUBECONFIG", &plane.kubeconfig).args(args), "")
    };
    let (old, new) = (format!("--set=path={OLD}"), format!("--set=path={NEW}"));
    let agents_path = || {
        let agent = plane.get("/apis/apps/v1/namespaces/default/deployments/agent");
        agent["spec"]["template"]["spec"]["volumes"][0]["hostPath"]["path"].clone()
    };
    helm(&["install", "agent", "./chart", &old]).exits(0);
    plane.apply(meter("meter", OLD)).exits(0);

    let baseline = format!("--baseline={}", folder.path("baseline.json"));
    // At the audit's own target there is no finding yet.
    let audit = ["audit", "--kubeconfig", &plane.kubeconfig, "--target=1.30", &baseline];
    folder.foghorn(&[&audit[..], &["--update-baseline"]].concat()).exits(0);
    let server = Server::start(&["--target=1.35", &baseline]);
    register(&plane, &server);
    plane.apply(meter("newcomer", OLD)).exits(1);

    let replaced = plane.kubectl(&["replace", "--force", "-f", "-"], meter("meter", OLD));
    is_warned(replaced, "cgroups/v1-host-path");

    helm(&["upgrade", "agent", "./chart", &new]).exits(0);
    assert_eq!(agents_path(), NEW);
    helm(&["rollback", "agent", "1"]).exits(0);
    assert_eq!(agents_path(), OLD);

    // No controller runs, so the Deployment never becomes ready, and Helm rolls back.
    helm(&["upgrade", "agent", "./chart", &new, "--atomic", "--timeout=2s"]).exits(1);
    assert_eq!(agents_path(), OLD);

    let mut backup = plane.get("/apis/apps/v1/namespaces/default/deployments/meter");
    backup["metadata"] = json!({"name": "meter"});
    plane.kubectl(&["delete", "deployment/meter"], "").exits(0);
    is_warned(plane.kubectl(&["create", "-f", "-"], backup.to_string()), "cgroups/v1-host-path");
}
