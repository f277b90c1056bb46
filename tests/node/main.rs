//! The chart under a real kubelet, containerd and kube-proxy. `tests/node/run` starts these.
#![allow(clippy::unwrap_used, reason = "a failure in a helper is a failed test")]

#[path = "../support/mod.rs"]
mod support;

mod guest;

use std::time::Duration;

use guest::{Cluster, slowly};
use serde_json::json;
use support::chart::open_reports;
use support::{assert_has, probe_file, under_load};

/// An audit each minute, until one has run.
const AUDIT: &str = "--set=audit.enabled=true,audit.probeNodes=true,audit.schedule=* * * * *";

/// The plan of the CronJob's first run, once the replicas serve its verdict for 1.35.
fn first_plan(cluster: &Cluster, verdict: &str, blockers: u8) -> String {
    slowly("an audit to succeed", || {
        let job = cluster.kubectl("-n foghorn get cronjob/foghorn-audit -o json").json();
        job["status"]["lastSuccessfulTime"].is_string().then_some(())
    });
    cluster
        .kubectl(r#"-n foghorn patch cronjob/foghorn-audit -p {"spec":{"suspend":true}}"#)
        .exits(0);
    let plan = cluster.key("configmap/foghorn-plan", "plan.txt");
    println!("{plan}");
    let metrics = slowly("its verdict among the metrics", || {
        Some(cluster.admin("/metrics")).filter(|metrics| metrics.contains("foghorn_audit_verdict{"))
    });
    assert_has(&metrics, &format!("foghorn_audit_blockers{{target=\"1.35\"}} {blockers}"));
    assert_has(
        metrics,
        &format!("foghorn_audit_verdict{{target=\"1.35\",verdict=\"{verdict}\"}} 1"),
    );
    plan
}

fn meter() -> String {
    std::fs::read_to_string(support::fixture("cluster/meter.yaml")).unwrap()
}

fn warns_and_then_denies(cluster: &Cluster) {
    slowly("a warning", || {
        let run = cluster.dry_run(&meter());
        (run.code == 0 && run.stderr.contains("Warning: cgroups/v1-host-path [1.35]")).then_some(())
    });
    cluster.kubectl("label namespace/default foghorn.dev/enforce=next").exits(0);
    let denial = slowly("a denial", || Some(cluster.dry_run(&meter())).filter(|run| run.code == 1));
    assert_has(denial.stderr, "denied the request");
    cluster.kubectl("label namespace/default foghorn.dev/enforce-").exits(0);
}

fn takes_up_a_policy_from_a_config_map(cluster: &Cluster) {
    let create =
        format!("-n foghorn create configmap mine --from-file=probe.wasm={}", probe_file());
    cluster.kubectl(&create).exits(0);
    slowly("the new policy", || cluster.admin("/policies").contains("probe/obey").then_some(()));
    let names = json!({"kind": "Probe", "plural": "probes"});
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let versions = json!([{"name": "v1", "served": true, "storage": true, "schema": schema}]);
    let definition = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "probes.example.com"},
        "spec": {"group": "example.com", "scope": "Namespaced", "names": names, "versions": versions},
    });
    cluster.apply(&definition.to_string()).exits(0);
    slowly("its finding", || {
        let probe = "{apiVersion: example.com/v1, kind: Probe, metadata: {name: a}, spec: {}}";
        cluster.dry_run(probe).stderr.contains("probe/obey").then_some(())
    });
}

fn refuses_a_bad_config(cluster: &Cluster) {
    let good = cluster.key("configmap/foghorn", "foghorn.yaml");
    let typo = "--set=config.rules.kube-proxy/ipvs-mod=warning";
    let refused = cluster.helm("upgrade", &["--reuse-values", typo]).exits(1);
    assert_has(refused.stderr, "did you mean `kube-proxy/ipvs-mode`?");
    assert_eq!(cluster.key("configmap/foghorn", "foghorn.yaml"), good);
}

/// Upgrades in a way that replaces every Pod, and waits until the old ones have ended.
fn replaces_the_pods(cluster: &Cluster, round: u8) {
    let mark = format!("--set=podLabels.round=r{round}");
    cluster.helm("upgrade", &["--reuse-values", &mark]).exits(0);
    let old = format!(
        "-n foghorn get pods -o name -l app.kubernetes.io/component=webhook,round!=r{round}"
    );
    slowly("the old Pods to end", || {
        cluster.kubectl(&old).exits(0).stdout.is_empty().then_some(())
    });
}

#[test]
fn on_cgroup_v1_and_ipvs_the_audit_says_so_and_no_review_is_lost_from_install_to_uninstall() {
    let cluster = Cluster::start("v1", "ipvs");
    cluster.apply(&open_reports()).exits(0);
    let values = "--set=webhook.failurePolicy=Fail,webhook.timeoutSeconds=30,policies.configMaps={mine},extraArgs={--certificate-seconds=240}";
    cluster.helm("install", &[AUDIT, values]).exits(0);

    let plan = first_plan(&cluster, "blocked", 1);
    let published = cluster.kubectl("get reports,clusterreports -A -o json").exits(0).stdout;
    for rule in ["nodes/cgroup-v1", "kube-proxy/ipvs-mode"] {
        assert_has(&plan, rule);
        assert_has(&published, rule);
    }
    warns_and_then_denies(&cluster);
    takes_up_a_policy_from_a_config_map(&cluster);

    let writes = under_load(cluster.deployer(), Duration::from_millis(500), || {
        let certificate = cluster.key("secret/foghorn-tls", "tls.crt");
        refuses_a_bad_config(&cluster);
        (1..=2).for_each(|round| replaces_the_pods(&cluster, round));
        slowly("a new certificate", || {
            (cluster.key("secret/foghorn-tls", "tls.crt") != certificate).then_some(())
        });
    });
    println!("{writes} writes, each with its answer");

    cluster.helm("uninstall", &[]).exits(0);
    slowly("writes to pass unseen", || cluster.dry_run(&meter()).stderr.is_empty().then_some(()));
    let get_installed = "get validatingwebhookconfigurations,clusterroles,roles,secrets,configmaps,jobs,pods -A -o name -l app.kubernetes.io/name=foghorn";
    slowly("nothing to be left", || {
        cluster.kubectl(get_installed).exits(0).stdout.is_empty().then_some(())
    });
}

#[test]
fn on_cgroup_v2_and_nftables_the_audit_is_clean_and_both_ip_families_are_answered() {
    let cluster = Cluster::start("v2", "nftables");
    cluster.helm("install", &[AUDIT, "--set=rbac.readKubeletConfig=false"]).exits(0);
    first_plan(&cluster, "ready", 0);
    warns_and_then_denies(&cluster);
    for host in ["127.0.0.1", "[::1]"] {
        let get = format!(
            "nsenter -n -t $(pidof foghorn | xargs -n 1 | sort -n | head -n 1) wget -qO- 'http://{host}:8080/livez'"
        );
        assert_eq!(cluster.script("exec", &[&get]).exits(0).stdout, "ok\n");
    }
}
