//! Tests how add-ons are reported: the table, one finding for each installation, and the version to
//! upgrade to.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::admission::outcome;
use crate::support::{Folder, Reply, Scripted, Server, assert_has, check, review, tool};

const CERT_MANAGER: &str = "quay.io/jetstack/cert-manager-controller";

fn deployment(namespace: &str, name: &str, images: &[&str]) -> Value {
    let containers = images.iter().enumerate();
    let containers =
        containers.map(|(at, image)| json!({"name": format!("c{at}"), "image": image}));
    json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name, "namespace": namespace},
        "spec": {"template": {"spec": {"containers": Vec::from_iter(containers)}}},
    })
}

fn cert_manager(version: &str) -> String {
    deployment("certs", "controller", &[&format!("{CERT_MANAGER}:{version}")]).to_string()
}

#[test]
fn a_report_opens_with_the_version_that_each_target_needs() {
    let (targets, day) = ("--target=1.32,1.33,1.35", "--date=2025-06-01");
    let report = check(cert_manager("v1.15.3"), &[targets, day]).exits(0).json();
    let needs = json!({"1.32": "1.15.3", "1.33": "1.17", "1.35": "1.19"});
    assert_eq!(
        report["addons"],
        json!([{"name": "cert-manager", "version": "1.15.3", "range": "1.25 to 1.32", "needs": needs}])
    );
    assert_eq!(report["verdicts"], json!({"1.32": "ready", "1.33": "at-risk", "1.35": "at-risk"}));
    assert_has(&report["findings"][0]["remedy"], "Upgrade to cert-manager 1.19 for 1.33.");

    let folder = Folder::new();
    folder.write("a.json", cert_manager("v1.15.3"));
    for format in ["text", "markdown", "html"] {
        let report = folder.foghorn(&["check", ".", targets, "--format", format]).stdout;
        let place = |words| report.find(words).unwrap_or_else(|| panic!("no {words} in {report}"));
        assert!(place("1.25 to 1.32") < place("cert-manager 1.15.3 does not"), "{report}");
    }
}

#[test]
fn one_that_fits_is_in_the_table_and_is_no_finding() {
    let report = check(cert_manager("v1.19.1"), &["--target=1.35"]).exits(0).json();
    assert_eq!(report["addons"][0]["needs"]["1.35"], "1.19.1");
    assert_eq!((&report["findings"], &report["newestSafe"]), (&json!([]), &json!("1.35")));
}

#[test]
fn one_whose_version_cannot_be_told_is_not_judged() {
    let report = check(cert_manager("latest"), &["--target=1.35"]).exits(0).json();
    assert_eq!(report["addons"][0]["version"], Value::Null);
    assert_has(
        &report["unjudged"][0]["reason"],
        "the version of an add-on could not be determined",
    );
    assert_eq!(report["verdicts"]["1.35"], "unknown");
    // Every known version of this add-on supports the target, so its version does not matter.
    let report = check(running("ghcr.io/stakater/reloader:latest"), &["--target=1.35"]).json();
    assert_eq!(
        (&report["addons"][0]["name"], &report["verdicts"]["1.35"]),
        (&json!("reloader"), &json!("ready"))
    );
}

#[test]
fn from_a_known_release_the_remedy_says_whether_it_can_go_first() {
    for (version, args, advice) in [
        (
            "v1.15.3",
            ["--from=1.32", "--target=1.33"],
            "1.20 first, because it supports both 1.32 and 1.33",
        ),
        (
            "v1.15.3",
            ["--from=1.32", "--target=1.33"],
            "going through 1.16, 1.17, 1.18, 1.19 on the way",
        ),
        ("v1.15.3", ["--from=1.32", "--target=1.36"], "For 1.36, it then needs 1.21."),
        ("v1.21.0", ["--from=1.30", "--target=1.30"], "Go back to cert-manager 1.18 for 1.30."),
    ] {
        let findings =
            check(cert_manager(version), &[&args[..], &["--date=2027-01-02"]].concat()).findings();
        assert_has(&findings[0]["remedy"], advice);
    }
}

#[test]
fn a_version_past_its_end_of_life_is_advised_only_if_no_supported_one_fits() {
    for (day, target, version) in [
        ("2025-06-01", "1.33", "1.17"),
        ("2027-01-02", "1.33", "1.20"),
        ("2027-01-02", "1.28", "1.12"),
    ] {
        let report = check(cert_manager("v1.11.0"), &["--date", day, "--target", target]).json();
        assert_eq!(report["addons"][0]["needs"][target], version, "on {day}");
    }
}

fn running(image: &str) -> String {
    deployment("tools", "manager", &[image]).to_string()
}

#[test]
fn no_version_is_advised_for_a_retired_addon() {
    let report =
        check(running("registry.k8s.io/ingress-nginx/controller:v1.11.3"), &["--target=1.33"])
            .json();
    assert_has(&report["findings"][0]["remedy"], "No known version of ingress-nginx resolves this");
    assert_has(&report["tasks"][0]["title"], "Replace ingress-nginx");
}

#[test]
fn a_version_newer_than_the_table_keeps_the_minimum_and_has_no_data() {
    let report = check(running("ghcr.io/kedacore/keda:2.99.0"), &["--target=1.30,1.35"]).json();
    assert_eq!(report["verdicts"], json!({"1.30": "at-risk", "1.35": "ready"}));
    assert_eq!(report["addons"][0]["noData"], json!(["1.35"]));
}

