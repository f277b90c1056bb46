//! A semantic version, ordered by precedence.

/// A version such as `1.2.3`, `v1.2` or `1.2.3-rc.1+build`. The build is ignored.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub(crate) numbers: [u64; 3],
    /// True if there is no prerelease suffix. It makes a release sort after its prereleases.
    is_release: bool,
    prerelease: Vec<Identifier>,
}

/// One dot-separated part of a prerelease. Numbers come before words.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Identifier {
    Number(u64),
    Word(String),
}

impl Version {
    pub(crate) fn release(numbers: [u64; 3]) -> Self {
        Self { numbers, is_release: true, prerelease: Vec::new() }
    }

    /// Reads a version that has all three numbers.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_partial(text).filter(|(_, given)| *given == 3).map(|(version, _)| version)
    }

    /// Reads a version whose last numbers may be missing or wildcards, and says how many are given.
    /// The others are 0.
    pub(crate) fn parse_partial(text: &str) -> Option<(Self, usize)> {
        let text = text.strip_prefix('v').unwrap_or(text).split('+').next()?;
        let (core, prerelease) = text.split_once('-').unzip();
        let parts = core.unwrap_or(text).split('.');
        let (mut numbers, mut given) = ([0; 3], 0);
        for part in parts.take_while(|part| !matches!(*part, "x" | "X" | "*")) {
            *numbers.get_mut(given)? = part.parse().ok()?;
            given += 1;
        }
        let identifier =
            |part: &str| part.parse().map_or(Identifier::Word(part.into()), Identifier::Number);
        let parts = prerelease.into_iter().flat_map(|text| text.split('.'));
        let is_release = prerelease.is_none();
        Some((Self { numbers, is_release, prerelease: parts.map(identifier).collect() }, given))
    }

    /// Whether it has a suffix such as `-rc.1`.
    pub fn is_prerelease(&self) -> bool {
        !self.is_release
    }
}
