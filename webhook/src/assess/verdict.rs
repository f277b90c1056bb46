//! The verdict: whether it is safe to upgrade to a target.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::judge::{Level, TargetResult};

/// The verdicts, ordered from best to worst.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Deserialize,
    Serialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    #[default]
    Ready,
    Unknown,
    AtRisk,
    Blocked,
}

impl Verdict {
    /// Returns the verdict that one finding's result gives its target.
    pub fn of(result: &TargetResult) -> Self {
        match result.level {
            Level::Error => Self::Blocked,
            Level::Warning if result.may_break && !result.is_preexisting => Self::AtRisk,
            _ => Self::Ready,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["ready", "unknown", "at-risk", "blocked"][*self as usize])
    }
}
