//! Charts are rendered as their deployment tool would, and what cannot be is listed.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::rendering::chart;
use crate::support::{Folder, assert_has, tool};
use crate::trees::{CLEAN_CHART, assert_outcomes};

const TEMPLATE: &str = r#"
{{- if or .Values.legacy (.Capabilities.APIVersions.Has "example.com/v1") }}
{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: digest}}
{{- end }}"#;

fn ids(report: &Value) -> Vec<&str> {
    report["unjudged"].as_array().unwrap().iter().map(|gap| gap["id"].as_str().unwrap()).collect()
}

/// Checks a chart whose default is `legacy: true` beside a release, and compares its level and what was not judged.
#[track_caller]
fn assert_renders(file: &str, release: &str, level: Option<&str>, unjudged: &[&str]) {
    let folder = Folder::new();
    chart(&folder, "app", TEMPLATE);
    folder.write("app/values.yaml", "legacy: true");
    folder.write("app/off.yaml", "legacy: false");
    folder.write("app/other.yaml", "replicas: 3");
    folder.write(file, release);
    let report = folder.foghorn(&["check", ".", "-t1.35", "--format=json"]).json();
    assert_eq!(
        (report["findings"][0]["levels"]["1.35"].as_str(), &ids(&report)[..]),
        (level, unjudged),
        "{release}"
    );
}

#[test]
fn a_flux_release_gives_its_chart_the_values_that_flux_would() {
    let Some(_) = tool("helm") else { return };
    let stored = |namespace: &str, values: &str| {
        let metadata = json!({"name": "v", "namespace": namespace});
        format!(
            "\n---\n{}",
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"values.yaml": values}})
        )
    };
    let (from, off) =
        (json!([{"kind": "ConfigMap", "name": "v"}]), stored("shop", "legacy: false"));
    for (files, mut spec, beside, level, unjudged) in [
        (json!([]), json!({}), String::new(), Some("error"), &[][..]),
        (json!(["app/other.yaml"]), json!({}), String::new(), None, &[]),
        (json!([]), json!({"valuesFrom": from}), off.clone(), None, &[]),
        (
            json!([]),
            json!({"valuesFrom": from, "values": {"legacy": true}}),
            off.clone(),
            Some("error"),
            &[],
        ),
        (
            json!([]),
            json!({"valuesFrom": from}),
            stored("other", "legacy: false"),
            Some("warning"),
            &["unseen-values"],
        ),
        (
            json!([]),
            json!({"valuesFrom": from}),
            off + &stored("shop", "{}"),
            Some("warning"),
            &["unseen-values"],
        ),
        (
            json!([]),
            json!({"postRenderers": [{"kustomize": {}}]}),
            String::new(),
            Some("error"),
            &[],
        ),
    ] {
        spec["chart"] = json!({"spec": {"chart": "./app", "sourceRef": {"kind": "GitRepository"}, "valuesFiles": files}});
        let metadata = json!({"name": "a", "namespace": "shop"});
        let release = json!({"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": metadata, "spec": spec});
        assert_renders("release.yaml", &format!("{release}{beside}"), level, unjudged);
    }
}

#[test]
fn an_application_set_is_expanded_where_its_parameters_are_known() {
    let Some(_) = tool("helm") else { return };
    let list = |element: Value| json!({"list": {"elements": [element]}});
    let matrix = json!({"matrix": {"generators": [list(json!({"a": "o"})), list(json!({"b": {"c": "ff"}}))]}});
    for (generator, helm, level, unjudged) in [
        (list(json!({"env": "off"})), json!({"valueFiles": ["{{env}}.yaml"]}), None, &[][..]),
        (
            list(json!({"env": "other"})),
            json!({"valueFiles": ["{{ .env }}.yaml"]}),
            Some("error"),
            &[],
        ),
        (matrix, json!({"valueFiles": ["{{.a}}{{.b.c}}.yaml"]}), None, &[]),
        (
            json!({"clusters": {}}),
            json!({"values": "legacy: '{{old}}'"}),
            Some("warning"),
            &["unseen-values"],
        ),
        (
            list(json!({})),
            json!({"valueFiles": ["off.yaml"], "apiVersions": ["example.com/v1"]}),
            Some("error"),
            &[],
        ),
    ] {
        let spec = json!({"generators": [generator], "template": {"spec": {"source": {"path": "app", "helm": helm}}}});
        let set = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "metadata": {"name": "a"}, "spec": spec});
        assert_renders("set.yaml", &set.to_string(), level, unjudged);
    }
}

