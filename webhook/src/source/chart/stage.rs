//! Prepares a scratch copy of a chart that Helm can render offline for a given release. The copy
//! consists mostly of symbolic links.
//!
//! The copy is first planned in memory. It is written to disk only if the cache has no output for
//! it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::dependencies::{self, Dependency, LISTINGS};
use super::{Install, Values};
use crate::process::cleanup::Scratch;
use crate::source::checkout::CheckoutKind;
use crate::source::paths::{place_in, real};
use crate::source::{Boundary, Gap, Located, Renderer, Source};
use crate::syntax::Json;
use crate::syntax::typed::Origin;
use crate::text::sha256;

/// A template that corrects `.Capabilities.APIVersions`. Helm's built-in list has every API version
/// that ever existed, and `--api-versions` only appends to it. This template keeps just the last
/// COUNT entries, which are the ones that Foghorn passed.
const CAPABILITIES: &str = r#"
{{- define "foghorn.serve" }}
  {{- $_ := set .chart "Capabilities" .served }}
  {{- range .chart.Subcharts }}{{ include "foghorn.serve" (dict "chart" . "served" $.served) }}{{ end }}
{{- end }}
{{- $all := .Capabilities.APIVersions }}
{{- $kube := .Capabilities.KubeVersion }}
{{- $release := dict "Version" $kube.Version "GitVersion" $kube.Version "String" $kube.Version "Major" $kube.Major "Minor" $kube.Minor }}
{{- $served := dict "APIVersions" (slice $all (sub (len $all) COUNT)) "KubeVersion" $release "HelmVersion" .Capabilities.HelmVersion }}
{{- include "foghorn.serve" (dict "chart" . "served" $served) }}
"#;

/// How deep the template above is nested. Helm runs the most deeply nested templates first, so it
/// runs before all others.
const DEPTH: usize = 24;
const CHART: &str = "chart";
const DEFAULTS: &str = "chart/values.yaml";
const STAGING: &str = "foghorn-staging";

/// The maximum number of directory entries to visit. Symbolic links between folders can make a
/// small tree very large.
const MOST_ENTRIES: usize = 200_000;

pub struct Stage {
    scratch: OnceCell<Scratch>,
    /// The entries of the copy, by path relative to the scratch folder.
    plan: BTreeMap<PathBuf, Entry>,
    /// The text of each values file. Helm is given copies, because it splits a path at commas and
    /// downloads a path that is a URL.
    values: Vec<String>,
    /// Files that were left out of the copy because they are links to somewhere outside the
    /// repository.
    pub outside: Vec<PathBuf>,
    /// The reasons why some dependencies are missing from the copy.
    pub gaps: BTreeSet<Gap>,
    pub downloaded: Vec<Subchart>,
    pub has_packed_charts: bool,
    /// The real paths of the templates and values of the chart and its subcharts.
    pub templates: Vec<PathBuf>,
    /// The real paths of the folders that are being copied, outermost first. They are used to
    /// detect cycles.
    open_folders: Vec<PathBuf>,
    entries: usize,
    /// The chart and each added dependency, with its files.
    charts: Vec<(Located, Vec<PathBuf>)>,
}

enum Entry {
    Folder,
    Link(PathBuf),
    File(String),
}

/// A dependency that was downloaded for a local chart.
#[derive(Clone)]
pub struct Subchart {
    /// The dependency's alias, or its name if it has no alias.
    pub name: String,
    pub chart: Located,
    /// The line that lists the dependency.
    pub declared_at: Source,
}

impl Stage {
    pub fn new(chart: &Located, install: &Install, renderer: &Renderer) -> Result<Self> {
        let mut stage = Self {
            scratch: OnceCell::new(),
            plan: BTreeMap::new(),
            values: Vec::new(),
            outside: Vec::new(),
            gaps: BTreeSet::new(),
            downloaded: Vec::new(),
            has_packed_charts: false,
            templates: Vec::new(),
            open_folders: Vec::new(),
            entries: 0,
            charts: Vec::new(),
        };
        stage.add_chart(chart, CHART.as_ref(), renderer)?;
        // If some values could not be read, keep the defaults, because the chart is more likely to
        // render with them.
        if install.replaces_defaults && install.gaps.is_empty() {
            stage.plan.remove(Path::new(DEFAULTS));
        }
        for values in &install.values {
            stage.values.push(match values {
                Values::File(file) | Values::ForeignFile(file) => Origin::open(file)?.text,
                Values::Text(text, _) => text.clone(),
            });
        }
        Ok(stage)
    }

