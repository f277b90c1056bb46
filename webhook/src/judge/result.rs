//! The result of a finding at one target.

use super::{Level, Target};
use crate::text::referring_back;

/// The level of a finding at one target, and what happens there.
#[derive(Clone, Debug)]
pub struct TargetResult {
    pub target: Target,
    pub level: Level,
    /// What happens to the feature at the target. Empty if the feature works.
    pub consequence: String,
    /// Whether the feature does not work at the target. This ignores how sure the finding is.
    pub breaks: bool,
    /// Whether the feature breaks, is planned to break, or can stall the upgrade.
    pub may_break: bool,
    /// Whether the feature had already stopped working before this upgrade, or the known fault
    /// already affects the current version.
    pub is_preexisting: bool,
    /// If a known fault affects only some patches of the target's release, the patch that fixes it.
    pub fixed_in_patch: Option<u16>,
}

impl TargetResult {
    /// Returns the consequence with the target's number replaced by words, for a line that already
    /// starts with that number.
    pub fn consequence_after_target(&self) -> String {
        referring_back(&self.consequence, &self.target.release.to_string())
    }

    /// Returns the result for a feature that works at the target.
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