#[test]
fn an_unknown_terraform_value_does_not_reach_helm() {
    let Some(_) = tool("helm") else { return };
    for (block, value, level, unjudged) in [
        ("set_sensitive", "false", None, &[][..]),
        ("set", "var.legacy", Some("warning"), &["unseen-values"]),
    ] {
        let pair = format!("{block} {{\n name = \"legacy\"\n value = {value}\n}}");
        let release =
            format!("resource \"helm_release\" \"a\" {{\n chart = \"./app\"\n {pair}\n}}\n");
        assert_renders("main.tf", &release, level, unjudged);
    }
}

#[test]
fn a_helmfile_release_gets_its_values_and_templates() {
    let common =
        "helmfile.yaml | {templates: {modern: {chart: ./app, values: [app/off.yaml]}}, <case>}";
    let release = |fields: &str| format!("releases: [{{name: 'off', {fields}}}]");
    assert_outcomes(
        common,
        &[
            (&release("chart: ./app"), "error"),
            (&release("chart: app, values: ['app/{{ .Release.Name }}.yaml']"), "clean"),
            (
                &release(
                    "chart: ./app, values: [app/on.yaml], set: [{name: legacy, value: false}]",
                ),
                "clean",
            ),
            (&release("chart: ./app, secrets: [a.enc]"), "warning unseen-values"),
            (&release("chart: ./app, condition: shop.enabled"), "warning"),
            (&release("inherit: [{template: modern}]"), "clean"),
            (&release("inherit: [{template: modern, except: [values]}]"), "error"),
            (&release("chart: ./app, inherit: [{template: elsewhere}]"), "warning unseen-values"),
            (
                &format!(
                    "apiVersions: [example.com/v1], {}",
                    release("inherit: [{template: modern}]")
                ),
                "error",
            ),
        ],
    );
    let elsewhere = format!("helmfile.yaml | {}", release("inherit: [{template: elsewhere}]"));
    assert_outcomes(CLEAN_CHART, &[(&elsewhere, "clean remote-chart")]);
}

#[test]
fn a_fleet_bundle_is_rendered_for_each_customization() {
    let customized =
        |values: &str| format!("targetCustomizations: [{{name: a, helm: {{values: {values}}}}}]");
    let common = "
        fleet.yaml | {<case>}
        migration/kustomization.yaml | patches: [<migrate>]";
    let off = "helm: {chart: app, values: {legacy: true}, valuesFiles: [app/off.yaml]}";
    assert_outcomes(
        common,
        &[
            ("helm: {chart: app}", "error"),
            (off, "clean"),
            (&format!("{off}, {}", customized("{legacy: true}")), "error"),
            (&format!("helm: {{chart: app}}, {}", customized("{legacy: false}")), "warning"),
            (
                "helm: {chart: app, values: {legacy: '${ .ClusterValues.old }'}}",
                "warning unseen-values",
            ),
            ("helm: {chart: app}, kustomize: {dir: migration}", "clean"),
        ],
    );
}

#[test]
fn a_k3s_chart_is_unpacked_and_gets_the_values_of_its_config() {
    let folder = crate::trees::tree("");
    let archive =
        std::process::Command::new("tar").args(["cz", "app"]).current_dir(folder.root()).output();
    let content = BASE64_STANDARD.encode(archive.unwrap().stdout);
    let common = format!("{CLEAN_CHART}\na.yaml | HelmChart a spec: {{chartContent: {content}}}");
    let config = |file: &str, is_legacy: bool| {
        format!("{file} | HelmChartConfig a spec: {{valuesContent: 'legacy: {is_legacy}'}}\n")
    };
    assert_outcomes(
        &common,
        &[
            ("", "error"),
            (&config("b.yaml", false), "clean"),
            (&(config("b.yaml", false) + &config("c.yaml", true)), "warning unseen-values"),
        ],
    );
}

