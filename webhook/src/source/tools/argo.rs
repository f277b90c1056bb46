//! Argo CD's Applications: <https://github.com/argoproj/argo-cd/blob/master/reposerver/repository/repository.go>.

use super::{Lookup, Work};
use crate::fetch::{Remote, SCHEME};
use crate::source::chart::{Install, strings};
use crate::source::checkout::{glob, literal_start};
use crate::source::kustomize::{Build, Kustomization};
use crate::source::paths::read_yaml;
use crate::source::{Gap, Located};
use crate::syntax::Json;
use crate::syntax::template::is_unfilled;

struct Application<'a> {
    lookup: &'a Lookup<'a>,
    name: &'a str,
    spec: &'a Json<'static>,
}

pub fn sources<'j>(spec: &'j Json<'static>) -> &'j [Json<'static>] {
    // Argo CD ignores `source` when `sources` is given.
    match spec.get("sources").items() {
        [] => std::slice::from_ref(spec.get("source")),
        sources => sources,
    }
}

pub fn application(lookup: &Lookup, name: &str, spec: &Json<'static>) -> Vec<Work> {
    let application = Application { lookup, name, spec };
    let dry = spec.at("/sourceHydrator/drySource");
    let sources = if dry.is_map() { std::slice::from_ref(dry) } else { sources(spec) };
    sources.iter().flat_map(|source| application.work(source)).collect()
}

fn revision(source: &Json) -> String {
    source.get("targetRevision").scalar().unwrap_or_default().into()
}

/// Returns the address of a git or OCI source, or None if the URL is empty.
pub fn repository(url: &str, revision: String) -> Option<Remote> {
    match url {
        "" => None,
        _ if url.starts_with(SCHEME) => Some(Remote::chart_in_registry(url, &revision)),
        _ => Some(Remote::Git { url: url.into(), revision }),
    }
}

fn packaged_chart(source: &Json) -> Option<Remote> {
    let (url, name) = (source.text("repoURL").trim_end_matches('/'), source.text("chart"));
    if url.starts_with(SCHEME) && (name.is_empty() || url.ends_with(&format!("/{name}"))) {
        Some(Remote::chart_in_registry(url, &revision(source)))
    } else if url.contains("://") || url.is_empty() {
        Remote::chart(url, name, &revision(source))
    } else {
        Remote::chart(&format!("{SCHEME}{url}"), name, &revision(source))
    }
}

/// Converts `NAME=NEW:TAG@DIGEST`, in which most parts are optional, to an entry of a
/// kustomization's `images`.
fn image(text: &str) -> Json<'static> {
    let (old, new) = text.split_once('=').unzip();
    let (new, digest) = (new.unwrap_or(text).split_once('@'))
        .map_or((new.unwrap_or(text), None), |(new, digest)| (new, Some(digest)));
    let tagged = new.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let (new, tag) = tagged.map_or((new, None), |(name, tag)| (name, Some(tag)));
    let fields = [
        ("name", old.or(Some(new))),
        ("newName", old.and(Some(new))),
        ("newTag", tag),
        ("digest", digest),
    ];
    // A `*` keeps the name, tag or digest from the kustomization.
    let given = fields.into_iter().filter(|(_, text)| *text != Some("*"));
    Json::of(given.filter_map(|(key, text)| Some((key, text?.to_owned().into()))))
}

/// Returns whether a block of settings has any non-zero value. Argo CD ignores a block such as
/// `directory: {recurse: false}`.
fn is_set(settings: &Json) -> bool {
    settings.is_true()
        || settings.as_str().is_some_and(|text| !text.is_empty())
        || !settings.items().is_empty()
        || settings.fields().iter().any(|(_, value)| is_set(value))
}

