//! The tables are well formed, every row is found, and odd text is read safely.

use foghorn_sdk::{
    Confidence, Finding, Milestone, Release, Stage, SubjectKind, Value, json, testing,
};
use regex_lite::Regex;

use crate::life::Life;
use crate::queries::MOST_REPEATS;
use crate::tables::{LABELS, NAMES};
use crate::{POLICY, name};

fn in_query(expr: &str) -> Vec<Finding> {
    testing::object(&POLICY, json!({"groups": [{"rules": [{"expr": expr}]}]}))
}

fn config_map(text: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"file": text}})
}

fn excerpts(findings: Vec<Finding>) -> Vec<String> {
    findings.into_iter().filter_map(|finding| finding.excerpt).collect()
}

/// Each line is a query, then ` => ` and the excerpts of its findings if it has any.
fn assert_excerpts(lines: &str) {
    for line in lines.trim().lines().map(str::trim) {
        let (query, expected) = line.split_once(" => ").unwrap_or((line, ""));
        assert_eq!(excerpts(in_query(query)).join(" "), expected, "{query}");
    }
}

#[test]
fn tables_are_sorted_and_every_row_is_well_formed() {
    for entries in [&NAMES, &LABELS] {
        assert_eq!(entries.table.verify(), Ok(()));
        assert!(entries.table.rows().all(|row| !row.get("source").is_empty()));
        for entry in entries.all() {
            let timeline = entry.life().timeline("");
            let end = timeline.milestones.iter().find(|step| step.stage == Stage::Removed);
            let since = (!entry.since.is_empty()).then(|| entry.since.parse::<Release>().unwrap());
            assert!(since.zip(end).is_none_or(|(since, end)| since <= end.release), "{entry:?}");
            assert!(["counter", "gauge", "histogram", "summary"].contains(&entry.shape));
            assert!(Regex::new(entry.values).is_ok(), "{entry:?}");
            // A short word would slow the host's search of every ConfigMap.
            assert!(entry.metric.len() >= 8, "{entry:?}");
            let is_shipped = |step: &Milestone| step.release <= foghorn_sdk::NEWEST;
            assert!(
                timeline.milestones.iter().all(|step| step.planned || is_shipped(step)),
                "{entry:?}"
            );
        }
    }
}

#[test]
fn successors_lead_to_a_metric_that_still_exists() {
    for entry in NAMES.all() {
        let last = name::succession(entry).take(10).last();
        assert!(last.is_none_or(|last| NAMES.about(last.successor).count() == 0), "{entry:?}");
    }
}

#[test]
fn every_row_is_found_once_and_is_only_likely() {
    let names = NAMES.all().map(|entry| ("name", entry.metric.to_owned()));
    let labels = LABELS.all().filter(|entry| entry.values.is_empty());
    let labels = labels.map(|entry| ("label", format!("{}{{{}='a'}}", entry.metric, entry.label)));
    for (rule, query) in names.chain(labels) {
        let found =
            Vec::from_iter(in_query(&query).into_iter().filter(|finding| finding.rule == rule));
        assert_eq!(found.len(), 1, "{query}");
        assert_eq!(found[0].confidence, Confidence::Likely);
    }
}

#[test]
fn malformed_lives_do_not_parse() {
    for life in ["", "1.20", "1.20 lost", "x hidden", "1.21 hidden, 1.20 removed"] {
        assert_eq!(Life::parse(life), None, "{life}");
    }
}

#[test]
fn hiding_renaming_and_plans_have_their_own_words() {
    let words = |life| {
        let steps = Life::parse(life).unwrap().timeline("no data").milestones.into_iter();
        Vec::from_iter(steps.map(|step| (step.effect.unwrap_or_default(), step.planned)))
    };
    let shipped = |text: &str| (text.to_owned(), false);
    assert_eq!(
        words("1.27 deprecated, 1.28 hidden, 1.37 removed"),
        [
            shipped("deprecated since {release}, hidden from 1.28: it still works"),
            shipped("hidden from {release}: no data"),
            shipped(""),
        ]
    );
    assert_eq!(words("1.26 renamed"), [shipped("renamed in {release}: no data")]);
    assert_eq!(
        words("2.0 hidden planned"),
        [("planned to be hidden from {release}: no data".into(), true)]
    );
}

#[test]
fn a_remedy_names_each_successor() {
    let found = in_query("etcd_object_counts");
    assert_eq!(found[0].message, "a query reads the metric etcd_object_counts");
    assert!(found[0].remedy.starts_with(
        "From 1.21, use `apiserver_storage_objects`. \
         From 1.34, use `apiserver_resource_objects` instead."
    ));
    assert!(in_query("container_tasks_state")[0].remedy.starts_with("Remove the query."));
}

