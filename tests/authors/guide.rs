//! Follows each code block of `docs/writing-policies.md`.

use serde_json::json;

use crate::shell;
use crate::support::{Folder, Registry, Server, assert_has, eventually, review, root};

/// The guide's code blocks in one language.
fn blocks(language: &str) -> Vec<String> {
    let guide = std::fs::read_to_string(root().join("docs/writing-policies.md")).unwrap();
    let fence = format!("```{language}\n");
    guide.split(&fence).skip(1).map(|block| block.split_once("```").unwrap().0.into()).collect()
}

#[test]
fn the_guide_quotes_the_template() {
    let template = std::fs::read_to_string(root().join("templates/rust/src/lib.rs")).unwrap();
    let quoted = blocks("rust").concat();
    assert!(!quoted.is_empty());
    for line in quoted.lines().filter(|line| !line.starts_with("//")) {
        assert_has(&template, line.trim());
    }
}

#[test]
fn the_guide_leads_from_nothing_to_a_live_policy_that_a_second_build_changes() {
    let blocks = blocks("sh");
    let [make, edit, attempt, fix, pair, copy, copy_again, push] = &blocks[..] else {
        panic!("the guide has changed: {blocks:?}")
    };
    let folder = Folder::new();
    let run = |block: &str| shell(&folder, block, &[]).exits(0).stdout;

    assert_has(run(make), "platform: 6 cases passed, 0 failed");
    run(edit);
    let tried = run(attempt);
    assert_has(&tried, "digest   sha256:");
    assert_has(
        &tried,
        "warning[platform/old-annotation]: it has the annotation example.com/sidecar",
    );

    let size = std::fs::metadata(folder.path("platform/platform.wasm")).unwrap().len();
    assert!(size < 1 << 20, "{size} bytes do not fit a ConfigMap");
    run(fix);
    assert_has(folder.read("web.yaml"), "example.com/modern");
    assert_has(run(pair), "error[platform/host-backend]: it selects Deployment shop");

    let ask = |server: &Server| {
        server.ask(&review(json!({"apiVersion": "v1", "kind": "Service", "metadata": {"annotations": {"example.com/sidecar": "on"}}})))
    };
    let warns = |server: &Server| {
        let warning =
            eventually("a warning", || ask(server)["warnings"][0].as_str().map(String::from));
        assert_has(warning, "platform/old-annotation");
        assert_eq!(ask(server)["allowed"], true);
    };
    let denies = |server: &Server| {
        eventually("a denial", || (ask(server)["allowed"] == false).then_some(()));
    };
    let push_to = |registry: &Registry| {
        shell(&folder, push, &[("REGISTRY", &registry.host)]).exits(0);
    };

    run(copy);
    let watcher = Server::start(&["--target=1.36", "--policy", &folder.path("policies")]);
    warns(&watcher);
    let follower = Registry::start(false).map(|registry| {
        let config = folder.write("server.yaml", "");
        let server = Server::start(&["--target=1.36", "--poll-seconds=1", "--config", &config]);
        assert!(ask(&server)["warnings"].is_null());
        push_to(&registry);
        let source = format!("oci://{}/policies/platform:stable", registry.host);
        folder.write("server.yaml", format!("policies: {{sources: ['{source}']}}"));
        warns(&server);
        (registry, server)
    });
    run(copy_again);
    denies(&watcher);
    if let Some((registry, server)) = &follower {
        push_to(registry);
        denies(server);
    }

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
