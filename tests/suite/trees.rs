//! Small GitOps repositories for tables of cases, written with one line for each document.
//!
//! A line is `PATH | TEXT`, and lines with the same path are documents of one file. A text such as
//! `HelmRelease web spec: {}` is short for an object with that kind, name and fields.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::rendering::chart;
use crate::support::{Folder, tool};

const KINDS: [(&str, &str); 11] = [
    ("Application", "argoproj.io/v1alpha1"),
    ("ApplicationSet", "argoproj.io/v1alpha1"),
    ("ConfigMap", "v1"),
    ("CronJob", "batch/v1beta1"),
    ("CustomResourceDefinition", "apiextensions.k8s.io/v1"),
    ("HelmChart", "helm.cattle.io/v1"),
    ("HelmChartConfig", "helm.cattle.io/v1"),
    ("HelmRelease", "helm.toolkit.fluxcd.io/v2"),
    ("Kustomization", "kustomize.toolkit.fluxcd.io/v1"),
    ("Namespace", "v1"),
    ("Secret", "v1"),
];

const TEMPLATE: &str = r#"
{{- if or .Values.legacy (.Capabilities.APIVersions.Has "example.com/v1") }}
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: {{ .Release.Name }}-digest}
spec: {schedule: {{ .Values.schedule | quote }}}
{{- end }}"#;

/// Abbreviations for the fields that many cases repeat.
const PHRASES: [(&str, &str); 5] = [
    ("<chart>", "chart: {spec: {chart: ./app, <git>}}"),
    ("<git>", "sourceRef: {kind: GitRepository, name: flux-system}"),
    ("<repo>", "repoURL: 'https://git.invalid/shop/fleet'"),
    (
        "<migrate>",
        "{target: {kind: CronJob}, patch: '- {op: replace, path: /apiVersion, value: batch/v1}'}",
    ),
    (
        "<keda>",
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: keda-operator}, spec: {template: \
         {spec: {containers: [{name: a, image: 'ghcr.io/kedacore/keda:2.8.2'}]}}}}",
    ),
];

fn document(text: &str) -> String {
    let text =
        PHRASES.iter().fold(text.to_owned(), |text, (short, long)| text.replace(short, long));
    let mut words = text.splitn(3, ' ');
    let first = words.next().unwrap();
    let Some((kind, version)) = KINDS.iter().find(|(kind, _)| *kind == first) else {
        return text.replace("<newline>", "\n");
    };
    let (name, fields) = (words.next().unwrap(), words.next().unwrap_or_default());
    format!("{{apiVersion: {version}, kind: {kind}, metadata: {{name: {name}}}, {fields}}}")
}

/// Creates a git work tree with these files, and with the chart `app`. The chart renders a CronJob
/// with a removed API version if `legacy` is true. It is true by default and in `on.yaml`, and
/// false in `off.yaml`.
pub fn tree(lines: &str) -> Folder {
    let (folder, mut files) = (Folder::new(), BTreeMap::<_, Vec<_>>::new());
    folder.write(".git/config", "[remote \"origin\"]\nurl = https://git.invalid/shop/fleet.git");
    folder.write("namespace.yaml", document("Namespace shop"));
    chart(&folder, "app", TEMPLATE);
    for (name, is_legacy) in [("values", true), ("on", true), ("off", false)] {
        folder.write(&format!("app/{name}.yaml"), format!("legacy: {is_legacy}"));
    }
    for line in lines.lines().filter(|line| !line.trim().is_empty()) {
        let (path, text) = line.trim().split_once(" | ").unwrap();
        files.entry(path).or_default().push(document(text));
    }
    files.iter().for_each(|(path, documents)| _ = folder.write(path, documents.join("\n---\n")));
    folder
}

/// Makes the chart clean by default, for cases that are not about it or that must turn it on.
pub const CLEAN_CHART: &str = "app/values.yaml | legacy: false";

/// The worst level at 1.35 or `clean`, followed by the ids of what was not judged.
pub fn outcome(folder: &Folder, args: &[&str]) -> String {
    let report = folder.foghorn(&[&["check", "-t1.35", "--format=json"], args].concat()).json();
    let list = |key: &str| report[key].as_array().unwrap().iter();
    let is_found =
        |level: &&str| list("findings").any(|finding| finding["levels"]["1.35"] == *level);
    let worst = ["error", "warning"].into_iter().find(is_found).unwrap_or("clean");
    let ids = BTreeSet::from_iter(list("unjudged").map(|gap| &gap["id"]).filter_map(Value::as_str));
    let problem = list("problems").next().map(|_| "problem");
    Vec::from_iter([worst].into_iter().chain(ids).chain(problem)).join(" ")
}

pub fn has_renderers() -> bool {
    tool("helm").and(tool("kustomize")).is_some()
}

/// Checks each case's tree, which also has the `common` lines. A case's first string replaces
/// `<case>` in those lines, or else is added to them. Its second is the expected outcome.
#[track_caller]
pub fn assert_outcomes(common: &str, cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (case, expected) in cases.iter().filter(|_| has_renderers()) {
        let lines = match common.contains("<case>") {
            true => common.replace("<case>", case),
            false => format!("{common}\n{case}"),
        };
        let found = outcome(&tree(&lines), &["."]);
        wrong.extend((found != *expected).then(|| format!("`{found}`, not `{expected}`: {case}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}
