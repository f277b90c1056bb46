//! Builds the report's table of add-ons, and merges the findings of each installation into one.

use std::collections::{BTreeMap, HashSet};

use super::{Finding, Sameness, Tally};
use crate::contract::{Confidence, Observation};
use crate::judge::{Level, TargetResult};
use crate::source::Gap;
use crate::text::printable;

/// One version of one add-on, wherever it is installed.
pub struct Installed {
    pub name: String,
    /// The installed version, or `None` if it is unknown.
    pub version: Option<String>,
    /// The Kubernetes releases that this version supports, if its maintainers list them.
    pub range: Option<String>,
    /// For each target, the version to run: the installed version if it is good enough, or else the
    /// version to move to, if there is any.
    pub needs: Vec<Option<String>>,
    /// For each target, whether the add-on's maintainers have not said if this version supports
    /// that release. There is then no finding, but no assurance either.
    pub has_no_data: Vec<bool>,
}

impl Finding {
    /// The installed version of the add-on that this finding is about.
    fn version(&self) -> Option<&str> {
        self.fact.addon_version.as_deref()
    }
}

/// The names of the operators that were seen, and that no rule knows.
pub(super) fn unknown(tally: &Tally) -> Vec<String> {
    let names = tally.observed.iter().filter_map(|(seen, _)| match seen {
        Observation::UnknownAddon(name) => Some(name.clone()),
        _ => None,
    });
    names.collect()
}

/// Whether the add-on's version matters: some known version does not support some target.
fn does_version_matter(finding: &Finding) -> bool {
    let versions = finding.addon.as_ref().map_or(&[][..], |addon| &addon.versions);
    let targets = finding.results.iter().map(|result| &result.target);
    let mut releases =
        targets.filter(|target| target.product.is_none()).map(|target| target.release);
    versions.is_empty() || releases.any(|release| versions.iter().any(|row| !row.covers(release)))
}

/// Returns the table of the add-ons in a tally. If an add-on's version matters and is unknown, this
/// lists it as not judged.
pub(super) fn table(tally: &mut Tally) -> Vec<Installed> {
    let installations = || tally.findings.iter().filter(|finding| finding.is_addon());
    // Prefer findings that have a version. For example, a Helm release may name only a range while
    // its Pods give the version, or an image may be tagged `latest` while its label gives the
    // version.
    let versioned = installations().filter(|finding| !finding.minor_version().is_empty());
    let versioned: HashSet<_> =
        versioned.map(|finding| (finding.rule_id(), finding.folder())).collect();
    let (mut by_minor, mut unjudged) = (BTreeMap::<_, Vec<&Finding>>::new(), Vec::new());
    for finding in installations() {
        let minor = finding.minor_version();
        if minor.is_empty() && versioned.contains(&(finding.rule_id(), finding.folder())) {
            continue;
        }
        if minor.is_empty() && does_version_matter(finding) {
            unjudged.push(finding.location.source().cloned());
        }
        by_minor.entry((finding.rule_id(), minor)).or_default().push(finding);
    }
    let representatives = by_minor
        .into_values()
        .filter_map(|same| same.into_iter().max_by_key(|finding| rank(finding)));
    let table = representatives.filter_map(installed).collect();
    unjudged.into_iter().for_each(|source| tally.gap(Gap::ADDON_VERSION, source));
    table
}

fn installed(finding: &Finding) -> Option<Installed> {
    let (addon, version) = (finding.addon.as_ref()?, finding.version());
    let shown = |version: &str| printable(version).into_owned();
    let needs = |result: &TargetResult| match result.level {
        Level::Ok | Level::Note => version.map(shown),
        _ => Some(shown(&addon.best(version?, None, &[result.target.release])?.name)),
    };
    let row = version.and_then(|version| addon.row(version)).filter(|row| row.has_range());
    let has_no_data = |result: &TargetResult| match result.level {
        Level::Ok => !version.is_some_and(|version| addon.has_data_for(version)),
        level => level == Level::Note,
    };
    Some(Installed {
        name: addon.rule.clone(),
        version: version.map(shown),
        range: row.map(ToString::to_string),
        has_no_data: finding.results.iter().map(has_no_data).collect(),
        needs: finding.results.iter().map(needs).collect(),
    })
}

/// Ranks the findings of one installation, to choose the finding that represents it. The most
/// severe and most certain finding wins. A finding in the add-on's workload beats a finding in a
/// Pod that only has its sidecar.
fn rank(finding: &Finding) -> impl Ord {
    let name = &*finding.fact.rule.name;
    let is_addon_workload =
        finding.object.name.contains(name) || finding.object.namespace.contains(name);
    let is_certain = finding.fact.confidence == Confidence::Certain;
    (
        finding.level(),
        is_certain,
        finding.version().map(str::len),
        is_addon_workload,
        std::cmp::Reverse(finding.order()),
    )
}

/// Merges the findings of each installation into one. An installation is one minor version in one
/// namespace and one folder.
pub(super) fn fold(findings: &mut Vec<Finding>) {
    let mut addons: Vec<_> = findings.extract_if(.., |finding| finding.is_addon()).collect();
    // Handle workloads first. An object that only declares the add-on, such as a HelmRelease, may
    // be in another namespace, and can then join a workload's installation.
    addons.sort_by(|a, b| (b.cause.is_in_pod(), rank(b)).cmp(&(a.cause.is_in_pod(), rank(a))));
    let mut by_minor = BTreeMap::<_, Vec<Finding>>::new();
    for mut finding in addons {
        let spans_cluster = finding.addon.as_ref().is_some_and(|addon| addon.has_sidecars);
        let installations = by_minor.entry(finding.key(Sameness::Installation)).or_default();
        let same_namespace =
            installations.iter().position(|kept| kept.object.namespace == finding.object.namespace);
        let anywhere = installations.iter().position(|kept| {
            spans_cluster || (kept.cause.is_in_pod() && !finding.cause.is_in_pod())
        });
        match same_namespace.or(anywhere).map(|at| &mut installations[at]) {
            Some(kept) => {
                if finding.level() > kept.level() {
                    std::mem::swap(kept, &mut finding);
                }
                kept.repeats += finding.count();
            }
            None => installations.push(finding),
        }
    }
    findings.extend(by_minor.into_values().flatten());
}