#[test]
fn operators_that_no_rule_knows_are_named_in_one_line_and_change_no_verdict() {
    let folder = Folder::new();
    folder.write("a.json", running("example.com/acme/widget-operator:1.0.0"));
    folder.write("b.json", cert_manager("v1.19.1"));
    let text =
        folder.foghorn(&["check", ".", "--target=1.35", "--require-verdict=ready"]).exits(0).stdout;
    assert_has(
        text,
        "no support data for 1 other operator, so check with the maintainers: widget-operator.",
    );
}

#[test]
fn an_installation_is_one_finding() {
    let (controller, sidecar) =
        (&*format!("{CERT_MANAGER}:v1.15.3"), "docker.io/istio/proxyv2:1.20.3");
    let objects = [
        deployment("certs", "controller", &[controller, controller]),
        deployment(
            "certs",
            "injector",
            &["mirror.example/jetstack/cert-manager-cainjector:v1.15.3"],
        ),
        deployment("tenant", "controller", &[controller]),
        deployment("blog", "web", &["shop/controller:0.34.1", sidecar]),
        deployment("istio-system", "istiod", &["docker.io/istio/pilot:1.20.3"]),
        deployment("shop", "web", &[sidecar]),
    ];
    let found = check(objects.map(|object| object.to_string()).join("\n---\n"), &["--target=1.35"]);
    let found = found.findings();
    let found = found
        .iter()
        .map(|finding| json!([finding["rule"], finding["object"]["namespace"], finding["count"]]));
    assert_eq!(
        Value::from_iter(found),
        json!([
            ["addons/cert-manager", "certs", 2],
            ["addons/cert-manager", "tenant", 1],
            ["addons/istio", "istio-system", 3]
        ])
    );
}

#[test]
fn a_charts_kube_version_is_judged_at_each_target_and_the_chart_is_still_rendered() {
    let Some(_) = tool("helm") else { return };
    let folder = Folder::new();
    folder.write("Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\nkubeVersion: < 1.25.0-0");
    folder.write("templates/a.yaml", "apiVersion: {{ print \"batch/v1beta1\" }}\nkind: CronJob");
    let report = folder.foghorn(&["check", ".", "--target=1.24,1.25", "--format=json"]).exits(1);
    let found = report.findings();
    let found = found
        .iter()
        .map(|finding| json!([finding["policy"], finding["source"]["line"], finding["levels"]]));
    assert_eq!(
        Value::from_iter(found),
        json!([
            ["addons", 4, {"1.24": "ok", "1.25": "error"}],
            ["api-versions", 1, {"1.24": "warning", "1.25": "error"}]
        ])
    );
}

#[test]
fn a_deployed_release_is_judged_by_its_chart() {
    let server = Scripted::start(|path, _| {
        let chart =
            json!({"name": "cert-manager", "version": "v1.15.3", "kubeVersion": "< 1.35.0-0"});
        let release = json!({"manifest": "", "chart": {"metadata": chart}}).to_string();
        let labels = json!({"owner": "helm", "status": "deployed", "name": "r", "version": "1"});
        let record = json!({
            "metadata": {"name": "r.v1", "namespace": "certs", "labels": labels},
            "data": {"release": BASE64_STANDARD.encode(release)},
        });
        path.starts_with("/api/v1/configmaps?")
            .then(|| Reply::Json(200, json!({"items": [record]})))
    });
    let report = server.audit(&["--target=1.35"]).exits(1);
    let mut rules =
        Vec::from_iter(report.findings().iter().map(|finding| finding["rule"].to_string()));
    rules.sort();
    assert_eq!(rules, [r#""addons/cert-manager""#, r#""addons/kube-version""#]);
    assert_eq!(report.json()["addons"][0]["range"], "1.25 to 1.32");
}

#[test]
fn installing_one_that_breaks_is_denied_and_no_upgrade_is() {
    let server = Server::start(&["--target=1.33"]);
    let strimzi = |version: &str| {
        deployment("kafka", "operator", &[&format!("quay.io/strimzi/operator:{version}")])
    };
    assert_eq!(outcome(&server.ask(&review(strimzi("0.43.0")))), "denied");
    for (old, new, answer) in [
        ("0.42.0", "0.43.0", "warned"),
        ("latest", "0.43.0", "warned"),
        ("0.43.0", "0.47.0", "silent"),
    ] {
        let mut update = review(strimzi(new));
        update["request"]["operation"] = "UPDATE".into();
        update["request"]["oldObject"] = strimzi(old);
        assert_eq!(outcome(&server.ask(&update)), answer, "{old} to {new}");
    }
}

#[test]
fn ordinary_images_enter_no_sandbox() {
    let server = Server::start(&["--target=1.35"]);
    let runs_after = |images: &[&str]| {
        server.ask(&review(deployment("shop", "web", images)));
        server.get("/metrics").text().unwrap()
    };
    let ordinary = ["nginx:1.27", "postgres:16", "ghcr.io/shop/controller:0.34.1"];
    assert_has(runs_after(&ordinary), "foghorn_policy_runs_total 0\n");
    assert_has(runs_after(&[&format!("{CERT_MANAGER}:v1.15.3")]), "foghorn_policy_runs_total 1\n");
}

#[test]
fn explain_prints_the_table_and_its_sources() {
    let manual = Folder::new().foghorn(&["explain", "addons/cert-manager"]).exits(0).stdout;
    for words in ["1.25 to 1.32", "github.com/cert-manager/website", "2026-08-22"] {
        assert_has(&manual, words);
    }
}
