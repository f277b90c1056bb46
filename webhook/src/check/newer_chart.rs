//! Looks for a newer version of a downloaded chart that no longer has the findings.

use std::collections::{BTreeMap, BTreeSet};

use foghorn_versions::Constraint;

use super::context::Context;
use crate::assess::{Assessor, Finding, ImageSource, Run, Verdict};
use crate::fetch::Published;
use crate::source::{DownloadedChart, Modules, Renderer, Renderings};
use crate::text::counted;

/// The maximum number of newer versions of one chart that are rendered.
const MOST_TRIES: usize = 8;

/// The result of trying one version of a chart at the target release.
enum Trial {
    /// The version rendered. These are the rules whose findings still keep the target from being
    /// ready.
    Rendered(BTreeSet<String>),
    /// The chart's `kubeVersion` range ends before the target.
    TooOld,
    /// The version cannot be downloaded or rendered, or it requires a later Kubernetes release.
    Unusable,
}

impl Trial {
    fn rules(&self) -> Option<&BTreeSet<String>> {
        if let Self::Rendered(rules) = self { Some(rules) } else { None }
    }
}

fn is_from(finding: &Finding, chart: &DownloadedChart) -> bool {
    finding.location().source().is_some_and(|source| source.as_written() == chart.declared_at)
}

/// Returns whether to look for a newer chart version because of this finding. Findings about image
/// contents are left out, because registries limit the number of requests.
fn is_compared(finding: &Finding, chart: &DownloadedChart) -> bool {
    is_from(finding, chart) && !finding.fact().rule.requires_images()
}

fn blocking_rules(run: &Run, chart: &DownloadedChart, target: usize) -> BTreeSet<String> {
    let blocks = |finding: &&Finding| {
        is_compared(finding, chart) && Verdict::of(&finding.results()[target]) != Verdict::Ready
    };
    run.findings().iter().filter(blocks).map(|finding| finding.rule_id().into()).collect()
}

struct Search<'s> {
    context: &'s Context<'s>,
    chart: &'s DownloadedChart,
    /// The index of the target at which versions are compared.
    target: usize,
    render: &'s dyn Fn(&Renderer) -> Renderings,
    /// The newer versions, oldest first.
    versions: Vec<Published>,
    /// The results so far, by index into `versions`.
    tried: BTreeMap<usize, Trial>,
}

/// Adds advice to each finding that comes from a downloaded chart: the chart's name, and a newer
/// version that does not have the finding. `render` must render the same Helm release again.
pub fn advise(
    run: &mut Run,
    chart: &DownloadedChart,
    context: &Context,
    render: &dyn Fn(&Renderer) -> Renderings,
) {
    let is_blocking = |finding: &&Finding| {
        is_compared(finding, chart) && Verdict::of(finding.due()) != Verdict::Ready
    };
    let target = run.findings().iter().filter(is_blocking).map(Finding::due_index).max();
    let better = target.zip(context.renderer.downloads).map(|(target, downloads)| {
        let mut versions = downloads.newer_versions(&chart.remote, &chart.version);
        versions.retain(|version| allows(&version.kube_version, context, target));
        let mut search =
            Search { context, chart, target, render, versions, tried: BTreeMap::new() };
        let is_addon = run.findings().iter().filter(is_blocking).any(Finding::is_addon);
        search.run(&blocking_rules(run, chart, target), is_addon);
        search
    });
    let name = chart.metadata.text("name");
    let origin = format!("It comes from the chart {}.", [name, &chart.version].join(" ").trim());
    run.map_findings(|mut finding| {
        if is_from(&finding, chart) {
            finding.advise(&origin);
            let search = better.as_ref().filter(|_| is_compared(&finding, chart));
            if let Some(advice) = search.and_then(|search| search.advice(&finding)) {
                finding.advise(&advice);
            }
        }
        Some(finding)
    });
}

/// Whether a chart's `kubeVersion` allows a target.
fn allows(kube_version: &str, context: &Context, target: usize) -> bool {
    let target = &context.renderer.targets[target];
    kube_version.is_empty()
        || target.product.is_some()
        || Constraint::parse(kube_version)
            .is_some_and(|constraint| constraint.allows(target.release.minor))
}

