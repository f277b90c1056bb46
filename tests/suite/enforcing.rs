//! Tests exceptions and baselines in enforce mode, and how an operator can preview enforcement.

use serde_json::{Value, json};

use crate::admission::{configured, outcome, request};
use crate::support::{
    Folder, Reply, Scripted, Server, assert_has, check, eventually, probe_file, probe_object,
    review,
};

const EXCEPTIONS: &str = "exceptions:
  - {rules: [probe/*], namespaces: [sh*], names: [p], reason: being replaced, until: 2999-03-01}
  - {rules: [probe/obey], namespaces: [old], reason: was being moved, until: 2020-01-01}";

#[test]
fn an_exception_admits_until_it_expires_and_both_answers_say_so() {
    let (server, _folder) = configured(EXCEPTIONS, &[]);
    let ask = |namespace: &str| server.ask(&request(json!({}), json!({"namespace": namespace})));
    let excepted = ask("shop");
    assert_eq!(outcome(&excepted), "warned");
    assert_has(&excepted["warnings"], "silences 1 finding until 2999-03-01: being replaced");
    assert_has(&excepted["auditAnnotations"]["excepted"], "being replaced");
    assert_eq!(outcome(&ask("other")), "denied");
    assert_has(&ask("old")["status"]["message"], "expired on 2020-01-01");
    server.logs("an exception has expired");
}

#[test]
fn a_check_counts_what_exceptions_silence_and_reports_an_expired_one() {
    let folder = Folder::new();
    let config = format!("--config={}", folder.write("foghorn.yaml", EXCEPTIONS));
    let check_in = |namespace: &str| {
        let mut object = probe_object(json!({}));
        object["metadata"]["namespace"] = namespace.into();
        check(object.to_string(), &[&config, "--policy", probe_file()])
    };
    let report = check_in("shop").exits(0).json();
    assert_eq!(report["summary"]["excepted"], 1);
    assert_has(&report["notices"], "the exception for probe/* silences 1 finding");
    assert_has(&check_in("old").exits(1).json()["notices"], "expired on 2020-01-01");
}

#[test]
fn a_faulty_exception_is_refused_with_its_line() {
    let folder = Folder::new();
    for (entry, cause) in [
        ("{rules: [cgroups/*]}", "missing field `reason`"),
        ("{rules: [cgroups/*], reason: ' '}", "say why"),
        ("{rules: [], reason: a}", "the list is empty"),
        ("{rules: [cgroups/*], reason: a, names: []}", "the list is empty"),
        ("{rules: [cgroup/*], reason: a}", "did you mean `cgroups/*`"),
        ("{rules: [cgroups/*], reason: a, until: 2027-02-30}", "is not a date"),
        ("{rules: [cgroups/*], reason: a, name: [a]}", "did you mean `names`"),
    ] {
        folder.write("foghorn.yaml", format!("exceptions:\n  - {entry}"));
        let complaint = folder.foghorn(&["rules"]).exits(2).stderr;
        assert!(complaint.contains("foghorn.yaml:2:") && complaint.contains(cause), "{complaint}");
    }
}

fn workload(kind: &str, name: &str, paths: &[&str]) -> Value {
    let volume = |path| json!({"hostPath": {"path": format!("/sys/fs/cgroup/{path}")}});
    let volumes: Value = paths.iter().map(volume).collect();
    let pod = json!({"containers": [{"image": "meter"}], "volumes": volumes});
    let (api_version, spec) =
        if kind == "Pod" { ("v1", pod) } else { ("apps/v1", json!({"template": {"spec": pod}})) };
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": "shop"}, "spec": spec})
}

#[test]
fn what_the_baseline_lists_is_never_denied_and_the_file_is_followed() {
    let folder = Folder::new();
    let config = folder.write("etc/foghorn.yaml", "baseline: accepted.json");
    let accept = |object: &Value| {
        check(object.to_string(), &["--config", &config, "--update-baseline"]).exits(0)
    };
    assert_has(folder.foghorn(&["serve", "--config", &config]).exits(2).stderr, "no baseline");
    let meter = workload("Deployment", "meter", &["memory"]);
    accept(&meter);
    let server = Server::start(&["--config", &config]);
    let ask = |object: &Value| outcome(&server.ask(&review(object.clone())));
    assert_has(&server.ask(&review(meter.clone()))["warnings"], "It is in the baseline.");
    let other = workload("Deployment", "other", &["memory"]);
    for (object, expected) in [
        (workload("ReplicaSet", "meter-5d9c", &["memory"]), "warned"),
        (workload("Pod", "meter-5d9c-x7k2p", &["memory"]), "warned"),
        (workload("Deployment", "meter", &["cpu"]), "denied"),
        (workload("Deployment", "meter", &["memory", "memory"]), "denied"),
        (other.clone(), "denied"),
    ] {
        assert_eq!(ask(&object), expected, "{object}");
    }

    // An update may change the message of a finding that is in the baseline.
    let mut update = review(workload("Deployment", "meter", &["memory/"]));
    update["request"]["operation"] = "UPDATE".into();
    update["request"]["oldObject"] = meter.clone();
    assert_eq!(outcome(&server.ask(&update)), "warned");

    server.reloads_after(|| accept(&other));
    assert_eq!((ask(&meter), ask(&other)), ("denied", "warned"));
    folder.write("etc/accepted.json", "{");
    server.refuses_reload("is not a baseline");
    assert_eq!(ask(&other), "warned");
}

fn logged(server: &Server, message: &str, uid: &str) -> Value {
    eventually(message, || {
        let log = server.process.output();
        let mut lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        lines.find(|line| line["message"] == message && line["uid"] == uid)
    })
}

#[test]
fn in_warn_mode_the_log_and_a_metric_say_what_would_be_denied() {
    let (server, _folder) = configured("", &["--mode=warn", "--target=1.30,1.31"]);
    let spec = || json!({"timeline": "1.30 deprecated, 1.31 removed"});
    for fields in [
        json!({"uid": "new"}),
        json!({"uid": "unchanged", "operation": "UPDATE", "oldObject": probe_object(spec())}),
        json!({"uid": "spared", "userInfo": {"username": "system:node:a"}}),
    ] {
        assert_eq!(outcome(&server.ask(&request(spec(), fields))), "warned");
    }
    let line = logged(&server, "findings", "new");
    let keys = ["kind", "namespace", "name", "user", "target", "finding_level", "would_deny"];
    assert_eq!(
        json!(keys.map(|key| &line[key])),
        json!(["Probe", "shop", "p", "admin", "1.31", "error", true])
    );
    for uid in ["unchanged", "spared"] {
        assert_eq!(logged(&server, "findings", uid)["would_deny"], false);
    }
    server.ask_at("/validate/1.999", &request(spec(), json!({})));
    let metrics = server.get("/metrics").text().unwrap();
    let mut series: Vec<_> =
        metrics.lines().filter_map(|line| line.strip_prefix("foghorn_would_deny_total")).collect();
    series.sort_unstable();
    assert_eq!(
        series,
        [r#"{rule="probe/obey",target="1.31"} 1"#, r#"{rule="probe/obey",target="other"} 1"#]
    );
}

#[test]
fn the_log_says_why_a_policy_failed() {
    let (server, _folder) = configured("", &[]);
    for (fault, cause) in [("panic", "the probe gave up"), ("loop", "time"), ("allocate", "memory")]
    {
        server.ask(&request(json!({"do": fault, "amount": 100}), json!({"uid": fault})));
        assert_has(&logged(&server, "not fully checked", fault)["cause"], cause);
    }
}

#[test]
fn a_namespace_label_that_cannot_be_read_gives_the_client_a_warning() {
    let shop = |value: &str| {
        let metadata = json!({"name": "shop", "labels": {"foghorn.dev/enforce": value}});
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
    };
    let cluster = Scripted::start(move |path, _| match path {
        _ if path.contains("watch=true") => Some(Reply::Busy(30)),
        _ if path.starts_with("/api/v1/namespaces?") => Some(Reply::Json(
            200,
            json!({"metadata": {"resourceVersion": "1"}, "items": [shop("true")]}),
        )),
        _ => None,
    });
    let server = Server::start(&["--kubeconfig", &cluster.folder.path("kubeconfig")]);
    let warnings = |object| server.ask(&review(object))["warnings"].clone();
    assert_has(
        warnings(probe_object(json!({}))),
        "the label foghorn.dev/enforce of the namespace shop is ignored: `true` is not a release",
    );
    assert_has(warnings(shop("nxet")), "`nxet` is not a release");
    assert_eq!(warnings(shop("next")), Value::Null);
}
