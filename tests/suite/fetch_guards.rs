//! With `--fetch`, a login reaches only its own host, and a download touches only its own folder.

use std::io::Write;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::GzEncoder};
use serde_json::json;
use tar::{EntryType, Header};

use crate::support::sources::{
    CLEAN, Sources, application, errors, gaps_at, object, outdated, release, removed, resources,
    tree,
};
use crate::support::{Folder, Registry, Website, assert_has, run};

const LOGIN: &str = "author:open-sesame";

/// The file in which the registry keeps the content with this digest.
fn blob_path(digest: &str) -> String {
    let hex = digest.trim_start_matches("sha256:");
    format!("data/docker/registry/v2/blobs/sha256/{}/{hex}/data", &hex[..2])
}

/// Asserts that no report and no file in the cache has the password, which tests also use as a token.
#[track_caller]
fn assert_keeps_secrets(sources: &Sources, tree: &Folder) {
    let secrets = ["open-sesame".to_owned(), BASE64_STANDARD.encode(LOGIN)];
    for format in ["text", "json", "sarif", "html"] {
        let output = sources.check(tree, &["--fetch", "--format", format]);
        assert!(
            output.code < 2 && !secrets.iter().any(|secret| format!("{output:?}").contains(secret)),
            "{output:?}"
        );
    }
    let cache = sources.home.path("cache");
    run(Command::new("grep").args(["-rlF", "-e", &secrets[0], "-e", &secrets[1], &cache]), "")
        .exits(1);
}

#[test]
fn helms_login_goes_only_to_the_host_of_its_repository() {
    let Some(sources) = Sources::start(Some(LOGIN)) else { return };
    let (site, other) = (&sources.site, Website::start(None));
    for name in ["app", "moved", "twice", "elsewhere"] {
        let archive = sources.package(name, "1.0.0", "", &outdated());
        other.folder.write(&format!("{name}-1.0.0.tgz"), std::fs::read(archive).unwrap());
    }
    let url = sources.index(&[]);
    let index = site.folder.read("charts/index.yaml");
    site.folder.write(
        "charts/index.yaml",
        index.replace("- elsewhere-", &format!("- {}/elsewhere-", other.url)),
    );
    site.folder.write("charts/moved-1.0.0.tgz.redirect", format!("{}/moved-1.0.0.tgz", other.url));
    site.folder.write("charts/twice-1.0.0.tgz.redirect", format!("{}/hop", other.url));
    other.folder.write("hop.redirect", "/twice-1.0.0.tgz");
    let files = ["app", "moved", "twice", "elsewhere"]
        .map(|name| (format!("{name}.yaml"), release(&url, name, "1.0.0")));
    let tree = tree(files);
    assert_has(gaps_at(&sources.fetch(&tree), "app.yaml"), "a login is missing");

    sources.helm(&["repo", "add", "saved", &url, "--username=author", "--password=open-sesame"]);
    tree.write("other.yaml", release(&other.url, "app", "1.0.0"));
    tree.write("helmfile.yaml", "releases: [{name: a, chart: saved/app}]");
    assert_eq!(errors(&sources.fetch(&tree)).len(), 5);
    let requests = other.take_requests();
    assert!(
        requests.len() >= 5 && requests.iter().all(|(_, login)| login.is_empty()),
        "{requests:?}"
    );
    assert_keeps_secrets(&sources, &tree);
}

