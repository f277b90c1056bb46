//! Tells the host which feature gates and API versions the cluster's configuration turns on or off.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use foghorn_flags::gate_settings::{self, Setting, Value};
use foghorn_flags::{Component, cluster_invocations, go_bool, shapes};
use foghorn_sdk::{Interest, Node, Observation, Report, Row, Rule, Subject, Table};

use crate::config_field::FIELDS;
use crate::gates::Life;
use crate::runtime_config;
use crate::{feature_gate, verdicts};

pub(crate) const RULE: Rule = Rule {
    id: "configured-gates",
    summary: "Finds the feature gates and API versions that the cluster's configuration switches",
    manual: r"
Reads gates wherever `components/feature-gate` is certain of them, and API versions wherever
`components/runtime-config` is. Other rules then judge objects with those settings.

A gate counts only on the component that decides whether the feature is accepted. That is the API
server for nearly every gate, so a gate that only the kubelet has on does not excuse a field that the
API server would drop. A kind or k3d cluster is often only for tests, so its settings are tentative.
",
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/features/kube_features.go",
    ],
    timeline: None,
    interests,
    check,
};

/// The gates whose deciding component is listed explicitly, because [`decider`] would choose
/// wrongly.
pub(crate) const DECIDERS: Table = Table::new(include_str!("../data/deciders.tsv"));

const TEST_CLUSTERS: [&str; 2] = ["kind.x-k8s.io/*", "k3d.io/*"];

fn interests() -> Vec<Interest> {
    // Do not ask for settings that are recognised only by their key's name, because those are never
    // certain enough to tell the host about.
    let by_shape = [shapes::interests(&Component::ALL), shapes::interests(&[Component::ApiServer])]
        .map(Vec::from_iter)
        .concat();
    let mut interests =
        [(feature_gate::RULE.interests)(), (runtime_config::RULE.interests)()].concat();
    interests.retain(|interest| !by_shape.contains(interest));
    interests
}

fn check(subject: &Subject, _: &mut Report) {
    let runs = cluster_invocations(subject);
    let mut found = BTreeMap::new();
    for Setting { gate, value, component, node, certain, .. } in gate_settings::all(subject, &runs)
    {
        if let Value::Bool(on) = value
            && certain
            && Life::of(gate, None).is_some()
            && component.is_none_or(|component| component == decider(gate))
        {
            found.entry((gate, on)).or_insert(node);
        }
    }
    let versions = api_versions(runtime_config::entries(subject, &runs));
    found.extend(versions.into_iter().map(|(version, (on, node))| ((version, on), node)));

    let is_test_cluster = TEST_CLUSTERS.iter().any(|kind| subject.owner().is_of_kind(kind));
    for ((name, on), node) in found.into_iter().take(verdicts::MOST_FINDINGS / 2) {
        let observation = Observation::Gate((name.into(), on));
        match is_test_cluster {
            true => subject.observe_tentatively(node, observation),
            false => subject.observe(node, observation),
        }
    }
}

/// The component whose setting of a gate decides whether the feature is accepted: the component
/// with a config field that needs the gate, or else the API server.
fn decider(gate: &str) -> Component {
    let row =
        DECIDERS.find(gate).next().or_else(|| FIELDS.rows().find(|row| row.get("gate") == gate));
    row.and_then(|row| Component::named(row.get("component"))).unwrap_or(Component::ApiServer)
}

/// Returns whether each API version is on. An entry that names a version overrides a wildcard such
/// as `api/all`.
fn api_versions<'a>(
    entries: Vec<runtime_config::Entry<'a>>,
) -> BTreeMap<&'a str, (bool, Node<'a>)> {
    let (mut by_wildcard, mut by_name) = (BTreeMap::new(), BTreeMap::new());
    let optional = LazyCell::new(|| BTreeSet::from_iter(optional_versions()));
    for entry in entries.into_iter().filter(|entry| entry.certain) {
        let written = match entry.text.split_once('=') {
            Some((_, value)) => Some(value.trim().into()),
            None if entry.node.key() == Some(entry.text) => entry.node.scalar(),
            None => None,
        };
        // A version with no value is turned on.
        let Some(on) =
            written.filter(|value| !value.is_empty()).map_or(Some(true), |value| go_bool(&value))
        else {
            continue;
        };
        let key = entry.text.split('=').next().unwrap_or_default().trim();
        if let Some(stage @ ("all" | "alpha" | "beta")) = key.strip_prefix("api/") {
            let versions = optional
                .iter()
                .copied()
                .filter(|version| stage == "all" || version.contains(stage));
            for version in versions {
                // The API server applies `api/all` first, wherever it is written.
                if stage != "all" || !by_wildcard.contains_key(version) {
                    by_wildcard.insert(version, (on, entry.node));
                }
            }
        } else if is_prerelease(key) {
            match key.match_indices('/').nth(1) {
                None => _ = by_name.insert(key, (on, entry.node)),
                // Turning on a resource serves its version. Turning it off leaves the others.
                Some((end, _)) if on => _ = by_name.insert(&key[..end], (on, entry.node)),
                Some(_) => {}
            }
        }
    }
    by_wildcard.extend(by_name);
    by_wildcard
}

/// Returns the API versions that are off by default in some release.
fn optional_versions() -> impl Iterator<Item = &'static str> {
    const APIS: Table = Table::new(include_str!("../../api-versions/data/apis.tsv"));
    let is_optional =
        |row: &Row| row.get_timeline("timeline").milestones.iter().any(|step| step.gate.is_some());
    APIS.rows().filter(is_optional).map(|row| row.get("apiVersion"))
}

fn is_prerelease(version: &str) -> bool {
    version.len() <= 100 && (version.contains("alpha") || version.contains("beta"))
}
