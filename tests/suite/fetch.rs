//! With `--fetch`, charts and bases are downloaded and checked. Every server is on loopback.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::sources::{
    CLEAN, Sources, application, errors, gaps_at, object, outdated, release, removed, resources,
    tree,
};
use crate::support::{Folder, Registry, assert_has, run};

/// A file in the tree, its content, and the line and object name of its error.
type Case = (&'static str, String, &'static str);

/// Checks every case in one tree, and returns that tree.
#[track_caller]
fn assert_errors(sources: &Sources, cases: &[Case]) -> Folder {
    let tree = tree(cases.iter().map(|(file, content, _)| (file, content.clone())));
    let failing = cases.iter().filter(|(_, _, error)| !error.is_empty());
    let mut expected = Vec::from_iter(failing.map(|(file, _, error)| format!("{file}:{error}")));
    expected.sort();
    let report = sources.fetch(&tree);
    assert_eq!((errors(&report), &report["unjudged"]), (expected, &json!([])));
    tree
}

/// A Flux source, and on line 3 a HelmRelease that installs the chart `app` from it.
fn flux(name: &str, kind: &str, source: Value, version: &str) -> String {
    let reference = json!({"kind": kind, "name": name});
    let spec = match kind {
        "OCIRepository" => json!({"chartRef": reference}),
        _ => {
            json!({"chart": {"spec": {"chart": "app", "version": version, "sourceRef": reference}}})
        }
    };
    let source = object("source.toolkit.fluxcd.io/v1", kind, name, source);
    format!("{source}---\n{}", object("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, spec))
}

/// A chart with one dependency, whose name is on line 5.
fn parent(repository: &str, version: &str) -> String {
    format!(
        "apiVersion: v2\nname: parent\nversion: 1.0.0\ndependencies:\n- name: app\n  repository: {repository}\n  version: '{version}'\n"
    )
}

fn chart_files(version: &str) -> [(&'static str, String); 2] {
    let metadata = format!("apiVersion: v2\nname: app\nversion: {version}\n");
    [("app/Chart.yaml", metadata), ("app/templates/all.yaml", outdated())]
}

fn commit_chart(sources: &Sources, version: &str) -> String {
    let files = chart_files(version);
    let files = files.each_ref().map(|(name, text)| (*name, &**text));
    sources.commit("charts.git", &format!("v{version}"), &files)
}

fn commit_base(sources: &Sources, tag: &str, name: &str) -> String {
    let (recipe, job) = (resources(&["job.yaml"]), removed(name));
    let files =
        [("base/kustomization.yaml", &*recipe), ("base/job.yaml", &job), ("plain/job.yaml", &job)];
    sources.commit("bases.git", tag, &files)
}

#[test]
fn a_chart_in_a_repository_is_checked_at_its_release_and_only_with_the_flag() {
    let Some(sources) = Sources::start(None) else { return };
    for version in ["1.0.0", "1.2.0", "1.10.0", "2.0.0", "3.0.0-rc.1"] {
        sources.package("app", version, "", &outdated());
    }
    let url = sources.index(&[]);
    let k3s = |spec| object("helm.cattle.io/v1", "HelmChart", "app", spec);
    let cases = [
        ("flux.yaml", flux("a", "HelmRepository", json!({"url": url}), "1.0.0"), "3 app-1.0.0"),
        (
            "flux-range.yaml",
            flux("b", "HelmRepository", json!({"url": url}), "1.x"),
            "3 app-1.10.0",
        ),
        ("argo.yaml", release(&url, "app", "~1.2"), "1 app-1.2.0"),
        ("argo-newest.yaml", release(&url, "app", "*"), "1 app-2.0.0"),
        ("argo-prerelease.yaml", release(&url, "app", ">=2.0.0-0"), "1 app-3.0.0-rc.1"),
        (
            "helmfile.yaml",
            format!(
                "repositories: [{{name: r, url: '{url}'}}]\nreleases:\n- {{name: a, chart: r/app, version: ^1.0.0}}\n"
            ),
            "3 app-1.10.0",
        ),
        ("fleet/fleet.yaml", format!("helm: {{repo: '{url}', chart: app}}\n"), "1 app-2.0.0"),
        ("k3s.yaml", k3s(json!({"repo": url, "chart": "app", "version": "1.2.0"})), "1 app-1.2.0"),
        ("k3s-url.yaml", k3s(json!({"chart": format!("{url}/app-1.0.0.tgz")})), "1 app-1.0.0"),
        (
            "kustomize/kustomization.yaml",
            format!("helmCharts:\n- {{name: app, repo: '{url}', version: 1.0.0}}\n"),
            "2 app-1.0.0",
        ),
        ("unlocked/Chart.yaml", parent(&url, "^1.0.0"), "5 app-1.10.0"),
        ("locked/Chart.yaml", parent(&url, "^1.0.0"), "5 app-1.2.0"),
        ("locked/Chart.lock", "dependencies: [{name: app, version: 1.2.0}]".into(), ""),
        ("changed/Chart.yaml", parent(&url, "^2.0.0"), "5 app-2.0.0"),
        ("changed/Chart.lock", "dependencies: [{name: app, version: 1.2.0}]".into(), ""),
        // Helm knows a subchart by the name in its Chart.yaml, whatever its folder is called.
        ("vendored/Chart.yaml", parent(&url, "^1.0.0"), ""),
        ("vendored/charts/copy/Chart.yaml", chart_files("1.0.0")[0].1.clone(), ""),
    ];
    let tree = assert_errors(&sources, &cases);
    let requests = sources.site.take_requests();
    assert_eq!(requests.iter().filter(|(path, _)| path.ends_with("index.yaml")).count(), 1);

    let report = sources.check(&tree, &["--format=json"]).json();
    assert_eq!((errors(&report), sources.site.take_requests()), (vec![], vec![]));
    let gaps = report["unjudged"].as_array().unwrap();
    assert!(!gaps.is_empty());
    gaps.iter().for_each(|gap| assert_has(gap, "Add --fetch"));
}

#[test]
fn a_chart_that_terraform_installs_is_checked_at_its_release() {
    let Some(sources) = Sources::start(None) else { return };
    sources.package("app", "1.2.0", "", &outdated());
    let url = sources.index(&[]);
    let release = format!(
        "resource \"helm_release\" \"a\" {{\n  name = \"a\"\n  repository = \"{url}\"\n  chart = \"app\"\n  version = \"1.2.0\"\n}}\n"
    );
    assert_errors(&sources, &[("main.tf", release, "2 app-1.2.0")]);
}

#[test]
fn a_chart_in_a_registry_is_found_by_its_tag_a_range_or_its_digest() {
    let Some((sources, registry)) = Sources::start(None).zip(Registry::start(false)) else {
        return;
    };
    let push = |version| sources.push(&sources.package("app", version, "", &outdated()), &registry);
    let [digest, ..] = ["1.0.0", "1.2.0", "1.10.0", "2.0.0"].map(push);
    let (bare, url) =
        (format!("{}/charts", registry.host), format!("oci://{}/charts", registry.host));
    let artifact = |name, pin| {
        flux(name, "OCIRepository", json!({"url": format!("{url}/app"), "ref": pin}), "")
    };
    assert_errors(
        &sources,
        &[
            ("tag.yaml", artifact("a", json!({"tag": "1.2.0"})), "3 app-1.2.0"),
            ("semver.yaml", artifact("b", json!({"semver": "<2", "tag": "1.2.0"})), "3 app-1.10.0"),
            (
                "digest.yaml",
                artifact("c", json!({"digest": digest, "tag": "1.2.0"})),
                "3 app-1.0.0",
            ),
            (
                "helm.yaml",
                flux("d", "HelmRepository", json!({"url": url, "type": "oci"}), "*"),
                "3 app-2.0.0",
            ),
            ("argo.yaml", release(&bare, "app", "1.2.*"), "1 app-1.2.0"),
            ("argo-oci.yaml", release(&format!("{url}/app"), "", &digest), "1 app-1.0.0"),
            (
                "helmfile.yaml",
                format!("releases:\n- {{name: a, chart: '{url}/app:1.2.0'}}\n"),
                "2 app-1.2.0",
            ),
            ("parent/Chart.yaml", parent(&url, "^1.0.0"), "5 app-1.10.0"),
        ],
    );
}

#[test]
fn a_chart_in_git_is_found_by_a_branch_a_tag_a_range_or_a_commit() {
    let Some(sources) = Sources::start(None) else { return };
    let [url, ..] =
        ["1.0.0", "1.2.0", "2.0.0-rc1", "3.0.0"].map(|version| commit_chart(&sources, version));
    let first = sources.git("charts.git", &["rev-parse", "v1.0.0^{}"]);
    sources.git("charts.git", &["branch", "stable", "v1.2.0"]);
    let git = |name, pin| flux(name, "GitRepository", json!({"url": url, "ref": pin}), "");
    let argo = |pin| application(json!({"repoURL": url, "path": "app", "targetRevision": pin}));
    assert_errors(
        &sources,
        &[
            ("default.yaml", git("a", json!({})), "3 app-3.0.0"),
            ("branch.yaml", git("b", json!({"branch": "stable"})), "3 app-1.2.0"),
            ("tag.yaml", git("c", json!({"tag": "v1.0.0"})), "3 app-1.0.0"),
            ("semver.yaml", git("d", json!({"semver": "^1.0.0"})), "3 app-1.2.0"),
            ("prerelease.yaml", git("e", json!({"semver": "~2.0.0-0"})), "3 app-2.0.0-rc1"),
            ("commit.yaml", git("f", json!({"commit": first})), "3 app-1.0.0"),
            ("head.yaml", argo("HEAD"), "1 app-3.0.0"),
            ("short.yaml", argo(&first[..10]), "1 app-1.0.0"),
            (
                "fleet/fleet.yaml",
                format!("helm: {{chart: 'git::{url}//app?ref=v1.2.0'}}\n"),
                "1 app-1.2.0",
            ),
        ],
    );
}

#[test]
fn a_remote_base_is_checked_at_the_line_that_lists_it() {
    let Some(sources) = Sources::start(None) else { return };
    let (site, git) = (&sources.site.url, commit_base(&sources, "v1.0.0", "tagged"));
    commit_base(&sources, "v2.0.0", "newest");
    let inner = resources(&[&format!("{git}//base?ref=v1.0.0"), &format!("{site}/clean.yaml")]);
    let outer = sources.commit("outer", "v1.0.0", &[("top/kustomization.yaml", &inner)]);
    sources.site.folder.write("clean.yaml", CLEAN);
    sources.site.folder.write("job.yaml", removed("file"));
    sources.site.folder.write("files/job/raw", removed("raw"));
    sources.site.folder.write("dashboard", "{\"panels\": []}");
    let base = |entry: String| resources(&[&entry]);
    let argo =
        |path| application(json!({"repoURL": git, "path": path, "targetRevision": "v1.0.0"}));
    let flux = |path: &str| {
        let spec = json!({"path": path, "sourceRef": {"kind": "GitRepository", "name": "bases"}});
        object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", path, spec)
    };
    let cases = [
        ("file/kustomization.yaml", base(format!("{site}/job.yaml")), "2 file"),
        ("query/kustomization.yaml", base(format!("{site}/job.yaml?from=a//b")), "2 file"),
        ("raw/kustomization.yaml", base(format!("{site}/files/job/raw?ref=main")), "2 raw"),
        (
            "data/kustomization.yaml",
            format!("configMapGenerator: [{{name: a, files: ['a={site}/dashboard']}}]"),
            "",
        ),
        ("tag/kustomization.yaml", base(format!("{git}//base?ref=v1.0.0")), "2 tagged"),
        ("head/kustomization.yaml", base(format!("{git}/base")), "2 newest"),
        ("nested/kustomization.yaml", base(format!("{outer}/top?ref=v1.0.0")), "2 tagged"),
        ("argo-base.yaml", argo("base"), "1 tagged"),
        ("argo-plain.yaml", argo("plain"), "1 tagged"),
        (
            "source.yaml",
            object("source.toolkit.fluxcd.io/v1", "GitRepository", "bases", json!({"url": git})),
            "",
        ),
        ("flux-base.yaml", flux("base"), "1 newest"),
        ("flux-plain.yaml", flux("plain"), "1 newest"),
    ];
    let tree = assert_errors(&sources, &cases);
    sources.site.take_requests();
    assert_has(
        gaps_at(&sources.check(&tree, &["--format=json"]).json(), "argo-base"),
        "Add --fetch",
    );
    assert_eq!(sources.site.take_requests(), []);
}

#[test]
fn a_pinned_source_needs_no_second_request_and_a_copied_cache_works_offline() {
    let Some((mut sources, registry)) = Sources::start(None).zip(Registry::start(false)) else {
        return;
    };
    for (version, template) in [("1.0.0", &*outdated()), ("2.0.0", CLEAN)] {
        sources.push(&sources.package("app", version, "", template), &registry);
    }
    let (url, git) = (sources.index(&[]), commit_base(&sources, "v1.0.0", "tagged"));
    let oci = format!("{}/charts", registry.host);
    sources.site.folder.write("v1.0.0/job.yaml", removed("file"));
    let tree = assert_errors(
        &sources,
        &[
            ("chart.yaml", release(&url, "app", "1.0.0"), "1 app-1.0.0"),
            ("oci.yaml", release(&oci, "app", "1.0.0"), "1 app-1.0.0"),
            ("a/kustomization.yaml", resources(&[&format!("{git}//base?ref=v1.0.0")]), "2 tagged"),
            (
                "b/kustomization.yaml",
                resources(&[&format!("{}/v1.0.0/job.yaml", sources.site.url)]),
                "2 file",
            ),
        ],
    );
    sources.site.take_requests();
    assert_eq!((errors(&sources.fetch(&tree)).len(), sources.site.take_requests()), (4, vec![]));

    tree.write("range.yaml", release(&url, "app", "1.x"));
    tree.write("oci-range.yaml", release(&oci, "app", "1.x"));
    tree.write("c/kustomization.yaml", resources(&[&format!("{git}//base?ref=master")]));
    let online = sources.fetch(&tree);
    let restored = Folder::new();
    run(Command::new("cp").args(["-R", &sources.home.path("cache"), &restored.path("")]), "")
        .exits(0);
    sources.home = restored;
    sources.site.stop();
    drop(registry);
    let offline = sources.fetch(&tree);
    assert_eq!((&offline["findings"], &offline["unjudged"]), (&online["findings"], &json!([])));
    assert_has(offline, "so cached copies were checked instead");
}

#[test]
fn a_range_a_branch_and_a_tag_that_is_no_version_are_looked_up_in_each_run() {
    let Some(sources) = Sources::start(None) else { return };
    for (version, error) in [("1.0.0", "1 app-1.0.0"), ("1.1.0", "1 app-1.1.0")] {
        sources.package("app", version, "", &outdated());
        let git = commit_base(&sources, "stable", &format!("app-{version}"));
        let folder =
            |pin| application(json!({"repoURL": git, "path": "plain", "targetRevision": pin}));
        assert_errors(
            &sources,
            &[
                ("range.yaml", release(&sources.index(&[]), "app", "1.x"), error),
                ("branch.yaml", folder("master"), error),
                ("tag.yaml", folder("stable"), error),
            ],
        );
    }
}

#[test]
fn a_source_that_fails_is_listed_with_its_cause_and_stops_nothing_else() {
    let Some((sources, registry)) = Sources::start(None).zip(Registry::start(false)) else {
        return;
    };
    sources.push(&sources.package("app", "1.0.0", "", &outdated()), &registry);
    let (url, git) = (sources.index(&[]), commit_base(&sources, "v1.0.0", "tagged"));
    let (site, oci) = (&sources.site.url, format!("{}/charts", registry.host));
    sources.site.folder.write("page/index.yaml", "<!DOCTYPE html>\n<p>Please log in.</p>");
    sources.site.folder.write("loop/index.yaml.redirect", "index.yaml");
    let folder = |url: &str, path, pin| {
        application(json!({"repoURL": url, "path": path, "targetRevision": pin}))
    };
    let cases = [
        ("name.yaml", release(&url, "other", "1.0.0"), "the server does not have it"),
        ("version.yaml", release(&url, "app", "9.x"), "no such version"),
        ("index.yaml", release(site, "app", "1.0.0"), "the server does not have it"),
        (
            "page.yaml",
            release(&format!("{site}/page"), "app", ""),
            "not the index of a chart repository",
        ),
        ("loop.yaml", release(&format!("{site}/loop"), "app", ""), "redirects too often"),
        ("oci-tag.yaml", release(&oci, "app", "9.0.0"), "no such version"),
        ("oci-name.yaml", release(&oci, "other", "1.x"), "the server does not have it"),
        (
            "git-name.yaml",
            folder(&format!("{site}/git/other"), "base", ""),
            "the server does not have it",
        ),
        ("git-tag.yaml", folder(&git, "base", "v9.0.0"), "no such version"),
        ("git-path.yaml", folder(&git, "other", "v1.0.0"), "does not have that folder"),
        ("parent/Chart.yaml", parent(&url, "9.0.0"), "no such version"),
        (
            "a/kustomization.yaml",
            resources(&[&format!("{site}/other.yaml")]),
            "the server does not have it",
        ),
        (
            "b/kustomization.yaml",
            resources(&[&format!("{site}/page/index.yaml"), &format!("{git}//base")]),
            "a web page",
        ),
    ];
    let tree = tree(cases.iter().map(|(file, content, _)| (file, content.clone())));
    tree.write("sound.yaml", release(&url, "app", "1.0.0"));
    let report = sources.fetch(&tree);
    assert_eq!(errors(&report), ["b/kustomization.yaml:3 tagged", "sound.yaml:1 app-1.0.0"]);
    for (file, _, cause) in cases {
        assert!(gaps_at(&report, file).contains(cause), "{file}: {:#}", report["unjudged"]);
    }
}

#[test]
fn the_remedy_names_the_oldest_newer_version_that_renders_clean() {
    let Some((sources, registry)) = Sources::start(None).zip(Registry::start(false)) else {
        return;
    };
    // Each letter is a minor version from 1.0.0 on: outdated, clean, failing to render, or clean but
    // with a kubeVersion that ends before the target.
    let cases = [
        (
            "few",
            "oocc",
            "Version 1.2.0 of the chart renders clean at 1.35, and is the oldest that does among the 3 newer versions tried.",
        ),
        ("excluded", "okfck", "Version 1.3.0 of the chart renders clean"),
        ("many", "ooooooooooooocccccccc", "Version 1.13.0 of the chart renders clean"),
        ("bounded", "okkkkkkkkkkkcc", "Version 1.12.0 of the chart renders clean"),
        (
            "never",
            "ooo",
            "Version 1.2.0 of the chart, the newest that was tried, still has this finding.",
        ),
    ];
    let tree = Folder::new();
    for (name, history, _) in cases {
        for (minor, letter) in history.chars().enumerate() {
            let (more, template) = match letter {
                'o' => ("", outdated()),
                'f' => ("", "{{ fail \"no\" }}".into()),
                'k' => ("kubeVersion: <1.30.0", CLEAN.into()),
                _ => ("", CLEAN.into()),
            };
            sources
                .push(&sources.package(name, &format!("1.{minor}.0"), more, &template), &registry);
        }
        let urls = [format!("{}/charts", sources.site.url), format!("{}/charts", registry.host)];
        tree.write(
            &format!("{name}.yaml"),
            urls.map(|url| release(&url, name, "1.0.0")).join("---\n"),
        );
    }
    let url = sources.index(&[]);
    tree.write(
        "few-base/kustomization.yaml",
        format!("helmCharts: [{{name: few, repo: '{url}', version: 1.0.0}}]"),
    );
    tree.write("few-parent/Chart.yaml", parent(&url, "1.0.0").replace("name: app", "name: few"));
    let report = sources.fetch(&tree);
    assert_eq!((errors(&report).len(), &report["unjudged"]), (12, &json!([])));
    for finding in report["findings"].as_array().unwrap() {
        let file = finding["source"]["file"].as_str().unwrap();
        let (name, _, advice) = cases.iter().find(|(name, ..)| file.starts_with(name)).unwrap();
        assert_has(finding, &format!("It comes from the chart {name} 1.0.0. {advice}"));
    }
    let requests = sources.site.take_requests();
    assert!(requests.iter().filter(|(path, _)| path.contains("/many-")).count() <= 1 + 8);
}

#[test]
fn the_version_of_an_addon_is_the_app_version_of_its_chart() {
    let Some(sources) = Sources::start(None) else { return };
    sources.package("cert-manager", "77.0.0", "appVersion: v1.12.3", CLEAN);
    let tree = tree([("app.yaml", release(&sources.index(&[]), "cert-manager", "*"))]);
    let report = sources.fetch(&tree);
    assert_has(&report["findings"], "cert-manager 1.12.3");
    assert_eq!(report["unjudged"], json!([]));
}

#[test]
fn a_baseline_keeps_the_findings_of_downloads_in_a_run_without_the_flag() {
    let Some(sources) = Sources::start(None) else { return };
    sources.package("app", "1.0.0", "", &outdated());
    let (url, git) = (sources.index(&[]), commit_base(&sources, "v1.0.0", "tagged"));
    let tree = tree([
        ("app.yaml", release(&url, "app", "1.0.0")),
        ("parent/Chart.yaml", parent(&url, "1.0.0")),
        ("a/kustomization.yaml", resources(&[&format!("{git}//base")])),
    ]);
    let baseline = format!("--baseline={}", sources.home.path("baseline.json"));
    sources.check(&tree, &["--fetch"]).exits(1);
    sources.check(&tree, &["--fetch", &baseline, "--update-baseline"]).exits(0);
    let written = sources.home.read("baseline.json");
    sources.check(&tree, &[&baseline, "--update-baseline"]).exits(0);
    assert_eq!(sources.home.read("baseline.json"), written);
    sources.check(&tree, &["--fetch", &baseline]).exits(0);
}

#[test]
fn the_output_of_a_downloaded_chart_is_saved_without_its_secrets() {
    let Some(sources) = Sources::start(None) else { return };
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: {{ print \"hu\" \"sh\" }}}";
    let job = removed("{{ .Values.name }}-{{ randAlpha 12 | lower }}");
    sources.package("app", "1.0.0", "", &format!("{secret}\n---\n{job}"));
    let url = sources.index(&[]);
    let errors_with = |name: &str| {
        let helm = json!({"valuesObject": {"name": name}});
        let source =
            json!({"repoURL": url, "chart": "app", "targetRevision": "1.0.0", "helm": helm});
        errors(&sources.fetch(&tree([("a.yaml", application(source))])))
    };
    // The name is random, so it can only repeat if the output was cached.
    let first = errors_with("first");
    assert_eq!((first.len(), &errors_with("first")), (1, &first));
    assert_has(&errors_with("second")[0], "second-");
    let saved =
        ignore::WalkBuilder::new(sources.home.root()).standard_filters(false).build().flatten();
    let saved = Vec::from_iter(saved.filter(|entry| entry.file_name() == "output.yaml"));
    assert_eq!(saved.len(), 2);
    assert!(
        saved.iter().all(|file| !std::fs::read_to_string(file.path()).unwrap().contains("hush"))
    );
}

#[test]
fn a_templated_helmfile_is_rendered_at_its_default_version_as_a_guess() {
    let Some(sources) = Sources::start(None) else { return };
    sources.package("app", "1.0.0", "", &removed("old"));
    sources.package("app", "2.0.0", "", &removed("new"));
    let version = r#""{{ env "VERSION" | default "1.0.0" }}""#;
    let helmfile = format!(
        "repositories:\n- name: ours\n  url: {}\nreleases:\n- name: a\n  chart: ours/app\n  version: {version}\n",
        sources.index(&[])
    );
    let report = sources.fetch(&tree([("helmfile.yaml.gotmpl", helmfile)]));
    let finding = &report["findings"][0];
    assert_eq!([&finding["object"]["name"], &finding["levels"]["1.35"]], ["old", "warning"]);
}
