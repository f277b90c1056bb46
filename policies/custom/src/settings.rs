//! The format of the settings. Errors start with a JSON pointer to the key that is wrong.

use std::fmt::Display;

use foghorn_sdk::{SubjectKind, Value, escape, nearest, parse_settings};
use serde::de::{DeserializeOwned, Deserializer, Error};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mapping with `rules`")]
pub struct Settings {
    /// The name of the rule file that the rules come from.
    pub name: Option<String>,
    /// The rules are parsed later, one by one, so that errors can be more exact than serde's.
    pub rules: Option<Vec<Value>>,
}

/// One entry of `rules`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a mapping")]
pub struct Written {
    pub id: String,
    pub summary: Option<String>,
    #[serde(default)]
    pub kinds: Vec<String>,
    #[serde(default)]
    pub api_versions: Vec<String>,
    #[serde(default = "object", with = "SubjectName")]
    pub subject: SubjectKind,
    pub path: Option<String>,
    pub annotation: Option<String>,
    pub label: Option<String>,
    pub value: Option<Scalar>,
    pub values: Option<Vec<Scalar>>,
    pub pattern: Option<String>,
    pub absent: Option<bool>,
    #[serde(rename = "as")]
    pub name: Option<String>,
    pub each: Option<String>,
    #[serde(default)]
    pub all: Vec<Value>,
    #[serde(rename = "where")]
    pub expression: Option<Scalar>,
    pub message: String,
    pub remedy: String,
    pub fix: Option<Value>,
    pub action: Option<String>,
    pub effect: Option<String>,
    pub likely: Option<bool>,
    #[serde(default)]
    pub sources: Vec<String>,
    pub product: Option<String>,
    pub timeline: Value,
}

/// One entry of `all`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mapping such as {path: /spec/type, value: NodePort}")]
pub struct WrittenTest {
    pub path: Option<String>,
    pub annotation: Option<String>,
    pub label: Option<String>,
    pub value: Option<Scalar>,
    pub values: Option<Vec<Scalar>>,
    pub pattern: Option<String>,
    pub absent: Option<bool>,
    #[serde(rename = "as")]
    pub name: Option<String>,
}

impl Written {
    /// Takes out the condition that is written directly in the rule. This avoids serde's `flatten`,
    /// which would lose the location of an error.
    pub fn take_test(&mut self) -> WrittenTest {
        WrittenTest {
            path: self.path.take(),
            annotation: self.annotation.take(),
            label: self.label.take(),
            value: self.value.take(),
            values: self.values.take(),
            pattern: self.pattern.take(),
            absent: self.absent.take(),
            name: self.name.take(),
        }
    }
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "SubjectKind", rename_all = "lowercase")]
pub enum SubjectName {
    Object,
    Pod,
    Document,
}

fn object() -> SubjectKind {
    SubjectKind::Object
}

/// The text of a string, number or boolean, as the host compares it.
pub struct Scalar(pub String);

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        match Value::deserialize(reader)? {
            Value::String(text) => Ok(Self(text)),
            value @ (Value::Number(_) | Value::Bool(_)) => Ok(Self(value.to_string())),
            _ => Err(Error::custom("expected a string, number or boolean")),
        }
    }
}

/// Reads a value into a type.
pub fn typed<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    parse(&value.to_string())
}

pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    parse_settings(json).map_err(|error| match error.split_once(": ") {
        Some((pointer, cause)) if error.starts_with('/') => {
            format!("{pointer}: {}", reworded(cause))
        }
        _ => reworded(&error),
    })
}

/// Returns a function that prefixes an error's pointer with `steps`, to move the error up into the
/// enclosing mapping or list.
pub fn under(steps: impl Display) -> impl Fn(String) -> String {
    move |error| match error.starts_with('/') {
        true => format!("/{steps}{error}"),
        false => format!("/{steps}: {error}"),
    }
}

/// Refuses keys with empty values. A template may leave a key empty, and treating that as missing
/// would silently widen the rule.
pub fn refuse_blanks(entry: &Value) -> Result<(), String> {
    let is_blank = |(key, value): &(&String, &Value)| match value {
        Value::Null => true,
        Value::Array(items) => items.is_empty() && !matches!(key.as_str(), "sources" | "set"),
        Value::String(text) => text.trim().is_empty() && !matches!(key.as_str(), "value" | "set"),
        _ => false,
    };
    let blank = entry.as_object().into_iter().flatten().find(is_blank);
    blank.map_or(Ok(()), |(key, _)| Err(format!("/{}: it is empty", escape(key))))
}

/// Rewords serde's "unknown field `x`, expected one of `a`, `b`" in the terms of a config file, and
/// suggests the closest key.
fn reworded(cause: &str) -> String {
    let cause = [
        ("unknown field", "unknown key"),
        ("unknown variant", "unknown value"),
        ("missing field", "missing key"),
    ]
    .iter()
    .find_map(|(serde_words, plain_words)| {
        Some(format!("{plain_words}{}", cause.strip_prefix(serde_words)?))
    })
    .unwrap_or_else(|| cause.into());
    let mut quoted = cause.split('`').skip(1).step_by(2);
    let unknown = quoted.next().filter(|_| cause.starts_with("unknown "));
    match (unknown.and_then(|word| nearest(word, quoted)), cause.split_once(", expected")) {
        (Some(meant), Some((fault, _))) => format!("{fault}; did you mean `{meant}`?"),
        _ => cause.clone(),
    }
}

/// Checks a rule's id, a product's name or a value's name.
pub fn name(key: &str, name: &str) -> Result<(), String> {
    let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    if name.is_empty() || name.len() > 63 || !name.bytes().all(allowed) {
        return Err(format!("/{key}: expected 1 to 63 lower-case letters, digits and hyphens"));
    }
    Ok(())
}
