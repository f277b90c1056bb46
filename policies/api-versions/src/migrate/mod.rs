//! Builds the edits that move an object to a later API version without changing its meaning.
//!
//! Each migration adds edits to a fix. It returns `None` if the meaning would change, or if the
//! object is not valid for its current version.

mod autoscaler;
mod ingress;
mod workload;

use std::collections::BTreeSet;

use foghorn_sdk::{Fix, Node, Value, json};

use crate::catalog::{Api, split};

/// An object with more values than this gets no fix. Building the edits could exceed the policy's
/// time limit, and the finding would then be lost too.
const MOST_VALUES: usize = 20_000;

/// An object, and the versions that it is migrated between.
#[derive(Clone, Copy)]
struct Move<'a> {
    object: Node<'a>,
    from: Api,
    to: Api,
}

type Migration = fn(Move, Fix) -> Option<Fix>;

/// Looks up a migration by the name in the catalog's `migration` column.
fn named(name: &str) -> Option<Migration> {
    Some(match name {
        "same" => |_, fix| Some(fix),
        "autoscaler" => autoscaler::migrate,
        "budget" => budget,
        "ingress" => ingress::migrate,
        "priority-level" => priority_level,
        "slice" => slice,
        "webhooks" => webhooks,
        "workload" => workload::migrate,
        _ => return None,
    })
}

/// Returns a fix for each later version that the object can move to, with the best version first.
pub fn fixes(from: Api, object: Node) -> Vec<Fix> {
    let is_small = object.descendants().nth(MOST_VALUES).is_none();
    let Some(migrate) = named(from.migration()).filter(|_| is_small) else { return Vec::new() };
    let fix = |to: Api| {
        let fix = Fix::new().set("/apiVersion", to.api_version).needs(to.timeline());
        migrate(Move { object, from, to }, fix)
    };
    from.replacements().filter_map(fix).collect()
}

/// Sets a field to its old default, unless the object already sets that field.
fn keep_default(fix: Fix, holder: Node, path: &str, value: impl Into<Value>) -> Fix {
    match holder.at(path) {
        Some(_) => fix,
        None => fix.set(format!("{}/{path}", holder.pointer()), value),
    }
}

/// Whether a list or mapping exists and is not empty.
fn is_filled(value: Option<Node>) -> bool {
    value.is_some_and(|value| value.children().next().is_some())
}

fn is_empty_selector(selector: Node) -> bool {
    !is_filled(selector.get("matchLabels")) && !is_filled(selector.get("matchExpressions"))
}

/// Migrates a PodDisruptionBudget, unless its selector is empty. An empty selector matches no Pods
/// in `v1beta1`, but all Pods in `v1`.
fn budget(step: Move, fix: Fix) -> Option<Fix> {
    (!step.object.at("/spec/selector").is_some_and(is_empty_selector)).then_some(fix)
}

/// Migrates an EndpointSlice, unless it sets `topology`, which cannot be written in `v1`.
fn slice(step: Move, fix: Fix) -> Option<Fix> {
    step.object.select("/endpoints/*/topology").is_empty().then_some(fix)
}

/// Migrates a PriorityLevelConfiguration. Its shares field was renamed in `v1beta3`, and in `v1` a
/// zero no longer means the default of 30.
fn priority_level(step: Move, mut fix: Fix) -> Option<Fix> {
    let key = |api: Api| match split(api.api_version).1 {
        "v1beta1" | "v1beta2" => "assuredConcurrencyShares",
        _ => "nominalConcurrencyShares",
    };
    let Some(limited) = step.object.at("/spec/limited") else { return Some(fix) };
    let (old, new) = (key(step.from), key(step.to));
    // Offer no fix if this annotation says that zero really means zero. Offer none either if the
    // new key is already set, because the old version ignored it.
    let zero_is_meant =
        "/metadata/annotations/flowcontrol.k8s.io~1v1beta3-preserve-zero-concurrency-shares";
    if step.object.at(zero_is_meant).is_some() || (old != new && limited.get(new).is_some()) {
        return None;
    }
    if let Some(shares) = limited.get(old) {
        if shares.as_i64() == Some(0) {
            fix = fix.set(shares.pointer(), 30);
        }
        if old != new {
            fix = fix.rename(shares.pointer(), new);
        }
    }
    Some(fix)
}

/// Migrates a webhook configuration by writing out the four defaults that changed. `v1` also
/// requires `sideEffects` to be `None` or `NoneOnDryRun`. Only the webhook's author knows whether
/// that is true, so there is no fix otherwise.
fn webhooks(step: Move, mut fix: Fix) -> Option<Fix> {
    let mut names = BTreeSet::new();
    for webhook in step.object.items("/webhooks") {
        let is_safe = matches!(webhook.text("sideEffects"), Some("None" | "NoneOnDryRun"));
        if !is_safe || !names.insert(webhook.text("name")?) {
            return None;
        }
        fix = keep_default(fix, webhook, "failurePolicy", "Ignore");
        fix = keep_default(fix, webhook, "matchPolicy", "Exact");
        fix = keep_default(fix, webhook, "timeoutSeconds", 30);
        if !is_filled(webhook.get("admissionReviewVersions")) {
            fix = fix
                .set(format!("{}/admissionReviewVersions", webhook.pointer()), json!(["v1beta1"]));
        }
    }
    Some(fix)
}

#[cfg(test)]
mod tests {
    use foghorn_sdk::{json, testing};

    use crate::catalog::{APIS, CONFIGS};

    #[test]
    fn a_huge_object_is_reported_without_a_fix() {
        let fixes = |items| {
            let object =
                json!({"apiVersion": "batch/v1beta1", "kind": "CronJob", "spec": vec![0; items]});
            testing::object(&crate::POLICY, object)[0].fixes.len()
        };
        assert_eq!((fixes(super::MOST_VALUES - 4), fixes(super::MOST_VALUES - 3)), (1, 0));
    }

    #[test]
    fn every_migration_in_the_tables_exists_and_leads_somewhere() {
        for api in APIS.all().chain(CONFIGS.all()).filter(|api| !api.migration().is_empty()) {
            assert!(super::named(api.migration()).is_some(), "{}", api.migration());
            assert!(api.replacements().next().is_some(), "{} {}", api.api_version, api.kind);
        }
    }
}