impl Application<'_> {
    fn work(&self, source: &Json<'static>) -> Vec<Work> {
        let (path, is_artifact) = (source.text("path"), source.text("repoURL").starts_with(SCHEME));
        let is_packaged =
            !source.text("chart").is_empty() || (is_artifact && matches!(path, "" | "." | "./"));
        let is_chart = is_packaged || source.get("helm").is_map();
        if !is_packaged
            && source.get("path").is_null()
            && (!source.get("ref").is_null() || !source.is_map())
        {
            return Vec::new();
        }
        let folder = if is_packaged {
            self.lookup.chart(packaged_chart(source))
        } else {
            let gap = if is_chart { Gap::REMOTE_CHART } else { Gap::REMOTE_BASE };
            self.lookup.folder(repository(source.text("repoURL"), revision(source)), path, gap)
        };
        let folder = match folder {
            Ok(folder) => folder,
            Err(gap) if is_chart => return vec![self.install(source, Err(gap)).into()],
            Err(gap) => return vec![Work::Unjudged(gap)],
        };
        // Argo CD lets these files in the source's folder override the Application's settings. Argo
        // CD Image Updater writes its changes to them.
        let mut source = source.clone();
        for name in [".argocd-source.yaml".into(), format!(".argocd-source-{}.yaml", self.name)] {
            if folder.has_file(&name) && !name.contains('/') {
                source.merge(&read_yaml(&folder.path.join(name)));
            }
        }
        let is_plain = is_set(source.get("directory"));
        let has_kustomization = Kustomization::is_in(&folder.path) && !is_plain;
        if source.get("plugin").is_map() {
            vec![Work::Unjudged(Gap::PLUGIN)]
        } else if folder.has_file("Chart.yaml") && !is_plain && (is_chart || !has_kustomization) {
            vec![self.install(&source, Ok(folder)).into()]
        } else if has_kustomization {
            let build = self.build(&source, folder);
            let gap = build.is_guess.then_some(Work::Unjudged(Gap::UNSEEN_VALUES));
            [build.into()].into_iter().chain(gap).collect()
        } else {
            self.directory(source.get("directory"), &folder)
        }
    }

    /// Fills in Argo CD's build variables, such as `$ARGOCD_APP_NAME`. Returns None if one of them
    /// is unknown.
    fn expand(&self, text: &str, source: &Json) -> Option<String> {
        let variables = [
            ("NAMESPACE", self.spec.get("destination").text("namespace")),
            ("NAME", self.name),
            ("PROJECT_NAME", self.spec.text("project")),
            ("SOURCE_PATH", source.text("path")),
            ("SOURCE_REPO_URL", source.text("repoURL")),
            ("SOURCE_TARGET_REVISION", source.text("targetRevision")),
        ];
        let text = variables.iter().fold(text.to_owned(), |text, (name, value)| {
            text.replace(&format!("${{ARGOCD_APP_{name}}}"), value)
                .replace(&format!("$ARGOCD_APP_{name}"), value)
        });
        (!text.contains("$ARGOCD_") && !text.contains("${ARGOCD_")).then_some(text)
    }

    /// Splits the path of a values file into the folder that it is relative to, and the rest.
    fn start_of<'p>(&self, path: &'p str, chart: Option<&Located>) -> Option<(Located, &'p str)> {
        let Some((name, rest)) = path.strip_prefix('$').and_then(|rest| rest.split_once('/'))
        else {
            let from_root =
                path.strip_prefix('/').and_then(|rest| Some((chart?.checkout.at(""), rest)));
            return from_root.or_else(|| Some((chart?.clone(), path)));
        };
        let other = sources(self.spec).iter().find(|other| other.text("ref") == name);
        let remote = other.and_then(|other| repository(other.text("repoURL"), revision(other)));
        let folder = literal_start(rest);
        // The file itself may be missing, so its folders are also used to decide whether the
        // repository is the one being checked.
        let mut hints = [rest, folder, folder.split('/').next().unwrap_or_default()].into_iter();
        let in_tree = hints.find_map(|hint| self.lookup.in_tree(remote.as_ref(), hint));
        let checkout =
            in_tree.or_else(|| self.lookup.renderer.download(remote, Gap::UNSEEN_VALUES).ok())?;
        Some((checkout.at(""), rest))
    }

    fn install(&self, source: &Json<'static>, chart: Result<Located, Gap>) -> Install {
        let helm = source.get("helm");
        let mut install = Install {
            name: helm.get("releaseName").as_str().unwrap_or(self.name).into(),
            namespace: helm
                .get("namespace")
                .as_str()
                .unwrap_or(self.spec.get("destination").text("namespace"))
                .into(),
            skips_crds: helm.get("skipCrds").is_true(),
            kube_version: helm.get("kubeVersion").scalar().unwrap_or_default().into(),
            api_versions: strings(helm.get("apiVersions")).map(Into::into).collect(),
            ..Install::new(chart.clone())
        };
        for file in strings(helm.get("valueFiles")) {
            let path = self.expand(file, source).filter(|path| !is_unfilled(path));
            match path.as_deref().and_then(|path| self.start_of(path, chart.as_ref().ok())) {
                Some((start, path)) => {
                    install.add_files(&start, path, helm.get("ignoreMissingValueFiles").is_true())
                }
                None => install.record_missing_values(true),
            }
        }
        install.add_values(
            Some(helm.get("valuesObject"))
                .filter(|values| values.is_map())
                .unwrap_or(helm.get("values")),
        );
        let mut parameters = Vec::new();
        for parameter in helm.get("parameters").items() {
            let value = self.expand(&parameter.get("value").scalar().unwrap_or_default(), source);
            install.record_missing_values(value.is_none());
            parameters.extend(value.map(|value| (parameter, Json::from(value))));
        }
        install.add_settings(parameters.iter().map(|(parameter, value)| {
            (parameter.text("name"), value, parameter.get("forceString").is_true())
        }));
        install.record_missing_values(!helm.get("fileParameters").items().is_empty());
        install
    }

    /// Returns the kustomize build for a source. Name prefixes and namespaces are not applied,
    /// because stored baselines identify objects by their names as written.
    fn build(&self, source: &Json<'static>, folder: Located) -> Build {
        let (settings, mut build) = (source.get("kustomize"), Build::of(folder));
        let images =
            Vec::from_iter(strings(settings.get("images")).map(|text| self.expand(text, source)));
        build.is_guess = images.contains(&None);
        build.add("images", images.iter().flatten().map(|text| image(text)));
        build.add("patches", settings.get("patches").items().iter().cloned());
        let with_number = |replicas: &Json<'static>| {
            let count = replicas.get("count").scalar()?.parse::<u32>().ok()?;
            Some(Json::of([
                ("name", replicas.get("name").clone()),
                ("count", Json::Number(count.into())),
            ]))
        };
        build.add("replicas", settings.get("replicas").items().iter().filter_map(with_number));
        build.add_components(settings);
        build
    }

    fn directory(&self, settings: &Json, folder: &Located) -> Vec<Work> {
        let [include, exclude] = ["include", "exclude"].map(|key| {
            Some(settings.text(key))
                .filter(|text| !text.is_empty())
                .and_then(|text| glob(text, true))
        });
        let wanted = folder.descendants().into_iter().filter(|(path, _)| {
            (settings.get("recurse").is_true() || path.components().count() == 1)
                && include.as_ref().is_none_or(|include| include.is_match(path))
                && !exclude.as_ref().is_some_and(|exclude| exclude.is_match(path))
        });
        let files = Vec::from_iter(wanted.map(|(path, _)| folder.join(&path.to_string_lossy())));
        // Local Jsonnet files are reported when they are read, so only downloaded ones are reported
        // here.
        let is_program = |file: &Located| {
            file.checkout.is_foreign()
                && file.path.extension().is_some_and(|extension| extension == "jsonnet")
        };
        let gap = files.iter().any(is_program).then_some(Work::Unjudged(Gap::LANGUAGE));
        let manifests = files.into_iter().filter(|file| self.lookup.is_manifest(file));
        [Work::Files(manifests.collect())].into_iter().chain(gap).collect()
    }
}
