//! Kubernetes' label selectors.

use crate::{Node, Value};

/// A label selector, or a plain map of labels as a Service has.
///
/// ```
/// use foghorn_sdk::{Selector, json};
///
/// let selector = Selector::new(&json!({"matchExpressions": [{"key": "tier", "operator": "Exists"}]}));
/// assert!(selector.matches(|key| (key == "tier").then_some("web")));
/// assert!(!selector.matches(|_| None::<&str>));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Selector {
    /// `None` if the selector matches nothing, which is the case for null and for an invalid
    /// selector.
    requirements: Option<Vec<Requirement>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Requirement {
    key: String,
    /// The label values that the requirement lists. `None` means any value.
    values: Option<Vec<String>>,
    is_negated: bool,
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

fn expression(value: &Value) -> Option<Requirement> {
    let values = || Some(value["values"].as_array()?.iter().map(text).collect());
    let (values, is_negated) = match value["operator"].as_str()? {
        "In" => (Some(values()?), false),
        "NotIn" => (Some(values()?), true),
        "Exists" => (None, false),
        "DoesNotExist" => (None, true),
        _ => return None,
    };
    Some(Requirement { key: value["key"].as_str()?.into(), values, is_negated })
}

impl Selector {
    /// Parses a selector. `{}` selects everything.
    pub fn new(value: &Value) -> Self {
        let requirements = value.as_object().and_then(|keys| {
            let is_plain = keys.keys().any(|key| key != "matchLabels" && key != "matchExpressions");
            let labels = if is_plain { value } else { &value["matchLabels"] };
            let labels = labels.as_object().into_iter().flatten().map(|(key, value)| {
                let values = Some(vec![text(value)]);
                Some(Requirement { key: key.clone(), values, is_negated: false })
            });
            let expressions = value["matchExpressions"].as_array().into_iter().flatten();
            labels.chain(expressions.map(expression)).collect()
        });
        Self { requirements }
    }

    /// Whether the selector matches an object. `label` looks up that object's labels by key.
    pub fn matches<T: AsRef<str>>(&self, label: impl Fn(&str) -> Option<T>) -> bool {
        let holds = |Requirement { key, values, is_negated }: &Requirement| {
            let is_among = |value: T| {
                values
                    .as_ref()
                    .is_none_or(|values| values.iter().any(|allowed| allowed == value.as_ref()))
            };
            label(key).is_some_and(is_among) != *is_negated
        };
        self.requirements.as_ref().is_some_and(|requirements| requirements.iter().all(holds))
    }

    /// Returns the label keys that every selected object must have, each with its allowed values.
    pub fn demands(&self) -> impl Iterator<Item = (&str, &[String])> {
        let positive =
            self.requirements.iter().flatten().filter(|requirement| !requirement.is_negated);
        positive.filter_map(|requirement| Some((&*requirement.key, requirement.values.as_deref()?)))
    }
}

impl Node<'_> {
    /// Whether this value, read as a [`Selector`], matches these labels. `None` means no labels.
    pub fn selects(self, labels: Option<Node<'_>>) -> bool {
        Selector::new(&self.to_value()).matches(|key| labels?.get(key)?.scalar())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json;

    #[test]
    fn each_form_selects_as_kubernetes_does() {
        let on = |key, operator, values: Value| json!({"matchExpressions": [{"key": key, "operator": operator, "values": values}]});
        for (selector, expected) in [
            (json!({}), true),
            (json!(null), false),
            (json!({"app": "web"}), true),
            (json!({"app": "web", "tier": "front"}), false),
            (json!({"matchLabels": {"app": "web"}, "matchExpressions": null}), true),
            (json!({"matchLabels": {"app": "db"}}), false),
            (on("app", "In", json!(["db", "web"])), true),
            (on("app", "NotIn", json!(["web"])), false),
            (on("tier", "NotIn", json!(["web"])), true),
            (on("tier", "Exists", json!(null)), false),
            (on("tier", "DoesNotExist", json!(null)), true),
            (on("tier", "Unlike", json!(["web"])), false),
        ] {
            let label = |key: &str| (key == "app").then_some("web");
            assert_eq!(Selector::new(&selector).matches(label), expected, "{selector}");
        }
    }
}
