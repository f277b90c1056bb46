//! Known faults of patch releases: when they are reported, and which patch a report recommends.

use serde_json::{Value, json};

use crate::admission::outcome;
use crate::support::{Folder, Reply, Scripted, Server, assert_has, check, review};

const STUCK: &str = "known-faults/parallel-statefulset-stuck";

/// A StatefulSet whose rollout can get stuck from 1.35.0 to 1.35.3.
fn parallel(name: &str) -> Value {
    let spec = json!({"podManagementPolicy": "Parallel", "replicas": 3, "template": {"spec": {"containers": [{"name": "a"}]}}});
    json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": name, "namespace": "shop"}, "spec": spec})
}

fn three_files() -> Folder {
    let folder = Folder::new();
    for name in ["a", "b", "c"] {
        folder.write(&format!("{name}.json"), parallel(name).to_string());
    }
    folder
}

#[test]
fn a_fault_that_the_newest_patch_fixes_gives_one_line_and_no_finding() {
    let folder = three_files();
    let args = ["check", ".", "--from=1.34", "--target=1.35"];
    let text = folder.foghorn(&args).exits(0).stdout;
    assert_has(
        &text,
        &format!("Go to 1.35.4 or later: 3 StatefulSets are exposed to {STUCK} in earlier patches"),
    );
    assert_has(&text, "The newest known patch of 1.35 is 1.35.");
    let saved = folder.foghorn(&[&args[..], &["--format=json"]].concat());
    let report = saved.json();
    assert_eq!((&report["findings"], &report["verdicts"]["1.35"]), (&json!([]), &json!("ready")));
    assert_eq!(report["minimumPatch"], json!({"1.35": "1.35.4"}));

    let elsewhere = Folder::new();
    elsewhere.write("report.json", &saved.stdout);
    assert_eq!(elsewhere.foghorn(&["report", "report.json"]).stdout, text);
}

#[test]
fn the_level_follows_the_patch_that_runs_and_the_patch_that_is_named() {
    for (from, target, expected) in [
        ("1.34", "1.35.3", json!(["warning", null, "at-risk"])),
        ("1.34", "1.35.4", json!([null, null, "ready"])),
        ("1.35.1", "1.35.3", json!(["warning", true, "ready"])),
        ("1.35.1", "1.35.4", json!(["note", true, "ready"])),
        // The patch that runs now may be one that has the fix.
        ("1.35", "1.35.3", json!(["warning", null, "at-risk"])),
    ] {
        let report =
            check(parallel("a").to_string(), &["--from", from, "--target", target]).exits(0).json();
        let finding = &report["findings"][0];
        let seen =
            json!([finding["levels"]["1.35"], finding["preexisting"], report["verdicts"]["1.35"]]);
        assert_eq!(seen, expected, "from {from} to {target}");
    }
    let report = check(parallel("a").to_string(), &["--target=1.35.3"]).json();
    assert_has(&report["findings"][0]["message"], "fixed in 1.35.4");
    assert_eq!(
        report["tasks"][0]["title"],
        "Go to 1.35.4 or later, to avoid a known fault in StatefulSet shop/a"
    );
}

#[test]
fn a_fault_that_exposes_everyone_only_raises_the_patch() {
    let report = check("{apiVersion: v1, kind: ConfigMap}", &["--target=1.36.1"]).exits(0).json();
    assert_eq!((&report["findings"], &report["verdicts"]["1.36"]), (&json!([]), &json!("ready")));
    assert_eq!(report["minimumPatch"]["1.36"], "1.36.3");
}

#[test]
fn a_silenced_fault_does_not_raise_the_patch() {
    let folder = three_files();
    let minimum = |config: &str| {
        folder.write("foghorn.yaml", config);
        folder.foghorn(&["check", ".", "--target=1.35", "--format=json"]).json()["minimumPatch"]["1.35"].clone()
    };
    assert_eq!(minimum("{}"), "1.35.4");
    assert_eq!(minimum(&format!("exceptions: [{{rules: [{STUCK}], reason: tested}}]")), "1.35.1");
    assert_eq!(minimum("rules: {known-faults/*: off}"), "1.35.0");
}

#[test]
fn a_fault_of_one_step_is_reported_only_on_the_way_through_that_step() {
    let count = |from, target| {
        let findings =
            check(parallel("a").to_string(), &["--from", from, "--target", target]).findings();
        findings
            .iter()
            .filter(|finding| finding["rule"] == "known-faults/statefulset-restarts-on-upgrade")
            .count()
    };
    assert_eq!(
        [count("1.33", "1.34.1"), count("1.33", "1.34.2"), count("1.34.0", "1.34.1")],
        [1, 0, 0]
    );
}

#[test]
fn a_lasting_change_that_was_backported_is_not_called_fixed() {
    let values = "{apiVersion: helm.cattle.io/v1, kind: HelmChartConfig, metadata: {name: rke2-traefik, namespace: kube-system}, spec: {valuesContent: 'service: {type: LoadBalancer}'}}";
    let report = check(values, &["--from=1.35.5", "--target=1.35"]).json();
    assert_eq!(
        (&report["upgrade"]["platform"], &report["verdicts"]["1.35"]),
        (&json!("rke2"), &json!("at-risk"))
    );
    assert_has(&report["findings"][0]["message"], "as far as is known, in every later release");
}

#[test]
fn admission_warns_only_for_an_affected_patch_and_never_denies() {
    let server = Server::start(&["--target=1.35"]);
    let answer = |path| outcome(&server.ask_at(path, &review(parallel("a")))).to_owned();
    assert_eq!([answer("/validate"), answer("/validate/1.35.2")], ["silent", "warned"]);
}

#[test]
fn an_audit_reports_the_risks_that_openshift_names() {
    let cluster = Scripted::start(|path, _| {
        let update = json!({
            "release": {"version": "4.22.1"},
            "conditions": [{"type": "Recommended", "status": "False", "reason": "StuckRouters"}],
            "risks": [{"name": "StuckRouters", "message": "Routers can get stuck.", "url": "https://example.com/risk"}],
        });
        let status = json!({"desired": {"version": "4.21.3"}, "conditionalUpdates": [update]});
        Some(Reply::Json(
            200,
            match path.split('?').next()? {
                "/apis" => {
                    json!({"groups": [{"versions": [{"groupVersion": "config.openshift.io/v1"}]}]})
                }
                "/apis/config.openshift.io/v1" => {
                    json!({"resources": [{"name": "clusterversions", "kind": "ClusterVersion", "verbs": ["list"], "namespaced": false}]})
                }
                "/apis/config.openshift.io/v1/clusterversions" => {
                    json!({"items": [{"metadata": {"name": "version"}, "status": status}]})
                }
                _ => return None,
            },
        ))
    });
    let report = cluster.audit(&[]).exits(0).json();
    assert_eq!(report["verdicts"]["1.35"], "at-risk");
    assert_has(&report["findings"][0], "StuckRouters");
}
