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
use crate::source::explanation::{Explanation, explain};
use crate::source::paths::opening;
use crate::source::renderer;
use crate::source::rendering::DownloadedChart;
use crate::source::saved_outputs::Request;
use crate::source::{Gap, Item, Located, Renderer, Source, builtin_apis};
use crate::syntax::Json;
use crate::threads::lock;

pub const COMMAND: &str = "helm template";

/// One output of helm, with the indexes of the targets that it is valid for.
pub struct Output {
    pub bytes: Vec<u8>,
    pub targets: Vec<usize>,
    pub is_exact: bool,
}

#[derive(Default)]
pub struct Outcome {
    /// The outputs. Targets with identical output share one entry.
    pub outputs: Vec<Output>,
    /// The "not judged" entries and notices to report for anything that could not be rendered.
    pub items: Vec<Item<'static>>,
    pub charts: Vec<DownloadedChart>,
    pub(super) subcharts: Vec<Subchart>,
    pub(super) chart: Option<Chart>,
}

/// Everything that is needed to run helm on a temporary copy of one chart, with one set of values.
struct Helm<'h> {
    chart: &'h Chart,
    install: &'h Install,
    stage: &'h Stage,
    renderer: &'h Renderer<'h>,
    /// The digest of the chart and values before rendering. None if the output must not be cached.
    digest: Option<String>,
    questions: Questions,
    is_foreign: bool,
    /// Whether the release's real name and namespace are passed to helm.
    is_named: bool,
}

/// The most recent run of helm, which may be reused for the next target.
struct Attempt {
    minor: u16,
    versions: BTreeSet<String>,
    has_failed: bool,
    /// Whether helm exceeded the time limit. It is then not run for the remaining targets.
    is_stuck: bool,
    /// Whether two releases gave the same output, which proves that the chart does not print the
    /// version.
    hides_version: bool,
}

/// Renders a chart with its values for every target Kubernetes release. Set `needs_name` if patches
/// will select objects by name, so that helm is given the real release name.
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
    let mut outcome =
        Outcome { items: install.gaps.iter().map(at_release).collect(), ..Outcome::default() };
    let failures = match Stage::new(&folder, install, renderer) {
        Ok(stage) => {
            // A local chart gets Helm's default release name, because stored baselines identify its
            // objects by that name.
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
            let failures = helm.render_each(&mut outcome.outputs);
            let outside = stage.outside.iter().filter(|path| chart.renders(path, path.is_dir()));
            outcome.items.extend(outside.map(|path| match is_foreign {
                true => at_release(&Gap::OUTSIDE),
                false => Item::unjudged(Gap::OUTSIDE, opening(path)),
            }));
            outcome.items.extend(stage.gaps.into_iter().map(at_chart));
            outcome.subcharts = stage.downloaded;
            failures
        }
        Err(error) => vec![(format!("it cannot be copied: {error:#}").into(), None)],
    };
    if let Some((cause, _)) = failures.first() {
        let gaps = match outcome.outputs.is_empty() {
            true => vec![Gap::CHART],
            false => (failures.iter())
                .filter_map(|(_, target)| Some(Gap::CHART_AT_RELEASE.at(target.as_ref()?.release)))
                .collect(),
        };
        let explained = |gap: Gap| if is_foreign { gap.because(&cause.cause()) } else { gap };
        outcome.items.extend(gaps.into_iter().map(explained).map(at_chart));
        outcome
            .items
            .extend((!is_foreign).then(|| renderer::not_rendered(&chart.folder, COMMAND, cause)));
    }
    if is_foreign {
        outcome.subcharts.clear();
    }
    let is_rendered = |subchart: &&Subchart| {
        let path = format!("/charts/{}/", subchart.name);
        outcome
            .outputs
            .iter()
            .any(|output| memchr::memmem::find(&output.bytes, path.as_bytes()).is_some())
    };
    let targets = Vec::from_iter(outcome.outputs.iter().flat_map(|output| output.targets.clone()));
    let described = |chart, source| downloaded(chart, source, &targets, install.is_exact());
    let inner = outcome.subcharts.iter().filter(is_rendered).filter_map(|subchart| {
        let mut chart = described(&subchart.chart, &subchart.declared_at)?;
        // Helm enforces `kubeVersion` only for the outermost chart, so remove it from a subchart's
        // metadata before rules see it.
        chart.metadata.take("kubeVersion");
        Some(chart)
    });
    let outer = declared_at.as_ref().and_then(|source| described(&folder, source));
    outcome.charts = inner.chain(outer).collect();
    Outcome { chart: Some(chart), ..outcome }
}

