//! How a finding stands at one target.

use super::{Level, Target};
use crate::text::referring_back;

/// How a fact stands at one target.
#[derive(Clone, Debug)]
pub struct TargetResult {
    pub target: Target,
    pub level: Level,
    /// What happens to its feature there; empty where that is fine.
    pub consequence: String,
    /// Whether its feature does not work there, however unsure the fact is.
    pub breaks: bool,
    /// Whether that is so, or will be if what is planned is shipped, or it is a hazard.
    pub may_break: bool,
    /// Whether it is about a feature that had already stopped working before this upgrade, or about
    /// a known fault of the version that runs now.
    pub is_preexisting: bool,
    /// For a known fault of some patches of the target's release, the patch that fixes it.
    pub fixed_in_patch: Option<u16>,
}

impl TargetResult {
    /// The consequence, for a line that begins with the target and should not repeat it.
    pub fn consequence_after_target(&self) -> String {
        referring_back(&self.consequence, &self.target.release.to_string())
    }

    /// The result where there is nothing to say.
    pub fn fine(target: Target) -> Self {
        let (level, consequence) = (Level::Ok, String::new());
        Self {
            target,
            level,
            consequence,
            breaks: false,
            may_break: false,
            is_preexisting: false,
            fixed_in_patch: None,
        }
    }
}
