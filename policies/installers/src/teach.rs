//! Tells the host which objects and files belong to installers.

use std::collections::BTreeSet;

use foghorn_sdk::{Knowledge, Table};

use crate::kinds::{PATTERNS, Role};
use crate::{SettingKind, fields};

const MARKS: Table = Table::new(include_str!("../data/marks.tsv"));

/// The keys under which Terraform's providers take a manifest, or the values of an EKS add-on.
const DOCUMENT_KEYS: [&str; 3] = ["manifest", "yaml_body", "configuration_values"];

/// Declares the installers' kinds, their config files that have no kind, and the keys of their
/// settings. The host needs them to decide how certain a finding is, whichever policy reports it.
pub fn teach(knowledge: &Knowledge) {
    for pattern in PATTERNS {
        match pattern.role {
            Role::Cluster => knowledge.add_cluster_kind(pattern.group, pattern.kind),
            Role::ComponentConfig => knowledge.add_config_kind(pattern.group, pattern.kind),
        }
    }
    for row in MARKS.rows() {
        knowledge.add_installer_config(&marks(row.get("marks")));
    }
    for key in setting_keys() {
        knowledge.add_cluster_setting(key);
    }
}

fn marks(cell: &str) -> Vec<(String, Option<String>)> {
    let mark = |mark: &str| match mark.split_once('=') {
        Some((pointer, text)) => (pointer.to_owned(), Some(text.to_owned())),
        None => (mark.to_owned(), None),
    };
    cell.split(' ').map(mark).collect()
}

fn setting_keys() -> BTreeSet<&'static str> {
    let settings = [
        SettingKind::NodeImage,
        SettingKind::CgroupMode,
        SettingKind::ProxyMode,
        SettingKind::Flags,
    ];
    let keys =
        settings.into_iter().flat_map(fields).filter_map(|field| field.path.rsplit('/').next());
    keys.filter(|key| !key.starts_with('*')).chain(DOCUMENT_KEYS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_may_ask_for_a_text_a_collection_or_any_value() {
        let expected = [("/version", Some("v1alpha1")), ("/machine", Some("")), ("/debug", None)]
            .map(|(pointer, text)| (pointer.to_owned(), text.map(str::to_owned)));
        assert_eq!(marks("/version=v1alpha1 /machine= /debug"), expected);
    }

    #[test]
    fn every_mark_is_a_pointer_with_a_source() {
        for row in MARKS.rows() {
            assert!(marks(row.get("marks")).iter().all(|mark| mark.0.starts_with('/')), "{row:?}");
            assert!(row.get("source").starts_with("https://"), "{row:?}");
        }
    }

    #[test]
    fn settings_are_known_by_their_last_key() {
        let keys = setting_keys();
        assert!(
            ["ami_type", "os_sku", "cgroup_mode", "manifest"].iter().all(|key| keys.contains(key))
        );
        assert!(!keys.contains("*"));
    }
}
