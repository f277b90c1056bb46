//! Reports the metrics and labels that a rule finds in queries.

use std::collections::{BTreeMap, BTreeSet};

use foghorn_queries::{Found, Query, search};
use foghorn_sdk::{Interest, Report, Stage, Subject, Timeline};

use crate::tables::{Entries, Entry};

/// After this many findings in a subject, a rule reports only table rows that it has not reported
/// yet. The total then stays within the host's limit of 1,000 findings.
pub(crate) const MOST_REPEATS: usize = 250;

/// A query's use of a metric or label that is being retired.
pub(crate) struct Usage<'q> {
    pub(crate) entry: &'static Entry,
    /// The metric's name, as written.
    pub(crate) name: &'q str,
    /// The words of the query to point at.
    pub(crate) words: &'q str,
}

/// The text and timeline of a finding about a table row.
pub(crate) struct Wording {
    pub(crate) message: String,
    pub(crate) remedy: String,
    pub(crate) timeline: Timeline,
}

/// Returns rule filters for the objects that hold queries and mention one of a table's metrics.
/// Each applies from the release in which its metrics first change.
pub(crate) fn interests(entries: &Entries) -> Vec<Interest> {
    let mut by_start = BTreeMap::<_, BTreeSet<_>>::new();
    for entry in entries.all() {
        by_start.entry(entry.life().start()).or_default().insert(entry.metric);
    }
    let mut interests = Vec::new();
    for (start, metrics) in by_start {
        let timeline = Timeline::new().then(start, Stage::Deprecated);
        let mentions = foghorn_queries::interests(metrics).into_iter();
        interests.extend(mentions.map(|interest| interest.during(timeline.clone())));
    }
    interests
}

/// Reports the usages in each query of a subject. Every finding is only likely, because the series
/// may come from another cluster or from relabelling.
pub(crate) fn check(
    subject: &Subject,
    report: &mut Report,
    usages: for<'q> fn(&Query<'q>) -> Vec<Usage<'q>>,
    wording: fn(&Entry) -> Wording,
) {
    let (records, queries): (Vec<_>, Vec<_>) =
        search(subject).into_iter().partition(Found::is_record);
    let recorded = BTreeSet::from_iter(records.iter().map(|record| record.value.trim()));
    let (mut rows, mut places) = (BTreeSet::new(), BTreeSet::new());
    for found in queries {
        for Usage { entry, name, words } in usages(&Query::parse(&found.value)) {
            // A recording rule may keep an old name alive.
            if recorded.contains(name) {
                continue;
            }
            if !rows.insert(entry.key()) && places.len() >= MOST_REPEATS {
                continue;
            }
            let excerpt = found.excerpt(name, words);
            if places.insert((found.node.pointer(), entry.key(), excerpt.to_owned())) {
                let Wording { message, remedy, timeline } = wording(entry);
                report
                    .flag(found.node, message, remedy)
                    .timeline(timeline)
                    .excerpt(excerpt)
                    .likely();
            }
        }
    }
}
