//! Audits real API servers that hold objects with findings.

use std::process::Command;

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{
    ControlPlane, Run, Server, assert_has, check, eventually, review, run, tool, tool_in,
};
use crate::webhook::{define_farms, manifest};

fn audit(plane: &ControlPlane, kubeconfig: &str, args: &[&str]) -> Run {
    plane.folder.foghorn(&[&["audit", "--format=json", "--kubeconfig", kubeconfig], args].concat())
}

/// `RULE KIND/NAME LEVEL COUNT OWNER` for each error and warning at the last target.
fn lines(report: &Value) -> Vec<String> {
    let line = |finding: &Value| {
        let level = finding["levels"].as_object().unwrap().values().next_back().unwrap();
        let object = &finding["object"];
        format!(
            "{} {}/{} {level} {} {}",
            finding["rule"], object["kind"], object["name"], finding["count"], finding["owner"]
        )
        .replace('"', "")
    };
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .filter(|line| !line.contains(" note ") && !line.contains(" ok "))
        .collect()
}

fn create(plane: &ControlPlane, path: &str, manager: &str, object: &Value) -> Value {
    let response = plane
        .request(Method::POST, &format!("{path}?fieldManager={manager}"))
        .json(object)
        .send()
        .unwrap();
    assert!(response.status().is_success(), "{}", response.text().unwrap());
    response.json().unwrap()
}

/// The Deployment `meter`, with what its controllers would make: a ReplicaSet and its Pods, and an old ReplicaSet.
fn seed_workload(plane: &ControlPlane, pods: usize) {
    plane.apply(manifest("meter.yaml")).exits(0);
    let deployment = plane.get("/apis/apps/v1/namespaces/default/deployments/meter");
    let child = |name: String, owner: &Value| {
        let reference = json!({"apiVersion": "apps/v1", "kind": owner["kind"], "name": owner["metadata"]["name"], "uid": owner["metadata"]["uid"], "controller": true});
        json!({"name": name, "ownerReferences": [reference]})
    };
    let [_, current] = [0, pods].map(|replicas| {
        let spec = json!({"replicas": replicas, "selector": deployment["spec"]["selector"], "template": deployment["spec"]["template"]});
        let set = json!({"metadata": child(format!("meter-{replicas}"), &deployment), "spec": spec});
        create(plane, "/apis/apps/v1/namespaces/default/replicasets", "kube-controller-manager", &set)
    });
    for index in 0..pods {
        let pod = json!({"metadata": child(format!("meter-{index}"), &current), "spec": deployment["spec"]["template"]["spec"]});
        create(plane, "/api/v1/namespaces/default/pods", "kube-controller-manager", &pod);
    }
}

/// Fills a cluster and audits it. `dying` is an object that this server accepts but 1.37 does not.
fn finds_each_offender_once(plane: &ControlPlane, pods: usize, collection: &str, dying: Value) {
    let Some(helm) = tool("helm") else { return };
    let to_1_37 = || audit(plane, &plane.kubeconfig, &["--target=1.37"]);
    assert_eq!(lines(&to_1_37().exits(0).json()), [""; 0], "an empty cluster");

    define_farms(plane);
    for name in ["ipvs.yaml", "farm.yaml"] {
        plane.apply(manifest(name)).exits(0);
    }
    seed_workload(plane, pods);
    let info =
        json!({"kubeletVersion": "v1.37.0", "containerRuntimeVersion": "containerd://1.7.20"});
    create(
        plane,
        "/api/v1/nodes",
        "kubelet",
        &json!({"metadata": {"name": "worker", "labels": {"beta.kubernetes.io/os": "linux"}}, "status": {"nodeInfo": info}}),
    );
    let named = |name: &str| {
        let mut object = dying.clone();
        object["metadata"] = json!({"name": name});
        object
    };
    create(plane, collection, "old-client", &named("by-client"));
    plane.folder.write("chart/Chart.yaml", "{apiVersion: v2, name: mail, version: 1.0.0}");
    plane.folder.write("chart/templates/dying.yaml", named("by-helm").to_string());
    for _revision in 1..=2 {
        run(
            Command::new(&helm).args([
                "upgrade",
                "--install",
                "mail",
                &plane.folder.path("chart"),
                "--kubeconfig",
                &plane.kubeconfig,
            ]),
            "",
        )
        .exits(0);
    }

    let (report, kind) = (to_1_37().exits(1).json(), dying["kind"].as_str().unwrap());
    let mut found = lines(&report);
    // This finding comes from the server's count of requests, so it names no object.
    assert_eq!(
        found.extract_if(.., |line| line.contains("/null warning 1 null")).count(),
        1,
        "{report:#}"
    );
    found.sort();
    let expected = [
        format!("api-versions/object-version {kind}/by-client warning 1 manager old-client"),
        format!("api-versions/object-version {kind}/by-helm error 1 Helm release default/mail"),
        format!(
            "cgroups/v1-host-path Deployment/meter error {} manager kubectl-client-side-apply",
            pods + 2
        ),
        "kube-proxy/ipvs-mode ConfigMap/kube-proxy warning 1 manager kubectl-client-side-apply"
            .into(),
        "nodes/containerd-1 Node/worker warning 1 null".into(),
        "tolerations/comparison-operator Farm/nightly error 1 manager kubectl-client-side-apply"
            .into(),
    ];
    assert_eq!(found, expected);
}

