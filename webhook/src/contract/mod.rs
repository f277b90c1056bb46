//! The host's types for the data that it exchanges with policies. `wit/` documents each field. Only
//! `engine::sandbox` uses the types generated from the WIT, and it converts them to and from these.

mod addon;
pub mod declared;
mod fact;
mod manifest;
mod platform;
mod related;
mod release;
mod remark;
mod subject;
mod timeline;

pub use addon::{Addon, AddonVersion, version_numbers};
pub use declared::Declared;
pub use fact::{Confidence, Edit, Fact, Fix, TaskHints};
pub use manifest::{Impact, Interest, Manifest, Neighbour, Prepared, Read, Rule, Test, VARIABLES};
pub use platform::{Platform, PlatformTimeline};
pub use related::{Filter, IMAGE_KIND, Need, Query};
pub use release::{Release, Version};
pub use remark::{NotJudged, Observation, Remark};
pub use subject::{Evidence, Identity, Subject, SubjectKind, WrittenAs, api_group, api_version};
pub use timeline::{Effect, Gate, Milestone, Stage, Start, Timeline, now, pretend_today_is, today};

#[cfg(test)]
pub mod samples;
