//! What helm and kustomize have rendered is reused, and no Secret's data is stored for that.

use std::path::Path;

use crate::credentials::script;
use crate::rendering::chart;
use crate::support::{Folder, Run, assert_has, foghorn, run, tool};

const CRON: &str = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: digest}\n";
const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n";

/// A folder with its own cache, in which each run of the real helm or kustomize is logged.
fn logging_folder() -> Option<Folder> {
    let folder = Folder::new();
    for name in ["helm", "kustomize"] {
        let body =
            format!("echo {name} >> {}\nexec {} \"$@\"", folder.path("log"), tool(name)?.display());
        script(&folder, &format!("bin/{name}"), &body);
    }
    Some(folder)
}

/// Checks the folder `tree`, and returns the outcome and the programs that were run, sorted.
fn check(folder: &Folder, args: &[&str]) -> (Run, String) {
    folder.write("log", "");
    let mut command = foghorn();
    command.current_dir(folder.root()).args(["check", "tree", "--target=1.35"]).args(args);
    command.env("PATH", format!("{}:/usr/bin:/bin", folder.path("bin")));
    let outcome = run(command.env("FOGHORN_CACHE", folder.path("cache")), "");
    let log = std::fs::read_to_string(folder.path("log")).unwrap();
    let mut programs = Vec::from_iter(log.lines());
    programs.sort();
    (outcome, programs.join(" "))
}

/// The text of every file under a path.
fn all_text(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| all_text(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap_or_default(),
    }
}

#[test]
fn only_what_has_changed_is_rendered_again() {
    let Some(folder) = logging_folder() else { return };
    chart(&folder, "tree/app", &format!("{{{{- if .Values.old }}}}\n{CRON}{{{{- end }}}}"));
    folder.write("tree/app/values.yaml", "old: true");
    folder.write("tree/site/kustomization.yaml", "resources: [../base]");
    folder.write("tree/base/kustomization.yaml", "resources: [a.yaml]");
    folder.write("tree/base/a.yaml", CRON.replace("digest", "report"));
    let (first, programs) = check(&folder, &[]);
    // Nothing is known to deploy the overlay, so the base is also built by itself.
    assert_eq!(programs, "helm kustomize kustomize");
    let (second, programs) = check(&folder, &[]);
    assert_eq!((second.stdout, &*programs), (first.exits(1).stdout, ""));

    folder.write("tree/app/values.yaml", "old: null");
    let (third, programs) = check(&folder, &[]);
    assert_eq!((third.stdout.contains("digest"), &*programs), (false, "helm"));
    folder.write("tree/base/a.yaml", CRON.replace("v1beta1", "v1"));
    let (fourth, programs) = check(&folder, &[]);
    fourth.exits(0);
    assert_eq!(programs, "kustomize kustomize");
}

#[test]
fn no_secret_reaches_the_cache() {
    let Some(folder) = logging_folder() else { return };
    chart(
        &folder,
        "tree/app",
        &format!("{SECRET}stringData:\n  a: {{{{ .Values.a }}}}\n---\n{CRON}"),
    );
    folder.write("tree/app/values.yaml", "a: hush-chart");
    chart(
        &folder,
        "tree/nested",
        "kind: List\napiVersion: v1\nitems: [{apiVersion: v1, kind: Secret, metadata: {name: n}, data: {a: hush}}]",
    );
    chart(&folder, "tree/failing", "{{ fail \"hush-message\" }}");
    folder.write("tree/site/kustomization.yaml", "resources: [a.yaml]");
    folder.write("tree/site/a.yaml", format!("{SECRET}stringData: {{a: hush-kustomize}}"));
    let (first, _) = check(&folder, &[]);
    let (second, programs) = check(&folder, &[]);
    assert_has(
        &second.stdout,
        "failing/templates/all.yaml:1: a template calls `required` or `fail`",
    );
    // Only the output whose Secret could not be taken out is rendered again.
    assert_eq!((second.stdout, &*programs), (first.stdout, "helm"));
    assert_has(check(&folder, &["--verbose"]).0.stderr, "hush-message");

    chart(
        &folder,
        "tree/given",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Values.a }} }}",
    );
    check(&folder, &["--values", &folder.write("private.yaml", "a: hush-values")]);
    let saved = all_text(folder.path("cache").as_ref());
    assert!(saved.contains("digest") && !saved.contains("hush"), "{saved}");
}

#[test]
fn a_release_still_gets_its_values_from_a_secret_that_kustomize_renders() {
    let Some(folder) = logging_folder() else { return };
    chart(
        &folder,
        "tree/app",
        &format!("{{{{- if eq .Values.mode \"hush\" }}}}\n{CRON}{{{{- end }}}}"),
    );
    folder.write("tree/app/values.yaml", "mode: new");
    folder.write("tree/site/kustomization.yaml", "resources: [a.yaml]");
    let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: app}\n\
        spec:\n  chart: {spec: {chart: ./app, sourceRef: {kind: GitRepository, name: flux-system}}}\n  \
        valuesFrom: [{kind: Secret, name: s}]\n";
    folder.write(
        "tree/site/a.yaml",
        format!("{SECRET}stringData: {{values.yaml: 'mode: hush'}}\n---\n{release}"),
    );
    for _ in 0..2 {
        assert_has(check(&folder, &[]).0.exits(1).stdout, "batch/v1beta1");
    }
    assert!(!all_text(folder.path("cache").as_ref()).contains("hush"));
}

#[test]
fn a_chart_is_rendered_once_for_the_targets_that_it_cannot_tell_apart() {
    let version = ".Capabilities.KubeVersion.Version";
    for (condition, name, runs, levels) in [
        (format!("semverCompare \">=1.19-0\" {version}"), "digest", 1, "error error error error"),
        (format!("semverCompare \">=1.36-0\" {version}"), "digest", 2, "ok ok ok error"),
        ("true".into(), "job-{{ .Capabilities.KubeVersion.Minor }}", 4, "error ok ok ok"),
    ] {
        let Some(folder) = logging_folder() else { return };
        let object = CRON.replace("digest", &format!("'{name}'"));
        chart(&folder, "tree/app", &format!("{{{{- if {condition} }}}}\n{object}{{{{- end }}}}"));
        let (outcome, programs) = check(&folder, &["--target=1.33,1.34,1.36", "--format=json"]);
        assert_eq!(programs.matches("helm").count(), runs, "{condition}");
        let found =
            ["1.33", "1.34", "1.35", "1.36"].map(|at| outcome.findings()[0]["levels"][at].clone());
        assert_eq!(found.each_ref().map(|level| level.as_str().unwrap()).join(" "), levels);
    }
}
