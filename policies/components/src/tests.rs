//! The tables are well formed, and large subjects stay bounded.

use foghorn_flags::Component;
use foghorn_sdk::{Table, json, testing};

use crate::admission_plugin::PLUGINS;
use crate::command::COMMANDS;
use crate::config_field::FIELDS;
use crate::config_value::{CONFIG_VALUES, When};
use crate::flag::FLAGS;
use crate::flag_value::VALUES;
use crate::gate_dependency::DEPENDENCIES;
use crate::gate_observer::DECIDERS;
use crate::gates::{self, GATES, Life};
use crate::kubeadm_gate::KUBEADM_GATES;
use crate::runtime_config::VERSIONS;
use crate::scheduler_plugin::SCHEDULER_PLUGINS;
use crate::{POLICY, verdicts};

/// The tables with a `timeline` column.
const DATED: [Table; 8] =
    [FLAGS, VALUES, PLUGINS, FIELDS, COMMANDS, CONFIG_VALUES, KUBEADM_GATES, VERSIONS];

#[test]
fn tables_are_sorted_and_every_row_has_a_source() {
    for table in DATED.into_iter().chain([GATES, DECIDERS, DEPENDENCIES, SCHEDULER_PLUGINS]) {
        assert_eq!(table.verify(), Ok(()));
        for row in table.rows() {
            assert!(!row.get("source").is_empty(), "{row:?}");
        }
    }
}

#[test]
fn timelines_parse_and_only_plans_lie_past_the_newest_release() {
    for table in DATED {
        for row in table.rows().filter(|row| row.get("timeline") != "always") {
            let milestones = row.get_timeline("timeline").milestones;
            assert!(!milestones.is_empty(), "{row:?}");
            let dated =
                milestones.iter().all(|step| step.planned == (step.release > foghorn_sdk::NEWEST));
            assert!(dated, "{row:?}");
        }
    }
}

/// Without this, raising `NEWEST` would turn a planned change that was postponed into an error.
#[test]
fn the_states_of_gates_are_marked_as_plans_past_the_newest_release_and_only_there() {
    for row in GATES.rows() {
        for step in foghorn_sdk::steps(row.get("life")).unwrap() {
            assert_eq!(step.planned, step.release > foghorn_sdk::NEWEST, "{row:?}");
        }
    }
}

#[test]
fn tables_name_real_components_and_gates() {
    let cells = |table: Table, column| table.rows().map(move |row| row.get(column));
    let specific = cells(GATES, "component").filter(|name| *name != "*");
    let others =
        [FLAGS, VALUES, FIELDS, DECIDERS].into_iter().flat_map(|table| cells(table, "component"));
    for name in specific.chain(others) {
        assert!(Component::named(name).is_some(), "{name}");
    }
    for gate in cells(VALUES, "gate-off")
        .chain(cells(FIELDS, "gate"))
        .chain(cells(DECIDERS, "gate"))
        .chain(cells(GATES, "gate"))
    {
        assert!(gate.is_empty() || gates::names().any(|name| name == gate), "{gate}");
    }
}

#[test]
fn both_gates_of_a_dependency_exist_when_it_starts() {
    for row in DEPENDENCIES.rows() {
        let since = row.get("since").parse().unwrap();
        for gate in [row.get("gate"), row.get("needs")] {
            assert!(Life::of(gate, None).and_then(|life| life.at(since)).is_some(), "{row:?}");
        }
    }
}

#[test]
fn config_values_have_a_test_and_agree_with_the_table_of_gates() {
    for row in CONFIG_VALUES.rows() {
        assert!(When::parse(row.get("when")).is_some(), "{row:?}");
        assert!(["certain", "likely"].contains(&row.get("confidence")), "{row:?}");
        for milestone in row.get_timeline("timeline").milestones {
            let Some(gate) = milestone.gate else { continue };
            let state = Life::of(&gate.name, None).and_then(|life| life.at(milestone.release));
            assert_eq!(state.map(|state| state.default_on), Some(gate.default_on), "{row:?}");
        }
    }
}

