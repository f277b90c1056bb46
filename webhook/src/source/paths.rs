//! Resolves file paths, and formats them for reports.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use super::Source;
use crate::syntax::typed::Origin;
use crate::syntax::{Json, first_document};
use crate::threads::lock;

/// The file names that kustomize looks for in a folder.
pub const KUSTOMIZATION_FILES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Formats a path for a report, without a leading `./`.
pub fn display(path: &Path) -> String {
    let short = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty());
    short.unwrap_or(path).display().to_string()
}

/// A cache of resolved folders. It exists only after [`remember_real_folders`] is called.
static FOLDERS: OnceLock<Mutex<HashMap<OsString, PathBuf>>> = OnceLock::new();

/// Makes [`real`] resolve each folder only once. This is right for `check`, but not for the server,
/// because a mounted ConfigMap is a symbolic link that changes.
pub fn remember_real_folders() {
    FOLDERS.get_or_init(Mutex::default);
}

/// Resolves an existing path. If its folder is cached, this takes one system call instead of one
/// for each segment.
fn canonical(path: &Path) -> Option<PathBuf> {
    let in_full = || Path::new(".").join(path).canonicalize().ok();
    let Some(folders) = FOLDERS.get() else { return in_full() };
    if let Some(known) = lock(folders).get(path.as_os_str()) {
        return Some(known.clone());
    }
    let kind = Path::new(".").join(path).symlink_metadata().ok()?.file_type();
    let found = match path.parent().zip(path.file_name()) {
        // `file_name` ignores a trailing `/` or `/.`, but with one the system follows a symbolic
        // link. Such a path is resolved in full.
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

/// Returns the absolute path with symbolic links resolved. The end of the path does not need to
/// exist.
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

/// Makes a real path relative to the working directory, if it is under that directory.
pub fn from_working_folder(real_path: &Path) -> &Path {
    real_path.strip_prefix(real(Path::new("."))).unwrap_or(real_path)
}

/// Returns the location of a file's first line.
pub fn opening(path: &Path) -> Source {
    Source { line: Some(1), ..Source::file(&display(path)) }
}

/// Returns the location of the value at a JSON pointer in a YAML file.
pub fn place_in(file: &Path, pointer: &str) -> Source {
    let line = Origin::open(file).unwrap_or_default().line_of(pointer);
    Source { line: Some(line), ..Source::file(&display(file)) }
}

/// Reads the first document of a YAML file. Returns null if the file cannot be read.
pub fn read_yaml(file: &Path) -> Json<'static> {
    first_document(&Origin::open(file).unwrap_or_default().text).into_owned()
}
