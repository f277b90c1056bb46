//! Reads the two tables of API versions: `apis.tsv` for objects and `configs.tsv` for config files.
//! Both have these columns:
//!
//! | Column | Holds |
//! |---|---|
//! | `apiVersion`, `kind` | The values in a manifest. Rows are sorted by `apiVersion` |
//! | `resource` or `reader` | The name in URLs and roles, or the program that reads the config |
//! | `timeline` | When the version is added, deprecated and removed. If it is off by default, it has a gate named after the version |
//! | `replacements` | Later versions of the kind, best first |
//! | `migration` | The rewrite that [`crate::migrate`] applies. Empty if a person must decide |
//! | `advice` | A sentence for the remedy; required if every replacement has been removed too |
//! | `source` | Where the row can be checked |
//!
//! Timelines are exact from 1.16 on. A version whose timeline starts at 1.14 may be older than
//! that.

use std::collections::BTreeMap;

use foghorn_sdk::{Interest, Milestone, Release, Row, Stage, Table, Timeline};

/// The API versions that the API server serves.
pub const APIS: Catalog = Catalog(Table::new(include_str!("../data/apis.tsv")));

/// The versions of the config files that Kubernetes components and tools read.
pub const CONFIGS: Catalog = Catalog(Table::new(include_str!("../data/configs.tsv")));

/// The oldest release that the tables describe.
pub const OLDEST: Release = Release { major: 1, minor: 16 };

/// A table of API versions, with one row for each version of each kind.
#[derive(Clone, Copy)]
pub struct Catalog(Table);

/// One version of one kind.
#[derive(Clone, Copy)]
pub struct Api {
    /// The version including its group, such as `batch/v1`.
    pub api_version: &'static str,
    /// The kind's name, such as `CronJob`.
    pub kind: &'static str,
    row: Row,
    catalog: Catalog,
}

/// Splits an `apiVersion` into its group and version. The core group is the empty string.
pub fn split(api_version: &str) -> (&str, &str) {
    api_version.rsplit_once('/').unwrap_or(("", api_version))
}

impl Catalog {
    fn api(self, row: Row) -> Api {
        Api { api_version: row.get("apiVersion"), kind: row.get("kind"), row, catalog: self }
    }

    /// Every version of every kind.
    pub fn all(self) -> impl Iterator<Item = Api> {
        self.0.rows().map(move |row| self.api(row))
    }

    /// Returns every kind that has this API version.
    pub fn version(self, api_version: &str) -> impl Iterator<Item = Api> {
        self.0.find(api_version).map(move |row| self.api(row))
    }

    /// Looks up one version of one kind.
    pub fn get(self, api_version: &str, kind: &str) -> Option<Api> {
        self.version(api_version).find(|api| api.kind == kind)
    }

    /// Returns rule filters (interests) for the versions that are unavailable or deprecated in some
    /// release from [`OLDEST`] on. Kinds that share a version and a timeline share a filter.
    ///
    /// The filters name kinds without their group, because the API server may have converted an
    /// object to a different group than the client used.
    pub fn interests<const N: usize>(self, names: fn(Api) -> [&'static str; N]) -> Vec<Interest> {
        let mut by_timeline = BTreeMap::<_, Vec<Api>>::new();
        for api in self.all().filter(|api| api.is_eventful()) {
            by_timeline.entry((api.api_version, api.row.get("timeline"))).or_default().push(api);
        }
        let interests = by_timeline.into_iter().flat_map(|((api_version, _), apis)| {
            Interest::object()
                .kinds(apis.iter().copied().flat_map(names))
                .written_as([api_version])
                .during(apis[0].timeline())
                .bare_or_embedded()
        });
        interests.collect()
    }
}

impl Api {
    /// The API group, which is empty for the core group.
    pub fn group(self) -> &'static str {
        split(self.api_version).0
    }

