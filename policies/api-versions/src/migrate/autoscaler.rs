//! Migrates HorizontalPodAutoscalers, whose metrics changed shape after `autoscaling/v2beta1`.

use foghorn_sdk::{Fix, Node, json};

use super::{Move, is_filled};

/// For each way to write a threshold: the old key, the new key, and the new `type`.
const THRESHOLDS: [(&str, &str, &str); 4] = [
    ("targetAverageUtilization", "averageUtilization", "Utilization"),
    ("averageValue", "averageValue", "AverageValue"),
    ("targetAverageValue", "averageValue", "AverageValue"),
    ("targetValue", "value", "Value"),
];

/// Moves each metric's name under `metric` and its threshold under `target`.
pub(super) fn migrate(step: Move, fix: Fix) -> Option<Fix> {
    // Later versions drop the annotation that carried `behavior`, and report metrics differently.
    let behavior =
        step.object.at("/metadata/annotations/autoscaling.alpha.kubernetes.io~1behavior");
    if behavior.is_some() || is_filled(step.object.at("/status/currentMetrics")) {
        return None;
    }
    let mut sources = step.object.select("/spec/metrics/*/*");
    sources.retain(|source| source.is_map());
    sources.into_iter().try_fold(fix, source)
}

fn source(mut fix: Fix, source: Node) -> Option<Fix> {
    let at = source.pointer();
    let mut thresholds =
        THRESHOLDS.iter().filter_map(|&(old, new, kind)| Some((source.get(old)?, new, kind)));
    let (threshold, key, kind) = thresholds.next()?;
    if thresholds.next().is_some() {
        return None;
    }
    if let Some(object) = source.get("target") {
        source.key().filter(|key| *key == "object")?;
        fix = fix.rename(object.pointer(), "describedObject");
    }
    if let Some(name) = source.get("metricName") {
        fix = fix.set(format!("{at}/metric/name"), name.to_value()).remove(name.pointer());
    }
    if let Some(selector) = source.get("selector").or_else(|| source.get("metricSelector")) {
        fix = fix
            .set(format!("{at}/metric/selector"), selector.to_value())
            .remove(selector.pointer());
    }
    let target = json!({"type": kind, key: threshold.to_value()});
    Some(fix.set(format!("{at}/target"), target).remove(threshold.pointer()))
}
