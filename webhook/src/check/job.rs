//! Renders and checks one chart, kustomization or folder.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::context::{Context, one_by_one};
use super::newer_chart;
use crate::assess::{Finding, Run};
use crate::contract::Evidence;
use crate::source::chart::{self, Chart, Install, Values};
use crate::source::kustomize::{self, Assembly, Build};
use crate::source::paths::{display, opening, real};
use crate::source::tools::Work;
use crate::source::{Checkout, Input, Item, Located, Renderer, Rendering, Renderings, Source};
use crate::subject::Object;
use crate::syntax::split_documents;

pub enum Task<'t> {
    Build(Box<Build>, Assembly),
    Install(Box<Install>),
    /// A chart in the repository that no HelmRelease, Application or helmfile installs.
    Chart(&'t Chart),
    /// Work that needs neither helm nor kustomize, such as reading plain manifests, with the
    /// location of the object that asked for it.
    Other(Work, Source),
}

pub struct Job<'t> {
    pub task: Task<'t>,
    /// The chain of files and jobs that led to this job, written as a path.
    pub trail: PathBuf,
    /// The number of renderings in that chain.
    pub depth: usize,
    /// The `targetNamespace` of the Flux Kustomization, or empty if there is none.
    pub target_namespace: String,
}

impl Job<'_> {
    /// Returns the first file in the job's chain. Jobs with the same root are assumed to deploy to
    /// the same cluster.
    pub fn root(&self) -> PathBuf {
        self.trail.ancestors().nth(self.depth).unwrap_or(&self.trail).into()
    }
}

/// The findings of a job, and the files that it used. Paths are absolute, with links resolved.
#[derive(Default)]
pub struct Done {
    pub run: Run,
    /// Files whose content was checked as part of the rendering, so they need no separate check.
    pub covered: Vec<PathBuf>,
    /// The files of a kustomization that could not be rendered.
    pub failed: Vec<PathBuf>,
    /// Whether that kustomization had patches, images or components, which might have fixed the
    /// findings in those files.
    pub had_patches: bool,
    /// The values files that were passed to a chart.
    pub values: Vec<PathBuf>,
}

impl<'t> Task<'t> {
    /// Downloads everything that the work needs, and returns it as a task that is ready to run.
    pub fn prepare(work: Work, source: &Source, context: &Context) -> Self {
        let renderer = &context.renderer;
        let with_dependencies = |install: &Install| {
            install.chart.iter().for_each(|chart| chart::download_dependencies(chart, renderer))
        };
        match work {
            Work::Build(build) => {
                let assembly = Assembly::of(&build, Some(renderer));
                assembly.charts().for_each(|(_, install)| with_dependencies(install));
                Self::Build(build, assembly)
            }
            Work::Install(mut install) => {
                install.has_secret_values |= !context.options.values.is_empty();
                install.values.extend(context.options.values.iter().cloned().map(Values::File));
                with_dependencies(&install);
                Self::Install(install)
            }
            other => Self::Other(other, source.as_written()),
        }
    }

    /// Returns a hash of the task's inputs. Tasks with the same key give the same findings, so only
    /// one needs to run.
    pub fn key(&self) -> u64 {
        let mut state = DefaultHasher::new();
        match self {
            Self::Build(build, _) => {
                let source = build.source.as_ref().map(Source::as_written);
                let source = source
                    .filter(|_| build.variables.is_some() || build.folder.checkout.is_foreign());
                let changes = build.changes.to_value().to_string();
                build.chart.iter().for_each(|install| hash_install(install, &mut state));
                (real(&build.folder.path), changes, &build.variables, build.is_guess, source)
                    .hash(&mut state)
            }
            Self::Install(install) => hash_install(install, &mut state),
            Self::Chart(chart) => chart.folder.hash(&mut state),
            Self::Other(work, source) => {
                source.hash(&mut state);
                match work {
                    Work::Files(files) => files.iter().for_each(|file| file.path.hash(&mut state)),
                    Work::Generated(json) => json.to_value().to_string().hash(&mut state),
                    Work::Unjudged(gap) => gap.hash(&mut state),
                    Work::Install(_) | Work::Build(_) => {}
                }
            }
        }
        state.finish()
    }

