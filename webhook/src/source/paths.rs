//! Spelling and resolving the paths of files.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use super::Source;
use crate::syntax::typed::Origin;
use crate::syntax::{Json, first_document};
use crate::threads::lock;

/// The names that kustomize looks for in a folder.
pub const KUSTOMIZATION_FILES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// A path as reports show it.
pub fn display(path: &Path) -> String {
    let short = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty());
    short.unwrap_or(path).display().to_string()
}

/// The real paths of the folders that have been resolved, once [`remember_real_folders`] is called.
static FOLDERS: OnceLock<Mutex<HashMap<OsString, PathBuf>>> = OnceLock::new();

/// Makes [`real`] resolve each folder only once. That suits a check, but not a server, whose mounted
/// ConfigMaps are links that change.
pub fn remember_real_folders() {
    FOLDERS.get_or_init(Mutex::default);
}

/// Resolves an existing path. With its folder known, that takes one system call and not one a step.
fn canonical(path: &Path) -> Option<PathBuf> {
    let in_full = || Path::new(".").join(path).canonicalize().ok();
    let Some(folders) = FOLDERS.get() else { return in_full() };
    if let Some(known) = lock(folders).get(path.as_os_str()) {
        return Some(known.clone());
    }
    let kind = Path::new(".").join(path).symlink_metadata().ok()?.file_type();
    let found = match path.parent().zip(path.file_name()) {
        // Rust leaves a trailing `/` or `/.` out of the name, and with one the system follows a link.
        Some((folder, name))
            if !kind.is_symlink()
                && path
                    .as_os_str()
                    .as_encoded_bytes()
                    .ends_with(&[b"/", name.as_encoded_bytes()].concat()) =>
        {
            canonical(folder)?.join(name)
        }
        _ => in_full()?,
    };
    if kind.is_dir() {
        lock(folders).insert(path.into(), found.clone());
    }
    Some(found)
}

/// The absolute path with links followed, as far as the path exists.
pub fn real(path: &Path) -> PathBuf {
    let mut missing = Vec::new();
    let existing = path.ancestors().find_map(|ancestor| {
        let found = canonical(ancestor);
        missing.extend(ancestor.components().next_back().filter(|_| found.is_none()));
        found
    });
    let mut real = existing.unwrap_or_default();
    for component in missing.into_iter().rev() {
        match component {
            std::path::Component::ParentDir => _ = real.pop(),
            other => real.push(other),
        }
    }
    real
}

/// A real path, made relative to the working folder if it lies under that.
pub fn from_working_folder(real_path: &Path) -> &Path {
    real_path.strip_prefix(real(Path::new("."))).unwrap_or(real_path)
}

/// The first line of a file, as a place in a report.
pub fn opening(path: &Path) -> Source {
    Source { line: Some(1), ..Source::file(&display(path)) }
}

/// The place of the value at a pointer into a YAML file.
pub fn place_in(file: &Path, pointer: &str) -> Source {
    let line = Origin::open(file).unwrap_or_default().line_of(pointer);
    Source { line: Some(line), ..Source::file(&display(file)) }
}

/// The first document of a YAML file; null if it cannot be read.
pub fn read_yaml(file: &Path) -> Json<'static> {
    first_document(&Origin::open(file).unwrap_or_default().text).into_owned()
}
