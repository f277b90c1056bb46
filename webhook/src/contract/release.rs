//! Minor releases, and versions that may name a patch.

use std::fmt;
use std::str::FromStr;

/// A minor release, such as 1.35.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release {
    pub major: u16,
    pub minor: u16,
}

impl Release {
    /// Returns the release that is `minors` minor versions later, or earlier if `minors` is
    /// negative.
    pub fn plus(self, minors: i16) -> Self {
        Self { minor: self.minor.saturating_add_signed(minors), ..self }
    }

    /// Returns the previous release. The last minor of the previous major version is not known, so
    /// the release before 3.0 is represented as 2.65535.
    pub fn previous(self) -> Self {
        match self {
            Self { major: 1.., minor: 0 } => Self { major: self.major - 1, minor: u16::MAX },
            _ => self.plus(-1),
        }
    }
}

impl From<(u16, u16)> for Release {
    fn from((major, minor): (u16, u16)) -> Self {
        Self { major, minor }
    }
}

/// A Kubernetes version with an optional patch number and suffix, such as `1.35` or
/// `v1.35.2-eks-4f2d`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub release: Release,
    pub patch: Option<u16>,
    /// The text after the numbers, such as `-eks-4f2d`. It may identify the platform.
    pub suffix: String,
}

impl From<Release> for Version {
    fn from(release: Release) -> Self {
        Self { release, patch: None, suffix: String::new() }
    }
}

/// Parses `1.35`, `v1.35`, `1.35.2` or `v1.35.2-eks-4f2d`.
impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bare = text.strip_prefix('v').unwrap_or(text);
        let (numbers, suffix) = bare.split_at(bare.find(['-', '+']).unwrap_or(bare.len()));
        // Reject `1.35-1.37` and `1.35+2`: the user meant several releases, not a version with a
        // suffix.
        let after_sign = suffix.get(1..).unwrap_or_default().trim_start_matches('v');
        let is_range = after_sign.starts_with(|c: char| c.is_ascii_digit());
        let version = |release: (u16, u16), patch| Self {
            release: release.into(),
            patch,
            suffix: suffix.into(),
        };
        match numbers.split('.').map(str::parse).collect::<Result<Vec<u16>, _>>().as_deref() {
            Ok(&[major, minor]) if !is_range => Ok(version((major, minor), None)),
            Ok(&[major, minor, patch]) => Ok(version((major, minor), Some(patch))),
            _ => Err(format!("`{text}` is not a release such as 1.35")),
        }
    }
}

/// Prints the numbers without the suffix, such as `1.35.2`.
impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.release.fmt(f)?;
        self.patch.iter().try_for_each(|patch| write!(f, ".{patch}"))
    }
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse().map(|version: Version| version.release)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