    /// Returns the place to report if the task fails.
    pub fn source(&self) -> Source {
        match self {
            Self::Build(build, _) => build
                .source
                .as_ref()
                .map_or_else(|| Source::file(&display(&build.folder.path)), Source::as_written),
            Self::Install(install) => {
                install.source.as_ref().map(Source::as_written).unwrap_or_default()
            }
            Self::Chart(chart) => opening(&chart.recipe()),
            Self::Other(_, source) => source.clone(),
        }
    }

    pub fn run(&self, context: &Context) -> Done {
        let done = context.guarded(&self.source().file, || match self {
            Self::Build(build, assembly) => check_build(build, assembly, context),
            Self::Install(install) => {
                check_install(install, chart::render(install, &context.renderer), context)
            }
            Self::Chart(chart) => check_chart(chart, context),
            Self::Other(work, source) => {
                Done { run: check_other(work, source, context), ..Done::default() }
            }
        });
        let done = done.unwrap_or_else(|run| Done { run: *run, ..Done::default() });
        context.progress.inc(done.run.objects() as u64);
        done
    }
}

fn hash_install(install: &Install, state: &mut DefaultHasher) {
    let chart = install.chart.as_ref().map(|chart| real(&chart.path));
    let is_named = !install.post_renderers.is_empty()
        || install.chart.iter().any(|chart| chart.checkout.is_foreign());
    let patches =
        Vec::from_iter(install.post_renderers.iter().map(|patch| patch.to_value().to_string()));
    (chart, &install.source, &install.values, &install.api_versions, &install.gaps).hash(state);
    (install.replaces_defaults, install.skips_crds, &install.kube_version).hash(state);
    (is_named.then_some([&install.name, &install.namespace]), patches, install.is_guess).hash(state)
}

/// Points findings at a local chart's templates when the chart's output has gone through kustomize.
///
/// Kustomize drops the comments that say which template produced each object. So the chart is
/// rendered again by itself, and each finding takes its location and baseline fingerprint from the
/// matching finding there.
fn trace_to_chart(
    run: &mut Run,
    install: &Install,
    is_from_chart: &dyn Fn(&Finding) -> bool,
    context: &Context,
) {
    let is_in_tree = install.chart.as_ref().is_ok_and(|chart| !chart.checkout.is_foreign());
    if !is_in_tree || !run.findings().iter().any(is_from_chart) {
        return;
    }
    let alone = Install { post_renderers: Vec::new(), ..install.clone() };
    let alone = context.check_renderings(&mut chart::render(&alone, &context.renderer));
    let mut originals = Vec::from_iter(alone.findings());
    run.map_findings(|finding| {
        let is_same = |original: &&Finding| {
            original.cause() == finding.cause() && original.object().kind == finding.object().kind
        };
        Some(
            match originals
                .iter()
                .position(is_same)
                .filter(|_| is_from_chart(&finding))
                .map(|at| originals.remove(at))
            {
                Some(original) => finding.traced(original.location().clone(), original),
                None => finding,
            },
        )
    });
}

fn values_files(install: &Install) -> impl Iterator<Item = PathBuf> {
    install.values.iter().filter_map(Values::file_in_tree).map(real)
}

fn check_build(build: &Build, assembly: &Assembly, context: &Context) -> Done {
    let render = |renderer: &Renderer| kustomize::render(build, assembly, renderer);
    let mut renderings = render(&context.renderer);
    let has_failed = renderings.outputs.is_empty();
    let mut run = context.check_renderings(&mut renderings);
    renderings
        .charts
        .iter()
        .for_each(|chart| newer_chart::advise(&mut run, chart, context, &render));
    for (_, install) in assembly.charts() {
        let is_from_chart = |finding: &Finding| {
            finding.location().source().map(Source::as_written) == install.source
        };
        trace_to_chart(&mut run, install, &is_from_chart, context);
        run.hide_texts(&install.secrets);
    }
    let values = assembly.charts().flat_map(|(_, install)| values_files(install)).collect();
    let has = |key: &&str| !build.changes.get(key).is_null();
    Done {
        run,
        had_patches: ["patches", "images", "components"].iter().any(has),
        covered: renderings.covered,
        failed: if has_failed { renderings.sources } else { Vec::new() },
        values,
    }
}

