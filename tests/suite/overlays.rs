//! One source line is one finding, however many overlays reach it, and repeated notices are folded.

use serde_json::{Value, json};

use crate::rendering::chart;
use crate::support::{Folder, Run, assert_has, foghorn, root, run, tool};

const CRON: &str = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: digest}\n";
const WEB: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  template:\n    spec:\n      containers:\n      - name: web\n        image: nginx\n";
const BASELINE: [&str; 2] = ["--baseline=accepted.json", "--update-baseline"];

fn overlay(folder: &Folder, name: &str, settings: &str) {
    let text = format!("resources: [../../base]\n{settings}\n");
    folder.write(&format!("overlays/{name}/kustomization.yaml"), text);
}

/// A base with two overlays, which rename its objects. Tests leave the base's kustomization out of
/// the selection, so that only the overlays are rendered.
fn tree(manifests: &str) -> Folder {
    let folder = Folder::new();
    folder.write("base/kustomization.yaml", "resources: [all.yaml]");
    folder.write("base/all.yaml", manifests);
    overlay(&folder, "dev", "namePrefix: dev-");
    overlay(&folder, "prod", "namespace: prod");
    folder
}

fn check(folder: &Folder, args: &[&str]) -> Run {
    let has_base = folder.root().join("base").exists();
    let selection: &[&str] = if has_base { &["base/all.yaml", "--exclude=/base/"] } else { &[] };
    folder.foghorn(&[&["check", "-t1.35", "."], selection, args].concat())
}

fn report(folder: &Folder, args: &[&str]) -> Value {
    check(folder, &[args, &["--format=json"]].concat()).json()
}

/// The file and the overlays of each finding.
fn places(report: &Value) -> Value {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|finding| json!([finding["source"]["file"], finding["overlays"]])).collect()
}

#[track_caller]
fn assert_accepted(folder: &Folder) {
    let report = report(folder, &BASELINE[..1]);
    assert_eq!(report["findings"], json!([]));
    assert!(!report["notices"].to_string().contains("stale"), "{report:#}");
}

#[test]
fn a_line_is_one_finding_in_every_format_and_lists_its_overlays() {
    let Some(_) = tool("kustomize") else { return };
    let folder = tree(CRON);
    let saved = report(&folder, &[]);
    assert_eq!(places(&saved), json!([["base/all.yaml", ["overlays/dev", "overlays/prod"]]]));
    let with_base = folder.foghorn(&["check", ".", "-t1.35", "--format=json"]).json();
    assert_eq!(places(&with_base), places(&saved));
    for format in ["--format=text", "--format=markdown", "--format=html"] {
        let text = check(&folder, &[format]).exits(1).stdout.replace("&#x2f;", "/");
        assert_has(text, "reached through overlays/dev, overlays/prod");
    }
    for (format, mark) in [("github", "::error"), ("sarif", "\"ruleId\""), ("junit", "<failure")] {
        assert_eq!(check(&folder, &["--format", format]).stdout.matches(mark).count(), 1);
    }
    let reports = Folder::new();
    let file = reports.write("report.json", saved.to_string());
    assert_eq!(
        folder.foghorn(&["report", &file, "--format=json"]).json()["findings"],
        saved["findings"]
    );

    std::fs::remove_dir_all(folder.path("overlays")).unwrap();
    overlay(&folder, "staging", "namePrefix: staging-");
    let since = report(&folder, &["--since", &file])["since"].clone();
    assert_eq!(since, json!({"new": [], "done": [], "unseen": 0}));
}

#[test]
fn a_folded_line_is_fixed_once() {
    let Some(_) = tool("kustomize") else { return };
    let folder = tree(CRON);
    check(&folder, &["--fix"]).exits(0);
    assert_has(folder.read("base/all.yaml"), "batch/v1\n");
}