/// Returns the chart's folder. While a newer version of the chart is being tried, returns that
/// version's folder instead.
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
    let mut chart_yaml = dependencies::read(chart, "Chart.yaml");
    // In a git repository, the version fields are often placeholders that are filled in at release
    // time.
    let is_packaged = !matches!(remote, Remote::Git { .. });
    let keys = ["name", "sources", "home", "kubeVersion"].into_iter();
    let keys = keys.chain(["version", "appVersion"].into_iter().filter(|_| is_packaged));
    let mut metadata = Json::of(keys.map(|key| (key, chart_yaml.take(key))));
    metadata.drop_nulls();
    // If the chart was downloaded by digest, or by a tag such as `latest`, take the version from
    // its Chart.yaml instead.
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

/// Returns whether Helm and Kubernetes would accept this as the name of a release or a namespace.
fn is_valid_name(name: &str) -> bool {
    let is_word = |word: &str| {
        word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
            && word.starts_with(|c| c != '-')
            && !word.ends_with('-')
    };
    name.len() <= 53 && name.split('.').all(is_word)
}

impl<'h> Helm<'h> {
    /// Renders each target and adds the distinct outputs to `outputs`. Returns the failures.
    fn render_each(&self, outputs: &mut Vec<Output>) -> Vec<(Explanation, Option<Target>)> {
        let targets = self.renderer.targets;
        // Targets of other products, such as Istio, come last in the list. They share the output
        // for the newest Kubernetes release.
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
                        let prints = output
                            .is_some_and(|output| chart.may_print(earlier.minor, &output.bytes));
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
                    (None, known) => known
                        .into_iter()
                        .for_each(|output| output.targets.extend(positions.clone())),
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
                (Err(failure), _) => {
                    failures.push((explain("helm", &failure, self.files()), target.cloned()))
                }
            }
            previous = Some(attempt);
        }
        failures
    }

    /// Returns each file of the chart, paired with the path suffix that helm's error messages use
    /// for it.
    fn files(&self) -> impl Iterator<Item = (String, &'h Path)> {
        let chart = self.chart;
        chart.files.iter().filter_map(|file| {
            Some((format!("/{}", file.strip_prefix(&chart.folder).ok()?.to_str()?), &**file))
        })
    }

    /// Returns the API versions to pass to helm for a target.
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

    /// Renders the chart for one target. Returns the output, and whether the chart saw exactly that
    /// target's API versions.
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
            // Some charts fail with Foghorn's replacement for `.Capabilities`. Retry with Helm's,
            // although that lists API versions that the target does not serve.
            self.run(target, versions, false).ok()
        } else if message.contains("execution error") {
            // A chart may refuse to render unless the cluster has some CRD. Retry as if it had.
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
            // A values schema can refer to other schemas on the network. A schema inside a `.tgz`
            // subchart cannot be removed from the copy, so skip validation.
            if stage.has_packed_charts && can_skip_schemas(self.renderer) {
                helm.arg("--skip-schema-validation");
            }
            stage.add_to(&mut helm, count).map_err(Failure::CannotRun)?;
            self.renderer.run(helm)
        })
    }
}

/// Returns whether helm has `--skip-schema-validation`, which was added in 3.16.
fn can_skip_schemas(renderer: &Renderer) -> bool {
    static ANSWER: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    *ANSWER.get_or_init(|| {
        let mut helm = Command::new("helm");
        helm.args(["template", "--skip-schema-validation", "--help"]);
        renderer.run(helm).is_ok()
    })
}
