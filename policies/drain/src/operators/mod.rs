//! Recognises PodDisruptionBudgets that an operator manages for its own Pods.
//!
//! Such a budget often allows no eviction on purpose: the operator notices the drain, and then
//! moves the Pod or lifts the budget. The operator also undoes any edit to the budget, so the usual
//! remedies do not apply.

mod cloudnative_pg;
mod elastic;
mod longhorn;
mod rook;
mod strimzi;

use foghorn_sdk::{Need, Node};

use crate::budget::Budget;

pub const NEEDS: [Need; 5] = [
    cloudnative_pg::CLUSTERS,
    elastic::CLUSTERS,
    longhorn::REPLICAS,
    longhorn::SETTINGS,
    rook::CLUSTERS,
];
pub use strimzi::NEEDS as DRAIN_CLEANER_NEEDS;

/// The reason why an operator cannot move the Pods under its budget, worded as a finding.
pub struct Obstacle {
    pub message: String,
    pub remedy: &'static str,
    pub action: &'static str,
    /// False if an object that is missing from the input might show that the Pods can be moved.
    pub is_certain: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    CloudNativePg,
    Elastic,
    Longhorn,
    Rook,
    Strimzi,
}

impl Operator {
    /// Returns the operator that manages a budget, if it is one of the known operators.
    pub fn of(budget: Node<'_>) -> Option<Self> {
        [
            (Self::CloudNativePg, cloudnative_pg::manages(budget)),
            (Self::Elastic, elastic::manages(budget)),
            (Self::Longhorn, longhorn::manages(budget)),
            (Self::Rook, rook::manages(budget)),
            (Self::Strimzi, strimzi::manages(budget)),
        ]
        .into_iter()
        .find_map(|(operator, manages)| manages.then_some(operator))
    }

    /// Given a budget that allows no eviction, returns the reason why the drain will stall. Returns
    /// `None` if the operator will move the Pods or lift the budget by itself.
    pub fn obstacle(self, budget: &Budget) -> Option<Obstacle> {
        match self {
            Self::CloudNativePg => cloudnative_pg::obstacle(budget),
            Self::Elastic => elastic::obstacle(budget),
            Self::Longhorn => longhorn::obstacle(budget),
            Self::Rook => rook::obstacle(),
            Self::Strimzi => strimzi::obstacle(budget),
        }
    }
}

/// Returns true if a Pod that both budgets select will not block a drain, because an operator
/// handles the overlap.
pub fn resolves_overlap(budgets: [Node<'_>; 2]) -> bool {
    // Longhorn deletes its budget during a drain. Strimzi's Drain Cleaner moves Pods without
    // evicting them. Rook has two budgets for one OSD only briefly, while it replaces one with the
    // other.
    budgets
        .into_iter()
        .any(|budget| longhorn::manages(budget) || strimzi::has_drain_cleaner(budget))
        || budgets.into_iter().all(rook::manages)
}

/// Returns the value that a budget's `matchLabels` requires for a label.
fn required_label<'a>(budget: Node<'a>, label: &str) -> Option<&'a str> {
    budget.at("/spec/selector/matchLabels")?.get(label)?.as_str()
}

/// Returns the name of the budget's first owner that belongs to the given API group.
fn owner_name<'a>(budget: Node<'a>, group: &str) -> Option<&'a str> {
    let is_in_group = |owner: &Node| {
        owner.text("/apiVersion").and_then(|version| version.split('/').next()) == Some(group)
    };
    budget.items("/metadata/ownerReferences").find(is_in_group)?.text("/name")
}
