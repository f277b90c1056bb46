//! The `components` policy's table is the source of each gate's history. Most timelines of this
//! policy are expanded from it. These tests check that the other timelines agree with it in every
//! release.

use foghorn_sdk::{Component, Milestone, NEWEST, Release, Stage, Table, Timeline};

use crate::gate_history::expand_table;
use crate::{POLICY, rules};

const GATES: Table = Table::new(include_str!("../../components/data/gates.tsv"));

/// Returns a gate's state in a release according to the table, such as `beta on` or `removed`.
fn state(gate: &str, release: Release) -> Option<String> {
    let row = GATES.find(gate).find(|row| row.get("component") == "*")?;
    let states = foghorn_sdk::steps(row.get("life")).ok()?;
    states.iter().rfind(|state| state.release <= release).map(|state| state.words.join(" "))
}

/// Whether a milestone agrees with the gate's state in the table. A milestone without a gate agrees
/// if the previous milestone's gate is removed or locked on.
fn agrees(current: &Milestone, state: Option<&str>) -> bool {
    let Some(state) = state else { return false };
    match &current.gate {
        None => state == "removed" || state.ends_with("on locked"),
        Some(gate) => {
            let default = if gate.default_on { "on" } else { "off" };
            state.ends_with(&format!(" {default}{}", if gate.locked { " locked" } else { "" }))
        }
    }
}

/// Each gate and release at which a timeline disagrees with the table.
fn disagreements(timeline: &Timeline) -> Vec<(String, String)> {
    let at = |release: Release| {
        let mut reached = timeline.milestones.iter().filter(|step| step.release <= release);
        let current = reached.clone().next_back().filter(|step| step.stage != Stage::Removed)?;
        let gate = reached.rfind(|step| step.gate.is_some())?.gate.as_ref()?;
        (!agrees(current, state(&gate.name, release).as_deref()))
            .then(|| (gate.name.clone(), release.to_string()))
    };
    (16..=NEWEST.minor + 1).filter_map(|minor| at(Release { minor, ..NEWEST })).collect()
}

#[test]
fn timelines_agree_with_the_table_of_gates() {
    let interests =
        POLICY.describe("{}").unwrap().rules.into_iter().flat_map(|rule| rule.interests);
    let needs =
        rules::TABLES.into_iter().flat_map(Table::rows).map(|row| row.get_timeline("needs"));
    let timelines = interests.filter_map(|interest| interest.timeline).chain(needs);
    let gated = Vec::from_iter(
        timelines.filter(|timeline| timeline.milestones.iter().any(|step| step.gate.is_some())),
    );
    assert!(
        gated.len() > rules::TABLES[0].rows().count(),
        "the interests have lost their timelines"
    );
    assert_eq!(Vec::from_iter(gated.iter().flat_map(disagreements)), []);
}

#[test]
fn a_late_default_and_an_early_lock_are_noticed() {
    let releases = |timeline: &str| {
        Vec::from_iter(disagreements(&timeline.parse().unwrap()).into_iter().map(|(_, at)| at))
    };
    let life = |on, locked| {
        format!(
            "1.28 available SidecarContainers=off, {on} available SidecarContainers=on, {locked} available"
        )
    };
    assert!(releases(&life("1.29", "1.33")).is_empty());
    assert_eq!(releases(&life("1.30", "1.32")), ["1.29", "1.32"]);
}

fn expanded(timeline: &str) -> Result<String, String> {
    let gates = "gate\tcomponent\tlife\tsource\n\
        Keel\t*\t1.20 beta on, 1.20.4 beta off\ts\n\
        Oars\t*\t1.20 alpha off, 1.24 removed\ts\n\
        Sails\t*\t1.20 alpha off, 1.21 beta off, 1.22 beta on, 1.24 stable on locked planned\ts\n";
    let table = Table::new(format!("path\ttimeline\n/a\t{timeline}\n").leak());
    let table = Table::new(expand_table(table, Table::new(gates))?.leak());
    Ok(table.rows().map(|row| row.get("timeline")).collect())
}

#[test]
fn a_milestone_follows_its_gate_until_the_next_one() {
    for (written, meant) in [
        (
            "1.20 available Sails",
            "1.20 available Sails=off, 1.22 available Sails=on, 1.24 available planned",
        ),
        ("1.23 deprecated Sails, 1.24 removed", "1.23 deprecated Sails=on, 1.24 removed"),
        ("1.21 available Oars, 1.24 removed", "1.21 available Oars=off, 1.24 removed"),
        ("1.20 available Keel", "1.20 available Keel=on, 1.20.4 available Keel=off"),
        ("always deprecated", "always deprecated"),
        ("1.24 available Sails planned", "1.24 available planned"),
        ("1.20 available Sails=on", "1.20 available Sails=on"),
    ] {
        assert_eq!(expanded(written).as_deref(), Ok(meant));
    }
}

#[test]
fn a_gate_that_does_not_fit_its_row_is_refused() {
    for (written, error) in [
        ("1.20 available Masts", "line 2: gates.tsv has no gate Masts"),
        ("1.19 available Sails", "line 2: 1.19 has no gate Sails yet"),
        ("1.20 available Oars", "line 2: Oars goes in 1.24 while it is off: add a milestone"),
    ] {
        assert_eq!(expanded(written), Err(error.into()));
    }
}
