//! Runs `helm template` on one chart with one set of values, for each target.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use foghorn_versions::Version;

use super::capabilities::Questions;
use super::stage::{Stage, Subchart};
use super::{Chart, Install, dependencies};
use crate::fetch::Remote;
use crate::judge::Target;
use crate::process::Failure;
use crate::source::checkout::CheckoutKind;
use crate::source::paths::opening;
use crate::source::renderer::{self, Explanation};
use crate::source::rendering::DownloadedChart;
use crate::source::saved_outputs::Request;
use crate::source::{Gap, Item, Located, Renderer, Source, builtin_apis};
use crate::syntax::Json;
use crate::threads::lock;

pub const COMMAND: &str = "helm template";

/// What helm wrote for the targets in these positions.
pub struct Output {
    pub bytes: Vec<u8>,
    pub targets: Vec<usize>,
    pub is_exact: bool,
}

#[derive(Default)]
pub struct Outcome {
    /// Each distinct output.
    pub outputs: Vec<Output>,
    /// What was not rendered, and why.
    pub items: Vec<Item<'static>>,
    pub charts: Vec<DownloadedChart>,
    pub(super) subcharts: Vec<Subchart>,
    pub(super) chart: Option<Chart>,
}

/// One install on its stage.
struct Helm<'h> {
    chart: &'h Chart,
    install: &'h Install,
    stage: &'h Stage,
    renderer: &'h Renderer<'h>,
    /// The stage's digest before any rendering. None if its outputs must not be saved.
    digest: Option<String>,
    questions: Questions,
    is_foreign: bool,
    /// Whether the chart is told the release's name and namespace.
    is_named: bool,
}

/// The latest target at which helm was run, and how that went.
struct Attempt {
    minor: u16,
    versions: BTreeSet<String>,
    has_failed: bool,
    /// Whether helm ran past the time limit, as it would at the other targets.
    is_stuck: bool,
    /// Whether another release gave the same output, which proves that the version is not in it.
    hides_version: bool,
}

/// Renders an install. `needs_name` says that patches will look for its objects by their real names.
pub fn outcome(install: &Install, needs_name: bool, renderer: &Renderer) -> Outcome {
    let declared_at = install.source.as_ref().map(Source::as_written);
    let at_release = |gap: &Gap| Item::Unjudged(gap.clone(), declared_at.clone());
    let failed = |gap| Outcome { items: vec![at_release(&gap)], ..Outcome::default() };
    let folder = match install.chart.clone().and_then(|folder| on_trial(folder, renderer)) {
        Ok(folder) => folder,
        Err(gap) => return failed(gap),
    };
    let Some(chart) = Chart::at(&folder) else {
        return failed(Gap::CHART.because("its folder has no Chart.yaml"));
    };
    let is_foreign = folder.checkout.is_foreign();
    let at_chart = |gap| match is_foreign {
        true => at_release(&gap),
        false => Item::unjudged(gap, opening(&chart.recipe())),
    };
    let mut all =
        Outcome { items: install.gaps.iter().map(at_release).collect(), ..Outcome::default() };
    let failures = match Stage::new(&folder, install, renderer) {
        Ok(stage) => {
            // Baselines know the objects of a chart in the tree by Helm's default release name.
            let is_named = is_foreign || needs_name;
            let questions = Questions::of(&stage.templates, install, stage.has_packed_charts);
            let helm = Helm {
                chart: &chart,
                install,
                stage: &stage,
                renderer,
                digest: (!install.has_secret_values).then(|| stage.digest()),
                questions,
                is_foreign,
                is_named,
            };
            let failures = helm.render_each(&mut all.outputs);
            let outside = stage.outside.iter().filter(|path| chart.renders(path, path.is_dir()));
            all.items.extend(outside.map(|path| match is_foreign {
                true => at_release(&Gap::OUTSIDE),
                false => Item::unjudged(Gap::OUTSIDE, opening(path)),
            }));
            all.items.extend(stage.gaps.into_iter().map(at_chart));
            all.subcharts = stage.downloaded;
            failures
        }
        Err(error) => vec![(format!("it cannot be copied: {error:#}").into(), None)],
    };
    if let Some((cause, _)) = failures.first() {
        let gaps = match all.outputs.is_empty() {
            true => vec![Gap::CHART],
            false => (failures.iter())
                .filter_map(|(_, target)| Some(Gap::CHART_AT_RELEASE.at(target.as_ref()?.release)))
                .collect(),
        };
        let explained = |gap: Gap| if is_foreign { gap.because(&cause.cause()) } else { gap };
        all.items.extend(gaps.into_iter().map(explained).map(at_chart));
        all.items
            .extend((!is_foreign).then(|| renderer::not_rendered(&chart.folder, COMMAND, cause)));
    }
    if is_foreign {
        all.subcharts.clear();
    }
    let is_rendered = |subchart: &&Subchart| {
        let path = format!("/charts/{}/", subchart.name);
        all.outputs.iter().any(|it| memchr::memmem::find(&it.bytes, path.as_bytes()).is_some())
    };
    let targets = Vec::from_iter(all.outputs.iter().flat_map(|output| output.targets.clone()));
    let described = |chart, source| downloaded(chart, source, &targets, install.is_exact());
    let inner = all.subcharts.iter().filter(is_rendered).filter_map(|subchart| {
        let mut chart = described(&subchart.chart, &subchart.declared_at)?;
        // Helm holds only the outermost chart to its `kubeVersion`.
        chart.metadata.take("kubeVersion");
        Some(chart)
    });
    let outer = declared_at.as_ref().and_then(|source| described(&folder, source));
    all.charts = inner.chain(outer).collect();
    Outcome { chart: Some(chart), ..all }
}

