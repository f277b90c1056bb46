//! Collects all the files that a kustomization lists, and rewrites its paths to point to numbered
//! private copies.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::file::{append, file_in, visit};
use super::plugins::{self, Plugin};
use super::{Build, helm_charts, remote};
use crate::source::chart::Install;
use crate::source::explanation::Explanation;
use crate::source::paths::{display, opening, place_in, read_yaml, real};
use crate::source::{Gap, Located, Renderer, Source};
use crate::syntax::typed::Origin;
use crate::syntax::{self, Dialect, Json};

const MOST_DEPTH: usize = 64;

/// The fields of a kustomization that list files of objects.
const RESOURCES: [&str; 2] = ["resources/*", "bases/*"];
/// The fields that list patch files.
const PATCHES: [&str; 4] =
    ["patches/*", "patches/*/path", "patchesStrategicMerge/*", "patchesJson6902/*/path"];
const OTHER_FILES: [&str; 8] = [
    "components/*",
    "crds/*",
    "configurations/*",
    "replacements/*/path",
    "openapi/path",
    "configMapGenerator/*/files/*",
    "configMapGenerator/*/envs/*",
    "configMapGenerator/*/env",
];

pub enum Content {
    Recipe(Json<'static>),
    File {
        is_patch: bool,
    },
    /// A file of plugin configs, whose content has been copied into the kustomization.
    Inlined,
    Chart(Box<Install>),
}

/// One file in the temporary copy of the kustomization that kustomize is run on. The file is named
/// after its index in `Assembly::parts`.
pub struct Part {
    pub content: Content,
    /// The original file. For inline content, this is the kustomization that contains it.
    pub path: PathBuf,
    /// The index of the kustomization whose folder this file goes in.
    pub owner: usize,
    /// If this file is a rendered chart or a download, the line in the repository that lists that
    /// chart or address.
    pub declared_at: Option<Source>,
    /// For a kustomization, whether a chart or a remote resource that it lists was left out.
    pub lacks_download: bool,
}

/// All the files that one build needs. The first part is the outermost kustomization.
#[derive(Default)]
pub struct Assembly {
    pub parts: Vec<Part>,
    /// The reason for each entry that was left out, with the place that lists it.
    pub gaps: Vec<(Gap, Source)>,
    /// Whether objects were left out. Patches for those objects will then fail.
    pub lacks_objects: bool,
    /// Whether something was left out that could have changed the other objects.
    pub lacks_changes: bool,
    /// The first reason found why the kustomization cannot be built.
    pub obstacle: Option<Explanation>,
    folders: HashMap<PathBuf, usize>,
}

/// The kustomization that is being rewritten.
struct Within<'w> {
    folder: &'w Located,
    position: usize,
    depth: usize,
    /// None when only the list of local files is wanted, so that nothing is downloaded and charts
    /// are ignored.
    renderer: Option<&'w Renderer<'w>>,
}

impl Assembly {
    pub fn of(build: &Build, renderer: Option<&Renderer>) -> Self {
        let mut assembly = Self::default();
        let declared_at = build.source.as_ref().filter(|_| build.folder.checkout.is_foreign());
        assembly.add_folder(
            &build.folder,
            declared_at.map(Source::as_written),
            Some(build),
            0,
            renderer,
        );
        assembly
    }

    pub fn charts(&self) -> impl Iterator<Item = (usize, &Install)> {
        self.parts.iter().enumerate().filter_map(|(position, part)| match &part.content {
            Content::Chart(install) => Some((position, &**install)),
            _ => None,
        })
    }

    fn add(
        &mut self,
        content: Content,
        path: &Path,
        owner: usize,
        declared_at: Option<Source>,
    ) -> usize {
        self.parts.push(Part {
            content,
            path: path.into(),
            owner,
            declared_at,
            lacks_download: false,
        });
        self.parts.len() - 1
    }

    fn refuse(&mut self, cause: &str, within: &Within) {
        let place = match &self.parts[within.position] {
            Part { declared_at: Some(source), .. } => source.to_string(),
            Part { path, .. } => display(path),
        };
        self.obstacle.get_or_insert_with(|| Explanation::at(cause, place));
    }

    /// Returns the location to report for the value at `pointer` in the current kustomization.
    fn place(&self, pointer: &str, within: &Within) -> Source {
        let part = &self.parts[within.position];
        part.declared_at.clone().unwrap_or_else(|| place_in(&part.path, pointer))
    }