#[test]
fn a_chart_that_nothing_installs_sees_its_environments_and_the_trees_custom_apis() {
    let definition = |is_served: bool| {
        format!(
            "a.yaml | CustomResourceDefinition as.example.com spec: {{group: example.com, names: {{kind: A}}, versions: [{{name: v1, served: {is_served}}}]}}"
        )
    };
    assert_outcomes(
        CLEAN_CHART,
        &[
            ("app/values-prod.yaml | legacy: true", "warning"),
            ("app/values-prod.yaml | legacy: false", "clean"),
            ("a.yaml | {apiVersion: example.com/v1, kind: A, metadata: {name: a}}", "error"),
            (&definition(true), "error"),
            (&definition(false), "clean"),
        ],
    );
}

const NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}";
const HELMFILE: &str = "releases: [{name: shop, chart: ours/shop}]";

#[test]
fn what_other_tools_deploy_is_listed_as_not_judged() {
    let oci = "{apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {source: {repoURL: 'oci://example.com/a', path: .}}}";
    for (file, text, id) in [
        ("prod.yaml", HELMFILE, "remote-chart"),
        ("edge/fleet.yaml", "helm: {chart: shop, repo: 'https://example.com'}", "remote-chart"),
        ("app.yaml", oci, "remote-chart"),
        (
            "terragrunt.hcl",
            "terraform {\n source = \"example.com/modules/eks\"\n}\n",
            "terraform-module",
        ),
        ("shop.py", "job = {'apiVersion': 'batch/v1', 'kind': 'Job', 'metadata': {}}", "program"),
    ] {
        let folder = Folder::new();
        folder.write("namespace.yaml", NAMESPACE);
        folder.write(file, text);
        assert_eq!(ids(&folder.foghorn(&["check", ".", "--format=json"]).json()), [id], "{file}");
    }
}

#[test]
fn an_exception_accepts_what_was_not_judged_in_its_paths_until_its_day() {
    let folder = Folder::new();
    folder.write("namespace.yaml", NAMESPACE);
    folder.write("apps/legacy/prod.yaml", HELMFILE);
    let check = |keys: &str| {
        folder
            .write("foghorn.yaml", format!("exceptions: [{{reason: checked elsewhere, {keys}}}]"));
        folder.foghorn(&["check", ".", "-t1.35", "--format=json"])
    };
    for (keys, verdict, notice) in [
        (
            "unjudged: [remote-chart], paths: [apps/legacy/**]",
            "ready",
            "accepts 1 thing not judged: checked elsewhere",
        ),
        ("unjudged: [remote-chart], paths: [apps/new/**]", "unknown", "accepts 0 things"),
        ("unjudged: [template]", "unknown", "accepts 0 things"),
        ("unjudged: [remote-chart], until: 2020-01-01", "unknown", "expired"),
    ] {
        let report = check(keys).exits(0).json();
        assert_eq!(report["verdicts"]["1.35"], verdict, "{keys}");
        assert_has(&report["notices"], notice);
    }
    assert_has(
        check("rules: [cgroups/*], paths: [a]").exits(2).stderr,
        "`paths` can be used only with `unjudged`",
    );
    assert_has(check("until: 2999-01-01").exits(2).stderr, "needs `rules` or `unjudged`");
}

/// The report for a chart with this template, beside a file with these documents.
fn report_with(template: &str, documents: &[Value]) -> Value {
    let folder = Folder::new();
    chart(&folder, "app", template);
    folder.write(
        "release.yaml",
        String::from_iter(documents.iter().map(|document| format!("---\n{document}\n"))),
    );
    folder.foghorn(&["check", ".", "-t1.35", "--format=json"]).json()
}

