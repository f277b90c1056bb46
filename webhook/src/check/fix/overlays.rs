//! Finds the keys and values that kustomize patches and their targets refer to. Fixing such a value
//! could detach a patch from its base, and kustomize gives no error when a target matches no
//! object.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::assess::edit::{Change, Edit};
use crate::contract::api_group;
use crate::source::kustomize::{Kustomization, listed};
use crate::source::{Boundary, Checkout};
use crate::syntax::typed::Origin;
use crate::syntax::{self, Dialect, Json, pointer};

/// The lists in a kustomization whose entries refer to the content of objects.
const REFERRING: [&str; 5] =
    ["patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "vars"];

#[derive(Default)]
pub struct Overlays {
    /// The patches of each kustomization.
    patches: Vec<Vec<Patch>>,
    /// For each file, by its real path, the kustomizations that list it, however indirectly.
    listing: HashMap<PathBuf, Vec<usize>>,
    /// The kustomizations that list no objects or are components, and so may patch any object.
    general: Vec<usize>,
}

/// One patch, replacement, var or transformer of a kustomization, reduced to the text and targets
/// that show which objects and fields it may refer to.
#[derive(Default)]
pub struct Patch {
    /// All the entry's strings, and the content of the files that they name.
    text: String,
    has_target: bool,
    /// The groups, versions and kinds that its targets select. Each may be a regular expression.
    groups: Vec<String>,
    versions: Vec<String>,
    kinds: Vec<String>,
}

/// If `text` is the path of a file relative to `folder`, returns that file's content. Otherwise
/// returns `text` itself.
fn inline(text: &str, folder: &Path, boundary: &Boundary) -> String {
    let file = Some(folder.join(text)).filter(|file| boundary.has_file(file));
    file.and_then(|file| Origin::open(&file).ok()).map_or_else(|| text.into(), |file| file.text)
}

fn documents(text: &str) -> Vec<Json<'_>> {
    syntax::parse(text, Dialect::Kubectl).unwrap_or_default()
}

fn may_match(patterns: &[String], name: &str) -> bool {
    patterns.iter().any(|pattern| pattern == name || pattern.contains(['*', '|', '[', '+', '?']))
}

/// For an edit that adds a key to an object, returns the new key and its parent key, and also
/// `labels` if the edit adds a selector. The fix is skipped if a patch mentions any of them.
fn added_keys(edit: &Edit, object: &Json) -> Vec<String> {
    let (mut keys, mut value) = (Vec::new(), object);
    for step in pointer::segments(&edit.pointer) {
        let item = step.parse().ok().and_then(|index: usize| value.items().get(index));
        value = item.unwrap_or(value.get(&step));
        keys.push(step.into_owned());
        if value.is_null() {
            break;
        }
    }
    let mut keys = keys.split_off(keys.len().saturating_sub(2));
    keys.retain(|key| !matches!(&**key, "spec" | "metadata") && key.parse::<usize>().is_err());
    keys.extend(edit.pointer.contains("/selector").then(|| "labels".into()));
    keys
}

impl Patch {
    fn of(entry: &Json, folder: &Path, boundary: &Boundary) -> Self {
        let mut patch = Self { has_target: entry.get("target").is_map(), ..Self::default() };
        patch.note(entry, folder, boundary);
        patch
    }

    fn note(&mut self, value: &Json, folder: &Path, boundary: &Boundary) {
        self.text.extend(value.as_str().map(|text| inline(text, folder, boundary) + "\n"));
        for (key, list) in [
            ("group", &mut self.groups),
            ("version", &mut self.versions),
            ("kind", &mut self.kinds),
        ] {
            list.extend(value.get(key).as_str().map(Into::into));
        }
        let inside = value.items().iter().chain(value.fields().iter().map(|(_, field)| field));
        inside.for_each(|value| self.note(value, folder, boundary));
    }

