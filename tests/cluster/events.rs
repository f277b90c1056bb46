//! The Events that the server records for the writes that it warns about or denies.

use serde_json::{Value, json};

use crate::support::{ControlPlane, Server, assert_has, eventually, review};
use crate::webhook::{dry_run, manifest, register};

fn events(plane: &ControlPlane) -> Vec<Value> {
    let list = plane.get("/api/v1/events?fieldSelector=source%3Dfoghorn");
    list["items"].as_array().unwrap().clone()
}

#[test]
fn a_warned_or_denied_write_gets_one_event_and_a_dry_run_gets_none() {
    let Some(plane) = ControlPlane::start(&[]) else { return };
    let server =
        Server::start(&["--target=1.35", "--record-events", "--kubeconfig", &plane.kubeconfig]);
    register(&plane, &server);
    dry_run(&plane, &manifest("meter.yaml").replace("name: meter", "name: rehearsal")).exits(1);
    for _ in 0..3 {
        plane.apply(manifest("meter.yaml")).exits(1);
    }
    plane.apply(manifest("ipvs.yaml")).exits(0);

    // Events are written in order, so once the last one exists, all the others do too.
    let recorded = eventually("the Events", || {
        Some(events(&plane))
            .filter(|events| events.iter().any(|event| event["reason"] == "UpgradeWarning"))
    });
    let [denial, warning] = ["UpgradeDenial", "UpgradeWarning"]
        .map(|reason| recorded.iter().find(|event| event["reason"] == reason).unwrap());
    assert_eq!(
        (recorded.len(), &denial["involvedObject"]["name"]),
        (2, &json!("meter")),
        "{recorded:?}"
    );
    assert_has(&denial["message"], "cgroups/v1-host-path [1.35]");
    assert!(
        !denial["message"].to_string().contains("/sys/fs/cgroup/memory"),
        "it quotes the object"
    );
    let [namespace, name] =
        ["namespace", "name"].map(|key| warning["involvedObject"][key].as_str().unwrap());
    assert_has(
        plane.kubectl(&["describe", "configmap", "-n", namespace, name], "").stdout,
        "kube-proxy/ipvs-mode",
    );
}

#[test]
fn an_event_that_cannot_be_written_changes_no_answer() {
    let Some(mut plane) = ControlPlane::start(&[]) else { return };
    let server =
        Server::start(&["--target=1.35", "--record-events", "--kubeconfig", &plane.kubeconfig]);
    plane.stop_api_server();
    // These are more than the queue holds.
    for number in 0..150 {
        let job = json!({"apiVersion": "batch/v1beta1", "kind": "CronJob", "metadata": {"name": format!("job-{number}")}});
        assert_has(&server.ask(&review(job))["status"]["message"], "api-versions/object-version");
    }
    server.logs("cannot record an Event");
}
