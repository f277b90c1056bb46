//! Turns the rows of a table in `data/` into rule filters (interests) and findings.

use foghorn_sdk::{
    Fix, Interest, Node, Report, Row, Stage, Subject, Table, Timeline, is_placeholder,
};

use crate::condition::{When, excuses};
use crate::origin;

/// The maximum number of findings for one row in one subject. A CRD's schema can hold thousands of
/// validation rules, and a call that returns over 1,000 findings fails, even if none applies at the
/// target.
pub const MAX_REPEATS: usize = 50;
/// A message quotes this many characters of a value.
const MAX_QUOTED: usize = 80;

/// A row of a table in `data/`, which describes a field or a value that some release lacks,
/// deprecates or removes.
#[derive(Clone, Copy)]
struct Fact(Row);

impl Fact {
    fn scope(self) -> &'static str {
        self.0.get("scope")
    }

    fn path(self) -> &'static str {
        self.0.get("path")
    }

    fn when(self) -> When {
        When::parse(self.0.get("when"))
            .unwrap_or_else(|| panic!("row `{}`: a bad `when`", self.path()))
    }

    fn unless(self) -> &'static str {
        self.0.get("unless")
    }

    fn timeline(self) -> Timeline {
        with_effect(self.0.get_timeline("timeline"), self.0.get("effect"))
    }

    fn narrow(self, interest: Interest) -> Interest {
        let interest = self.when().narrow(interest).during(self.timeline());
        match (self.path().rsplit_once('/'), self.unless().rsplit_once('/')) {
            (Some((map, _)), Some((same, key)))
                if map == same && !map.contains('*') && !key.contains(['=', '~']) =>
            {
                interest.without(key)
            }
            _ => interest,
        }
    }

    fn is_likely(self) -> bool {
        self.0.get("confidence") == "likely"
    }

    fn remedy(self) -> &'static str {
        match self.0.get("remedy") {
            "" => "Leave it out until the cluster's release and feature gates provide it.",
            remedy => remedy,
        }
    }

    /// The name of the field in a task's title: its key, or "the value of" its key.
    fn name(self) -> String {
        let key = self.path().rsplit('/').find(|key| !key.starts_with('*')).unwrap_or_default();
        let key = key.replace("~1", "/");
        match self.when().is_about_the_value() && !self.path().contains("/metadata/") {
            true => format!("the value of {key}"),
            false => key,
        }
    }

    /// Says what was found: "the Service sets spec.trafficDistribution to PreferClose".
    fn message(self, value: Node) -> String {
        let holder = match self.scope().split_once('/') {
            Some((_, kind)) => format!("the {kind}"),
            None if self.scope() == crate::places::TEMPLATE => "the pod".into(),
            None => format!("the {}", self.scope().replace('-', " ")),
        };
        if self.path().contains("/annotations/") {
            return format!("{holder} has the annotation {}", value.key().unwrap_or_default());
        }
        if self.path().contains("/labels/") {
            return format!("{holder} has the label {}", value.key().unwrap_or_default());
        }
        let names: Vec<_> =
            self.path().split('/').skip(1).filter(|name| !name.starts_with('*')).collect();
        let field = names.join(".");
        match value.scalar().filter(|_| self.when().is_about_the_value()) {
            Some(text) if value.key().is_none() => {
                format!("{holder} has {} in {field}", quoted(&text))
            }
            // A variable's name is sometimes written as `NAME=value` by mistake.
            Some(text) if self.path().ends_with("/env/*/name") => {
                let name = text.split_inclusive('=').next().unwrap_or_default();
                let rest = if name.len() < text.len() { "..." } else { "" };
                format!("{holder} sets {field} to {}{rest}", quoted(name))
            }
            Some(text) => format!("{holder} sets {field} to {}", quoted(&text)),
            None if self.scope() == "volume" => format!("{holder} uses the in-tree plugin {field}"),
            None => format!("{holder} sets {field}"),
        }
    }

    /// Returns the row's fix, unless the fix would overwrite an existing value.
    fn fix(self, scope: Node, value: Node) -> Option<Fix> {
        let fix = match self.0.get("fix").split_once(' ')? {
            ("set", text) => Fix::new().set(value.pointer(), text),
            ("rename", key) if !has_sibling(value, key) => Fix::new().rename(value.pointer(), key),
            ("move", path) if scope.at(path).is_none() => {
                Fix::new().set(scope.pointer() + path, value.as_str()?).remove(value.pointer())
            }
            _ => return None,
        };
        Some(if self.0.get("needs").is_empty() {
            fix
        } else {
            fix.needs(self.0.get_timeline("needs"))
        })
    }
}

/// Returns the title of the task that replaces a deprecated field or annotation.
pub fn replace(name: &str) -> Option<String> {
    Some(format!("Replace {name} in {{subject}}"))
}

fn has_sibling(value: Node, key: &str) -> bool {
    value.parent().is_some_and(|map| map.children().any(|sibling| sibling.key() == Some(key)))
}

/// Shortens a value for use in a message.
pub fn quoted(text: &str) -> String {
    text.chars().take(MAX_QUOTED).collect()
}