#[test]
fn a_kustomization_that_lists_both_overlays_adds_no_finding() {
    let Some(_) = tool("kustomize") else { return };
    let folder = tree(CRON);
    folder.write("all/kustomization.yaml", "resources: [../overlays/dev, ../overlays/prod]");
    assert_eq!(report(&folder, &[])["summary"]["errors"], 1);
}

#[test]
fn equal_objects_in_two_files_stay_two_findings() {
    let Some(_) = tool("kustomize") else { return };
    let folder = Folder::new();
    for team in ["blog", "shop"] {
        folder.write(&format!("{team}/cron.yaml"), CRON);
        let recipe = format!("{{resources: [cron.yaml], namespace: {team}}}");
        folder.write(&format!("{team}/kustomization.yaml"), recipe);
    }
    folder.write("all/kustomization.yaml", "resources: [../shop, ../blog]");
    let findings = folder
        .foghorn(&["check", "all", "blog/cron.yaml", "shop/cron.yaml", "-t1.35", "--format=json"])
        .findings();
    let place =
        |finding: &Value| json!([finding["source"]["file"], finding["object"]["namespace"]]);
    assert_eq!(
        Value::from_iter(findings.iter().map(place)),
        json!([["blog/cron.yaml", "blog"], ["shop/cron.yaml", "shop"]])
    );
}

#[test]
fn a_shared_patch_is_one_finding_and_survives_renaming_its_overlays() {
    let Some(_) = tool("kustomize") else { return };
    let folder = tree(WEB);
    folder.write(
        "base/kustomization.yaml",
        "resources: [all.yaml]\npatches:\n- target: {kind: Deployment}\n  patch: |\n    - op: add\n      path: /spec/template/spec/containers/0/image\n      value: k8s.gcr.io/pause:3.1\n",
    );
    let expected = json!([["base/kustomization.yaml", ["overlays/dev", "overlays/prod"]]]);
    assert_eq!(places(&report(&folder, &[])), expected);
    check(&folder, &BASELINE).exits(0);
    std::fs::remove_dir_all(folder.path("overlays")).unwrap();
    overlay(&folder, "staging", "namePrefix: staging-");
    assert_accepted(&folder);
}

#[test]
fn an_addon_in_a_base_is_one_finding() {
    let Some(_) = tool("kustomize") else { return };
    let workload = |part: &str| {
        WEB.replace("nginx", &format!("quay.io/jetstack/cert-manager-{part}:v1.12.0"))
            .replace("web", &format!("cert-manager-{part}"))
    };
    let folder = tree(&["controller", "cainjector"].map(workload).join("---\n"));
    overlay(&folder, "test", "namespace: test");
    let overlays = ["overlays/dev", "overlays/prod", "overlays/test"];
    assert_eq!(places(&report(&folder, &[])), json!([["base/all.yaml", overlays]]));
}

const LOOP: &str = "{{- range list \"a\" \"b\" }}\n---\napiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: {{ $.Values.prefix }}-{{ . }}\n{{- end }}\n";

#[test]
fn the_objects_of_a_loop_stay_distinct() {
    let Some(_) = tool("helm") else { return };
    let folder = Folder::new();
    chart(&folder, "app", LOOP);
    folder.write("app/values.yaml", "prefix: shop");
    let place = json!(["app/templates/all.yaml", null]);
    assert_eq!(places(&report(&folder, &[])), json!([place, place]));
}

#[test]
fn the_releases_of_a_chart_share_its_findings() {
    let Some(_) = tool("helm") else { return };
    let folder = Folder::new();
    chart(&folder, "app", LOOP);
    for name in ["dev", "prod"] {
        let chart = json!({"spec": {"chart": "./app", "sourceRef": {"kind": "GitRepository", "name": "self"}}});
        let release = json!({
            "apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": name},
            "spec": {"chart": chart, "values": {"prefix": name}},
        });
        folder.write(&format!("{name}.yaml"), release.to_string());
    }
    let place = json!(["app/templates/all.yaml", ["dev.yaml", "prod.yaml"]]);
    assert_eq!(places(&report(&folder, &[])), json!([place, place]));
}

