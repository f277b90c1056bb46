//! The versions of an add-on and the Kubernetes releases that each version supports, as declared by
//! the add-on's rule.

use std::collections::BTreeSet;
use std::fmt;

use jiff::civil::Date;

use super::{Release, today};

/// The most minor versions that [`Addon::stops_between`] fills in between two versions. The limit
/// is needed because a version comes from the user's input and may be absurd.
const MOST_STOPS: usize = 100;

#[derive(Debug, Default, PartialEq)]
pub struct Addon {
    /// The name of the add-on's rule, without the policy prefix. It is also the add-on's name.
    pub rule: String,
    /// The add-on's display name, such as `Argo CD`.
    pub title: String,
    pub has_sidecars: bool,
    /// The add-on's compatibility table, with the oldest version first.
    pub versions: Vec<AddonVersion>,
    /// A link to the maintainers' notes on upgrading.
    pub upgrade_notes: Option<String>,
    /// How many minor versions one upgrade may advance, if the maintainers set a limit.
    pub minors_per_upgrade: Option<u32>,
}

/// One row of an add-on's compatibility table: a version, and the oldest and newest Kubernetes
/// releases that it supports.
#[derive(Debug, PartialEq)]
pub struct AddonVersion {
    pub name: String,
    pub oldest: Option<Release>,
    pub newest: Option<Release>,
    /// Whether a remedy may recommend this version.
    pub is_advisable: bool,
    /// The day on which the maintainers stop supporting this version.
    pub end_of_life: Option<Date>,
}

/// Returns the numbers at the start of a version, such as `[1, 15, 3]` for `1.15.3-rc1`. Comparing
/// two such lists compares the versions.
pub fn version_numbers(version: &str) -> Vec<u64> {
    let numbers =
        version.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
    numbers.split('.').map_while(|number| number.parse().ok()).collect()
}

impl AddonVersion {
    /// Returns whether the oldest or the newest supported Kubernetes release is known.
    pub fn has_range(&self) -> bool {
        self.oldest.is_some() || self.newest.is_some()
    }

    pub fn covers(&self, release: Release) -> bool {
        self.oldest.is_none_or(|oldest| oldest <= release)
            && self.newest.is_none_or(|newest| release <= newest)
    }
}

/// Prints the supported Kubernetes releases, such as `1.28 to 1.32`.
impl fmt::Display for AddonVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.oldest, self.newest) {
            (Some(oldest), Some(newest)) if oldest == newest => write!(f, "{oldest}"),
            (Some(oldest), Some(newest)) => write!(f, "{oldest} to {newest}"),
            (Some(oldest), None) => write!(f, "from {oldest}"),
            (None, Some(newest)) => write!(f, "up to {newest}"),
            (None, None) => f.write_str("any"),
        }
    }
}

impl Addon {
    /// Returns the row of the compatibility table that applies to a version. `2.20+` means some
    /// version after 2.20.
    pub fn row(&self, version: &str) -> Option<&AddonVersion> {
        let mut numbers = version_numbers(version);
        if version.ends_with('+') {
            numbers.last_mut().into_iter().for_each(|last| *last = last.saturating_add(1));
        }
        let at = self.versions.iter().rposition(|row| version_numbers(&row.name) <= numbers)?;
        let row = &self.versions[at];
        let is_same_minor = version_numbers(&row.name).iter().take(2).eq(numbers.iter().take(2));
        // The last row also applies to every later minor version, unless it names a newest
        // supported release.
        (is_same_minor || at + 1 < self.versions.len() || row.newest.is_none()).then_some(row)
    }

    /// Returns whether the maintainers have stated which releases a version supports. That is not
    /// so for a version newer than their table: its row only inherits the previous minimum release,
    /// and is marked as not advisable.
    pub fn has_data_for(&self, version: &str) -> bool {
        let is_inherited = |row: &AddonVersion| !row.is_advisable && row.newest.is_none();
        self.row(version).is_some_and(|row| row.has_range() && !is_inherited(row))
    }

    /// Returns whether a version is past its end of life. A version with no end-of-life date takes
    /// the date of the next later version that has one.
    fn has_ended(&self, row: &AddonVersion) -> bool {
        let mut from_row = self.versions.iter().skip_while(|other| other.name != row.name);
        from_row.find_map(|row| row.end_of_life).is_some_and(|end| end < today())
    }

    /// Returns the add-on version to recommend instead of the installed version `found`. `releases`
    /// lists consecutive Kubernetes releases, and the result must support the first of them.
    ///
    /// A version that also supports the `current` release is preferred, because it can be installed
    /// before the cluster is upgraded. Ties go to the version that supports the most of `releases`,
    /// then to a version that is not past its end of life, and then to the version nearest to
    /// `found`.
    pub fn best(
        &self,
        found: &str,
        current: Option<Release>,
        releases: &[Release],
    ) -> Option<&AddonVersion> {
        let (found, first) = (version_numbers(found), *releases.first()?);
        let fitting = self.versions.iter().filter(|row| row.is_advisable && row.covers(first));
        let is_too_new = self.row_before(&found).is_some_and(|row| row.oldest > Some(first));
        let farthest_first = match is_too_new {
            true => Vec::from_iter(fitting.filter(|row| version_numbers(&row.name) < found)),
            false => Vec::from_iter(fitting.rev().filter(|row| version_numbers(&row.name) > found)),
        };
        farthest_first.into_iter().max_by_key(|row| {
            let reach = releases.iter().take_while(|&&release| row.covers(release)).count();
            (current.is_some_and(|current| row.covers(current)), reach, !self.has_ended(row))
        })
    }