/// The chart's folder, or that of another version if the renderer is trying one.
fn on_trial(folder: Located, renderer: &Renderer) -> Result<Located, Gap> {
    match (&folder.checkout.kind, &renderer.trial) {
        (CheckoutKind::Download { remote, .. }, Some((replaced, _))) if remote == *replaced => {
            Ok(renderer.download(Some(remote.clone()), Gap::REMOTE_CHART)?.into_chart())
        }
        _ => Ok(folder),
    }
}

fn downloaded(
    chart: &Located,
    declared_at: &Source,
    targets: &[usize],
    is_exact: bool,
) -> Option<DownloadedChart> {
    let CheckoutKind::Download { remote, version } = &chart.checkout.kind else { return None };
    let mut all = dependencies::read(chart, "Chart.yaml");
    // In git, a chart's versions are often placeholders that its release process fills in.
    let is_packaged = !matches!(remote, Remote::Git { .. });
    let keys = ["name", "sources", "home", "kubeVersion"].into_iter();
    let keys = keys.chain(["version", "appVersion"].into_iter().filter(|_| is_packaged));
    let mut metadata = Json::of(keys.map(|key| (key, all.take(key))));
    metadata.drop_nulls();
    // A tag such as `latest`, or a digest, does not tell the version.
    let version = Some(&**version).filter(|text| Version::parse(text).is_some());
    let version = version.unwrap_or(metadata.text("version")).into();
    Some(DownloadedChart {
        remote: remote.clone(),
        version,
        declared_at: declared_at.clone(),
        kube_version: metadata.text("kubeVersion").into(),
        metadata,
        targets: targets.into(),
        is_exact,
    })
}

/// Whether Helm and Kubernetes would take a text as the name of a release or a namespace.
fn is_valid_name(name: &str) -> bool {
    let is_word = |word: &str| {
        word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
            && word.starts_with(|c| c != '-')
            && !word.ends_with('-')
    };
    name.len() <= 53 && name.split('.').all(is_word)
}

impl<'h> Helm<'h> {
    /// Adds each distinct output, and returns why there is none at the other targets.
    fn render_each(&self, outputs: &mut Vec<Output>) -> Vec<(Explanation, Option<Target>)> {
        let targets = self.renderer.targets;
        // Other products' targets come last, and go with the newest release of Kubernetes.
        let releases = targets.iter().filter(|target| target.product.is_none()).count();
        let (varies, last) = (self.questions.are_asked(), releases.saturating_sub(1));
        let mut failures = Vec::<(Explanation, _)>::new();
        let mut previous: Option<Attempt> = None;
        let release_use = LazyCell::new(|| self.questions.release_use());
        for at in if varies { 0 } else { last }..=last {
            let target = targets.get(at).filter(|target| target.product.is_none());
            let positions =
                if varies { at } else { 0 }..if at == last { targets.len() } else { at + 1 };
            let versions = self.api_versions(target);
            let minor = target.map_or(0, |target| target.release.minor);
            let is_repeat = |earlier: &Attempt| {
                earlier.is_stuck
                    || release_use.as_ref().is_some_and(|chart| {
                        let output = outputs.last().filter(|_| !earlier.has_failed);
                        let prints =
                            output.is_some_and(|it| chart.may_print(earlier.minor, &it.bytes));
                        (earlier.hides_version || !prints)
                            && !chart.may_tell_apart([
                                (earlier.minor, &earlier.versions),
                                (minor, &versions),
                            ])
                    })
            };
            if let Some(earlier) = previous.as_ref().filter(|earlier| is_repeat(earlier)) {
                match (failures.last().filter(|_| earlier.has_failed), outputs.last_mut()) {
                    (Some((cause, _)), _) => failures.push((cause.clone(), target.cloned())),
                    (None, known) => {
                        known.into_iter().for_each(|it| it.targets.extend(positions.clone()))
                    }
                }
                continue;
            }
            let outcome = self.render(target, &versions, varies);
            let mut attempt = Attempt {
                minor,
                versions,
                has_failed: outcome.is_err(),
                is_stuck: matches!(outcome, Err(Failure::TooSlow(_))),
                hides_version: false,
            };
            match (outcome, outputs.last_mut()) {
                (Ok((bytes, _)), Some(known)) if known.bytes == bytes => {
                    attempt.hides_version = previous.is_some_and(|earlier| earlier.minor != minor);
                    known.targets.extend(positions)
                }
                (Ok((bytes, is_exact)), _) => {
                    let is_exact = is_exact && self.install.is_exact();
                    outputs.push(Output { bytes, targets: positions.collect(), is_exact })
                }
                (Err(failure), _) => failures
                    .push((renderer::explain("helm", &failure, self.files()), target.cloned())),
            }
            previous = Some(attempt);
        }
        failures
    }

