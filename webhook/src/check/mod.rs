//! Checking files.

mod builtin_apis;
mod chart;
mod checker;
mod classify;
mod document;
mod file_type;
pub mod fix;
mod gaps;
mod input;
mod kustomize;
mod locate;
mod long_list;
mod program;
mod read;
mod recorded;
mod release;
mod terraform;
mod trace;
mod waiting;
mod walk;

use std::collections::HashSet;
use std::sync::Arc;

use indicatif::ProgressBar;

use crate::assess::{Assessor, Tally};
use crate::engine::{Extent, INSTANCES, Related, STACK};
use crate::threads::cores;
use checker::Checker;
pub use walk::Selection;

type Task<'t> = Box<dyn FnOnce(&mut Checker) + Send + 't>;

/// Checks all that is selected. Kustomizations go first, as that settles which files are read on
/// their own; then charts, as any file may give one its values; last the objects whose rules need others.
pub fn run(assessor: &Assessor, selection: &Selection, progress: &ProgressBar) -> Tally {
    let mut all = Checker::new(assessor);
    let tree = &selection.walk(&mut all.tally);
    in_parallel(&mut all, progress, |start, _| {
        for kustomization in &tree.kustomizations {
            start(Box::new(move |checker| kustomize::check(kustomization, tree, checker)));
        }
    });
    let rendered: HashSet<_> = all.rendered.drain(..).collect();
    in_parallel(&mut all, progress, |start, tally| {
        for input in tree.files.iter().filter(|input| !rendered.contains(&input.real_path)) {
            let is_patch = tree.is_kustomize_patch(input);
            read::batches(input, tally, &mut |batch| {
                let input = Arc::clone(input);
                start(Box::new(move |checker| {
                    checker.doubts = is_patch;
                    checker.batch(&input, batch)
                }))
            });
        }
    });
    let installs = std::mem::take(&mut all.installs);
    let plans = chart::plans(tree, installs, selection, &mut all);
    let histories = std::mem::take(&mut all.histories);
    in_parallel(&mut all, progress, |start, _| {
        for (release, (record, source)) in histories.undeployed() {
            start(Box::new(move |checker| checker.release(&release, &record, &source)));
        }
        plans.iter().for_each(|plan| start(Box::new(move |checker| plan.check(checker))))
    });
    let related = &Related::new(std::mem::take(&mut all.gathered), Extent::Files);
    let waiting = std::mem::take(&mut all.waiting);
    in_parallel(&mut all, progress, |start, _| {
        for chunks in waiting.chunks(64) {
            start(Box::new(move |checker| {
                chunks.iter().for_each(|one| one.check(related, checker))
            }));
        }
    });

    let Checker { mut tally, mut unrelated, loose_values, .. } = all;
    loose_values.into_iter().for_each(|(_, source)| tally.gap(gaps::VALUES, Some(source)));
    recorded::fold_calls(&mut tally.findings);
    terraform::drop_used_locals(&mut tally.findings);
    if selection.lists_skipped {
        unrelated.extend(tree.unread.iter().map(|path| input::display(path)));
        tally.notices.extend(unrelated.iter().map(|name| format!("skipped: {name}")));
    }
    if tally.objects == 0 && tally.problems.is_empty() {
        tally.problem(None, "nothing was checked: the input holds no Kubernetes objects");
    }
    tally
}

/// Runs the tasks that `produce` starts, on a thread for each core, and adds what they find to `all`.
fn in_parallel<'t>(
    all: &mut Checker,
    progress: &ProgressBar,
    produce: impl FnOnce(&dyn Fn(Task<'t>), &mut Tally),
) {
    let (assessor, workers) = (all.assessor, cores().min(INSTANCES));
    let (sender, tasks) = crossbeam_channel::bounded::<Task>(workers);
    std::thread::scope(|scope| {
        let spawn = move |tasks: crossbeam_channel::Receiver<Task<'t>>| {
            let work = move || {
                let mut checker = Checker::new(assessor);
                for task in tasks {
                    let before = checker.tally.objects;
                    task(&mut checker);
                    progress.inc(checker.tally.objects.saturating_sub(before) as u64);
                }
                checker
            };
            std::thread::Builder::new().stack_size(4 * STACK).spawn_scoped(scope, work)
        };
        let threads: Vec<_> = std::iter::repeat_n(tasks, workers).map(spawn).collect();
        // Sending fails only if every worker has, which is reported below.
        produce(&|task| drop(sender.send(task)), &mut all.tally);
        drop(sender);
        for thread in threads {
            match thread.ok().and_then(|thread| thread.join().ok()) {
                Some(part) => all.absorb(part),
                None => {
                    all.tally.problem(None, "Foghorn failed while checking; please report this")
                }
            }
        }
    });
}
