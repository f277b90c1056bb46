//! Merges override files into the blocks that they change:
//! <https://opentofu.org/docs/language/files/override>.
//!
//! An attribute replaces the attribute of that name, and nested blocks replace all blocks of their
//! type. Terraform merges `lifecycle` more finely, but no rule reads it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::resource::{LOCALS, Resource, resources};
use crate::budget::Budget;
use crate::source::Input;
use crate::source::page::{At, Page};
use crate::source::site::{Block, Layers};
use crate::syntax::hcl::{self, Scope};
use crate::syntax::{Format, Json, SyntaxError};

/// The changes that the override files of one module make.
#[derive(Default)]
pub struct Overrides {
    /// The real paths of the override files.
    files: HashSet<PathBuf>,
    /// The blocks that are overridden, by type and name.
    merged: HashMap<(String, String), Merged>,
    /// For each overridden local value, the real path of the last file that sets it.
    locals: HashMap<String, PathBuf>,
}

/// A resource, data source or module call, with its overrides applied.
pub struct Merged {
    pub attributes: Json<'static>,
    pub layers: Layers,
    is_claimed: AtomicBool,
}

impl Merged {
    /// Returns true to the first caller only, so that a block that is spread over several files is
    /// checked once. The user may check just one of those files, so the block is checked with
    /// whichever is read first. The findings are the same either way.
    pub fn claim(&self) -> bool {
        !self.is_claimed.swap(true, Ordering::Relaxed)
    }
}

pub fn is_override(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(".json").unwrap_or(&name);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem == "override" || stem.ends_with("_override")
}

impl Overrides {
    /// Computes the overrides from all of a module's files. The override files must be in the order
    /// in which they apply.
    pub fn of(files: Vec<(Arc<Input>, String)>, scope: &Arc<Scope>) -> Self {
        let (overriding, originals): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(input, _)| is_override(input.name.as_ref()));
        let mut overrides = Self::default();
        let mut changes = HashMap::<_, Vec<_>>::new();
        for (input, text) in &overriding {
            overrides.files.insert(input.real_path.clone());
            each_block(input, text, scope, &mut |resource, attributes, place| {
                if resource.kind == LOCALS {
                    let names = attributes.fields().iter().map(|(name, _)| name.to_string());
                    overrides.locals.extend(names.map(|name| (name, input.real_path.clone())));
                } else {
                    let change = (attributes.clone().into_owned(), place);
                    changes.entry((resource.kind, resource.name)).or_default().push(change);
                }
            });
        }
        let mut bases = HashMap::new();
        for (input, text) in &originals {
            each_block(input, text, scope, &mut |resource, attributes, place| {
                let address = (resource.kind, resource.name);
                if changes.contains_key(&address) {
                    bases.insert(address, (attributes.clone().into_owned(), place));
                }
            });
        }
        for (address, changes) in changes {
            let mut blocks = bases.remove(&address).into_iter().chain(changes);
            let Some((base, (page, at))) = blocks.next() else { continue };
            let (mut fields, mut layers) = (base.fields().to_vec(), Layers::new(page, at));
            for (change, place) in blocks {
                for (key, value) in change.fields() {
                    layers.replaced.insert(key.to_string(), place.clone());
                    fields.push((key.clone(), value.clone()));
                }
            }
            let merged = Merged { attributes: Json::map(fields), layers, is_claimed: false.into() };
            overrides.merged.insert(address, merged);
        }
        overrides
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn is_override(&self, input: &Input) -> bool {
        self.files.contains(&input.real_path)
    }

    pub fn merged(&self, resource: &Resource) -> Option<&Merged> {
        self.merged.get(&(resource.kind.clone(), resource.name.clone()))
    }

    /// Removes the values that another file overrides from a `locals` block in `input`.
    pub fn drop_replaced_locals(&self, locals: &mut Json, input: &Input) {
        if let Json::Map(fields) = locals {
            fields.retain(|(name, _)| {
                self.locals.get(&**name).is_none_or(|file| *file == input.real_path)
            });
        }
    }
}

/// Visits the blocks of a file, and stops at the first syntax error. That error is reported when
/// the file itself is checked.
fn each_block(
    input: &Arc<Input>,
    text: &str,
    scope: &Arc<Scope>,
    visit: &mut dyn FnMut(Resource, &Json, Block),
) {
    let mut line = 1;
    let mut read = |text: &str, format: Format| -> Result<(), SyntaxError> {
        let page = Arc::new(Page::new(input, line, text.into(), format));
        let documents = page.format.read(text, &Budget::for_size(text.len()))?;
        for (document, json) in documents.iter().enumerate() {
            for resource in resources(json) {
                let at = At { document, pointer: resource.at.clone(), is_editable: false };
                visit(resource, json.at(&at.pointer), (page.clone(), at));
            }
        }
        line += text.matches('\n').count();
        Ok(())
    };
    if input.name.ends_with(".json") {
        let _ = read(text, Format::Yaml);
    } else {
        let _ = hcl::in_pieces(text, |range| read(&text[range], Format::Hcl(scope.clone())));
    }
}
