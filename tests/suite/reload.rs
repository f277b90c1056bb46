//! Swapping policies and configuration under a running server.

use std::fs;
use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::json;

use crate::support::{
    Folder, Server, eventually, probe, probe_file, probe_object, probe_variant, review,
};

/// The word in the probe's denial, if there is one.
fn mark(server: &Server) -> Option<String> {
    let answer = server.ask(&review(probe_object(json!({}))));
    assert!(answer["warnings"].is_null(), "{answer}");
    Some(answer["status"]["message"].as_str()?.split(' ').nth(2)?.to_owned())
}

#[test]
fn adding_replacing_and_removing_a_component_changes_the_answer() {
    let folder = Folder::new();
    let server = Server::start(&["--policy", &folder.path("")]);
    assert_eq!(mark(&server), None);
    for word in ["first", "second"] {
        server.reloads_after(|| folder.write("p.wasm", probe_variant("probe", word)));
        assert_eq!(mark(&server).unwrap(), word);
    }
    server.reloads_after(|| fs::remove_file(folder.path("p.wasm")).unwrap());
    assert_eq!(mark(&server), None);
    server.reloads_after(|| server.process.signal(Signal::HUP));
}

#[test]
fn the_symlink_swap_of_a_mounted_config_map_is_followed() {
    let folder = Folder::new();
    let publish = |version: &str, config: &str| {
        folder.write(&format!("..{version}/p.wasm"), probe_variant("probe", version));
        folder.write(
            &format!("..{version}/foghorn.yaml"),
            format!("policies: {{sources: [.]}}\n{config}"),
        );
        symlink(format!("..{version}"), folder.path("..data_tmp")).unwrap();
        fs::rename(folder.path("..data_tmp"), folder.path("..data")).unwrap();
    };
    publish("first", "");
    for name in ["p.wasm", "foghorn.yaml"] {
        symlink(format!("..data/{name}"), folder.path(name)).unwrap();
    }
    let server = Server::start(&["--config", &folder.path("foghorn.yaml")]);
    server.reloads_after(|| publish("second", ""));
    assert_eq!(mark(&server).unwrap(), "second");
    server.reloads_after(|| publish("third", "rules: {probe/obey: off}"));
    assert_eq!(mark(&server), None);
}

#[test]
fn a_file_with_a_built_ins_name_replaces_it() {
    let folder = Folder::new();
    folder.write("anything.wasm", probe_variant("cgroups", "mark"));
    folder.write("tolerations.wasm", probe());
    let listed = Server::start(&["--policy", &folder.path("")]).policies();
    let source = |name: &str| {
        listed["policies"]
            .as_array()
            .unwrap()
            .iter()
            .find(|policy| policy["name"] == name)
            .map(|policy| policy["source"].clone())
    };
    assert_eq!(source("cgroups").unwrap(), folder.path("anything.wasm"));
    assert_eq!((source("tolerations"), source("kube-proxy")), (None, Some(json!("built-in"))));
}

#[test]
fn a_bad_file_or_config_leaves_the_old_set_serving_and_says_why() {
    let folder = Folder::new();
    folder.write("p.wasm", probe());
    let server =
        Server::start(&["--config", &folder.write("foghorn.yaml", "policies: {sources: [.]}")]);
    let table: [(&[u8], &str); 5] = [
        (&probe()[..probe().len() / 2], "corrupt or only partly written"),
        (b"hello", "found something that is not WebAssembly"),
        (b"\0asm\x01\0\0\0", "found a core WebAssembly module"),
        (
            b"\0asm\x0d\0\x01\0",
            "found a component that exports nothing; expected one of foghorn:policy@2.0.0",
        ),
        (&probe_variant("Not A Name", "mark"), "its metadata is invalid"),
    ];
    for (bytes, cause) in table {
        folder.write("p.wasm", bytes);
        server.refuses_reload(cause);
        server.logs(cause);
        assert_eq!(mark(&server).unwrap(), "mark");
    }
    server.reloads_after(|| folder.write("p.wasm", probe_variant("probe", "mended")));
    folder.write("foghorn.yaml", "\nfailOm: never");
    server.refuses_reload("foghorn.yaml:2:1");
    for blank in ["", "# A comment\n", "---\n"] {
        server.reloads_after(|| folder.write("foghorn.yaml", "policies: {sources: [.]}"));
        folder.write("foghorn.yaml", blank);
        server.refuses_reload("the config file is empty");
    }
    folder.write("foghorn.yaml", "policies: {sources: [mistyped]}");
    server.refuses_reload("mistyped");
    assert_eq!(mark(&server).unwrap(), "mended");
}

#[test]
fn a_broken_source_keeps_its_last_good_version_and_blocks_no_edit() {
    let folder = Folder::new();
    let write =
        |rest: &str| folder.write("foghorn.yaml", format!("policies: {{sources: [.]}}\n{rest}"));
    folder.write("p.wasm", probe());
    let server = Server::start(&["--config", &write("")]);
    for file in ["junk.wasm", "p.wasm"] {
        server.reloads_after(|| folder.write(file, "junk"));
    }
    server.reloads_after(|| folder.write("a-twin.wasm", probe_variant("probe", "twin")));
    assert_eq!(mark(&server).unwrap(), "mark");
    let broken = server.policies()["brokenSources"].take();
    let kept = broken.as_array().unwrap().iter().map(|source| &source["lastGoodVersionServes"]);
    assert_eq!(Vec::from_iter(kept), [true, false, false]);

    write("rules: {probe/obye: off}");
    server.refuses_reload("did you mean `probe/obey`");
    server.reloads_after(|| write("rules: {probe/obey: off}"));
    assert_eq!(mark(&server), None);
}

#[test]
fn a_config_that_is_cut_short_in_place_does_not_enforce_until_it_has_stood_still() {
    let folder = Folder::new();
    let (cut, whole) =
        ("targets:\n  - release: 1.35\n", "targets:\n  - release: 1.35\n    mode: warn\n");
    let config = folder.write("foghorn.yaml", whole);
    let server = Server::start(&["--config", &config, "--policy", probe_file()]);
    let is_denied = || server.ask(&review(probe_object(json!({}))))["allowed"] == false;
    // The time is taken before writing, so that a slow machine can only make the measured wait
    // longer.
    let written = Instant::now();
    fs::write(&config, cut).unwrap();
    server.process.signal(Signal::HUP);
    eventually("the change", || is_denied().then_some(()));
    assert!(written.elapsed() >= Duration::from_secs(2));
    fs::write(&config, whole).unwrap();
    eventually("the way back", || (!is_denied()).then_some(()));
}

#[test]
fn fifty_swaps_under_constant_load_lose_no_request() {
    let folder = Folder::new();
    let versions = ["even", "odd"].map(|word| probe_variant("probe", word));
    folder.write("p.wasm", &versions[1]);
    let server = Server::start(&["--policy", &folder.path("")]);
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let load = || {
            std::iter::repeat_with(|| mark(&server).unwrap())
                .take_while(|_| !done.load(Ordering::Relaxed))
                .count()
        };
        let clients = [scope.spawn(load), scope.spawn(load)];
        let swapping = scope.spawn(|| {
            for swap in 0..50 {
                server.reloads_after(|| folder.write("p.wasm", &versions[swap % 2]));
                assert_eq!(mark(&server).unwrap(), ["even", "odd"][swap % 2]);
            }
        });
        let swapped = swapping.join();
        done.store(true, Ordering::Relaxed);
        swapped.unwrap();
        assert!(clients.map(|client| client.join().unwrap()).iter().all(|answered| *answered > 50));
    });
}
