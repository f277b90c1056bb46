//! `foghorn audit` against a scripted server.

use std::time::Instant;

use serde_json::{Value, json};

use crate::support::{Reply, Scripted, assert_has, probe_file};

fn offender(name: &str) -> Value {
    let config =
        "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nmode: ipvs\n";
    json!({"metadata": {"name": name, "namespace": "shop", "uid": name}, "data": {"config": config}})
}

fn page(names: &[&str], next: &str) -> Option<Reply> {
    Some(Reply::Json(
        200,
        json!({"metadata": {"continue": next}, "items": names.iter().map(|name| offender(name)).collect::<Value>()}),
    ))
}

/// For a list of ConfigMaps, its continue token.
fn token(path: &str) -> Option<&str> {
    path.starts_with("/api/v1/configmaps?")
        .then(|| path.split_once("continue=").map_or("", |(_, token)| token))
}

/// The objects with findings, leaving out those of the known faults of the scripted server's patch.
fn names(report: &Value) -> Vec<&str> {
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["policy"] != "known-faults")
        .map(|finding| finding["object"]["name"].as_str().unwrap())
        .collect()
}

#[test]
fn every_page_is_read_and_nothing_is_written() {
    let server = Scripted::start(|path, _| match token(path)? {
        "" => page(&["a"], "to/b="),
        "to%2Fb%3D" => page(&[], "c"),
        "c" => page(&["b", "c"], ""),
        other => panic!("unexpected token {other}"),
    });
    let report = server.audit(&[]).exits(0).json();
    assert_eq!((names(&report), &report["targets"]), (vec!["a", "b", "c"], &json!(["1.35"])));
    let requests = server.requests();
    assert!(requests.iter().all(|(request, _)| request.starts_with("GET ")));
    let secrets: Vec<_> =
        requests.iter().filter(|(request, _)| request.contains("/secrets")).collect();
    assert!(
        secrets.len() == 1
            && secrets[0].0.contains("labelSelector=owner%3Dhelm")
            && secrets[0].0.contains("type%3Dhelm.sh"),
        "{secrets:?}"
    );
}

#[test]
fn an_expired_token_loses_no_object_and_repeats_none() {
    for offered in ["", "fresh"] {
        let server = Scripted::start(move |path, before| match (token(path)?, before) {
            ("", 0) if path.ends_with("limit=40") => page(&["a"], "old"),
            ("old", _) => Some(Reply::Json(410, json!({"metadata": {"continue": offered}}))),
            ("fresh", _) => page(&["b"], ""),
            _ => page(&["a", "b"], ""),
        });
        assert_eq!(names(&server.audit(&[]).exits(0).json()), ["a", "b"]);
    }
}

#[test]
fn a_busy_server_is_asked_again_no_sooner_than_it_says() {
    let first = std::sync::OnceLock::new();
    let server = Scripted::start(move |path, _| {
        let waited = token(path).map(|_| first.get_or_init(Instant::now).elapsed())?;
        if waited.as_secs() < 1 { Some(Reply::Busy(1)) } else { page(&["a"], "") }
    });
    assert_eq!(names(&server.audit(&[]).exits(0).json()), ["a"]);
    assert_eq!(
        server.requests().iter().filter(|(request, _)| request.contains("/configmaps?")).count(),
        2
    );
}

#[test]
fn what_was_not_seen_is_listed_and_the_rest_is_still_judged() {
    let group = |name: &str| json!({"versions": [{"groupVersion": format!("{name}/v1")}]});
    let listing =
        |name: &str| json!({"resources": [{"name": name, "kind": "Thing", "verbs": ["list"]}]});
    let server = Scripted::start(move |path, _| match path.split('?').next().unwrap() {
        "/apis" => Some(Reply::Json(
            200,
            json!({"groups": (["dead.io", "slow.io", "busy.io", "odd.io", "gone.io"].map(group))}),
        )),
        "/apis/dead.io/v1" => Some(Reply::Json(503, json!({"message": "service unavailable"}))),
        discovery if discovery.ends_with(".io/v1") => Some(Reply::Json(200, listing("things"))),
        "/apis/slow.io/v1/things" => Some(Reply::Silence),
        "/apis/busy.io/v1/things" => Some(Reply::Busy(0)),
        "/apis/odd.io/v1/things" => Some(Reply::Json(200, json!({}))),
        "/apis/gone.io/v1/things" => Some(Reply::Json(410, json!({}))),
        "/api/v1/nodes" | "/metrics" => Some(Reply::Json(403, json!({"message": "no rights"}))),
        "/api/v1/configmaps" => page(&["a"], ""),
        _ => None,
    });
    let report = server.audit(&["--request-timeout", "3"]).exits(2).json();
    assert_eq!((names(&report), &report["complete"]), (vec!["a"], &json!(false)));
    let causes = [
        "everything in dead.io/v1: 503",
        "things.slow.io: no answer within 3 s",
        "things.busy.io: 429",
        "things.odd.io: the answer is not a list",
        "things.gone.io: 410",
        "nodes: 403 Forbidden: no rights",
        "/metrics: 403",
    ];
    causes.iter().for_each(|cause| assert_has(&report["problems"], cause));
}