    /// The plural name of a served kind.
    pub fn resource(self) -> &'static str {
        self.row.get("resource")
    }

    /// The program that reads a config kind.
    pub fn reader(self) -> &'static str {
        self.row.get("reader")
    }

    /// The releases in which this version is added, deprecated and removed.
    pub fn timeline(self) -> Timeline {
        self.row.get_timeline("timeline")
    }

    /// Later versions of the kind, best first.
    pub fn replacements(self) -> impl Iterator<Item = Self> {
        let versions = self.row.get("replacements").split_whitespace();
        versions.filter_map(move |version| self.catalog.get(version, self.kind))
    }

    /// Every version of the kind, this one included, in any group that the kind has moved between.
    pub fn family(self) -> impl Iterator<Item = Self> {
        self.catalog
            .all()
            .filter(move |other| other.kind == self.kind && other.home() == self.home())
    }

    /// The group that the kind finally moved to, such as `apps` for an `extensions` Deployment.
    pub fn home(self) -> &'static str {
        split(self.row.get("replacements").split_whitespace().next().unwrap_or(self.api_version)).0
    }

    /// The name of the migration to a later version, or an empty string if there is none.
    pub fn migration(self) -> &'static str {
        self.row.get("migration")
    }

    /// An extra sentence for the remedy, or an empty string.
    pub fn advice(self) -> &'static str {
        self.row.get("advice")
    }

    /// The first release that has this version.
    pub fn since(self) -> Release {
        self.timeline().milestones.first().map_or(OLDEST, |first| first.release)
    }

    /// The milestone at which this version was removed, or is planned to be.
    pub fn removal(self) -> Option<Milestone> {
        self.timeline().milestones.pop().filter(|last| last.stage == Stage::Removed)
    }

    /// Whether this version was removed in a release that has already shipped.
    pub fn is_dead(self) -> bool {
        self.removal().is_some_and(|removal| !removal.planned)
    }

    /// Whether this version is deprecated or removed and has no replacement, like
    /// PodSecurityPolicy.
    pub fn is_retired(self) -> bool {
        let has_ended = |step: &Milestone| matches!(step.stage, Stage::Deprecated | Stage::Removed);
        self.timeline().milestones.iter().any(has_ended) && self.replacements().all(Self::is_dead)
    }

    /// Returns the message for a file that is written in this version.
    pub fn describe_use(self) -> String {
        let is_outdated = self.is_dead() || self.replacements().next().is_some();
        let problem = match is_outdated {
            true => "an outdated API version",
            false => "which only some releases support",
        };
        format!("{} uses {}, {problem}", self.kind, self.api_version)
    }

    /// Whether this version is off by default.
    pub fn is_opt_in(self) -> bool {
        self.timeline().milestones.iter().any(|milestone| milestone.gate.is_some())
    }

    /// Whether this version is missing, deprecated or off by default in any release from [`OLDEST`]
    /// on.
    pub fn is_eventful(self) -> bool {
        self.since() > OLDEST || self.timeline().milestones.len() > 1 || self.is_opt_in()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn every_row() -> impl Iterator<Item = (Api, String)> {
        let rows = APIS.all().chain(CONFIGS.all());
        rows.map(|api| (api, format!("{} {}", api.api_version, api.kind)))
    }

    #[test]
    fn tables_are_sorted_and_each_row_is_unique_and_sourced() {
        assert_eq!((APIS.0.verify(), CONFIGS.0.verify()), (Ok(()), Ok(())));
        for (api, name) in every_row() {
            let twins = api.catalog.version(api.api_version).filter(|other| other.kind == api.kind);
            assert_eq!(twins.count(), 1, "{name}");
            assert!(api.row.get("source").starts_with("https://"), "{name}");
        }
    }

    #[test]
    fn timelines_open_with_an_arrival_and_plan_only_unshipped_releases() {
        for (api, name) in every_row() {
            let milestones = api.timeline().milestones;
            assert_eq!(milestones[0].stage, Stage::Available, "{name}");
            for milestone in milestones {
                assert_eq!(milestone.planned, milestone.release > foghorn_sdk::NEWEST, "{name}");
                assert!(milestone.gate.is_none_or(|gate| gate.name == api.api_version), "{name}");
            }
        }
    }

    #[test]
    fn every_dead_version_has_a_live_replacement_or_advice() {
        for (api, name) in every_row() {
            let listed = api.row.get("replacements").split_whitespace().count();
            assert_eq!(api.replacements().count(), listed, "{name} names an unknown replacement");
            let succeeded = api.replacements().next().is_some_and(|best| !best.is_dead());
            assert!(!api.is_dead() || succeeded || !api.advice().is_empty(), "{name}");
        }
    }
}
