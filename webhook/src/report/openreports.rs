//! Writes the report as OpenReports objects: a `Report` for each namespace with findings, and a
//! `ClusterReport` for everything else.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::json::pruned;
use crate::assess::{Finding, Report, saved};
use crate::judge::Level;

pub const API_VERSION: &str = "openreports.io/v1alpha1";
pub const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

const VERDICTS: &str = "foghorn.dev/verdicts";

/// Results are split over several objects of at most this size, to stay well below etcd's limit.
const OBJECT_BYTES: usize = 600 << 10;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    // The List carries the verdicts too, because it may have no items.
    let metadata = json!({"annotations": {VERDICTS: json!(saved::verdicts(report)).to_string()}});
    let list = json!({"apiVersion": "v1", "kind": "List", "metadata": metadata, "items": objects(report, None)});
    writeln!(out, "{list:#}")
}

/// Builds the report objects. If `only` names a namespace, all results go there; this is for an
/// audit that has no permissions outside that namespace.
pub fn objects(report: &Report, only: Option<&str>) -> Vec<Value> {
    let mut results = BTreeMap::<&str, Vec<Value>>::new();
    for finding in &report.tally.findings {
        results
            .entry(only.unwrap_or(&finding.object().namespace))
            .or_default()
            .push(result(finding));
    }
    for problem in &report.tally.problems {
        let unseen = json!({"source": "foghorn", "policy": "foghorn", "rule": "incomplete", "result": "error", "message": problem.to_string()});
        results.entry(only.unwrap_or_default()).or_default().push(unseen);
    }
    for line in super::summary::unjudged(report) {
        let unjudged = json!({"source": "foghorn", "policy": "foghorn", "rule": "unjudged", "result": "skip", "message": line});
        results.entry(only.unwrap_or_default()).or_default().push(unjudged);
    }
    let verdicts = json!(saved::verdicts(report));
    let mut objects = Vec::new();
    for (namespace, results) in results {
        let mut bytes = 0;
        let fits = |_: &Value, next: &Value| {
            bytes = Some(bytes + next.to_string().len())
                .filter(|total| *total < OBJECT_BYTES)
                .unwrap_or_default();
            bytes > 0
        };
        objects.extend(
            results
                .chunk_by(fits)
                .enumerate()
                .map(|(index, results)| object(namespace, index, results, &verdicts)),
        );
    }
    objects
}

fn object(namespace: &str, index: usize, results: &[Value], verdicts: &Value) -> Value {
    let name = if index == 0 { "foghorn".into() } else { format!("foghorn-{}", index + 1) };
    let summary = ["pass", "fail", "warn", "error", "skip"].map(|outcome| {
        (outcome, results.iter().filter(|result| result["result"] == outcome).count())
    });
    json!({
        "apiVersion": API_VERSION,
        "kind": if namespace.is_empty() { "ClusterReport" } else { "Report" },
        "metadata": pruned(json!({"name": name, "namespace": (!namespace.is_empty()).then_some(namespace), "labels": {MANAGED_BY: "foghorn"}, "annotations": {VERDICTS: verdicts.to_string()}})),
        "source": "foghorn",
        "summary": Value::from_iter(summary),
        "results": results,
    })
}

fn result(finding: &Finding) -> Value {
    let (outcome, severity) = match finding.level() {
        Level::Error => ("fail", "high"),
        Level::Warning => ("warn", "medium"),
        Level::Note | Level::Ok => ("warn", "info"),
    };
    json!({
        "source": "foghorn",
        "policy": finding.fact().rule.policy(),
        "rule": finding.rule_id(),
        "category": "Upgrade",
        "result": outcome,
        "severity": severity,
        "message": format!("{}. {}", finding.message(), finding.remedy()),
        "resources": [saved::Object::from(finding.object())],
        "properties": pruned(json!({
            "path": finding.path(),
            "owner": finding.location().owner(),
            "count": finding.count().to_string(),
            "before": finding.due().target.to_string(),
        })),
    })
}
