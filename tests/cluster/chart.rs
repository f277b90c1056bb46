//! The chart, installed by Helm on a real API server.

use std::sync::atomic::{AtomicBool, Ordering};

use reqwest::Method;
use rustix::process::Signal;
use serde_json::json;

use crate::replicas::{self, WEBHOOKS, secret};
use crate::support::chart::{EVERYTHING, helm};
use crate::support::{ControlPlane, Server, assert_has, eventually, probe_variant, run, tool};
use crate::webhook::{dry_run, manifest};

/// With no kubelet, the Job that checks the config would never run.
const NO_JOBS: &str = "--set=checkConfig=false";

pub fn install(flags: &[&str], values: &[&str]) -> Option<ControlPlane> {
    tool("helm")?;
    // The API server reaches the replicas through an ExternalName Service, which it follows only
    // without aggregator routing. It then dials cluster IPs too, so those are taken from the
    // loopback range.
    let routing = ["--enable-aggregator-routing=false", "--service-cluster-ip-range=127.96.0.0/16"];
    let plane = ControlPlane::start(&[&routing, flags].concat())?;
    plane.apply("{apiVersion: v1, kind: Namespace, metadata: {name: foghorn, labels: {pod-security.kubernetes.io/warn: restricted}}}").exits(0);
    assert_eq!(
        helm("install", &[&["--kubeconfig", &plane.kubeconfig, NO_JOBS], values].concat())
            .exits(0)
            .stderr,
        ""
    );
    Some(plane)
}

fn in_namespace(name: &str, namespace: &str) -> String {
    manifest(name).replace("namespace: default", &format!("namespace: {namespace}"))
}

pub fn wait_until_called(plane: &ControlPlane) {
    eventually("the webhook to answer", || {
        dry_run(plane, &manifest("ipvs.yaml"))
            .stderr
            .contains("Warning: kube-proxy/ipvs-mode")
            .then_some(())
    });
}

pub fn requests(replicas: &[Server]) -> u64 {
    let count = |replica: &Server| {
        let metrics = replica.get("/metrics").text().unwrap();
        metrics
            .lines()
            .find_map(|line| {
                line.strip_prefix("foghorn_request_duration_seconds_count ")?.parse::<u64>().ok()
            })
            .unwrap()
    };
    replicas.iter().map(count).sum()
}