#[test]
fn a_baseline_accepts_a_line_in_any_overlay_but_no_new_line() {
    let Some(_) = tool("kustomize") else { return };
    let folder = tree(CRON);
    assert_has(check(&folder, &BASELINE).exits(0).stdout, "1 in the baseline");
    let baseline: Value = serde_json::from_str(&folder.read("accepted.json")).unwrap();
    assert_eq!(baseline["findings"].as_array().unwrap().len(), 2);
    overlay(&folder, "copy", "namespace: prod");
    assert_accepted(&folder);
    std::fs::remove_dir_all(folder.path("overlays")).unwrap();
    overlay(&folder, "staging", "namePrefix: staging-");
    assert_accepted(&folder);

    folder.write("other/cron.yaml", CRON);
    folder.write("other/kustomization.yaml", "{resources: [cron.yaml], namespace: other}");
    assert_eq!(report(&folder, &BASELINE[..1])["summary"]["errors"], 1);
}

#[test]
fn a_line_whose_level_has_risen_fails() {
    let Some(_) = tool("kustomize") else { return };
    let folder = tree(CRON);
    folder.foghorn(&[&["check", ".", "-t1.24"], &BASELINE[..]].concat()).exits(0);
    assert_eq!(report(&folder, &BASELINE[..1])["summary"]["errors"], 1);
}

/// Writes a baseline like those of older Foghorn releases: it has an entry for the base and for
/// each overlay, and no `sourceLine` keys.
fn older_baseline(folder: &Folder, has_files: bool) {
    let mut entries = Vec::new();
    for path in ["base", "overlays/dev", "overlays/prod"] {
        folder.foghorn(&[&["check", path, "base/all.yaml", "-t1.35"], &BASELINE[..]].concat());
        let mut baseline: Value = serde_json::from_str(&folder.read("accepted.json")).unwrap();
        for mut entry in baseline["findings"].as_array_mut().unwrap().drain(..) {
            let keys = entry.as_object_mut().unwrap();
            keys.retain(|key, _| key != "sourceLine" && (has_files || key != "file"));
            entries.push(entry);
        }
        std::fs::remove_file(folder.path("accepted.json")).unwrap();
    }
    folder.write("accepted.json", json!({"schemaVersion": 1, "findings": entries}).to_string());
}

#[test]
fn an_older_baseline_with_an_entry_for_the_base_still_matches() {
    let Some(_) = tool("kustomize") else { return };
    for (settings, has_files) in [("namespace: shop", true), ("", true), ("namespace: shop", false)]
    {
        let folder = tree(CRON);
        folder.write("base/kustomization.yaml", format!("resources: [all.yaml]\n{settings}"));
        older_baseline(&folder, has_files);
        assert_accepted(&folder);
        overlay(&folder, "copy", "namePrefix: copy-");
        assert_accepted(&folder);
        folder.write("new.yaml", CRON);
        assert_eq!(places(&report(&folder, &BASELINE[..1])), json!([["new.yaml", null]]));
    }
}

#[test]
fn an_older_baseline_accepts_as_many_equal_lines_as_it_was_written_for() {
    let Some(_) = tool("kustomize") else { return };
    let container =
        |name: &str| format!("      - {{name: {name}, image: 'k8s.gcr.io/pause:3.1'}}\n");
    let folder = tree(&format!("{WEB}{}{}", container("a"), container("b")));
    older_baseline(&folder, false);
    assert_accepted(&folder);
    let warnings = |path: &str| {
        let args = ["check", path, "-t1.35", "--format=json", BASELINE[0]];
        folder.foghorn(&args).json()["summary"]["warnings"].clone()
    };
    assert_eq!(["base", "overlays/prod", "."].map(warnings), [0, 0, 0]);
    folder.write("base/all.yaml", folder.read("base/all.yaml") + &container("c"));
    assert_eq!(warnings("."), 1);
}

