//! Finds the strings in a subject that hold queries.

use std::borrow::Cow;

use foghorn_sdk::{Interest, Node, Subject};

use crate::text;

/// The kinds that hold queries, grouped by the path under which they hold them.
const HOLDERS: [(&str, &[&str]); 3] = [
    // Rule files, dashboards and Helm values have no kind.
    ("", &["/"]),
    ("/data", &["/ConfigMap"]),
    (
        "/spec",
        &[
            // Rules.
            "PrometheusRule",
            "VMRule",
            "monitoring.googleapis.com/Rules",
            "monitoring.googleapis.com/ClusterRules",
            "monitoring.googleapis.com/GlobalRules",
            "PrometheusRuleGroup",
            "RuleGroupsNamespace",
            "monitoring.openshift.io/AlertingRule",
            "PrometheusServiceLevel",
            // Dashboards.
            "GrafanaDashboard",
            "GrafanaAlertRuleGroup",
            "GrafanaLibraryPanel",
            "Dashboard",
            "PersesDashboard",
            // Scaling and rollouts.
            "keda.sh/ScaledObject",
            "keda.sh/ScaledJob",
            "argoproj.io/AnalysisTemplate",
            "argoproj.io/ClusterAnalysisTemplate",
            "flagger.app/MetricTemplate",
            // Helm values.
            "HelmRelease",
            "HelmChart",
            "HelmChartConfig",
            "argoproj.io/Application",
            "argoproj.io/ApplicationSet",
        ],
    ),
];

/// An excerpt from a long text has at most this many characters.
const LONGEST_EXCERPT: usize = 120;

/// A query, or the name of a recording rule. It may be a whole string of the subject, or part of a
/// string.
pub struct Found<'s> {
    /// The string value that contains the query or the name.
    pub node: Node<'s>,
    /// The query or the name.
    pub value: Cow<'s, str>,
    key: &'s str,
    /// The value as written in the node's text, if it is only a part of that text.
    written: Option<&'s str>,
}

impl Found<'_> {
    /// Whether it is the name of a recording rule, and not a query.
    pub fn is_record(&self) -> bool {
        self.key == "record"
    }

    /// The excerpt for a use of a metric: `words`, or the metric's line if the string is a long text.
    pub fn excerpt<'t>(&'t self, metric: &'t str, words: &'t str) -> &'t str {
        self.written.map_or(words, |written| line_from(written, metric))
    }
}

/// Returns rule filters for the alerts, dashboards and other holders of queries that mention one of
/// these metrics.
pub fn interests<'m>(metrics: impl IntoIterator<Item = &'m str>) -> Vec<Interest> {
    let mentions = Interest::object().contains(metrics).outside_parts();
    let in_holder = |(part, kinds): (&str, &[&str])| {
        mentions.clone().kinds(kinds.iter().copied()).at(format!("{part}/**")).bare_or_embedded()
    };
    HOLDERS.into_iter().flat_map(in_holder).collect()
}

/// Returns a name and the rest of its line. That tells one query in a long text apart from the
/// others.
fn line_from<'t>(text: &'t str, name: &'t str) -> &'t str {
    let line = text.find(name).and_then(|start| text[start..].lines().next()).unwrap_or(name);
    line[..line.floor_char_boundary(LONGEST_EXCERPT)].trim_end()
}

/// Whether a key holds a query, like `expr`, `query`, `seriesQuery`, `error_query` or
/// `latency.promql`.
fn is_query_key(key: &str) -> bool {
    let ends_with = |end: &str| {
        let start = key.len().checked_sub(end.len());
        start
            .and_then(|start| key.get(start..))
            .is_some_and(|ending| ending.eq_ignore_ascii_case(end))
    };
    ["expr", "expression", "query", "queries", "promql"].into_iter().any(ends_with)
}

fn is_wanted(key: &str) -> bool {
    key == "record" || is_query_key(key)
}

fn is_prose(key: &str) -> bool {
    ["description", "summary", "message"].contains(&key)
}

/// The queries, and the names of recording rules, in a subject.
pub fn search<'s>(subject: &'s Subject) -> Vec<Found<'s>> {
    let holder = HOLDERS.iter().find(|(_, kinds)| subject.is_one_of(kinds));
    let Some(part) = holder.and_then(|(part, _)| subject.at(part)) else { return Vec::new() };
    let mut found = Vec::new();
    for node in subject.own_nodes().filter(|node| part.holds(*node)) {
        let Some(value) = node.as_str() else { continue };
        let parent_key = node.parent().and_then(Node::key).unwrap_or_default();
        let key = node.key().unwrap_or(parent_key);
        // Skip an alert's annotations and labels. A dashboard's annotations do hold queries, but
        // deeper down, so they are still read.
        if is_prose(key) || ["annotations", "labels"].contains(&parent_key) {
            continue;
        }
        let pairs = text::pairs(value, is_wanted, is_prose);
        if pairs.is_empty() && is_wanted(key) {
            found.push(Found { node, key, value: value.into(), written: None });
        }
        for text::Pair { key, written, value } in pairs {
            found.push(Found { node, key, value, written: Some(written) });
        }
    }
    found
}
