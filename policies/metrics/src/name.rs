//! Metrics that a release has deprecated, hidden, renamed or removed.

use foghorn_queries::{Query, Selector};
use foghorn_sdk::Rule;

use crate::queries::{self, Usage, Wording};
use crate::tables::{Entry, NAMES, SUFFIXES};

pub(crate) const RULE: Rule = Rule {
    id: "name",
    summary: "A query reads a metric that the release has deprecated, hidden, renamed or removed",
    manual: r#"
Prometheus does not treat a query for a missing metric as an error. The query finds no data, so an
alert never fires again, a panel stays empty, and an autoscaler has no input. This rule knows the
metrics of kube-apiserver, kube-controller-manager, kube-scheduler, kube-proxy, the kubelet and its
cAdvisor.

A deprecated metric is hidden before it is removed, which means that the component no longer exports
it by default. Up to 1.34 that happens one release after the deprecation. From 1.35 it happens at
once for an alpha metric, after one release for a beta metric, and after three for a stable metric.

### What to do

Use the metric that the finding names. To cover older releases too, join both queries with `or`.

```yaml
# Before: 1.37 hides the metric, and the alert never fires.
- alert: TooManySecrets
  expr: max(apiserver_storage_objects{resource="secrets"}) > 10000
---
# After. The second name serves clusters older than 1.34.
- alert: TooManySecrets
  expr: >-
    max(apiserver_resource_objects{resource="secrets"}
    or apiserver_storage_objects{resource="secrets"}) > 10000
```

### What is matched

The rule reads queries from keys that end in `expr`, `expression`, `query`, `queries` or `promql`,
in:

- PrometheusRules, their equivalents for VictoriaMetrics, Google Cloud, Azure, AWS and OpenShift,
  Sloth's objectives, and rule files;
- Grafana and Perses dashboards, bare or as objects;
- KEDA triggers, prometheus-adapter rules, and the analyses of Argo Rollouts and Flagger;
- ConfigMaps and Helm values that hold any of these, even as templates that do not parse.

It matches whole names, including the suffixes of histograms and summaries. A finding is at most a
warning, because the series may come from another cluster, or be renamed when it is scraped. After
250 findings in one object, the rule adds only metrics that it has not reported yet. It does not
read dashboards that are given by URL, and may not read compressed dashboards.

The rule ignores:

- a query that falls back to the new name, with `or` or in a pattern for `__name__`;
- a pattern that does not spell out the old name;
- a name that a recording rule in the same object defines;
- comments, label values, annotations and relabelling rules;
- the `rest_client_` metrics of a `job` that is not a Kubernetes component.
"#,
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/master/hack/tools/instrumentation/documentation/documentation-list.yaml",
        "https://github.com/kubernetes/component-base/blob/master/metrics/registry.go",
        "https://github.com/kubernetes/sig-release/tree/master/releases",
    ],
    timeline: None,
    interests: || queries::interests(&NAMES),
    check: |subject, report| queries::check(subject, report, usages, wording),
};

fn usages<'q>(query: &Query<'q>) -> Vec<Usage<'q>> {
    let mut usages: Vec<Usage> = Vec::new();
    for selector in &query.selectors {
        for (entry, name) in NAMES.read_by(selector) {
            let is_new = usages.iter().all(|earlier| earlier.entry.metric != entry.metric);
            if is_new && !falls_back(query, selector, entry) {
                usages.push(Usage { entry, name, words: name });
            }
        }
    }
    usages
}

/// Follows a chain of renames. Returns this entry if it has a successor, then the successor's entry
/// if that has a successor too, and so on.
pub(crate) fn succession(entry: &Entry) -> impl Iterator<Item = &Entry> {
    let next = |entry: &&Entry| NAMES.about(entry.successor).next();
    std::iter::successors(Some(entry), next).take_while(|entry| !entry.successor.is_empty())
}

fn falls_back(query: &Query, selector: &Selector, entry: &Entry) -> bool {
    let selects =
        |other: &Selector, name| SUFFIXES.iter().any(|suffix| other.selects(name, suffix));
    let mut candidates = [selector].into_iter().chain(query.alternatives(selector));
    candidates.any(|other| succession(entry).any(|entry| selects(other, entry.successor)))
}

fn wording(entry: &Entry) -> Wording {
    Wording {
        message: format!("a query reads the metric {}", entry.metric),
        remedy: remedy(entry),
        timeline: entry.life().timeline("the query finds no data"),
    }
}

fn remedy(entry: &Entry) -> String {
    let mut sentences = Vec::new();
    for (index, step) in succession(entry).enumerate() {
        let successor = step.successor;
        sentences.push(match (index, step.since) {
            (0, "") => format!("Use `{successor}`."),
            (0, since) => format!("From {since}, use `{successor}`."),
            _ => format!("From {}, use `{successor}` instead.", step.life().start()),
        });
        sentences.push(step.advice.to_owned());
    }
    if entry.successor.is_empty() {
        sentences.extend(["Remove the query.", entry.advice].map(str::to_owned));
    } else if succession(entry).any(|entry| !entry.since.is_empty()) {
        sentences.push("To serve older releases too, join the queries with `or`.".to_owned());
    }
    sentences.retain(|sentence| !sentence.is_empty());
    sentences.join(" ")
}
