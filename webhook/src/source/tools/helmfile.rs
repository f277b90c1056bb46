//! The releases of a helmfile: <https://github.com/helmfile/helmfile/blob/main/pkg/state/state.go>.
//!
//! The helmfile program is never run, because its templates can run any command.

use super::{Lookup, Referent, Work};
use crate::budget::Budget;
use crate::fetch::SCHEME;
use crate::source::chart::{Install, Values, strings};
use crate::source::page::{At, Page};
use crate::source::{Gap, Located};
use crate::subject::Object;
use crate::syntax::template::is_unfilled;
use crate::syntax::typed::Origin;
use crate::syntax::{Format, Json};

/// The kind under which a helmfile's repositories are stored in the catalog.
const REPOSITORY: &str = "helmfile repository";
const MOST_INHERITED: usize = 8;

/// Returns the chart repositories that a document declares. They may be in a different file from
/// the releases.
pub fn repositories(object: &Object, page: &Page) -> Vec<Referent> {
    let repositories =
        object.json.get("repositories").items().iter().filter(|_| object.identity.kind.is_empty());
    let referent = |repository: &Json| {
        let url = repository.get("url").as_str()?;
        let is_registry = repository.get("oci").is_true() && !url.starts_with(SCHEME);
        Some(Referent {
            kind: REPOSITORY.into(),
            namespace: String::new(),
            name: repository.get("name").as_str()?.into(),
            content: format!("{}{url}", if is_registry { SCHEME } else { "" }).into(),
            file: page.input.real_path.clone(),
            trail: page.input.real_path.clone(),
            is_guess: false,
            lacks_data: false,
        })
    };
    repositories.filter_map(referent).collect()
}

/// Merges the templates that a release inherits into the release. Inherited list items come before
/// the release's own. Templates that were not found stay in `inherit`.
fn with_templates<'j>(release: &Json<'j>, templates: &Json<'j>, depth: usize) -> Json<'j> {
    let mut merged = release.clone();
    let (found, missing): (Vec<_>, Vec<_>) =
        release.get("inherit").items().iter().enumerate().partition(|(index, parent)| {
            *index < MOST_INHERITED && depth < 3 && templates.get(parent.text("template")).is_map()
        });
    if release.is_map() {
        merged.set(
            "inherit",
            Json::List(missing.into_iter().map(|(_, parent)| parent.clone()).collect()),
        );
    }
    for (_, parent) in found.into_iter().rev() {
        let template = with_templates(templates.get(parent.text("template")), templates, depth + 1);
        let is_wanted =
            |key: &str| !parent.get("except").items().iter().any(|item| item.as_str() == Some(key));
        for (key, value) in template.fields().iter().filter(|(key, _)| is_wanted(key)) {
            match merged.take(key) {
                Json::Null => merged.set(key.clone(), value.clone()),
                Json::List(items) => {
                    merged.set(key.clone(), Json::List([value.items(), &items].concat()))
                }
                kept => merged.set(key.clone(), kept),
            }
        }
    }
    merged
}

/// Returns the default of a value that is a single template action, such as `"{{ env "VERSION" |
/// default "1.2.3" }}"`.
fn default_in(value: &str) -> Option<&str> {
    let action = value.trim_start_matches(['"', '\'']).strip_prefix("{{")?.split_once("}}")?.0;
    action.split_once("| default \"")?.1.split('"').next()
}

/// Returns each release of a document, with its JSON pointer. A null release represents releases
/// that cannot be read, such as those of a remote helmfile.
pub fn releases<'j>(json: &Json<'j>, page: &Page, at: &At) -> Vec<(String, Json<'j>)> {
    let is_named = page.input.name.contains("helmfile");
    let with_defaults = |release| {
        let mut release = with_templates(release, json.get("templates"), 0);
        for key in ["apiVersions", "missingFileHandler"] {
            if release.is_map() && release.get(key).is_null() {
                release.set(key, json.get(key).clone());
            }
        }
        release
    };
    let releases = json.get("releases").items().iter().map(with_defaults);
    let releases = releases.enumerate().filter(|(_, release)| {
        let may_have_chart =
            !release.text("chart").is_empty() || !release.get("inherit").items().is_empty();
        may_have_chart && (is_named || !release.text("name").is_empty())
    });
    let mut found =
        Vec::from_iter(releases.map(|(index, release)| (format!("/releases/{index}"), release)));
    for (pointer, release) in found.iter_mut().filter(|_| page.is_template()) {
        let start = page.with_span(&at.join(&format!("{pointer}/version")), |span| span.start);
        if let Some(version) = start.and_then(|start| default_in(page.text.get(start..)?)) {
            release.set("version", version.to_owned().into());
        }
    }
    let is_remote = |text: &str| text.contains("://") || text.contains("::");
    let remote = ["helmfiles", "bases"]
        .into_iter()
        .find(|key| is_named && json.get(key).has_text(&is_remote));
    found.extend(remote.map(|key| (format!("/{key}"), Json::Null)));
    if found.is_empty() && page.is_template() && page.input.file_name().starts_with("helmfile") {
        found.push((String::new(), Json::Null));
    }
    found
}

