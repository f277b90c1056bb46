//! Several clusters at once, and reports that are shown again from their JSON.

use serde_json::{Value, json};

use crate::support::{Folder, Reply, Scripted, assert_has, free_ports};
use crate::tasks::cluster;

const FORMATS: [&str; 8] =
    ["text", "json", "sarif", "junit", "github", "markdown", "html", "openreports"];

fn kubeconfig(folder: &Folder, servers: &[(&str, &str)]) -> String {
    let clusters =
        servers.iter().map(|(name, url)| json!({"name": name, "cluster": {"server": url}}));
    let contexts =
        servers.iter().map(|(name, _)| json!({"name": name, "context": {"cluster": name}}));
    let config =
        json!({"clusters": Value::from_iter(clusters), "contexts": Value::from_iter(contexts)});
    format!("--kubeconfig={}", folder.write("kubeconfig", config.to_string()))
}

fn rows(report: &Value) -> Value {
    let row = |cluster: &Value| {
        json!([
            cluster["name"],
            cluster["release"],
            cluster["targets"][0],
            cluster["verdict"],
            cluster["blockers"]
        ])
    };
    report["clusters"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn each_cluster_has_a_row_at_its_own_next_release_and_one_that_is_down_stops_no_other() {
    let (a, b, folder) = (cluster("a", 1), cluster("b", 0), Folder::new());
    let old = Scripted::start(|path, _| {
        (path == "/version").then(|| Reply::Json(200, json!({"gitVersion": "v1.30.1"})))
    });
    let [port] = free_ports();
    let down = format!("http://127.0.0.1:{port}");
    let config =
        kubeconfig(&folder, &[("a", &a.url), ("b", &b.url), ("down", &down), ("<i>old", &old.url)]);
    let audit = |args: &[&str]| folder.foghorn(&[&["audit", &config], args].concat());

    let run = audit(&["--all-contexts", "--format=json"]).exits(2);
    assert_eq!(
        rows(&run.json()),
        json!([
            ["<i>old", "1.30", "1.31", "ready", 0],
            ["a", "1.34", "1.35", "blocked", 1],
            ["b", "1.34", "1.35", "blocked", 1],
            ["down", null, null, "unknown", 0],
        ])
    );
    let first = &run.json()["tasks"][0];
    assert_eq!(
        [&first["rule"], &first["clusters"]],
        [&json!("nodes/kubelet-skew"), &json!(["a", "b"])]
    );
    audit(&["--context=a", "--context=<i>old"]).exits(1);
    assert!(audit(&["--context=a", "--format=json"]).json().get("clusters").is_none());

    folder.write("fleet.json", run.stdout);
    for format in FORMATS {
        let live = audit(&["--all-contexts", "--format", format]).exits(2).stdout;
        assert_has(&live, "cannot reach");
        assert_has(&live, "too old for the control plane");
        assert!(
            !["html", "markdown", "junit"].contains(&format) || !live.contains("<i>"),
            "{format}"
        );
        assert_eq!(
            folder.foghorn(&["report", "fleet.json", "--format", format]).exits(2).stdout,
            live
        );
    }
}

#[test]
fn a_saved_report_is_shown_as_it_would_have_been_and_several_make_a_fleet() {
    let (server, folder) = (cluster("a", 3), Folder::new());
    let audit = |format: &str| server.audit(&["--target=1.38", "--format", format]).stdout;
    for name in ["a.json", "b.json"] {
        folder.write(name, audit("json"));
    }
    for format in FORMATS {
        assert_eq!(
            folder.foghorn(&["report", "a.json", "--format", format]).exits(1).stdout,
            audit(format)
        );
    }
    let fleet = folder.foghorn(&["report", "a.json", "b.json", "--format=json"]).exits(1).json();
    assert_eq!(fleet["tasks"][0]["clusters"], json!(["a.json", "b.json"]));
}

#[test]
fn a_report_from_before_there_were_verdicts_opens_and_what_is_no_report_is_named() {
    let folder = Folder::new();
    let finding = json!({
        "rule": "mine/old", "object": {"kind": "Pod", "name": "a\u{1b}[2J"}, "message": "it is old; removed in 1.35",
        "remedy": "Renew it.", "levels": {"1.34": "ok", "1.35": "error"}, "consequences": {"1.35": "removed in 1.35"},
    });
    let old = json!({"schemaVersion": 1, "targets": ["1.34", "1.35"], "findings": [finding], "problems": [], "notices": [], "summary": {"objects": 1}});
    folder.write("a.json", old.to_string());
    let text = folder.foghorn(&["report", "a.json"]).exits(1).stdout;
    for words in
        ["error[mine/old]: it is old\n", r"Pod a\u{1b}[2J", "1.34 is unknown; 1.35 is blocked"]
    {
        assert_has(&text, words);
    }
    for (content, cause) in [
        ("{".into(), "its JSON is malformed at line 1"),
        ("{}".into(), "a.json is not a JSON report"),
        (old.to_string().replace(r#"["1.34","1.35"]"#, "[]"), "`targets` must name releases"),
        (old.to_string().replace("error", "fatal"), "findings[0].levels"),
        (json!({"schemaVersion": 2}).to_string(), "of version 2"),
    ] {
        folder.write("a.json", content);
        assert_has(folder.foghorn(&["report", "a.json"]).exits(2).stderr, cause);
    }
}