    fn values_file(scratch: &Scratch, index: usize) -> PathBuf {
        scratch.path().join(format!("values-{index}.yaml"))
    }

    fn write(&self) -> io::Result<Scratch> {
        let scratch = Scratch::new()?;
        for (path, entry) in &self.plan {
            let path = scratch.path().join(path);
            match entry {
                Entry::Folder => fs::create_dir(path)?,
                Entry::Link(target) => symlink(target, path)?,
                Entry::File(text) => fs::File::create_new(path)?.write_all(text.as_bytes())?,
            }
        }
        for (index, text) in self.values.iter().enumerate() {
            let mut private = fs::File::options();
            private.write(true).create_new(true).mode(0o600);
            private.open(Self::values_file(&scratch, index))?.write_all(text.as_bytes())?;
        }
        Ok(scratch)
    }

    /// Writes the copy if it does not exist yet, and adds the chart and values arguments to the
    /// helm command. With `version_count`, the chart sees only that many API versions from the end
    /// of Helm's list. Without it, the chart sees the whole list.
    pub fn add_to(&self, helm: &mut Command, version_count: Option<usize>) -> io::Result<()> {
        let scratch = match self.scratch.get() {
            Some(scratch) => scratch,
            None => self.write().map(|scratch| self.scratch.get_or_init(|| scratch))?,
        };
        let chart = scratch.path().join(CHART);
        let folder = chart.join("templates").join(format!("{STAGING}/").repeat(DEPTH));
        let file = folder.join("capabilities.yaml");
        match version_count {
            Some(count) => {
                fs::create_dir_all(&folder)?;
                fs::write(file, CAPABILITIES.replace("COUNT", &count.to_string()))?
            }
            None => _ = fs::remove_file(file),
        }
        helm.arg(chart);
        for index in 0..self.values.len() {
            helm.arg("--values").arg(Self::values_file(scratch, index));
        }
        Ok(())
    }

    /// Returns a digest of the charts and values, as they are on disk now.
    pub fn digest(&self) -> String {
        let content = |file: &PathBuf| fs::read(file).ok().map(|bytes| sha256(&bytes));
        let charts = self.charts.iter().map(|(chart, files)| match chart.checkout.kind {
            // The folder of a download is named after its content, so its files need not be read.
            CheckoutKind::Download { .. } => BTreeSet::from([(Some(&*chart.path), None)]),
            _ => BTreeSet::from_iter(
                files.iter().map(|file| (file.strip_prefix(&chart.path).ok(), content(file))),
            ),
        });
        let has_defaults = self.plan.contains_key(Path::new(DEFAULTS));
        let inputs = (Vec::from_iter(charts), &self.values, has_defaults, CAPABILITIES);
        sha256(format!("{inputs:?}").as_bytes())
    }

    /// Plans a folder `to` with links to the contents of `from`. Helm follows links, so links that
    /// leave the repository are left out. Values schemas are left out too, because they can refer
    /// to other schemas on the network.
    ///
    /// If `to` is None, the files are only recorded, because their folder has been linked as a
    /// whole.
    fn mirror(&mut self, from: &Path, to: Option<&Path>, boundary: &Boundary) -> Result<()> {
        let real_folder = real(from);
        if self.open_folders.contains(&real_folder) {
            return Ok(());
        }
        self.plan.extend(to.map(|to| (to.into(), Entry::Folder)));
        self.open_folders.push(real_folder.clone());
        for entry in fs::read_dir(from).into_iter().flatten() {
            self.entries += 1;
            ensure!(
                self.entries <= MOST_ENTRIES,
                "it has more files than the limit of {MOST_ENTRIES}"
            );
            let entry = entry?;
            let (name, path, mut kind) = (entry.file_name(), entry.path(), entry.file_type()?);
            if kind.is_symlink() && !boundary.contains(&path) {
                self.outside.push(path);
                continue;
            } else if kind.is_symlink() {
                kind = path.metadata().map_or(kind, |target| target.file_type());
            }
            let copy = to.map(|to| to.join(&name));
            if is_left_out(&name) {
                continue;
            } else if kind.is_dir() {
                // Foghorn adds files to the copy's `charts` and `templates` folders, so these must
                // be real folders. Writing through a link would change the user's chart.
                let is_extended =
                    name == "charts" || (name == "templates" && to == Some(CHART.as_ref()));
                if copy.is_some() && (is_extended || !is_plain(&path, DEPTH)) {
                    self.mirror(&path, copy.as_deref(), boundary)?;
                    continue;
                }
                self.mirror(&path, None, boundary)?;
            } else if kind.is_file() {
                self.charts.last_mut().into_iter().for_each(|(_, files)| files.push(path.clone()));
                self.has_packed_charts |= path.extension().is_some_and(|ending| ending == "tgz");
                let is_template = from.iter().any(|part| part == "templates" || part == "files");
                self.templates.extend((is_template || name == "values.yaml").then(|| path.clone()));
            } else {
                continue;
            }
            self.plan.extend(copy.map(|copy| (copy, Entry::Link(real_folder.join(&name)))));
        }
        self.open_folders.pop();
        Ok(())
    }

