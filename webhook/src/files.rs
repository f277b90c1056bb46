//! Helpers for writing files atomically, and for cache folders that only the current user can
//! modify.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::process::cleanup;

/// Writes a file atomically. An existing file keeps its permissions, owner and group. If `path` is
/// a symlink, its target is replaced.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        // Delay termination signals, so that the process cannot exit and leave the temporary file
        // behind.
        let _held = cleanup::hold_signals()?;
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let mut builder = tempfile::Builder::new();
        builder.permissions(fs::Permissions::from_mode(0o666));
        let mut draft = builder.tempfile_in(path.parent().unwrap_or(&path))?;
        if let Ok(old) = fs::metadata(&path) {
            let new = draft.as_file().metadata()?;
            if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
                fchown(draft.as_file(), Some(old.uid()), Some(old.gid())).map_err(|error| {
                    io::Error::other(format!("its owner cannot be kept: {error}"))
                })?;
            }
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Returns whether the current user owns a file or folder, and no other user can write to it.
pub fn is_private(file: &fs::Metadata) -> bool {
    file.uid() == rustix::process::geteuid().as_raw() && file.mode() & 0o022 == 0
}

/// Returns the subfolder of Foghorn's cache with this name, creating it if necessary. Returns
/// `None` if it cannot be created, or if other users can write to it.
pub fn cache_folder(name: &str) -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).map(PathBuf::from);
    let base = || variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
    let folder = variable("FOGHORN_CACHE")
        .or_else(|| Some(base()?.join("foghorn")))
        .filter(|folder| folder.is_absolute())?
        .join(name);
    fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder).ok()?;
    is_private(&fs::symlink_metadata(&folder).ok()?).then_some(folder)
}