#[test]
fn on_1_34_each_offender_is_found_once() {
    let flags = ["--runtime-config=storage.k8s.io/v1beta1=true"];
    let Some(plane) = ControlPlane::start(&flags) else { return };
    let class = json!({"apiVersion": "storage.k8s.io/v1beta1", "kind": "VolumeAttributesClass", "driverName": "example.com", "parameters": {"tier": "a"}});
    finds_each_offender_once(
        &plane,
        500,
        "/apis/storage.k8s.io/v1beta1/volumeattributesclasses",
        class,
    );
}

#[test]
fn on_1_24_each_offender_is_found_once() {
    let Some(plane) = tool_in("FOGHORN_OLD_ASSETS", "kube-apiserver")
        .and_then(|old| ControlPlane::start_from(old, &[]))
    else {
        return;
    };
    assert_eq!(plane.release(), "1.24");
    let budget = json!({"apiVersion": "policy/v1beta1", "kind": "PodDisruptionBudget", "spec": {"minAvailable": 1, "selector": {"matchLabels": {"a": "b"}}}});
    finds_each_offender_once(
        &plane,
        3,
        "/apis/policy/v1beta1/namespaces/default/poddisruptionbudgets",
        budget,
    );
}

#[test]
fn audit_check_and_the_webhook_agree_and_a_namespace_needs_only_its_own_rights() {
    let Some(plane) = ControlPlane::start(&[]) else { return };
    define_farms(&plane);
    let manifests = ["ipvs.yaml", "meter.yaml", "farm.yaml"].map(manifest).join("---\n");
    plane.apply(&manifests).exits(0);
    let kubectl = |line: &str| plane.kubectl(&line.split(' ').collect::<Vec<_>>(), "").exits(0);
    kubectl("create serviceaccount reader");
    plane.apply("{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}, rules: [{apiGroups: ['*'], resources: ['*'], verbs: [list]}]}").exits(0);
    kubectl("create rolebinding reader --role=reader --serviceaccount=default:reader");
    let reader = plane.kubeconfig_for("reader", kubectl("create token reader").stdout.trim());

    let verdicts = |run: Run| {
        let mut findings: Vec<_> = run
            .findings()
            .iter()
            // Only an audit knows the patch that runs now, and so its faults.
            .filter(|finding| finding["preexisting"] != true)
            .map(|finding| {
                json!([finding["rule"], finding["path"], finding["levels"], finding["message"]])
            })
            .collect();
        findings.sort_by_key(Value::to_string);
        findings
    };
    let from_files = verdicts(check(&manifests, &["--target=1.35"]));
    assert_eq!(from_files.len(), 3);
    assert_eq!(verdicts(audit(&plane, &reader, &["-n", "default"]).exits(1)), from_files);
    assert_has(
        &audit(&plane, &reader, &[]).exits(2).json()["problems"],
        "not seen: deployments.apps: 403 Forbidden",
    );
    assert_has(
        &audit(&plane, &plane.kubeconfig, &["-n", "defualt"]).exits(2).json()["problems"],
        "there is no namespace defualt",
    );

    let server = Server::start(&["--target=1.35"]);
    let stored = kubectl("get configmap/kube-proxy deployment/meter farm/nightly -o json").json();
    let answers: Vec<_> = stored["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|object| server.ask(&review(object.clone())))
        .collect();
    let field =
        |key: &str| answers.iter().map(|answer| answer[key].to_string()).collect::<String>();
    for verdict in &from_files {
        let answer = field(if verdict[2]["1.35"] == "error" { "status" } else { "warnings" });
        // An answer names its release once, at the start, and then refers back to it.
        assert_has(answer.replace("that release", "1.35"), verdict[3].as_str().unwrap());
    }
    assert_eq!(
        (field("status") + &field("warnings")).matches(" [1.35]: ").count(),
        from_files.len()
    );
}

#[test]
fn published_reports_follow_the_findings_and_stale_ones_are_pruned() {
    let Some(plane) = ControlPlane::start(&[]) else { return };
    let publish = || audit(&plane, &plane.kubeconfig, &["--publish", "--fail-on=never"]);
    assert_has(
        &publish().exits(2).json()["problems"],
        "CustomResourceDefinitions (openreports.io) are not installed",
    );
    audit(&plane, &plane.kubeconfig, &["--publish=if-installed"]).exits(0);
    plane.apply(crate::support::chart::open_reports()).exits(0);
    let reports =
        || plane.kubectl(&["get", "reports,clusterreports", "--all-namespaces", "-o", "json"], "");
    eventually("the definitions", || (reports().code == 0).then_some(()));
    plane.apply("{apiVersion: openreports.io/v1alpha1, kind: ClusterReport, metadata: {name: another-tools}}").exits(0);
    plane.apply(manifest("ipvs.yaml")).exits(0);
    plane.folder.write("foghorn.yaml", "rules: {known-faults/*: off}");

    publish().exits(0);
    let report = reports().json()["items"][0].take();
    assert_eq!(
        (&report["metadata"]["namespace"], &report["summary"]["warn"]),
        (&json!("default"), &json!(1))
    );
    assert_eq!(report["results"][0]["resources"][0]["name"], "kube-proxy");
    plane.kubectl(&["delete", "configmap", "kube-proxy"], "").exits(0);
    publish().exits(0);
    let left = reports().json()["items"].take();
    assert_eq!(
        (left.as_array().unwrap().len(), &left[0]["metadata"]["name"]),
        (1, &json!("another-tools"))
    );
}

#[test]
fn a_fleet_of_two_releases_is_audited_each_at_its_own_next() {
    let Some(old) = tool_in("FOGHORN_OLD_ASSETS", "kube-apiserver") else { return };
    let Some(mut old) = ControlPlane::start_from(old, &[]) else { return };
    old.make_room();
    let Some(new) = ControlPlane::start(&[]) else { return };
    let job = json!({"template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]}}});
    let cron = json!({"apiVersion": "batch/v1beta1", "kind": "CronJob", "metadata": {"name": "a"}, "spec": {"schedule": "@daily", "jobTemplate": {"spec": job}}});
    old.apply(cron.to_string()).exits(0);
    let mut config = json!({});
    let both = |entry: &dyn Fn(&str, &ControlPlane) -> Value| {
        json!([entry("new", &new), entry("old", &old)])
    };
    config["clusters"] = both(
        &|name, plane| json!({"name": name, "cluster": {"server": plane.url, "certificate-authority": plane.folder.path("ca.crt")}}),
    );
    config["contexts"] =
        both(&|name, _| json!({"name": name, "context": {"cluster": name, "user": "admin"}}));
    config["users"] = json!([{"name": "admin", "user": {"token": "admin-token"}}]);
    let kubeconfig = new.folder.write("fleet", config.to_string());

    let report = audit(&new, &kubeconfig, &["--all-contexts"]).exits(0).json();
    let [first, second] = [0, 1].map(|at| &report["clusters"][at]);
    assert_eq!([&first["release"], &first["verdict"]], [&new.release(), "ready"]);
    assert_eq!([&second["targets"][0], &second["verdict"]], ["1.25", "at-risk"]);
    assert_eq!(report["tasks"][0]["clusters"], json!(["old"]));
    assert_eq!(report["tasks"][0]["title"], "Move the clients of cronjobs to batch/v1");
}
