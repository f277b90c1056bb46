//! Tracks the progress of a check: the repository's files, the objects in them that deploy charts
//! and folders (called declarations), and the helm and kustomize jobs that have run.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::assess::Run;
use crate::check::context::{Context, one_by_one};
use crate::check::job::in_tree;
use crate::source::chart::Chart;
use crate::source::kustomize;
use crate::source::paths::real;
use crate::source::tools::{self, Catalog, Lookup, Referent, Repositories, Tool};
use crate::source::{Declaration, Input, Located, Renderer, Source};
use crate::threads::lock;

const DOWNLOADS_AT_ONCE: usize = 16;

/// A kustomization in the repository that has not been rendered yet.
pub(super) struct Unbuilt {
    pub(super) folder: Located,
    /// The real path of the kustomization file. `listed` has the real paths of all the files that
    /// it includes.
    pub(super) file: PathBuf,
    pub(super) listed: BTreeSet<PathBuf>,
}

/// A declaration, such as a HelmRelease, as it is written in a file. A kustomization may still
/// patch it.
pub(super) struct Written {
    pub(super) declaration: Declaration,
    /// For a Flux Kustomization, the real path of the local folder that it deploys.
    pub(super) target: Option<PathBuf>,
}

/// The objects in a job's output that lead to further jobs: HelmReleases and the like
/// (`declarations`), and the ConfigMaps, Secrets and Flux sources that they name (`referents`).
#[derive(Clone, Default)]
pub(super) struct Yield {
    pub(super) referents: Vec<Referent>,
    pub(super) declarations: Vec<Declaration>,
}

pub struct Schedule<'s> {
    pub(super) context: &'s Context<'s>,
    pub(super) repositories: Repositories<'s>,
    /// The threads that do downloads. None without `--fetch`.
    pub(super) downloaders: Option<ThreadPool>,
    pub(super) total: Run,
    /// The findings of each file, by real path. They are dropped if the file was also checked as
    /// part of helm's or kustomize's output.
    pub(super) files: BTreeMap<PathBuf, Run>,
    pub(super) catalog: Catalog,
    /// For each file, the tool, name and location of every object in it that deploys something,
    /// such as a HelmRelease. They are used to trace such an object in kustomize's output to its
    /// line.
    pub(super) places: HashMap<PathBuf, Vec<(Tool, String, Source)>>,
    pub(super) written: Vec<Written>,
    /// The queue of objects, such as HelmReleases, that nothing will patch any further and whose
    /// charts or folders can now be rendered. Each has the number of renderings that led to it.
    pub(super) applied: Vec<(Declaration, usize)>,
    pub(super) kustomizations: Vec<Unbuilt>,
    /// The charts that nothing has installed so far, by their real paths.
    pub(super) charts: BTreeMap<PathBuf, &'s Chart>,
    pub(super) covered: HashSet<PathBuf>,
    /// The files of the kustomizations that a tool such as Flux or Argo CD deploys.
    pub(super) deployed: HashSet<PathBuf>,
    /// The files of the kustomizations that could not be built.
    pub(super) failed: HashSet<PathBuf>,
    /// The files in `failed` that Flux or Argo CD would have patched. Their findings are at most
    /// warnings.
    pub(super) unpatched: HashSet<PathBuf>,
    /// The values files that have been passed to a chart.
    pub(super) values: HashSet<PathBuf>,
    /// Files that a tool such as Flux or Argo CD applies without changes. Their findings are
    /// reported even if a kustomization also includes them.
    pub(super) unchanged: HashSet<PathBuf>,
    /// The output of each job that has run, by the job's key.
    pub(super) yields: HashMap<u64, Yield>,
    /// The input hash, originating file and target namespace of each job that has been requested,
    /// to detect repeats.
    pub(super) requests: HashSet<(u64, PathBuf, String)>,
}

impl<'s> Schedule<'s> {
    /// Reads every file in the repository, and prepares the first round.
    pub fn new(context: &'s Context<'s>) -> Self {
        let (tree, renderer) = (context.tree, &context.renderer);
        let unbuilt = one_by_one(&tree.kustomizations).map(|kustomization| {
            let folder = in_tree(kustomization.folder(), context);
            Unbuilt {
                listed: kustomize::listed(folder.clone()),
                file: real(&kustomization.file),
                folder,
            }
        });
        let charts = tree.charts.iter().filter(|chart| !chart.is_library);
        let pool = || {
            ThreadPoolBuilder::new().num_threads(DOWNLOADS_AT_ONCE).stack_size(8 << 20).build().ok()
        };
        let mut schedule = Self {
            context,
            repositories: Repositories::new(renderer.selection, tree),
            downloaders: renderer.downloads.and_then(|_| pool()),
            total: Run::default(),
            files: BTreeMap::new(),
            catalog: Catalog::default(),
            places: HashMap::new(),
            written: Vec::new(),
            applied: Vec::new(),
            kustomizations: unbuilt.collect(),
            charts: charts.map(|chart| (real(&chart.folder), chart)).collect(),
            covered: HashSet::new(),
            deployed: HashSet::new(),
            failed: HashSet::new(),
            unpatched: HashSet::new(),
            values: context.options.values.iter().map(|file| real(file)).collect(),
            unchanged: HashSet::new(),
            yields: HashMap::new(),
            requests: HashSet::new(),
        };
        schedule.read(&tree.files);
        schedule
    }

    pub fn has_declarations(&self) -> bool {
        !self.written.is_empty()
    }

    pub(super) fn read(&mut self, inputs: &[Arc<Input>]) {
        let context = self.context;
        let runs: Vec<_> = one_by_one(inputs).map(|input| context.check_file(input)).collect();
        let mut declarations = Vec::new();
        for (input, mut run) in inputs.iter().zip(runs) {
            run.take_referents().into_iter().for_each(|referent| self.catalog.add(referent));
            declarations.append(&mut run.take_declarations());
            lock(context.renderer.custom_apis).extend(run.take_custom_apis());
            self.files.insert(input.real_path.clone(), run);
        }
        for declaration in declarations {
            let Declaration { tool, name, source, file, .. } = &declaration;
            self.places.entry(file.clone()).or_default().push((
                *tool,
                name.clone(),
                source.clone(),
            ));
            let offline = Renderer { downloads: None, trial: None, ..context.renderer };
            let target = tools::target_in_tree(&self.lookup(&declaration, &offline, &|_| false));
            self.written.push(Written { declaration, target });
        }
    }

    pub(super) fn lookup<'l>(
        &'l self,
        declaration: &'l Declaration,
        renderer: &'l Renderer,
        is_awaited: &'l (dyn Fn(&Path) -> bool + Sync),
    ) -> Lookup<'l> {
        let (catalog, repositories) = (&self.catalog, &self.repositories);
        Lookup {
            declaration,
            renderer,
            catalog,
            repositories,
            is_awaited,
            should_wait: Cell::new(false),
        }
    }
}
