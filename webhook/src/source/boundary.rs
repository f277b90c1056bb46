//! The folders that checked files may refer to.
//!
//! A repository can name any path, through a link, a values file or its `foghorn.yaml`. Foghorn
//! follows such a path only if it stays in the git work tree, or else in the folder that was given.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::paths::real;

#[derive(Clone, Default)]
pub struct Boundary {
    /// The folders, as absolute paths with symlinks resolved.
    roots: BTreeSet<PathBuf>,
}

fn work_tree(real_folder: &Path) -> Option<&Path> {
    real_folder.ancestors().find(|folder| folder.join(".git").symlink_metadata().is_ok())
}

fn folder_of(path: &Path) -> PathBuf {
    real(path.parent().unwrap_or(path))
}

impl Boundary {
    /// Returns the boundary for paths that the user named. For each path, that is the enclosing git
    /// work tree, or else the path's folder.
    pub fn around<'p>(paths: impl IntoIterator<Item = &'p Path>) -> Self {
        let folder = |path: &Path| if path.is_dir() { real(path) } else { folder_of(path) };
        let folders: HashSet<_> = paths.into_iter().map(folder).collect();
        let root = |folder: &PathBuf| work_tree(folder).unwrap_or(folder).to_owned();
        Self { roots: folders.iter().map(root).collect() }
    }

    /// Returns a boundary of exactly one folder. This is for downloads, which may happen to be
    /// stored inside an unrelated git work tree.
    pub fn only(folder: &Path) -> Self {
        Self { roots: [real(folder)].into() }
    }

    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        self.roots.iter().map(PathBuf::as_path)
    }

    /// Returns a wider boundary that also covers these folders and their git work trees.
    pub fn with<'p>(&self, folders: impl IntoIterator<Item = &'p Path>) -> Self {
        Self { roots: &self.roots | &Self::around(folders).roots }
    }

    /// Returns whether a path goes through a symlink that is in a git repository and points outside
    /// it. A shell pattern such as `deploy/*` can name such a link without the user knowing.
    pub fn is_left_by(path: &Path) -> bool {
        path.ancestors().filter(|step| step.is_symlink()).any(|link| {
            let folder = folder_of(link);
            work_tree(&folder).is_some() && !Self::around([&*folder]).contains(link)
        })
    }

    /// Returns whether a path is inside the boundary after resolving symlinks. `.git` counts as
    /// outside, because it can contain credentials.
    pub fn contains(&self, path: &Path) -> bool {
        real(path)
            .ancestors()
            .take_while(|folder| !folder.ends_with(".git"))
            .any(|folder| self.roots.contains(folder))
    }

    pub fn has_file(&self, path: &Path) -> bool {
        path.is_file() && self.contains(path)
    }
}
