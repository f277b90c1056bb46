//! Publishes charts and bases with the real helm and git, and checks trees that refer to them.

use std::process::Command;

use serde_json::{Value, json};

use super::{Folder, Registry, Run, Website, foghorn, run, tool};

/// A CronJob whose API was removed in 1.25. Its name shows which source was rendered.
pub fn removed(name: &str) -> String {
    format!("apiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: '{name}'\n")
}

/// A template whose CronJob is named after its chart and version, such as `app-1.0.0`.
pub fn outdated() -> String {
    removed("{{ .Chart.Name }}-{{ .Chart.Version }}")
}

pub const CLEAN: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n";

/// A website to publish on, and a user with no cache and no logins.
pub struct Sources {
    pub site: Website,
    /// Holds `cache`, and the config of helm, docker and git.
    pub home: Folder,
}

impl Sources {
    pub fn start(login: Option<&str>) -> Option<Self> {
        ["helm", "kustomize", "git"].into_iter().try_for_each(|name| tool(name).map(drop))?;
        Some(Self { site: Website::start(login), home: Folder::new() })
    }

    fn run(&self, command: &mut Command) -> Run {
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy().to_uppercase();
            if ["HELM_", "GIT_", "XDG_"].iter().any(|prefix| text.starts_with(prefix))
                || text.ends_with("_PROXY")
            {
                command.env_remove(name);
            }
        }
        let paths = [
            ("HOME", ""),
            ("FOGHORN_CACHE", "cache"),
            ("HELM_CONFIG_HOME", "helm"),
            ("DOCKER_CONFIG", "docker"),
        ];
        command.envs(paths.map(|(name, path)| (name, self.home.path(path))));
        run(command.env("GIT_CONFIG_NOSYSTEM", "1"), "")
    }

    pub fn helm(&self, args: &[&str]) -> Run {
        self.run(Command::new(tool("helm").unwrap()).args(args)).exits(0)
    }

    /// Packages a chart into the site's `charts` folder. `more` is added to its Chart.yaml.
    pub fn package(&self, name: &str, version: &str, more: &str, template: &str) -> String {
        let chart = Folder::new();
        chart.write(
            "Chart.yaml",
            format!("apiVersion: v2\nname: {name}\nversion: {version}\n{more}"),
        );
        chart.write("templates/all.yaml", template);
        self.helm(&["package", &chart.path(""), "-d", &self.site.folder.path("charts")]);
        self.site.folder.path(&format!("charts/{name}-{version}.tgz"))
    }

    /// Writes the index of the packaged charts, and returns the repository's URL.
    pub fn index(&self, args: &[&str]) -> String {
        self.helm(&[&["repo", "index", &self.site.folder.path("charts")], args].concat());
        format!("{}/charts", self.site.url)
    }

    /// Pushes an archive to `oci://HOST/charts`, and returns the digest of its manifest.
    pub fn push(&self, archive: &str, registry: &Registry) -> String {
        let target = format!("oci://{}/charts", registry.host);
        let [authority, login] = ["ca.crt", "config.json"].map(|name| registry.folder.path(name));
        let access = match std::fs::exists(&login).unwrap() {
            true => vec!["--ca-file", &authority, "--registry-config", &login],
            false => vec!["--plain-http"],
        };
        let Run { stdout, stderr, .. } =
            self.helm(&[vec!["push", archive, &target], access].concat());
        (stdout + &stderr).lines().find_map(|line| line.strip_prefix("Digest: ")).unwrap().into()
    }

    /// Runs git in a repository of the site, and returns its output.
    pub fn git(&self, repository: &str, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.current_dir(self.site.folder.path(&format!("git/{repository}")));
        git.args(["-c", "user.name=Tests", "-c", "user.email=tests@example.com"]).args(args);
        self.run(&mut git).exits(0).stdout.trim().into()
    }

    /// Commits files to a repository of the site, tags the commit, and returns the repository's URL.
    pub fn commit(&self, repository: &str, tag: &str, files: &[(&str, &str)]) -> String {
        for (name, content) in files {
            self.site.folder.write(&format!("git/{repository}/{name}"), content);
        }
        self.git(repository, &["init", "--initial-branch=master"]);
        self.git(repository, &["add", "."]);
        self.git(repository, &["commit", "-m", tag]);
        self.git(repository, &["tag", "--force", "-m", tag, tag]);
        format!("{}/git/{repository}", self.site.url)
    }

    /// Checks a tree for 1.35.
    pub fn check(&self, tree: &Folder, args: &[&str]) -> Run {
        self.run(foghorn().current_dir(tree.root()).args(["check", ".", "-t1.35"]).args(args))
    }

    /// The JSON report of a check with `--fetch`.
    pub fn fetch(&self, tree: &Folder) -> Value {
        self.check(tree, &["--fetch", "--format=json"]).json()
    }
}

/// A folder with these files.
pub fn tree<N: AsRef<str>>(files: impl IntoIterator<Item = (N, String)>) -> Folder {
    let folder = Folder::new();
    files.into_iter().for_each(|(name, content)| _ = folder.write(name.as_ref(), content));
    folder
}

/// An object as one line of a YAML file.
pub fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> String {
    let metadata = json!({"name": name, "namespace": "shop"});
    format!(
        "{}\n",
        json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec})
    )
}

/// An Argo CD Application.
pub fn application(source: Value) -> String {
    object("argoproj.io/v1alpha1", "Application", "app", json!({"source": source}))
}

/// An Argo CD Application that installs a chart from a repository or a registry.
pub fn release(url: &str, chart: &str, version: &str) -> String {
    application(json!({"repoURL": url, "chart": chart, "targetRevision": version}))
}

/// A kustomization with its first resource on line 2.
pub fn resources(entries: &[&str]) -> String {
    format!("resources:\n- {}\n", entries.join("\n- "))
}

/// `FILE:LINE NAME` for each error in a report, sorted.
pub fn errors(report: &Value) -> Vec<String> {
    let findings = report["findings"].as_array().unwrap().iter();
    let errors = findings.filter(|finding| finding["levels"]["1.35"] == "error");
    let mut lines = Vec::from_iter(errors.map(|finding| {
        let (source, name) = (&finding["source"], &finding["object"]["name"]);
        format!("{}:{} {name}", source["file"], source["line"]).replace('"', "")
    }));
    lines.sort();
    lines
}

/// The entries of `unjudged` that name a file, as text.
pub fn gaps_at(report: &Value, file: &str) -> String {
    let gaps = report["unjudged"].as_array().unwrap().iter().map(Value::to_string);
    gaps.filter(|gap| gap.contains(&format!("\"{file}"))).collect()
}