fn check_install(install: &Install, mut renderings: Renderings, context: &Context) -> Done {
    let mut run = context.check_renderings(&mut renderings);
    let render = |renderer: &Renderer| chart::render(install, renderer);
    renderings
        .charts
        .iter()
        .for_each(|chart| newer_chart::advise(&mut run, chart, context, &render));
    if !install.post_renderers.is_empty() {
        trace_to_chart(&mut run, install, &|_| true, context);
    }
    if let Some(release) = &install.source {
        run.map_findings(|finding| Some(finding.rendered_for(release)));
    }
    run.hide_texts(&install.secrets);
    Done { run, values: values_files(install).collect(), ..Done::default() }
}

/// Locates the folder of a chart or kustomization that was found in the checked repository.
pub fn in_tree(folder: &Path, context: &Context) -> Located {
    Checkout::of_tree(folder, &context.renderer.selection.boundary).at("")
}

/// Checks a chart with its default values, and again with each file that looks like the values for
/// an environment, such as `values-prod.yaml`.
fn check_chart(chart: &Chart, context: &Context) -> Done {
    let given = &context.options.values;
    let with = |files: &[PathBuf], is_guess| Install {
        values: files.iter().cloned().map(Values::File).collect(),
        is_guess,
        has_secret_values: !given.is_empty(),
        ..Install::new(Ok(in_tree(&chart.folder, context)))
    };
    let environments = chart.environments().filter(|_| given.is_empty());
    let environments = environments.map(|file| with(std::slice::from_ref(file), true));
    let installs = Vec::from_iter([with(given, false)].into_iter().chain(environments));
    let check = |install| {
        let renderings = chart::render(install, &context.renderer);
        (!renderings.outputs.is_empty(), check_install(install, renderings, context))
    };
    let mut attempts: Vec<_> = one_by_one(&installs).map(check).collect();
    // Failures are ignored if any attempt rendered. A chart may require one of those files, and a
    // file may only work together with others.
    match attempts.iter().any(|(is_rendered, _)| *is_rendered) {
        true => attempts.retain(|(is_rendered, _)| *is_rendered),
        false => attempts.truncate(1),
    }
    let (runs, values): (Vec<_>, Vec<_>) =
        attempts.into_iter().map(|(_, done)| (done.run, done.values)).unzip();
    Done { run: Run::of_variants(runs), values: values.concat(), ..Done::default() }
}

fn check_other(work: &Work, source: &Source, context: &Context) -> Run {
    match work {
        Work::Unjudged(gap) => {
            Run::of(context.assessor, [Item::unjudged(gap.clone(), source.clone())])
        }
        Work::Generated(json) => context.check_generated(
            Object::written(json.clone(), Evidence::File, None),
            false,
            source,
        ),
        // Only downloaded files are read here. `Schedule` reads each local file once, because
        // several Flux Kustomizations or Argo CD Applications may deploy the same file.
        Work::Files(files) => {
            let input = Arc::new(Input::foreign(source));
            let foreign = files.iter().filter(|file| file.checkout.is_foreign());
            let texts = Vec::from_iter(foreign.filter_map(|file| std::fs::read(&file.path).ok()));
            let chunks = texts
                .iter()
                .flat_map(|text| split_documents(text))
                .map(|chunk| (input.clone(), chunk));
            let targets = (0..context.renderer.targets.len()).collect();
            context.check_rendering(Rendering { documents: chunks.collect(), targets })
        }
        Work::Install(_) | Work::Build(_) => Run::default(),
    }
}
