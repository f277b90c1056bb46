//! What policies are shown, and how their pointers map back to the file.

use crate::support::{assert_has, check, probe_file};

/// For each subject labelled `echo`: its path, its line and column, and what the probe saw.
fn echoes(input: &str) -> Vec<(String, String, String)> {
    let found = check(input, &["--no-builtin", "--policy", probe_file()]).findings();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    found
        .iter()
        .map(|finding| {
            (
                text(&finding["path"]),
                format!("{}:{}", finding["source"]["line"], finding["source"]["column"]),
                text(&finding["message"]),
            )
        })
        .collect()
}

#[test]
fn a_pod_template_is_found_at_any_depth_of_any_kind() {
    let found = echoes(
        "apiVersion: example.com/v1
kind: Farm
spec:
  pools:
    - template:
        metadata: {labels: {echo: /spec/containers/0/image}}
        spec:
          containers:
            - image: worker
",
    );
    assert_eq!(
        (&*found[0].0, &*found[0].1),
        ("/spec/pools/0/template/spec/containers/0/image", "9:22")
    );
    assert_has(
        &found[0].2,
        r#"Pod {"metadata":{"labels":{"echo":"/spec/containers/0/image"}},"spec":{"containers""#,
    );
}

#[test]
fn schemas_statuses_and_patterns_are_not_pods() {
    let template = |name| {
        format!(
            "{{metadata: {{labels: {{echo: ''}}}}, spec: {{containers: [{{name: '{name}', image: x}}]}}}}"
        )
    };
    let object = |kind, key, name| {
        format!("apiVersion: example.com/v1\nkind: {kind}\n{key}: {{template: {}}}", template(name))
    };
    assert_eq!(echoes(&object("Farm", "spec", "app")).len(), 1);
    assert_eq!(echoes(&object("CustomResourceDefinition", "spec", "app")), []);
    assert_eq!(echoes(&object("Farm", "status", "app")), []);
    assert_eq!(echoes(&object("ClusterPolicy", "spec", "*")), []);
}

#[test]
fn a_finding_in_embedded_text_has_its_place_in_the_file_in_every_style() {
    let inner = "apiVersion: v1\nkind: Other\n---\napiVersion: v1\nkind: It\nmetadata: {labels: {echo: /mode}}\nnote: it's é\nmode: ipvs\n";
    let literal = format!("|\n    {}", inner.replace('\n', "\n    "));
    let folded = format!(">\n    {}", inner.replace('\n', "\n\n    "));
    let single = format!("'{}'", inner.replace('\'', "''").replace('\n', "\n\n    "));
    let double = serde_json::to_string(inner).unwrap().replace('é', "\\u00e9");
    for scalar in [literal, folded, single, double] {
        let input = format!("apiVersion: v1\nkind: ConfigMap\ndata:\n  a/b: {scalar}\n");
        let (line, text) =
            input.lines().enumerate().find(|(_, line)| line.contains("ipvs")).unwrap();
        let place =
            format!("{}:{}", line + 1, text[..text.find("ipvs").unwrap()].chars().count() + 1);
        let found = echoes(&input);
        assert_eq!((&*found[0].0, &found[0].1), ("/data/a~1b/mode", &place), "{input}");
    }
}

#[test]
fn secret_data_and_history_never_reach_a_policy() {
    let found = echoes(
        r#"apiVersion: v1
kind: Secret
metadata:
  labels: {echo: ""}
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"data": {"key": "hunter2"}}'}
  managedFields: [{manager: hunter2}]
data: {key: hunter2}
stringData: {file: "apiVersion: v1\nkind: It\nmetadata: {labels: {echo: ''}}\nkey: hunter2"}
---
apiVersion: example.com/v1
kind: Bundle
metadata: {labels: {echo: ""}}
objects: [{apiVersion: v1, kind: Secret, data: {key: hunter2}}]
"#,
    );
    assert_eq!(found.len(), 2);
    assert!(!format!("{found:?}").contains("hunter2"), "{found:?}");
}

#[test]
fn items_of_a_typed_list_take_its_kind() {
    let found = echoes(
        r#"{"items": [{"metadata": {"labels": {"echo": "/metadata"}}}], "kind": "ServiceList", "apiVersion": "v1"}"#,
    );
    assert_eq!((&*found[0].0, &*found[0].1), ("/metadata", "1:13"));
    assert_has(&found[0].2, r#""kind":"Service""#);
}
