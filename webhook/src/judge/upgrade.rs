//! The circumstances of the planned upgrade: the current version, the platform, the feature gates
//! and the nodes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::contract::{Platform, PlatformTimeline, Timeline, Version};

/// Maps the name of a feature gate to whether it is on.
pub type Features = BTreeMap<String, bool>;

/// Where the platform or the current release was learned from. If sources disagree, the variant
/// that is listed first wins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Flag,
    Config,
    /// The suffix of a version that the user gave, such as `-eks-1234`.
    Suffix,
    Cluster,
    Files,
}

#[derive(Clone, Debug, Default)]
pub struct Upgrade {
    /// The version that runs now.
    pub from: Option<(Version, Basis)>,
    pub platform: Option<(Arc<Platform>, Basis)>,
    /// The feature gates that the checked files switch on or off.
    pub gates: Features,
    /// Feature gates that a template or patch may set, though that is not certain. They can lower
    /// an error to a warning, but no further.
    pub possible_gates: Features,
    /// For each named feature, such as `cgroup-v1`, whether the nodes have it.
    pub nodes: BTreeMap<String, NodeSupport>,
}

#[derive(Clone, Debug, Default)]
pub struct NodeSupport {
    /// Set if some node lacks the feature. It is a phrase such as "run cgroup v2", which reports
    /// print after "the nodes already".
    pub lacking: Option<String>,
    pub some_have_it: bool,
    pub some_are_unknown: bool,
}

impl Upgrade {
    /// Returns the platform's timeline for a feature, if it differs from upstream's.
    pub(super) fn variant_of(&self, timeline: &Timeline) -> Option<&PlatformTimeline> {
        let (feature, (platform, _)) = (timeline.feature.as_ref()?, self.platform.as_ref()?);
        platform.timelines.iter().find(|variant| variant.feature == *feature)
    }

    pub(super) fn platform_is_a_guess(&self) -> bool {
        matches!(self.platform, Some((_, Basis::Files)))
    }

    pub(super) fn nodes_on(&self, timeline: &Timeline) -> Option<&NodeSupport> {
        self.nodes.get(timeline.feature.as_ref()?)
    }
}

impl NodeSupport {
    pub(super) fn is_lacking_everywhere(&self) -> bool {
        self.lacking.is_some() && !self.some_have_it && !self.some_are_unknown
    }

    /// Returns a phrase such as "the nodes already run cgroup v2", if any node lacks the feature.
    pub(super) fn describe(&self) -> Option<String> {
        let which = if self.is_lacking_everywhere() { "the" } else { "some" };
        Some(format!("{which} nodes already {}", self.lacking.as_ref()?))
    }
}
