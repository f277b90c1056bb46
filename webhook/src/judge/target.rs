//! A target release, and the feature gates that are on in it.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::{Features, Mode, Upgrade};
use crate::contract::{Gate, Release, Stage, Start, Timeline, Version};

/// The version and settings of a live cluster.
#[derive(Clone, Debug, PartialEq)]
pub struct ClusterFacts {
    pub version: Version,
    /// The API server's address, which may show the platform.
    pub server: String,
    /// The feature gates and API versions that are enabled, whether explicitly or by default.
    pub on: BTreeSet<String>,
    /// The feature gates that are known to have been enabled explicitly.
    pub set: BTreeSet<String>,
    /// A sample of Nodes, from which the admission server detects the platform. An audit lists all
    /// Nodes instead.
    pub nodes: NodeSample,
}

/// Some of a cluster's Nodes as JSON, without the fields that change while a node runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeSample {
    pub nodes: Vec<String>,
    pub has_more: bool,
}

impl ClusterFacts {
    /// Returns whether a gate was enabled explicitly, in which case it stays on through an upgrade.
    /// A gate that is on only by default follows the default of each later release.
    fn has_chosen(&self, gate: &Gate, timeline: &Timeline) -> bool {
        let gate_now = || {
            timeline
                .milestones
                .iter()
                .rfind(|step| {
                    step.start.is_reached_at(self.version.release, self.version.patch)
                        && step.stage != Stage::Changed
                })?
                .gate
                .as_ref()
        };
        self.set.contains(&gate.name)
            || (self.on.contains(&gate.name)
                && gate_now().is_some_and(|now| now.name == gate.name && !now.default_on))
    }
}

/// A release that the user plans to upgrade to.
#[derive(Clone, Debug)]
pub struct Target {
    /// The product that the release belongs to, such as `istio`. None means Kubernetes.
    pub product: Option<String>,
    pub release: Release,
    /// The patch number. None means the newest patch of the release.
    pub patch: Option<u16>,
    /// The release at which this upgrade step starts. Behaviour changes after it are reported as
    /// notes.
    pub from: Release,
    /// The release that runs now, if the cluster or the user has said.
    pub current: Option<Release>,
    pub mode: Mode,
    pub features: Arc<Features>,
    /// The live cluster, if there is one. Its enabled gates apply to any gate that `features` does
    /// not set.
    pub cluster: Option<Arc<ClusterFacts>>,
    pub upgrade: Arc<Upgrade>,
}

impl Target {
    /// Creates a target with default feature gates, to be reached from the previous minor release.
    pub fn new(product: Option<String>, release: Release) -> Self {
        Self {
            product,
            release,
            from: release.previous(),
            current: None,
            mode: Mode::Enforce,
            features: Arc::default(),
            cluster: None,
            patch: None,
            upgrade: Arc::default(),
        }
    }

    /// Creates a target from a version, which may include a patch number.
    pub fn at(product: Option<String>, version: &Version) -> Self {
        Self { patch: version.patch, ..Self::new(product, version.release) }
    }

    /// Returns whether a milestone is new in this upgrade step, meaning that the previous release
    /// had not reached it.
    pub(super) fn brings(&self, start: Start) -> bool {
        let from = self.upgrade.from.as_ref().filter(|(from, _)| from.release == self.from);
        matches!(start, Start::Date(_))
            || !start.is_reached_at(self.from, from.and_then(|(from, _)| from.patch))
    }

    pub(super) fn has_on(&self, gate: &Gate, timeline: &Timeline) -> bool {
        let in_cluster =
            || self.cluster.as_ref().is_some_and(|cluster| cluster.has_chosen(gate, timeline));
        match self.features.get(&gate.name).or_else(|| self.upgrade.gates.get(&gate.name)) {
            _ if gate.locked => gate.default_on,
            Some(on) => *on,
            None => gate.default_on || in_cluster(),
        }
    }

    /// Returns the feature gates and API versions that are assumed to be explicitly enabled at this
    /// target.
    pub fn assumed<'t>(
        &'t self,
        timelines: impl Iterator<Item = &'t Timeline>,
    ) -> BTreeSet<&'t String> {
        let mut assumed = BTreeSet::from_iter(self.cluster.iter().flat_map(|cluster| &cluster.set));
        for timeline in timelines {
            let is_chosen = |gate: &&Gate| {
                self.cluster.as_ref().is_some_and(|cluster| cluster.has_chosen(gate, timeline))
            };
            assumed.extend(timeline.gates().filter(is_chosen).map(|gate| &gate.name));
        }
        assumed.extend(self.features.keys());
        assumed.retain(|name| self.features.get(*name) != Some(&false));
        assumed
    }

    /// Returns whether the target is a Kubernetes release newer than `knows`, the newest that a
    /// policy has data for.
    pub fn is_beyond(&self, knows: Option<Release>) -> bool {
        self.product.is_none() && knows.is_some_and(|knows| self.release > knows)
    }
}

/// Formats the target as `1.35` or `istio=1.24`.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.product.iter().try_for_each(|product| write!(f, "{product}="))?;
        self.release.fmt(f)
    }
}