#[test]
fn names_are_matched_whole() {
    assert_excerpts(
        r#"
        apiserver_request_latencies_bucket => apiserver_request_latencies_bucket
        apiserver_request_latencies_summary_sum => apiserver_request_latencies_summary_sum
        apiserver_request_latencies_summary_bucket
        etcd_object_counts_count
        my_etcd_object_counts + etcd_object_counts_total + etcd_object_counts_
        cluster:etcd_object_counts:sum + $etcd_object_counts + ${etcd_object_counts}
        avg:kubernetes.etcd_object_counts{*}
        up{etcd_object_counts="a", b="etcd_object_counts"} # etcd_object_counts
        sum by (etcd_object_counts) (up * on (a) group_left (etcd_object_counts) up)
        label_replace(up, "a", "\"", 'etcd_object_counts', `etcd_object_counts`)
        up{a="\\", b="a#b"}+etcd_object_counts => etcd_object_counts
        etcd_object_counts / etcd_object_counts offset 1h => etcd_object_counts
        {__name__="etcd_object_counts"} => etcd_object_counts
        {"etcd_object_counts", job="a"} => etcd_object_counts
        {__name__=~"up|etcd_object_counts"} => etcd_object_counts
        {__name__=~"apiserver_request_latencies_(sum|count)"} => apiserver_request_latencies
        {__name__=~"etcd_.*"} + {__name__!="etcd_object_counts"} + {__name__=~"a(scrape_error)"}
        label_values(etcd_object_counts, instance) => etcd_object_counts
        scrape_error{job="kubelet"} => scrape_error
        scrape_error{job=~".+"} => scrape_error
        scrape_error{job="postgres"} + rest_client_request_latency_seconds_sum{job="my-operator"}
        "#,
    );
}

#[test]
fn only_a_real_fallback_excuses_a_name() {
    assert_excerpts(
        r#"
        etcd_bookmark_counts or etcd_bookmark_total
        sum(rate(etcd_bookmark_total[5m])) > 1 OR on() sum(etcd_bookmark_counts) > 1
        etcd_object_counts or apiserver_resource_objects
        {__name__=~"etcd_bookmark_counts|etcd_bookmark_total"}
        {__name__=~"apiserver_(storage|resource)_objects"}
        {__name__=~"kubelet_runtime_operations(_total)?"}
        etcd_object_counts or apiserver_storage_objects => apiserver_storage_objects
        etcd_bookmark_counts / etcd_bookmark_total => etcd_bookmark_counts
        etcd_bookmark_counts or vector(0) => etcd_bookmark_counts
        (etcd_bookmark_counts or up) / etcd_bookmark_total => etcd_bookmark_counts
        (etcd_bookmark_total or etcd_bookmark_counts) / etcd_bookmark_counts => etcd_bookmark_counts
        "#,
    );
}

#[test]
fn a_label_counts_only_where_it_is_the_metrics_own() {
    assert_excerpts(
        r#"
        sum by (operation) (etcd_requests_total)
        etcd_requests_total{type!="pods"} => type!="pods"
        SUM BY (type) (etcd_requests_total) => BY (type)
        sum(rate(etcd_requests_total[5m])) without (a, type) => without (a, type)
        etcd_request_errors_total / on (type) etcd_requests_total => on (type) on (type)
        label_values(etcd_requests_total{a="b"}, type) => type)
        sum by (type) (up) / sum(etcd_requests_total)
        sum(etcd_requests_total) / sum(up{type="a"}) by (type)
        sum by (type) (etcd_requests_total * on (instance) group_left (type) node_info)
        sum by (type) (label_replace(etcd_requests_total, "type", "$1", "resource", "(.*)"))
        sum by (type, resource) (etcd_requests_total)
        etcd_requests_total{type="pods"} or etcd_requests_total{resource="pods"}
        etcd_requests_total{type="a"} or etcd_requests_total{type="b"} => type="a"
        watch_cache_capacity{resource="pods"} + watch_cache_capacity{resource=~"deploy.*"}
        container_memory_rss{container_name!="POD", container!="POD"}
        container_memory_rss{container_name!="", container!=""} => container_name!=""
        container_memory_rss{pod_name="a", pod="a"} => pod_name="a"
        sum by (cluster) (apiserver_storage_size_bytes{cluster="production"})
        apiserver_storage_size_bytes{cluster=~"etcd-.*"} => cluster=~"etcd-.*"
        watch_cache_capacity{resource="jobs.batch"} => resource="jobs.batch"
        watch_cache_capacity{resource=~"(a\\.b|c\\.d)"} => resource=~"(a\\.b|c\\.d)"
        watch_cache_capacity{resource=~"jobs|jobs.batch"}
        watch_cache_capacity{resource=~"jobs(.batch)?"}
        "#,
    );
}

