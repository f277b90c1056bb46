//! Pushing, pulling and verifying against a real registry.

use rustix::process::Signal;
use serde_json::json;

use crate::shell;
use crate::support::{
    Folder, Registry, Server, assert_has, eventually, probe, probe_file, probe_object,
    probe_variant, review, tool, tool_in,
};

#[test]
fn a_private_registry_needs_its_ca_and_docker_credentials() {
    let Some(registry) = Registry::start(true) else { return };
    let reference = format!("{}/policies/probe:1", registry.host);
    let foghorn = |args: &str, logged_in: bool| {
        let docker = registry.folder.path(if logged_in { "" } else { "nobody" });
        shell(&registry.folder, &format!("foghorn policy {args}"), &[("DOCKER_CONFIG", &docker)])
    };
    let push = format!("push '{}' {reference}", probe_file());
    assert_has(foghorn(&push, true).exits(2).stderr, "UnknownIssuer");
    foghorn(&format!("{push} --registry-ca ca.crt"), false).exits(2);
    let pinned = foghorn(&format!("{push} --registry-ca ca.crt"), true).exits(0).stdout;
    foghorn(&format!("pull --registry-ca ca.crt {pinned}"), true).exits(0);
    assert_eq!(std::fs::read(registry.folder.path("probe.wasm")).unwrap(), probe());
}

#[test]
fn oras_reads_what_is_pushed_and_tampering_is_noticed() {
    let (Some(registry), Some(_)) = (Registry::start(false), tool("oras")) else { return };
    let (folder, reference) = (&registry.folder, format!("{}/policies/probe:1", registry.host));
    let pinned = folder.foghorn(&["policy", "push", probe_file(), &reference]).exits(0).stdout;
    let config = shell(folder, &format!("oras pull --plain-http {reference} >&2; oras manifest fetch-config --plain-http {reference}"), &[]).exits(0).json();
    assert_eq!(std::fs::read(folder.path("probe.wasm")).unwrap(), probe());
    assert_eq!(
        (&config["os"], &config["component"]["exports"]),
        (&json!("wasip2"), &json!(["foghorn:policy/guest@2.0.0"]))
    );

    let stored = |digest: &str| {
        format!("data/docker/registry/v2/blobs/sha256/{}/{}/data", &digest[7..9], &digest[7..])
    };
    folder.write(
        &stored(config["layerDigests"][0].as_str().unwrap()),
        probe_variant("probe", "evil"),
    );
    assert_has(folder.foghorn(&["policy", "pull", &reference]).exits(2).stderr, "igest");
    let manifest = stored(pinned.trim().split_once('@').unwrap().1);
    folder.write(&manifest, folder.read(&manifest).replace("1.0.0", "6.6.6"));
    assert_has(folder.foghorn(&["policy", "pull", pinned.trim()]).exits(2).stderr, "igest");
}

#[test]
fn with_a_public_key_only_what_cosign_signed_with_it_is_accepted() {
    let (Some(registry), Some(new), Some(old)) =
        (Registry::start(false), tool("cosign"), tool_in("FOGHORN_OLD_ASSETS", "cosign"))
    else {
        return;
    };
    let folder = &registry.folder;
    let cosign = |program: &std::path::Path, args: &str| {
        shell(
            folder,
            &format!("'{}' {args}", program.display()),
            &[("COSIGN_PASSWORD", ""), ("HOME", &folder.path(""))],
        )
        .exits(0)
    };
    for owner in ["ours", "theirs"] {
        cosign(&old, &format!("generate-key-pair --output-key-prefix {owner}"));
    }
    // Neither version of cosign may contact a public transparency log.
    for (name, program, offline) in [
        ("old", &old, "--tlog-upload=false"),
        ("new", &new, "--use-signing-config=false --tlog-upload=false"),
    ] {
        let file = folder.write("p.wasm", probe_variant("probe", name));
        let pinned = folder
            .foghorn(&["policy", "push", &file, &format!("{}/policies/{name}:1", registry.host)])
            .exits(0)
            .stdout;
        let pull =
            || folder.foghorn(&["policy", "pull", pinned.trim(), "--public-key", "ours.pub"]);
        assert_has(pull().exits(2).stderr, "is not signed");
        let config = folder.write("keyed.yaml", "policies: {registries: {publicKeys: [ours.pub]}}");
        assert_has(
            folder.foghorn(&["policy", "pull", pinned.trim(), "--config", &config]).exits(2).stderr,
            "is not signed",
        );
        cosign(program, &format!("sign --yes {offline} --key theirs.key {pinned}"));
        assert_has(pull().exits(2).stderr, "is signed, but not with any of the public keys");
        cosign(program, &format!("sign --yes {offline} --key ours.key {pinned}"));
        pull().exits(0);
    }

    folder.foghorn(&["policy", "new", "platform", "--lang=yaml"]).exits(0);
    let pinned = folder.foghorn(&[
        "policy",
        "push",
        "platform",
        &format!("{}/policies/rules:1", registry.host),
    ]);
    let source = format!("oci://{}", pinned.exits(0).stdout.trim());
    let rules = || {
        folder.foghorn(&[
            "rules",
            "--no-builtin",
            "--policy",
            &source,
            "--public-key=ours.pub",
            "--target=1.35",
        ])
    };
    assert_has(rules().exits(2).stderr, "is not signed");
    cosign(&old, &format!("sign --yes --tlog-upload=false --key ours.key {}", &source[6..]));
    assert_has(rules().exits(0).stdout, "platform/old-annotation");
    folder.foghorn(&["policy", "pull", &source]).exits(0);
    assert_eq!(folder.read("platform.yaml"), folder.read("platform/policy.yaml"));
}

