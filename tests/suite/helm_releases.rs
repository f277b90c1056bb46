//! The revisions that Helm stores, in a cluster and in saved files.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{Reply, Run, Scripted, assert_has, check};

/// Base64 in short lines, as the `base64` command writes it.
fn wrapped(text: &str) -> String {
    let lines = text.as_bytes().chunks(57).map(|line| BASE64_STANDARD.encode(line) + "\n");
    lines.collect()
}

/// Returns a Helm revision whose only object has a removed API version, and is named after the
/// revision.
fn record(name: &str, revision: u32, status: &str) -> Value {
    let object = json!({"apiVersion": "batch/v1beta1", "kind": "CronJob", "metadata": {"name": format!("{name}-{revision}")}});
    let release = json!({"manifest": object.to_string(), "config": {"password": "hush"}});
    let labels =
        json!({"owner": "helm", "name": name, "version": revision.to_string(), "status": status});
    json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": format!("{name}.v{revision}"), "namespace": "shop", "labels": labels},
        "data": {"release": wrapped(&wrapped(&release.to_string()))},
    })
}

fn histories() -> Value {
    let records = [
        record("failed", 10, "failed"),
        record("failed", 9, "failed"),
        record("gone", 1, "superseded"),
        record("gone", 2, "uninstalled"),
        record("live", 1, "superseded"),
        record("live", 2, "deployed"),
        record("live", 3, "failed"),
        record("stale", 1, "superseded"),
    ];
    json!({"apiVersion": "v1", "kind": "List", "items": records})
}

fn names(run: &Run) -> Vec<String> {
    let name = |finding: &Value| finding["object"]["name"].as_str().unwrap().to_owned();
    let mut names: Vec<_> = run.findings().iter().map(name).collect();
    names.sort();
    names
}

#[test]
fn the_revision_that_helm_would_upgrade_from_is_judged() {
    let server = Scripted::start(|path, _| {
        let is_for_all = path.starts_with("/api/v1/secrets?") && !path.contains("status");
        is_for_all.then(|| Reply::Json(200, histories()))
    });
    for run in [server.audit(&[]), check(histories().to_string(), &["--target", "1.35"])] {
        let run = run.exits(1);
        assert_eq!(names(&run), ["failed-10", "live-2", "stale-1"]);
        assert!(!run.stdout.contains("hush"));
    }
}

#[test]
fn a_list_that_breaks_off_does_not_make_an_old_revision_the_last() {
    let server = Scripted::start(|path, _| {
        let first =
            json!({"metadata": {"continue": "more"}, "items": [record("live", 1, "superseded")]});
        let status = if path.contains("continue=") { 500 } else { 200 };
        path.starts_with("/api/v1/secrets?").then_some(Reply::Json(status, first))
    });
    assert!(names(&server.audit(&[]).exits(2)).is_empty());
}

#[test]
fn a_saved_record_that_cannot_be_decoded_is_a_problem() {
    let mut broken = record("live", 1, "deployed");
    broken["data"]["release"] = json!("?");
    let report = check(broken.to_string(), &[]).exits(2).json();
    assert_has(&report["problems"], "Helm release shop/live: its record is not base64");
}

#[test]
fn a_saved_release_is_judged_with_its_other_objects_and_in_its_namespace() {
    let labels = json!({"app": "web"});
    let web = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {"replicas": 1, "template": {"metadata": {"labels": labels}}}});
    let budget = json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "web"}, "spec": {"minAvailable": 1, "selector": {"matchLabels": labels}}});
    let release = json!({"manifest": format!("---\n{web}\n---\n{budget}")});
    let mut saved = record("live", 1, "deployed");
    saved["data"]["release"] = json!(wrapped(&wrapped(&release.to_string())));
    let found = check(saved.to_string(), &[]).findings();
    assert_eq!(
        Vec::from_iter(
            found.iter().map(|finding| json!([finding["rule"], finding["object"]["namespace"]]))
        ),
        [json!(["drain/blocking-budget", "shop"])]
    );
}
