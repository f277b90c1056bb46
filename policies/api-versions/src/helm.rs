//! How to repair a Helm release whose stored manifest has an old API version.
//!
//! `helm upgrade` looks up every kind in the stored manifest, so it fails once one is no longer
//! served, even if the new chart is right. The mapkubeapis plugin rewrites the stored manifest.

use foghorn_sdk::{Finding, Table};

use crate::catalog::Api;

/// The API versions and kinds that the plugin's default map file covers.
const MAPPED: Table = Table::new(include_str!("../data/mapkubeapis.tsv"));

fn is_mapped(api: Api) -> bool {
    MAPPED.find(api.api_version).any(|row| row.get("kinds").split(' ').any(|kind| kind == api.kind))
}

/// Extends the remedy for an object that is stored in a Helm release. `release` is
/// `NAMESPACE/NAME`.
pub fn add_repair(finding: &mut Finding, api: Api, release: Option<&str>) {
    finding.remedy += " Make the change in the chart, and upgrade the release.";
    if api.removal().is_none() {
        return;
    }
    let known = release.and_then(|release| release.split_once('/'));
    let (namespace, name) = known.unwrap_or(("NAMESPACE", "RELEASE"));
    let words = ["helm", "mapkubeapis", name, "--namespace", namespace];
    finding.remedy += &format!(
        " If the cluster no longer serves {}, `helm upgrade` fails until you run the plugin `{}`",
        api.api_version,
        words.join(" ")
    );
    finding.remedy += match (is_mapped(api), api.replacements().any(|later| !later.is_dead())) {
        (true, true) => ", which rewrites the stored manifest.",
        (true, false) => ", which drops the object from the stored manifest.",
        (false, _) => " with a `--mapfile` that lists this kind, as its default map does not.",
    };
    if is_mapped(api) && known.is_some() {
        finding.command(words);
    }
}

#[cfg(test)]
mod tests {
    use foghorn_sdk::{Evidence, SubjectKind, json, testing};

    use super::*;
    use crate::catalog::APIS;

    fn finding(api_version: &str, kind: &str, namespace: &str) -> Finding {
        let metadata = json!({"name": "web", "namespace": namespace});
        let object = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata});
        let mut subject = testing::subject(SubjectKind::Object, &object);
        subject.written_as[0].evidence = Evidence::HelmRelease;
        subject.written_as[0].writer = Some("shop/promo".into());
        testing::evaluate(&crate::POLICY, subject, "{}").remove(0)
    }

    #[test]
    fn every_mapped_kind_is_a_removed_api() {
        MAPPED.verify().unwrap();
        for row in MAPPED.rows() {
            let is_dead = |kind| APIS.get(row.get("apiVersion"), kind).is_some_and(Api::is_dead);
            assert!(row.get("kinds").split(' ').all(is_dead), "{row:?}");
        }
    }

    #[test]
    fn the_command_names_the_release_and_its_namespace() {
        let task = finding("policy/v1beta1", "PodDisruptionBudget", "elsewhere").task;
        assert_eq!(task.command.join(" "), "helm mapkubeapis promo --namespace shop");
        let dropped = finding("policy/v1beta1", "PodSecurityPolicy", "");
        assert!(
            dropped.task.command == task.command && dropped.remedy.contains("drops the object")
        );
        assert_eq!(task.action.as_deref(), Some("Move {subject} to policy/v1"));
    }

    #[test]
    fn there_is_no_command_where_it_would_not_work() {
        for (api_version, kind, namespace, words) in [
            ("discovery.k8s.io/v1beta1", "EndpointSlice", "shop", "--mapfile"),
            ("v1", "Endpoints", "shop", "upgrade the release."),
        ] {
            let finding = finding(api_version, kind, namespace);
            assert!(finding.task.command.is_empty(), "{finding:?}");
            assert!(finding.remedy.contains(words), "{finding:?}");
        }
    }
}
