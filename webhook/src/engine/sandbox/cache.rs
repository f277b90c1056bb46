//! Caches compiled machine code on disk, keyed by the digest of its Wasm component. The code is run
//! without verification, so the cache is used only if nobody else can write to its folder. On any
//! failure, the component is simply compiled again.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use ring::digest::{SHA256, SHA256_OUTPUT_LEN, digest};
use wasmtime::Engine;
use wasmtime::component::Component;

use crate::files::{cache_folder, is_private};

/// The oldest entries are deleted when the folder grows beyond this size.
const MAX_BYTES: u64 = 512 << 20;

pub struct Entry(PathBuf);

impl Entry {
    pub fn of(engine: &Engine, component_digest: &str) -> Option<Self> {
        let mut settings = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut settings);
        Some(Self(
            cache_folder("code")?
                .join(format!("{component_digest}-{:016x}.cwasm", settings.finish())),
        ))
    }

    #[allow(unsafe_code)]
    pub fn read(&self, engine: &Engine) -> Option<Component> {
        // Check the permissions of the open file, not of the path, in case a parent folder has been
        // replaced.
        let mut file = fs::File::open(&self.0)
            .ok()
            .filter(|file| file.metadata().is_ok_and(|file| is_private(&file)))?;
        let mut bytes = Vec::new();
        std::io::Read::read_to_end(&mut file, &mut bytes).ok()?;
        let (code, checksum) = bytes.split_last_chunk::<SHA256_OUTPUT_LEN>()?;
        // SAFETY: only this user can have written the file, and its checksum is correct, so it was
        // made by `write`.
        (digest(&SHA256, code).as_ref() == checksum)
            .then(|| unsafe { Component::deserialize(engine, code) }.ok())?
    }

    pub fn write(&self, component: &Component) -> Option<()> {
        let (mut bytes, folder) = (component.serialize().ok()?, self.0.parent()?);
        let checksum = digest(&SHA256, &bytes);
        bytes.extend(checksum.as_ref());
        let draft = tempfile::NamedTempFile::new_in(folder).ok()?;
        fs::write(&draft, bytes).ok()?;
        draft.persist(&self.0).ok()?;
        evict(folder)
    }
}

fn evict(folder: &Path) -> Option<()> {
    let entries = fs::read_dir(folder)
        .ok()?
        .filter_map(|entry| entry.and_then(|entry| Ok((entry.metadata()?, entry.path()))).ok());
    let mut entries: Vec<_> = entries
        .filter(|(_, path)| path.extension().is_some_and(|extension| extension == "cwasm"))
        .collect();
    entries.sort_by_key(|(file, _)| std::cmp::Reverse(file.mtime()));
    let mut total = 0;
    for (file, path) in entries {
        total += file.len();
        if total > MAX_BYTES {
            fs::remove_file(path).ok()?;
        }
    }
    Some(())
}