fn chart(lookup: &Lookup, release: &Json) -> Result<Located, Gap> {
    let name = release.text("chart");
    let (alias, rest) = name.split_once('/').unwrap_or_default();
    let is_path = name.starts_with(['.', '/']);
    let repository = (!is_path).then(|| lookup.object(REPOSITORY, "", alias)).flatten();
    match repository.and_then(Json::as_str) {
        Some(url) => lookup.named_chart(url, rest, release.get("version")),
        None => lookup
            .chart_beside(name)
            .unwrap_or_else(|| lookup.named_chart("", name, release.get("version"))),
    }
}

/// Adds the literal parts of a `.gotmpl` values file.
fn add_template(install: &mut Install, file: Located) {
    let text = file.checkout.boundary.has_file(&file.path).then(|| Origin::open(&file.path).ok());
    let Some(Origin { text, .. }) = text.flatten() else {
        return install.record_missing_values(true);
    };
    let budget = Budget::for_size(text.len());
    let documents = Format::Template(0).read(&text, &budget).unwrap_or_default();
    let literal = documents.into_iter().find(Json::is_map).unwrap_or(Json::Map(Vec::new()));
    install.record_missing_values(text.contains("{{"));
    install.values.push(Values::Text(literal.to_value().to_string(), Some(file.path)));
}

pub fn release(lookup: &Lookup) -> Vec<Work> {
    let (written, folder) = (&lookup.declaration.spec, lookup.folder_of_declaration());
    if written.is_null() {
        return vec![Work::Unjudged(Gap::REMOTE_CHART.at_unknown_address())];
    }
    // Helmfile fills in `{{ .Release.Name }}` and `{{ .Release.Namespace }}` even if the file
    // itself is not a template.
    let release = written.with_texts(&mut |text| {
        let fields = [("Name", "name"), ("Namespace", "namespace")].iter();
        fields.fold(text.to_owned(), |text, (field, key)| {
            let spellings =
                [format!("{{{{ .Release.{field} }}}}"), format!("{{{{.Release.{field}}}}}")];
            spellings.iter().fold(text, |text, tag| {
                text.replace(&format!("{{{{`{tag}`}}}}"), tag).replace(tag, written.text(key))
            })
        })
    });
    let is_other_folder = release.text("chart").starts_with('.') && {
        let path = folder.join(release.text("chart"));
        path.is_inside() && path.path.is_dir() && !path.has_file("Chart.yaml")
    };
    // A `chart` that is a folder of manifests or a kustomization is checked with the rest of the
    // repository.
    if *release.get("installed") == Json::Bool(false) || is_other_folder {
        return Vec::new();
    }
    let mut install = Install {
        name: release.text("name").into(),
        namespace: release.text("namespace").into(),
        is_guess: ["condition", "installedTemplate", "conditionTemplate"]
            .iter()
            .any(|key| !release.get(key).is_null()),
        kube_version: release.get("kubeVersion").scalar().unwrap_or_default().into(),
        api_versions: strings(release.get("apiVersions")).map(Into::into).collect(),
        ..Install::new(chart(lookup, &release))
    };
    let may_be_missing = matches!(release.text("missingFileHandler"), "Warn" | "Info" | "Debug");
    for values in ["valuesTemplate", "values"].iter().flat_map(|key| release.get(key).items()) {
        match values.as_str() {
            Some(path) if is_unfilled(path) => install.record_missing_values(true),
            Some(path) if path.ends_with(".gotmpl") && folder.join(path).path.exists() => {
                add_template(&mut install, folder.join(path))
            }
            Some(path) => install.add_files(&folder, path.trim_start_matches("./"), may_be_missing),
            None => install.add_values(values),
        }
    }
    for (key, is_string) in [("set", false), ("setString", true)] {
        let given = release.get(key).items().iter().filter(|setting| setting.get("file").is_null());
        let value = |setting: &'_ Json<'static>| {
            ["value", "values"].into_iter().find(|key| !setting.get(key).is_null())
        };
        install.add_settings(given.filter_map(|setting| {
            Some((setting.text("name"), setting.get(value(setting)?), is_string))
        }));
    }
    let is_given = |key: &&str| !release.get(key).items().is_empty();
    install.record_missing_values(
        ["secrets", "setTemplate", "inherit"].iter().any(is_given)
            || release.get("valuesTemplate").has_text(&is_unfilled)
            || release.get("set").items().iter().any(|setting| !setting.get("file").is_null()),
    );
    let patches = ["jsonPatches", "strategicMergePatches", "transformers", "dependencies"];
    let is_changed = patches.iter().any(is_given) || !release.get("postRenderer").is_null();
    install.gaps.extend(is_changed.then_some(Gap::POST_RENDERER));
    vec![install.into()]
}
