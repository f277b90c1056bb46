//! The levels of findings, and the settings that decide what happens at each level.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How serious a finding is at one target.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[default]
    Ok,
    Note,
    Warning,
    Error,
}

impl Level {
    pub fn name(self) -> &'static str {
        ["ok", "note", "warning", "error"][self as usize]
    }

    pub fn with_article(self) -> &'static str {
        ["ok", "a note", "a warning", "an error"][self as usize]
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What the admission server does with the findings for a target.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Record findings in audit annotations, the log and metrics, without telling the client.
    Audit,
    /// Allow the request, and return findings to the client as warnings.
    Warn,
    /// Deny the request if a finding reaches the `failOn` level, and warn about other findings.
    Enforce,
}

/// The level to give to all findings of a rule, in place of the level that Foghorn would choose.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Override {
    Error,
    Warning,
    Off,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    #[default]
    Error,
    Warning,
    Never,
}

impl FailOn {
    pub fn is_reached_by(self, level: Level) -> bool {
        match self {
            Self::Error => level >= Level::Error,
            Self::Warning => level >= Level::Warning,
            Self::Never => false,
        }
    }
}