#[test]
fn credentials_come_from_an_exec_plugin_and_contexts_are_chosen() {
    let server = Scripted::start(|_, _| None);
    let api_version = "client.authentication.k8s.io/v1";
    let credential = json!({"apiVersion": api_version, "kind": "ExecCredential", "status": {"token": "from-plugin"}});
    server.log_in(json!({"exec": {"apiVersion": api_version, "command": "echo", "args": [credential.to_string()], "interactiveMode": "Never"}}));
    server.audit(&["--context", "scripted"]).exits(0);
    assert!(
        server.requests().iter().all(|(_, authorization)| authorization == "Bearer from-plugin")
    );
    assert_has(server.audit(&["--context", "elsewhere"]).exits(2).stderr, "elsewhere");
}

#[test]
fn probes_read_each_kubelet_and_name_those_that_cannot_be_asked() {
    let node = |name: &str| json!({"metadata": {"name": name, "uid": name}, "status": {"nodeInfo": {"kubeletVersion": "v1.34.3"}}});
    let server = Scripted::start(move |path, _| match path.strip_prefix("/api/v1/nodes")? {
        "/old/proxy/configz" => {
            let config = json!({"failCgroupV1": false, "featureGates": {"UserNamespacesPodSecurityStandards": true}});
            Some(Reply::Json(200, json!({"kubeletconfig": config})))
        }
        "/old/proxy/metrics" => {
            Some(Reply::Text("# HELP kubelet_cgroup_version x\nkubelet_cgroup_version 1\n".into()))
        }
        "/down/proxy/configz" => Some(Reply::Json(503, json!({"message": "no route to host"}))),
        _ => Some(Reply::Json(200, json!({"items": [node("old"), node("down")]}))),
    });
    server.audit(&[]).exits(0);
    let probed = server.audit(&["--probe-nodes"]).exits(2);
    let found: Vec<_> = probed
        .findings()
        .iter()
        .map(|finding| {
            json!([finding["rule"], finding["object"]["name"], finding["levels"]["1.35"]])
        })
        .collect();
    assert_eq!(
        found,
        [
            json!(["components/feature-gate", "old", "error"]),
            json!(["nodes/cgroup-v1", "old", "error"])
        ]
    );
    assert_has(&probed.json()["problems"], "the kubelet of down could not be asked: 503");
    let cgroup = &probed.findings()[1];
    assert_eq!(cgroup["path"], "/status/nodeInfo");
    assert_eq!(
        cgroup["fingerprint"], "a042ccbbb83e28bab57bfdf3cc01f844",
        "as released baselines have it"
    );
}

#[test]
fn a_kubelets_defaults_are_nobodys_settings() {
    let server = Scripted::start(|path, _| {
        let node = |name: &str| json!({"metadata": {"name": name, "uid": name}, "status": {"nodeInfo": {"kubeletVersion": "v1.34.3"}}});
        let mut config = json!({
            "cgroupDriver": "cgroupfs",
            "crashLoopBackOff": {"maxContainerRestartPeriod": "5m0s"},
            "imagePullCredentialsVerificationPolicy": "NeverVerifyPreloadedImages",
            "iptablesDropBit": 15,
            "iptablesMasqueradeBit": 14,
            "streamingConnectionIdleTimeout": "4h0m0s",
        });
        if path.contains("/tuned/") {
            config["iptablesDropBit"] = json!(14);
        }
        Some(match path.strip_prefix("/api/v1/nodes")?.rsplit('/').next()? {
            "configz" => Reply::Json(200, json!({"kubeletconfig": config})),
            "metrics" => Reply::Text("kubelet_cgroup_version 2\n".into()),
            _ => Reply::Json(200, json!({"items": [node("stock"), node("tuned")]})),
        })
    });
    let found: Vec<_> = server
        .audit(&["--probe-nodes", "--target", "1.38"])
        .findings()
        .iter()
        .filter(|finding| finding["object"]["kind"] == "KubeletConfiguration")
        .map(|finding| json!([finding["object"]["name"], finding["path"]]))
        .collect();
    assert_eq!(found, [json!(["tuned", "/iptablesDropBit"])]);
}