    fn add_folder(
        &mut self,
        folder: &Located,
        declared_at: Option<Source>,
        build: Option<&Build>,
        depth: usize,
        renderer: Option<&Renderer>,
    ) -> usize {
        let (position, file) = (self.parts.len(), file_in(&folder.path));
        if let Some(known) = self.folders.get(&real(&folder.path)) {
            return *known;
        }
        self.folders.insert(real(&folder.path), position);
        let path = file.clone().unwrap_or_else(|| folder.path.join("kustomization.yaml"));
        self.add(Content::Inlined, &path, position, declared_at);
        let within = Within { folder, position, depth, renderer };
        let mut recipe = match file {
            Some(file) if folder.checkout.boundary.contains(&file) => read_yaml(&file),
            Some(_) => {
                self.refuse_outside(&within);
                Json::Null
            }
            None if build.is_some() => Json::Map(Vec::new()),
            None => {
                self.refuse("it lists a folder that has no kustomization", &within);
                Json::Null
            }
        };
        if !recipe.is_map() {
            self.refuse("a kustomization is empty or malformed", &within);
        } else if depth > MOST_DEPTH {
            self.refuse(
                &format!("its bases are nested more deeply than the limit of {MOST_DEPTH}"),
                &within,
            );
        } else {
            build.inspect(|build| build.apply_to(&mut recipe));
            self.rewrite(&mut recipe, &within);
            if let Some(Build { chart: Some(install), source: Some(source), .. }) = build {
                let name = self.add_chart(install.clone(), source.as_written(), &within);
                append(&mut recipe, "resources", [name]);
            }
        }
        self.parts[position].content = Content::Recipe(recipe);
        position
    }

    fn refuse_outside(&mut self, within: &Within) {
        let part = &self.parts[within.position];
        self.gaps
            .push((Gap::OUTSIDE, part.declared_at.clone().unwrap_or_else(|| opening(&part.path))));
        self.refuse("it lists a path outside the work tree or the given folder", within);
    }

    fn rewrite(&mut self, recipe: &mut Json<'static>, within: &Within) {
        for path in RESOURCES.into_iter().chain(PATCHES).chain(OTHER_FILES) {
            visit(recipe, path, &mut |entry, at| self.rewrite_entry(entry, path, at, within));
        }
        // Remove patches and replacements whose file was left out, since they have nothing to
        // apply.
        for path in ["patches/*", "patchesJson6902/*", "replacements/*"] {
            let is_bare = |entry: &Json| {
                entry.fields().iter().all(|(key, _)| matches!(&**key, "target" | "options"))
            };
            visit(recipe, path, &mut |entry, _| !entry.is_map() || !is_bare(entry));
        }
        visit(recipe, "secretGenerator/*", &mut |generator, _| {
            plugins::remove_secret_data(generator);
            true
        });
        let mut charts = Vec::new();
        for key in ["generators", "transformers", "validators"] {
            let mut kept = Vec::new();
            visit(recipe, &format!("{key}/*"), &mut |entry, at| {
                let text = entry.as_str().unwrap_or_default();
                for config in self.plugin_configs(text, within.folder, 0, within) {
                    kept.extend(self.rewrite_plugin(config, key, at, &mut charts, within));
                }
                false
            });
            append(recipe, key, kept);
        }
        visit(recipe, "helmCharts/*", &mut |entry, at| {
            charts.push((std::mem::take(entry), at.to_owned()));
            false
        });
        let globals = recipe.take("helmGlobals");
        let mut rendered = Vec::new();
        for ((entry, at), renderer) in
            charts.iter().filter_map(|chart| Some(chart).zip(within.renderer))
        {
            let home = entry.get("chartHome").as_str().or(globals.get("chartHome").as_str());
            let mut install =
                helm_charts::install(entry, home.unwrap_or("charts"), within.folder, renderer);
            if install.namespace.is_empty() {
                install.namespace = recipe.text("namespace").into();
            }
            rendered.push(self.add_chart(install, self.place(at, within), within));
        }
        append(recipe, "resources", rendered);
    }