#[test]
fn text_that_does_not_parse_is_searched_by_key() {
    let text = r#"
{{- if .Values.rules }}
# expr: scrape_error
- alert: A
  expr: |-
    sum(
      etcd_object_counts{job="{{ .Values.job }}"} # scrape_error

      + kubelet_running_pod_count
    )
  annotations:
    description: Mind scrape_error, query: scrape_error
- expr: 'up{a=''b''} + apiserver_request_count'
  regex: scrape_error
- query:
    title: scrape_error
    expr:
      "up{a=\"scrape_error\"} +
      etcd_bookmark_counts"
- expr: up
- expr: container_tasks_state
- queries:
    - {name: scrape_error, query: "hidden_metric_total"}
- {"query":null,"title": "scrape_error", "expr": "up{a=\"b\"} # scrape_error\n+ etcd_object_counts > 1"}
{{- end }}"#;
    assert_eq!(
        excerpts(testing::object(&POLICY, config_map(text))),
        [
            r#"etcd_object_counts{job="{{ .Values.job }}"} # scrape_error"#,
            "kubelet_running_pod_count",
            "apiserver_request_count",
            "etcd_bookmark_counts",
            "container_tasks_state",
            "hidden_metric_total",
            "etcd_object_counts > 1",
        ]
    );
}

#[test]
fn nothing_on_a_line_hides_the_queries_after_it() {
    for text in [
        r#"{"tags":["a, #1"],"expr":"etcd_object_counts"}"#,
        r#"{"title":"Slow, query: 'top","expr":"etcd_object_counts"}"#,
        r#"{"title":"Slow, query: scrape_error","expr":"etcd_object_counts"}"#,
        "rules: [{record: a, expr: etcd_object_counts}, {alert: scrape_error}]",
    ] {
        let found = testing::object(&POLICY, config_map(text));
        assert_eq!(excerpts(found), ["etcd_object_counts"], "{text}");
    }
}

#[test]
fn text_that_is_a_document_is_reported_there_and_not_in_its_holder() {
    let dashboard = json!({"panels": [{"targets": [{"expr": "etcd_object_counts"}]}]});
    let mut holder = testing::subject(SubjectKind::Object, &config_map(&dashboard.to_string()));
    assert_eq!(testing::evaluate(&POLICY, holder.clone(), "{}").len(), 1);
    holder.parts.push("/data/file".into());
    assert_eq!(testing::evaluate(&POLICY, holder, "{}"), []);
    let found =
        testing::evaluate(&POLICY, testing::subject(SubjectKind::Document, &dashboard), "{}");
    assert_eq!(found[0].pointer, "/panels/0/targets/0/expr");
}

#[test]
fn no_run_of_fragments_panics() {
    let fragments = "( ) { } \" ' \\ , é \n # by label_values or expr: =~ etcd_requests_total type";
    let fragments = Vec::from_iter(fragments.split(' '));
    let mut texts = vec![String::new()];
    for _ in 0..3 {
        let longer =
            texts.iter().flat_map(|text| fragments.iter().map(move |fragment| (text, fragment)));
        texts = longer.map(|(text, fragment)| format!("{text} {fragment}")).collect();
    }
    let queries = texts.iter().map(|text| json!({"expr": text, "text": format!("expr:{text}")}));
    let found = testing::object(&POLICY, json!({"rules": Vec::from_iter(queries)}));
    assert!(found.iter().all(|finding| finding.rule == "label"));
    assert_eq!(in_query(&format!("{}etcd_object_counts", "(".repeat(100_000))).len(), 1);
}

#[test]
fn a_flood_of_queries_hides_no_other_metric_and_stays_within_the_limit_on_findings() {
    let mut rules = vec![json!({"expr": "etcd_object_counts"}); 5000];
    rules.push(json!({"expr": "etcd_bookmark_counts"}));
    let found = excerpts(testing::object(&POLICY, json!({"rules": rules})));
    assert_eq!(found[MOST_REPEATS - 1..], ["etcd_object_counts", "etcd_bookmark_counts"]);
    assert!(2 * MOST_REPEATS + NAMES.all().count() + LABELS.all().count() <= 1000);
}
