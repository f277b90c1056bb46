//! Tests `--fetch=images`, which reads image manifests and configs to find what a tag does not
//! show.

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::images::{INDEX, LAYER, Pusher, digest, java_config, manifest};
use crate::support::{Folder, Registry, Reply, Run, Scripted, Website, assert_has, foghorn, run};

const OLD: &str = "11.0.15+10";
const NEW: &str = "11.0.20+8";
const OLD_RUNTIME: &str = "cgroups/old-runtime-in-image";
const GONE: &str = "drain/image-gone";

fn pod(name: &str, image: &str) -> Value {
    let spec = json!({"containers": [{"name": "main", "image": image}]});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": "shop"}, "spec": spec})
}

/// Checks some objects, with the folder as the cache and as Docker's config.
fn check(home: &Folder, objects: &[Value], args: &[&str]) -> Run {
    let mut command = foghorn();
    command.current_dir(home.root()).args(["check", "-", "-t1.35", "--format=json"]).args(args);
    command.env("FOGHORN_CACHE", home.path("cache")).env("DOCKER_CONFIG", home.root());
    run(&mut command, json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string())
}

/// The names of the objects that have a finding of a rule.
fn flagged(report: &Value, rule: &str) -> Vec<String> {
    let findings =
        report["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == rule);
    let mut names = Vec::from_iter(
        findings.map(|finding| finding["object"]["name"].as_str().unwrap().to_owned()),
    );
    names.sort();
    names
}

fn host(url: &str) -> &str {
    url.trim_start_matches("http://")
}

/// Has a web server answer as a registry with the image `app:1`, and returns that image's digest.
fn publish(site: &Website, config: &Value) -> String {
    let manifest = manifest(config).to_string();
    for name in ["1", &digest(&manifest)] {
        site.folder.write(&format!("v2/app/manifests/{name}"), &manifest);
    }
    site.folder.write(&format!("v2/app/blobs/{}", digest(&config.to_string())), config.to_string());
    digest(&manifest)
}

#[test]
fn an_old_runtime_and_a_missing_image_are_found_in_a_real_registry() {
    let Some(registry) = Registry::start(false) else { return };
    let (pusher, home) = (Pusher::new(&registry.host), Folder::new());
    let old = pusher.image("shop/old", "1", &java_config(OLD, "amd64"));
    pusher.image("shop/new", "1", &java_config(NEW, "amd64"));
    let at = |name: &str| format!("{}/shop/{name}", registry.host);
    let pods = [
        pod("old", &at("old:1")),
        pod("pinned", &at(&format!("old:9@{}", old["digest"].as_str().unwrap()))),
        pod("new", &at("new:1")),
        pod("no-tag", &at("new:2")),
        pod("no-repository", &at("other:1")),
    ];
    let report = check(&home, &pods, &["--fetch=images"]).exits(0).json();
    assert_eq!(flagged(&report, OLD_RUNTIME), ["old", "pinned"]);
    assert_eq!(flagged(&report, GONE), ["no-repository", "no-tag"]);
    assert_eq!((&report["verdicts"]["1.35"], &report["unjudged"]), (&json!("at-risk"), &json!([])));

    // A tag that has moved is read again.
    pusher.image("shop/old", "1", &java_config(NEW, "amd64"));
    assert_eq!(flagged(&check(&home, &pods, &["--fetch=images"]).json(), OLD_RUNTIME), ["pinned"]);
}

#[test]
fn an_audit_reads_the_digest_that_runs_for_the_architecture_of_its_node() {
    let Some(registry) = Registry::start(false) else { return };
    let pusher = Pusher::new(&registry.host);
    let variants = [("amd64", NEW), ("arm64", OLD)].map(|(architecture, version)| {
        let mut variant = pusher.image("app", architecture, &java_config(version, architecture));
        variant["platform"] = json!({"os": "linux", "architecture": architecture});
        variant
    });
    let running = pusher.manifest(
        "app",
        "1",
        &json!({"schemaVersion": 2, "mediaType": INDEX, "manifests": variants}),
    );
    pusher.image("app", "1", &java_config(NEW, "arm64"));
    for (architecture, expected) in [("arm64", &["web"][..]), ("amd64", &[])] {
        let mut pod = pod("web", &format!("{}/app:1", registry.host));
        let id = format!("{}/app@{}", registry.host, running["digest"].as_str().unwrap());
        pod["spec"]["nodeName"] = json!("a");
        pod["status"] =
            json!({"phase": "Running", "containerStatuses": [{"name": "main", "imageID": id}]});
        let node = json!({"metadata": {"name": "a"}, "status": {"nodeInfo": {"architecture": architecture, "kubeletVersion": "v1.34.3"}}});
        let server = Scripted::start(move |path, _| {
            let resources = [("pods", "Pod"), ("nodes", "Node")]
                .map(|(name, kind)| json!({"name": name, "kind": kind, "namespaced": kind == "Pod", "verbs": ["list"]}));
            Some(Reply::Json(
                200,
                match path.split('?').next()? {
                    "/api/v1" => json!({"resources": resources}),
                    "/api/v1/pods" => json!({"items": [pod]}),
                    "/api/v1/nodes" => json!({"items": [node]}),
                    _ => return None,
                },
            ))
        });
        assert_eq!(
            flagged(&server.audit(&["-t1.35", "--fetch=images"]).json(), OLD_RUNTIME),
            expected
        );
    }
}

#[test]
fn no_layer_is_read_and_a_known_digest_needs_no_request() {
    let (site, home) = (Website::start(None), Folder::new());
    let image = format!("{}/app@{}", host(&site.url), publish(&site, &java_config(OLD, "amd64")));
    let pods = [pod("a", &image), pod("b", &image)];
    let without = check(&home, &pods, &["--fetch"]).json();
    assert_eq!((site.take_requests().len(), &without["verdicts"]["1.35"]), (0, &json!("ready")));
    for requests in [2, 0] {
        assert_eq!(
            flagged(&check(&home, &pods, &["--fetch=images"]).json(), OLD_RUNTIME),
            ["a", "b"]
        );
        let made = site.take_requests();
        assert_eq!(made.len(), requests, "{made:?}");
        assert!(made.iter().all(|(path, _)| !path.contains(&digest(LAYER))));
    }
}

#[test]
fn the_step_to_cgroup_v2_says_once_that_images_were_not_looked_at() {
    let (home, pods) = (Folder::new(), [pod("a", "shop/a:1"), pod("b", "shop/b:1")]);
    let lines = |objects: &[Value], args: &[&str]| {
        let mut command = foghorn();
        let input = String::from_iter(objects.iter().map(|object| format!("---\n{object}\n")));
        let text =
            run(command.current_dir(home.root()).args(["check", "-"]).args(args), input).stdout;
        text.lines()
            .filter(|line| line.contains("--fetch=images") && line.contains("cgroup v2"))
            .count()
    };
    for (args, expected) in [
        ("-t1.35", 1),
        ("-t1.34,1.35,1.36", 1),
        ("-t1.36 --from=1.33", 1),
        ("-t1.33 --platform=eks", 1),
        ("-t1.34", 0),
        ("-t1.36 --from=1.35", 0),
    ] {
        assert_eq!(lines(&pods, &Vec::from_iter(args.split(' '))), expected, "{args}");
    }
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}});
    assert_eq!(lines(&[namespace], &["-t1.35"]), 0);
}

