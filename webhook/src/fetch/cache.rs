//! The on-disk cache of downloads. The `trees` folder contains unpacked content, stored by digest.
//! The `records` folder contains small JSON values, such as the digest that an address last
//! resolved to.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::cache_folder;
use crate::process::cleanup::Scratch;
use crate::text::sha256;

/// Unpacked content that has not been used for this long is removed from the cache.
const KEPT_FOR: Duration = Duration::from_hours(24 * 30);
const UNWRITABLE: &str = "the cache cannot be written";

pub struct Cache {
    root: PathBuf,
    /// A temporary folder that serves as the cache for this run, if no private cache folder is
    /// available.
    _scratch: Option<Scratch>,
}

fn age(path: &Path) -> Option<Duration> {
    Some(path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default())
}

impl Cache {
    pub fn open(name: &str) -> Result<Self> {
        let (root, scratch) = match cache_folder(name) {
            Some(root) => (root, None),
            None => Scratch::new().map(|scratch| (scratch.path().into(), Some(scratch)))?,
        };
        let prepare = || {
            ["trees", "records"].iter().try_for_each(|name| fs::create_dir_all(root.join(name)))?;
            // Some CI systems keep caches inside the repository. The `.gitignore` stops `foghorn
            // check` from checking the cached files there.
            fs::write(root.join(".gitignore"), "*\n")?;
            root.canonicalize()
        };
        let root = prepare().with_context(|| format!("cannot write to {}", root.display()))?;
        Ok(Self { root, _scratch: scratch })
    }

    fn tree_path(&self, digest: &str) -> PathBuf {
        // The digest is text from a server, so hash it to keep it from being interpreted as a path.
        self.root.join("trees").join(sha256(digest.as_bytes()))
    }

    /// Returns the cached folder for this digest, if there is one, and marks it as recently used.
    pub fn tree(&self, digest: &str) -> Option<PathBuf> {
        let path = self.tree_path(digest);
        let _ = File::open(&path).ok()?.set_modified(SystemTime::now());
        Some(path)
    }

    /// Adds the content for a digest, unless it is already cached. `fill` writes into a temporary
    /// folder that is then renamed, so that other processes never see partial content.
    pub fn add_tree(&self, digest: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        if self.tree(digest).is_some() {
            return Ok(());
        }
        let draft = tempfile::tempdir_in(self.root.join("trees")).context(UNWRITABLE)?;
        fill(draft.path())?;
        // The rename may fail because a concurrent download has just cached the same content.
        let _ = fs::rename(draft.path(), self.tree_path(digest));
        self.tree(digest).map(drop).context(UNWRITABLE)
    }

    fn record_path(&self, key: &impl Serialize) -> PathBuf {
        self.root.join("records").join(sha256(&serde_json::to_vec(key).unwrap_or_default()))
    }

    /// Returns the record stored under `key`, and how long ago it was written.
    pub fn record<T: DeserializeOwned>(&self, key: &impl Serialize) -> Option<(T, Duration)> {
        let path = self.record_path(key);
        Some((serde_json::from_slice(&fs::read(&path).ok()?).ok()?, age(&path)?))
    }

    /// Stores a record under `key`. Callers may ignore a failure, because a missing record only
    /// causes an extra request later.
    pub fn set_record(&self, key: &impl Serialize, value: &impl Serialize) -> Option<()> {
        let draft = tempfile::NamedTempFile::new_in(self.root.join("records")).ok()?;
        fs::write(&draft, serde_json::to_vec(value).ok()?).ok()?;
        draft.persist(self.record_path(key)).ok().map(drop)
    }

    pub fn remove_unused_trees(&self) {
        for entry in fs::read_dir(self.root.join("trees")).into_iter().flatten().flatten() {
            if age(&entry.path()).is_some_and(|age| age > KEPT_FOR)
                // Move the folder before deleting it, so that an interrupted deletion cannot leave
                // partial content under a valid digest.
                && let Ok(bin) = tempfile::tempdir_in(self.root.join("trees"))
            {
                let _ = fs::rename(entry.path(), bin.path().join("unused"));
            }
        }
    }
}
