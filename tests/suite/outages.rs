//! The server while a policy source or its cluster is broken or changing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering};

use serde_json::json;

use crate::operations::offender;
use crate::support::{
    Folder, Reply, Scripted, Server, assert_has, eventually, probe, probe_object, review,
};

#[test]
fn a_replica_that_starts_with_a_broken_source_serves_the_rest_until_it_is_mended() {
    let folder = Folder::new();
    folder.write("p.wasm", "broken");
    let config =
        folder.write("foghorn.yaml", "policies: {sources: [.]}\nrules: {probe/obey: warning}");
    folder.foghorn(&["serve", "--config", &config]).exits(2);
    let server = Server::start(&["--skip-broken-policies", "--config", &config]);
    assert_has(&server.ask(&offender())["warnings"], "ipvs");
    assert_has(&server.policies()["brokenSources"], "not WebAssembly");
    assert_has(server.get("/metrics").text().unwrap(), "foghorn_broken_sources 1\n");
    server.reloads_after(|| folder.write("p.wasm", probe()));
    assert_has(&server.ask(&review(probe_object(json!({}))))["warnings"], "probe/obey");
}

#[test]
fn a_replica_starts_though_its_config_names_a_policy_that_has_left() {
    let folder = Folder::new();
    let config = folder.write("foghorn.yaml", "rules: {probe/obey: warning}");
    // With no policy source, an unknown name can only be a typo.
    folder.foghorn(&["serve", "--skip-broken-policies", "--config", &config]).exits(2);
    folder
        .foghorn(&["serve", "--skip-broken-policies", "--policy=.", "--feature=Nonesuch=true"])
        .exits(2);
    let server = Server::start(&[
        "--skip-broken-policies",
        "--config",
        &config,
        "--policy",
        &folder.path(""),
    ]);
    assert_has(&server.policies()["brokenSources"], "unknown rule `probe/obey`");
    server.reloads_after(|| folder.write("p.wasm", probe()));
    assert_eq!(server.policies()["brokenSources"], json!([]));
}

#[test]
fn a_reload_does_not_ask_a_registry_that_the_server_does_without() {
    let registry = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let source = format!("oci://{}/policies/probe:1", registry.local_addr().unwrap());
    let (asked, folder) = (Arc::new(AtomicU16::new(0)), Folder::new());
    let counter = asked.clone();
    std::thread::spawn(move || {
        registry.incoming().for_each(|_| _ = counter.fetch_add(1, Ordering::Relaxed))
    });
    let config = folder.write("foghorn.yaml", "");
    let server = Server::start(&[
        "--skip-broken-policies",
        "--poll-seconds=3600",
        "--config",
        &config,
        "--policy",
        &source,
    ]);
    let before = asked.load(Ordering::Relaxed);
    server.reloads_after(|| folder.write("foghorn.yaml", "failOn: never"));
    assert!(before > 0 && asked.load(Ordering::Relaxed) == before);
}

#[test]
fn a_server_follows_a_cluster_whose_metrics_and_watches_fail() {
    let minor = Arc::new(AtomicU16::new(34));
    let release = minor.clone();
    let cluster = Scripted::start(move |path, _| match path {
        "/metrics" => Some(Reply::Json(500, json!({}))),
        "/version" => Some(Reply::Json(
            200,
            json!({"gitVersion": format!("v1.{}.0", release.load(Ordering::Relaxed))}),
        )),
        _ if path.contains("watch=true") => Some(Reply::Busy(30)),
        _ if path.starts_with("/api/v1/namespaces?") => {
            let shop =
                json!({"metadata": {"name": "shop", "labels": {"foghorn.dev/enforce": "off"}}});
            Some(Reply::Json(200, json!({"metadata": {"resourceVersion": "1"}, "items": [shop]})))
        }
        _ => None,
    });
    let config = cluster.folder.write(
        "foghorn.yaml",
        "targets: [{release: next, mode: enforce}, {release: '1.35', mode: warn}]",
    );
    let server = Server::start(&[
        "--kubeconfig",
        &cluster.folder.path("kubeconfig"),
        "--poll-seconds=1",
        "--config",
        &config,
    ]);
    // The label takes away the enforced target, and leaves the warned one of the same release.
    assert_has(&server.ask(&offender())["warnings"], "[1.35]");
    server.logs("the server answers 429");
    minor.store(35, Ordering::Relaxed);
    eventually("the upgrade", || (server.policies()["cluster"] == "1.35").then_some(()));
}

#[test]
fn current_and_next_follow_an_upgrade_and_outlast_an_outage() {
    let (minor, is_down) = (Arc::new(AtomicU16::new(33)), Arc::new(AtomicBool::new(false)));
    let (release, outage) = (minor.clone(), is_down.clone());
    let cluster = Scripted::start(move |path, _| match path {
        _ if outage.load(Ordering::Relaxed) => Some(Reply::Json(500, json!({}))),
        "/version" => Some(Reply::Json(
            200,
            json!({"gitVersion": format!("v1.{}.2-eks-4f2d", release.load(Ordering::Relaxed))}),
        )),
        _ if path.ends_with("/kubelet-config") => {
            Some(Reply::Json(200, json!({"data": {"kubelet": "failCgroupV1: false"}})))
        }
        _ => None,
    });
    let server =
        Server::start(&["--kubeconfig", &cluster.folder.path("kubeconfig"), "--poll-seconds=1"]);
    let targets = || {
        server.policies()["targets"]
            .as_array()
            .unwrap()
            .iter()
            .map(|target| format!("{} {}", target["release"], target["mode"]))
            .collect::<String>()
    };
    assert_eq!(
        (&*targets(), server.ask(&offender())["warnings"].is_null()),
        (r#""1.33" "warn""1.34" "warn""#, true)
    );
    minor.store(34, Ordering::Relaxed);
    eventually("the upgrade", || targets().contains("1.35").then_some(()));
    is_down.store(true, Ordering::Relaxed);
    eventually("the outage", || {
        server.get("/metrics").text().unwrap().contains("foghorn_cluster_reachable 0").then_some(())
    });
    assert_has(&server.ask(&offender())["warnings"], "[1.35]");

    // The cluster's cgroup v1 override turns what would be a denial into a warning.
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "spec": {"volumes": [{"hostPath": {"path": "/sys/fs/cgroup/memory"}}]}});
    let answer = server.ask_at("/validate/next", &review(pod));
    assert_eq!(answer["allowed"], true);
    assert_has(&answer["warnings"], "cgroups/v1-host-path");
}
