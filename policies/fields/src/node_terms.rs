//! Works out whether an old label in a node selector term is only a fallback for its replacement.

use foghorn_sdk::Node;

/// The lists of terms in which a node has to match only one term.
const ALTERNATIVES: [&str; 3] =
    ["nodeSelectorTerms", "allowedTopologies", "preferredDuringSchedulingIgnoredDuringExecution"];

/// Only this many terms, requirements and values are compared, so that time stays linear.
const MOST: usize = 16;

/// A function that returns the replacement for an old node label, if it has any.
pub type Replacement<'r> = &'r dyn Fn(&str) -> Option<&'static str>;

/// Whether a requirement on an old label is harmless, because the selector behaves the same on
/// nodes that have only the new label.
pub fn is_fallback(requirement: Node, replacement: Replacement) -> bool {
    let new = requirement.text("key").and_then(replacement);
    let (Some(new), Some(list)) = (new, requirement.parent()) else { return false };
    let stands_in = |other: Node| other.text("key") == Some(new) && follows(other, requirement);
    if matches!(operator(requirement), "NotIn" | "DoesNotExist") {
        // To exclude nodes with either label, the same term must have both requirements.
        let mut others = list.children().take(MOST);
        return others.any(|other| other.text("key") == Some(new) && follows(requirement, other));
    }
    // The other term must not require anything that this term would not require after renaming its
    // labels.
    let is_asked_here = |other: Node| {
        list.children().take(MOST).any(|current| {
            let key = current.text("key").map(|key| replacement(key).unwrap_or(key));
            key == other.text("key") && follows(other, current)
        })
    };
    let terms = list.parent().into_iter().flat_map(alternatives);
    let mut lists = terms
        .filter(|term| term.items("matchFields").next().is_none())
        .filter_map(|term| term.get(list.key()?));
    lists.any(|others| {
        others.children().nth(MOST).is_none()
            && others.children().any(stands_in)
            && others.children().all(is_asked_here)
    })
}

/// Returns all the terms in the list that contains this term.
fn alternatives(term: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let item = if term.key() == Some("preference") { term.parent() } else { Some(term) };
    let list = item.and_then(Node::parent);
    let list = list.filter(|list| list.key().is_some_and(|key| ALTERNATIVES.contains(&key)));
    let items = list.into_iter().flat_map(Node::children).take(MOST);
    items.map(|item| item.get("preference").unwrap_or(item))
}

/// Returns a requirement's operator. A StorageClass's requirements have none, and behave like `In`.
fn operator(requirement: Node<'_>) -> &str {
    requirement.text("operator").unwrap_or("In")
}

/// Whether every label value that meets the requirement `given` also meets the requirement
/// `wanted`.
fn follows(wanted: Node, given: Node) -> bool {
    let within = |subset: Node, superset: Node| {
        let has = |value: Node| {
            superset.items("values").take(MOST).any(|item| item.scalar() == value.scalar())
        };
        subset.items("values").nth(MOST).is_none() && subset.items("values").all(has)
    };
    match (operator(wanted), operator(given)) {
        ("Exists", "In" | "Gt" | "Lt") | ("NotIn", "DoesNotExist") => true,
        ("In", "In") => within(given, wanted),
        ("NotIn", "NotIn") => within(wanted, given),
        (left, right) => left == right && within(given, wanted) && within(wanted, given),
    }
}
