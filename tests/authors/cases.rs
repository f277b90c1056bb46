//! Tests the keys of a policy case that describe platforms, patches, observations and gaps.

use serde_json::{Value, json};

use crate::support::{Folder, Run, assert_has, probe_object, probe_variant};

/// Runs one case against a variant of the probe policy. The case has a probe object with this spec,
/// plus the given keys.
fn run_case(mark: &str, spec: &Value, mut case: Value) -> Run {
    case["name"] = "the case".into();
    case["object"] = probe_object(spec.clone());
    let folder = Folder::new();
    folder.write("cases/case.yaml", case.to_string());
    let component = folder.write("probe.wasm", probe_variant("probe", mark));
    folder.foghorn(&["policy", "test", "--component", &component])
}

fn expecting(levels: Value) -> Value {
    json!({"expect": [{"rule": "obey", "levels": levels}]})
}

#[test]
fn a_level_may_name_a_patch_and_a_minor_release_means_its_newest_patch() {
    let spec = json!({"timeline": "1.35.4 removed"});
    let levels = json!({"1.34": "ok", "1.35.3": "ok", "1.35.4": "error", "1.35": "error"});
    run_case("mark", &spec, expecting(levels)).exits(0);
    let wrong = run_case("mark", &spec, expecting(json!({"1.35.3": "error"}))).exits(1);
    assert_has(wrong.stdout, "expected error, got ok");
}

#[test]
fn platform_selects_that_platforms_timeline_for_a_named_feature() {
    let spec = json!({"timeline": "1.35 removed", "feature": "probing"});
    let run_on = |platform: &str| {
        let mut case = expecting(json!({"1.29": "ok", "1.30": "error"}));
        case["platform"] = platform.into();
        run_case("platform moon", &spec, case)
    };
    run_on("moon").exits(0);
    assert_has(run_on("upstream").exits(1).stdout, "expected error, got ok");
    assert_has(run_on("mooon").exits(1).stdout, "mooon");
}

#[test]
fn observes_lists_exactly_what_the_policy_observes_in_any_order() {
    let spec = json!({
        "do": "observe",
        "platform": "moon",
        "release": "1.32",
        "node-release": "v1.32.9",
        "gate": "Gate",
        "feature-absent": "probing",
    });
    let run_with =
        |observes: &[&str]| run_case("platform moon", &spec, json!({"observes": observes}));
    let observations = [
        "gate Gate=true",
        "feature-absent probing",
        "release 1.32",
        "node-release 1.32.9",
        "platform moon",
    ];
    run_with(&observations).exits(0);
    assert_has(run_with(&observations[1..]).exits(1).stdout, "gate Gate=true");
    assert_has(run_with(&[]).exits(1).stdout, "platform moon");
    assert_has(
        run_with(&[&observations[..], &["release 1.33"]].concat()).exits(1).stdout,
        "release 1.33",
    );
}

#[test]
fn a_policy_with_an_observer_is_untested_until_a_case_observes_something() {
    let gaps = |spec: Value, observes: Value| {
        let tested = run_case("observer obey", &spec, json!({"observes": observes})).exits(0);
        tested.stdout.lines().filter(|line| line.starts_with("untested:")).count()
    };
    let silent = gaps(json!({"do": "observe"}), json!([]));
    let observing = gaps(json!({"do": "observe", "release": "1.32"}), json!(["release 1.32"]));
    assert_eq!(silent, observing + 1);
}

#[test]
fn unjudged_lists_exactly_the_ids_of_what_was_not_judged() {
    let spec = json!({"do": "skip", "since": "1.35"});
    run_case("mark", &spec, json!({"unjudged": ["probe-skipped"]})).exits(0);
    for ids in [json!([]), json!(["another-cause"])] {
        let wrong = run_case("mark", &spec, json!({"unjudged": ids})).exits(1);
        assert_has(wrong.stdout, "probe-skipped");
    }
}
