//! The README's commands, against the output that it shows.

use std::process::Command;

use crate::support::{Folder, Server, assert_has, eventually, foghorn, root, run, tool};

fn read(name: &str) -> String {
    std::fs::read_to_string(root().join(name)).unwrap()
}

/// The README's code blocks in one language.
fn blocks(language: &str) -> Vec<String> {
    let (readme, fence) = (read("README.md"), format!("```{language}\n"));
    readme.split(&fence).skip(1).map(|block| block.split_once("```").unwrap().0.into()).collect()
}

/// Each command of a `console` block, with the output that is shown for it.
fn transcript(block: &str) -> Vec<(String, String)> {
    let mut steps = Vec::<(String, String)>::new();
    for line in block.split_inclusive('\n') {
        match line.strip_prefix("$ ") {
            Some(command) => steps.push((command.trim_end().into(), String::new())),
            None => steps.last_mut().unwrap().1.push_str(line),
        }
    }
    steps
}

#[test]
fn the_first_finding_is_what_the_binary_prints() {
    let steps = transcript(&blocks("console")[0]);
    let (command, shown) = &steps[0];
    let args = command.strip_prefix("foghorn ").unwrap().split(' ');
    let printed = run(foghorn().current_dir(root()).args(args), "").exits(1).stdout;
    // This notice depends on today's date.
    let is_timeless = |line: &&str| !line.starts_with("notice: what the policies know is from");
    assert_eq!(&printed.split_inclusive('\n').filter(is_timeless).collect::<String>(), shown);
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
        let is_found =
            findings.iter().any(|one| one["source"]["file"] == file && one["rule"] == rule);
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
    assert_eq!(Vec::from_iter(packages.filter_map(|one| one["default_run"].as_str())), ["foghorn"]);
}

#[test]
fn the_rule_is_five_lines_of_the_example_config() {
    let (rule, config) = (blocks("yaml").remove(0), read("examples/foghorn.yaml"));
    assert_eq!(rule.lines().count(), 5);
    for line in rule.lines() {
        assert_has(&config, line);
    }
}

#[test]
fn the_rule_goes_live_with_no_restart() {
    if tool("curl").is_none() {
        return;
    }
    let folder = Folder::new();
    for name in ["examples/foghorn.yaml", "examples/review.json"] {
        folder.write(name, read(name));
    }
    // Whoever has followed the README in this checkout has the rule in this file already.
    let config = read("examples/server.yaml");
    folder.write("examples/server.yaml", config.split("\npolicies:").next().unwrap());

    let commands = blocks("sh").remove(0);
    let serve = commands.lines().next().unwrap().split_once("--release -- ").unwrap().1;
    let server = Server::start_as(foghorn().current_dir(folder.root()).args(serve.split(' ')));
    let shell = |line: &str| {
        let line = line.replace("127.0.0.1:8443", &server.address);
        let mut bash = Command::new("bash");
        bash.current_dir(folder.root()).env("no_proxy", "*").arg("-c").arg(line);
        run(&mut bash, "").exits(0).stdout
    };

    let offered = eventually("the curl line", || {
        let output = server.process.output();
        let mut lines = output.split_inclusive('\n');
        lines.find(|line| line.starts_with("curl ") && line.ends_with('\n')).map(String::from)
    });
    assert_has(shell(&offered), "kube-proxy runs in ipvs mode");

    let steps = transcript(&blocks("console")[1]);
    assert_has(&steps.last().unwrap().1, r#""allowed":false"#);
    for (command, shown) in &steps {
        // A reader sleeps until the reload, which on a busy machine may not be long enough.
        match command.split_once("; sleep ") {
            Some((change, _)) => server.reloads_after(|| shell(change)),
            None => assert_eq!(&shell(command), shown, "{command}"),
        }
    }
}
