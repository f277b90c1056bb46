//! A minor release of Kubernetes.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};

/// The minor number, such as 34 for 1.34.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release(pub u16);

impl Release {
    /// Parses the release from a full version, such as `1.34.3`.
    pub fn of_version(version: &str) -> Result<Self> {
        Vec::from_iter(version.split('.').take(2)).join(".").parse()
    }

    pub fn plus(self, releases: u16) -> Self {
        Self(self.0.saturating_add(releases))
    }
}

impl FromStr for Release {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let minor = text.strip_prefix("1.").and_then(|minor| minor.parse().ok());
        minor.map(Self).with_context(|| format!("`{text}` is not a release such as 1.34"))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}
