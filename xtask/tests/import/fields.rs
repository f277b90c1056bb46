//! Importing fields.

use serde_json::{Value, json};

use crate::support::{Folder, assert_says, feature_list, openapi};

/// Returns an OpenAPI document in which a pod's spec and its containers have these properties.
fn pods(mut spec: Value, container: Value) -> Value {
    let to = |name: &str| json!({"$ref": format!("#/definitions/io.k8s.api.core.v1.{name}")});
    spec["containers"] = json!({"items": to("Container")});
    spec["initContainers"] = json!({"items": to("Container")});
    let mut document = openapi(&[]);
    document["definitions"] = json!({
        "io.k8s.api.core.v1.Pod": {
            "x-kubernetes-group-version-kind": [{"group": "", "version": "v1", "kind": "Pod"}],
            "properties": {"spec": to("PodSpec"), "status": to("PodSpec")},
        },
        "io.k8s.api.core.v1.PodSpec": {"properties": spec},
        "io.k8s.api.core.v1.Container": {"properties": container},
    });
    document
}

#[test]
fn a_new_gated_field_gets_a_row_that_cannot_block_and_the_rest_are_asked_about() {
    let folder = Folder::new();
    folder.table(
        "places",
        &["container|pod|/spec/containers/*", "container|pod|/spec/initContainers/*"],
    );
    folder.table("gates", &["Masts|*|1.40 alpha off|s", "Sails|*|1.40 beta on|s"]);
    let wildcard = "pod|/spec/**/rope|set|1.40 available|certain|e||s";
    folder.table("new", &[wildcard]);
    folder.write("api/core/v1/register.go", "const GroupName = \"\"");
    folder.write(
        "api/core/v1/zz_generated.prerelease-lifecycle.go",
        "\nfunc (in *Pod) APILifecycleIntroduced() (major, minor int) {\n\treturn 1, 0\n}\n",
    );
    folder.write(
        "api/core/v1/types.go",
        "type Container struct {\n\t// +featureGate=Masts\n\t// +optional\n\tMast int `json:\"mast,omitempty\"`\n}\n",
    );
    let hull = |values| json!({"description": format!("A hull. Valid values are {values}.")});
    folder
        .write("old.json", pods(json!({"hull": hull("Wood"), "oar": {}, "paddle": {}}), json!({})));
    let gated = json!({"description": "Needs the Sails feature gate."});
    let spec = json!({
        "hull": hull("Wood and Steel"),
        "keel": {},
        "oar": {"description": "Deprecated: use sail."},
        "sail": gated,
    });
    folder.write("new.json", pods(spec, json!({"mast": {}, "rope": gated})));

    let printed = folder.import("--api api --openapi new.json --previous-openapi old.json");
    let rest = "likely|the API server drops or rejects it||https://github.com/kubernetes/api/tree/release-1.40/core/v1";
    assert_eq!(
        folder.rows("new"),
        [
            &format!("container|/mast|set|1.40 available Masts|{rest}"),
            wildcard,
            &format!("pod|/spec/sail|set|1.40 available Sails|{rest}"),
        ]
    );
    assert_says(&printed, "pod /spec/hull: its description allows other values");
    assert_says(&printed, "pod /spec/keel: a new field without one known gate.");
    assert_says(&printed, "pod /spec/oar: its description now says `deprecated`.");
    assert_says(&printed, "pod /spec/paddle: the field is gone.");
    assert!(!printed.contains("/status"), "{printed}");
}

#[test]
fn a_row_is_asked_about_only_if_its_gate_goes_while_it_is_off() {
    let folder = Folder::new();
    folder.table(
        "gates",
        &[
            "A|*|1.38 alpha off|s",
            "B|*|1.38 beta on, 1.40 removed|s",
            "C|*|1.38 alpha off, 1.40 removed|s",
        ],
    );
    folder.write("list.yaml", feature_list(&[("A", &[("1.40", "Beta", true, false)])]));
    let rows = [
        "pod|/a|set|1.38 available A|certain|e||s",
        "pod|/b|set|1.38 available B|certain|e||s",
        "pod|/c|set|1.38 available C|certain|e||s",
    ];
    folder.table("new", &rows);

    let printed = folder.import("--features list.yaml");
    assert_eq!(folder.rows("new"), rows);
    assert_says(&printed, "pod /c: 1.40 has no gate C.");
    assert!(!printed.contains("pod /a") && !printed.contains("pod /b"), "{printed}");
}