    /// Each file of the chart, with the end of the path by which helm's messages name it.
    fn files(&self) -> impl Iterator<Item = (String, &'h Path)> {
        let chart = self.chart;
        chart.files.iter().filter_map(|file| {
            Some((format!("/{}", file.strip_prefix(&chart.folder).ok()?.to_str()?), &**file))
        })
    }

    /// The APIs that the chart is told of at a target.
    fn api_versions(&self, target: Option<&Target>) -> BTreeSet<String> {
        let Renderer { set, served_apis, .. } = self.renderer;
        let served = target.map(|target| {
            served_apis.get(target.to_string(), || builtin_apis::served(set, target))
        });
        let mut versions = served.unwrap_or_default();
        versions.extend(self.install.api_versions.iter().cloned());
        if self.install.asks_cluster {
            versions.extend(self.questions.answers(&lock(self.renderer.custom_apis)));
        }
        versions
    }

    /// The output for a target, and whether the chart saw exactly that target's API versions.
    fn render(
        &self,
        target: Option<&Target>,
        versions: &BTreeSet<String>,
        varies: bool,
    ) -> Result<(Vec<u8>, bool), Failure> {
        let failure = match self.run(target, versions, varies) {
            Ok(bytes) => return Ok((bytes, true)),
            Err(failure) => failure,
        };
        let message = failure.private_message();
        let guess = if message.contains("Capabilities") {
            // Some charts cannot use the stand-in for `.Capabilities`. With Helm's own they see API
            // versions that the target lacks.
            self.run(target, versions, false).ok()
        } else if message.contains("execution error") {
            // A chart may refuse to render unless the cluster has some custom resource.
            let wanted = self.questions.asked_in(message);
            let more = (!wanted.is_empty()).then(|| versions | &wanted);
            more.and_then(|versions| self.run(target, &versions, varies).ok())
        } else {
            None
        };
        guess.map(|bytes| (bytes, false)).ok_or(failure)
    }

    fn run(
        &self,
        target: Option<&Target>,
        versions: &BTreeSet<String>,
        hides_other_versions: bool,
    ) -> Result<Vec<u8>, Failure> {
        let (Self { install, stage, .. }, mut helm) = (self, Command::new("helm"));
        let named =
            |name: &'h String| Some(name).filter(|name| self.is_named && is_valid_name(name));
        helm.arg("template").args(named(&install.name));
        helm.args(named(&install.namespace).map(|name| format!("--namespace={name}")));
        helm.args((!install.skips_crds).then_some("--include-crds"));
        // Users cannot change the tests of a downloaded chart, and an upgrade does not run them.
        helm.args(self.is_foreign.then_some("--skip-tests"));
        if install.kube_version.trim_start_matches('v').starts_with("1.") {
            helm.arg(format!("--kube-version={}", install.kube_version));
        } else if let Some(target) = target {
            helm.arg(format!("--kube-version={}.{}", target.release, target.patch.unwrap_or(0)));
        }
        helm.args(versions.iter().map(|version| format!("--api-versions={version}")));
        let count = Some(versions.len())
            .filter(|count| hides_other_versions && target.is_some() && *count > 0);
        let is_unchanged = || self.digest == Some(stage.digest());
        let file_names =
            || self.files().map(|(name, _)| name).chain(self.questions.file_names()).collect();
        let request = self.digest.as_ref().map(|digest| Request {
            inputs: format!("{:?}", (digest, count, Vec::from_iter(helm.get_args()))),
            is_unchanged: &is_unchanged,
            file_names: &file_names,
        });
        self.renderer.render(request, || {
            // A schema can refer to others on the network, and a packed subchart's cannot be left out.
            if stage.has_packed_charts && can_skip_schemas(self.renderer) {
                helm.arg("--skip-schema-validation");
            }
            stage.add_to(&mut helm, count).map_err(Failure::CannotRun)?;
            self.renderer.run(helm)
        })
    }
}

/// Whether helm is 3.16 or later.
fn can_skip_schemas(renderer: &Renderer) -> bool {
    static ANSWER: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    *ANSWER.get_or_init(|| {
        let mut helm = Command::new("helm");
        helm.args(["template", "--skip-schema-validation", "--help"]);
        renderer.run(helm).is_ok()
    })
}
