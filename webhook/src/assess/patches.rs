//! Works out which patch of each target to go to, from the known faults that the checked objects
//! are exposed to.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Assessor, Finding};
use crate::contract::Rule;
use crate::judge::Target;

/// How many of the objects that are exposed to a fault are named.
const NAMED: usize = 100;

/// The advice on which patch of one target to use. This is an item of the JSON key `patches`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PatchAdvice {
    pub target: String,
    /// The oldest patch in which every fault below is fixed.
    pub minimum: String,
    /// Whether the target names a patch that is at least the minimum.
    pub is_met: bool,
    pub newest: Option<NewestPatch>,
    /// The faults, with the fault that is fixed last coming first.
    pub faults: Vec<Exposure>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct NewestPatch {
    pub version: String,
    pub released: String,
}

/// A known fault that some patch of a target fixes, and the objects that are exposed to it in
/// earlier patches.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Exposure {
    pub rule: String,
    pub summary: String,
    pub fixed_in: String,
    /// How many objects of each kind are exposed to the fault. It is empty if the fault affects
    /// every cluster, whatever objects it has.
    pub kinds: BTreeMap<String, usize>,
    /// The names of the first of those objects.
    pub objects: Vec<String>,
}

impl Exposure {
    fn new(rule: &Rule, fixed_in: String, findings: &[&Finding]) -> Self {
        let objects = findings.iter().map(|finding| {
            let file = finding.location.source().map(|source| &source.file);
            let name = Some(finding.object.to_string()).filter(|name| !name.is_empty());
            (name.or(file.cloned()).unwrap_or_default(), &finding.object.kind)
        });
        let objects = BTreeSet::from_iter(objects);
        let mut kinds = BTreeMap::new();
        for (_, kind) in &objects {
            *kinds.entry(kind.to_string()).or_default() += 1;
        }
        let objects = objects.into_iter().take(NAMED).map(|(name, _)| name).collect();
        Self { rule: rule.id.clone(), summary: rule.summary.clone(), fixed_in, kinds, objects }
    }
}

fn advice(
    assessor: &Assessor,
    findings: &[Finding],
    (position, target): (usize, &Target),
) -> Option<PatchAdvice> {
    let mut faults = BTreeMap::<(u16, &str), (&Rule, Vec<&Finding>)>::new();
    for finding in findings.iter().filter(|finding| finding.raises_minimum_patch()) {
        let rule = &*finding.fact.rule;
        if let Some(patch) = finding.results[position].fixed_in_patch {
            faults.entry((patch, &rule.id)).or_insert((rule, Vec::new())).1.push(finding);
        }
    }
    for rule in assessor.set.rules().filter(|rule| rule.affects_everyone()) {
        let result =
            rule.timeline.as_ref().map(|life| assessor.judge.fault_result(rule, life, target));
        let patch = result.and_then(|result| result.fixed_in_patch);
        faults.extend(patch.map(|patch| ((patch, &*rule.id), (rule, Vec::new()))));
    }
    let mut known = assessor.set.knowledge.patches.iter().filter(|_| target.product.is_none());
    let newest = known.find(|(version, _)| version.release == target.release);
    let minimum = faults.keys().next_back().map(|(patch, _)| *patch).or(newest.map(|_| 0))?;
    let version = |patch: u16| format!("{}.{patch}", target.release);
    let mut faults = Vec::from_iter(faults);
    // Among the faults that one patch fixes, list those that name the user's objects first.
    faults
        .sort_by_key(|((patch, _), (_, exposed))| (std::cmp::Reverse(*patch), exposed.is_empty()));
    let exposure = |((patch, _), (rule, exposed)): (_, (_, Vec<_>))| {
        Exposure::new(rule, version(patch), &exposed)
    };
    Some(PatchAdvice {
        target: target.to_string(),
        minimum: version(minimum),
        is_met: target.patch.is_some_and(|patch| patch >= minimum),
        newest: newest.map(|(version, released)| NewestPatch {
            version: version.to_string(),
            released: released.to_string(),
        }),
        faults: faults.into_iter().map(exposure).collect(),
    })
}

/// Returns the advice for each target that has a known patch or fault.
pub(super) fn advise(assessor: &Assessor, findings: &[Finding]) -> Vec<PatchAdvice> {
    let targets = assessor.judge.targets.iter().enumerate();
    targets.filter_map(|target| advice(assessor, findings, target)).collect()
}
