//! Runs the helm and kustomize jobs of one round. Records which files went into their output, and
//! which objects in that output, such as HelmReleases, lead to further jobs.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use rayon::prelude::*;

use crate::check::context::one_by_one;
use crate::check::job::{Done, Job, Task};
use crate::source::kustomize::Kustomization;
use crate::source::paths::{opening, real};
use crate::source::tools::Work;
use crate::source::{Declaration, Gap, Input, Item, Source};
use crate::threads::lock;

use super::state::{Schedule, Yield};

const MOST_DEPTH: usize = 16;
const MOST_JOBS: usize = 20_000;

impl<'s> Schedule<'s> {
    /// Records the charts and kustomizations that a job deploys, so that they are not also rendered
    /// alone. Returns the local files that the job applies and that have not been read yet.
    fn claim(&mut self, task: &Task) -> Vec<Arc<Input>> {
        let mut installs = Vec::new();
        match task {
            Task::Build(build, assembly) => {
                installs.extend(assembly.charts().map(|(_, install)| install));
                let files = assembly.parts.iter().map(|part| real(&part.path));
                let file = real(&assembly.parts[0].path);
                self.deployed.extend(files.filter(|_| build.source.is_some()));
                self.kustomizations.retain(|kustomization| kustomization.file != file);
            }
            Task::Install(install) => installs.push(install),
            Task::Other(Work::Files(files), _) => {
                let in_tree = files
                    .iter()
                    .filter(|file| !file.checkout.is_foreign())
                    .map(|file| real(&file.path));
                let unread = in_tree.filter(|file| {
                    // A file in a kustomization's folder may be a patch, and a patch is never
                    // applied by itself.
                    let is_plain = !file.parent().is_some_and(Kustomization::is_in);
                    if is_plain && self.unchanged.insert(file.clone()) && self.covered.remove(file)
                    {
                        // This file was part of a rendering, so the Helm releases and other
                        // deployments that it declares were skipped. Read it again by itself.
                        return true;
                    }
                    self.files.entry(file.clone()).or_default().is_blank()
                        && self.context.tree.get(file).is_none()
                });
                return Vec::from_iter(unread)
                    .iter()
                    .map(|file| self.context.tree.input(file))
                    .collect();
            }
            _ => {}
        }
        for chart in installs.iter().filter_map(|install| install.chart.as_ref().ok()) {
            self.charts.remove(&real(&chart.path));
        }
        Vec::new()
    }

    /// Runs the jobs that have not run before, and returns each with its key and result. The list
    /// ends with the builds that repeat an earlier job for another cluster or namespace; their
    /// result is None.
    pub(super) fn execute(&mut self, jobs: Vec<Job<'s>>) -> Vec<(Job<'s>, u64, Option<Done>)> {
        let (context, mut fresh, mut unread) = (self.context, Vec::new(), BTreeMap::new());
        let mut repeated = Vec::new();
        for mut job in jobs {
            unread.extend(
                self.claim(&job.task).into_iter().map(|input| (input.real_path.clone(), input)),
            );
            let key = job.task.key();
            let request = (key, job.root(), job.target_namespace.clone());
            job.trail.push(format!("{key:x}"));
            if job.depth > MOST_DEPTH || self.yields.len() >= MOST_JOBS {
                self.total.add(context.assessor, Item::unjudged(Gap::TOO_DEEP, job.task.source()));
            } else if let Entry::Vacant(entry) = self.yields.entry(key) {
                entry.insert(Yield::default());
                self.requests.insert(request);
                fresh.push((job, key));
            } else if matches!(job.task, Task::Build(..)) && self.requests.insert(request) {
                repeated.push((job, key, None));
            }
        }
        self.read(&Vec::from_iter(unread.into_values()));
        let outcomes: Vec<_> = one_by_one(&fresh).map(|(job, _)| job.task.run(context)).collect();
        let done = fresh.into_iter().zip(outcomes).map(|((job, key), done)| (job, key, Some(done)));
        done.chain(repeated).collect()
    }

    pub(super) fn do_jobs(&mut self, jobs: Vec<Job<'s>>) {
        for (job, key, done) in self.execute(jobs) {
            // A folder that two clusters deploy is rendered once. The HelmReleases and similar
            // objects in its output are still queued once for each cluster, because they may get
            // different values in each.
            let Yield { referents, declarations } = match done {
                Some(done) => self.record(key, done),
                None => self.yields.get(&key).cloned().unwrap_or_default(),
            };
            let namespace = |written: String| {
                Some(job.target_namespace.clone())
                    .filter(|namespace| !namespace.is_empty())
                    .unwrap_or(written)
            };
            for mut referent in referents {
                (referent.trail, referent.namespace) =
                    (job.trail.clone(), namespace(referent.namespace));
                self.catalog.add(referent);
            }
            for mut declaration in declarations {
                declaration.source = self.place_of(&declaration);
                declaration.has_deployer =
                    matches!(&job.task, Task::Build(build, _) if build.source.is_some());
                (declaration.trail, declaration.namespace) =
                    (job.trail.clone(), namespace(declaration.namespace));
                self.applied.push((declaration, job.depth + 1));
            }
        }
        self.catalog.remove_files(|file| self.covered.contains(file));
    }

    fn record(&mut self, key: u64, done: Done) -> Yield {
        let Done { mut run, covered, failed, had_patches, values } = done;
        let rendered =
            Yield { referents: run.take_referents(), declarations: run.take_declarations() };
        self.yields.insert(key, rendered.clone());
        lock(self.context.renderer.custom_apis).extend(run.take_custom_apis());
        self.total.merge(run);
        self.covered.extend(covered.into_iter().filter(|file| !self.unchanged.contains(file)));
        self.unpatched.extend(failed.iter().filter(|_| had_patches).cloned());
        self.failed.extend(failed);
        self.values.extend(values);
        rendered
    }

    /// Finds the source line of a declaration, such as a HelmRelease, that came out of kustomize.
    fn place_of(&self, rendered: &Declaration) -> Source {
        if rendered.file.as_os_str().is_empty() {
            return rendered.source.clone();
        }
        let written = self
            .places
            .get(&rendered.file)
            .into_iter()
            .flatten()
            .filter(|(tool, ..)| *tool == rendered.tool);
        // kustomize may have added a prefix or a suffix to the name.
        let best = written
            .rev()
            .max_by_key(|(_, name, _)| rendered.name.contains(name).then_some(name.len()));
        let unread = || opening(&self.context.renderer.selection.spelled(&rendered.file));
        Source {
            origin: rendered.source.origin.clone(),
            ..best.map_or_else(unread, |(.., source)| source.clone())
        }
    }
}
