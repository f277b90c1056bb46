//! Migrates Deployments, DaemonSets, ReplicaSets and StatefulSets to `apps/v1`.

use foghorn_sdk::Fix;

use super::{Move, is_empty_selector, is_filled, keep_default};

/// The value that means "no deadline" or "keep every revision" to the API server.
const UNLIMITED: i32 = i32::MAX;

/// Writes out the fields that the old version defaulted and `apps/v1` does not.
pub(super) fn migrate(step: Move, mut fix: Fix) -> Option<Fix> {
    let Move { object, from, .. } = step;
    let spec = object.at("/spec")?;
    if from.api_version == "apps/v1beta2" {
        return Some(fix);
    }
    let selector = spec.get("selector");
    if spec.get("rollbackTo").is_some() || selector.is_some_and(is_empty_selector) {
        return None;
    }

    // The old versions defaulted both the selector and the object's labels to the pod template's
    // labels.
    let labels = spec.at("template/metadata/labels").filter(|labels| is_filled(Some(*labels)));
    if selector.is_none() {
        fix = fix.set("/spec/selector/matchLabels", labels?.to_value());
    }
    if let Some(labels) = labels.filter(|_| !is_filled(object.at("/metadata/labels"))) {
        fix = fix.set("/metadata/labels", labels.to_value());
    }
    if let Some(generation) = spec.get("templateGeneration") {
        fix = fix.remove(generation.pointer());
    }

    Some(match (from.group(), from.kind) {
        (_, "DaemonSet" | "StatefulSet") => {
            keep_default(fix, spec, "updateStrategy/type", "OnDelete")
        }
        ("apps", "Deployment") => keep_default(fix, spec, "revisionHistoryLimit", 2),
        (_, "Deployment") => {
            if spec.text("strategy/type") != Some("Recreate") {
                fix = keep_default(fix, spec, "strategy/rollingUpdate/maxSurge", 1);
                fix = keep_default(fix, spec, "strategy/rollingUpdate/maxUnavailable", 1);
            }
            fix = keep_default(fix, spec, "progressDeadlineSeconds", UNLIMITED);
            keep_default(fix, spec, "revisionHistoryLimit", UNLIMITED)
        }
        _ => fix,
    })
}
