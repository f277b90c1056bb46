//! What kustomize patches and targets name. A fix to any of it could part a patch from its base,
//! and kustomize says nothing when a target matches no object.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::edit::{Change, Edit};
use crate::check::render::KUSTOMIZATIONS;
use crate::syntax::{self, Dialect, Json, pointer};

/// The keys of a kustomization under which it refers to what objects hold.
const REFERRING: [&str; 5] =
    ["patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "vars"];

#[derive(Default)]
pub struct Overlays {
    /// Every patch, inline or in a file, and every other string under those keys.
    text: String,
    /// The `version` of each target.
    versions: HashSet<String>,
}

fn read(file: &Path) -> Option<String> {
    file.is_file()
        .then(|| std::io::read_to_string(syntax::decoded(std::fs::File::open(file).ok()?)).ok())?
}

impl Overlays {
    /// Of the kustomizations beside and above these files.
    pub fn around<'p>(files: impl Iterator<Item = &'p Path>) -> Self {
        let files: Vec<_> = files.filter_map(|file| std::path::absolute(file).ok()).collect();
        let folders: BTreeSet<_> = files.iter().flat_map(|file| file.ancestors().skip(1)).collect();
        let mut overlays = Self::default();
        for folder in folders {
            for text in KUSTOMIZATIONS.iter().filter_map(|name| read(&folder.join(name))) {
                for recipe in syntax::parse(&text, Dialect::Kubectl).unwrap_or_default() {
                    REFERRING.iter().for_each(|key| overlays.note(recipe.get(key), folder));
                }
            }
        }
        overlays
    }

    fn note(&mut self, value: &Json, folder: &Path) {
        if let Some(text) = value.as_str() {
            self.text += &read(&folder.join(text)).unwrap_or_else(|| text.into());
            self.text.push('\n');
        }
        self.versions.extend(value.get("version").as_str().map(Into::into));
        let inside = value.items().iter().chain(value.fields().iter().map(|(_, field)| field));
        inside.for_each(|value| self.note(value, folder));
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether any of them names the key or the value that an edit would take from an object.
    pub fn name(&self, edit: &Edit, object: &Json) -> bool {
        match &edit.change {
            Change::Set(_) => object.at(&edit.pointer).as_str().is_some_and(|old| {
                let version = old.rsplit('/').next().filter(|_| edit.pointer == "/apiVersion");
                self.text.contains(old)
                    || version.is_some_and(|version| self.versions.contains(version))
            }),
            // A JSON patch has the key as a pointer's segment.
            Change::Rename(_) | Change::Remove => {
                let spellings = [
                    edit.pointer.rsplit('/').next().map(Into::into),
                    pointer::segments(&edit.pointer).last(),
                ];
                spellings.iter().flatten().any(|key| self.text.contains(&**key))
            }
        }
    }
}