#[test]
fn the_first_install_warns_and_an_upgrade_and_uninstall_leave_nothing_that_blocks() {
    let Some(plane) = install(&["--runtime-config=storage.k8s.io/v1beta1=true"], &[]) else {
        return;
    };
    plane.apply(manifest("meter.yaml").replace("meter", "unseen")).exits(0);
    let replicas = replicas::start(&plane, &[]);
    let made = secret(&plane, "tls.crt");
    let endpoints = replicas::route(&plane, &replicas);
    wait_until_called(&plane);

    for namespace in ["default", "kube-system"] {
        assert_has(
            dry_run(&plane, &in_namespace("meter.yaml", namespace)).exits(0).stderr,
            "Warning: cgroups/v1-host-path [1.35]",
        );
    }
    let before = requests(&replicas);
    plane.apply(in_namespace("ipvs.yaml", "foghorn")).exits(0);
    plane.apply("{apiVersion: v1, kind: Secret, metadata: {name: s}}\n---\n{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: l}}").exits(0);
    plane.kubectl(&["auth", "can-i", "get", "pods"], "").exits(0);
    assert_eq!(requests(&replicas), before);

    let label = |label: &str| {
        plane.kubectl(&["label", "--overwrite", "namespace/default", label], "").exits(0)
    };
    let becomes = |expected: fn(i32, &str) -> bool| {
        // Each replica has its own watch, so ask several times.
        eventually("the label to count", || {
            (0..4)
                .map(|_| dry_run(&plane, &manifest("meter.yaml")))
                .all(|run| expected(run.code, &run.stderr))
                .then_some(())
        });
    };
    label("foghorn.dev/enforce=next");
    becomes(|code, stderr| code == 1 && stderr.contains("denied the request"));
    // This API version is off by default, but this cluster has it on.
    dry_run(&plane, "{apiVersion: storage.k8s.io/v1beta1, kind: VolumeAttributesClass, metadata: {name: a}, driverName: example.com, parameters: {a: b}}").exits(0);
    label("foghorn.dev/enforce=off");
    label("foghorn.dev/warn=off");
    becomes(|code, stderr| code == 0 && stderr.is_empty());

    plane.kubectl(&["delete", "service/foghorn", "--namespace=foghorn"], "").exits(0);
    endpoints.lock().unwrap().clear();
    drop(replicas);
    assert_eq!(
        helm("upgrade", &[&["--kubeconfig", &plane.kubeconfig, NO_JOBS], &EVERYTHING[..]].concat())
            .exits(0)
            .stderr,
        ""
    );
    assert_eq!(secret(&plane, "tls.crt"), made);
    assert!(plane.get(WEBHOOKS)["webhooks"][0]["clientConfig"]["caBundle"].is_string());
    eventually("failurePolicy Fail", || {
        dry_run(&plane, &manifest("ipvs.yaml"))
            .stderr
            .contains("failed calling webhook")
            .then_some(())
    });
    dry_run(&plane, &in_namespace("ipvs.yaml", "kube-system")).exits(0);
    dry_run(&plane, "{apiVersion: v1, kind: Node, metadata: {name: worker}}").exits(0);

    let job = &plane.get("/apis/batch/v1/namespaces/foghorn/cronjobs/foghorn-audit")["spec"]["jobTemplate"]
        ["spec"]["template"]["spec"];
    let audit = || run(replicas::command(&plane, job).arg("--format=json"), "").exits(0).findings();
    let found = audit();
    assert_has(json!(found), "unseen");
    let saved = &plane.get("/api/v1/namespaces/foghorn/configmaps/foghorn-plan")["data"];
    assert_has(&saved["plan.txt"], "cgroups/v1-host-path");
    let summary = plane.folder.write("summary.json", saved["summary.json"].as_str().unwrap());
    let metrics = Server::start(&["--audit-summary", &summary]).get("/metrics").text().unwrap();
    assert_has(&metrics, "foghorn_audit_verdict{target=\"1.35\",verdict=\"blocked\"} 1\n");
    assert_has(&metrics, "foghorn_audit_blockers{target=\"1.35\"} 1\n");
    assert_eq!(audit(), found, "the saved plan is no finding of the next audit");

    helm("uninstall", &["--kubeconfig", &plane.kubeconfig]).exits(0);
    eventually("writes to pass", || {
        (dry_run(&plane, &manifest("ipvs.yaml")).code == 0).then_some(())
    });
    let left = plane.kubectl(
        &[
            "get",
            "validatingwebhookconfigurations,clusterroles,roles,secrets",
            "-A",
            "-l",
            "app.kubernetes.io/name=foghorn",
            "-o",
            "name",
        ],
        "",
    );
    assert_eq!(left.exits(0).stdout, "");
}

fn under_load(plane: &ControlPlane, events: impl FnOnce() + Send) {
    let post = |path: &str| plane.request(Method::POST, path);
    crate::support::under_load(post, std::time::Duration::from_millis(10), events);
}

/// Returns whether a new connection to each replica is trusted by the webhook's current `caBundle`.
fn all_are_trusted(plane: &ControlPlane, replicas: &[Server]) -> bool {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let bundle = BASE64_STANDARD
        .decode(plane.get(WEBHOOKS)["webhooks"][0]["clientConfig"]["caBundle"].as_str().unwrap())
        .unwrap();
    replicas.iter().all(|replica| {
        let address: std::net::SocketAddr = replica.address.parse().unwrap();
        let client = crate::support::client(str::from_utf8(&bundle).unwrap())
            .resolve("foghorn.foghorn.svc", address)
            .build()
            .unwrap();
        client
            .post(format!("https://foghorn.foghorn.svc:{}/validate", address.port()))
            .send()
            .is_ok()
    })
}

