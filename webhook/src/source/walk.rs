//! Finds the files, charts and kustomizations under the paths that the user has named.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::chart::Chart;
use super::file_type::FileType;
use super::kustomize::Kustomization;
use super::paths::{self, display, real};
use super::{Boundary, Gap, Input, Item, Source};

/// The paths to check, and the patterns to exclude.
pub struct Selection {
    paths: Vec<PathBuf>,
    /// The folders that the user named, each with its real path.
    folders: Vec<(PathBuf, PathBuf)>,
    /// Paths that the user named, but that are links to somewhere outside their repository.
    refused: Vec<PathBuf>,
    pub boundary: Arc<Boundary>,
    excluded: Gitignore,
    /// The exclude patterns from `foghorn.yaml`, which are relative to that file's folder.
    excluded_by_config: Gitignore,
    /// Whether charts and kustomizations are rendered. If not, their files are read one by one.
    pub renders: bool,
}

/// The contents of a selection. Every file that was found is either in `files` or rendered by a
/// chart.
#[derive(Default)]
pub struct Tree {
    /// The files. Each is listed once, even if several paths or links lead to it.
    pub files: Vec<Arc<Input>>,
    pub charts: Vec<Chart>,
    pub kustomizations: Vec<Kustomization>,
    by_real_path: HashMap<PathBuf, Arc<Input>>,
}

impl Tree {
    /// Returns the file with this real path, if it is in the selection.
    pub fn get(&self, real_path: &Path) -> Option<&Arc<Input>> {
        self.by_real_path.get(real_path)
    }

    /// Returns an input for this real path. If the file is in the selection, it keeps the name that
    /// it has there.
    pub fn input(&self, real_path: &Path) -> Arc<Input> {
        let unmet = || Input::file(paths::from_working_folder(real_path), true).into();
        self.get(real_path).cloned().unwrap_or_else(unmet)
    }
}

fn matcher(root: &Path, patterns: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(root);
    for pattern in patterns {
        builder
            .add_line(None, pattern.strip_prefix("./").unwrap_or(pattern))
            .with_context(|| format!("cannot exclude `{pattern}`"))?;
    }
    Ok(builder.build()?)
}

impl Selection {
    /// Creates a selection. Patterns use `.gitignore` syntax, and those in `by_config` are relative
    /// to the config file's folder.
    pub fn new(
        paths: &[PathBuf],
        exclude: &[String],
        by_config: (&Path, &[String]),
    ) -> Result<Self> {
        let (refused, paths): (Vec<_>, Vec<_>) =
            paths.iter().cloned().partition(|path| Boundary::is_left_by(path));
        let on_disk = paths.iter().map(PathBuf::as_path).filter(|path| path.as_os_str() != "-");
        Ok(Self {
            boundary: Boundary::around(on_disk).into(),
            excluded: matcher(Path::new(""), exclude)?,
            excluded_by_config: matcher(&real(by_config.0), by_config.1)?,
            renders: true,
            folders: (paths.iter().filter(|path| path.is_dir()))
                .map(|folder| (folder.clone(), real(folder)))
                .collect(),
            paths,
            refused,
        })
    }

    /// Converts a real path to the form that reports show: under the folder that the user named, or
    /// else relative to the working directory.
    pub fn spelled(&self, real_path: &Path) -> PathBuf {
        let under = |(named, real_folder): &(PathBuf, PathBuf)| {
            Some(named.iter().chain(real_path.strip_prefix(real_folder).ok()?).collect())
        };
        let outside = || match paths::from_working_folder(real_path) {
            relative if relative.as_os_str().is_empty() => ".".into(),
            path => path.into(),
        };
        self.folders.iter().find_map(under).unwrap_or_else(outside)
    }