#[test]
fn a_registry_gets_the_login_that_helm_or_docker_has_for_it() {
    let Some((mut sources, registry)) = Sources::start(None).zip(Registry::start(true)) else {
        return;
    };
    sources.push(&sources.package("app", "1.0.0", "", &outdated()), &registry);
    let tree = tree([("app.yaml", release(&format!("{}/charts", registry.host), "app", "1.x"))]);
    assert_has(gaps_at(&sources.fetch(&tree), "app.yaml"), "certificate is not trusted");
    let (login, authority) = (registry.folder.read("config.json"), registry.folder.path("ca.crt"));
    for (file, config, outcome) in [
        ("docker/config.json", login.replace(&registry.host, "127.0.0.1"), "a login is missing"),
        ("docker/config.json", login.clone(), "app-1.0.0"),
        ("helm/registry/config.json", login, "app-1.0.0"),
    ] {
        sources.home = Folder::new();
        sources.home.write(file, config);
        assert_has(sources.check(&tree, &["--fetch", "--registry-ca", &authority]).stdout, outcome);
    }
    assert_keeps_secrets(&sources, &tree);
}

#[test]
fn a_registrys_login_does_not_follow_its_redirects() {
    let Some((sources, registry)) = Sources::start(Some(LOGIN)).zip(Registry::start(false)) else {
        return;
    };
    let archive = sources.package("app", "1.0.0", "", &outdated());
    let digest = sources.push(&archive, &registry);
    let manifest = registry.folder.read(&blob_path(&digest));
    let layer = serde_json::from_str::<serde_json::Value>(&manifest).unwrap()["layers"][0].take();
    // The site stands in for a registry that keeps everything on another host.
    let (site, storage) = (&sources.site, Website::start(None));
    for (path, content) in [
        ("tags/list".into(), r#"{"tags": ["1.0.0"]}"#.into()),
        ("manifests/1.0.0".into(), manifest.into()),
        (format!("blobs/{}", layer["digest"].as_str().unwrap()), std::fs::read(archive).unwrap()),
    ] {
        site.folder
            .write(&format!("v2/app/{path}.redirect"), format!("{}/hop/{path}", storage.url));
        storage.folder.write(&format!("hop/{path}.redirect"), format!("/{path}"));
        storage.folder.write(&path, content);
    }
    let host = site.url.trim_start_matches("http://");
    let config = json!({"auths": {host: {"auth": BASE64_STANDARD.encode(LOGIN)}}});
    sources.home.write("docker/config.json", config.to_string());
    let report = sources.fetch(&tree([("app.yaml", release(host, "app", "1.x"))]));
    assert_eq!(errors(&report), ["app.yaml:1 app-1.0.0"], "{report:#}");
    let requests = storage.take_requests();
    assert!(requests.iter().all(|(_, login)| login.is_empty()), "{requests:?}");
}

#[test]
fn gits_login_goes_only_to_its_own_host() {
    let Some((sources, other)) = Sources::start(Some(LOGIN)).zip(Sources::start(Some(LOGIN)))
    else {
        return;
    };
    let [url, elsewhere] = [&sources, &other]
        .map(|sources| sources.commit("a.git", "v1.0.0", &[("plain/job.yaml", &removed("job"))]));
    let location = format!("{elsewhere}/info/refs?service=git-upload-pack");
    sources.site.folder.write("git/moved.git/info/refs.redirect", location);
    let folder = |url: &str| application(json!({"repoURL": url, "path": "plain"}));
    let tree = tree([("saved.yaml", folder(&url)), ("other.yaml", folder(&elsewhere))]);
    sources.home.write(".gitconfig", "[credential]\nhelper = store\n");
    sources
        .home
        .write(".git-credentials", sources.site.url.replace("://", &format!("://{LOGIN}@")) + "\n");
    let report = sources.fetch(&tree);
    assert_eq!(errors(&report), ["saved.yaml:1 job"]);
    assert_has(gaps_at(&report, "other.yaml"), "a login is missing");
    assert_keeps_secrets(&sources, &tree);

    // By itself, git would erase the saved login when this request is refused.
    tree.write("moved.yaml", folder(&url.replace("a.git", "moved.git")));
    assert_has(gaps_at(&sources.fetch(&tree), "moved.yaml"), "a login is missing");
    assert_has(sources.home.read(".git-credentials"), LOGIN);
    let requests = other.site.take_requests();
    assert!(requests.iter().all(|(_, login)| login.is_empty()), "{requests:?}");
}

#[test]
fn a_password_or_a_token_in_a_url_is_used_and_never_shown() {
    let Some((sources, registry)) = Sources::start(Some(LOGIN)).zip(Registry::start(false)) else {
        return;
    };
    sources.package("app", "1.0.0", "", &outdated());
    let with_login = |url: &str| url.replace("://", &format!("://{LOGIN}@"));
    let url = with_login(&sources.index(&[]));
    let git =
        with_login(&sources.commit("a.git", "v1.0.0", &[("plain/job.yaml", &removed("job"))]));
    let oci = with_login(&format!("oci://{}/charts/app", registry.host));
    let source = object("source.toolkit.fluxcd.io/v1", "OCIRepository", "a", json!({"url": oci}));
    let spec = json!({"chartRef": {"kind": "OCIRepository", "name": "a"}});
    let tree = tree([
        ("chart.yaml", release(&format!("{url}?token=open-sesame"), "app", "1.0.0")),
        ("no-chart.yaml", release(&format!("{url}/open-sesame"), "app", "1.0.0")),
        ("git.yaml", application(json!({"repoURL": git, "path": "plain"}))),
        ("no-git.yaml", application(json!({"repoURL": format!("{git}/other"), "path": "plain"}))),
        ("oci.yaml", release(&oci, "", "1.0.0")),
        ("oci-token.yaml", release(&oci.replace("author:", ""), "", "1.0.0")),
        (
            "flux.yaml",
            source + "---\n" + &object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "a", spec),
        ),
        ("a/kustomization.yaml", resources(&[&format!("{url}/other.yaml?token=open-sesame")])),
    ]);
    assert_eq!(errors(&sources.fetch(&tree)), ["chart.yaml:1 app-1.0.0", "git.yaml:1 job"]);
    assert_keeps_secrets(&sources, &tree);
}

