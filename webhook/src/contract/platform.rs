//! A distribution or managed service, and the features whose timelines differ there.

use super::Timeline;

#[derive(Debug, Default)]
pub struct Platform {
    /// The name that `--platform` accepts, such as `eks`.
    pub name: String,
    pub title: String,
    pub timelines: Vec<PlatformTimeline>,
}

#[derive(Clone, Debug)]
pub struct PlatformTimeline {
    pub platform: String,
    pub feature: String,
    pub timeline: Timeline,
    /// Whether users can opt out of the platform's change. If they can, a finding is an error only
    /// at targets where the upstream Kubernetes timeline also makes it an error.
    pub is_avoidable: bool,
}
