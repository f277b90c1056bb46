//! Parses and compares add-on versions, ignoring any vendor suffix.

use std::fmt;

/// A version, whose patch may be unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u16,
    pub minor: u16,
    pub patch: Option<u16>,
    pub bound: Bound,
}

/// How the real version relates to the numbers. A chart version that is not in our table gives only
/// a lower or upper bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    Exact,
    /// This patch, or a later patch of the same minor.
    OrLaterPatch,
    OrLater,
    OrEarlier,
}

impl Version {
    pub const ZERO: Self = Self::of_minor(0, 0);

    pub const fn of_minor(major: u16, minor: u16) -> Self {
        Self { major, minor, patch: None, bound: Bound::Exact }
    }

    /// Reads `v1.11.4-eksbuild.2` or `1.15`. A build that calls itself 0.0.0 has no version.
    pub fn parse(text: &str) -> Option<Self> {
        if foghorn_sdk::is_placeholder(text) || text.contains([' ', ',']) {
            return None;
        }
        let text = text.strip_prefix('v').unwrap_or(text);
        let mut numbers = text.split(['-', '+', '_']).next()?.split('.').map(str::parse::<u16>);
        let (major, minor) = (numbers.next()?.ok()?, numbers.next()?.ok()?);
        let version =
            Self { patch: numbers.next().transpose().ok()?, ..Self::of_minor(major, minor) };
        (version.first() != Self::ZERO.first()).then_some(version)
    }

    /// Reads a version, or a range such as `1.15.x` or `~1.15.2` that stays within one minor.
    pub fn parse_range(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches('=').trim_start();
        let one_minor = [".x", ".X", ".*"].iter().find_map(|end| text.strip_suffix(end));
        match one_minor.or_else(|| text.strip_prefix('~')) {
            Some(start) => Self::parse(start.trim_start_matches('~')).map(Self::line),
            None => Self::parse(text),
        }
    }

    /// Returns the minor number, if this could be the version of a Kubernetes component. That rules
    /// out unrelated programs with the same name.
    pub fn kubernetes_minor(self) -> Option<u16> {
        (self.major == 1 && (8..100).contains(&self.minor)).then_some(self.minor)
    }

    /// The version without its patch number.
    pub fn line(self) -> Self {
        Self::of_minor(self.major, self.minor)
    }

    /// The oldest exact version that this could stand for.
    pub fn first(self) -> Self {
        match self.bound {
            Bound::OrEarlier => Self::ZERO.first(),
            _ => Self { patch: self.patch.or(Some(0)), ..self.line() },
        }
    }

    /// The newest exact version that this could stand for.
    pub fn last(self) -> Self {
        match self.bound {
            Bound::Exact => Self { patch: self.patch.or(Some(u16::MAX)), ..self },
            Bound::OrLaterPatch | Bound::OrEarlier => self.line().last(),
            Bound::OrLater => Self::of_minor(u16::MAX, u16::MAX).last(),
        }
    }
}

/// Whether an image or a version names a commit after a release, and not the release itself.
///
/// `git describe` calls the 43rd commit after v1.8.2 `v1.8.2-43-g3e148ea5`, and the release itself
/// `v1.8.2-0-g1a2b3c4d`. Go's pseudo-versions end in a time and a commit.
pub fn is_unreleased(text: &str) -> bool {
    let without_digest = text.split('@').next().unwrap_or_default();
    let tag = without_digest.rsplit([':', '/']).next().unwrap_or_default();
    let is_commit = |word: &str| word.len() >= 7 && word.bytes().all(|b| b.is_ascii_hexdigit());
    let is_time = |word: &str| word.len() == 14 && word.bytes().all(|b| b.is_ascii_digit());
    let words = Vec::from_iter(tag.split(['-', '+', '_']));
    words.array_windows().any(|&[before, word]| {
        let word = word.split('.').next().unwrap_or_default();
        (before != "0" && word.strip_prefix('g').is_some_and(is_commit))
            || (before.rsplit('.').next().is_some_and(is_time) && is_commit(word))
            || ["snapshot", "nightly"].iter().any(|name| word.eq_ignore_ascii_case(name))
    })
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)?;
        // "0.0" alone would name no release.
        let shows_patch = self.bound == Bound::Exact || self.line() == Self::ZERO;
        if let Some(patch) = self.patch.filter(|_| shows_patch) {
            write!(f, ".{patch}")?;
        }
        match self.bound {
            Bound::Exact | Bound::OrLaterPatch => Ok(()),
            Bound::OrLater => f.write_str("+"),
            Bound::OrEarlier => f.write_str(" or earlier"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn ignores_what_vendors_append() {
        for (tag, version) in [
            ("v1.11.4-eksbuild.2", "1.11.4"),
            ("1.15.3-debian-12-r0", "1.15.3"),
            ("v1.29.3+k3s1", "1.29.3"),
            ("v2.10", "2.10"),
        ] {
            assert_eq!(Version::parse(tag).unwrap().to_string(), version);
        }
    }

    #[test]
    fn other_text_is_no_version() {
        for tag in
            ["", "latest", "v3", "1.x", "edge-25.1.1", "0.0.0-dev", "1.2.${P}", "1.2.0 - 1.9", "é"]
        {
            assert_eq!(Version::parse(tag), None, "{tag}");
        }
    }
}
