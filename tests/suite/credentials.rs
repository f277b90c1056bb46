//! Tests logging in to a cluster, without printing a credential or hanging on a plugin.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{Folder, Run, Scripted, assert_has, foghorn, run};

/// Writes an executable shell script, and returns its path.
pub fn script(folder: &Folder, name: &str, body: &str) -> String {
    let file = folder.write(name, format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(&file, std::fs::Permissions::from_mode(0o755)).unwrap();
    file
}

fn plugin(server: &Scripted, body: &str) -> Value {
    let command = script(&server.folder, "login", body);
    json!({"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": command}})
}

#[track_caller]
fn assert_silent(run: &Run) {
    assert!(!run.stdout.contains("hush") && !run.stderr.contains("hush"), "{run:#?}");
}

#[test]
fn a_token_may_end_in_a_newline() {
    for is_inline in [false, true] {
        let server = Scripted::start(|_, _| None);
        let file = server.folder.write("token", "hush\r\n");
        server.log_in(if is_inline {
            json!({"token": "hush\n"})
        } else {
            json!({"tokenFile": file})
        });
        server.audit(&[]).exits(0);
        assert!(server.requests().iter().all(|(_, login)| login == "Bearer hush"));
    }
}

#[test]
fn a_token_that_cannot_be_sent_costs_a_fleet_only_its_own_cluster() {
    let server = Scripted::start(|_, _| None);
    let mut config: Value = serde_json::from_str(&server.folder.read("kubeconfig")).unwrap();
    config["users"] =
        json!([{"name": "u", "user": {}}, {"name": "bad", "user": {"token": "hush\nhush"}}]);
    let context = json!({"name": "bad", "context": {"cluster": "c", "user": "bad"}});
    config["contexts"].as_array_mut().unwrap().push(context);
    server.folder.write("kubeconfig", config.to_string());
    let run = server.audit(&["--all-contexts"]).exits(2);
    assert_has(&run.json()["clusters"][0]["error"], "the token has a line break");
    assert_eq!(run.json()["clusters"][1]["verdict"], "ready");
    assert_silent(&run);
}

#[test]
fn a_plugin_runs_again_only_when_its_token_has_expired() {
    for (expiry, is_renewed) in [("2999-01-01T00:00:00Z", false), ("2020-01-01T00:00:00Z", true)] {
        let server = Scripted::start(|_, _| None);
        let answer = json!({"status": {"token": "issued", "expirationTimestamp": expiry}});
        let log = server.folder.path("runs");
        server.log_in(plugin(
            &server,
            &format!("echo \"$KUBERNETES_EXEC_INFO\" >>{log}; echo '{answer}'"),
        ));
        server.audit(&[]).exits(0);
        assert!(server.requests().iter().all(|(_, login)| login == "Bearer issued"));
        assert_has(server.folder.read("runs"), r#""interactive":false"#);
        assert_eq!(server.folder.read("runs").lines().count() > 1, is_renewed);
    }
}

#[test]
fn a_plugin_that_fails_is_limited_and_is_quoted_only_with_verbose() {
    let server = Scripted::start(|_, _| None);
    for (body, cause) in [
        ("echo 'token: hush'", "did not print an ExecCredential"),
        ("exec sleep 600", "ran past the time limit of 1 s"),
        ("exec yes hush", "wrote more than the limit of 1 MiB"),
        ("echo hush-out; echo hush-error >&2; exit 3", "failed (exit status: 3"),
    ] {
        server.log_in(plugin(&server, body));
        let run = server.audit(&["--request-timeout=1"]).exits(2);
        assert_has(&run.stderr, cause);
        assert_silent(&run);
    }
    let verbose = server.audit(&["--verbose"]).exits(2);
    assert_has(&verbose.stderr, "hush-error");
    assert!(!verbose.stdout.contains("hush") && !verbose.stderr.contains("hush-out"));
}

#[test]
fn an_error_in_a_kubeconfig_gives_its_place_and_quotes_nothing() {
    let folder = Folder::new();
    let cluster = "clusters: [{name: c, cluster: {server: 'https://127.0.0.1:1'}}]\n\
        contexts: [{name: c, context: {cluster: c, user: u}}]\ncurrent-context: c";
    let key = "LS0tLS1CRUdJTiBodXNoCg=="; // "-----BEGIN hush"
    for (user, cause) in [
        ("    token: hush\n   oops: [".to_owned(), "at line"),
        ("    token: *hush".into(), "at line 4"),
        ("    exec: hush".into(), "at line 4"),
        (
            format!("    client-certificate-data: {key}\n    client-key-data: {key}"),
            "not valid PEM",
        ),
    ] {
        let file =
            folder.write("kubeconfig", format!("users:\n- name: u\n  user:\n{user}\n{cluster}"));
        let run = run(foghorn().args(["audit", "--kubeconfig", &file]), "").exits(2);
        assert_has(&run.stderr, cause);
        assert_silent(&run);
    }
}

#[test]
fn a_server_is_named_without_its_user_and_password() {
    let server = Scripted::start(|_, _| None);
    let config = server.folder.read("kubeconfig").replace("http://", "http://me:hush@");
    server.folder.write("kubeconfig", config);
    let run = server.audit(&[]).exits(0);
    assert_eq!(run.json()["cluster"]["server"], server.url);
    assert_silent(&run);
}
