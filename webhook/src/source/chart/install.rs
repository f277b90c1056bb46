//! Defines `Install`, which is one chart together with the values and options that a deployment
//! tool such as Flux gives it.

use std::path::{Path, PathBuf};

use crate::budget::Budget;
use crate::source::checkout::is_pattern;
use crate::source::paths::read_yaml;
use crate::source::{Gap, Located, Source};
use crate::syntax::{Json, first_document, parameters};

/// Shorter secrets are not hidden in findings, because they would match parts of ordinary words.
const SHORTEST_SECRET: usize = 4;

#[derive(Clone)]
pub struct Install {
    /// The chart's folder, or the reason why it is not available.
    pub chart: Result<Located, Gap>,
    /// Where the Helm release is declared. None for a chart that nothing installs.
    pub source: Option<Source>,
    pub name: String,
    pub namespace: String,
    /// Later values override earlier ones.
    pub values: Vec<Values>,
    /// Whether the values replace the chart's `values.yaml`, instead of being merged into it.
    pub replaces_defaults: bool,
    pub skips_crds: bool,
    /// API versions to pass to helm, in addition to the built-in ones.
    pub api_versions: Vec<String>,
    /// Whether the deployment tool discovers the cluster's APIs, so that the chart sees its CRDs.
    pub asks_cluster: bool,
    /// Kustomizations that are applied to Helm's output, in order. They have patches but no
    /// resources.
    pub post_renderers: Vec<Json<'static>>,
    /// The reasons why the deployed manifests may differ from what is rendered.
    pub gaps: Vec<Gap>,
    /// Whether the chart may be deployed with other values than these, which makes its findings at
    /// most warnings. Unlike `gaps`, this adds no "not judged" entry to the report.
    pub is_guess: bool,
    /// Whether some values may be secret, in which case the output must not be cached.
    pub has_secret_values: bool,
    /// Strings in the values that are known to be secret, and that findings must not show.
    pub secrets: Vec<String>,
    /// The Kubernetes version to pass to helm at every target, if the deployment tool pins one.
    pub kube_version: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Values {
    File(PathBuf),
    /// A file inside a download. Findings cannot point to it, because the user does not have it.
    ForeignFile(PathBuf),
    /// YAML text, with the local file that it was generated from, if any.
    Text(String, Option<PathBuf>),
}

impl Values {
    pub fn file_in_tree(&self) -> Option<&Path> {
        match self {
            Self::File(file) | Self::Text(_, Some(file)) => Some(file),
            _ => None,
        }
    }
}

pub fn strings<'j>(list: &'j Json) -> impl Iterator<Item = &'j str> {
    list.items().iter().filter_map(Json::as_str)
}

/// Converts text to a number, boolean, null or list, as `helm --set` does.
fn typed(text: &str) -> Json<'static> {
    if let Some(items) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'))
        && !items.contains('{')
    {
        return Json::List(items.split(',').filter(|item| !item.is_empty()).map(typed).collect());
    }
    match text.parse::<i64>() {
        Ok(number) if number == 0 || !text.starts_with('0') => Json::Number(number.into()),
        _ if text.eq_ignore_ascii_case("null") => Json::Null,
        _ => parameters::value(text),
    }
}

impl Install {
    pub fn new(chart: Result<Located, Gap>) -> Self {
        Self {
            chart,
            source: None,
            name: String::new(),
            namespace: String::new(),
            values: Vec::new(),
            replaces_defaults: false,
            skips_crds: false,
            api_versions: Vec::new(),
            asks_cluster: true,
            post_renderers: Vec::new(),
            gaps: Vec::new(),
            is_guess: false,
            has_secret_values: false,
            secrets: Vec::new(),
            kube_version: String::new(),
        }
    }

    /// Returns whether the chart is rendered exactly as it is deployed. If not, its findings are at
    /// most warnings.
    pub fn is_exact(&self) -> bool {
        self.gaps.is_empty() && !self.is_guess
    }

    /// If `is_missing` is true, records that some of the install's values could not be read.
    pub fn record_missing_values(&mut self, is_missing: bool) {
        self.gaps.extend(is_missing.then_some(Gap::UNSEEN_VALUES));
    }

