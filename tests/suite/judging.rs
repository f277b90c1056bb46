//! Tests how a timeline is turned into a level.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, check, probe_file, probe_object};

/// Returns the levels of each spec at 1.29 to 1.33, as one letter for each release.
fn levels(specs: &[Value], args: &[&str]) -> Vec<String> {
    let input: String =
        specs.iter().map(|spec| format!("{}\n", probe_object(spec.clone()))).collect();
    let found = check(
        input,
        &[
            &["--no-builtin", "--policy", probe_file(), "--target", "1.29,1.30,1.31,1.32,1.33"],
            args,
        ]
        .concat(),
    )
    .findings();
    let letters = |finding: &Value| {
        finding["levels"]
            .as_object()
            .unwrap()
            .values()
            .map(|level| &level.as_str().unwrap()[..1])
            .collect()
    };
    (1..=specs.len())
        .map(|line| {
            found
                .iter()
                .find(|finding| finding["source"]["line"] == line)
                .map_or("ooooo".into(), letters)
        })
        .collect()
}

#[track_caller]
fn assert_table(args: &[&str], table: &[(&str, &str)]) {
    let specs: Vec<_> = table.iter().map(|(timeline, _)| json!({"timeline": timeline})).collect();
    let got = levels(&specs, args);
    assert_eq!(
        table
            .iter()
            .zip(&got)
            .map(|((timeline, _), got)| (*timeline, got.as_str()))
            .collect::<Vec<_>>(),
        table
    );
}

#[test]
fn each_stage_has_its_level() {
    assert_table(
        &[],
        &[
            ("", "eeeee"),
            ("1.31 available", "eeooo"),
            ("1.30 deprecated, 1.32 removed", "owwee"),
            ("1.31 changed", "oonoo"),
            ("1.30 deprecated, 1.31 changed", "owwww"),
            ("1.30 available Gate=off, 1.32 available Gate=on, 1.33 available", "eeeoo"),
            ("1.30 available Gate=off, 1.31 changed", "eeeee"),
            ("1.30 deprecated Gate=on, 1.32 deprecated Gate=off", "owwee"),
            ("1.30 removed, 1.32 available", "oeeoo"),
        ],
    );
}

#[test]
fn a_plan_is_at_most_a_warning_but_excuses_nothing() {
    assert_table(
        &[],
        &[
            ("1.31 removed planned", "oowww"),
            ("1.30 deprecated, 1.32 deprecated Gate=off planned", "owwww"),
            ("1.30 available Gate=off, 1.32 removed planned", "eeeee"),
            ("1.32 changed planned", "ooono"),
        ],
    );
}

#[test]
fn features_switch_gates_that_are_not_locked() {
    let timeline = "1.30 available Gate=off, 1.31 available Gate=on, 1.32 available Gate=on locked, 1.33 deprecated Gate=off locked";
    assert_table(&["--feature", "Gate=true"], &[(timeline, "eoooe")]);
    assert_table(&["--feature", "Gate=false"], &[(timeline, "eeeoe")]);
}

#[test]
fn from_widens_the_changes_that_are_noted() {
    assert_table(&["--from", "1.29"], &[("1.31 changed", "oonnn"), ("1.29 changed", "ooooo")]);
}

#[test]
fn a_likely_finding_is_at_most_a_warning() {
    assert_eq!(levels(&[json!({"timeline": "1.31 removed", "likely": true})], &[]), ["oowww"]);
}

#[test]
fn overrides_move_only_what_is_not_ok() {
    let folder = Folder::new();
    for (rules, expected) in [
        ("{probe/obey: error}", "oeeee"),
        ("{probe/*: warning}", "owwww"),
        ("{probe/*: error, probe/obey: off}", "ooooo"),
    ] {
        let config = folder.write("foghorn.yaml", format!("rules: {rules}"));
        assert_table(
            &["--config", &config],
            &[("1.30 changed, 1.31 deprecated, 1.33 removed", expected)],
        );
    }
}

#[test]
fn a_target_past_what_is_known_says_so_and_doubts_provisional_findings() {
    let object = probe_object(json!({"timeline": "", "provisional": true})).to_string();
    let report = check(object, &["--policy", probe_file(), "--target", "1.37,1.99"]).json();
    assert_eq!(report["findings"][0]["levels"], json!({"1.37": "error", "1.99": "warning"}));
    assert_has(&report["notices"], "1.99 is newer than");
}

#[test]
fn another_product_is_judged_at_its_own_target() {
    let object = probe_object(json!({"timeline": "2.4 removed", "product": "mesh"})).to_string();
    let found = check(&object, &["--policy", probe_file(), "--target", "1.35,mesh=2.3,mesh=2.4"])
        .exits(1)
        .findings();
    assert_eq!(found[0]["levels"], json!({"1.35": "ok", "mesh=2.3": "ok", "mesh=2.4": "error"}));
    assert_eq!(found[0]["message"], "mark 0; removed in mesh 2.4: it breaks");
    check(&object, &["--policy", probe_file()]).exits(0);
}

#[test]
fn the_consequence_is_worded_for_each_target() {
    let object =
        probe_object(json!({"timeline": "1.30 available Gate=off, 1.31 deprecated, 1.32 removed"}))
            .to_string();
    let found =
        check(object, &["--policy", probe_file(), "--target", "1.29,1.30,1.31,1.32"]).findings();
    let expected = json!({
        "1.29": "not available before 1.30: it breaks",
        "1.30": "needs Gate, which is off by default from 1.30: it breaks",
        "1.31": "deprecated since 1.31, removed in 1.32: it still works",
        "1.32": "removed in 1.32: it breaks",
    });
    assert_eq!(found[0]["consequences"], expected);
}
