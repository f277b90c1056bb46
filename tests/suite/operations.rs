//! The server under strain and over time: metrics, logs, overload, certificates and its cluster.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering};

use serde_json::{Value, json};

use crate::support::{
    Folder, Reply, Scripted, Server, assert_has, client, eventually, foghorn, issued, probe,
    probe_file, probe_object, review,
};

fn offender() -> Value {
    review(
        json!({"apiVersion": "kubeproxy.config.k8s.io/v1alpha1", "kind": "KubeProxyConfiguration", "mode": "ipvs"}),
    )
}

pub fn metrics_after_traffic() -> String {
    let server = Server::start(&["--policy", probe_file()]);
    for review in [
        offender(),
        review(probe_object(json!({"say": "hunter2"}))),
        review(probe_object(json!({"do": "trap"}))),
        review(json!({})),
    ] {
        server.ask(&review);
    }
    server.post("/validate", "nonsense");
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
fn a_stuck_policy_starves_neither_the_others_nor_the_probes() {
    let server = Server::start(&["--policy", probe_file()]);
    std::thread::scope(|scope| {
        let stuck: Vec<_> = (0..80)
            .map(|_| scope.spawn(|| server.ask(&review(probe_object(json!({"do": "loop"}))))))
            .collect();
        while stuck.iter().any(|request| !request.is_finished()) {
            assert!(
                server.ask(&offender())["warnings"][0]
                    .as_str()
                    .unwrap()
                    .starts_with("kube-proxy/ipvs-mode")
            );
            assert_eq!(server.get("/readyz").status(), 200);
        }
        let answers: Value =
            stuck.into_iter().map(|request| request.join().unwrap()["warnings"].take()).collect();
        assert_has(answers, "policy probe is overloaded");
    });
}

#[test]
fn idle_connections_and_oversized_bodies_leave_honest_requests_answered() {
    let most = rustix::process::getrlimit(rustix::process::Resource::Nofile).maximum;
    let _ = rustix::process::setrlimit(
        rustix::process::Resource::Nofile,
        rustix::process::Rlimit { current: most, maximum: most },
    );
    let server = Server::start(&[]);
    let _idle: Vec<_> = (0..1000).map(|_| TcpStream::connect(&server.address).unwrap()).collect();
    let huge = bytes::Bytes::from(vec![b' '; 9 << 20]);
    std::thread::scope(|scope| {
        // The server may hang up before the client has finished sending.
        let flood = || {
            (0..20).all(|_| {
                server
                    .client
                    .post(server.url("/validate"))
                    .body(huge.clone())
                    .send()
                    .map_or(true, |answer| answer.status() == 413)
            })
        };
        let floods: Vec<_> = (0..8).map(|_| scope.spawn(flood)).collect();
        (0..100).for_each(|_| assert_has(&server.ask(&offender())["warnings"], "ipvs"));
        assert!(floods.into_iter().all(|flood| flood.join().unwrap()));
    });
}

#[test]
fn large_bodies_past_the_budget_are_shed_by_on_policy_error_and_small_ones_are_not() {
    let folder = Folder::new();
    let server = Server::start(&["--config", &folder.write("foghorn.yaml", "")]);
    let large = review(json!({"kind": "ConfigMap", "data": {"padding": "x".repeat(7 << 20)}}));
    std::thread::scope(|scope| {
        // Nine unfinished bodies of 7 MiB hold nearly all of the 64 MiB.
        let hold = |_| {
            let (body, mut writer) = std::io::pipe().unwrap();
            scope.spawn(|| {
                server
                    .client
                    .post(server.url("/validate?timeout=30s"))
                    .body(reqwest::blocking::Body::new(body))
                    .send()
            });
            writer.write_all(&vec![b' '; 7 << 20]).unwrap();
            writer
        };
        let _held: Vec<_> = (0..9).map(hold).collect();
        eventually("shedding", || {
            server.ask(&large)["warnings"]
                .to_string()
                .contains("Foghorn is overloaded")
                .then_some(())
        });
        assert_has(&server.ask(&offender())["warnings"], "ipvs");
        server.reloads_after(|| folder.write("foghorn.yaml", "onPolicyError: deny"));
        assert_has(&server.ask(&large)["status"], "Foghorn is overloaded");
    });
    eventually("room", || (server.ask(&large)["allowed"] == true).then_some(()));
}

#[test]
fn more_large_reviews_than_cores_take_turns_and_each_is_judged_whole() {
    let server = Server::start(&["--target=1.35", "--fail-on=warning"]);
    let mut create = offender();
    create["request"]["object"]["padding"] = json!("x\n".repeat(100 << 10));
    // An update takes a second turn, for the old object.
    let mut update = create.clone();
    update["request"]["operation"] = json!("UPDATE");
    update["request"]["oldObject"] = create["request"]["object"].clone();
    let cores = std::thread::available_parallelism().unwrap().get();
    std::thread::scope(|scope| {
        for _ in 0..2 * cores.min(16) {
            scope.spawn(|| assert_has(&server.ask(&create)["status"], "ipvs"));
            scope.spawn(|| assert_has(&server.ask(&update)["warnings"], "ipvs"));
        }
    });
}

#[test]
fn headers_may_take_32_kib() {
    let server = Server::start(&[]);
    for (kib, status) in [(31, "200"), (33, "431")] {
        let mut stream = TcpStream::connect(&server.admin).unwrap();
        let head = format!("GET /livez HTTP/1.1\r\nHost: a\r\nPadding: {}", "x".repeat(kib << 10));
        let ending = if status == "200" { "\r\n\r\n" } else { "" };
        stream.write_all((head + ending).as_bytes()).unwrap();
        let mut line = [0; 12];
        stream.read_exact(&mut line).unwrap();
        assert_eq!(str::from_utf8(&line).unwrap(), format!("HTTP/1.1 {status}"));
    }
}

#[test]
fn idle_and_slow_clients_are_hung_up_on() {
    let server = Server::start(&["--idle-seconds=1"]);
    for opening in ["", "GET /livez HTTP/1.1\r\nHost: slow"] {
        let mut stream = TcpStream::connect(&server.admin).unwrap();
        stream.write_all(opening.as_bytes()).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }
    let mut slow = crate::support::tls_stream(&server);
    slow.write_all(
        b"POST /validate?timeout=1s HTTP/1.1\r\nHost: slow\r\nContent-Length: 10\r\n\r\n{",
    )
    .unwrap();
    let mut status = [0; 12];
    slow.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 408");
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
        server.process.output().contains("the key is not that of the certificate").then_some(())
    });
    assert!(is_trusted_by(&old_ca));
    folder.write("tls.key", new_key);
    eventually("the new certificate", || is_trusted_by(&new_ca).then_some(()));
}

#[test]
fn with_a_client_ca_only_its_clients_are_answered() {
    let (folder, (authority, ours), (_, theirs)) =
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
    assert_eq!([Some(ours), Some(theirs), None].map(is_answered), [true, false, false]);
}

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
