//! Running the server: metrics, logs and certificates.

use serde_json::{Value, json};

use crate::support::{
    Folder, Server, assert_has, client, eventually, foghorn, issued, probe_file, probe_object,
    review,
};

pub fn offender() -> Value {
    review(
        json!({"apiVersion": "kubeproxy.config.k8s.io/v1alpha1", "kind": "KubeProxyConfiguration", "mode": "ipvs"}),
    )
}

pub fn metrics_after_traffic() -> String {
    let folder = Folder::new();
    let summary = json!({"timestamp": 1, "targets": [{"release": "1.35", "verdict": "at-risk", "blockers": 0}]});
    let summary = folder.write("summary.json", summary.to_string());
    let server = Server::start(&["--policy", probe_file(), "--audit-summary", &summary]);
    for review in [
        offender(),
        review(probe_object(json!({"say": "hunter2"}))),
        review(probe_object(json!({"do": "trap"}))),
        review(json!({})),
    ] {
        server.ask(&review);
    }
    server.post("/validate", "nonsense");
    server.logs("not fully checked");
    let log = server.process.output();
    assert!(
        log.contains(r#""uid":"u-1""#)
            && log.contains(r#""rules":"probe/obey""#)
            && !log.contains("hunter2"),
        "{log}"
    );
    server.get("/metrics").text().unwrap()
}

#[test]
fn metrics_count_outcomes_findings_and_failures_and_logs_hold_no_content() {
    let metrics = metrics_after_traffic();
    for (outcome, count) in
        [("allowed", 1), ("warned", 2), ("denied", 1), ("shed", 0), ("invalid", 1)]
    {
        assert_has(&metrics, &format!("foghorn_requests_total{{outcome=\"{outcome}\"}} {count}\n"));
    }
    assert_has(
        &metrics,
        "foghorn_findings_total{rule=\"kube-proxy/ipvs-mode\",level=\"warning\"} 1\n",
    );
    assert_has(&metrics, "foghorn_policy_failures_total{policy=\"probe\"} 1\n");
    assert_has(&metrics, "foghorn_request_duration_seconds_count 5\n");
}

#[test]
fn certificate_files_are_reloaded_and_a_mismatched_pair_is_not() {
    let (folder, (old_ca, [old, old_key]), (new_ca, [new, new_key])) =
        (Folder::new(), issued("127.0.0.1"), issued("127.0.0.1"));
    let files = [
        "serve",
        "--tls-cert",
        &folder.write("tls.crt", old),
        "--tls-key",
        &folder.write("tls.key", old_key),
    ];
    let server = Server::start_with(foghorn().args(files), |_| Some(old_ca.clone()));
    let is_trusted_by = |authority: &str| {
        client(authority).build().unwrap().post(server.url("/validate")).send().is_ok()
    };
    folder.write("tls.crt", new);
    eventually("the mismatch to be logged", || {
        server.process.output().contains("the key does not match the certificate").then_some(())
    });
    assert!(is_trusted_by(&old_ca));
    folder.write("tls.key", new_key);
    eventually("the new certificate", || is_trusted_by(&new_ca).then_some(()));
}

#[test]
fn with_a_client_ca_only_its_clients_are_answered() {
    let (folder, (authority, trusted), (_, untrusted)) =
        (Folder::new(), issued("apiserver"), issued("apiserver"));
    let server = Server::start(&["--client-ca", &folder.write("ca.crt", authority)]);
    let is_answered = |identity: Option<[String; 2]>| {
        let identities =
            identity.map(|pem| reqwest::Identity::from_pem(pem.concat().as_bytes()).unwrap());
        let client = identities
            .into_iter()
            .fold(client(&server.certificate), |client, identity| client.identity(identity));
        client.build().unwrap().post(server.url("/validate")).send().is_ok()
    };
    assert_eq!([Some(trusted), Some(untrusted), None].map(is_answered), [true, false, false]);
}

#[test]
fn everyday_objects_enter_no_sandbox() {
    let server = Server::start(&["--target=1.33,1.34,1.35,1.36,1.37"]);
    let runs = |count: u32| {
        assert_has(
            server.get("/metrics").text().unwrap(),
            &format!("foghorn_policy_runs_total {count}\n"),
        )
    };
    for name in ["pod-create.json", "hpa-create-v1-sent-as-v2.json"] {
        server
            .post(
                "/validate",
                std::fs::read(crate::support::fixture("reviews").join(name)).unwrap(),
            )
            .error_for_status()
            .unwrap();
    }
    let metadata = json!({"name": "kubelet", "labels": {"app": "kube-proxy"}});
    let data = json!({"path": "/var/lib/kubelet/pods --all"});
    server.ask(&review(
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}),
    ));
    runs(0);
    server.ask(&review(json!({"apiVersion": "batch/v1beta1", "kind": "CronJob"})));
    runs(1);
}

#[test]
fn an_audits_summary_is_served_as_it_changes_and_a_missing_or_bad_one_has_no_verdict() {
    let folder = Folder::new();
    let server = Server::start(&["--audit-summary", &folder.path("summary.json")]);
    let audit_lines = || {
        let metrics = server.get("/metrics").text().unwrap();
        let lines = metrics.lines().filter_map(|line| line.strip_prefix("foghorn_audit_"));
        lines.filter(|line| !line.ends_with("} 0")).map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(audit_lines(), ["timestamp_seconds 0"]);
    let target = json!({"release": "1.35\"}", "verdict": "blocked", "blockers": 2});
    folder.write("summary.json", json!({"timestamp": 7, "targets": [target]}).to_string());
    assert_eq!(
        audit_lines(),
        [
            "timestamp_seconds 7",
            r#"verdict{target="1.35%22%7D",verdict="blocked"} 1"#,
            r#"blockers{target="1.35%22%7D"} 2"#
        ]
    );
    folder.write("summary.json", "{");
    assert_eq!(audit_lines(), ["timestamp_seconds 0"]);
    server.logs("cannot read the audit's summary");
}