    /// Records every string in `values` as a secret. A string that holds YAML is searched too.
    pub fn note_secrets(&mut self, values: &Json) {
        self.has_secret_values |= values.scalar().is_some();
        values.items().iter().for_each(|item| self.note_secrets(item));
        values.fields().iter().for_each(|(_, value)| self.note_secrets(value));
        match values.as_str().map(|text| (text, first_document(text))) {
            Some((_, inner)) if inner.is_map() => self.note_secrets(&inner),
            Some((text, _)) if text.len() >= SHORTEST_SECRET => self.secrets.push(text.into()),
            _ => {}
        }
    }

    /// Looks up a path of keys in the values that have been added so far. The last one to set it
    /// wins, because Helm does not merge lists.
    fn value_at(&self, keys: &[String]) -> Option<Json<'static>> {
        self.values.iter().rev().find_map(|values| {
            let root = match values {
                Values::File(file) | Values::ForeignFile(file) => read_yaml(file),
                Values::Text(text, _) => first_document(text).into_owned(),
            };
            Some(keys.iter().fold(&root, |value, key| value.get(key)).clone())
                .filter(|value| !value.is_null())
        })
    }

    /// Adds values that are given as a mapping or as YAML text. Other types are ignored.
    pub fn add_values(&mut self, values: &Json) {
        let as_text = values.is_map().then(|| values.to_value().to_string());
        let text = as_text.or_else(|| values.as_str().map(Into::into));
        self.values.extend(text.map(|text| Values::Text(text, None)));
    }

    /// Adds values as `helm --set` does. Each setting has a path, a value, and whether to keep it a
    /// string like `--set-string`.
    pub fn add_settings<'s>(
        &mut self,
        settings: impl IntoIterator<Item = (&'s str, &'s Json<'s>, bool)>,
    ) {
        let (mut root, budget) = (Json::Null, Budget::for_size(0));
        for (path, value, is_string) in settings {
            let value = match value.scalar() {
                Some(text) if is_string => text.into_owned().into(),
                Some(text) => typed(&text),
                None if value.is_null() => String::new().into(),
                None => value.clone().into_owned(),
            };
            // As with `helm --set jobs[0].name=a`, a path with an index changes one item, and keeps
            // the rest of the list from earlier values.
            if let Some((list, _)) = path.split_once('[')
                && let keys = parameters::steps(list)
                && keys.iter().fold(&root, |value, key| value.get(key)).is_null()
                && let Some(items @ Json::List(_)) = self.value_at(&keys)
            {
                parameters::insert(&mut root, &keys, items, &budget);
            }
            let inserted = parameters::insert(&mut root, &parameters::steps(path), value, &budget);
            self.record_missing_values(inserted.is_none());
        }
        self.add_values(&root);
    }

    /// Adds a values file, given by its path relative to `folder`.
    pub fn add_file(&mut self, folder: &Located, path: &str, may_be_missing: bool) {
        let file = folder.join(path);
        if !file.is_inside() {
            self.gaps.push(Gap::OUTSIDE);
        } else if !file.path.is_file() {
            self.record_missing_values(!may_be_missing || path.contains("://"));
        } else if file.checkout.is_foreign() {
            self.values.push(Values::ForeignFile(file.path));
        } else {
            self.values.push(Values::File(file.path));
        }
    }

    /// Adds a values file. If the path is a glob, adds each matching file that has not been added
    /// yet.
    pub fn add_files(&mut self, folder: &Located, pattern: &str, may_be_missing: bool) {
        if !is_pattern(pattern) || pattern.contains("://") {
            return self.add_file(folder, pattern, may_be_missing);
        }
        let found = folder.matching(pattern, false);
        self.record_missing_values(found.is_empty() && !may_be_missing);
        for (path, _) in found.into_iter().filter(|(_, is_folder)| !is_folder) {
            let file = folder.path.join(&path);
            let is_added = |values: &Values| matches!(values, Values::File(added) | Values::ForeignFile(added) if *added == file);
            if !self.values.iter().any(is_added) {
                self.add_file(folder, &path.to_string_lossy(), may_be_missing);
            }
        }
    }
}