#[test]
fn a_download_that_does_not_match_its_digest_is_not_used() {
    let Some((sources, registry)) = Sources::start(None).zip(Registry::start(false)) else {
        return;
    };
    let archive = sources.package("app", "1.0.0", "", &outdated());
    let url = sources.index(&[]);
    sources.push(&archive, &registry);
    // The operating system in a gzip header can change without damage to the archive.
    let mut bytes = std::fs::read(&archive).unwrap();
    bytes[9] ^= 1;
    let index = sources.site.folder.read("charts/index.yaml");
    let digest = &index.split_once("digest: ").unwrap().1[..64];
    registry.folder.write(&blob_path(digest), &bytes);
    std::fs::write(archive, bytes).unwrap();
    let oci = format!("{}/charts", registry.host);
    let report = sources.fetch(&tree([
        ("web.yaml", release(&url, "app", "1.0.0")),
        ("oci.yaml", release(&oci, "app", "1.0.0")),
    ]));
    assert_eq!(errors(&report), [""; 0]);
    for file in ["web.yaml", "oci.yaml"] {
        assert_has(gaps_at(&report, file), "does not match its digest");
    }
}

/// A tar entry, written without the checks that a tar library makes. A link's content is its target.
fn entry(kind: EntryType, path: &str, content: &str) -> Vec<u8> {
    let mut header = Header::new_gnu();
    header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
    let mut data = Vec::from(if kind.is_file() { content } else { "" });
    if !kind.is_file() {
        header.set_link_name_literal(content).unwrap();
    }
    header.set_entry_type(kind);
    header.set_mode(0o644);
    header.set_size(data.len() as u64);
    header.set_cksum();
    data.resize(data.len().next_multiple_of(512), 0);
    [header.as_bytes(), &*data].concat()
}

