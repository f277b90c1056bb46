//! Works out how a chart uses `.Capabilities`, and which custom APIs to pass to helm.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::release_use::ReleaseUse;
use super::{Install, Values};
use crate::contract::api_group;
use crate::syntax::Json;
use crate::syntax::typed::Origin;

/// The maximum number of custom APIs to pass, so that they fit on helm's command line.
const MOST_CUSTOM_APIS: usize = 4000;

/// Returns the custom APIs whose existence this object implies, as `GROUP/VERSION/KIND`. A CRD
/// implies each version that it serves, and a custom resource implies its own API version.
pub fn custom_apis_shown_by(object: &Json) -> Vec<String> {
    let (api_version, spec) = (object.text("apiVersion"), object.get("spec"));
    if object.text("kind") == "CustomResourceDefinition" {
        let served =
            spec.get("versions").items().iter().filter(|version| version.get("served").is_true());
        let (group, kind) = (spec.text("group"), spec.get("names").text("kind"));
        served.map(|version| format!("{group}/{}/{kind}", version.text("name"))).collect()
    } else {
        Vec::from_iter(
            is_custom(api_version).then(|| format!("{api_version}/{}", object.text("kind"))),
        )
    }
}

/// Returns whether an API version comes from a CRD. Built-in APIs are decided by the target release
/// instead.
fn is_custom(api_version: &str) -> bool {
    let group = api_group(api_version);
    let is_add_on = ["gateway.", "snapshot.", "autoscaling.k8s", "policy.networking."]
        .iter()
        .any(|start| group.starts_with(start));
    group.contains('.') && (!group.ends_with(".k8s.io") || is_add_on)
}

/// The files of a chart, searched for their use of `.Capabilities`.
pub struct Questions {
    /// The name and text of each template and values file.
    files: Vec<(String, String)>,
    /// The subset of `files` that mentions `.Capabilities`.
    texts: Vec<(String, String)>,
    /// Whether a subchart is a `.tgz` archive, whose templates cannot be searched.
    has_packed_charts: bool,
}

impl Questions {
    pub fn of(files: &[PathBuf], install: &Install, has_packed_charts: bool) -> Self {
        let read = |file: &PathBuf| {
            Some((
                file.file_name()?.display().to_string(),
                String::from_utf8_lossy(&std::fs::read(file).ok()?).into_owned(),
            ))
        };
        let values = install.values.iter().filter_map(|values| match values {
            Values::Text(text, _) => Some((String::new(), text.clone())),
            Values::File(file) | Values::ForeignFile(file) => {
                Some((String::new(), Origin::open(file).ok()?.text))
            }
        });
        let files = Vec::from_iter(files.iter().filter_map(read).chain(values));
        let texts =
            files.iter().filter(|(_, text)| text.contains("Capabilities")).cloned().collect();
        Self { files, texts, has_packed_charts }
    }

    /// Analyses how the chart depends on the Kubernetes release. Returns None if some templates
    /// cannot be searched.
    pub fn release_use(&self) -> Option<ReleaseUse<'_>> {
        (!self.has_packed_charts).then(|| ReleaseUse::of(&self.files))
    }

    /// Returns the names of the templates that [`Self::asked_in`] looks for in an error message.
    pub fn file_names(&self) -> impl Iterator<Item = String> {
        self.texts.iter().map(|(name, _)| format!("/{name}")).filter(|name| name.len() > 1)
    }

    /// Returns whether the chart's output can depend on the Kubernetes release.
    pub fn are_asked(&self) -> bool {
        self.has_packed_charts || !self.texts.is_empty()
    }

    /// Chooses the custom APIs to pass to helm with `--api-versions`, out of those that the
    /// repository uses.
    pub fn answers(&self, shown: &BTreeSet<String>) -> BTreeSet<String> {
        let versions =
            BTreeSet::from_iter(shown.iter().filter_map(|api| Some(api.rsplit_once('/')?.0)));
        let mut apis = BTreeSet::new();
        for version in versions.into_iter().filter(|version| is_custom(version)) {
            let asking = Vec::from_iter(
                self.texts.iter().filter(|(_, text)| text.contains(api_group(version))),
            );
            if asking.is_empty() && !self.has_packed_charts {
                continue;
            }
            let prefix = format!("{version}/");
            apis.insert(version.to_owned());
            apis.extend(
                shown.range(prefix.clone()..).take_while(|api| api.starts_with(&prefix)).cloned(),
            );
            // The repository may not have an object of every kind in this API version. A chart that
            // does not find its kind falls back to an older version, which would not happen in the
            // real cluster. So add every kind that the chart mentions.
            let asking = asking.into_iter().filter(|(_, text)| text.contains(&prefix));
            let words = asking.flat_map(|(_, text)| text.split(['"', '/']));
            let is_kind = |word: &&str| {
                word.starts_with(char::is_uppercase)
                    && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
            };
            apis.extend(words.filter(is_kind).map(|kind| format!("{prefix}{kind}")));
        }
        apis.into_iter().filter(|api| !api.contains([',', '"'])).take(MOST_CUSTOM_APIS).collect()
    }

    /// Returns the custom API versions that are tested for by the templates that an error message
    /// names.
    pub fn asked_in(&self, message: &str) -> BTreeSet<String> {
        let named = self.texts.iter().filter(|(name, _)| message.contains(&format!("/{name}:")));
        let tests = named.flat_map(|(_, text)| text.split("APIVersions.Has \"").skip(1));
        let versions = tests.filter_map(|rest| rest.split('"').next());
        versions
            .filter(|version| version.contains('/') && is_custom(version))
            .map(Into::into)
            .collect()
    }
}
