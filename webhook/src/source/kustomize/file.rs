//! Finds kustomization files, and visits their fields.

use std::path::{Path, PathBuf};

use crate::source::Boundary;
use crate::source::paths::{KUSTOMIZATION_FILES, read_yaml};
use crate::syntax::Json;

pub struct Kustomization {
    pub file: PathBuf,
    pub recipe: Json<'static>,
}

pub fn file_in(folder: &Path) -> Option<PathBuf> {
    KUSTOMIZATION_FILES.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

impl Kustomization {
    pub fn in_folder(folder: &Path, boundary: &Boundary) -> Option<Self> {
        let file = file_in(folder).filter(|file| boundary.contains(file))?;
        Some(Self { recipe: read_yaml(&file), file })
    }

    pub fn is_in(folder: &Path) -> bool {
        file_in(folder).is_some()
    }

    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// Returns whether this is a kustomize Component, which cannot be built by itself.
    pub fn is_component(&self) -> bool {
        self.recipe.text("kind") == "Component"
    }
}

/// Calls `keep` with each value at a path such as `patches/*/path`, and with that value's JSON
/// pointer. Removes the values for which it returns false. Like kustomize, it ignores the case of
/// keys.
pub fn visit(
    json: &mut Json<'static>,
    path: &str,
    keep: &mut dyn FnMut(&mut Json<'static>, &str) -> bool,
) {
    fn descend(
        json: &mut Json<'static>,
        path: &[&str],
        at: &str,
        keep: &mut dyn FnMut(&mut Json<'static>, &str) -> bool,
    ) -> bool {
        match (path.split_first(), json) {
            (None, json) => return keep(json, at),
            (Some((&"*", rest)), Json::List(items)) => {
                let mut indexes = 0..;
                items.retain_mut(|item| {
                    descend(item, rest, &format!("{at}/{}", indexes.next().unwrap_or(0)), keep)
                })
            }
            (Some((step, rest)), Json::Map(fields)) => fields.retain_mut(|(key, value)| {
                key.to_uppercase().to_lowercase() != step.to_lowercase()
                    || descend(value, rest, &format!("{at}/{key}"), keep)
            }),
            _ => {}
        }
        true
    }
    descend(json, &Vec::from_iter(path.split('/')), "", keep);
}

/// Appends items to the list under `key`, and creates the list if needed.
pub fn append(
    json: &mut Json<'static>,
    key: &'static str,
    more: impl IntoIterator<Item = Json<'static>>,
) {
    let items = Vec::from_iter(json.get(key).items().iter().cloned().chain(more));
    if !items.is_empty() {
        json.set(key, Json::List(items));
    }
}
