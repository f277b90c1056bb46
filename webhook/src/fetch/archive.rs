//! Unpacks a tar archive into a folder. Limits the size and the number of files, and never writes
//! outside the folder.

use std::io::Read;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use flate2::read::MultiGzDecoder;
use tar::{Archive, EntryType};

pub const MAX_UNPACKED_MIB: u64 = 512;
const MAX_ENTRIES: usize = 100_000;
const DAMAGED: &str = "the archive is damaged or is not a tar archive";

pub fn unpack_gzip(bytes: &[u8], folder: &Path) -> Result<()> {
    unpack(MultiGzDecoder::new(bytes), folder)
}

/// Unpacks the regular files and symbolic links in an archive, and skips other entries. Code that
/// later reads the folder follows a link only if its target is inside the folder.
pub fn unpack(tar: impl Read, folder: &Path) -> Result<()> {
    let max_bytes = MAX_UNPACKED_MIB << 20;
    // Limit the whole stream too, because entry names are read into memory but do not count towards
    // any entry's size.
    let mut archive = Archive::new(tar.take(max_bytes + (64 << 20)));
    archive.set_preserve_mtime(false);
    let mut bytes = 0_u64;
    for (index, entry) in archive.entries().context(DAMAGED)?.enumerate() {
        let mut entry = entry.context(DAMAGED)?;
        bytes = bytes.saturating_add(entry.size());
        ensure!(bytes <= max_bytes, "it unpacks to more than the limit of {MAX_UNPACKED_MIB} MiB");
        ensure!(index < MAX_ENTRIES, "it has more files than the limit of {MAX_ENTRIES}");
        if !matches!(entry.header().entry_type(), EntryType::Regular | EntryType::Symlink) {
            continue;
        }
        let path = entry.path().context(DAMAGED)?;
        let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        ensure!(path.components().all(is_inside), "it has a file outside its own folder");
        ensure!(entry.unpack_in(folder).context(DAMAGED)?, DAMAGED);
    }
    Ok(())
}