    /// Returns whether the user has excluded this path, or a folder above it.
    pub fn excludes(&self, path: &Path) -> bool {
        let (real_path, is_file) = (real(path), path.is_file());
        let matches = |patterns: &Gitignore, path: &Path, root: &Path| {
            let mut steps = path.ancestors().take_while(|step| *step != root);
            steps.any(|step| patterns.matched(step, !is_file || step != path).is_ignore())
        };
        let inside = self.folders.iter().filter_map(|(_, root)| real_path.strip_prefix(root).ok());
        let mut forms = inside.chain([paths::from_working_folder(&real_path)]);
        let by_config = &self.excluded_by_config;
        forms.any(|form| form.is_relative() && matches(&self.excluded, form, Path::new("")))
            || (real_path.starts_with(by_config.path())
                && matches(by_config, &real_path, by_config.path()))
    }

    /// Lists the selected files. Also returns an item for each path that could not be read.
    pub fn walk(&self) -> (Tree, Vec<Item<'static>>) {
        let (mut walk, (outside, links)) = (Walk::default(), channel());
        for path in &self.paths {
            if path.as_os_str() == "-" {
                walk.files.push(Input::stdin());
            } else if path.is_dir() {
                self.walk_folder(path, &mut walk, outside.clone());
            } else {
                walk.files.push(Input::file(path, false));
            }
        }
        let Walk { mut files, mut tree, mut items } = walk;
        for link in links.try_iter().chain(self.refused.iter().cloned()) {
            // A link to an image or to documentation cannot hide a manifest, so it is not reported.
            let file_type = FileType::of(&link);
            match link.is_file()
                && (file_type == FileType::Other || file_type.is_only_searched())
                && !self.refused.contains(&link)
            {
                true => {
                    files.push(Input { file_type: FileType::Other, ..Input::file(&link, true) })
                }
                false => items.push(Item::unjudged(Gap::OUTSIDE, paths::opening(&link))),
            }
        }
        // If a file has two names, prefer one that the user gave, and then one without symbolic
        // links.
        let is_linked = |input: &Input| {
            input.path().is_some_and(|path| {
                std::path::absolute(path).ok().as_ref() != Some(&input.real_path)
            })
        };
        files.sort_by_cached_key(|input| (input.met_in_walk, is_linked(input)));
        let mut seen = HashSet::new();
        files.retain(|input| seen.insert(input.real_path.clone()));
        tree.charts.retain(|chart| seen.insert(real(&chart.folder)));
        let mut kustomized = HashSet::new();
        tree.kustomizations.retain(|found| kustomized.insert(real(found.folder())));
        for mut input in files {
            input.is_partial = is_kustomize_patch(&input, &kustomized);
            let input = Arc::new(input);
            tree.by_real_path.insert(input.real_path.clone(), input.clone());
            tree.files.push(input);
        }
        (tree, items)
    }

    /// Creates the directory walker. It sends each link that leaves the repository to `outside`,
    /// and does not follow it.
    fn walker(&self, root: &Path, outside: Sender<PathBuf>) -> ignore::Walk {
        let (excluded, by_config) = (self.excluded.clone(), self.excluded_by_config.clone());
        let (base, real_root, boundary) = (root.to_owned(), real(root), self.boundary.clone());
        let is_wanted = move |entry: &ignore::DirEntry| {
            let (path, is_folder) =
                (entry.path(), entry.file_type().is_some_and(|kind| kind.is_dir()));
            let inside = path.strip_prefix(&base).unwrap_or(path);
            // An `--exclude` pattern may be relative to the working directory, or to the folder
            // that the user named.
            let forms =
                [(&excluded, inside), (&excluded, path), (&by_config, &real_root.join(inside))];
            if entry.file_name() == ".git"
                || forms
                    .iter()
                    .any(|(patterns, path)| patterns.matched(path, is_folder).is_ignore())
            {
                return false;
            }
            let leaves = entry.path_is_symlink() && !boundary.contains(path);
            !leaves || outside.send(path.into()).is_err()
        };
        let mut builder = ignore::WalkBuilder::new(root);
        builder.hidden(false).ignore(false).git_global(false).require_git(false).follow_links(true);
        builder.sort_by_file_name(Ord::cmp).filter_entry(is_wanted).build()
    }

