//! The details of the audited cluster that a report shows.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Health;
use crate::contract::declared::SupportDates;
use crate::contract::{Platform, Release, today};
use crate::knowledge::Knowledge;

#[derive(Clone, Serialize, Deserialize)]
pub struct Cluster {
    pub server: String,
    /// The name of its context in the kubeconfig.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The day of the audit, in UTC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    #[serde(
        serialize_with = "crate::judge::as_text",
        deserialize_with = "crate::judge::from_scalar"
    )]
    pub release: Release,
    #[serde(default)]
    pub support: Vec<Support>,
    /// The gates and API versions that are off by default, but that the audit found to be on.
    #[serde(default)]
    pub assumed: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub health: Option<Health>,
}

/// When upstream's or a provider's support for a release ends.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Support {
    pub by: String,
    pub until: String,
    /// The day on which paid extended support ends.
    pub extended: Option<String>,
    pub as_of: String,
}

impl Support {
    /// Returns the support dates of upstream and of the platform, where they are known.
    pub fn of(release: Release, platform: Option<&Platform>, known: &Knowledge) -> Vec<Self> {
        let platform = platform.filter(|platform| platform.name != "upstream");
        let parties = [("upstream", "upstream")]
            .into_iter()
            .chain(platform.map(|platform| (&*platform.name, &*platform.title)));
        let support = |(name, by): (&str, &str)| {
            let fits = |dates: &&SupportDates| {
                dates.platform == name && Release::from(dates.release) == release
            };
            let SupportDates { until, extended, as_of, .. } =
                known.declared.support.iter().find(fits)?.clone();
            Some(Self { by: by.into(), until, extended, as_of })
        };
        parties.filter_map(support).collect()
    }

    pub fn has_ended(&self) -> bool {
        self.until.parse::<Date>().is_ok_and(|until| until < today())
    }
}
