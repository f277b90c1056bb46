//! The state that all parts of a check share, and the check of one file.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::assess::{Assessor, Run};
use crate::fetch::Downloads;
use crate::source::stream::{self, Batch};
use crate::source::{Input, Item, Modules, Renderer, Source, Tree, file};

pub const DEFAULT_RENDER_SECONDS: u16 = 60;

pub struct Options {
    /// Extra Helm values files from the user, which are passed to every chart.
    pub values: Vec<PathBuf>,
    pub lists_skipped: bool,
    /// How long one run of helm or kustomize may take.
    pub render_time: Duration,
    /// The downloader, or `None` without `--fetch`.
    pub downloads: Option<Downloads>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            lists_skipped: false,
            render_time: Duration::from_secs(DEFAULT_RENDER_SECONDS.into()),
            downloads: None,
        }
    }
}

pub struct Context<'c> {
    pub assessor: &'c Assessor<'c>,
    pub options: &'c Options,
    pub tree: &'c Tree,
    pub renderer: Renderer<'c>,
    pub modules: Modules,
    pub progress: &'c ProgressBar,
}

impl Context<'_> {
    /// Runs some work on the input with this name. If it panics, that becomes a problem with this
    /// input, and other inputs are not affected.
    pub fn guarded<T>(&self, name: &str, work: impl FnOnce() -> T) -> Result<T, Box<Run>> {
        catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
            let message = "Foghorn failed while checking it; please report this";
            Run::of(self.assessor, [Item::problem(Source::file(name), message)]).into()
        })
    }

    pub fn check_file(&self, input: &Arc<Input>) -> Run {
        let check = |batch| {
            let run = self
                .guarded(&input.name, || self.check_batch(input, batch))
                .unwrap_or_else(|run| *run);
            self.progress.inc(run.objects() as u64);
            run
        };
        let mut batches = stream::batches(input).peekable();
        match batches.next_if(|batch| batch.is_whole) {
            Some(whole) => check(whole),
            None => batches.par_bridge().map(check).reduce(Run::default, Run::merged),
        }
    }

    fn check_batch(&self, input: &Arc<Input>, batch: Batch) -> Run {
        let (mut run, is_whole) = (Run::default(), batch.is_whole);
        file::read(input, batch, &self.modules, &self.assessor.set.knowledge, &mut |item| {
            run.add(self.assessor, item)
        });
        if self.options.lists_skipped
            && is_whole
            && run.is_blank()
            && input.file_name() != "Chart.yaml"
        {
            run.add(self.assessor, Item::Notice(format!("skipped: {}", input.name)));
        }
        run
    }
}

/// Returns a parallel iterator that hands inputs to the threads one at a time, because their cost
/// varies too much for larger batches.
pub fn one_by_one<T: Sync>(inputs: &[T]) -> impl IndexedParallelIterator<Item = &T> {
    inputs.par_iter().with_max_len(1)
}