    fn mentions(&self, word: &str) -> bool {
        self.text.match_indices(word).any(|(at, _)| {
            !self.text[..at].ends_with(char::is_alphanumeric)
                && !self.text[at + word.len()..].starts_with(char::is_alphanumeric)
        })
    }

    pub fn may_apply_to(&self, object: &Json) -> bool {
        let (group, kind) = (api_group(object.text("apiVersion")), object.text("kind"));
        let is_of_kind = may_match(&self.kinds, kind)
            || (self.kinds.is_empty() && (self.has_target || self.mentions(kind)));
        is_of_kind && (self.groups.is_empty() || may_match(&self.groups, group))
    }

    /// Whether the patch mentions the key or the value that an edit would remove from an object, or
    /// add to it.
    pub fn names(&self, edit: &Edit, object: &Json) -> bool {
        match (&edit.change, object.at(&edit.pointer).as_str()) {
            (Change::Set(new), Some(old)) if edit.pointer == "/apiVersion" => {
                let changes_group = new.as_str().map(api_group) != Some(api_group(old));
                self.mentions(old)
                    || may_match(&self.versions, old.rsplit('/').next().unwrap_or(old))
                    || (changes_group && !self.groups.is_empty())
            }
            (Change::Set(_), Some(old)) => self.mentions(old),
            (Change::Set(_), None) => added_keys(edit, object).iter().any(|key| self.mentions(key)),
            // A JSON patch writes the key in escaped form, with `~1` for `/`, so look for both
            // spellings.
            _ => {
                let spellings = [
                    edit.pointer.rsplit('/').next().map(Into::into),
                    pointer::segments(&edit.pointer).last(),
                ];
                spellings.iter().flatten().any(|key| self.mentions(key))
            }
        }
    }
}

impl Overlays {
    /// Reads the kustomizations in the folders of these files, and in the folders above.
    pub fn around<'p>(files: impl Iterator<Item = &'p Path>, boundary: &Boundary) -> Self {
        let files: Vec<_> = files.filter_map(|file| std::path::absolute(file).ok()).collect();
        let folders: BTreeSet<_> = files.iter().flat_map(|file| file.ancestors().skip(1)).collect();
        let mut overlays = Self::default();
        // Read above the given folder too, because a patch there must also stop a fix. That is safe
        // because nothing from these files is printed.
        let above = folders.iter().copied().filter(|folder| Kustomization::is_in(folder));
        let boundary = &std::sync::Arc::new(boundary.with(above));
        let kustomizations =
            folders.iter().filter_map(|folder| Kustomization::in_folder(folder, boundary));
        for (index, kustomization) in kustomizations.enumerate() {
            let (recipe, folder) = (&kustomization.recipe, kustomization.folder());
            let entries = REFERRING.iter().flat_map(|key| recipe.get(key).items());
            let mut patches: Vec<_> =
                entries.map(|entry| Patch::of(entry, folder, boundary)).collect();
            for text in recipe.get("transformers").items().iter().filter_map(Json::as_str) {
                for mut transformer in documents(&inline(text, folder, boundary)) {
                    // Remove the transformer's kind, so that it is not mistaken for the kind of a
                    // target.
                    transformer.take("kind");
                    patches.push(Patch::of(&transformer, folder, boundary));
                }
            }
            let lists_objects =
                ["resources", "bases"].iter().any(|key| !recipe.get(key).items().is_empty());
            if !patches.is_empty() && lists_objects && !kustomization.is_component() {
                for file in listed(Checkout::of_tree(folder, boundary).at("")) {
                    overlays.listing.entry(file).or_default().push(index);
                }
            } else if !patches.is_empty() {
                overlays.general.push(index);
            }
            overlays.patches.push(patches);
        }
        overlays
    }

    /// Returns the patches that may apply to the objects in a file. `file` must be absolute, with
    /// symbolic links resolved.
    pub fn of(&self, file: &Path) -> Vec<&Patch> {
        let kustomizations = self.listing.get(file).into_iter().flatten().chain(&self.general);
        kustomizations.flat_map(|&index| &self.patches[index]).collect()
    }
}
