//! Labels, and values of labels, that a metric loses in some release.

use foghorn_queries::{Matcher, Query, Selector};
use foghorn_sdk::Rule;

use crate::queries::{self, Usage, Wording};
use crate::tables::{Entry, LABELS};

pub(crate) const RULE: Rule = Rule {
    id: "label",
    summary: "A query uses a label, or a label's value, that the metric loses in the release",
    manual: r#"
A metric can keep its name and lose a label. A condition on that label then matches nothing or
everything, and `by` puts all series in one group.

For example, in 1.34 the label `type` on the API server's `etcd_request` metrics became `group` and
`resource`. About twenty metrics also moved the API group out of their `resource` label, so that
`resource="deployments.apps"` matches nothing.

### What to do

Use the label that the finding names. To cover older releases too, join both queries with `or`.

```yaml
# Before: from 1.34, no series matches.
expr: sum(rate(etcd_requests_total{type="deployments.apps"}[5m]))
---
# After.
expr: sum(rate(etcd_requests_total{group="apps", resource="deployments"}[5m]))
```

### What is matched

The rule reads the same queries as `metrics/name`. It reports a query that uses the old label or
value in a condition on the metric, in `by`, `without`, `on` or `ignoring`, or in Grafana's
`label_values`. A finding is at most a warning, because labels can be added when a metric is
scraped.

The rule ignores:

- a query that falls back with `or` to the same metric without the label;
- a list of labels that names the new label too;
- a value that is excluded under both the old and the new label;
- a list whose label may come from another metric or from `label_replace`;
- a pattern that may match the new value too.
"#,
    sources: &[
        "https://github.com/kubernetes/kubernetes/pull/131845",
        "https://github.com/kubernetes/sig-release/tree/master/releases",
    ],
    timeline: None,
    interests: || queries::interests(&LABELS),
    check: |subject, report| queries::check(subject, report, usages, wording),
};

fn usages<'q>(query: &Query<'q>) -> Vec<Usage<'q>> {
    let mut usages: Vec<Usage> = Vec::new();
    for selector in &query.selectors {
        for (entry, name) in LABELS.read_by(selector) {
            if usages.iter().all(|earlier| earlier.entry.key() != entry.key())
                && let Some(words) = usage(query, selector, entry)
                && !falls_back(query, selector, entry)
            {
                usages.push(Usage { entry, name, words });
            }
        }
    }
    usages
}

/// If the query uses the label or value that this selector's metric loses, returns the part of the
/// query that uses it.
fn usage<'q>(query: &Query<'q>, selector: &Selector<'q>, entry: &Entry) -> Option<&'q str> {
    let mut conditions = selector.matchers.iter().filter(|matcher| matcher.label == entry.label);
    if !entry.values.is_empty() {
        return conditions.find(|matcher| wants_only(matcher, entry)).map(|matcher| matcher.text);
    }
    let is_successor = |label: &str| entry.successor.split(" and ").any(|new| new == label);
    // `container_name!="POD", container!="POD"` leaves out the same series on every release.
    let has_twin = |old: &Matcher| {
        let is_twin = |new: &Matcher| {
            is_successor(new.label) && (new.operator, new.value) == (old.operator, old.value)
        };
        old.operator.starts_with('!')
            && !old.value.is_empty()
            && selector.matchers.iter().any(is_twin)
    };
    let loses_label = |selector: &Selector| {
        LABELS.read_by(selector).iter().any(|(other, _)| other.label == entry.label)
    };
    let grouping = || {
        query.groupings.iter().find(|grouping| {
            let mut inside =
                query.selectors.iter().filter(|other| grouping.scope.contains(&other.position));
            grouping.scope.contains(&selector.position)
                && grouping.labels.contains(&entry.label)
                && !grouping.labels.iter().copied().any(is_successor)
                && !query.rewrites(entry.label, &grouping.scope)
                && inside.all(loses_label)
        })
    };
    conditions
        .find(|matcher| !has_twin(matcher))
        .map(|matcher| matcher.text)
        .or_else(|| Some(grouping()?.text))
}

/// Whether a condition names only values that are removed.
fn wants_only(matcher: &Matcher, entry: &Entry) -> bool {
    if !matcher.operator.ends_with('~') {
        return entry.loses(matcher.value);
    }
    let plain = matcher.value.replace('\\', "");
    plain.trim_matches(['^', '$', '(', ')']).split('|').all(|value| entry.loses(value))
}

fn falls_back(query: &Query, selector: &Selector, entry: &Entry) -> bool {
    let mut others = query.alternatives(selector);
    others.any(|other| entry.is_read_by(other) && usage(query, other, entry).is_none())
}

fn wording(entry: &Entry) -> Wording {
    let (label_or_value, effect) = match entry.values {
        "" => ("the label", "no series has that label"),
        _ => ("an old value of the label", "no series has that value"),
    };
    Wording {
        message: format!("a query uses {label_or_value} {} of {}", entry.label, entry.metric),
        remedy: remedy(entry),
        timeline: entry.life().timeline(effect),
    }
}

fn remedy(&Entry { successor, since, advice, .. }: &Entry) -> String {
    let step = match (successor, advice) {
        ("", "") => "Take the label out of the query.".to_owned(),
        (_, "") => format!("Use the label `{successor}`."),
        _ => advice.to_owned(),
    };
    match since {
        "" => step,
        _ => format!("{step} To serve releases before {since} too, join the queries with `or`."),
    }
}
