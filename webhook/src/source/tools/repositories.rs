//! Decides whether the git repository that a Flux or Argo CD object names is the one being checked.

use std::path::{Path, PathBuf};

use crate::fetch::Remote;
use crate::source::paths::real;
use crate::source::{Checkout, Selection, Tree};
use crate::syntax::typed::Origin;

pub struct Repositories<'r> {
    selection: &'r Selection,
    /// The owner and name of each git remote of the checked repositories.
    remotes: Vec<[String; 2]>,
    /// The real paths of the local charts.
    charts: Vec<PathBuf>,
}

/// Returns the last two segments of a git URL.
fn owner_and_name(url: &str) -> [String; 2] {
    let url = url.trim().trim_end_matches('/').trim_end_matches(".git").to_lowercase();
    let mut parts = url.rsplit(['/', ':']).map(String::from);
    let name = parts.next().unwrap_or_default();
    [parts.next().unwrap_or_default(), name]
}

impl<'r> Repositories<'r> {
    pub fn new(selection: &'r Selection, tree: &Tree) -> Self {
        let configs = selection.boundary.roots().map(|root| root.join(".git/config"));
        let configs =
            configs.filter(|file| file.is_file()).filter_map(|file| Origin::open(&file).ok());
        let mut remotes = Vec::new();
        for Origin { text, .. } in configs {
            let mut is_remote = false;
            for line in text.lines().map(str::trim) {
                is_remote = line.starts_with("[remote ") || (is_remote && !line.starts_with('['));
                remotes
                    .extend(line.strip_prefix("url = ").filter(|_| is_remote).map(owner_and_name));
            }
        }
        Self {
            selection,
            remotes,
            charts: tree.charts.iter().map(|chart| real(&chart.folder)).collect(),
        }
    }

    /// Returns a local checkout with this real path as its root.
    pub fn checkout(&self, root: &Path) -> Checkout {
        Checkout::of_tree(&self.selection.spelled(root), &self.selection.boundary)
    }

    /// Returns the folders that may be the root of the file's repository, most likely first.
    fn roots<'s>(&'s self, file: &'s Path) -> impl Iterator<Item = &'s Path> {
        let boundary = &self.selection.boundary;
        let above = Vec::from_iter(
            file.ancestors()
                .skip(1)
                .take_while(|folder| !folder.as_os_str().is_empty() && boundary.contains(folder)),
        );
        above.into_iter().rev().chain(boundary.roots())
    }

    /// Returns the local checkout, if the repository that should contain `path` is the one being
    /// checked. `remote` is None if the declaration does not say which repository it means.
    pub fn find(
        &self,
        remote: Option<&Remote>,
        path: &str,
        declared_in: &Path,
    ) -> Option<Checkout> {
        let relative =
            PathBuf::from_iter(path.split('/').filter(|part| !matches!(*part, "" | ".")));
        let is_root = relative.as_os_str().is_empty();
        let is_chart = |root: &&Path| is_root && root.join("Chart.yaml").is_file();
        let holding = self.roots(declared_in).find(is_chart);
        let holding =
            holding.or_else(|| self.roots(declared_in).find(|root| root.join(&relative).exists()));
        // Several repositories may be checked together, each in its own folder.
        let by_chart = || {
            let chart = self.charts.iter().find(|chart| chart.ends_with(&relative))?;
            chart.ancestors().nth(relative.components().count())
        };
        let holding = holding.or_else(by_chart);
        let is_telling = holding.is_some_and(|root| !is_root || is_chart(&root));
        let is_ours = match remote {
            None => holding.is_some(),
            Some(Remote::Git { url, .. }) if !self.remotes.is_empty() => {
                let wanted = owner_and_name(url);
                // A fork or mirror has a different owner, but the same name and files.
                self.remotes
                    .iter()
                    .any(|known| *known == wanted || (known[1] == wanted[1] && holding.is_some()))
            }
            Some(_) => is_telling,
        };
        let root = holding.or_else(|| self.roots(declared_in).next()).filter(|_| is_ours)?;
        Some(self.checkout(root))
    }
}
