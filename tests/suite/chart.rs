//! Tests the objects that the Helm chart renders for different values.

use serde_json::{Value, json};

use crate::support::chart::{EVERYTHING, helm, of_kind, rendered};
use crate::support::{Folder, root, run, tool};

#[test]
fn labels_annotations_and_scheduling_values_reach_every_object_and_pod() {
    let values = [
        "--set=commonLabels.team=a,commonAnnotations.owner=b,podLabels.mesh=false,podAnnotations.note=c",
        "--set=commonLabels.app\\.kubernetes\\.io/name=other,webhook.annotations.own=d,schedulerName=mine,runtimeClassName=safe",
        "--set=affinity.podAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].weight=1,topologySpreadConstraints[0].topologyKey=rack",
        "--set=certificate.source=cert-manager,monitoring.serviceMonitor=true,monitoring.prometheusRule=true",
    ];
    let Some(objects) = rendered(&[&EVERYTHING[..], &values].concat()) else { return };
    for metadata in objects.iter().map(|object| &object["metadata"]) {
        let (labels, annotations) = (&metadata["labels"], &metadata["annotations"]);
        let marks = json!([labels["team"], labels["app.kubernetes.io/name"], annotations["owner"]]);
        assert_eq!(marks, json!(["a", "foghorn", "b"]), "{metadata}");
    }
    let server = &of_kind(&objects, "Deployment")["spec"];
    let jobs = [
        &of_kind(&objects, "Job")["spec"],
        &of_kind(&objects, "CronJob")["spec"]["jobTemplate"]["spec"],
    ];
    for pod in [server, jobs[0], jobs[1]].map(|spec| &spec["template"]) {
        let (metadata, spec) = (&pod["metadata"], &pod["spec"]);
        let given = json!([
            metadata["labels"]["mesh"],
            metadata["annotations"]["note"],
            spec["schedulerName"],
            spec["runtimeClassName"]
        ]);
        assert_eq!(given, json!(["false", "c", "mine", "safe"]));
        assert!(spec["affinity"]["podAffinity"].is_object());
    }
    assert_eq!(
        server["template"]["spec"]["topologySpreadConstraints"],
        json!([{"topologyKey": "rack", "labelSelector": server["selector"]}])
    );
    let annotations =
        &of_kind(&objects, "ValidatingWebhookConfiguration")["metadata"]["annotations"];
    assert_eq!(
        json!([annotations["admissions.enforcer/disabled"], annotations["own"]]),
        json!(["true", "d"])
    );
}

#[test]
fn nothing_is_made_in_kube_system_without_the_right_to_read_the_kubelets_config() {
    for (value, count) in [("true", 2), ("false", 0)] {
        let value = format!("--set=audit.enabled=true,rbac.readKubeletConfig={value}");
        let Some(objects) = rendered(&[&value]) else { return };
        let there =
            objects.iter().filter(|object| object["metadata"]["namespace"] == "kube-system");
        assert_eq!(there.count(), count);
    }
}

#[test]
fn the_check_before_an_upgrade_runs_the_servers_command_on_the_new_config() {
    for (rule, code) in [("ipvs-mode", 0), ("ipvs-mod", 2)] {
        let values = format!(
            "--set=config.rules.kube-proxy/{rule}=warning,config.targets={{next}},audit.enabled=true"
        );
        let Some(objects) = rendered(&[&values]) else { return };
        let (folder, job) = (Folder::new(), of_kind(&objects, "Job"));
        assert_eq!(job["metadata"]["annotations"]["helm.sh/hook"], "pre-upgrade,pre-rollback");
        let pod = &job["spec"]["template"]["spec"];
        let is_mounted = |object: &&Value| {
            object["kind"] == "ConfigMap"
                && object["metadata"]["name"] == pod["volumes"][0]["configMap"]["name"]
        };
        let config = objects.iter().find(is_mounted).unwrap();
        assert_eq!(config["metadata"]["annotations"]["helm.sh/hook-weight"], "-1");
        for (name, text) in config["data"].as_object().unwrap() {
            folder.write(&format!("config/{name}"), text.as_str().unwrap());
        }
        let args = pod["containers"][0]["args"].as_array().unwrap().iter();
        let args =
            Vec::from_iter(args.map(|arg| arg.as_str().unwrap().replace("/etc/foghorn/", "")));
        folder.foghorn(&Vec::from_iter(args.iter().map(String::as_str))).exits(code);
    }
}

/// `helm upgrade --reuse-values` uses the earlier chart's default values instead of this chart's.
#[test]
fn the_first_releases_values_give_what_todays_defaults_do() {
    let Some(_) = tool("helm") else { return };
    let folder = Folder::new();
    run(
        std::process::Command::new("cp")
            .arg("-R")
            .arg(root().join("manifests/chart"))
            .arg(folder.root()),
        "",
    )
    .exits(0);
    folder.write(
        "chart/values.yaml",
        std::fs::read(crate::support::fixture("frozen/values-0.1.0.yaml")).unwrap(),
    );
    let mut old = std::process::Command::new("helm");
    old.args(["template", "foghorn", &folder.path("chart"), "--namespace=foghorn"])
        .args(EVERYTHING);
    assert_eq!(run(&mut old, "").exits(0).stdout, helm("template", &EVERYTHING).exits(0).stdout);
}

#[test]
fn events_are_on_by_default_with_their_right_and_their_side_effects() {
    for (values, is_on) in [(&[][..], true), (&["--set=recordEvents=false"], false)] {
        let Some(objects) = rendered(values) else { return };
        let has = |kind, words| of_kind(&objects, kind).to_string().contains(words);
        let parts = [
            has("Deployment", "--record-events"),
            has("ClusterRole", "events"),
            has("ValidatingWebhookConfiguration", "NoneOnDryRun"),
        ];
        assert_eq!(parts, [is_on; 3]);
    }
}
