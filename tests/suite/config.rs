//! Flags, variables and the config file.

use serde_json::json;

use crate::support::{Folder, assert_has, check, foghorn, run};

const OBJECT: &str = "{apiVersion: v1, kind: ConfigMap}";

#[test]
fn a_bad_config_names_the_key_the_line_and_the_nearest_name() {
    let table = [
        (
            "failOn: error\nonPolicyErorr: deny",
            "c.yaml:2:1: onPolicyErorr: unknown key",
            "did you mean `onPolicyError`?",
        ),
        (
            "targets:\n  - release: 1.35\n    mode: enforec",
            "c.yaml:3:5: targets.0.mode:",
            "did you mean `enforce`?",
        ),
        (
            "targets:\n  - release: soon",
            "c.yaml:2:5: targets.0.release:",
            "`soon` is not a release",
        ),
        ("rules:\n  kube-proxy/ipvs: error", "c.yaml:2:3:", "did you mean `kube-proxy/ipvs-mode`?"),
        (
            "targets:\n  - release: 1.35\n    features: {CgroupsV1: true}",
            "c.yaml:3:16:",
            "did you mean `CgroupV1`?",
        ),
        ("policies:\n  settings:\n    cgroup: {}", "c.yaml:3:5:", "did you mean `cgroups`?"),
        (
            "policies:\n  settings:\n    cgroups: {strict: true}",
            "c.yaml:3:5: policies.settings.cgroups:",
            "`strict`",
        ),
        ("failOn: never\nfailOn: error", "c.yaml:2:1:", "the key `failOn` is repeated"),
        ("rules: {\n", "c.yaml:", "did not find expected"),
    ];
    let folder = Folder::new();
    for (config, place, cause) in table {
        folder.write("c.yaml", config);
        for command in [&["serve"][..], &["check", "-"]] {
            let stderr =
                folder.foghorn(&[command, &["--config", "c.yaml"]].concat()).exits(2).stderr;
            assert_has(&stderr, place);
            assert_has(&stderr, cause);
        }
    }
}

#[test]
fn a_bad_flag_names_the_cause() {
    let table = [
        (["--target", "1.3"], "quote \"1.30\""),
        (["--target", "next"], "need a cluster"),
        (["--target", "istio=1.24"], "unknown product `istio`"),
        (["--feature", "CgroupV1"], "NAME=true or NAME=false"),
        (["--feature", "cgroupv1=true"], "did you mean `CgroupV1`?"),
        (["--policy", "nowhere"], "cannot load the policy source nowhere"),
        (["--config", "nowhere"], "cannot read nowhere"),
    ];
    for (args, cause) in table {
        assert_has(check(OBJECT, &args).exits(2).stderr, cause);
    }
}

#[test]
fn flags_override_variables_which_override_the_file() {
    let folder = Folder::new();
    let config =
        folder.write("c.yaml", "\u{feff}targets: [{release: 1.30}, {release: v1.29.2}]\nrules:\n");
    let targets = |variables: &[(&str, &str)], args: &[&str]| {
        let mut command = foghorn();
        command
            .env("FOGHORN_CONFIG", &config)
            .envs(variables.iter().copied())
            .args(["check", "-", "--format=json"])
            .args(args);
        run(&mut command, OBJECT).exits(0).json()["targets"].take()
    };
    assert_eq!(targets(&[], &[]), json!(["1.29", "1.30"]));
    assert_eq!(targets(&[("FOGHORN_TARGET", "1.31,1.32")], &[]), json!(["1.31", "1.32"]));
    assert_eq!(
        targets(&[("FOGHORN_TARGET", "1.31")], &["--target", "1.34", "--target", "1.33,1.34"]),
        json!(["1.33", "1.34"])
    );
    assert_eq!(check(OBJECT, &[]).json()["targets"], json!(["1.37"]));
}