#[test]
fn the_servers_count_of_deprecated_requests_is_a_warning() {
    let metric = r#"apiserver_requested_deprecated_apis{group="storage.k8s.io",removed_release="1.37",resource="volumeattributesclasses",subresource="",version="v1beta1"} 1"#;
    let server =
        Scripted::start(move |path, _| (path == "/metrics").then(|| Reply::Text(metric.into())));
    let found = server.audit(&["--target", "1.37"]).exits(0).findings();
    assert_eq!((found.len(), &found[0]["confidence"]), (1, &json!("likely")));
    assert_has(&found[0]["message"], "storage.k8s.io/v1beta1");
}

/// A server that holds probes with these timelines, and has the gate `Gate` on.
pub fn with_probes(timelines: &'static [(&str, &str, &str)]) -> Scripted {
    Scripted::start(move |path, _| {
        let item = |&(namespace, name, timeline): &(&str, &str, &str)| {
            let metadata = json!({"name": name, "namespace": namespace, "labels": {"argocd.argoproj.io/instance": namespace}});
            json!({"metadata": metadata, "spec": {"timeline": timeline}})
        };
        match path.split('?').next().unwrap() {
            "/metrics" => Some(Reply::Text(
                r#"kubernetes_feature_enabled{name="Gate",stage="ALPHA"} 1"#.into(),
            )),
            "/api/v1" => Some(Reply::Json(
                200,
                json!({"resources": [{"name": "probes", "kind": "Probe", "namespaced": true, "verbs": ["list"]}]}),
            )),
            "/api/v1/probes" => Some(Reply::Json(
                200,
                json!({"items": timelines.iter().map(item).collect::<Value>()}),
            )),
            _ => None,
        }
    })
}

#[test]
fn the_plan_puts_each_finding_before_the_step_at_which_it_breaks() {
    let server = with_probes(&[
        ("mail", "a", "1.35 deprecated, 1.37 removed"),
        ("shop", "b", "1.35 removed"),
        ("shop", "c", "1.35 deprecated"),
    ]);
    let report = server.audit(&["--policy", probe_file(), "--target", "current+3"]).exits(1).json();
    let group = |namespace: &str, findings: Value| json!([{"namespace": namespace, "owner": format!("Argo CD application {namespace}"), "findings": findings}]);
    let expected = json!([
        {"from": "1.34", "to": "1.35", "blockers": 1, "groups": group("shop", json!([1, 2]))},
        {"from": "1.35", "to": "1.36", "blockers": 0, "groups": []},
        {"from": "1.36", "to": "1.37", "blockers": 1, "groups": group("mail", json!([0]))},
    ]);
    let mut plan = report["plan"].clone();
    let summaries = Value::from_iter(plan.as_array_mut().unwrap().iter_mut().map(|step| {
        let step = step.as_object_mut().unwrap();
        json!([step.remove("tasks").unwrap()["blockers"], step.remove("waitsOnEarlierSteps")])
    }));
    assert_eq!((plan, summaries), (expected, json!([[1, false], [0, true], [1, false]])));
    for (format, title) in [
        ("text", "== Before upgrading from 1.36 to 1.37: 1 blocker"),
        ("markdown", "  - in: Argo CD application mail: Probe mail/a\n"),
    ] {
        assert_has(
            server
                .audit(&["--policy", probe_file(), "--target", "1.37", "--format", format])
                .exits(1)
                .stdout,
            title,
        );
    }
}

#[test]
fn a_gate_stays_on_only_if_somebody_chose_it() {
    let server = with_probes(&[
        ("a", "chosen", "1.34 available Gate=off"),
        ("a", "default", "1.34 available Gate=on, 1.35 available Gate=off"),
    ]);
    assert_eq!(names(&server.audit(&["--policy", probe_file()]).exits(1).json()), ["default"]);
    assert_eq!(
        names(&server.audit(&["--policy", probe_file(), "--feature", "Gate=false"]).json()),
        ["chosen", "default"]
    );
}

