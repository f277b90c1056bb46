//! Collects the teams that the labels of objects and namespaces name.

use std::collections::{BTreeMap, BTreeSet};

use crate::contract::Identity;

#[derive(Default)]
pub struct Teams {
    /// Every team that some object names.
    pub names: BTreeSet<String>,
    by_namespace: BTreeMap<String, String>,
}

impl Teams {
    pub fn add(&mut self, object: &Identity, team: &str) {
        if !self.names.contains(team) {
            self.names.insert(team.into());
        }
        if object.kind == "Namespace" && object.api_version == "v1" {
            self.add_namespace(object.name.clone(), team.into());
        }
    }

    /// If files give a namespace several teams, the alphabetically first wins, so that the order of
    /// the files does not matter.
    fn add_namespace(&mut self, namespace: String, team: String) {
        let kept = self.by_namespace.entry(namespace).or_insert_with(|| team.clone());
        if team < *kept {
            *kept = team;
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.names.extend(other.names);
        other.by_namespace.into_iter().for_each(|(name, team)| self.add_namespace(name, team));
    }

    /// Drops the teams whose names contain `text`. This keeps values from Secrets out of reports.
    pub(super) fn forget(&mut self, text: &str) {
        self.names.retain(|team| !team.contains(text));
        self.by_namespace.retain(|_, team| !team.contains(text));
    }

    pub fn of_namespace(&self, namespace: &str) -> Option<&String> {
        self.by_namespace.get(namespace)
    }
}
