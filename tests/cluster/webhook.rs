//! Tests admission through a real API server, as `kubectl` shows it.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::support::{ControlPlane, Folder, Run, Server, assert_has, eventually, fixture, probe};

pub fn manifest(name: &str) -> String {
    std::fs::read_to_string(fixture("cluster").join(name)).unwrap()
}

pub fn define_farms(plane: &ControlPlane) {
    plane.apply(manifest("farm-definition.yaml")).exits(0);
    eventually("the definition", || (plane.kubectl(&["get", "farms"], "").code == 0).then_some(()));
}

pub fn dry_run(plane: &ControlPlane, manifest: &str) -> Run {
    plane.kubectl(&["apply", "--validate=false", "--dry-run=server", "-f", "-"], manifest)
}

/// Registers the server for every write with `failurePolicy: Fail`, and waits until the API server
/// calls it.
pub fn register(plane: &ControlPlane, server: &Server) {
    let webhook = json!({
        "name": "validate.foghorn.dev",
        "clientConfig": {"url": server.url("/validate"), "caBundle": BASE64_STANDARD.encode(&server.certificate)},
        "rules": [{"apiGroups": ["*"], "apiVersions": ["*"], "resources": ["*/*"], "operations": ["*"]}],
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "failurePolicy": "Fail",
    });
    let registration = json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration", "metadata": {"name": "foghorn"}, "webhooks": [webhook]});
    plane.apply(registration.to_string()).exits(0);
    eventually("the webhook to be called", || {
        dry_run(plane, &manifest("ipvs.yaml")).stderr.contains("ipvs").then_some(())
    });
}

#[test]
fn kubectl_shows_the_answer_for_each_target() {
    let Some(plane) = ControlPlane::start(&[]) else { return };
    define_farms(&plane);
    let folder = Folder::new();
    let server = Server::start(&[
        "--config",
        &folder.write("foghorn.yaml", ""),
        "--policy",
        &folder.path(""),
    ]);
    register(&plane, &server);
    let table = [
        ("{release: 1.34}]", [("ipvs", "silent"), ("meter", "silent"), ("farm", "denied")]),
        ("{release: 1.35}]", [("ipvs", "warned"), ("meter", "denied"), ("farm", "denied")]),
        (
            "{release: 1.35}]\nfailOn: warning",
            [("ipvs", "denied"), ("meter", "denied"), ("farm", "denied")],
        ),
        (
            "{release: 1.35, features: {CgroupV1: true, TaintTolerationComparisonOperators: true}}]",
            [("ipvs", "warned"), ("meter", "warned"), ("farm", "silent")],
        ),
    ];
    for (config, expectations) in table {
        server.reloads_after(|| folder.write("foghorn.yaml", format!("targets: [{config}")));
        for (name, expected) in expectations {
            let run = dry_run(&plane, &manifest(&format!("{name}.yaml")));
            let outcome = match run.code {
                0 if run.stderr.is_empty() => "silent",
                0 if run.stderr.starts_with("Warning: ") => "warned",
                1 if run.stderr.contains("\"validate.foghorn.dev\" denied the request") => "denied",
                _ => "failed",
            };
            assert_eq!(outcome, expected, "{name} under {config}: {run:?}");
        }
    }

    let echoed = "{apiVersion: v1, kind: ConfigMap, metadata: {name: echoed, labels: {echo: ''}}}";
    dry_run(&plane, echoed).exits(0);
    server.reloads_after(|| folder.write("probe.wasm", probe()));
    assert_has(plane.apply(echoed).exits(1).stderr, "probe/echo");
}

#[test]
fn an_offender_stored_earlier_can_still_be_scaled_relabelled_released_and_deleted() {
    let Some(plane) = ControlPlane::start(&[]) else { return };
    plane.apply(manifest("meter.yaml")).exits(0);
    let server = Server::start(&["--target", "1.35"]);
    register(&plane, &server);
    assert_has(
        plane
            .apply(
                manifest("meter.yaml")
                    + "        - {name: cpu, hostPath: {path: /sys/fs/cgroup/cpu}}\n",
            )
            .exits(1)
            .stderr,
        "cgroups/v1-host-path",
    );
    let kubectl = |args: &[&str]| plane.kubectl(args, "").exits(0);
    kubectl(&["scale", "deployment/meter", "--replicas=3"]);
    assert_has(
        kubectl(&["label", "deployment/meter", "team=metering"]).stderr,
        "Warning: cgroups/v1-host-path",
    );
    kubectl(&["delete", "deployment/meter", "--wait=false"]);
    kubectl(&[
        "patch",
        "deployment/meter",
        "--type=merge",
        "-p",
        r#"{"metadata": {"finalizers": null}}"#,
    ]);
    assert_has(plane.kubectl(&["get", "deployment/meter"], "").exits(1).stderr, "NotFound");
}