#[test]
fn a_state_past_the_newest_release_is_a_plan_and_earns_no_fix() {
    let life =
        Life::parse("1.20 beta on, 1.98 stable on locked planned, 1.99 removed planned").unwrap();
    let last = |value| life.of_setting(value, "it fails").unwrap().milestones.pop().unwrap();
    assert!(last(true).planned && last(false).planned);
    assert_eq!(
        last(false).effect.unwrap(),
        "planned to be locked to true from {release}, planned for removal in 1.99: it fails"
    );
    assert_eq!(life.redundant_from(true), None);
}

#[test]
fn every_life_parses_and_malformed_ones_do_not() {
    for row in GATES.rows() {
        assert!(Life::parse(row.get("life")).is_some(), "{row:?}");
    }
    for life in [
        "1.20 alpha",
        "1.20 gamma on",
        "1.20 beta on fixed",
        "1.21 alpha off, 1.20 beta on",
        "1.20 alpha off, 1.21 removed, 1.22 beta on",
    ] {
        assert_eq!(Life::parse(life), None, "{life}");
    }
}

#[test]
fn a_default_may_change_in_a_patch() {
    let life = Life::parse("1.35 beta on, 1.35.4 beta off, 1.37 beta off locked").unwrap();
    assert!(!life.at("1.35".parse().unwrap()).unwrap().default_on);
    assert_eq!(life.of_dependant("Sails", None).starts[1], (2, foghorn_sdk::Start::Patch(4)));
    assert_eq!(life.redundant_from(false), "1.36".parse().ok());
}

#[test]
fn a_lock_ends_only_the_other_value() {
    let life = "1.20 alpha off, 1.21 beta on, 1.23 stable on locked, 1.25 removed";
    let life = Life::parse(life).unwrap();
    let stages = |value| {
        let milestones = life.of_setting(value, "it fails").unwrap().milestones;
        Vec::from_iter(milestones.iter().map(|step| format!("{} {:?}", step.release, step.stage)))
    };
    assert_eq!(stages(false), ["1.20 Stage::Available", "1.23 Stage::Removed"]);
    assert_eq!(
        stages(true),
        ["1.20 Stage::Available", "1.23 Stage::Deprecated", "1.25 Stage::Removed"]
    );
    assert_eq!(life.redundant_from(true), "1.21".parse().ok());
    assert_eq!(life.redundant_from(false), None);
}

#[test]
fn a_stable_gate_is_not_called_deprecated_nor_a_locked_one_removed() {
    let words = |life: &str, value| {
        let timeline = Life::parse(life).unwrap().of_setting(value, "it fails").unwrap();
        timeline.milestones[0].effect.clone().unwrap()
    };
    let stable = "1.16 beta on, 1.23 stable on locked, 1.25 removed";
    assert!(words(stable, true).starts_with("stable since {release}, removed in 1.25: it still"));
    assert_eq!(words(stable, false), "locked to true from {release}, removed in 1.25: it fails");
    assert!(words("1.16 beta on, 1.23 deprecated on", true).starts_with("it still works"));
}

#[test]
fn an_unknown_name_is_provisional_and_gets_the_nearest_real_one() {
    let command = ["kubelet", "--node-lables=a=b", "--feature-gates=NodeSwop=true"];
    let found = testing::pod(&POLICY, json!({"spec": {"containers": [{"command": command}]}}));
    let remedies = Vec::from_iter(found.iter().map(|finding| finding.remedy.as_str()));
    assert_eq!(
        remedies,
        [
            "Did you mean `NodeSwap`? If not, remove it.",
            "Did you mean `node-labels`? If not, remove it."
        ]
    );
    assert!(found.iter().all(|finding| finding.timeline.as_ref().unwrap().provisional));
}

#[test]
fn a_flood_of_unknown_gates_stops_just_past_the_limit_on_findings() {
    let gates = Vec::from_iter((0..5000).map(|number| format!("Gate{number}=true")));
    let command = ["kubelet".to_owned(), format!("--feature-gates={}", gates.join(","))];
    let found = testing::pod(&POLICY, json!({"spec": {"containers": [{"command": command}]}}));
    assert_eq!(found.len(), verdicts::MOST_FINDINGS);
}