/// Attaches an `effect` cell to a timeline. If the feature can stop working, the text describes
/// that failure. Otherwise it is shown at every milestone.
pub fn with_effect(mut timeline: Timeline, effect: &str) -> Timeline {
    if effect.is_empty() {
        return timeline;
    }
    let can_fail = timeline.milestones.iter().any(|milestone| {
        milestone.gate.is_some() || matches!(milestone.stage, Stage::Available | Stage::Removed)
    });
    if can_fail {
        return timeline.effect(effect);
    }
    timeline.milestones.iter_mut().for_each(|milestone| milestone.effect = Some(effect.into()));
    timeline
}

/// Returns a rule filter for each place where a table row applies. Each has the row's timeline, so
/// the host skips rows that matter at none of the target releases.
pub fn interests(table: Table) -> Vec<Interest> {
    let of_fact = |fact: Fact| {
        let places = origin::interests(fact.scope(), fact.path()).into_iter();
        places.map(move |interest| fact.narrow(interest))
    };
    table.rows().map(Fact).flat_map(of_fact).collect()
}

/// Reports every value that matches a row. `action` builds a task's title from the field's name, or
/// returns `None` to use the rule's title.
pub fn check(
    table: Table,
    action: fn(&str) -> Option<String>,
    subject: &Subject,
    report: &mut Report,
) {
    let doubt = origin::only_resembles_pod(subject);
    let mut current = ("", Vec::new());
    for fact in table.rows().map(Fact) {
        let name = fact.scope();
        if current.0 != name {
            current = (name, origin::occurrences(subject, name));
        }
        if current.1.is_empty() {
            continue;
        }
        let (path, when, unless) = (fact.path(), fact.when(), fact.unless());
        let scopes = current.1.iter().filter(|scope| !excuses(unless, **scope));
        let values =
            scopes.flat_map(|scope| scope.select(path).into_iter().map(|value| (*scope, value)));
        for (scope, value) in values.filter(|(_, value)| when.holds(*value)).take(MAX_REPEATS) {
            let finding = report.flag(value, fact.message(value), fact.remedy());
            // A custom resource may have a field of the same name as a pod template's field, with a
            // different meaning.
            let may_be_custom_field =
                fact.scope() == crate::places::TEMPLATE && !origin::is_built_in(subject);
            // The `%` of a percentage and the `*` of a cron schedule do not mark placeholders.
            let mut pieces =
                value.as_str().unwrap_or_default().trim_end_matches('%').split(['*', '?']);
            let is_open = when.is_about_the_value() && pieces.any(is_placeholder);
            finding
                .timeline(fact.timeline())
                .likely_if(doubt || may_be_custom_field || is_open || fact.is_likely());
            finding.fixes.extend(fact.fix(scope, value));
            finding.task.action = action(&fact.name());
        }
    }
}

#[cfg(test)]
mod tests {
    use foghorn_sdk::{NEWEST, json, testing};

    use super::*;
    use crate::{POLICY, places, rules};

    #[test]
    fn every_row_is_well_formed() {
        Table::new(include_str!("../data/places.tsv")).verify().unwrap();
        for table in rules::TABLES {
            table.verify().unwrap();
            for fact in table.rows().map(Fact) {
                let (row, path, timeline) = (fact.0, fact.path(), fact.timeline());
                assert!(!places::of(fact.scope()).is_empty(), "{path}: an unknown scope");
                assert!(path.starts_with('/') && When::parse(row.get("when")).is_some(), "{path}");
                assert!(
                    ["certain", "likely"].contains(&row.get("confidence")),
                    "{path}: confidence"
                );
                assert!(fact.remedy().ends_with('.'), "{path}: a remedy is a sentence");
                let verb = row.get("fix").split(' ').next().unwrap();
                assert!(["", "set", "rename", "move"].contains(&verb), "{path}: fix");
                assert!(row.get("needs").parse::<Timeline>().is_ok(), "{path}: needs");
                assert!(row.get("source").starts_with("https://"), "{path}: source");
                assert!(!timeline.milestones.is_empty(), "{path}: no milestones");
                let can_fail =
                    with_effect(row.get_timeline("timeline"), "it fails").effect.is_some();
                assert_eq!(timeline.effect.is_some(), can_fail, "{path}: an error needs an effect");
                for milestone in timeline.milestones {
                    assert_eq!(milestone.planned, milestone.release > NEWEST, "{path}: planned");
                }
            }
        }
    }

    #[test]
    fn a_fact_is_reported_up_to_the_limit() {
        let count = |containers: usize| {
            let container = json!({"name": "app", "lifecycle": {"stopSignal": "SIGINT"}});
            testing::pod(&POLICY, json!({"spec": {"containers": vec![container; containers]}}))
                .len()
        };
        assert_eq!([count(MAX_REPEATS), count(MAX_REPEATS + 1)], [MAX_REPEATS; 2]);
    }

    #[test]
    fn a_long_value_is_cut_between_characters() {
        let spec = json!({"managedBy": "é".repeat(500)});
        let found = testing::object(
            &POLICY,
            json!({"apiVersion": "batch/v1", "kind": "Job", "spec": spec}),
        );
        assert_eq!(
            found[0].message,
            format!("the job sets managedBy to {}", "é".repeat(MAX_QUOTED))
        );
    }
}
