//! The chart, the alerts and the release archive.

use std::process::Command;

use crate::check::IPVS;
use crate::support::chart::{EVERYTHING, helm};
use crate::support::{Folder, Server, assert_has, check, fixture, review, root, run, tool};

#[test]
fn install_yaml_is_current_and_rendering_is_repeatable() {
    let Some(_) = tool("helm") else { return };
    let generated = run(&mut Command::new(root().join("manifests/generate")), "").exits(0).stdout;
    assert!(
        generated == std::fs::read_to_string(root().join("manifests/install.yaml")).unwrap(),
        "run: manifests/generate > manifests/install.yaml"
    );
    assert_eq!(helm("template", &EVERYTHING).exits(0).stdout, helm("template", &EVERYTHING).stdout);
}

#[test]
fn foghorn_finds_nothing_in_its_own_manifests() {
    let Some(_) = tool("helm") else { return };
    let variants = [
        ("1.34", "certificate.source=managed"),
        (
            "1.34",
            "certificate.source=cert-manager,monitoring.serviceMonitor=true,monitoring.prometheusRule=true,monitoring.labels.team=a",
        ),
        (
            "1.24",
            "certificate.source=secret,certificate.secretName=mine,certificate.caBundle=pem,policies.oci={example.com/a:1},policies.publicKeys={pem}",
        ),
    ];
    for (release, values) in variants {
        let rendered = helm(
            "template",
            &[EVERYTHING[0], EVERYTHING[1], "--set", values, "--kube-version", release],
        )
        .exits(0)
        .stdout;
        let report = check(&rendered, &["--target", &format!("{release},1.35,1.36,1.37")]).exits(0);
        assert_eq!(report.findings(), [""; 0], "{values}");
        assert!(
            rendered.contains("'secrets'")
                || (release == "1.24" && !rendered.contains("apiGroups: [\"*\"]"))
        );
    }
}

#[test]
fn the_values_schema_refuses_slips() {
    let Some(_) = tool("helm") else { return };
    for (values, cause) in [
        ("replica=3", "replica"),
        ("webhook.failurePolicy=fail", "failurePolicy"),
        ("config.failon=never", "failon"),
        ("certificate.source=secret", "is needed"),
    ] {
        assert_has(helm("template", &["--set", values]).exits(1).stderr, cause);
    }
}

#[test]
fn the_alerts_pass_promtool_and_like_the_dashboard_use_only_real_metrics() {
    let Some(promtool) = tool("promtool") else { return };
    let files = root().join("manifests/chart/files");
    run(Command::new(&promtool).args(["check", "rules"]).arg(files.join("alerts.yaml")), "")
        .exits(0);
    run(Command::new(&promtool).args(["test", "rules"]).arg(fixture("alerts-test.yaml")), "")
        .exits(0);
    let metrics = crate::operations::metrics_after_traffic();
    let queries = ["alerts.yaml", "dashboard.json"]
        .map(|name| std::fs::read_to_string(files.join(name)).unwrap())
        .concat();
    let names: Vec<_> = queries
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| word.starts_with("foghorn_"))
        .collect();
    assert!(names.len() > 10);
    names.iter().for_each(|name| assert_has(&metrics, &format!("\n{name}")));
}

#[test]
fn the_archive_serves_and_checks_elsewhere_and_as_a_kubectl_plugin() {
    let Some(kubectl) = tool("kubectl") else { return };
    let folder = Folder::new();
    let archive = run(
        Command::new(root().join(".ci/package"))
            .args([env!("CARGO_BIN_EXE_foghorn"), &folder.path("")]),
        "",
    )
    .exits(0)
    .stdout;
    run(
        Command::new("tar").current_dir(folder.root()).args([
            "--strip-components=1",
            "-xzf",
            archive.trim(),
        ]),
        "",
    )
    .exits(0);
    assert_has(folder.read("completions/_foghorn"), "#compdef foghorn");
    let checked = run(
        Command::new(kubectl)
            .current_dir(folder.root())
            .env("PATH", folder.root())
            .args(["foghorn", "check", "-"]),
        IPVS,
    );
    assert_has(checked.exits(0).stdout, "kube-proxy/ipvs-mode");
    let server = Server::start_as(
        Command::new(folder.path("foghorn")).current_dir(folder.root()).env_clear().arg("serve"),
    );
    assert_eq!(server.ask(&review(serde_json::json!({})))["allowed"], true);
}
