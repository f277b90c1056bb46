//! The chart, the alerts, the scripts that make a release, and the pre-commit hook.

use std::process::Command;

use crate::check::IPVS;
use crate::support::chart::{EVERYTHING, helm};
use crate::support::{Folder, Server, assert_has, check, fixture, review, root, run, tool};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Each archive's platform, as `uname` and as krew name it.
const PLATFORMS: [(&str, &str); 4] = [
    ("linux-x86_64", "{os: linux, arch: amd64}"),
    ("linux-aarch64", "{os: linux, arch: arm64}"),
    ("darwin-x86_64", "{os: darwin, arch: amd64}"),
    ("darwin-arm64", "{os: darwin, arch: arm64}"),
];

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
    let listing = run(Command::new("tar").args(["-tvf", archive.trim()]), "").exits(0).stdout;
    assert!(
        listing.lines().all(|line| line.starts_with(['-', 'd'])),
        "krew refuses links: {listing}"
    );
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

/// A script from `.ci/release`, to run in a folder. Shell functions stand in for the programs that
/// would compile or publish, and print what they were given.
fn release_script(folder: &Folder, name: &str) -> Command {
    let stand_ins = r#"
        docker() { echo "docker $*"; (cd "${!#}" && grep -r . binaries); }
        gh() { echo "gh $*"; }
        cargo() { echo "$CARGO_MESSAGES"; }
    "#;
    let mut script = Command::new(root().join(".ci/release").join(name));
    script
        .current_dir(folder.root())
        .env("BASH_ENV", folder.write("stand-ins", stand_ins))
        .env("GITHUB_REPOSITORY", "Example/Foghorn");
    script
}

/// A folder whose `dist` holds four archives. The binary in each is the name of its platform.
fn four_archives() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("dist")).unwrap();
    for (platform, _) in PLATFORMS {
        let name = format!("foghorn-{VERSION}-{platform}");
        folder.write(&format!("{name}/foghorn"), platform);
        let archive = format!("dist/{name}.tar.gz");
        run(Command::new("tar").current_dir(folder.root()).args(["-czf", &archive, &name]), "")
            .exits(0);
    }
    folder
}

fn sha256(file: &str) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, &std::fs::read(file).unwrap());
    digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn a_release_stops_unless_the_tag_cargo_and_the_chart_agree() {
    let folder = Folder::new();
    let matching = run(release_script(&folder, "version").arg(format!("v{VERSION}")), "");
    assert_eq!(matching.exits(0).stdout.trim(), VERSION);

    let script = std::fs::read(root().join(".ci/release/version")).unwrap();
    let script = folder.write(".ci/release/version", script);
    folder.write("Cargo.toml", "[workspace.package]\nversion = \"1.2.3\"\n");
    for (tag, chart, app, cause) in [
        ("v1.2.4", "1.2.3", "1.2.3", "the tag is 'v1.2.4'"),
        ("1.2.3", "1.2.3", "1.2.3", "must be v1.2.3"),
        ("v1.2.3", "1.2.2", "1.2.3", "the chart's version is '1.2.2'"),
        ("v1.2.3", "1.2.3", "1.2.2", "the chart's appVersion is '1.2.2'"),
    ] {
        folder.write(
            "manifests/chart/Chart.yaml",
            format!("version: {chart}\nappVersion: \"{app}\"\n"),
        );
        assert_has(run(Command::new("bash").arg(&script).arg(tag), "").exits(1).stderr, cause);
    }
}

#[test]
fn the_krew_manifest_gives_each_platform_its_archive_and_needs_all_four() {
    let Some(_) = tool("shasum") else { return };
    let folder = four_archives();
    let written = run(release_script(&folder, "krew").arg("dist"), "").exits(0).stdout;
    let manifest = folder.read(written.trim());
    let entries: Vec<_> = manifest.split("- selector:").skip(1).collect();
    assert_eq!(entries.len(), PLATFORMS.len());
    for (entry, (platform, labels)) in entries.into_iter().zip(PLATFORMS) {
        let name = format!("foghorn-{VERSION}-{platform}");
        assert_has(entry, labels);
        assert_has(entry, &format!("/Example/Foghorn/releases/download/v{VERSION}/{name}.tar.gz"));
        assert_has(entry, &sha256(&folder.path(&format!("dist/{name}.tar.gz"))));
        assert_has(entry, &format!("from: {name}/foghorn,"));
    }

    let missing = format!("dist/foghorn-{VERSION}-darwin-arm64.tar.gz");
    std::fs::remove_file(folder.path(&missing)).unwrap();
    assert_has(run(release_script(&folder, "krew").arg("dist"), "").exits(1).stderr, &missing);
}

