//! Chooses the jobs of each round.

use std::collections::{HashMap, HashSet};
use std::mem::take;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::assess::Run;
use crate::check::context::one_by_one;
use crate::check::job::{Job, Task, in_tree};
use crate::source::chart::{self, Chart};
use crate::source::kustomize::Build;
use crate::source::paths::opening;
use crate::source::tools::{self, Tool};
use crate::source::{Declaration, Gap, Input, Item};

use super::state::{Schedule, Unbuilt, Written};

impl<'s> Schedule<'s> {
    /// Runs all the jobs. Returns their findings, together with the findings of the files that were
    /// not checked as part of any helm or kustomize output.
    pub fn run(mut self) -> Run {
        while self.next_round() {}
        // A base is usually deployed only through its overlays, but the repository does not prove
        // it. So bases are rendered too, and their findings are only likely.
        let bases = take(&mut self.kustomizations)
            .into_iter()
            .filter(|base| !self.deployed.contains(&base.file));
        let jobs = self.build_jobs(bases.collect(), true);
        for mut done in self.execute(jobs).into_iter().filter_map(|(.., done)| done) {
            done.run.take_declarations();
            self.total.merge(done.run);
        }
        for file in self.unpatched.iter().filter(|file| !self.unchanged.contains(*file)) {
            let input = Input { is_partial: true, ..Input::clone(&self.context.tree.input(file)) };
            self.files
                .entry(file.clone())
                .and_modify(|run| *run = self.context.check_file(&input.into()));
        }
        let uncovered =
            take(&mut self.files).into_iter().filter(|(file, _)| !self.covered.contains(file));
        let mut total = uncovered.fold(take(&mut self.total), |total, (_, run)| total.merged(run));
        let unused =
            total.take_values().into_iter().filter(|(file, _)| !self.values.contains(file));
        let unused = Run::of(
            self.context.assessor,
            unused.map(|(_, source)| Item::unjudged(Gap::VALUES, source)),
        );
        total.merged(unused)
    }

    /// Runs one round: the first step in this list that has work to do. Returns false when no work
    /// is left.
    fn next_round(&mut self) -> bool {
        let deploys_folders = |declaration: &Declaration| declaration.tool.deploys_folders();
        self.admit_unchanged();
        self.follow(&deploys_folders, false)
            || self.follow(&deploys_folders, true)
            || self.build_outermost(true)
            || self.admit_from_cycle(&deploys_folders)
            || self.follow(&|_| true, false)
            || self.render_charts(&Chart::deploys_applications)
            || self.build_outermost(false)
            || self.admit_from_cycle(&|_| true)
            || self.follow(&|_| true, true)
            || self.render_charts(&|_| true)
    }

    /// The kustomizations that no rendering has included so far.
    fn waiting(&self) -> impl Iterator<Item = &Unbuilt> {
        self.kustomizations
            .iter()
            .filter(|kustomization| !self.covered.contains(&kustomization.file))
    }

    fn awaited_files(&self) -> HashSet<PathBuf> {
        self.waiting().flat_map(|kustomization| kustomization.listed.iter().cloned()).collect()
    }

    /// Maps each folder that a Flux Kustomization deploys to the files that contain those
    /// Kustomizations.
    fn targets(&self) -> HashMap<PathBuf, Vec<PathBuf>> {
        let mut targets = HashMap::<_, Vec<_>>::new();
        for Written { declaration, target } in &self.written {
            target.iter().for_each(|folder| {
                targets.entry(folder.clone()).or_default().push(declaration.file.clone())
            });
        }
        targets
    }

    fn admit(&mut self, mut is_wanted: impl FnMut(&Declaration) -> bool) -> bool {
        let before = self.applied.len();
        for Written { mut declaration, .. } in
            self.written.extract_if(.., |written| is_wanted(&written.declaration))
        {
            declaration.is_guess |= self.failed.contains(&declaration.file);
            self.applied.push((declaration, 0));
        }
        self.applied.len() > before
    }

    /// Queues objects such as HelmReleases for rendering, by moving them from `written` to
    /// `applied`. An object is held back while a kustomization that has not been built could still
    /// patch it.
    fn admit_unchanged(&mut self) {
        self.written.retain(|written| !self.covered.contains(&written.declaration.file));
        if self.written.is_empty() {
            return;
        }
        let (awaited, targets) = (self.awaited_files(), self.targets());
        // A Flux Kustomization that is still in the queue could deploy and patch any folder, so
        // queue nothing more until it has been rendered.
        if self.applied.iter().any(|(declaration, _)| declaration.tool == Tool::FluxKustomization) {
            return;
        }
        self.admit(|Declaration { file, .. }| {
            let mut deployers = file.ancestors().filter_map(|folder| targets.get(folder)).flatten();
            !awaited.contains(file) && deployers.all(|deployer| deployer == file)
        });
    }

    /// Queues objects that would otherwise wait forever, such as two Flux Kustomizations that
    /// deploy each other. Objects in files that no unbuilt kustomization includes go first. Returns
    /// whether any was queued.
    fn admit_from_cycle(&mut self, is_wanted: &dyn Fn(&Declaration) -> bool) -> bool {
        let awaited = if self.written.is_empty() { return false } else { self.awaited_files() };
        self.admit(|declaration| is_wanted(declaration) && !awaited.contains(&declaration.file))
            || self.admit(is_wanted)
    }

