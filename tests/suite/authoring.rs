//! Tests the error messages for mistakes in a policy and in its settings.

use serde_json::json;

use crate::support::{Folder, assert_has, check, probe_file, probe_object, probe_variant};

#[test]
fn a_case_fails_on_an_unsound_finding_and_says_why() {
    let fix = |remove: &str| json!({"do": "fix", "bad": 1, "other": 2, "remove": remove});
    let mesh = |product: &str| json!({"timeline": "1.20 removed", "product": product});
    for (spec, levels, cause) in [
        (json!({"do": "point", "at": "/spec/at"}), json!({"1.35": "error"}), ""),
        (
            json!({"do": "point", "at": "/spec/no"}),
            json!({"1.35": "error"}),
            "where there is nothing",
        ),
        (fix("/spec/bad"), json!({"1.35": "error"}), ""),
        (fix("/spec/no"), json!({"1.35": "error"}), "does not apply at /spec/no"),
        (fix("/spec/other"), json!({"1.35": "error"}), "leaves the finding"),
        (mesh("mesh"), json!({"mesh=1.35": "error"}), ""),
        (mesh("mesh"), json!({"1.35": "ok"}), "is about mesh, so its level at 1.35 proves nothing"),
        (mesh("other"), json!({"1.35": "ok"}), "not among the policy's products"),
    ] {
        let folder = Folder::new();
        let expect = json!([{"rule": "obey", "levels": levels}]);
        let case = json!({"name": "a", "object": probe_object(spec), "expect": expect});
        folder.write("cases/a.yaml", case.to_string());
        let run = folder.foghorn(&["policy", "test", "--component", probe_file()]);
        assert_has(run.exits(i32::from(!cause.is_empty())).stdout, cause);
    }
}

#[test]
fn a_wrong_fixed_object_is_shown_as_a_diff() {
    let (folder, spec) = (Folder::new(), json!({"do": "fix", "remove": "/spec/bad", "bad": 1}));
    let case = json!({
        "name": "a", "object": probe_object(spec.clone()), "fixed": probe_object(spec),
        "expect": [{"rule": "obey", "levels": {"1.35": "error"}}],
    });
    folder.write("cases/a.yaml", case.to_string());
    let output = folder.foghorn(&["policy", "test", "--component", probe_file()]).exits(1).stdout;
    assert_has(output, "  -    \"bad\": 1,\n");
}

#[test]
fn a_finding_about_an_undeclared_product_is_listed_as_not_judged() {
    let object = probe_object(json!({"timeline": "1.20 removed", "product": "other"}));
    let report = check(object.to_string(), &["--policy", probe_file()]).exits(0).json();
    assert_has(&report["unjudged"], "about other, which its policy does not declare");
}

#[test]
fn a_file_that_turns_a_built_in_off_by_its_name_is_named() {
    let folder = Folder::new();
    for (name, notices) in [("probe", 1), ("nodes", 0)] {
        let file = folder.write("nodes.wasm", probe_variant(name, ""));
        let report = check("{apiVersion: v1, kind: Pod}", &["--policy", &file]).json();
        let text = report["notices"].to_string();
        assert_eq!(text.matches("the built-in policy nodes is off").count(), notices);
    }
}

#[test]
fn settings_are_read_as_meant_and_their_faults_are_placed() {
    let rule = "custom:\n      rules:\n      - id: a\n        message: b\n        remedy: c\n        timeline: {removed: 1.30}\n        ";
    for (settings, code, message) in [
        ("probe: {ratio: 0.50, release: 1.30}".into(), 0, ""),
        (
            "probe:\n      release: a\n      ratio: much".into(),
            2,
            "foghorn.yaml:6:7: policies.settings.probe.ratio: invalid type",
        ),
        (
            format!("{rule}kinds: [v1/Pod]"),
            2,
            "foghorn.yaml:10:17: policies.settings.custom.rules.0.kinds.0",
        ),
        (
            format!("{rule}kinds: [Ingres]"),
            0,
            "foghorn.yaml:10:17: policies.settings.custom.rules.0.kinds.0: unknown kind `Ingres`; did you mean `Ingress`?",
        ),
    ] {
        let folder = Folder::new();
        folder.write(
            "foghorn.yaml",
            format!("targets: [1.30, 1.35]\npolicies:\n  settings:\n    {settings}"),
        );
        folder.write("a.yaml", "{apiVersion: v1, kind: Pod}");
        let run = folder.foghorn(&["check", "a.yaml", "--policy", probe_file()]).exits(code);
        assert_has(run.stdout.clone() + &run.stderr, message);
        assert!(code == 2 || run.stdout.contains("1.30"), "{}", run.stdout);
    }
}

#[test]
fn rules_for_a_target_are_those_that_bear_on_it() {
    let level = |target: &str| {
        let rules = Folder::new().foghorn(&["rules", "--format=json", "--target", target]).json();
        let rule = rules.as_array()?.iter().find(|rule| rule["id"] == "kube-proxy/ipvs-mode")?;
        Some(rule["levels"][target].clone())
    };
    assert_eq!([level("1.34"), level("1.35")], [None, Some("warning".into())]);
    assert_has(
        Folder::new().foghorn(&["explain", "ipvs"]).exits(2).stderr,
        "`kube-proxy/ipvs-mode`",
    );
}