#[test]
fn an_archive_can_neither_write_nor_read_outside_its_folder_and_is_limited_in_size() {
    let Some(sources) = Sources::start(None) else { return };
    let outside = tree([("job.yaml", removed("private"))]);
    let (job, escaped) = (outside.path("job.yaml"), outside.path("escaped"));
    let (file, link) = (
        |path: &str| entry(EntryType::Regular, path, CLEAN),
        |path, to: &str| entry(EntryType::Symlink, path, to),
    );
    let mut huge = Header::new_gnu();
    huge.set_size(513 << 20);
    huge.set_cksum();
    let cases = [
        ("parent", file("app/../../escaped"), "a file outside its own folder"),
        ("absolute", file(&escaped), "a file outside its own folder"),
        (
            "through",
            [link("app/out", &outside.path("")), file("app/out/escaped")].concat(),
            "the archive is damaged",
        ),
        ("over", [link("app/templates/a.yaml", &job), file("app/templates/a.yaml")].concat(), ""),
        ("link", link("app/templates/a.yaml", &job), "outside"),
        ("folder", link("app/templates", &outside.path("")), "outside"),
        ("hard", entry(EntryType::Link, "app/templates/a.yaml", &job), ""),
        ("huge", huge.as_bytes().to_vec(), "more than the limit of 512 MiB"),
    ];
    let (tree, metadata) = (Folder::new(), "apiVersion: v2\nname: app\nversion: 1.0.0\n");
    let install = |name: &str, bytes: Vec<u8>| {
        sources.site.folder.write(&format!("{name}.tgz"), bytes);
        let spec = json!({"chart": format!("{}/{name}.tgz", sources.site.url)});
        tree.write(&format!("{name}.yaml"), object("helm.cattle.io/v1", "HelmChart", name, spec));
    };
    for (name, entries, _) in &cases {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        gzip.write_all(
            &[&*entry(EntryType::Regular, "app/Chart.yaml", metadata), entries].concat(),
        )
        .unwrap();
        install(name, gzip.finish().unwrap());
    }
    install("long", vec![0; (64 << 20) + 1]);
    let report = sources.fetch(&tree);
    assert_eq!(report["findings"], json!([]));
    assert_has(gaps_at(&report, "long.yaml"), "larger than the limit of 64 MiB");
    for (name, _, cause) in cases {
        assert!(
            gaps_at(&report, &format!("{name}.yaml")).contains(cause),
            "{name}: {:#}",
            report["unjudged"]
        );
    }
    assert_eq!(
        (std::fs::exists(escaped).unwrap(), outside.read("job.yaml")),
        (false, removed("private"))
    );
}

#[test]
fn a_remote_base_cannot_list_a_file_of_this_machine() {
    let Some(sources) = Sources::start(None) else { return };
    let outside =
        tree([("job.yaml", removed("private")), ("kustomization.yaml", resources(&["job.yaml"]))]);
    let job = outside.path("job.yaml");
    let local = sources.commit(
        "local.git",
        "v1.0.0",
        &[("kustomization.yaml", &resources(&["job.yaml"])), ("job.yaml", &removed("private"))],
    );
    let local = local
        .replace(&sources.site.url, &format!("file://{}", sources.site.folder.root().display()));
    let cases = [
        ("absolute", job.clone()),
        ("folder", outside.path("")),
        ("parent", "../".repeat(20) + &job),
        ("link", "../link.yaml".into()),
        ("file", format!("file://{job}")),
        ("git", local),
    ];
    sources.site.folder.write("git/a.git/README", "");
    std::os::unix::fs::symlink(&job, sources.site.folder.path("git/a.git/link.yaml")).unwrap();
    let tree = Folder::new();
    for (name, entry) in &cases {
        let url = sources.commit(
            "a.git",
            name,
            &[(&format!("{name}/kustomization.yaml"), &resources(&[entry]))],
        );
        tree.write(&format!("{name}/kustomization.yaml"), resources(&[&format!("{url}//{name}")]));
    }
    let report = sources.fetch(&tree);
    assert_eq!(report["findings"], json!([]));
    for (name, _) in cases {
        assert_ne!(gaps_at(&report, name), "", "{name}: {:#}", report["unjudged"]);
    }
}
