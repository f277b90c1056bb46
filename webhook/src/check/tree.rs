//! Checks all the files, charts and kustomizations that the user selected.

use std::sync::Mutex;

use indicatif::ProgressBar;

use super::Options;
use super::context::Context;
use super::schedule::Schedule;
use crate::assess::{Assessor, Run, Tally};
use crate::engine::{Extent, workers};
use crate::fetch::Progress;
use crate::source::paths::{real, remember_real_folders};
use crate::source::{Modules, Renderer, SavedOutputs, Selection};
use crate::threads::lock;

pub fn run(
    assessor: &Assessor,
    selection: &Selection,
    options: &Options,
    progress: &ProgressBar,
) -> Tally {
    remember_real_folders();
    let (tree, unwalked) = selection.walk();
    let downloads = options.downloads.as_ref();
    downloads.inspect(|downloads| downloads.progress.show_on(progress));
    let (saved_outputs, rendered) = (SavedOutputs::default(), Progress::new("renderings done"));
    rendered.show_on(progress);
    let renderer = Renderer {
        selection,
        set: assessor.set,
        targets: &assessor.judge.targets,
        time_limit: options.render_time,
        custom_apis: &Mutex::default(),
        served_apis: &Default::default(),
        downloads,
        saved_outputs: &saved_outputs,
        progress: &rendered,
        trial: None,
    };
    let modules = Modules::new(selection.boundary.clone());
    let context = &Context { assessor, options, tree: &tree, renderer, modules, progress };
    let unwalked = Run::of(assessor, unwalked);
    workers().install(|| {
        let schedule = Schedule::new(context);
        let deploys_something = schedule.has_declarations();
        let mut run = schedule.run();
        if saved_outputs.switch_to_secrets_if_needed() {
            progress.reset();
            lock(context.renderer.custom_apis).clear();
            run = Schedule::new(context).run();
        }
        let mut tally = unwalked.merged(run).finish(assessor, Extent::Files);
        tally.notices.extend(downloads.and_then(|downloads| downloads.finish()));
        saved_outputs.remove_unused();
        let in_charts = tree.charts.iter().flat_map(|chart| &chart.files).map(|file| real(file));
        tally.files =
            tree.files.iter().map(|input| input.real_path.clone()).chain(in_charts).collect();
        let is_listed = deploys_something && !tally.unjudged.is_empty();
        if tally.objects == 0 && tally.problems.is_empty() && !is_listed {
            tally.problem(None, "nothing was checked: the input holds no Kubernetes objects");
        }
        tally
    })
}
