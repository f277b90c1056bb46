//! The author's guide, block by block.

use serde_json::json;

use crate::shell;
use crate::support::{Folder, Registry, Server, assert_has, eventually, review, root};

#[test]
fn the_guide_leads_from_nothing_to_a_live_policy_that_a_second_push_changes() {
    let Some(registry) = Registry::start(false) else { return };
    let guide = std::fs::read_to_string(root().join("docs/writing-policies.md")).unwrap();
    let blocks: Vec<_> =
        guide.split("```sh\n").skip(1).map(|block| block.split_once("```").unwrap().0).collect();
    let [make, edit, attempt, push, push_again] = blocks[..] else {
        panic!("the guide has changed: {blocks:?}")
    };
    let folder = Folder::new();
    let run = |block| shell(&folder, block, &[("REGISTRY", &registry.host)]).exits(0).stdout;

    assert_has(run(make), "platform: 2 cases passed, 0 failed");
    run(edit);
    let tried = run(attempt);
    assert_has(&tried, "digest   sha256:");
    assert_has(
        &tried,
        "warning[platform/old-annotation]: it has the annotation example.com/sidecar",
    );

    let config = folder.write("foghorn.yaml", "");
    let server = Server::start(&["--target=1.36", "--poll-seconds=1", "--config", &config]);
    let ask = || {
        server.ask(&review(json!({"apiVersion": "v1", "kind": "Service", "metadata": {"annotations": {"example.com/sidecar": "on"}}})))
    };
    assert!(ask()["warnings"].is_null());
    run(push);
    let source = format!("oci://{}/policies/platform:stable", registry.host);
    folder.write("foghorn.yaml", format!("policies: {{sources: ['{source}']}}"));
    let warning = eventually("a warning", || ask()["warnings"][0].as_str().map(String::from));
    assert_has(warning, "platform/old-annotation");
    assert_eq!(ask()["allowed"], true);
    run(push_again);
    eventually("a denial", || (ask()["allowed"] == false).then_some(()));

    // The cases still expect the old timeline.
    let stale = shell(&folder, "foghorn policy test platform", &[]).exits(1).stdout;
    assert_has(&stale, "FAILED platform/cases/old-annotation.yaml:1:1: the old annotation");
    assert_has(&stale, "at 1.36 expected warning, got error");
}

#[test]
fn a_new_project_passes_its_native_tests_and_lints_and_never_overwrites() {
    let folder = Folder::new();
    let script = "foghorn policy new native; cd native; cargo test --quiet; cargo clippy --quiet -- --deny warnings";
    assert_has(shell(&folder, script, &[]).exits(0).stdout, "1 passed");
    assert_has(folder.foghorn(&["policy", "new", "native"]).exits(2).stderr, "exists already");
    assert_has(
        folder.foghorn(&["policy", "new", "My Policy"]).exits(2).stderr,
        "lower-case letters",
    );

    let compiler = folder.write("rustc", "#!/bin/sh\necho /nowhere");
    let refused =
        shell(&folder, "chmod +x rustc; foghorn policy build native", &[("RUSTC", &compiler)])
            .exits(2);
    assert_has(refused.stderr, "rustup target add wasm32-unknown-unknown");
}
