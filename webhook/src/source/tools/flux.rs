//! Flux's HelmRelease and Kustomization:
//! <https://github.com/fluxcd/helm-controller/blob/main/docs/spec/v2/helmreleases.md> and
//! <https://github.com/fluxcd/pkg/blob/main/kustomize/kustomize_generator.go>.

use std::path::PathBuf;

use super::{Lookup, Work};
use crate::fetch::{Remote, SCHEME, Tag};
use crate::source::chart::{Install, strings};
use crate::source::kustomize::{Build, Kustomization, Variables};
use crate::source::{Gap, Located};
use crate::syntax::Json;

/// Returns the `spec` of the source that a `sourceRef` or `chartRef` names.
fn source<'l>(lookup: &Lookup<'l>, reference: &Json) -> Option<&'l Json<'static>> {
    lookup.object(reference.text("kind"), reference.text("namespace"), reference.text("name"))
}

/// Returns the address of a GitRepository or OCIRepository.
fn address(lookup: &Lookup, reference: &Json) -> Option<Remote> {
    let spec = source(lookup, reference)?;
    let given =
        |key| spec.get("ref").get(key).scalar().filter(|text| !text.is_empty()).map(String::from);
    match reference.text("kind") {
        "GitRepository" => {
            let tag = || Some(format!("refs/tags/{}", given("tag")?));
            let branch = || format!("refs/heads/{}", given("branch").unwrap_or("master".into()));
            let revision = given("commit").or(given("name")).or_else(tag).or(given("semver"));
            Some(Remote::Git {
                url: spec.text("url").into(),
                revision: revision.unwrap_or_else(branch),
            })
        }
        "OCIRepository" => {
            let range =
                |range| Tag::Range { range, filter: given("semverFilter").unwrap_or_default() };
            let tag = || Tag::Exact(given("tag").unwrap_or("latest".into()).replace('+', "_"));
            Some(Remote::Artifact {
                repository: spec.text("url").trim_start_matches(SCHEME).into(),
                tag: given("digest")
                    .map(Tag::Exact)
                    .or(given("semver").map(range))
                    .unwrap_or_else(tag),
                media_type: spec.get("layerSelector").text("mediaType").into(),
            })
        }
        _ => None,
    }
}

fn folder(lookup: &Lookup, reference: &Json, path: &str, gap: Gap) -> Result<Located, Gap> {
    // `flux bootstrap` gives this name to the repository with the cluster's own manifests, which is
    // usually the one being checked.
    let is_bootstrapped = reference.text("name") == "flux-system";
    let in_tree = is_bootstrapped.then(|| lookup.folder(None, path, gap.clone()).ok()).flatten();
    in_tree.map_or_else(|| lookup.folder(address(lookup, reference), path, gap), Ok)
}

/// Builds an install from a HelmChart's `spec`, or from the same fields under a HelmRelease's
/// `chart.spec`.
fn chart(lookup: &Lookup, spec: &Json) -> Install {
    let (reference, name) = (spec.get("sourceRef"), spec.text("chart"));
    let is_in_repository = matches!(reference.text("kind"), "GitRepository" | "Bucket");
    let mut install = Install::new(if is_in_repository {
        folder(lookup, reference, name, Gap::REMOTE_CHART)
    } else {
        let version = spec.get("version").scalar().unwrap_or_default();
        let url = source(lookup, reference).map_or("", |repository| repository.text("url"));
        let mut remote = Remote::chart(url, name, &version);
        // Unlike Helm, Flux also accepts tags that start with `v`.
        if let Some(Remote::Artifact { tag: Tag::Range { filter, .. }, .. }) = &mut remote {
            filter.clear();
        }
        lookup.chart(remote)
    });
    if let Ok(chart) = install.chart.clone() {
        let start = if is_in_repository { chart.checkout.at("") } else { chart };
        for file in strings(spec.get("valuesFiles")).chain(spec.get("valuesFile").as_str()) {
            install.add_file(
                &start,
                file.trim_start_matches(['/']).trim_start_matches("./"),
                spec.get("ignoreMissingValuesFiles").is_true(),
            );
        }
    }
    Install {
        replaces_defaults: !install.values.is_empty() && spec.get("valuesFile").is_null(),
        ..install
    }
}

