//! What cases cannot show: refused settings, the width of interests, and limits.

use foghorn_sdk::{Component, Interest, Manifest, SubjectKind, Value, json, testing};

use crate::Custom;

/// A good rule with some keys replaced or added.
fn rule(keys: Value) -> Value {
    let mut rule = json!({
        "id": "old", "kinds": ["Widget"], "message": "m", "remedy": "r",
        "timeline": {"removed": "1.37"},
    });
    keys.as_object().unwrap().iter().for_each(|(key, value)| rule[key] = value.clone());
    rule
}

fn describe(rules: &[Value]) -> Result<Manifest, String> {
    Custom.describe(&json!({"rules": rules}).to_string())
}

#[test]
fn empty_settings_give_no_rules() {
    assert_eq!(Custom.describe("{}").unwrap().rules, []);
}

#[test]
fn a_bad_rule_is_refused_with_its_id_and_the_cause() {
    let step = |stage: &str| json!({"release": "1.35", "stage": stage});
    let gated =
        json!({"release": "1.35", "stage": "removed", "gate": {"name": "A", "defaultOn": true}});
    for (keys, cause) in [
        (json!({"anotation": "a"}), "`old`: unknown key `anotation`; did you mean `annotation`?"),
        (json!({"subject": "pods"}), "subject: unknown value `pods`; did you mean `pod`?"),
        (json!({"kinds": "Widget"}), "kinds: invalid type"),
        (json!({"kinds": []}), "kinds: it is empty"),
        (json!({"kinds": ["apps/v1/Deployment"]}), "kinds: `apps/v1/Deployment` is not"),
        (json!({"kinds": ["v1/Service"]}), "kinds: `v1/Service` is not"),
        (json!({"apiVersions": ["v1beta1"]}), "apiVersions: `v1beta1` is not"),
        (json!({"message": " "}), "message: it is empty"),
        (json!({"path": "/a", "value": null}), "value: it is empty"),
        (json!({"path": "/a", "values": [[]]}), "values[0]: expected a string, number"),
        (json!({"path": "/a", "value": 1, "pattern": "a"}), "only one of `value`"),
        (json!({"path": "/a", "label": "a"}), "only one of `path`"),
        (json!({"value": "a"}), "needs a `path`"),
        (json!({"path": "/a", "pattern": "a)(b"}), "pattern: "),
        (json!({"path": "spec.type"}), "path: expected a JSON pointer"),
        (json!({"path": "/a~é"}), "path: write `~`"),
        (json!({"path": "/metadata/labels/example.com/a"}), "path: write `/`"),
        (json!({"path": "/spec/ports[*]"}), "must be whole steps"),
        (json!({"path": "/**/a/**"}), "one `**`"),
        (json!({"path": "/a".repeat(65)}), "64 steps"),
        (json!({"path": "/hostNetwork", "subject": "pod"}), "a pod has only"),
        (json!({"label": "a=b"}), "label: expected a key"),
        (json!({"product": "Istio"}), "product: expected 1 to 63"),
        (json!({"product": "a", "timeline": {"product": "a"}}), "given twice"),
        (json!({"timeline": "1.35"}), "timeline: expected a list"),
        (json!({"timeline": {}}), "timeline: it names no release"),
        (json!({"timeline": {"remove": "1.35"}}), "did you mean `removed`?"),
        (json!({"timeline": {"removed": "soon"}}), "`soon` is not a release"),
        (json!({"timeline": {"removed": 1.4}}), "1.4 may have lost a zero"),
        (
            json!({"timeline": {"deprecated": 1.37, "removed": 1.35}}),
            "1.35 must not come after 1.37",
        ),
        (json!({"timeline": [step("gone")]}), "timeline: [0].stage: unknown value `gone`"),
        (json!({"timeline": [gated]}), "can have a gate"),
    ] {
        let error = describe(&[rule(keys)]).unwrap_err();
        assert!(error.starts_with("rule `old`: ") && error.contains(cause), "{error} ≠ {cause}");
    }
}

#[test]
fn a_bad_list_is_refused() {
    let good = rule(json!({}));
    let mut unbounded = good.clone();
    unbounded.as_object_mut().unwrap().remove("kinds");
    for (rules, cause) in [
        (vec![good.clone(), good.clone()], "rule `old`: an earlier rule has the same id"),
        (vec![good, json!({})], "rule 2 of the list: missing key `id`"),
        (vec![rule(json!({"id": "Old"}))], "rule `Old`: id: expected 1 to 63"),
        (vec![unbounded], "rule `old`: it would match everything"),
    ] {
        let error = describe(&rules).unwrap_err();
        assert!(error.starts_with(cause), "{error}");
    }
    assert!(Custom.describe(r#"{"rule": []}"#).unwrap_err().ends_with("did you mean `rules`?"));
}

#[test]
fn a_thousand_rules_are_the_limit() {
    let rules: Vec<_> = (0..1001).map(|n| rule(json!({"id": format!("r{n}")}))).collect();
    assert_eq!(describe(&rules[1..]).unwrap().rules.len(), 1000);
    assert_eq!(describe(&rules).unwrap_err(), "1001 rules are past the limit of 1000");
}

#[test]
fn interests_are_as_narrow_as_their_rules() {
    let widget = || Interest::object().kinds(["Widget"]).during("1.37 removed".parse().unwrap());
    for (keys, interest) in [
        (json!({"apiVersions": ["a.io/v1"]}), widget().written_as(["a.io/v1"])),
        (json!({"annotation": "a.io/b"}), widget().at("/metadata/annotations/a.io~1b")),
        (json!({"label": "a.io/*"}), widget().at("/metadata/labels").has_key(["a.io/"])),
        (json!({"path": "/a", "values": [1, true]}), widget().at("/a").one_of(["1", "true"])),
        (json!({"path": "/**", "pattern": ".*old.*"}), widget().at("/**").contains(["old"])),
        (json!({"path": "/a", "pattern": "[a-z]+"}), widget().at("/a")),
    ] {
        assert_eq!(describe(&[rule(keys)]).unwrap().rules[0].interests, [interest]);
    }
}

#[test]
fn the_manual_says_what_is_matched() {
    let rules = describe(&[rule(json!({"path": "/a", "values": ["x", "y"]}))]).unwrap().rules;
    let matched = "an object of kind `Widget` with a value at `/a` that is `x` or `y`.";
    assert!(rules[0].manual.contains(matched), "{}", rules[0].manual);
}

#[test]
fn a_rule_with_too_many_findings_hides_no_other() {
    let rules = [rule(json!({"path": "/a/*"})), rule(json!({"id": "last", "path": "/b"}))];
    let object = json!({"kind": "Widget", "a": vec![0; 2000], "b": 0});
    let subject = testing::subject(SubjectKind::Object, &object);
    let found = testing::evaluate(&Custom, subject, &json!({"rules": rules}).to_string());
    assert_eq!((found.len(), found[500].rule.as_str()), (501, "last"));
}