impl Search<'_> {
    /// Searches for the oldest version without the findings. It tries the newest version first, and
    /// then bisects.
    fn run(&mut self, rules: &BTreeSet<String>, is_addon: bool) {
        let Some(newest) = self.versions.len().checked_sub(1) else { return };
        // If the newest version still has a rule's finding, older ones are assumed to have it too.
        // That does not hold for an add-on's support range: the newest version may have dropped
        // support for the target release while an older one supports it.
        let lasting =
            self.try_version(newest).rules().filter(|_| !is_addon).cloned().unwrap_or_default();
        let mendable = rules - &lasting;
        let mut untried = 0..if mendable.is_empty() { 0 } else { newest };
        while !untried.is_empty() && self.tried.len() < MOST_TRIES {
            // With few versions left, trying each in order finds the oldest for certain.
            let is_short = untried.len() <= MOST_TRIES - self.tried.len();
            let at = if is_short { untried.start } else { untried.start.midpoint(untried.end) };
            let trial = self.try_version(at);
            let is_good = trial.rules().is_some_and(|found| found.is_subset(&lasting));
            // If a version cannot be rendered, its values have probably changed format, and later
            // versions will fail too. So the search continues among older versions.
            let is_too_old = matches!(trial, Trial::TooOld)
                || trial.rules().is_some_and(|found| !found.is_disjoint(&mendable));
            match !is_good && (is_short || is_too_old) {
                true => untried.start = at + 1,
                false => untried.end = at,
            }
        }
    }

    fn try_version(&mut self, at: usize) -> &Trial {
        let Self { context, chart, target, .. } = *self;
        let trial = chart.remote.at_version(&self.versions[at].version).and_then(|other| {
            let renderer = Renderer { trial: Some((&chart.remote, other)), ..context.renderer };
            let mut renderings = (self.render)(&renderer);
            let tried =
                renderings.charts.iter().find(|tried| tried.declared_at == chart.declared_at)?;
            if !allows(&tried.kube_version, context, target) {
                let range = Constraint::parse(&tried.kube_version)?;
                let mut earlier = 0..context.renderer.targets[target].release.minor;
                return earlier.any(|minor| range.allows(minor)).then_some(Trial::TooOld);
            }
            let is_rendered = tried.targets.contains(&target)
                && renderings.outputs.iter().any(|output| output.targets.contains(&target));
            is_rendered.then(|| {
                let assessor = &Assessor { images: ImageSource::None, ..*context.assessor };
                let modules = Modules::new(renderer.selection.boundary.clone());
                let without_images = Context { assessor, renderer, modules, ..*context };
                Trial::Rendered(blocking_rules(
                    &without_images.check_renderings(&mut renderings),
                    chart,
                    target,
                ))
            })
        });
        self.tried.entry(at).or_insert(trial.unwrap_or(Trial::Unusable))
    }

    /// Returns a sentence that recommends a version. It prefers the oldest version with no blocking
    /// findings, then the oldest without this finding. If every version has the finding, it says
    /// so.
    fn advice(&self, finding: &Finding) -> Option<String> {
        if Verdict::of(&finding.results()[self.target]) == Verdict::Ready {
            return None;
        }
        let usable = self.tried.iter().filter_map(|(at, trial)| Some((*at, trial.rules()?)));
        let without = usable.filter(|(_, rules)| !rules.contains(finding.rule_id()));
        let Some((at, rules)) = without.min_by_key(|(at, rules)| (!rules.is_empty(), *at)) else {
            let (newest, trial) = self.tried.last_key_value()?;
            let version = &self.versions[*newest].version;
            return trial.rules().map(|_| format!("Version {version} of the chart, the newest that was tried, still has this finding."));
        };
        let (version, target) =
            (&self.versions[at].version, &self.context.renderer.targets[self.target]);
        let outcome = if rules.is_empty() { "clean" } else { "without this finding" };
        let tries = counted(self.tried.len(), "newer version");
        Some(format!(
            "Version {version} of the chart renders {outcome} at {target}, and is the oldest that does among the {tries} tried."
        ))
    }
}