pub fn release(lookup: &Lookup) -> Install {
    let (declaration, spec) = (lookup.declaration, &lookup.declaration.spec);
    let reference = spec.get("chartRef");
    let mut install = match reference.text("kind") {
        "" => chart(lookup, spec.at("/chart/spec")),
        "HelmChart" => {
            let mut spec = source(lookup, reference).cloned().unwrap_or_default();
            spec.merge(&Json::of([(
                "sourceRef",
                Json::of([("namespace", reference.get("namespace").clone())]),
            )]));
            chart(lookup, &spec)
        }
        _ => Install::new(lookup.chart(address(lookup, reference))),
    };
    (install.name, install.namespace) =
        match (spec.text("releaseName"), spec.text("targetNamespace")) {
            ("", "") => (declaration.name.clone(), declaration.namespace.clone()),
            ("", namespace) => (format!("{namespace}-{}", declaration.name), namespace.into()),
            (name, "") => (name.into(), declaration.namespace.clone()),
            (name, namespace) => (name.into(), namespace.into()),
        };
    install.skips_crds =
        spec.get("install").text("crds") == "Skip" || spec.at("/install/skipCRDs").is_true();

    let key = |from: &'_ Json| from.get("valuesKey").as_str().unwrap_or("values.yaml").to_owned();
    let (whole, single): (Vec<_>, Vec<_>) =
        spec.get("valuesFrom").items().iter().partition(|from| from.text("targetPath").is_empty());
    for from in whole {
        lookup.add_stored_values(
            &mut install,
            [from.text("kind"), "", from.text("name"), &key(from)],
        );
    }
    install.add_values(spec.get("values"));
    // If no known Flux Kustomization deploys this HelmRelease, one outside this repository may fill
    // in its `${NAME}` variables, so those values are unknown.
    let is_variable = |text: &str| text.starts_with("${") && text.ends_with('}');
    install.record_missing_values(
        !declaration.has_deployer && spec.get("values").has_text(&is_variable),
    );
    for from in single {
        let data = lookup.stored_for(&mut install, [from.text("kind"), "", from.text("name")]);
        let text = data.get(&key(from)).as_str();
        install.record_missing_values(text.is_none());
        let unquoted =
            text.and_then(|text| text.strip_prefix(['"', '\''])?.strip_suffix(['"', '\'']));
        let value = unquoted.or(text).map(|text| Json::from(text.to_owned()));
        let is_string = unquoted.is_some() || from.get("literal").is_true();
        install.add_settings(value.iter().map(|value| (from.text("targetPath"), value, is_string)));
    }
    install.post_renderers =
        spec.get("postRenderers").items().iter().filter_map(post_renderer).collect();
    install
}

