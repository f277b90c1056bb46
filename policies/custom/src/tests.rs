//! Tests what cases cannot: refused settings, the width of interests, and limits.

use std::collections::BTreeSet;

use foghorn_sdk::{Component, Interest, Manifest, SubjectKind, Value, json, testing};
use serde::de::DeserializeOwned;

use crate::{Custom, fix, settings, timeline};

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
fn a_bad_rule_is_refused_at_its_key() {
    let step = |stage: &str| json!({"release": "1.35", "stage": stage});
    let gated =
        json!({"release": "1.35", "stage": "removed", "gate": {"name": "A", "defaultOn": true}});
    for (keys, cause) in [
        (
            json!({"anotation": "a"}),
            "/anotation: unknown key `anotation`; did you mean `annotation`?",
        ),
        (json!({"a/b": "a"}), "/a~1b: unknown key"),
        (json!({"subject": "pods"}), "/subject: unknown value `pods`; did you mean `pod`?"),
        (json!({"kinds": "Widget"}), "/kinds: invalid type"),
        (json!({"kinds": []}), "/kinds: it is empty"),
        (json!({"kinds": ["apps/v1/Deployment"]}), "/kinds/0: `apps/v1/Deployment` is not"),
        (json!({"kinds": ["Pod", "v1/Service"]}), "/kinds/1: `v1/Service` is not"),
        (json!({"apiVersions": ["v1beta1"]}), "/apiVersions/0: `v1beta1` is not"),
        (json!({"message": " "}), "/message: it is empty"),
        (json!({"path": "/a", "value": null}), "/value: it is empty"),
        (json!({"path": "/a", "values": [[]]}), "/values/0: expected a string, number"),
        (json!({"path": "/a", "value": 1, "pattern": "a"}), "/pattern: give only one of `value`"),
        (json!({"path": "/a", "label": "a"}), "/label: give only one of `path`"),
        (json!({"value": "a"}), ": a condition needs a `path`"),
        (json!({"absent": true}), ": a condition needs a `path`"),
        (json!({"path": "/a", "pattern": "a)(b"}), "/pattern: "),
        (json!({"path": "spec.type"}), "/path: expected a JSON pointer"),
        (json!({"path": "/a~é"}), "/path: write `~`"),
        (json!({"path": "/metadata/labels/example.com/a"}), "/path: write `/`"),
        (json!({"path": "/spec/ports[*]"}), "/path: `*` and `**` must be whole steps"),
        (json!({"path": "/**/a/**"}), "/path: it may have one `**`"),
        (json!({"path": "/a".repeat(65)}), "/path: it may have one `**` and 64 steps"),
        (json!({"path": "/hostNetwork", "subject": "pod"}), "/path: a pod has only"),
        (json!({"label": "a=b"}), "/label: expected a key"),
        (json!({"all": []}), "/all: it is empty"),
        (json!({"all": [{"path": "/a"}, {}]}), "/all/1: a condition needs"),
        (json!({"all": [{"path": "/a", "value": null}]}), "/all/0/value: it is empty"),
        (
            json!({"all": [{"path": "/a", "absnet": true}]}),
            "/all/0/absnet: unknown key `absnet`; did",
        ),
        (json!({"each": "a", "path": "b"}), "/each: expected a JSON pointer"),
        (json!({"each": "/a/*", "path": "/b"}), "/each: no condition looks into"),
        (json!({"each": "/a/*", "path": "b.c"}), "/path: expected steps with `/`"),
        (json!({"each": "/**", "path": "**/a"}), "/path: it may have one `**`"),
        (json!({"path": "/a", "as": "a"}), "/as: neither `message` nor `remedy` holds {a}"),
        (json!({"path": "/a", "as": "a", "absent": true}), "/as: a condition with `absent`"),
        (
            json!({"path": "/a", "as": "a", "all": [{"path": "/b", "as": "a"}], "message": "{a}"}),
            "/all/0/as: an earlier",
        ),
        (json!({"product": "Istio"}), "/product: expected 1 to 63"),
        (
            json!({"product": "a", "timeline": {"product": "a"}}),
            "/timeline/product: it is given twice",
        ),
        (json!({"timeline": "1.35"}), "/timeline: expected a list"),
        (json!({"timeline": {}}), "/timeline: it names no release"),
        (
            json!({"timeline": {"remove": "1.35"}}),
            "/timeline/remove: unknown key `remove`; did you",
        ),
        (json!({"timeline": {"removed": "soon"}}), "/timeline/removed: `soon` is not a release"),
        (json!({"timeline": {"removed": "2.0"}}), "/timeline/removed: 2.0 is not a Kubernetes"),
        (json!({"timeline": {"removed": 1.4}}), "/timeline/removed: the number 1.4 may have lost"),
        (
            json!({"timeline": {"deprecated": 1.37, "removed": 1.35}}),
            "/timeline/removed: 1.35 is earlier than 1.37, which comes before it",
        ),
        (
            json!({"timeline": {"deprecated": "1.35.4", "removed": "1.35"}}),
            "/timeline/removed: 1.35 is earlier than 1.35.4, which comes before it",
        ),
        (json!({"timeline": [step("gone")]}), "/timeline/0/stage: unknown value `gone`"),
        (json!({"timeline": [gated]}), "/timeline/0/gate: only an"),
        (
            json!({"timeline": {"removed": "2027-02-30"}}),
            "/timeline/removed: `2027-02-30` is not a day",
        ),
        (
            json!({"timeline": {"changed": "2027-03-01", "deprecated": "1.35", "removed": "2027-01-15"}}),
            "/timeline/removed: 2027-01-15 is earlier than 2027-03-01, which comes before it",
        ),
        (
            json!({"timeline": {"deprecated": "2027-03-01", "removed": "always"}}),
            "/timeline/removed: always is earlier than 2027-03-01, which comes before it",
        ),
        (json!({"where": "object.a >"}), "/where: column 11 of the expression: syntax error"),
        (json!({"where": "false"}), "/where: it is false for every object"),
        (json!({"where": false}), "/where: it is false for every object"),
        (json!({"where": "object.a && 1 > 2"}), "/where: it is false for every object"),
        (json!({"where": "object.a == 'x' && object.a == 'y'"}), "/where: two operands of `&&`"),
        (json!({"where": "has(object.a) && !has(object.a)"}), "/where: two operands of `&&`"),
        (
            json!({"where": "item.a"}),
            "/where: column 1 of the expression: unknown variable `item`; only",
        ),
        (
            json!({"where": "oldObject.spec.a", "subject": "pod"}),
            "/where: column 1 of the expression: unknown variable `oldObject`; only",
        ),
        (json!({"each": "/a/*", "where": "object.b"}), "/each: no condition looks into"),
        (
            json!({"path": "/a", "value": 1, "all": [{"path": "/a", "value": 2}]}),
            "/all/0: it contradicts",
        ),
        (
            json!({"path": "/a", "value": "x", "all": [{"path": "/a", "pattern": "y.*"}]}),
            "/all/0: it contradicts",
        ),
        (
            json!({"path": "/a", "absent": true, "all": [{"path": "/a/b"}]}),
            "/all/0: it contradicts",
        ),
        (json!({"path": "/a", "fix": {}}), "/fix: give one of"),
        (json!({"path": "/a", "fix": {"set": 1, "remove": true}}), "/fix: give one of"),
        (json!({"path": "/a", "fix": [{"set": 1}, {"remov": true}]}), "/fix/1/remov: unknown key"),
        (json!({"path": "/a", "fix": {"path": "/b/*", "set": 1}}), "/fix: an edit needs one place"),
        (
            json!({"label": "a/*", "fix": {"rename": "b"}}),
            "/fix/rename: the rule matches several keys",
        ),
        (
            json!({"where": "object.a", "fix": {"remove": true}}),
            "/fix: no condition matches a value",
        ),
    ] {
        let error = describe(&[rule(keys)]).unwrap_err();
        assert!(error.starts_with(&format!("/rules/0{cause}")), "{error} ≠ {cause}");
    }
}

