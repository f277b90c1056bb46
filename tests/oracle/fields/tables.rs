//! The policy's tables, as `policies/fields/data/README.md` describes them.

use std::collections::BTreeSet;

use crate::table::{self, Row};

pub struct Fact {
    /// Where its scope occurs: `group/Kind` and a pointer.
    pub places: Vec<(String, String)>,
    pub path: String,
    /// Whether the row is about the field itself, and not about some of its values.
    pub is_field: bool,
    /// Whether it is the API server that refuses the field.
    pub is_enforced: bool,
    timeline: String,
}

impl Fact {
    /// The words of the milestone in force in the newest patch of a release; none before the first.
    fn milestone(&self, minor: u16) -> Option<Vec<&str>> {
        let steps = foghorn_sdk::steps(&self.timeline).unwrap().into_iter();
        steps.take_while(|step| step.release.minor <= minor).last().map(|step| step.words)
    }

    /// Returns whether a release has the field, possibly behind a feature gate.
    pub fn exists_in(&self, minor: u16) -> bool {
        let opens_late = self.timeline.split([' ', ',']).nth(1) == Some("available");
        self.milestone(minor).map_or(self.is_field && !opens_late, |words| words[0] != "removed")
    }
}

fn places(scope: &str, named: &[Row]) -> Vec<(String, String)> {
    match scope {
        "pod" | "template" => vec![("/Pod".into(), String::new())],
        _ if scope.contains('/') => vec![(scope.into(), String::new())],
        _ => (named.iter().filter(|row| row["scope"] == scope))
            .flat_map(|row| {
                places(&row["within"], named)
                    .into_iter()
                    .map(|(kind, path)| (kind, path + &row["path"]))
            })
            .collect(),
    }
}

/// The rows about fields. Those about annotations are in no schema.
pub fn facts() -> Vec<Fact> {
    let named = table::read("fields", "places");
    let fact = |row: Row| Fact {
        places: places(&row["scope"], &named),
        path: row["path"].clone(),
        is_field: row["when"] == "set" || row["when"] == "present",
        is_enforced: row["effect"].starts_with("the API server"),
        timeline: row["timeline"].clone(),
    };
    let rows =
        ["new", "deprecated", "volumes"].into_iter().flat_map(|name| table::read("fields", name));
    rows.filter(|row| !row["path"].contains("/annotations/")).map(fact).collect()
}

/// `GATE=true` for each gate that is off in a release and not locked, or the other way round.
pub fn gates_to_switch(facts: &[Fact], minor: u16, on: bool) -> Vec<String> {
    let gate = |fact: &Fact| match fact.milestone(minor)?[..] {
        [_, gate] => Some(format!("{}={on}", gate.strip_suffix(if on { "=off" } else { "=on" })?)),
        _ => None,
    };
    facts.iter().filter_map(gate).collect::<BTreeSet<_>>().into_iter().collect()
}