/// Returns the patches of a Flux Kustomization or of a post-renderer.
fn patches(settings: &Json<'static>) -> Vec<Json<'static>> {
    let list = |key| settings.get(key).items().iter();
    let as_text = |patch: &Json| Json::from(patch.to_value().to_string());
    // Older versions of the API gave patches as objects instead of text.
    let merges = list("patchesStrategicMerge").map(|patch| Json::of([("patch", as_text(patch))]));
    let operations = list("patchesJson6902").map(|entry| {
        Json::of([("target", entry.get("target").clone()), ("patch", as_text(entry.get("patch")))])
    });
    list("patches").cloned().chain(merges).chain(operations).collect()
}

/// Converts a post-renderer to a kustomization. Returns None if it changes nothing.
fn post_renderer(renderer: &Json<'static>) -> Option<Json<'static>> {
    let settings = renderer.get("kustomize");
    let (patches, images) = (patches(settings), settings.get("images").items().to_vec());
    (!patches.is_empty() || !images.is_empty())
        .then(|| Json::of([("patches", Json::List(patches)), ("images", Json::List(images))]))
}

/// Collects the `postBuild` variables. Returns None if Flux would not substitute anything.
fn variables(lookup: &Lookup, post_build: &Json) -> Option<Variables> {
    let mut variables = Variables::default();
    let mut add = |data: &Json, is_visible: bool| {
        for (name, value) in data.fields() {
            let value = value.scalar().filter(|text| is_visible && !text.contains("${"));
            variables.values.insert(name.to_string(), value.map(|text| text.replace('\n', "")));
        }
    };
    let mut has_unseen_source = false;
    for from in post_build.get("substituteFrom").items() {
        let data = lookup.object(from.text("kind"), "", from.text("name"));
        has_unseen_source |= data.is_none();
        // Values from Secrets are never used, because a variable can end up in any field, and
        // reports quote fields.
        add(data.unwrap_or(&Json::Null), from.text("kind") != "Secret");
    }
    add(post_build.get("substitute"), true);
    variables.has_unseen_source = has_unseen_source;
    let is_on = has_unseen_source
        || !variables.values.is_empty()
        || post_build.text("substituteStrategy") == "Always";
    is_on.then_some(variables)
}

/// Returns the resources that Flux would list for a folder without a kustomization. These are the
/// subfolders that have a kustomization, and the manifests in all other subfolders.
fn generated_resources(lookup: &Lookup, folder: &Located) -> Vec<String> {
    let (mut found, mut closed) = (Vec::new(), None::<PathBuf>);
    for (path, is_folder) in folder.descendants() {
        let name = path.to_string_lossy().into_owned();
        let entry = folder.join(&name);
        if closed.as_ref().is_some_and(|closed| path.starts_with(closed)) {
            continue;
        } else if !is_folder {
            found.extend((!name.ends_with(".json") && lookup.is_manifest(&entry)).then_some(name));
        } else if let Some(inner) = Kustomization::in_folder(&entry.path, &entry.checkout.boundary)
        {
            found.extend((!inner.is_component() && !lookup.excludes(&entry)).then_some(name));
            closed = Some(path);
        } else if name.starts_with('.') || entry.has_file("Chart.yaml") {
            closed = Some(path);
        }
    }
    found
}

/// Returns the folder that a Flux Kustomization deploys.
pub fn target(lookup: &Lookup) -> Result<Located, Gap> {
    let spec = &lookup.declaration.spec;
    folder(lookup, spec.get("sourceRef"), spec.text("path"), Gap::REMOTE_BASE)
}

/// Returns the kustomize build, or the plain manifests, that a Flux Kustomization deploys. Name
/// prefixes and namespaces are not applied, because stored baselines identify objects by their
/// names as written.
pub fn kustomization(lookup: &Lookup) -> Vec<Work> {
    let spec = &lookup.declaration.spec;
    let mut build = match target(lookup) {
        Ok(folder) => Build::of(folder),
        Err(gap) => return vec![Work::Unjudged(gap)],
    };
    build.add("patches", patches(spec));
    build.add("images", spec.get("images").items().iter().cloned());
    build.add_components(spec);
    build.variables = variables(lookup, spec.get("postBuild"));
    if Kustomization::is_in(&build.folder.path) {
        return vec![build.into()];
    }
    let resources = generated_resources(lookup, &build.folder);
    if build.has_changes() && !resources.is_empty() {
        build.add("resources", resources.into_iter().map(|path| format!("./{path}").into()));
        return vec![build.into()];
    }
    // With no patches or variables, the files can be read without running kustomize.
    let entries = resources.iter().map(|path| build.folder.join(path));
    let (folders, files): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.path.is_dir());
    folders.into_iter().map(|folder| Build::of(folder).into()).chain([Work::Files(files)]).collect()
}