    /// Adds a chart, and returns the `resources` entry for its output.
    fn add_chart(
        &mut self,
        mut install: Install,
        source: Source,
        within: &Within,
    ) -> Json<'static> {
        install.source = Some(source.clone());
        self.parts[within.position].lacks_download |= install.chart.is_err();
        let path = self.parts[within.position].path.clone();
        format!(
            "{}.yaml",
            self.add(Content::Chart(install.into()), &path, within.position, Some(source))
        )
        .into()
    }

    /// Rewrites one entry of the field `path` to point to its private copy. Returns false if the
    /// entry must be removed.
    fn rewrite_entry(
        &mut self,
        entry: &mut Json<'static>,
        path: &str,
        at: &str,
        within: &Within,
    ) -> bool {
        let Some(text) = entry.as_str() else { return true };
        let may_be_inline = matches!(path, "patchesStrategicMerge/*" | "patches/*" | "paths/*");
        if may_be_inline && is_inline(text) {
            return true;
        }
        // A generator's file is written `KEY=PATH`, or as a path whose file name is the key.
        let (key, name) = match text.split_once('=') {
            _ if !path.ends_with("files/*") => (None, text),
            Some((key, name)) if !key.contains("://") => (Some(key), name),
            _ => (text.rsplit('/').next(), text),
        };
        let (mut found, mut declared_at) =
            (within.folder.join(name), self.parts[within.position].declared_at.clone());
        if name.contains("://") || (!found.path.exists() && remote::is_address(name)) {
            let download = within
                .renderer
                .map(|renderer| (remote::download(name, renderer), self.place(at, within)));
            match download {
                Some((Ok(download), source)) => (found, declared_at) = (download, Some(source)),
                failed => {
                    self.gaps.extend(
                        failed.and_then(|(outcome, source)| Some((outcome.err()?, source))),
                    );
                    self.parts[within.position].lacks_download = true;
                    self.lacks_objects = true;
                    self.lacks_changes |=
                        !RESOURCES.contains(&path) && !path.starts_with("configMap");
                    return false;
                }
            }
        }
        let copy = if !found.is_inside() {
            self.refuse_outside(within);
            return false;
        } else if found.path.is_dir() {
            found.path = spelled(&found, within);
            format!(
                "../{}",
                self.add_folder(&found, declared_at, None, within.depth + 1, within.renderer)
            )
        } else if found.path.is_file() {
            let content = Content::File { is_patch: PATCHES.contains(&path) };
            format!(
                "{}.yaml",
                self.add(content, &spelled(&found, within), within.position, declared_at)
            )
        } else {
            self.refuse("it lists a file that does not exist", within);
            return false;
        };
        *entry = key.map_or(copy.clone(), |key| format!("{key}={copy}")).into();
        true
    }

    /// Reads the plugin configs for one entry of `generators` or `transformers`. The entry is
    /// inline YAML, a file or a folder.
    fn plugin_configs(
        &mut self,
        entry: &str,
        folder: &Located,
        depth: usize,
        within: &Within,
    ) -> Vec<Json<'static>> {
        let documents = |text: &str| {
            let configs = syntax::parse(text, Dialect::Kubectl).ok()?.into_iter();
            Some(Vec::from_iter(configs.filter(|config| !config.is_null()).map(Json::into_owned)))
        };
        // A config that cannot be read is returned as null, which is treated like an external
        // plugin.
        let unknown = || vec![Json::Null];
        if is_inline(entry) {
            return documents(entry).unwrap_or_else(unknown);
        }
        let found = folder.join(entry);
        let file = file_in(&found.path).unwrap_or_else(|| found.path.clone());
        if !found.checkout.boundary.has_file(&file) || depth > MOST_DEPTH {
            return unknown();
        }
        let is_listed = |part: &Part| part.owner == within.position && part.path == real(&file);
        if self.parts.iter().any(is_listed) {
            return Vec::new();
        }
        self.add(
            Content::Inlined,
            &real(&file),
            within.position,
            self.parts[within.position].declared_at.clone(),
        );
        if file == found.path {
            return documents(&Origin::open(&file).unwrap_or_default().text)
                .unwrap_or_else(unknown);
        }
        // Only a plain list of resources is accepted. A kustomization that patches the configs
        // could make them name any file.
        let recipe = read_yaml(&file);
        let is_plain = |key: &str| matches!(key, "apiVersion" | "kind" | "metadata" | "resources");
        if !recipe.fields().iter().all(|(key, _)| is_plain(key)) {
            return unknown();
        }
        let entries = recipe.get("resources").items().iter().filter_map(Json::as_str);
        entries.flat_map(|entry| self.plugin_configs(entry, &found, depth + 1, within)).collect()
    }

    /// Returns a plugin's config as an inline entry, or None if the plugin must not run.
    fn rewrite_plugin(
        &mut self,
        mut config: Json<'static>,
        key: &str,
        at: &str,
        charts: &mut Vec<(Json<'static>, String)>,
        within: &Within,
    ) -> Option<Json<'static>> {
        match plugins::classify(&config) {
            Plugin::Builtin => {
                if config.text("kind") == "SecretGenerator" {
                    plugins::remove_secret_data(&mut config);
                }
                for path in plugins::FILES {
                    visit(&mut config, path, &mut |entry, _| {
                        self.rewrite_entry(entry, path, at, within)
                    });
                }
                return Some(config.to_value().to_string().into());
            }
            Plugin::Chart => charts.push((config, at.into())),
            Plugin::Secrets => self.lacks_objects = true,
            // A validator does not change the output, so skipping it hides nothing.
            Plugin::External if key == "validators" => {}
            Plugin::External => {
                self.gaps.push((Gap::PLUGIN, self.place(at, within)));
                self.lacks_objects = true;
                self.lacks_changes |= key == "transformers";
            }
        }
        None
    }
}

fn is_inline(entry: &str) -> bool {
    (entry.trim().contains('\n') || entry.starts_with('{'))
        && !entry.trim_start().starts_with("http")
}

/// Returns the path that reports show for a file. It has no `..` segments, which would pile up in
/// nested bases.
fn spelled(found: &Located, within: &Within) -> PathBuf {
    let real_path = real(&found.path);
    match within.renderer.filter(|_| !found.checkout.is_foreign()) {
        Some(renderer) => renderer.selection.spelled(&real_path),
        None => real_path,
    }
}
