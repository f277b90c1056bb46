//! Looks up a policy's settings, and defines the error for settings that a policy rejects.

use serde_json::{Map, Value};

use crate::syntax::typed::with_suggestion;

/// The error for settings that a policy rejected. The `config` module turns its pointer into a line
/// number in the config file.
#[derive(Debug)]
pub struct BadSettings {
    pub policy: String,
    /// The JSON pointer to the rejected value within the settings. Empty if the policy gave none.
    pub pointer: String,
    pub reason: String,
}

impl BadSettings {
    /// Parses a policy's error message, which may start with a JSON pointer and a colon, as in
    /// `/limit: expected a number`.
    pub fn new(policy: &str, refusal: &str) -> Self {
        let (pointer, reason) =
            refusal.split_once(": ").filter(|_| refusal.starts_with('/')).unwrap_or(("", refusal));
        Self { policy: policy.into(), pointer: pointer.into(), reason: with_suggestion(reason) }
    }
}

impl std::fmt::Display for BadSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let place = if self.pointer.is_empty() { "" } else { " at " };
        let Self { policy, pointer, reason } = self;
        write!(f, "policy `{policy}` refuses its settings{place}{pointer}: {reason}")
    }
}

impl std::error::Error for BadSettings {}

/// Returns the settings of the named policy, or an empty mapping if it has none.
pub fn settings_for(by_policy: &Map<String, Value>, name: &str) -> Value {
    let found = by_policy.get(name).filter(|settings| !settings.is_null());
    found.cloned().unwrap_or_else(|| Map::new().into())
}

/// Converts decimal strings that end in zero, such as `"0.50"`, to numbers throughout a value, and
/// returns whether it converted any. The config reader keeps such values as strings, because
/// otherwise the release 1.30 would become 1.3.
pub(super) fn take_as_numbers(value: &mut Value) -> bool {
    let mut has_changed = false;
    match value {
        Value::String(text) if text.contains('.') && text.ends_with('0') => {
            let Ok(number) = text.parse() else { return false };
            (*value, has_changed) = (Value::Number(number), true);
        }
        Value::Array(items) => {
            items.iter_mut().for_each(|item| has_changed |= take_as_numbers(item))
        }
        Value::Object(map) => {
            map.values_mut().for_each(|item| has_changed |= take_as_numbers(item))
        }
        _ => {}
    }
    has_changed
}
