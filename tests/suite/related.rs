//! Rules that need other objects: what they are given, from files and from a cluster.

use serde_json::{Value, json};

use crate::admission::outcome;
use crate::support::{
    Folder, Reply, Run, Scripted, Server, assert_has, probe_object, probe_variant, review, tool,
};

fn config_map(namespace: &str, name: &str, a: &str) -> Value {
    json!({
        "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "namespace": namespace},
        "data": {"a": a, "unread": "x"},
    })
}

fn seeker(spec: Value) -> Value {
    let mut probe = probe_object(spec);
    probe["spec"]["do"] = "find".into();
    probe["metadata"]["namespace"] = "shop".into();
    probe
}

/// Returns a folder with a probe object that looks up ConfigMaps, and the flag that loads its
/// policy.
fn seeking() -> (Folder, String) {
    let folder = Folder::new();
    folder.write("probe.json", seeker(json!({"kind": "/ConfigMap"})).to_string());
    let policy = folder.write(".policy.wasm", probe_variant("probe", "need /ConfigMap"));
    (folder, format!("--policy={policy}"))
}

/// Returns whether the probe was told that its view is complete, and the names of the objects that
/// it found.
fn seen(run: &Run) -> (bool, Vec<String>) {
    let findings = run.findings();
    let message = findings[0]["message"].as_str().unwrap();
    assert!(!message.contains("unread"), "{message}");
    let names = message.split(r#""name":""#).skip(1).map(|rest| rest.split('"').next().unwrap());
    (message.starts_with("complete: true"), names.map(Into::into).collect())
}

#[test]
fn a_rule_gets_what_it_reads_of_its_own_namespace_in_any_order_of_files() {
    let (folder, policy) = seeking();
    folder.write("z.json", config_map("shop", "a", "1").to_string());
    folder.write("deep/a.json", config_map("shop", "b", "1").to_string());
    folder.write("c.json", config_map("shop", "c", "2").to_string());
    folder.write("d.json", config_map("blog", "d", "1").to_string());
    folder.write("e.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: e, namespace: shop}\ndata:\n  {{ if .a }}\n  a: '1'\n  {{ end }}");
    for files in [&["."][..], &["z.json", "probe.json", "deep"], &["deep", "z.json", "probe.json"]]
    {
        let run = folder.foghorn(&[&["check", "--format=json", &policy], files].concat()).exits(1);
        assert_eq!(seen(&run), (false, vec!["a".into(), "b".into()]));
        assert_eq!(run.findings()[0]["source"]["file"], "probe.json");
    }
}

#[test]
fn a_rendering_stands_alone() {
    let Some(_) = tool("kustomize") else { return };
    let (folder, policy) = seeking();
    folder.write("own.json", config_map("shop", "own", "1").to_string());
    folder.write("kustomization.yaml", "resources: [probe.json, own.json]");
    folder.write("other/a.json", config_map("shop", "other", "1").to_string());
    let run = folder.foghorn(&["check", ".", "--format=json", &policy]).exits(1);
    assert_eq!(seen(&run).1, ["own"]);
    assert_eq!(run.findings()[0]["source"]["file"], "probe.json");
}

#[test]
fn an_audit_supplies_a_whole_list_or_says_that_the_rule_was_not_judged() {
    let (_folder, policy) = seeking();
    let audit = |is_allowed: bool| {
        let server = Scripted::start(move |path, _| {
            let listed = |name, kind| json!({"name": name, "kind": kind, "namespaced": true, "verbs": ["list"]});
            Some(match path.split('?').next()? {
                "/api/v1" => Reply::Json(
                    200,
                    json!({"resources": [listed("probes", "Probe"), listed("configmaps", "ConfigMap")]}),
                ),
                "/api/v1/probes" => {
                    Reply::Json(200, json!({"items": [seeker(json!({"kind": "/ConfigMap"}))]}))
                }
                "/api/v1/configmaps" if is_allowed => {
                    Reply::Json(200, json!({"items": [config_map("shop", "a", "1")]}))
                }
                "/api/v1/configmaps" => Reply::Json(403, json!({"message": "forbidden"})),
                _ => return None,
            })
        });
        server.audit(&[&policy])
    };
    assert_eq!(seen(&audit(true).exits(1)), (true, vec!["a".into()]));
    let report = audit(false).exits(2).json();
    assert_eq!(report["findings"], json!([]));
    assert_has(&report["unjudged"], "the rule probe/obey needs every ConfigMap");
}

#[test]
fn such_a_rule_does_not_run_in_admission() {
    let (_folder, policy) = seeking();
    let server = Server::start(&[&policy]);
    assert_eq!(outcome(&server.ask(&review(probe_object(json!({}))))), "silent");
}

#[test]
fn a_rule_may_ask_only_for_what_it_has_declared_and_never_for_secrets() {
    let (folder, policy) = seeking();
    for (spec, cause) in [
        (json!({"kind": "/Pod"}), "asks for /Pod, which is not among its needs"),
        (json!({"kind": "/ConfigMap", "by": "/data/unread"}), "which its need does not read"),
    ] {
        folder.write("probe.json", seeker(spec).to_string());
        let run = folder.foghorn(&["check", ".", "--format=json", &policy]).exits(2);
        assert_has(&run.json()["problems"], cause);
    }
    for (kind, cause) in [("/Secret", "it needs Secrets"), ("Pod", "is not `group/Kind`")] {
        folder.write(".policy.wasm", probe_variant("probe", &format!("need {kind}")));
        assert_has(folder.foghorn(&["check", ".", &policy]).exits(2).stderr, cause);
    }
}
