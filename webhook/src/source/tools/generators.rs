//! The generators of an ApplicationSet: <https://github.com/argoproj/argo-cd/tree/master/applicationset/generators>.

use std::path::Path;

use foghorn_sdk::Selector;

use super::{Lookup, argo};
use crate::source::checkout::{glob, literal_start};
use crate::source::paths::read_yaml;
use crate::source::{Gap, Located};
use crate::syntax::{Json, first_document};

/// If a generator gives more Applications than this, its parameters are treated as unknown.
pub const MOST_APPLICATIONS: usize = 2000;
/// The maximum number of bytes that filling in parameters may add to one string.
const MOST_GROWTH: usize = 1 << 20;

/// The template parameters that a generator gives for one Application, such as `path.basename`.
#[derive(Clone)]
pub struct Row {
    pub parameters: Json<'static>,
    /// Whether all the parameters are known. A generator that queries a cluster or a service gives
    /// a single incomplete row.
    pub is_complete: bool,
    /// Whether a generator that Foghorn cannot evaluate may override the parameters.
    pub may_differ: bool,
}

impl Row {
    fn of(parameters: Json<'static>) -> Self {
        Self { parameters, is_complete: true, may_differ: false }
    }

    pub fn unknown() -> Self {
        Self { is_complete: false, ..Self::of(Json::Map(Vec::new())) }
    }

    /// Looks up a parameter such as `path.basename`, either as a single key or as a path through
    /// nested mappings.
    fn get(&self, name: &str) -> Option<String> {
        let nested =
            || name.split('.').fold(&self.parameters, |value, key| value.get(key)).scalar();
        self.parameters.get(name).scalar().or_else(nested).map(Into::into)
    }

    /// Fills in each `{{name}}` or `{{ .name }}` that names a parameter.
    pub fn fill(&self, text: &str) -> String {
        let mut parts = text.split("{{");
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let tag = part.split_once("}}").filter(|_| filled.len() < text.len() + MOST_GROWTH);
            match tag.and_then(|(name, rest)| {
                Some((self.get(name.trim().trim_start_matches('.'))?, rest))
            }) {
                Some((value, rest)) => filled.extend([&value, rest]),
                None => filled.extend(["{{", part]),
            }
        }
        filled
    }

    fn overridden_by(mut self, other: &Self) -> Self {
        self.parameters.merge(&other.parameters);
        Self {
            is_complete: self.is_complete && other.is_complete,
            may_differ: self.may_differ || other.may_differ,
            ..self
        }
    }
}

pub struct Generators<'g> {
    pub lookup: &'g Lookup<'g>,
    pub uses_go_templates: bool,
}

fn normalized(name: &str) -> String {
    let name = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    name.trim_matches(['-', '.']).into()
}

