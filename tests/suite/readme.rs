//! Runs the README's commands, and compares their output with what the README shows.

use std::process::Command;

use crate::support::guide::blocks;
use crate::support::{Server, assert_has, eventually, foghorn, root, run, tool};

/// The lines of the README's `sh` blocks, without their comments.
fn commands() -> Vec<String> {
    let scripts = blocks("README.md").into_iter().filter(|block| block.language == "sh");
    let script = String::from_iter(scripts.map(|block| block.text));
    script.lines().map(|line| line.split(" #").next().unwrap().trim_end().into()).collect()
}

#[test]
fn the_checks_print_the_finding_and_the_fix_that_the_readme_promises() {
    let commands = commands();
    let checks = commands.iter().filter_map(|line| line.strip_prefix("foghorn check "));
    let printed = Vec::from_iter(checks.map(|args| {
        run(foghorn().current_dir(root()).arg("check").args(args.split(' ')), "").exits(1).stdout
    }));
    assert_has(&printed[0], &blocks("README.md")[0].text);
    assert_has(&printed[1], "+apiVersion: batch/v1\n");
}

#[test]
fn foghorn_is_installed_before_it_is_used() {
    let commands = commands();
    let first = |start| commands.iter().position(|line| line.starts_with(start)).unwrap();
    assert!(first("cargo install") < first("foghorn "));
}

#[test]
fn each_example_has_the_finding_that_it_is_there_for() {
    let args = ["check", "examples", "--config=examples/foghorn.yaml", "--format=json"];
    let findings = run(foghorn().current_dir(root()).args(args), "").exits(1).findings();
    for (file, rule) in [
        ("examples/cronjob.yaml", "api-versions/object-version"),
        ("examples/kube-proxy.yaml", "kube-proxy/ipvs-mode"),
        ("examples/node-agent.yaml", "cgroups/v1-host-path"),
        ("examples/review.json", "custom/legacy-routing"),
    ] {
        let is_found = findings
            .iter()
            .any(|finding| finding["source"]["file"] == file && finding["rule"] == rule);
        assert!(is_found, "no {rule} in {file}");
    }
}

/// `cargo run` refuses to choose among several binaries.
#[test]
fn cargo_run_knows_which_binary_is_meant() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root()).args(["metadata", "--no-deps", "--format-version=1", "--offline"]);
    let metadata = run(&mut cargo, "").exits(0).json();
    let packages = metadata["packages"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(packages.filter_map(|package| package["default_run"].as_str())),
        ["foghorn"]
    );
}

#[test]
fn the_server_starts_and_its_curl_line_gets_an_answer() {
    if tool("curl").is_none() {
        return;
    }
    let commands = commands();
    let serve = commands[0].split_once("--release -- ").unwrap().1;
    let server = Server::start_as(foghorn().current_dir(root()).args(serve.split(' ')));
    let offered = eventually("the curl line", || {
        let output = server.process.output();
        let mut lines = output.split_inclusive('\n');
        lines.find(|line| line.starts_with("curl ") && line.ends_with('\n')).map(String::from)
    });
    let answer = run(Command::new("bash").env("no_proxy", "*").arg("-c").arg(offered), "");
    assert_has(answer.exits(0).stdout, "kube-proxy runs in ipvs mode");
}