fn application(helm: Value) -> Value {
    let spec = json!({"source": {"path": "app", "helm": helm}});
    json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "a"}, "spec": spec})
}

#[test]
fn a_parameter_changes_one_item_of_a_list_and_keeps_the_others() {
    let Some(_) = tool("helm") else { return };
    let template = "{{ range .Values.jobs }}\n---\n{apiVersion: {{ .api }}, kind: CronJob, metadata: {name: {{ .name }}}}\n{{ end }}";
    let jobs = ["a", "b"].map(|name| json!({"name": name, "api": "batch/v1beta1"}));
    let helm = json!({"valuesObject": {"jobs": jobs}, "parameters": [{"name": "jobs[0].api", "value": "batch/v1"}]});
    let report = report_with(template, &[application(helm)]);
    assert_eq!(
        (&report["summary"]["errors"], &report["findings"][0]["object"]["name"]),
        (&json!(1), &json!("b"))
    );
}

#[test]
fn a_fixed_kube_version_is_what_the_chart_sees_at_every_target() {
    let Some(_) = tool("helm") else { return };
    let template = TEMPLATE
        .replace(".Values.legacy", r#"(semverCompare "<1.21" .Capabilities.KubeVersion.Version)"#);
    for (helm, errors) in [(json!({}), 0), (json!({"kubeVersion": "1.20.0"}), 1)] {
        assert_eq!(report_with(&template, &[application(helm)])["summary"]["errors"], errors);
    }
}

#[test]
fn a_value_from_a_secret_is_not_shown_in_the_name_of_an_object() {
    let Some(_) = tool("helm") else { return };
    let template =
        "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: job-{{ .Values.token }}}";
    let chart = json!({"spec": {"chart": "./app", "sourceRef": {"kind": "GitRepository"}}});
    let spec = json!({"chart": chart, "valuesFrom": [{"kind": "Secret", "name": "s"}]});
    let report = report_with(
        template,
        &[
            json!({"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "a"}, "spec": spec}),
            json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "stringData": {"values.yaml": "token: hush"}}),
        ],
    );
    assert_eq!(report["findings"][0]["object"]["name"], "job-...");
    assert!(!report.to_string().contains("hush"));
}

#[test]
fn nor_is_it_shown_after_kustomize_or_by_why() {
    let (Some(_), Some(_)) = (tool("helm"), tool("kustomize")) else { return };
    let folder = Folder::new();
    let metadata = "{name: job-{{ .Values.token }}, labels: {team: {{ .Values.token }}}}";
    folder.write("app/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}");
    folder.write(
        "app/templates/a.yaml",
        format!("apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {metadata}"),
    );
    folder.write(
        "bundle/fleet.yaml",
        "helm: {chart: ../app, valuesFrom: [{secretKeyRef: {name: s}}]}",
    );
    folder.write("bundle/kustomization.yaml", "{namePrefix: prod-}");
    folder.write("s.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {values.yaml: 'token: hush'}}");
    for why in [&[][..], &["--why=kube-proxy/ipvs-mode"]] {
        let report = folder.foghorn(&[&["check", ".", "--format=json"], why].concat()).stdout;
        assert!(report.contains("prod-job-...") && !report.contains("hush"), "{report}");
    }
}

#[test]
fn a_helmfile_or_a_bundle_that_cannot_be_parsed_is_listed() {
    for (file, text) in
        [("fleet.yaml", "helm:\n\tchart: a"), ("prod.yaml", "releases:\n\t- chart: a/b")]
    {
        let folder = Folder::new();
        folder.write("namespace.yaml", NAMESPACE);
        folder.write(".vscode/settings.json", "{\n// kubernetes\n\"a\": 1 \"b\"}");
        folder.write(file, text);
        let report = folder.foghorn(&["check", ".", "--format=json"]).json();
        assert_eq!(
            (ids(&report), &report["unjudged"][0]["count"]),
            (vec!["unreadable"], &json!(1))
        );
    }
}
