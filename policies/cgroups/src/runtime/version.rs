//! Parses and compares version numbers, including the many ways to write a Java version.

use std::fmt;

/// A version with one or more numbers. A short version such as `11` stands for the newest 11.x
/// build.
#[derive(Clone, Debug, PartialEq)]
pub struct Version(Vec<u32>);

/// Parses the numbers at the start of a text, which are divided by any of `separators`.
fn numbers(text: &str, separators: &[char]) -> Vec<u32> {
    let end = text.find(|c: char| !c.is_ascii_digit() && !separators.contains(&c));
    let parts = text[..end.unwrap_or(text.len())].split(separators);
    parts.map_while(|part| part.parse().ok()).take(4).collect()
}

impl Version {
    /// Reads the numbers at the start of a text, such as `16.15.0-alpine`.
    pub fn parse(text: &str) -> Option<Self> {
        Some(Self(numbers(text, &['.']))).filter(|version| !version.0.is_empty())
    }

    /// Reads `11.0.15`, and `8u332`, `1.8.0_332`, `1.8.332` and `8.332.08` as 8.0.332. A vendor's own
    /// number, such as Zulu's `11.56.19`, is not a Java version.
    pub fn of_java(text: &str) -> Option<Self> {
        let version = match numbers(text, &['.'])[..] {
            [1, major @ 6..=8, 0, ..] => match numbers(text, &['.', '_'])[..] {
                [_, _, _, update] => vec![major, 0, update],
                _ => vec![major],
            },
            [1, 8, update @ 100..1000] | [8, update @ 100..1000, _, ..] => vec![8, 0, update],
            [1, major @ 6..=8] => vec![major],
            [major @ 6..=8] => match numbers(text, &['u'])[..] {
                [_, update, ..] => vec![major, 0, update],
                _ => vec![major],
            },
            [major @ 6..100] | [major @ 6..100, 0] => vec![major],
            [major @ 6..100, 0, update, ..] => vec![major, 0, update],
            _ => return None,
        };
        Some(Self(version))
    }

    /// Reads IBM Java's `8.0.7.6`, and `1.8.0_sr6fp30` as 8.0.6.30. Semeru's `8.0.382.0` is not an
    /// IBM Java version.
    pub fn of_ibm_java(text: &str) -> Option<Self> {
        if let Some(refresh) = text.strip_prefix("1.8.0_sr") {
            return Some(Self([vec![8, 0], numbers(&refresh.replace("fp", "."), &['.'])].concat()));
        }
        let is_eight = |version: &Self| matches!(version.0[..], [8] | [8, 0] | [8, 0, ..100, ..]);
        Self::parse(text).filter(|version| is_eight(version) && !text.starts_with("8u"))
    }

    pub fn numbers(&self) -> &[u32] {
        &self.0
    }

    pub fn major(&self) -> u32 {
        self.0.first().copied().unwrap_or_default()
    }

    /// Whether this version is certainly older than `other`. `20` is not older than `20.3`, because
    /// it stands for the newest 20.x.
    pub fn is_before(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).find(|(left, right)| left != right).is_some_and(|(l, r)| l < r)
    }

    /// Whether this version is a more precise form of `other`, as `11.0.15` is of `11`.
    pub fn refines(&self, other: &Self) -> bool {
        self.0.len() > other.0.len() && self.0.starts_with(&other.0)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(u32::to_string)).join("."))
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn every_spelling_of_a_java_8_update_is_read() {
        for text in [
            "8u332-b09",
            "1.8.0_332.b08-1",
            "1.8.332-ol-7",
            "8.332.08.1",
            "8.0.332-*",
            "1.8.0.332.b09",
        ] {
            assert_eq!(Version::of_java(text), Some(Version(vec![8, 0, 332])), "{text}");
        }
    }

    #[test]
    fn other_numbers_are_not_java_versions() {
        for text in ["", "é", "1.21", "1.8.2", "8.96", "11.56.19", "2023", "99999999999", "u8"] {
            assert_eq!(Version::of_java(text), None, "{text}");
        }
    }
}