#[test]
fn an_image_that_cannot_be_read_is_not_judged_and_is_not_called_gone() {
    let error = json!({"errors": [{"code": "DENIED", "message": "hush"}]});
    for (status, body, cause) in [
        (401, error.clone(), "refused access"),
        (403, error.clone(), "refused access"),
        (500, error, "status 500"),
        (404, json!("hush"), "does not have it"),
        (200, json!({"schemaVersion": 2, "config": {"digest": "../hush"}}), "not valid"),
    ] {
        let server = Scripted::start(move |_, _| Some(Reply::Json(status, body.clone())));
        let image = format!("{}/app:1", host(&server.url));
        let run = check(&Folder::new(), &[pod("a", &image)], &["--fetch=images"]).exits(0);
        let report = run.json();
        assert_eq!(
            (&report["findings"], &report["verdicts"]["1.35"]),
            (&json!([]), &json!("unknown"))
        );
        assert_eq!(report["unjudged"][0]["id"], "image");
        assert_has(&report["unjudged"][0]["reason"], cause);
        assert!(!run.stdout.contains("hush"), "{status}");
    }
}

#[test]
fn a_login_goes_only_to_its_own_registry() {
    let (private, other, home) =
        (Website::start(Some("ann:hush")), Website::start(None), Folder::new());
    let config = java_config(OLD, "amd64");
    publish(&private, &config);
    publish(&other, &config);
    let blob = format!("v2/app/blobs/{}", digest(&config.to_string()));
    private.folder.write(&format!("{blob}.redirect"), format!("{}/hop", other.url));
    other.folder.write("hop.redirect", format!("/{blob}"));
    home.write(
        "config.json",
        json!({"auths": {host(&private.url): {"auth": BASE64_STANDARD.encode("ann:hush")}}})
            .to_string(),
    );
    let pods = [("a", &private), ("b", &other)]
        .map(|(name, site)| pod(name, &format!("{}/app:1", host(&site.url))));
    assert_eq!(flagged(&check(&home, &pods, &["--fetch=images"]).json(), OLD_RUNTIME), ["a", "b"]);
    let requests = other.take_requests();
    assert!(
        requests.len() == 4 && requests.iter().all(|(_, login)| login.is_empty()),
        "{requests:?}"
    );
}

