//! The settings as they are written, and errors that name the key.

use foghorn_sdk::{SubjectKind, Value, nearest};
use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, Error};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mapping with `rules`")]
struct Settings {
    /// Untyped, so that an error can name its rule and a call reads only the rules that it runs.
    rules: Option<Vec<Value>>,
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
    pub message: String,
    pub remedy: String,
    pub effect: Option<String>,
    pub likely: Option<bool>,
    #[serde(default)]
    pub sources: Vec<String>,
    pub product: Option<String>,
    pub timeline: Value,
}

#[derive(Deserialize)]
#[serde(remote = "SubjectKind", rename_all = "lowercase")]
enum SubjectName {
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

/// The entries of `rules`.
pub fn rules(settings: &str) -> Result<Vec<Value>, String> {
    let Settings { rules } = typed(foghorn_sdk::parse_settings::<Value>(settings)?)?;
    Ok(rules.unwrap_or_default())
}

/// Reads a value into a type. An error starts with the key at fault.
pub fn typed<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let cause = reworded(&error.inner().to_string());
        // The path of an unknown key ends with that key, which the cause names already.
        let depth = usize::from(cause.starts_with("unknown key"));
        match error.path().iter().nth(depth) {
            Some(_) => format!("{}: {cause}", error.path()),
            None => cause,
        }
    })
}

/// Puts serde's "unknown field `x`, expected one of `a`, `b`" in the config file's words.
fn reworded(cause: &str) -> String {
    let cause = [
        ("unknown field", "unknown key"),
        ("unknown variant", "unknown value"),
        ("missing field", "missing key"),
    ]
    .iter()
    .find_map(|(theirs, ours)| Some(format!("{ours}{}", cause.strip_prefix(theirs)?)))
    .unwrap_or_else(|| cause.into());
    let mut quoted = cause.split('`').skip(1).step_by(2);
    let unknown = quoted.next().filter(|_| cause.starts_with("unknown "));
    match (unknown.and_then(|word| nearest(word, quoted)), cause.split_once(", expected")) {
        (Some(meant), Some((fault, _))) => format!("{fault}; did you mean `{meant}`?"),
        _ => cause.clone(),
    }
}

/// Checks a rule's id or a product's name.
pub fn name(key: &str, name: &str) -> Result<(), String> {
    let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    if name.is_empty() || name.len() > 63 || !name.bytes().all(allowed) {
        return Err(format!("{key}: expected 1 to 63 lower-case letters, digits and hyphens"));
    }
    Ok(())
}
