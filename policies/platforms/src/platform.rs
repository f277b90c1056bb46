//! The table of platforms.

use foghorn_sdk::{Observation, Row, Table};

use crate::table::words;

pub const PLATFORMS: Table = Table::new(include_str!("../data/platforms.tsv"));

/// A managed service or a distribution, such as EKS or k3s, as a row of the table of platforms.
#[derive(Clone, Copy)]
pub struct Platform(Row);

impl Platform {
    pub fn named(name: &str) -> Option<Self> {
        PLATFORMS.rows().find(|row| row.get("name") == name).map(Self)
    }

    /// The platform whose suffix a version has, as in `v1.32.9+k3s1`.
    pub fn of_version(version: &str) -> Option<Self> {
        let has_suffix = |row: &Row| words(*row, "versions").any(|text| version.contains(text));
        PLATFORMS.rows().find(has_suffix).map(Self)
    }

    /// Whether a cloud provider runs its control plane.
    pub fn is_hosted(self) -> bool {
        words(self.0, "provider_ids").next().is_some()
    }

    /// Whether a Node of a hosted platform can have this `providerID`.
    pub fn accepts_provider(self, provider_id: &str) -> bool {
        words(self.0, "provider_ids").any(|scheme| provider_id.starts_with(scheme))
    }

    /// Whether a control-plane node's kubelet and API server always have the same version.
    pub fn has_single_release(self) -> bool {
        self.0.get("single_release") == "yes"
    }

    pub fn observation(self) -> Observation {
        Observation::Platform(self.0.get("name").into())
    }
}
