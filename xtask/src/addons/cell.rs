//! Reads the versions, ranges and dates that maintainers write in a table's cells.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use jiff::civil::Date;

use crate::release::Release;

/// A version of an add-on. Without a patch number, it means every patch of that minor version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    major: u16,
    minor: u16,
    pub patch: Option<u16>,
}

impl Version {
    pub fn without_patch(self) -> Self {
        Self { patch: None, ..self }
    }

    /// Returns the oldest patch that this version covers.
    pub fn first_patch(self) -> Self {
        Self { patch: self.patch.or(Some(0)), ..self }
    }
}

impl FromStr for Version {
    type Err = Error;

    /// Parses `1.15`, `v1.15.3` or `1.15.x`.
    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.trim_start_matches('v').trim_end_matches(".x").split('.');
        match numbers.map(str::parse).collect::<Result<Vec<u16>, _>>().as_deref() {
            Ok(&[major, minor]) => Ok(Self { major, minor, patch: None }),
            Ok(&[major, minor, patch]) => Ok(Self { major, minor, patch: Some(patch) }),
            _ => bail!("`{text}` is not a version"),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)?;
        self.patch.map_or(Ok(()), |patch| write!(f, ".{patch}"))
    }
}

/// A range of Kubernetes releases. `None` means that there is no limit on that side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub min: Option<Release>,
    pub max: Option<Release>,
}

impl Range {
    pub fn only(release: Release) -> Self {
        Self { min: Some(release), max: Some(release) }
    }

    /// Returns the smallest range that contains both.
    pub fn union(self, other: Self) -> Self {
        let max = self.max.zip(other.max).map(|(left, right)| left.max(right));
        Self { min: self.min.min(other.min), max }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) => write!(f, "{min} to {max}"),
            (Some(min), None) => write!(f, "{min} and later"),
            (None, Some(max)) => write!(f, "{max} and earlier"),
            (None, None) => write!(f, "any release"),
        }
    }
}

/// Parses the version in a cell such as `v1.12 LTS`. Returns None for a branch such as `main`, a
/// pre-release, or a span of old versions such as `v0.4-v0.9`.
pub fn version(cell: &str) -> Result<Option<Version>> {
    let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    let Some(word) = cell.split_whitespace().find(has_digit) else { return Ok(None) };
    match word.split_once(['-', '–']) {
        Some((start, _)) => start.parse::<Version>().map(|_| None),
        None => word.parse().map(Some),
    }
}

/// Parses the Kubernetes release in a word such as `v1.33` or `1.33.x`.
pub fn release(word: &str) -> Result<Release> {
    Release::of_version(word.trim_start_matches('v'))
}

/// Parses the releases in a cell such as `1.30 - 1.33`, `v1.32, v1.31` or `1.28+`. Returns None if
/// the cell is empty or says `TBD`. An unknown word is an error, because it could reverse the
/// meaning.
pub fn range(cell: &str) -> Result<Option<Range>> {
    if ["", "-", "tbd", "n/a", "skipped"].contains(&cell.to_lowercase().as_str()) {
        return Ok(None);
    }
    let fault = || format!("`{cell}` is not a range of Kubernetes releases");
    // Drop remarks in brackets, and the OpenShift releases that cert-manager lists after a slash.
    let text = without_remarks(cell).to_lowercase();
    let text = text.split(" / 4.").next().unwrap_or_default();
    let text = text.replace(['-', '–', '→'], " to ").replace('+', " later ").replace(',', " ");
    let (mut releases, mut is_open, mut is_span) = (Vec::new(), false, false);
    for word in text.split_whitespace() {
        match word {
            "later" | "latest" | "newer" => is_open = true,
            "to" => is_span = true,
            "and" | "or" => {}
            _ => releases.push(release(word).ok().with_context(fault)?),
        }
    }
    ensure!(is_open || !is_span || releases.len() > 1, fault());
    let range = releases.into_iter().map(Range::only).reduce(Range::union).with_context(fault)?;
    Ok(Some(Range { max: range.max.filter(|_| !is_open), ..range }))
}

fn without_remarks(cell: &str) -> String {
    let parts = cell.split('(').enumerate();
    let outside = parts.map(|(index, part)| match part.split_once(')') {
        Some((_, after)) if index > 0 => after,
        _ => part,
    });
    Vec::from_iter(outside).join(" ")
}

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Parses a date such as `2026/05/13`, `Jul 08, 2026` or `29 Sep 2026`, and returns it as
/// YYYY-MM-DD. Returns None for an estimate such as `~ Dec 2026` or `Release of 1.23`.
pub fn date(cell: &str) -> Option<String> {
    let cell = cell.to_lowercase();
    let words = Vec::from_iter(cell.split([' ', ',', '-', '/']).filter(|word| !word.is_empty()));
    let &[first, second, third] = words.as_slice() else { return None };
    let named = |word: &str| MONTHS.iter().position(|month| word.starts_with(month));
    let (year, month, day) = match (named(first), named(second)) {
        (Some(month), _) => (third, month + 1, second),
        (_, Some(month)) => (third, month + 1, first),
        _ => (first, second.parse().ok()?, third),
    };
    let date = Date::new(year.parse().ok()?, month.try_into().ok()?, day.parse().ok()?).ok()?;
    (date.year() >= 2000).then(|| date.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_way_to_write_a_range() {
        for (cell, expected) in [
            ("1.33 → 1.36 / 4.20 → 4.22", "1.33 to 1.36"),
            ("v1.25 to v1.36", "1.25 to 1.36"),
            ("1.36.x, 1.34.x, and 1.35.x", "1.34 to 1.36"),
            ("1.22–1.24", "1.22 to 1.24"),
            ("1.36", "1.36 to 1.36"),
            ("1.18-latest", "1.18 and later"),
            ("1.30 or later", "1.30 and later"),
            ("1.28+ (a feature requires 1.33+)", "1.28 and later"),
        ] {
            assert_eq!(range(cell).unwrap().unwrap().to_string(), expected);
        }
        assert_eq!(range("TBD").unwrap(), None);
    }

    #[test]
    fn refuses_a_range_that_it_could_misread() {
        for cell in ["< 1.30", "up to 1.30", "1.30 -", "1.30, not 1.31", "4.20", "latest", "é("] {
            assert!(range(cell).is_err(), "{cell}");
        }
    }

    #[test]
    fn only_a_released_version_is_a_version() {
        assert_eq!(version("v1.12.x LTS").unwrap().unwrap().to_string(), "1.12");
        for cell in ["main", "", "v1.12.0-beta.0", "0.4–0.7"] {
            assert_eq!(version(cell).unwrap(), None, "{cell}");
        }
        assert!(version("Dec 2026").is_err());
    }

    #[test]
    fn only_an_exact_day_is_a_date() {
        for cell in ["2026/09/08", "2026-09-08", "Sept 8, 2026", "8 Sep 2026", "September, 8 2026"]
        {
            assert_eq!(date(cell).as_deref(), Some("2026-09-08"), "{cell}");
        }
        for cell in ["~ Dec 2026", "~Dec 8, 2026", "Release of 1.23", "false", "08/09/2026", ""] {
            assert_eq!(date(cell), None, "{cell}");
        }
    }
}