    /// Plans the copy of a chart and its available dependencies. Missing dependencies are removed
    /// from the copy's Chart.yaml.
    fn add_chart(&mut self, chart: &Located, to: &Path, renderer: &Renderer) -> Result<()> {
        ensure!(
            self.open_folders.len() < DEPTH && !self.open_folders.contains(&real(&chart.path)),
            "its dependencies form a cycle, or are nested more deeply than the limit of {DEPTH}"
        );
        self.charts.push((chart.clone(), Vec::new()));
        self.mirror(&chart.path, Some(to), &chart.checkout.boundary)?;
        let mut added = BTreeSet::new();
        for (name, lock) in LISTINGS {
            let (original, lock) =
                (dependencies::read(chart, name), dependencies::read(chart, lock));
            let mut kept = Vec::new();
            for (index, dependency) in original.get("dependencies").items().iter().enumerate() {
                match dependencies::find(chart, dependency, &lock, renderer) {
                    Dependency::Vendored => {}
                    Dependency::Missing(gap) => {
                        self.gaps.insert(gap);
                        continue;
                    }
                    Dependency::Elsewhere(found) => {
                        if found.checkout.is_foreign() && to == Path::new(CHART) {
                            let alias = dependency.get("alias").as_str();
                            let at = format!("/dependencies/{index}/name");
                            self.downloaded.push(Subchart {
                                name: alias.unwrap_or(dependency.text("name")).into(),
                                chart: found.clone(),
                                declared_at: place_in(&chart.path.join(name), &at),
                            });
                        }
                        if added.insert(real(&found.path)) {
                            self.plan.insert(to.join("charts"), Entry::Folder);
                            let folder = to.join(format!("charts/foghorn-{}", added.len()));
                            self.open_folders.push(real(&chart.path));
                            self.add_chart(&found, &folder, renderer)?;
                            self.open_folders.pop();
                        }
                    }
                }
                kept.push(dependency.clone());
            }
            let mut edited = original.clone();
            // Remove `kubeVersion`, which a policy checks instead. Otherwise Helm could refuse to
            // render, and hide every other finding.
            edited.take("kubeVersion");
            if kept.len() < original.get("dependencies").items().len() {
                edited.set("dependencies", Json::List(kept));
            }
            if edited != original {
                self.plan.insert(to.join(name), Entry::File(edited.to_value().to_string()));
            }
        }
        Ok(())
    }
}

/// Returns whether an entry is left out of the copy. A chart's own folder named [`STAGING`] is left
/// out because Foghorn writes there, which would change the original through the link.
fn is_left_out(name: &OsStr) -> bool {
    [".git", "values.schema.json", STAGING].iter().any(|left_out| name == *left_out)
}

/// Returns whether a folder can be linked as a whole, because it has no symbolic links and nothing
/// to leave out.
fn is_plain(folder: &Path, depth: usize) -> bool {
    let is_plain_entry = |entry: io::Result<fs::DirEntry>| {
        entry.and_then(|entry| Ok((entry.file_type()?, entry))).is_ok_and(|(kind, entry)| {
            !is_left_out(&entry.file_name())
                && (kind.is_file() || (kind.is_dir() && is_plain(&entry.path(), depth - 1)))
        })
    };
    depth > 0 && fs::read_dir(folder).is_ok_and(|mut entries| entries.all(is_plain_entry))
}