#[test]
fn a_patch_that_repeats_the_api_version_adds_no_finding() {
    let Some(_) = tool("kustomize") else { return };
    let folder = tree(CRON);
    overlay(&folder, "prod", "namespace: prod\npatches: [{path: ./pause.yaml}]");
    folder.write("overlays/prod/pause.yaml", format!("{CRON}spec: {{suspend: true}}"));
    let expected = json!([["base/all.yaml", ["overlays/dev", "overlays/prod"]]]);
    assert_eq!(places(&report(&folder, &[])), expected);
}

#[test]
fn folders_that_are_not_rendered_for_one_cause_share_a_notice() {
    let folder = tree(CRON);
    ["a", "b", "c"].iter().for_each(|name| overlay(&folder, name, ""));
    let notices = |flags: &[&str]| {
        let mut command = foghorn();
        command.current_dir(folder.root()).env("PATH", "").args([
            "check",
            "overlays",
            "base/all.yaml",
            "-t1.35",
            "--format=json",
        ]);
        run(command.args(flags), "").json()["notices"].as_array().unwrap().clone()
    };
    let [notice] = &notices(&[])[..] else { panic!("there is not exactly one notice") };
    assert_has(notice, "5 folders were not rendered: kustomize ");
    assert_has(notice, "(overlays/a, overlays/b, overlays/c, and 2 more)");
    assert_eq!(notices(&["--verbose"]).len(), 5);
}

#[test]
fn the_same_failure_in_different_files_is_one_notice() {
    let Some(_) = tool("helm") else { return };
    let folder = Folder::new();
    ["a", "b"].iter().for_each(|name| chart(&folder, name, "{{ required \"x\" .Values.x }}"));
    let notices = report(&folder, &[])["notices"].clone();
    assert_eq!(notices.as_array().unwrap().len(), 1);
    assert_has(notices, "(a/templates/all.yaml:1, b/templates/all.yaml:1)");
}

#[test]
fn many_stale_entries_and_annotations_are_one_notice_each() {
    let folder = Folder::new();
    let five = |text: &str| {
        Vec::from_iter((0..5).map(|at| text.replace("digest", &format!("job{at}")))).join("---\n")
    };
    folder.write("all.yaml", five(CRON));
    check(&folder, &BASELINE).exits(0);
    let annotated = CRON
        .replace("v1beta1", "v1")
        .replace('}', ", annotations: {foghorn.dev/ignore: 'cgroups/*'}}");
    folder.write("all.yaml", five(&annotated));
    let notices = report(&folder, &BASELINE[..1])["notices"].clone();
    assert_eq!(notices.as_array().unwrap().len(), 2);
    assert_has(&notices[0], "5 stale foghorn.dev/ignore annotations: `cgroups/*` on CronJob job0");
    assert_has(
        &notices[1],
        "5 stale baseline entries: api-versions/object-version in CronJob job0",
    );
}

#[test]
fn every_format_gives_the_id_of_what_was_not_judged() {
    let folder = tree(CRON);
    for format in ["text", "json", "sarif", "junit", "github", "markdown", "html", "openreports"] {
        assert_has(check(&folder, &["--no-render", "--format", format]).stdout, "not-rendered");
    }
}

#[test]
fn the_docs_list_the_id_of_every_gap() {
    let read = |file: &str| std::fs::read_to_string(root().join(file)).unwrap();
    let (gaps, docs) = (read("webhook/src/source/gap.rs"), read("docs/check.md"));
    let constants = gaps.split(": Self = Self::new(").skip(1);
    let ids = Vec::from_iter(constants.filter_map(|rest| rest.split('"').nth(1)));
    assert!(ids.len() > 10);
    ids.iter().for_each(|id| assert_has(&docs, &format!("| `{id}` |")));
}