#[test]
fn a_bad_list_is_refused() {
    let good = rule(json!({}));
    let mut unbounded = good.clone();
    unbounded.as_object_mut().unwrap().remove("kinds");
    let mut lacking = unbounded.clone();
    lacking["all"] = json!([{"label": "team", "absent": true}]);
    for (rules, cause) in [
        (vec![good.clone(), good.clone()], "/rules/1/id: an earlier rule has the same id"),
        (vec![good, json!({})], "/rules/1: missing key `id`"),
        (vec![rule(json!({"id": "Old"}))], "/rules/0/id: expected 1 to 63"),
        (vec![unbounded], "/rules/0: it would match everything"),
        (vec![lacking], "/rules/0: it would match nearly everything"),
    ] {
        let error = describe(&rules).unwrap_err();
        assert!(error.starts_with(cause), "{error}");
    }
    assert!(Custom.describe(r#"{"rule": []}"#).unwrap_err().ends_with("did you mean `rules`?"));
}

#[test]
fn an_error_in_a_timeline_names_its_rule() {
    let error = describe(&[rule(json!({"timeline": {"removed": "soon"}}))]).unwrap_err();
    assert!(error.ends_with("(in the rule `old`)"), "{error}");
}

fn notices(keys: Value) -> Vec<String> {
    describe(&[rule(keys)]).unwrap();
    Custom.declare("").notices
}

#[test]
fn a_rule_that_may_never_match_gets_one_notice_at_its_key() {
    let image = "/spec/containers/*/image";
    for (keys, cause) in [
        (
            json!({"path": "/spec/replicas", "pattern": "[0-9]+"}),
            "/pattern: `replicas` is a number",
        ),
        (
            json!({"all": [{"path": "/spec/hostPID", "pattern": "true"}]}),
            "/all/0/pattern: `hostPID` is a boolean",
        ),
        (json!({"path": "/spec/replicas", "value": ">50"}), "/value: `replicas` is a number"),
        (
            json!({"path": image, "value": "k8s.gcr.io/*"}),
            "/value: `k8s.gcr.io/*` is compared as it is",
        ),
        (json!({"path": image, "values": ["a", "*/b"]}), "/values: `*/b` is compared as it is"),
        (json!({"path": image, "pattern": "k8s.gcr.io/*"}), "/pattern: in a regular expression"),
        (
            json!({"subject": "pod", "path": "/metadata/namespace"}),
            "/path: a pod template has no name",
        ),
        (
            json!({"subject": "pod", "each": "/spec/template/a/*", "path": "b"}),
            "/each: with `subject: pod`",
        ),
        (json!({"subject": "pod", "path": "/spec/containers/image"}), "/path: a list has no keys"),
        (
            json!({"subject": "pod", "each": "/spec/containers", "path": "image"}),
            "/path: a list has no keys",
        ),
        (json!({"subject": "pod", "path": "/spec/volumes", "value": "a"}), "/path: this is a list"),
        (
            json!({"subject": "pod", "where": "object.kind == 'Pod'"}),
            "/where: it reads `object.kind`, but",
        ),
        (
            json!({"kinds": ["Deployment"], "path": image}),
            "/path: these kinds keep the pod's fields",
        ),
        (json!({"kinds": ["Secret"], "path": "/data/a"}), "/path: Foghorn hides a Secret's data"),
        (
            json!({"kinds": ["Secret"], "where": "has(object.data)"}),
            "/where: it reads `object.data`, but",
        ),
        (json!({"path": "/metadata/managedFields/*"}), "/path: Foghorn hides this field"),
        (
            json!({"kinds": ["apps/Deployment"], "apiVersions": ["batch/v1"]}),
            "/apiVersions: none of these",
        ),
    ] {
        let notices = notices(keys);
        assert!(
            matches!(&notices[..], [notice] if notice.starts_with(&format!("/rules/0{cause}"))),
            "{notices:?} ≠ {cause}"
        );
    }
}

#[test]
fn a_rule_that_can_match_gets_no_notice() {
    for keys in [
        json!({"path": "/rules/*/verbs/*", "value": "*"}),
        json!({"path": "/spec/rules/*/host", "value": "*.example.com"}),
        json!({"path": "/spec/schedule", "value": "* * * * *"}),
        json!({"path": "/spec/strategy", "value": "Recreate"}),
        json!({"label": "replicas", "pattern": "[0-9]+"}),
        json!({"path": "/spec/ports/*/targetPort", "pattern": "http.*"}),
        json!({"kinds": ["Pod"], "subject": "pod", "path": "/metadata/namespace"}),
        json!({"subject": "pod", "path": "/spec/containers/0/image"}),
        json!({"path": "/a/*", "value": 1, "all": [{"path": "/a/*", "value": 2}]}),
        json!({"path": "/a", "all": [{"path": "/a", "value": 2, "absent": true}]}),
    ] {
        assert_eq!(notices(keys), [""; 0]);
    }
}

#[test]
fn the_manual_names_the_rule_file_and_quotes_the_expression() {
    let settings = json!({"name": "platform", "rules": [rule(json!({"where": "object.a > 1"}))]});
    let manual = Custom.describe(&settings.to_string()).unwrap().rules.remove(0).manual;
    assert!(manual.starts_with("This rule from the rule file platform matches"), "{manual}");
    assert!(manual.contains("```cel\nobject.a > 1\n```"), "{manual}");
}

/// The keys that a type accepts, as serde lists them when it meets another.
fn keys_of<T: DeserializeOwned>() -> BTreeSet<String> {
    let error = serde_json::from_value::<T>(json!({"?": 0})).err().unwrap().to_string();
    error.split('`').skip(3).step_by(2).map(String::from).collect()
}

#[test]
fn the_schema_describes_every_key() {
    let schema = include_str!("../../../docs/rule-file.schema.json");
    let schema: Value = serde_json::from_str(schema).unwrap();
    for (name, keys) in [
        ("rule", keys_of::<settings::Written>()),
        ("condition", keys_of::<settings::WrittenTest>()),
        ("edit", keys_of::<fix::WrittenEdit>()),
        ("stages", keys_of::<timeline::Short>()),
        ("milestone", keys_of::<timeline::WrittenMilestone>()),
        ("gate", keys_of::<timeline::Switch>()),
    ] {
        let properties = schema["$defs"][name]["properties"].as_object().unwrap();
        assert_eq!(BTreeSet::from_iter(properties.keys().cloned()), keys, "{name}");
        for (key, property) in properties {
            let shared = property["$ref"].as_str().and_then(|link| schema.pointer(&link[1..]));
            let is_described = |schema: &Value| schema["description"].is_string();
            assert!(is_described(property) || shared.is_some_and(is_described), "{name}.{key}");
        }
    }
}

#[test]
fn a_thousand_rules_are_the_limit() {
    let rules: Vec<_> = (0..1001).map(|n| rule(json!({"id": format!("r{n}")}))).collect();
    assert_eq!(describe(&rules[1..]).unwrap().rules.len(), 1000);
    assert_eq!(describe(&rules).unwrap_err(), "/rules: 1001 rules are past the limit of 1000");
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
        (json!({"path": "/a", "value": 1, "absent": true}), widget()),
        (json!({"each": "/a/*", "path": "b", "absent": true}), widget().at("/a/*")),
        (
            json!({"each": "/a/*", "all": [{"path": "b"}, {"path": "c", "value": 1}]}),
            widget().at("/a/*/c").one_of(["1"]),
        ),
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
fn a_value_is_shown_as_one_short_line_and_is_not_filled_in_again() {
    let rules = [rule(json!({"path": "/a/*", "as": "a", "message": "{{a}} {b}", "remedy": "{a}"}))];
    let object = json!({"kind": "Widget", "a": ["{a}\nx", "", {"b": 1}, "é".repeat(101)]});
    let subject = testing::subject(SubjectKind::Object, &object);
    let found = testing::evaluate(&Custom, subject, &json!({"rules": rules}).to_string());
    let remedies: Vec<_> = found.iter().map(|finding| &*finding.remedy).collect();
    assert_eq!(remedies, ["{a} x", "\"\"", "{\"b\":1}", &("é".repeat(100) + "…")]);
    assert_eq!(found[0].message, "{{a} x} {b}");
}

#[test]
fn a_rule_with_too_many_findings_hides_no_other() {
    let rules = [rule(json!({"path": "/a/*"})), rule(json!({"id": "last", "path": "/b"}))];
    let object = json!({"kind": "Widget", "a": vec![0; 2000], "b": 0});
    let subject = testing::subject(SubjectKind::Object, &object);
    let found = testing::evaluate(&Custom, subject, &json!({"rules": rules}).to_string());
    assert_eq!((found.len(), found[500].rule.as_str()), (501, "last"));
}