impl Generators<'_> {
    pub fn rows(&self, generator: &Json<'static>) -> Vec<Row> {
        let is_setting = |key: &str| key != "selector";
        let (kind, settings) = match generator.fields().iter().find(|(key, _)| is_setting(key)) {
            Some((kind, settings)) => (&**kind, settings),
            None => return vec![Row::unknown()],
        };
        let rows = match kind {
            "list" => list(settings),
            "git" => self.git(settings),
            "matrix" => self.matrix(settings.get("generators").items()),
            "merge" => self.merge(settings),
            _ => None,
        };
        let mut rows = rows
            .filter(|rows| rows.len() <= MOST_APPLICATIONS)
            .unwrap_or_else(|| vec![Row::unknown()]);
        for row in &mut rows {
            let values = settings.get("values").with_texts(&mut |text| row.fill(text));
            row.parameters.merge(&Json::of(values.is_map().then_some(("values", values))));
        }
        let selector = generator
            .get("selector")
            .is_map()
            .then(|| Selector::new(&generator.get("selector").to_value()));
        rows.retain(|row| {
            !row.is_complete
                || selector.as_ref().is_none_or(|selector| selector.matches(|key| row.get(key)))
        });
        rows
    }

    fn matrix(&self, generators: &[Json<'static>]) -> Option<Vec<Row>> {
        let [first, second] = generators else { return None };
        let (mut rows, mut unfilled) = (Vec::new(), None);
        for left in self.rows(first) {
            // The second generator may use the parameters of the first.
            let filled = second.with_texts(&mut |text| left.fill(text));
            let rights = match filled == *second {
                true => unfilled.get_or_insert_with(|| self.rows(second)).clone(),
                false => self.rows(&filled),
            };
            rows.extend(rights.into_iter().map(|right| right.overridden_by(&left)));
            if rows.len() > MOST_APPLICATIONS {
                return None;
            }
        }
        Some(rows)
    }

    fn merge(&self, settings: &Json<'static>) -> Option<Vec<Row>> {
        let (first, others) = settings.get("generators").items().split_first()?;
        let keys = |row: &Row| -> Option<Vec<_>> {
            settings.get("mergeKeys").items().iter().map(|key| row.get(key.as_str()?)).collect()
        };
        let mut rows = self.rows(first);
        for other in others.iter().flat_map(|generator| self.rows(generator)) {
            let wanted = keys(&other);
            for row in &mut rows {
                match (keys(row), &wanted) {
                    (Some(found), Some(wanted)) if found == *wanted => {
                        *row = row.clone().overridden_by(&other)
                    }
                    (Some(_), Some(_)) => {}
                    _ => row.may_differ = true,
                }
            }
        }
        Some(rows)
    }

    fn git(&self, settings: &Json<'static>) -> Option<Vec<Row>> {
        let wants_folders = !settings.get("directories").items().is_empty();
        let entries =
            settings.get(if wants_folders { "directories" } else { "files" }).items().iter();
        let (excluded, included): (Vec<_>, Vec<_>) =
            entries.partition(|entry| entry.get("exclude").is_true());
        // In a file pattern `*` also matches `/`, but in a directory pattern it does not.
        let excluded = Vec::from_iter(
            excluded.iter().filter_map(|entry| glob(entry.text("path"), !wants_folders)),
        );
        let remote = argo::repository(settings.text("repoURL"), settings.text("revision").into());
        let mut rows = Vec::new();
        for pattern in included.iter().map(|entry| entry.text("path").trim_start_matches("./")) {
            let hint = Some(literal_start(pattern)).filter(|_| !pattern.contains("{{"))?;
            let root = self.lookup.checkout(remote.clone(), hint, Gap::REMOTE_BASE).ok()?.at("");
            for (path, is_folder) in root.matching(pattern, !wants_folders) {
                let is_hidden =
                    is_folder && path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
                if is_folder == wants_folders
                    && !is_hidden
                    && !excluded.iter().any(|glob| glob.is_match(&path))
                {
                    rows.extend(self.rows_at(
                        &root,
                        &path,
                        is_folder,
                        settings.text("pathParamPrefix"),
                    ));
                }
                if rows.len() > MOST_APPLICATIONS {
                    return None;
                }
            }
        }
        Some(rows)
    }

    /// Returns the template parameters, one row for each Application, for a directory or file that
    /// a git generator has matched.
    fn rows_at(&self, root: &Located, path: &Path, is_folder: bool, prefix: &str) -> Vec<Row> {
        let folder = if is_folder { path } else { path.parent().unwrap_or(path) }.to_string_lossy();
        let folder = if folder.is_empty() { "." } else { &folder };
        let basename = folder.rsplit('/').next().unwrap_or_default();
        let filename =
            path.file_name().filter(|_| !is_folder).unwrap_or_default().to_string_lossy();
        let names = [
            ("basename", basename.into()),
            ("basenameNormalized", normalized(basename)),
            ("filename", filename.to_string()),
            ("filenameNormalized", normalized(&filename)),
        ];
        let segments = folder.split('/').map(|segment| Json::from(segment.to_owned()));
        let mut about = Json::Map(Vec::new());
        if self.uses_go_templates {
            let mut fields = Json::of(names.map(|(key, text)| (key, text.into())));
            fields.set("path", folder.to_owned().into());
            fields.set("segments", Json::List(segments.collect()));
            about.set("path", fields);
            about = if prefix.is_empty() {
                about
            } else {
                Json::Map(vec![(prefix.to_owned().into(), about)])
            };
        } else {
            let path = if prefix.is_empty() { "path".into() } else { format!("{prefix}.path") };
            names
                .into_iter()
                .for_each(|(key, text)| about.set(format!("{path}.{key}"), text.into()));
            segments
                .enumerate()
                .for_each(|(index, segment)| about.set(format!("{path}[{index}]"), segment));
            about.set(path, folder.to_owned().into());
        }
        let contents = match (!is_folder).then(|| read_yaml(&root.path.join(path))) {
            Some(Json::List(items)) => items,
            content => vec![content.filter(Json::is_map).unwrap_or(Json::Map(Vec::new()))],
        };
        contents
            .into_iter()
            .map(|content| Row::of(content).overridden_by(&Row::of(about.clone())))
            .collect()
    }
}

fn list(settings: &Json<'static>) -> Option<Vec<Row>> {
    let text = Some(settings.text("elementsYaml")).filter(|text| !text.contains("{{"))?;
    let more = first_document(text).into_owned();
    let elements = settings.get("elements").items().iter().chain(more.items());
    Some(elements.cloned().map(Row::of).collect())
}
