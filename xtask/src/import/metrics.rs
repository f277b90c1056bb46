//! Updates `names.tsv` and `labels.tsv` with the differences between two lists of metrics.

use super::Import;
use crate::release::Release;
use crate::table::Row;
use crate::tables::MetricTables;
use crate::timeline::Milestone;
use crate::upstream::metrics::{Metric, Metrics};

pub fn run(import: &mut Import, tables: &mut MetricTables, old: &Metrics, new: &Metrics) {
    let release = import.release;
    if old == new {
        import.ask("metrics", "the two lists say the same: upstream did not regenerate it.");
    }
    let server = import.upstream.binaries.as_ref().and_then(|binaries| binaries.server.as_ref());
    let exported = server.map(|server| &server.metrics);
    let mut new = new.clone();
    // A server exports only the metrics that it has used so far, so it cannot show that one was
    // removed.
    for (name, real) in exported.into_iter().flatten() {
        if let Some(listed) = new.get_mut(name) {
            (listed.labels, listed.deprecated) = (real.labels.clone(), real.deprecated);
        }
    }
    let new = &new;
    let source = |name: &str| match exported {
        Some(exported) if exported.contains_key(name) => format!("binary of {release}"),
        _ => format!("documentation-list.yaml of {release}"),
    };
    let has = |row: &Row, states: &[&str]| {
        row.timeline.shipped().any(|milestone| states.contains(&milestone.state.as_str()))
    };
    for (name, before) in old {
        let known = tables.names.find(&[name]);
        // Upstream's list of metrics can lag by a release or two, so a removal that is already
        // recorded is kept.
        if known.is_some_and(|row| has(row, &["removed", "renamed"])) {
            continue;
        }
        let Some(after) = new.get(name) else {
            let row = tables.names.entry(&[name]);
            let end = end_of(row);
            row.timeline.0.retain(|milestone| milestone.release < release && !milestone.planned);
            row.timeline.set(release, end);
            describe(import, row, before, &source(name));
            import.ask(name, format!("it left the list. {}", successors(name, old, new)));
            continue;
        };
        if let Some(deprecated) = after.deprecated
            && before.deprecated.is_none()
            && known.is_none_or(|row| row.timeline.shipped().next().is_none())
        {
            let row = tables.names.entry(&[name]);
            let hidden = hidden_from(deprecated, &after.stability).max(release);
            row.timeline.0.retain(|plan| plan.release > hidden && plan.state == "removed");
            for (state, from) in [("deprecated", release), ("hidden", hidden)] {
                row.timeline.0.retain(|milestone| milestone.release != from);
                let planned = from > release;
                row.timeline.insert(Milestone {
                    release: from,
                    start: None,
                    state: state.into(),
                    planned,
                });
            }
            describe(import, row, after, &source(name));
            import.ask(name, format!("it is deprecated. {}", successors(name, old, new)));
        }
        for label in before.labels.difference(&after.labels) {
            let known = tables.labels.find(&[name, label, ""]);
            if !known.is_some_and(|row| has(row, &["removed", "renamed"])) {
                let row = tables.labels.entry(&[name, label, ""]);
                row.timeline.set(release, end_of(row));
                describe(import, row, after, &source(name));
                let gained = after.labels.difference(&before.labels).map(String::as_str);
                import.ask(name, format!("it lost the label {label}. {}", candidates(gained)));
            }
        }
    }
    import
        .ask("metrics", "the list can lag behind the code. Check each date in the release notes.");
}

/// Returns `renamed` if a renaming was planned, and otherwise `removed`. The lists alone cannot
/// show a renaming.
fn end_of(row: &Row) -> &'static str {
    let is_renamed = row.timeline.0.iter().any(|plan| plan.state == "renamed");
    if is_renamed { "renamed" } else { "removed" }
}

/// Returns the release in which a deprecated metric is hidden, following `shouldHide` in
/// component-base.
fn hidden_from(deprecated: Release, stability: &str) -> Release {
    let graded = deprecated.plus(match stability {
        "STABLE" => 3,
        "BETA" => 1,
        _ => 0,
    });
    // Before 1.35 the stability level made no difference.
    if deprecated < Release(34) { deprecated.plus(1) } else { graded.max(Release(35)) }
}

fn describe(import: &mut Import, row: &mut Row, metric: &Metric, source: &str) {
    row.cite(source);
    if row.get("type").is_empty() {
        row.set("type", metric.kind.unwrap_or("gauge"));
        if metric.kind.is_none() {
            import.ask(row.get("metric"), "the list has no type for it. Is it a gauge?");
        }
    }
}

/// Suggests successors for a metric: the new names that share the longest prefix with it.
fn successors(name: &str, old: &Metrics, new: &Metrics) -> String {
    let shared =
        |other: &str| name.split('_').zip(other.split('_')).take_while(|(a, b)| a == b).count();
    let added = new.keys().filter(|other| !old.contains_key(*other)).map(String::as_str);
    let most = added.clone().map(shared).max().unwrap_or(0).max(1);
    candidates(added.filter(|other| shared(other) == most).take(3))
}

fn candidates<'a>(names: impl Iterator<Item = &'a str>) -> String {
    match Vec::from_iter(names).join(", ").as_str() {
        "" => "Write its successor or advice.".into(),
        names => format!("Write its successor or advice; new are {names}."),
    }
}