#[test]
fn ignoring_a_rule_on_a_controller_covers_what_it_controls() {
    let server = Scripted::start(|path, _| {
        let (mut parent, mut child) = (offender("parent"), offender("child"));
        parent["metadata"]["annotations"] = json!({"foghorn.dev/ignore": "kube-proxy/*"});
        child["metadata"]["ownerReferences"] =
            json!([{"kind": "ConfigMap", "name": "parent", "uid": "parent", "controller": true}]);
        token(path).map(|_| Reply::Json(200, json!({"items": [child, parent, offender("other")]})))
    });
    let report = server.audit(&[]).exits(0).json();
    assert_eq!((names(&report), &report["summary"]["ignored"]), (vec!["other"], &json!(2)));
}

#[test]
fn the_owner_is_the_manager_that_wrote_the_value() {
    let server = Scripted::start(|path, _| {
        let mut object = offender("shared");
        object["metadata"]["managedFields"] = json!([
            {"manager": "labeller", "apiVersion": "v1", "fieldsV1": {"f:data": {"f:other": {}}}},
            {"manager": "terraform", "apiVersion": "v1", "fieldsV1": {"f:data": {"f:config": {}}}},
        ]);
        token(path).map(|_| Reply::Json(200, json!({"items": [object]})))
    });
    assert_eq!(server.audit(&[]).findings()[0]["owner"], "manager terraform");
}

#[test]
fn a_finding_in_a_helm_release_follows_its_live_object_and_is_a_note_if_that_is_gone() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let server = Scripted::start(|path, _| {
        let stored = ["deployed", "ignored", "deleted"].map(|name| {
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": offender(name)["data"]}).to_string()
        });
        let release =
            BASE64_STANDARD.encode(json!({"manifest": stored.join("\n---\n")}).to_string());
        let labels = json!({"owner": "helm", "status": "deployed", "name": "r", "version": "1"});
        let record = json!({"metadata": {"name": "r.v1", "namespace": "shop", "labels": labels}, "data": {"release": release}});
        let (mut deployed, mut ignored) = (offender("deployed"), offender("ignored"));
        deployed["data"] = json!({});
        deployed["metadata"]["labels"] =
            json!({"helm.toolkit.fluxcd.io/name": "r", "helm.toolkit.fluxcd.io/namespace": "flux"});
        ignored["metadata"]["annotations"] = json!({"foghorn.dev/ignore": "kube-proxy/*"});
        token(path).map(|_| Reply::Json(200, json!({"items": [record, deployed, ignored]})))
    });
    let findings = server.audit(&[]).exits(0).findings();
    let of_ipvs = findings.iter().filter(|finding| finding["rule"] == "kube-proxy/ipvs-mode");
    let seen = of_ipvs.map(|finding| {
        json!([finding["object"]["name"], finding["levels"]["1.35"], finding["owner"]])
    });
    assert_eq!(
        Value::from_iter(seen),
        json!([
            ["deleted", "note", "Helm release shop/r"],
            ["deployed", "warning", "Flux HelmRelease flux/r"]
        ])
    );
}

#[test]
fn a_failed_job_is_history_and_a_running_one_is_not() {
    let server = Scripted::start(|path, _| {
        let job = |name: &str, status: Value| {
            let owners = json!([{"kind": "CronJob", "name": name, "uid": format!("cron-{name}"), "controller": true}]);
            let pod = json!({"nodeSelector": {"beta.kubernetes.io/os": "linux"}, "containers": [{"name": "a"}]});
            json!({"metadata": {"name": "j", "uid": name, "ownerReferences": owners}, "spec": {"template": {"spec": pod}}, "status": status})
        };
        let failed = json!({"conditions": [{"type": "Failed", "status": "True"}]});
        let version = json!({"groupVersion": "batch/v1", "version": "v1"});
        Some(Reply::Json(
            200,
            match path.split('?').next()? {
                "/apis" => {
                    json!({"groups": [{"name": "batch", "versions": [version], "preferredVersion": version}]})
                }
                "/apis/batch/v1" => {
                    json!({"resources": [{"name": "jobs", "kind": "Job", "namespaced": true, "verbs": ["list"]}]})
                }
                "/apis/batch/v1/jobs" => {
                    json!({"items": [job("failed", failed), job("running", json!({"active": 1}))]})
                }
                _ => return None,
            },
        ))
    });
    assert_eq!(names(&server.audit(&[]).exits(0).json()), ["running"]);
}