#[test]
fn a_mirror_is_asked_instead_and_what_it_lacks_is_not_called_gone() {
    let Some(registry) = Registry::start(false) else { return };
    Pusher::new(&registry.host).image("hub/library/app", "1", &java_config(OLD, "amd64"));
    let (home, pods) = (Folder::new(), [pod("a", "app:1"), pod("b", "docker.io/shop/lost:1")]);
    home.write("foghorn.yaml", format!("imageMirrors: {{docker.io: '{}/hub'}}", registry.host));
    let report = check(&home, &pods, &["--fetch=images"]).json();
    assert_eq!((flagged(&report, OLD_RUNTIME), flagged(&report, GONE)), (vec!["a".into()], vec![]));
    assert_has(&report["unjudged"], "the mirror does not have it");
}

#[test]
fn a_short_retry_after_is_waited_for_and_a_long_one_ends_the_requests() {
    let config = java_config(OLD, "amd64");
    let server = Scripted::start(move |path, before| {
        Some(match path {
            _ if path.contains("/limited") => Reply::Busy(21_600),
            _ if path.contains("/blobs/") => Reply::Json(200, config.clone()),
            _ if before == 0 => Reply::Busy(2),
            _ => Reply::Json(200, manifest(&config)),
        })
    });
    let (started, at) = (Instant::now(), |name: &str| format!("{}/{name}:1", host(&server.url)));
    let report = check(&Folder::new(), &[pod("a", &at("app"))], &["--fetch=images"]).json();
    assert_eq!(flagged(&report, OLD_RUNTIME), ["a"]);
    assert!(started.elapsed() >= Duration::from_secs(2));

    let pods = Vec::from_iter(
        (0..200).map(|number| pod(&format!("p{number}"), &at(&format!("limited{number}")))),
    );
    assert_has(&check(&Folder::new(), &pods, &["--fetch=images"]).json()["unjudged"], "rate limit");
    assert!(server.requests().len() <= 3 + 16, "{}", server.requests().len());
}

#[test]
fn a_schema_1_manifest_is_found_and_its_config_is_read() {
    let (site, step) = (Website::start(None), java_config(OLD, "amd64").to_string());
    site.folder.write(
        "v2/app/manifests/1",
        json!({"schemaVersion": 1, "history": [{"v1Compatibility": step}]}).to_string(),
    );
    let pods = [pod("a", &format!("{}/app:1", host(&site.url)))];
    let report = check(&Folder::new(), &pods, &["--fetch=images", "-tcontainerd=2.1"]).json();
    assert_eq!(
        [flagged(&report, "containerd/schema-1-image"), flagged(&report, OLD_RUNTIME)],
        [["a"], ["a"]]
    );
}

#[test]
fn a_run_without_images_keeps_their_baseline_entries() {
    let (site, home) = (Website::start(None), Folder::new());
    publish(&site, &java_config(OLD, "amd64"));
    let pods = [pod("a", &format!("{}/app:1", host(&site.url)))];
    check(&home, &pods, &["--fetch=images", "--baseline=base.json", "--update-baseline"]).exits(0);
    check(&home, &pods, &["--baseline=base.json", "--update-baseline"]).exits(0);
    assert_has(home.read("base.json"), OLD_RUNTIME);
}