    fn walk_folder(&self, root: &Path, walk: &mut Walk, outside: Sender<PathBuf>) {
        // The indexes of the charts that contain the current entry, outermost first.
        let mut enclosing = Vec::<usize>::new();
        for entry in self.walker(root, outside) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if is_harmless(&error) => continue,
                Err(error) => {
                    let message = format!("cannot be read: {error}");
                    walk.items.push(Item::problem(Source::file(&display(root)), message));
                    continue;
                }
            };
            let (path, charts) = (entry.path(), &mut walk.tree.charts);
            let Some(kind) = entry.file_type().filter(|kind| kind.is_dir() || kind.is_file())
            else {
                continue;
            };
            enclosing.retain(|&at| path.starts_with(&charts[at].folder));
            let chart = enclosing.last().map(|&at| &charts[at]);
            let renderer = chart.filter(|chart| chart.renders(path, kind.is_dir()));
            if kind.is_dir() && renderer.is_none() {
                enclosing.extend(self.note_folder(path, walk));
            } else if kind.is_file() {
                match renderer {
                    // A library chart is checked through the charts that use it.
                    Some(chart) if chart.is_library => walk
                        .files
                        .push(Input { file_type: FileType::Other, ..Input::file(path, true) }),
                    Some(_) => {}
                    None => {
                        let is_sample = chart.is_some_and(|chart| chart.is_sample(path));
                        walk.files.push(Input { is_sample, ..Input::file(path, true) })
                    }
                }
                enclosing.iter().for_each(|&at| charts[at].files.push(path.into()));
            }
        }
    }

    /// Records a folder's chart and kustomization, if it has them. Returns the index of the chart.
    fn note_folder(&self, folder: &Path, walk: &mut Walk) -> Option<usize> {
        let chart = Chart::in_folder(folder, &self.boundary);
        let kustomization = Kustomization::in_folder(folder, &self.boundary);
        let kustomization = kustomization.filter(|found| !found.is_component());
        if !self.renders {
            let gap = || Item::unjudged(Gap::NOT_RENDERED, Source::file(&display(folder)));
            walk.items.extend((chart.is_some() || kustomization.is_some()).then(gap));
            return None;
        }
        walk.tree.kustomizations.extend(kustomization);
        walk.tree.charts.push(chart?);
        Some(walk.tree.charts.len() - 1)
    }
}

#[derive(Default)]
struct Walk {
    files: Vec<Input>,
    tree: Tree,
    items: Vec<Item<'static>>,
}

/// Returns whether a file is under one of these kustomization folders, and has "patch" in its path.
/// Such a file is never applied by itself, even if no kustomization lists it.
fn is_kustomize_patch(input: &Input, folders: &HashSet<PathBuf>) -> bool {
    let path = Some(&input.real_path).filter(|_| input.met_in_walk && input.name.contains("patch"));
    let inside = path.and_then(|path| {
        path.strip_prefix(path.ancestors().find(|folder| folders.contains(*folder))?).ok()
    });
    inside.map(Path::to_string_lossy).is_some_and(|inside| {
        inside.split(['/', '-', '_', '.']).any(|word| matches!(word, "patch" | "patches"))
    })
}

/// Returns whether a walk error can be ignored. A link loop leads to nothing new, and a broken link
/// matters only if it is named like a manifest.
fn is_harmless(error: &ignore::Error) -> bool {
    match error {
        ignore::Error::Loop { .. } => true,
        ignore::Error::WithDepth { err, .. } => is_harmless(err),
        ignore::Error::WithPath { path, err } => {
            is_harmless(err)
                || (path.is_symlink() && !path.exists() && FileType::of(path) != FileType::Yaml)
        }
        _ => false,
    }
}
