//! Nothing that the checked files name leads outside their git work tree, or outside the given folder.

use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use serde_json::{Value, json};

use crate::rendering::chart;
use crate::support::{Folder, Run, assert_has, foghorn, probe, run, tool};

const CRON: &str = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: outside}\n";
const CLEAN: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: inside}\n";

/// A repository in `repo`, beside a manifest that is not in it.
fn repository() -> Folder {
    let folder = Folder::new();
    folder.write("repo/.git/HEAD", "");
    folder.write("repo/deploy/clean.yaml", CLEAN);
    folder.write("private/cron.yaml", CRON);
    folder
}

fn check(folder: &Folder, args: &[&str]) -> Run {
    let mut command = foghorn();
    command.current_dir(folder.path("repo")).args(["check", "--format=json"]).args(args);
    run(&mut command, "")
}

/// The files that a report lists as leading outside. Nothing of the outside manifest may be in it.
#[track_caller]
fn not_followed(run: Run) -> Vec<Value> {
    let report = run.json();
    assert_eq!(report["findings"], json!([]), "{report:#}");
    assert_eq!(report["verdicts"]["1.37"], "unknown", "{report:#}");
    let gaps = report["unjudged"].as_array().unwrap().iter();
    let sources = gaps.filter(|gap| gap["id"] == "outside-tree").map(|gap| &gap["sources"]);
    sources
        .flat_map(|sources| sources.as_array().unwrap())
        .map(|source| source["file"].clone())
        .collect()
}

#[test]
fn a_link_that_leaves_the_work_tree_is_neither_read_nor_fixed() {
    let folder = repository();
    symlink("../../private/cron.yaml", folder.path("repo/deploy/file.yaml")).unwrap();
    symlink("../../private", folder.path("repo/deploy/folder")).unwrap();
    assert_eq!(
        not_followed(check(&folder, &[".", "--fix"])),
        ["deploy/file.yaml", "deploy/folder"]
    );
    // As a shell would expand `deploy/*`.
    let named = ["deploy/clean.yaml", "deploy/file.yaml", "deploy/folder", "--fix"];
    assert_eq!(not_followed(check(&folder, &named)), ["deploy/file.yaml", "deploy/folder"]);
    assert_eq!(folder.read("private/cron.yaml"), CRON);

    check(&folder, &[".", "../private"]).exits(1);
}

#[test]
fn a_link_may_leave_the_given_folder_only_within_a_work_tree() {
    let folder = repository();
    folder.write("repo/shared/cron.yaml", CRON);
    symlink("../shared/cron.yaml", folder.path("repo/deploy/cron.yaml")).unwrap();
    check(&folder, &["deploy"]).exits(1);
    std::fs::remove_dir_all(folder.path("repo/.git")).unwrap();
    assert_eq!(not_followed(check(&folder, &["deploy"])), ["deploy/cron.yaml"]);
}

#[test]
fn a_chart_takes_no_values_templates_or_dependencies_from_outside() {
    let Some(_) = tool("helm") else { return };
    let folder = repository();
    chart(&folder, "repo/app", &format!("{{{{ if .Values.on }}}}\n{CRON}{{{{ end }}}}"));
    chart(&folder, "private/part", CRON);
    folder.write("private/values.yaml", "'on': true");
    let source = json!({"path": "app", "helm": {"valueFiles": ["../../private/values.yaml"]}});
    let application = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "a"}, "spec": {"source": source}});
    folder.write("repo/argo.json", application.to_string());
    symlink("../../../private/cron.yaml", folder.path("repo/app/templates/link.yaml")).unwrap();
    let dependency = "{name: part, version: 1.0.0, repository: 'file://../../private/part'}";
    folder.write(
        "repo/app/Chart.yaml",
        format!("{{apiVersion: v2, name: app, version: 1.0.0, dependencies: [{dependency}]}}"),
    );
    assert_eq!(
        not_followed(check(&folder, &["."])),
        ["app/Chart.yaml", "app/templates/link.yaml", "argo.json"]
    );
}

#[test]
fn a_kustomization_that_lists_something_outside_is_not_rendered() {
    let folder = repository();
    folder.write("private/kustomization.yaml", "resources: [cron.yaml]");
    folder.write("repo/site/kustomization.yaml", "resources: [../../private]");
    assert_eq!(not_followed(check(&folder, &["."])), ["site/kustomization.yaml"]);
}

#[test]
fn a_config_that_was_found_names_nothing_outside_and_one_that_was_named_may() {
    let folder = repository();
    folder.write("private/probe.wasm", probe());
    folder
        .write("repo/deploy/probe.yaml", "{apiVersion: example.com/v1, kind: Probe, spec: {a: 1}}");
    folder.write(
        "repo/foghorn.yaml",
        "baseline: ../private/base.json\npolicies: {sources: [../private/probe.wasm]}",
    );
    assert_eq!(not_followed(check(&folder, &["deploy"])), ["foghorn.yaml", "foghorn.yaml"]);
    check(&folder, &["deploy", "--update-baseline"]).exits(2);
    assert!(!folder.root().join("private/base.json").exists());

    check(&folder, &["deploy", "--config=foghorn.yaml", "--update-baseline"]).exits(0);
    assert_has(folder.read("private/base.json"), "probe/obey");
}

#[test]
fn with_no_config_and_no_render_a_repository_causes_no_request() {
    let (folder, listener) = (repository(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (host, connections) = (listener.local_addr().unwrap(), Arc::new(AtomicUsize::new(0)));
    let counter = connections.clone();
    std::thread::spawn(move || {
        listener.incoming().for_each(|_stream| _ = counter.fetch_add(1, SeqCst))
    });
    folder.write("repo/foghorn.yaml", format!("policies: {{sources: ['oci://{host}/a:1']}}"));
    folder.write("repo/site/kustomization.yaml", format!("resources: ['http://{host}/a.yaml']"));
    chart(&folder, "repo/app", CLEAN);
    folder.write(
        "repo/app/values.schema.json",
        json!({"$ref": format!("http://{host}/a.json")}).to_string(),
    );
    check(&folder, &[".", "--no-config", "--no-render"]).exits(0);
    check(&folder, &[".", "--no-config"]).exits(0);
    assert_eq!(connections.load(SeqCst), 0);

    check(&folder, &["."]).exits(2);
    assert_ne!(connections.load(SeqCst), 0);
}
