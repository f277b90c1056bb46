//! Charts and kustomizations, rendered by the real programs.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, run, tool};

const CRON: &str = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: digest}\n";

pub fn chart(folder: &Folder, path: &str, template: &str) {
    let name = path.rsplit('/').next().unwrap();
    folder.write(
        &format!("{path}/Chart.yaml"),
        format!("{{apiVersion: v2, name: {name}, version: 1.0.0}}"),
    );
    folder.write(&format!("{path}/templates/all.yaml"), template);
}

/// Each finding as `FILE:LINE` and its levels.
fn found(folder: &Folder, args: &[&str]) -> Vec<(String, Value)> {
    let findings = folder.foghorn(&[&["check", ".", "--format=json"], args].concat()).findings();
    let place = |source: &Value| format!("{}:{}", source["file"].as_str().unwrap(), source["line"]);
    findings.iter().map(|finding| (place(&finding["source"]), finding["levels"].clone())).collect()
}

#[test]
fn a_chart_and_its_subcharts_see_only_what_each_target_serves() {
    let Some(_) = tool("helm") else { return };
    let folder = Folder::new();
    let guarded = |condition: &str| format!("{{{{- if {condition} }}}}\n{CRON}{{{{- end }}}}");
    chart(
        &folder,
        "app",
        &guarded(r#"semverCompare "<1.25" .Capabilities.KubeVersion.GitVersion"#),
    );
    chart(
        &folder,
        "app/charts/sub",
        &guarded(r#".Capabilities.APIVersions.Has "batch/v1beta1""#).replace("digest", "sub"),
    );
    folder.write(
        "app/templates/lacks.yaml",
        guarded(r#"not (.Capabilities.APIVersions.Has "batch/v1/CronJob")"#),
    );
    let levels = json!({"1.23": "warning", "1.24": "warning", "1.25": "ok"});
    assert_eq!(
        found(&folder, &["--target=1.23,1.24,1.25"]),
        [
            ("app/charts/sub/templates/all.yaml:2".into(), levels.clone()),
            ("app/templates/all.yaml:2".into(), levels)
        ]
    );
}

#[test]
fn a_chart_is_rendered_with_the_values_that_it_is_given() {
    let Some(_) = tool("helm") else { return };
    let flux = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  chart: {spec: {chart: ./charts/app, sourceRef: {kind: GitRepository}}}\n  values:\n    api: batch/v1beta1";
    let argo = |helm: &str| {
        format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source:\n    path: charts/app\n    helm: {helm}"
        )
    };
    for (file, content, args, place) in [
        ("release.yaml", flux.to_owned(), &[][..], "release.yaml:6"),
        ("app.yaml", argo("{parameters: [{name: api, value: batch/v1beta1}]}"), &[], "app.yaml:6"),
        ("app.yaml", argo("{valueFiles: [../../old.yaml]}"), &[], "charts/app/../../old.yaml:1"),
        ("other.yaml", String::new(), &["--values=old.yaml"], "old.yaml:1"),
    ] {
        let folder = Folder::new();
        chart(&folder, "charts/app", &CRON.replace("batch/v1beta1", "{{ .Values.api }}"));
        folder.write("charts/app/values.yaml", "api: batch/v1");
        folder.write("old.yaml", "api: batch/v1beta1");
        assert_eq!(found(&folder, &[]), []);
        folder.write(file, content);
        assert_eq!(
            found(&folder, &[args, &["--target=1.35"]].concat()),
            [(place.into(), json!({"1.35": "error"}))]
        );
    }
}

#[test]
fn a_chart_is_rendered_without_the_dependencies_that_would_have_to_be_fetched() {
    let Some(_) = tool("helm") else { return };
    let folder = Folder::new();
    chart(&folder, "app", CRON);
    let dependency = "{name: db, version: 1.0.0, repository: 'https://127.0.0.1:1'}";
    folder.write(
        "app/Chart.yaml",
        format!("{{apiVersion: v2, name: app, version: 1.0.0, dependencies: [{dependency}]}}"),
    );
    let report = folder.foghorn(&["check", ".", "--format=json"]).exits(1).json();
    assert_has(&report["unjudged"], "without dependencies");
}

#[test]
fn a_kustomize_tree_is_traced_to_its_files_and_fixed_in_them() {
    let Some(_) = tool("kustomize") else { return };
    let folder = Folder::new();
    folder.write("base/kustomization.yaml", "resources: [cron.yaml]");
    folder.write("base/cron.yaml", format!("# nightly\n{CRON}"));
    folder.write("base/unlisted/cron.yaml", CRON);
    folder.write("base/patches/unused.yaml", CRON);
    folder.write("prod/kustomization.yaml", "resources: [../base]\nnamePrefix: prod-");
    let at = |place: &str, level: &str| (place.to_owned(), json!({"1.35": level}));
    let (base, unused) =
        (at("base/cron.yaml:2", "error"), at("base/patches/unused.yaml:1", "warning"));
    assert_eq!(
        found(&folder, &["--target=1.35"]),
        [base, unused.clone(), at("base/unlisted/cron.yaml:1", "error")]
    );
    assert_has(folder.foghorn(&["check", ".", "--fix"]).exits(0).stderr, "Fixed 2 files.");
    assert_eq!(found(&folder, &["--target=1.35"]), [unused]);
}

#[test]
fn a_fix_adds_no_key_that_an_overlay_would_contradict() {
    let Some(kustomize) = tool("kustomize") else { return };
    let base = "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  template:\n    metadata: {labels: {day: \"2024-03-01\"}}\n";
    for (patch, is_fixed) in [
        ("- {op: add, path: /spec/strategy, value: {type: Recreate}}", false),
        ("- {op: replace, path: /spec/template/metadata/labels/day, value: a}", false),
        ("- {op: add, path: /spec/replicas, value: 2}", true),
    ] {
        let folder = Folder::new();
        folder.write("web.yaml", base);
        folder.write("kustomization.yaml", format!("resources: [web.yaml]\npatches: [{{target: {{kind: Deployment}}, patch: '{patch}'}}]"));
        let stdout = folder.foghorn(&["check", ".", "--fix"]).stdout;
        assert_eq!(folder.read("web.yaml") != base, is_fixed, "{patch}");
        assert_eq!(stdout.contains("a kustomize patch names it"), !is_fixed, "{stdout}");
        let built =
            run(Command::new(&kustomize).arg("build").arg(folder.root()), "").exits(0).stdout;
        assert!(!built.contains("T00:00"), "{built}");
    }
}

#[test]
fn every_file_beside_a_chart_at_the_root_is_read_or_listed() {
    let Some(_) = tool("helm") else { return };
    let (folder, named) = (Folder::new(), |name: &str| CRON.replace("digest", name));
    chart(&folder, ".", &named("own"));
    folder.write("Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}");
    chart(&folder, "other", &named("other"));
    folder.write(".helmignore", "templates/left-out.yaml");
    for file in ["deploy/a.yaml", "files/b.yaml", "templates/left-out.yaml"] {
        folder.write(file, named("plain"));
    }
    assert_eq!(
        Vec::from_iter(found(&folder, &[]).into_iter().map(|(place, _)| place)),
        [
            "deploy/a.yaml:1",
            "files/b.yaml:1",
            "other/templates/all.yaml:1",
            "templates/all.yaml:1",
            "templates/left-out.yaml:1"
        ]
    );
}

#[test]
fn a_problem_in_any_rendering_makes_the_check_incomplete() {
    let Some(_) = tool("helm") else { return };
    let folder = Folder::new();
    let kind = r#"{{ ternary "configmap" "ConfigMap" (semverCompare ">=1.35" .Capabilities.KubeVersion.Version) }}"#;
    chart(&folder, "app", &format!("apiVersion: v1\nkind: {kind}\nmetadata: {{name: a}}"));
    folder.foghorn(&["check", "app", "--target=1.34"]).exits(0);
    for targets in ["1.35", "1.34,1.35"] {
        let report =
            folder.foghorn(&["check", "app", "--format=json", "--target", targets]).exits(2).json();
        assert_eq!(report["verdicts"]["1.35"], "unknown");
    }
}

#[test]
fn a_finding_after_a_branch_that_is_not_taken_is_at_its_own_line() {
    let named = |name: &str| {
        format!("---\napiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: {name}\n")
    };
    let template =
        format!("{{{{- if .Values.on }}}}\n{}{{{{- end }}}}\n{}", named("a"), named("b"));
    let places = |folder| Vec::from_iter(found(folder, &[]).into_iter().map(|(place, _)| place));
    let (unrendered, rendered) = (Folder::new(), Folder::new());
    unrendered.write("a.yaml.tpl", &template);
    assert_eq!(places(&unrendered), ["a.yaml.tpl:3", "a.yaml.tpl:9"]);
    let Some(_) = tool("helm") else { return };
    chart(&rendered, "app", &template);
    assert_eq!(places(&rendered), ["app/templates/all.yaml:9"]);
}