#[test]
fn the_released_chart_names_the_released_image() {
    let Some(helm) = tool("helm") else { return };
    let folder = Folder::new();
    let package = run(release_script(&folder, "chart").arg("dist"), "").exits(0).stdout;
    let package = folder.path(package.trim());
    let rendered =
        run(Command::new(helm).args(["template", "foghorn", &package]).args(EVERYTHING), "")
            .exits(0)
            .stdout;
    assert_has(&rendered, &format!("image: \"ghcr.io/example/foghorn:{VERSION}\""));
    assert!(!rendered.contains("localhost/foghorn"));
}

#[test]
fn publishing_pushes_the_image_first_and_only_if_the_checksums_hold() {
    let Some(_) = tool("shasum") else { return };
    let folder = four_archives();
    run(release_script(&folder, "checksums").arg("dist"), "").exits(0);
    let tag = format!("v{VERSION}");
    let publish = |tag: &str| run(release_script(&folder, "publish").args([tag, "dist"]), "");

    let published = publish(&tag).exits(0).stdout;
    let (image, release) = published.split_once("gh release create").unwrap();
    assert_has(image, &format!("--tag ghcr.io/example/foghorn:{VERSION} "));
    assert_has(image, "--push");
    assert_has(image, "binaries/amd64/foghorn:linux-x86_64");
    assert_has(image, "binaries/arm64/foghorn:linux-aarch64");
    assert_has(release, "dist/SHA256SUMS");
    for (platform, _) in PLATFORMS {
        let name = format!("foghorn-{VERSION}-{platform}.tar.gz");
        let sum = sha256(&folder.path(&format!("dist/{name}")));
        assert_has(folder.read("dist/SHA256SUMS"), &format!("{sum}  {name}\n"));
        assert_has(release, &name);
    }

    assert_eq!(publish("v0.0.0").exits(1).stdout, "");
    folder.write(&format!("dist/foghorn-{VERSION}-darwin-arm64.tar.gz"), "cut short");
    let refused = publish(&tag).exits(1).stdout;
    assert_has(&refused, "darwin-arm64.tar.gz: FAILED");
    assert!(!refused.contains("--push") && !refused.contains("gh release"), "{refused}");
}

#[test]
fn the_released_components_work_in_place_of_the_built_in_ones() {
    let folder = Folder::new();
    let message = |package: &str, out_dir: &str| {
        format!(
            r#"{{"reason":"build-script-executed","package_id":"path+file:///source#{package}@{VERSION}","out_dir":"{out_dir}"}}"#
        )
    };
    let messages =
        [message("foghorn-installers", "elsewhere"), message("foghorn", env!("OUT_DIR"))];
    let mut script = release_script(&folder, "components");
    script.arg("dist").env("CARGO_MESSAGES", messages.join("\n"));
    let archive = run(&mut script, "").exits(0).stdout;
    run(Command::new("tar").current_dir(folder.root()).args(["-xzf", archive.trim()]), "").exits(0);
    let component = folder.path(&format!("foghorn-{VERSION}-components/kube-proxy.wasm"));
    let report = check(IPVS, &["--target", "1.35", "--no-builtin", "--policy", &component]);
    assert_has(report.exits(0).stdout, "kube-proxy/ipvs-mode");

    let empty = run(release_script(&folder, "components").args(["dist", "dist"]), "");
    assert_has(empty.exits(1).stderr, "no component");
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_binary_that_finds_nothing_or_needs_too_new_a_glibc_is_not_released() {
    let Some(_) = tool("objdump") else { return };
    let (folder, binary) = (Folder::new(), env!("CARGO_BIN_EXE_foghorn"));
    let check_binary =
        |args: [&str; 2]| run(release_script(&folder, "check-binary").args(args), "");
    check_binary([binary, "2.999"]).exits(0);
    assert_has(check_binary([binary, "2.4"]).exits(1).stderr, "must run on 2.4");
    assert_has(check_binary(["true", "2.999"]).exits(1).stderr, "did not report");
}

#[test]
fn the_pre_commit_hook_checks_the_tree_with_or_without_args() {
    let hooks = std::fs::read_to_string(root().join(".pre-commit-hooks.yaml")).unwrap();
    let entry = hooks.lines().find_map(|line| line.strip_prefix("  entry: foghorn ")).unwrap();
    let folder = Folder::new();
    folder.write(
        "deploy/cron.yaml",
        "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: digest}\n",
    );
    // pre-commit runs the entry followed by the user's `args`.
    for (args, code) in [("", 1), ("--target 1.25", 1), ("--target 1.24", 0)] {
        let words: Vec<_> = entry.split_whitespace().chain(args.split_whitespace()).collect();
        assert_has(folder.foghorn(&words).exits(code).stdout, "deploy/cron.yaml");
    }
}