    /// Returns the newest advisable version if `release` is later than every Kubernetes release
    /// that this version is known to support.
    pub fn newest_if_unlisted(&self, release: Release) -> Option<&AddonVersion> {
        let newest = self.versions.iter().rfind(|row| row.is_advisable)?;
        newest.newest.is_some_and(|last| last < release).then_some(newest)
    }

    /// Returns the intermediate versions to install between `found` and `goal`. The list is empty
    /// unless the maintainers limit how many minor versions one upgrade may advance.
    pub fn stops_between(&self, found: &str, goal: &str) -> Vec<String> {
        let Some(limit) = self.minors_per_upgrade else { return Vec::new() };
        let minor = |version: &str| Vec::from_iter(version_numbers(version).into_iter().take(2));
        let (found, goal) = (minor(found), minor(goal));
        let mut minors = BTreeSet::from_iter(self.versions.iter().map(|row| minor(&row.name)));
        // Add the minor versions that the table lacks, because the table may start after the
        // installed version or skip a minor version.
        if let ([major, first], [goal_major, last]) = (&found[..], &goal[..])
            && major == goal_major
        {
            minors.extend((*first..*last).take(MOST_STOPS).map(|minor| vec![*major, minor]));
        }
        let between = minors.into_iter().filter(|minor| found < *minor && *minor < goal);
        let stops = between.skip(limit as usize - 1).step_by(limit as usize);
        stops.map(|minor| Vec::from_iter(minor.iter().map(u64::to_string)).join(".")).collect()
    }

    fn row_before(&self, numbers: &[u64]) -> Option<&AddonVersion> {
        self.versions.iter().rfind(|row| *version_numbers(&row.name) <= *numbers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::samples::release;

    #[test]
    fn recommends_a_version_that_supports_the_current_release_and_the_most_targets() {
        let rows = [
            ("1.8", 20, None),
            ("1.9", 25, Some(30)),
            ("1.10", 28, Some(32)),
            ("1.10.2", 28, Some(33)),
            ("2.0", 32, Some(35)),
        ];
        let row = |(name, oldest, newest): (&str, _, Option<u16>)| AddonVersion {
            name: name.into(),
            oldest: Some(release(oldest)),
            newest: newest.map(release),
            is_advisable: newest.is_some(),
            end_of_life: None,
        };
        let mut addon = Addon { versions: rows.map(row).into(), ..Addon::default() };
        let best = |addon: &Addon, found, current: Option<u16>, minors: &[u16]| {
            let releases = Vec::from_iter(minors.iter().copied().map(release));
            addon.best(found, current.map(release), &releases).map(|row| row.name.clone())
        };
        for (found, current, minors, expected) in [
            ("1.7.0", None, &[31][..], Some("1.10")),
            ("1.9.4", None, &[33], Some("1.10.2")),
            ("1.9.4", None, &[32, 33, 34], Some("2.0")),
            ("1.9.4", Some(31), &[32, 33, 34], Some("1.10.2")),
            ("1.9.4", Some(30), &[34], Some("2.0")),
            ("2.0.1", None, &[31], Some("1.10.2")),
            ("2.0.1", None, &[36], None),
        ] {
            let named = best(&addon, found, current, minors);
            assert_eq!(named.as_deref(), expected, "{found} {minors:?}");
        }
        assert_eq!(
            ["1.10.1", "1.10.9", "2.1", "2.0+"]
                .map(|version| addon.row(version).map(ToString::to_string)),
            [Some("1.28 to 1.32".into()), Some("1.28 to 1.33".into()), None, None]
        );
        // A version past its end of life is recommended only if no supported version fits.
        addon.versions[3].end_of_life = Some(jiff::civil::date(2020, 1, 1));
        assert_eq!(best(&addon, "1.9.4", None, &[32]).unwrap(), "2.0");
        assert_eq!(best(&addon, "1.9.4", None, &[31]).unwrap(), "1.10");

        assert!(addon.stops_between("1.6.2", "1.10.2").is_empty());
        addon.minors_per_upgrade = Some(1);
        assert_eq!(addon.stops_between("1.6.2", "1.10.2"), ["1.7", "1.8", "1.9"]);
        assert_eq!(addon.stops_between("1.8.0", "2.0"), ["1.9", "1.10"]);
        addon.minors_per_upgrade = Some(2);
        assert_eq!(addon.stops_between("1.6.2", "1.10.2"), ["1.8"]);
    }
}
