//! Reads node affinity that restricts a Pod or a volume to certain hosts or node pools.

use foghorn_sdk::Node;

use crate::object::literal;

/// The path of the required node affinity, relative to a Pod's spec.
pub const REQUIRED: &str = "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution";
/// The label and the field by which node affinity can select a node by name.
pub const HOST_KEYS: [&str; 2] = ["kubernetes.io/hostname", "metadata.name"];

/// Returns the sorted values that a node selector allows for the keys that `is_key` accepts, such
/// as the host names under `kubernetes.io/hostname`.
///
/// Returns `None` unless every term has an `In` requirement on such a key, because terms are
/// alternatives and any other term could match other nodes. A placeholder value also gives `None`.
pub fn allowed(selector: Node<'_>, is_key: impl Fn(&str) -> bool) -> Option<Vec<&str>> {
    let mut values = Vec::new();
    for term in selector.items("/nodeSelectorTerms") {
        let mut requirements = term.items("/matchExpressions").chain(term.items("/matchFields"));
        let requirement = requirements.find(|requirement| {
            requirement.text("/operator") == Some("In")
                && requirement.text("/key").is_some_and(&is_key)
        })?;
        for value in requirement.items("/values") {
            values.push(literal(value, "")?);
        }
    }
    values.sort_unstable();
    values.dedup();
    (!values.is_empty()).then_some(values)
}
