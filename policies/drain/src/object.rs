//! Helpers for reading fields from Kubernetes objects of any kind.

use foghorn_sdk::{Node, is_placeholder};

/// Returns the kind of the owner that controls an object, such as `ReplicaSet`.
pub fn controller(object: Node<'_>) -> Option<&str> {
    let mut owners = object.items("/metadata/ownerReferences");
    owners.find(|owner| owner.get("controller").is_some_and(Node::is_true))?.text("/kind")
}

/// Returns the string at a path, unless it is empty or a template placeholder.
pub fn literal<'a>(object: Node<'a>, path: &str) -> Option<&'a str> {
    object.text(path).filter(|text| !text.is_empty() && !is_placeholder(text))
}

/// Returns an object's name for use in a suggested `kubectl` command. Returns `None` if the object
/// is not from a live cluster, or if its name would be read as a flag.
pub fn live_name(object: Node<'_>) -> Option<&str> {
    object.at("/metadata/uid")?;
    literal(object, "/metadata/name").filter(|name| !name.starts_with('-'))
}

/// Returns true if any key or string inside a value is a template placeholder.
pub fn has_placeholder(value: Node<'_>) -> bool {
    value.descendants().flat_map(|node| [node.key(), node.as_str()]).flatten().any(is_placeholder)
}

/// Returns the value if it is a valid count in Kubernetes: a non-negative 32-bit integer.
pub fn count(value: Node<'_>) -> Option<i64> {
    value.as_i64().filter(|number| (0..=i64::from(i32::MAX)).contains(number))
}

/// Returns the count at a path, or `default` if the field is absent. Returns `None` if the field is
/// present but is not a valid count.
pub fn count_or(object: Node<'_>, path: &str, default: i64) -> Option<i64> {
    object.at(path).map_or(Some(default), count)
}

/// Formats a number with its noun, such as `1 Pod` or `2 Pods`.
pub fn plural(number: i64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
