//! Finds the checkouts of the maintainers' repositories, and their dates.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use super::cell::Version;
use super::layout::Layout;

/// How many folders below an argument a checkout may be, as in `ARGUMENT/OWNER/REPOSITORY`.
const MAX_DEPTH: usize = 2;

pub struct Checkout(PathBuf);

/// Finds the checkouts in or below `folders`, keyed by their repository's name in `tables.toml`.
pub fn find(folders: &[PathBuf], layouts: &[Layout]) -> Result<BTreeMap<String, Checkout>> {
    let mut checkouts = BTreeMap::new();
    for folder in folders {
        let name = folder.display();
        let folder = folder.canonicalize().with_context(|| format!("cannot open {name}"))?;
        let found = search(folder, layouts, MAX_DEPTH);
        ensure!(
            !found.is_empty(),
            "{name} holds no checkout of a repository that xtask/src/addons/tables.toml lists"
        );
        for (repository, checkout) in found {
            let path = checkout.0.clone();
            if let Some(other) = checkouts.insert(repository.to_owned(), checkout) {
                let (first, second) = (other.0.display(), path.display());
                ensure!(other.0 == path, "{first} and {second} are both checkouts of {repository}");
            }
        }
    }
    Ok(checkouts)
}

fn search(folder: PathBuf, layouts: &[Layout], depth: usize) -> Vec<(&str, Checkout)> {
    let checkout = Checkout(folder);
    if let Some(repository) = checkout.repository(layouts) {
        return vec![(repository, checkout)];
    }
    if depth == 0 {
        return Vec::new();
    }
    let children = subfolders(&checkout.0).into_iter().map(|name| checkout.join(&name));
    children.flat_map(|child| search(child, layouts, depth - 1)).collect()
}

fn subfolders(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.path().is_dir());
    let mut names =
        Vec::from_iter(folders.filter_map(|entry| entry.file_name().into_string().ok()));
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names
}

impl Checkout {
    pub fn join(&self, path: &str) -> PathBuf {
        self.0.join(path)
    }

    pub fn read(&self, path: &str) -> Result<String> {
        fs::read_to_string(self.join(path)).with_context(|| format!("cannot open {path}"))
    }

    /// Replaces the `*` in a path with the folder that is named after the highest version.
    pub fn locate(&self, pattern: &str) -> Result<String> {
        let Some((parent, rest)) = pattern.split_once('*') else { return Ok(pattern.into()) };
        let versions = subfolders(&self.join(parent)).into_iter().filter_map(|name| {
            Some((name.parse::<Version>().ok()?, format!("{parent}{name}{rest}")))
        });
        let newest = versions.max().map(|(_, path)| path);
        newest.with_context(|| format!("no file matches {}", self.join(pattern).display()))
    }

    /// Returns the date of the checked-out commit. Without a `.git` directory it uses the file's
    /// modification date, which `git archive` sets to the time of the commit.
    pub fn date(&self, path: &str) -> Result<String> {
        if self.has_git() {
            return self.git(&["log", "-1", "--no-show-signature", "--format=%cs"]);
        }
        let modified = Timestamp::try_from(fs::metadata(self.join(path))?.modified()?)?;
        Ok(modified.strftime("%F").to_string())
    }

    /// Identifies which listed repository this is, from its git remotes or else from the folder's
    /// name.
    fn repository<'l>(&self, layouts: &'l [Layout]) -> Option<&'l str> {
        let remotes = self.has_git().then(|| self.git(&["remote", "-v"]).ok()).flatten();
        let remotes = remotes.unwrap_or_default();
        let urls = remotes.lines().filter_map(|line| line.split_whitespace().nth(1));
        let folder = self.0.to_string_lossy();
        let by_full_name = urls.chain([&*folder]).find_map(|address| {
            layouts.iter().find(|layout| ends_with_name(address, &layout.repository))
        });
        // Many repositories are called `website`, so a name without an owner matches only if the
        // table's file exists.
        let by_short_name = || {
            layouts.iter().find(|layout| {
                let name = layout.repository.rsplit('/').next().unwrap_or_default();
                ends_with_name(&folder, name)
                    && self.locate(&layout.path).is_ok_and(|path| self.join(&path).is_file())
            })
        };
        by_full_name.or_else(by_short_name).map(|layout| layout.repository.as_str())
    }

    /// Returns whether this folder is the root of a git work tree. Asking git would also accept a
    /// folder inside one.
    fn has_git(&self) -> bool {
        self.join(".git").exists()
    }

    fn git(&self, args: &[&str]) -> Result<String> {
        let output = Command::new("git").arg("-C").arg(&self.0).args(args).output();
        let output = output.context("cannot run git")?;
        let error = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "git {} failed: {}", args.join(" "), error.trim());
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

/// Returns whether a URL or path ends with `name`. The `/` in the name may also be written as `+`.
fn ends_with_name(address: &str, name: &str) -> bool {
    let address = address.to_lowercase().replace(['+', ':', '\\'], "/");
    let address = address.trim_end_matches('/').trim_end_matches(".git");
    address.ends_with(&format!("/{}", name.to_lowercase()))
}