#[test]
fn no_request_fails_through_rotations_swaps_restarts_and_a_replicas_end() {
    let Some(mut plane) = install(
        &[],
        &["--set=webhook.failurePolicy=Fail,webhook.timeoutSeconds=30,policies.configMaps={mine}"],
    ) else {
        return;
    };
    let mut replicas = replicas::start(
        &plane,
        &[("FOGHORN_CERTIFICATE_SECONDS", "18"), ("FOGHORN_DRAIN_SECONDS", "3")],
    );
    let endpoints = replicas::route(&plane, &replicas);
    wait_until_called(&plane);

    under_load(&plane, || {
        let (certificate, authority) = (secret(&plane, "tls.crt"), secret(&plane, "ca.crt"));
        replicas[0].reloads_after(|| {
            plane.folder.write("policies/0/p.wasm", probe_variant("probe", "mark"))
        });
        plane.folder.write("policies/0/p.wasm", "broken");
        replicas.iter().for_each(|replica| replica.refuses_reload("not WebAssembly"));
        // Kept-alive connections would hide a bad rotation, so keep opening new ones.
        let trusted_until = |event: &str, is_done: &dyn Fn() -> bool| {
            eventually(event, || {
                assert!(all_are_trusted(&plane, &replicas), "while waiting for {event}");
                std::thread::sleep(std::time::Duration::from_millis(200));
                is_done().then_some(())
            });
        };
        trusted_until("a new certificate", &|| secret(&plane, "tls.crt") != certificate);
        trusted_until("a new authority", &|| secret(&plane, "ca.crt") != authority);
        trusted_until("the old authority to go", &|| secret(&plane, "previous-ca.crt").is_empty());
    });

    // The replicas go on answering while there is no API server, and it finds them again.
    let offender = crate::support::review(
        json!({"apiVersion": "kubeproxy.config.k8s.io/v1alpha1", "kind": "KubeProxyConfiguration", "mode": "ipvs"}),
    );
    let direct = crate::support::client("").tls_danger_accept_invalid_certs(true).build().unwrap();
    let restarted = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for replica in
                replicas.iter().cycle().take_while(|_| !restarted.load(Ordering::Relaxed))
            {
                assert_has(
                    direct
                        .post(replica.url("/validate"))
                        .json(&offender)
                        .send()
                        .unwrap()
                        .text()
                        .unwrap(),
                    "[1.35]",
                );
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
        });
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            plane.stop_api_server();
            plane.start_api_server();
        }));
        restarted.store(true, Ordering::Relaxed);
        outcome.unwrap();
    });
    // Certificates this short may have run out meanwhile, or be about to.
    eventually("fresh certificates", || {
        let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
        let is_fresh = |replica: &Server| {
            let metrics = replica.get("/metrics").text().unwrap();
            let expiry = metrics.lines().find_map(|line| {
                line.strip_prefix("foghorn_certificate_expiry_timestamp_seconds ")
            });
            expiry.unwrap().parse::<f64>().unwrap() > now + 8.0
        };
        (replicas.iter().all(is_fresh) && all_are_trusted(&plane, &replicas)).then_some(())
    });
    wait_until_called(&plane);

    under_load(&plane, || {
        let counts = || [0, 1].map(|index| requests(&replicas[index..=index]));
        let before = counts();
        let busy = eventually("a replica in use", || {
            (0..2).find(|&index| counts()[index] > before[index])
        });
        let leaving = &mut replicas[busy];
        // The API server's open connections to a replica last longer than that replica's endpoint.
        leaving.process.signal(Signal::TERM);
        endpoints.lock().unwrap().remove(busy);
        assert_eq!(eventually("the exit", || leaving.process.exit_code()), 0);
    });
}