    /// Maps over items in parallel. With `--fetch` it uses the download threads, which may block on
    /// the network.
    fn with_downloads<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> U + Sync + Send,
    ) -> Vec<U> {
        let map = || one_by_one(items).map(&work).collect();
        self.downloaders.as_ref().map_or_else(map, |pool| pool.install(map))
    }

    /// Renders the charts and folders of the queued objects, such as HelmReleases, that `is_wanted`
    /// selects, and returns whether any object was handled. One that refers to a missing object,
    /// such as a ConfigMap of values, stays in the queue because a later rendering may produce it.
    /// With `is_final`, nothing is postponed.
    fn follow(&mut self, is_wanted: &dyn Fn(&Declaration) -> bool, is_final: bool) -> bool {
        let wanted =
            Vec::from_iter(self.applied.extract_if(.., |(declaration, _)| is_wanted(declaration)));
        if wanted.is_empty() {
            return false;
        }
        let (context, awaited) = (self.context, self.awaited_files());
        let outcomes = self.with_downloads(&wanted, |(declaration, depth)| {
            let is_awaited = |file: &Path| awaited.contains(file);
            let lookup = self.lookup(declaration, &context.renderer, &is_awaited);
            context.guarded(&declaration.source.as_written().file, || {
                let works = match context.renderer.selection.renders {
                    true => tools::resolve(&lookup),
                    false => tools::without_rendering(&lookup),
                };
                let job = |work| Job {
                    task: Task::prepare(work, &declaration.source, context),
                    trail: declaration.trail.clone(),
                    depth: *depth,
                    target_namespace: declaration.target_namespace().into(),
                };
                (is_final || !lookup.should_wait.get())
                    .then(|| Vec::from_iter(works.into_iter().map(job)))
            })
        });
        let (mut jobs, mut has_followed) = (Vec::new(), false);
        for (outcome, waiting) in outcomes.into_iter().zip(wanted) {
            has_followed |= !matches!(outcome, Ok(None));
            match outcome {
                Ok(Some(more)) => jobs.extend(more),
                Ok(None) => self.applied.push(waiting),
                Err(run) => self.total.merge(*run),
            }
        }
        self.do_jobs(jobs);
        has_followed
    }

    fn build_jobs(&self, kustomizations: Vec<Unbuilt>, is_guess: bool) -> Vec<Job<'s>> {
        self.with_downloads(&kustomizations, |Unbuilt { folder, file, .. }| {
            let is_guess = is_guess || self.unpatched.contains(file);
            let build = Build { is_guess, ..Build::of(folder.clone()) };
            let task = Task::prepare(build.into(), &opening(file), self.context);
            Job { task, trail: file.clone(), depth: 0, target_namespace: String::new() }
        })
    }

    /// Builds the kustomizations that no other unbuilt kustomization includes or deploys. With
    /// `must_deploy`, it builds only those that contain an object that deploys more folders, such
    /// as a Flux Kustomization.
    fn build_outermost(&mut self, must_deploy: bool) -> bool {
        let declaring = self
            .written
            .iter()
            .map(|written| &written.declaration)
            .filter(|declaration| declaration.tool.deploys_folders());
        let (declaring, targets): (HashSet<_>, _) =
            (declaring.map(|declaration| &declaration.file).collect(), self.targets());
        let inner = self
            .waiting()
            .flat_map(|outer| outer.listed.iter().filter(|file| **file != outer.file));
        let inner: HashSet<_> = inner.collect();
        let is_outermost = |kustomization: &&Unbuilt| {
            let Unbuilt { file, listed, .. } = kustomization;
            let mut deployers = file.ancestors().filter_map(|folder| targets.get(folder)).flatten();
            !inner.contains(file)
                && deployers.all(|deployer| listed.contains(deployer))
                && (!must_deploy || listed.iter().any(|file| declaring.contains(file)))
        };
        let mut chosen: HashSet<_> = self
            .waiting()
            .filter(is_outermost)
            .map(|kustomization| kustomization.file.clone())
            .collect();
        // If kustomizations list each other, none is outermost. Build them all, and let kustomize
        // report the cycle.
        if chosen.is_empty() && !must_deploy {
            chosen = self.waiting().map(|kustomization| kustomization.file.clone()).collect();
        }
        let kustomizations = self
            .kustomizations
            .extract_if(.., |kustomization| chosen.contains(&kustomization.file))
            .collect();
        let jobs = self.build_jobs(kustomizations, false);
        self.do_jobs(jobs);
        !chosen.is_empty()
    }

    /// Renders the charts that nothing installs and that `is_wanted` selects.
    fn render_charts(&mut self, is_wanted: &dyn Fn(&Chart) -> bool) -> bool {
        let charts = Vec::from_iter(self.charts.extract_if(.., |_, chart| is_wanted(chart)));
        let jobs = self.with_downloads(&charts, |(folder, chart)| {
            chart::download_dependencies(
                &in_tree(&chart.folder, self.context),
                &self.context.renderer,
            );
            Job {
                task: Task::Chart(chart),
                trail: folder.clone(),
                depth: 0,
                target_namespace: String::new(),
            }
        });
        self.do_jobs(jobs);
        !charts.is_empty()
    }
}
