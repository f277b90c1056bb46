//! Whether a target can be reached, and what was not judged on the way to saying so.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Source;
use crate::contract::Release;
use crate::judge::{Level, Target, TargetResult};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    #[default]
    Ready,
    Unknown,
    AtRisk,
    Blocked,
}

impl Verdict {
    /// What one finding makes of a target.
    pub fn of(result: &TargetResult) -> Self {
        match result.level {
            Level::Error => Self::Blocked,
            Level::Warning if result.may_break => Self::AtRisk,
            _ => Self::Ready,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["ready", "unknown", "at-risk", "blocked"][*self as usize])
    }
}

/// Why something was not judged.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Gap {
    pub reason: Cow<'static, str>,
    pub remedy: Cow<'static, str>,
    /// The first and the last Kubernetes release that it bears on; none for every target.
    #[serde(skip)]
    pub releases: Option<[Release; 2]>,
}

impl Gap {
    pub const fn new(reason: &'static str, remedy: &'static str) -> Self {
        Self { reason: Cow::Borrowed(reason), remedy: Cow::Borrowed(remedy), releases: None }
    }

    /// The same, at one release alone.
    pub fn at(self, release: Release) -> Self {
        let reason = format!("at {release}, {}", self.reason).into();
        Self { reason, releases: Some([release; 2]), ..self }
    }

    pub fn bears_on(&self, target: &Target) -> bool {
        self.releases.is_none_or(|[first, last]| {
            target.product.is_none() && (first..=last).contains(&target.release)
        })
    }
}

/// What was not judged for one reason.
#[derive(Default)]
pub struct Unjudged {
    pub sources: BTreeSet<Source>,
    /// How many more there are, which are in no file.
    pub elsewhere: usize,
}

impl Unjudged {
    pub fn count(&self) -> usize {
        self.sources.len() + self.elsewhere
    }
}