#[test]
fn an_outage_leaves_the_last_good_copy_serving_even_through_a_reload() {
    let Some(registry) = Registry::start(false) else { return };
    let (folder, source) = (Folder::new(), format!("oci://{}/policies/probe:1", registry.host));
    folder.foghorn(&["policy", "push", probe_file(), &source]).exits(0);
    let server = Server::start(&["--policy", &source, "--poll-seconds=1"]);
    drop(registry);
    eventually("the outage to be reported", || {
        server.policies()["registryErrors"][&source].is_string().then_some(())
    });
    server.reloads_after(|| server.process.signal(Signal::HUP));
    assert_eq!(server.ask(&review(probe_object(json!({}))))["allowed"], false);
    assert_has(
        folder.foghorn(&["check", "-", "--policy", &source]).exits(2).stderr,
        "cannot load the policy source oci://",
    );
}

#[test]
fn a_source_that_a_reload_and_a_poll_both_want_is_pulled_once_and_reloads_once() {
    let Some(registry) = Registry::start(false) else { return };
    let (folder, source) = (Folder::new(), format!("oci://{}/policies/probe:1", registry.host));
    folder.foghorn(&["policy", "push", probe_file(), &source]).exits(0);
    let config = folder.write("foghorn.yaml", "");
    let server = Server::start(&["--config", &config, "--poll-seconds=1"]);
    let reads = |of: &str| {
        registry.process.output().matches(&format!("\"GET /v2/policies/probe/{of}/")).count()
    };

    // The registry stalls for longer than a poll, so that the two overlap.
    server.reloads_after(|| {
        registry.process.signal(Signal::STOP);
        folder.write("foghorn.yaml", format!("policies: {{sources: ['{source}']}}"));
        std::thread::sleep(std::time::Duration::from_secs(2));
        registry.process.signal(Signal::CONT);
    });
    let polls = reads("manifests");
    eventually("two more polls", || (reads("manifests") >= polls + 2).then_some(()));
    assert_eq!((reads("blobs"), &server.policies()["generation"]), (1, &json!(2)));
}

#[test]
fn an_upload_may_take_longer_than_a_registry_may_be_silent() {
    use std::io::{Read, Write};
    use std::net::{TcpListener, TcpStream};

    let Some(registry) = Registry::start(false) else { return };
    let (link, host) = (TcpListener::bind("127.0.0.1:0").unwrap(), registry.host.clone());
    let reference = format!("{}/policies/probe:1", link.local_addr().unwrap());
    // A proxy that stalls for 12 s in the middle of the download.
    std::thread::spawn(move || {
        for mut client in link.incoming().map_while(Result::ok) {
            let mut server = TcpStream::connect(&host).unwrap();
            let (mut from, mut to) = (server.try_clone().unwrap(), client.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            std::thread::spawn(move || {
                if std::io::copy(&mut (&mut client).take(20_000), &mut server)? == 20_000 {
                    std::thread::sleep(std::time::Duration::from_secs(12));
                }
                std::io::copy(&mut client, &mut server).and_then(|_| server.flush())
            });
        }
    });
    assert!(probe().len() > 20_000);
    registry.folder.foghorn(&["policy", "push", probe_file(), &reference]).exits(0);
}
