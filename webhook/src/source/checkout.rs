//! A root folder of files to read: the tree being checked, or a downloaded repository or chart.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Boundary, Gap};
use crate::fetch::{Download, Remote, unpack_gzip};
use crate::process::cleanup::Scratch;

#[derive(Clone)]
pub struct Checkout {
    /// The folder that paths in the repository are relative to.
    pub root: PathBuf,
    pub boundary: Arc<Boundary>,
    pub kind: CheckoutKind,
}

#[derive(Clone)]
pub enum CheckoutKind {
    /// The files that the user asked Foghorn to check.
    Tree,
    Download {
        remote: Remote,
        version: String,
    },
    /// A chart archive that was embedded in an object. It is unpacked into a temporary folder,
    /// which is deleted when the last clone is dropped.
    Unpacked {
        _scratch: Arc<Scratch>,
    },
}

/// A folder or a file in a checkout.
#[derive(Clone)]
pub struct Located {
    pub path: PathBuf,
    pub checkout: Checkout,
}

impl Checkout {
    pub fn of_tree(root: &Path, boundary: &Arc<Boundary>) -> Self {
        Self { root: root.into(), boundary: boundary.clone(), kind: CheckoutKind::Tree }
    }

    pub fn of_download(remote: &Remote, Download { folder, version }: Download) -> Self {
        let kind = CheckoutKind::Download { remote: remote.clone(), version };
        Self { boundary: Boundary::only(&folder).into(), root: folder, kind }
    }

    pub fn of_archive(gzip: &[u8]) -> Result<Self, Gap> {
        let unpack = || {
            let scratch = Arc::new(Scratch::new()?);
            unpack_gzip(gzip, scratch.path()).map(|()| scratch)
        };
        let scratch = unpack().map_err(|error| Gap::CHART.because(&error.to_string()))?;
        let (root, boundary) = (scratch.path().into(), Boundary::only(scratch.path()).into());
        Ok(Self { root, boundary, kind: CheckoutKind::Unpacked { _scratch: scratch } })
    }

    /// Returns whether these files are outside the tree being checked. Findings cannot point into
    /// such files, because the user does not have them.
    pub fn is_foreign(&self) -> bool {
        !matches!(self.kind, CheckoutKind::Tree)
    }

    /// Returns the file or folder at a path relative to the root.
    pub fn at(&self, path: &str) -> Located {
        let parts = path.split('/').filter(|part| !matches!(*part, "" | "."));
        let path = parts.fold(self.root.clone(), |path, part| path.join(part));
        Located { path, checkout: self.clone() }
    }

    /// Returns the chart's folder in an unpacked chart archive. Such an archive has a single
    /// top-level folder, named after the chart.
    pub fn into_chart(self) -> Located {
        let folders = std::fs::read_dir(&self.root).into_iter().flatten().flatten();
        let folders = [self.root.clone()].into_iter().chain(folders.map(|entry| entry.path()));
        let charts = folders.filter(|folder| self.boundary.has_file(&folder.join("Chart.yaml")));
        Located { path: charts.min().unwrap_or_else(|| self.root.clone()), checkout: self }
    }
}

impl Located {
    /// Returns the file or folder at a path relative to this folder.
    pub fn join(&self, path: &str) -> Self {
        Self { path: self.path.join(path), checkout: self.checkout.clone() }
    }

    /// Returns whether this path stays inside the checkout's boundary.
    pub fn is_inside(&self) -> bool {
        self.checkout.boundary.contains(&self.path)
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.checkout.boundary.has_file(&self.path.join(name))
    }

    /// Lists everything under this folder that is inside the checkout, as sorted relative paths,
    /// each with a flag that is true for a folder. Symlinks to folders are not followed.
    pub fn descendants(&self) -> Vec<(PathBuf, bool)> {
        let mut walk = ignore::WalkBuilder::new(&self.path);
        // Files that git ignores are never pushed, so a deployment tool would not see them.
        let in_tree = !self.checkout.is_foreign();
        walk.standard_filters(false).parents(in_tree).git_ignore(in_tree).require_git(false);
        walk.sort_by_file_name(Ord::cmp).filter_entry(|entry| entry.file_name() != ".git");
        let entries = self.is_inside().then(|| walk.build()).into_iter().flatten().flatten();
        let inside = entries.filter(|entry| {
            entry.depth() > 0
                && (!entry.path_is_symlink() || self.checkout.boundary.contains(entry.path()))
        });
        let described = |entry: ignore::DirEntry| {
            let kind = entry.file_type()?;
            let is_folder = kind.is_dir() || (kind.is_symlink() && entry.path().is_dir());
            Some((entry.path().strip_prefix(&self.path).ok()?.into(), is_folder))
        };
        inside.filter_map(described).collect()
    }

    /// Returns the relative paths under this folder that match a glob pattern, each with a flag
    /// that is true for a folder.
    pub fn matching(&self, pattern: &str, star_crosses_folders: bool) -> Vec<(PathBuf, bool)> {
        let start = literal_start(pattern);
        let Some(glob) = glob(&pattern[start.len()..], star_crosses_folders) else {
            return Vec::new();
        };
        let found = self.join(start).descendants().into_iter();
        let found = found.filter(|(path, _)| glob.is_match(path));
        found.map(|(path, is_folder)| (Path::new(start).join(path), is_folder)).collect()
    }
}

pub fn glob(pattern: &str, star_crosses_folders: bool) -> Option<globset::GlobMatcher> {
    let glob = globset::GlobBuilder::new(pattern).literal_separator(!star_crosses_folders).build();
    glob.ok().map(|glob| glob.compile_matcher())
}

pub fn is_pattern(path: &str) -> bool {
    path.contains(['*', '?', '['])
}

/// Returns the leading folders of a glob pattern that have no wildcard. For `apps/prod/*.yaml`,
/// that is `apps/prod/`.
pub fn literal_start(pattern: &str) -> &str {
    let literal = &pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())];
    &literal[..literal.rfind('/').map_or(0, |slash| slash + 1)]
}
