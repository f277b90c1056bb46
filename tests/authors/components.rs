//! Tests which Wasm components load, and the errors for those that do not.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::{
    Folder, assert_has, check, fixture, foghorn, probe, probe_file, probe_object, run,
};

/// The probe with every occurrence of a name replaced by another of the same length.
fn renamed(old: &str, new: &str) -> Vec<u8> {
    let mut component = probe().to_vec();
    for at in memchr::memmem::find_iter(probe(), old) {
        component[at..at + old.len()].copy_from_slice(new.as_bytes());
    }
    component
}

#[test]
fn what_is_not_a_policy_is_refused_with_what_was_found_and_expected() {
    let table = [
        (b"\0asm\x01\0\0\0".to_vec(), "found a core WebAssembly module"),
        (
            renamed("foghorn:policy/guest", "someone:things/guest"),
            "another world, which exports someone:things/guest@2.0.0",
        ),
        (renamed("@2.0.0", "@3.0.0"), "found a policy of foghorn:policy@3.0.0"),
        (renamed("foghorn:policy/host", "someone:things/host"), "someone:things/host@2.0.0"),
    ];
    let folder = Folder::new();
    for (wasm, found) in table {
        let stderr =
            folder.foghorn(&["policy", "inspect", &folder.write("p.wasm", wasm)]).exits(2).stderr;
        assert_has(&stderr, found);
        assert_has(&stderr, "foghorn:policy@2.0.0");
    }
}

#[test]
fn a_component_built_against_2_0_0_still_works() {
    let frozen = fixture("frozen/probe-2.0.0.wasm");
    let object =
        probe_object(json!({"timeline": "1.30 available Gate=off, 1.31 deprecated"})).to_string();
    let found = check(object, &["--policy", frozen.to_str().unwrap(), "--target=1.30,1.31"])
        .exits(1)
        .findings();
    assert_eq!(
        (&found[0]["path"], &found[0]["levels"]),
        (&json!("/spec"), &json!({"1.30": "error", "1.31": "warning"}))
    );
}

#[test]
fn a_component_of_contract_1_is_refused_with_the_step_to_take() {
    let folder = Folder::new();
    let frozen = std::fs::read(fixture("frozen/probe-1.0.0.wasm")).unwrap();
    let file = folder.write("policies/probe.wasm", frozen);
    // The chart runs this before an upgrade, with a mounted ConfigMap as the folder.
    let check_config = |source: &str| {
        folder.foghorn(&["serve", "--skip-broken-policies", "--policy", source, "--check-config"])
    };
    for refused in [
        check(probe_object(json!({})).to_string(), &["--policy", &file]),
        folder.foghorn(&["policy", "inspect", &file]),
        check_config(&file),
        check_config("policies"),
    ] {
        let stderr = refused.exits(2).stderr;
        for words in ["probe.wasm", "contract 1", "foghorn policy upgrade DIR", "policy build"] {
            assert_has(&stderr, words);
        }
    }
}

#[test]
fn inspect_shows_the_manifest_imports_size_and_digest() {
    let shown = Folder::new()
        .foghorn(&["policy", "inspect", probe_file(), "--format=json"])
        .exits(0)
        .json();
    let digest = ring::digest::digest(&ring::digest::SHA256, probe());
    assert_eq!(shown["digest"], format!("{digest:?}").to_lowercase());
    assert_eq!(
        (&shown["size"], &shown["rules"][0]["id"]),
        (&json!(probe().len()), &json!("probe/obey"))
    );
    assert_has(&shown["imports"], "foghorn:policy/host@2.0.0");
}

#[test]
fn a_policy_may_log_twenty_lines_as_text() {
    let stderr = check(
        probe_object(json!({"do": "log", "amount": 500})).to_string(),
        &["--policy", probe_file()],
    )
    .exits(0)
    .stderr;
    assert!(
        stderr.contains("line 19") && !stderr.contains("line 20") && !stderr.contains('\u{1b}'),
        "{stderr}"
    );
    assert_has(stderr, "lines past the limit of 20 are dropped");
}

#[test]
fn cases_report_differences_and_rules_that_none_triggers() {
    let folder = Folder::new();
    let object = probe_object(json!({}));
    folder.write("cases/a.yaml", format!("name: wrongly clean\nobject: {object}\nclean: [obey]\n---\nname: idle\nobject: {object}\n"));
    let list = "{apiVersion: v1, kind: List, items: []}";
    folder.write("cases/b.yaml", format!("{{name: a, object: {list}, clean: [obey]}}\n---\n{{name: b, object: {object}, features: {{Nonesuch: true}}, clean: [echo]}}\n---\n{{name: c, object: {object}, expect: [{{rule: obey, levels: {{nonesuch=1.2: ok}}}}]}}"));
    let stdout = folder.foghorn(&["policy", "test", "--component", probe_file()]).exits(1).stdout;
    for line in [
        "unexpected error at 1.20: obey at /spec",
        "a.yaml:5:1: idle\n  it asserts nothing",
        "its `object` is a list",
        "unknown gate `Nonesuch`",
        "unknown product `nonesuch`",
        "untested: no case triggers echo",
    ] {
        assert_has(&stdout, line);
    }
}

#[test]
fn ten_lines_of_yaml_retire_an_annotation_of_another_product() {
    let folder = Folder::new();
    let rule = "{id: old, annotation: example.com/old, message: it is old, remedy: Drop it., timeline: {product: istio, removed: 1.30}}";
    let config = folder
        .write("foghorn.yaml", format!("policies: {{settings: {{custom: {{rules: [{rule}]}}}}}}"));
    let object = "{apiVersion: v1, kind: Service, metadata: {annotations: {example.com/old: x}}}";
    let found =
        check(object, &["--config", &config, "--target=istio=1.29,istio=1.30"]).exits(1).findings();
    assert_eq!(
        (&found[0]["rule"], &found[0]["levels"]),
        (&json!("custom/old"), &json!({"istio=1.29": "ok", "istio=1.30": "error"}))
    );
}

#[test]
fn cached_code_is_used_only_whole_and_from_a_private_folder() {
    let folder = Folder::new();
    let judge = || {
        run(
            foghorn().env("FOGHORN_CACHE", folder.root()).args([
                "check",
                "-",
                "--policy",
                probe_file(),
            ]),
            probe_object(json!({})).to_string(),
        )
        .exits(1)
    };
    judge();
    let entry = std::fs::read_dir(folder.path("code")).unwrap().next().unwrap().unwrap().path();
    let (code, modified) =
        (std::fs::read(&entry).unwrap(), || entry.metadata().unwrap().modified().unwrap());
    let written = modified();
    judge();
    assert_eq!(modified(), written);

    std::fs::write(&entry, &code[..code.len() / 2]).unwrap();
    judge();
    assert_eq!(std::fs::read(&entry).unwrap().len(), code.len());
    std::fs::remove_file(&entry).unwrap();
    std::fs::set_permissions(folder.path("code"), std::fs::Permissions::from_mode(0o777)).unwrap();
    judge();
    assert!(!entry.exists());
}
