//! A JSON tree that borrows its strings from the text and keeps the order of keys.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Number;

use super::error::TOO_DEEP;
use super::{MAX_DEPTH, SyntaxError, pointer};
use crate::budget::{Budget, Limit};

/// The key under which a `managedFields` entry lists its fields. The parser skips this value, which
/// is often most of an object's size and which rules never read.
pub const FIELD_SET: &str = "fieldsV1";
/// A [`FIELD_SET`] key is skipped only when it is under this key.
pub const MANAGED_FIELDS: &str = "managedFields";

/// A value from JSON or YAML.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Json<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Cow<'a, str>),
    List(Vec<Json<'a>>),
    /// A mapping. Its keys are unique.
    Map(Vec<(Cow<'a, str>, Json<'a>)>),
}

impl<'a> Json<'a> {
    /// Builds a mapping. If a key is repeated, the last value wins, as it does in kubectl.
    pub fn map(mut fields: Vec<(Cow<'a, str>, Self)>) -> Self {
        let repeats = |index: usize| {
            let current = fields[index].0.as_bytes();
            fields[..index].iter().any(|(key, _)| {
                key.len() == current.len()
                    && key.as_bytes().last() == current.last()
                    && key.as_bytes() == current
            })
        };
        if fields.len() > 32 || (1..fields.len()).any(repeats) {
            let mut seen = HashSet::with_capacity(fields.len());
            let mut keep: Vec<_> =
                fields.iter().rev().map(|(key, _)| seen.insert(key.as_ref())).collect();
            fields.retain(|_| keep.pop().unwrap_or(true));
        }
        Self::Map(fields)
    }

    /// Returns the value under a key, or null if the key is missing.
    pub fn get(&self, key: &str) -> &Self {
        self.fields().iter().find(|(name, _)| name == key).map_or(&Json::Null, |(_, value)| value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Self::Map(fields) = self else { return None };
        fields.iter_mut().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// Removes a key and returns its value, or null if the key was missing.
    pub fn take(&mut self, key: &str) -> Self {
        let Self::Map(fields) = self else { return Self::Null };
        fields
            .iter()
            .position(|(name, _)| name == key)
            .map_or(Self::Null, |index| fields.remove(index).1)
    }

    /// Removes the top-level keys whose value is null.
    pub fn drop_nulls(&mut self) {
        if let Self::Map(fields) = self {
            fields.retain(|(_, value)| !value.is_null());
        }
    }

    /// Sets a key, if this is a mapping.
    pub fn set(&mut self, key: impl Into<Cow<'a, str>>, value: Self) {
        let key = key.into();
        if let Some(old) = self.get_mut(&key) {
            *old = value;
        } else if let Self::Map(fields) = self {
            fields.push((key, value));
        }
    }

    /// Merges `other` into this value. Two mappings are merged recursively, key by key. Otherwise
    /// `other` replaces this value, unless `other` is null.
    pub fn merge(&mut self, other: &Self) {
        match other {
            Self::Null => {}
            Self::Map(fields) if self.is_map() => {
                for (key, value) in fields {
                    match self.get_mut(key) {
                        Some(known) => known.merge(value),
                        None => self.set(key.clone(), value.clone()),
                    }
                }
            }
            _ => *self = other.clone(),
        }
    }

    pub fn is_true(&self) -> bool {
        *self == Self::Bool(true)
    }

    /// Returns whether `test` is true for any string or key in this value, at any depth.
    pub fn has_text(&self, test: &dyn Fn(&str) -> bool) -> bool {
        self.as_str().is_some_and(test)
            || self.items().iter().any(|item| item.has_text(test))
            || self.fields().iter().any(|(key, value)| test(key) || value.has_text(test))
    }

    /// Returns a copy in which every string and every key has been passed through `replace`.
    pub fn with_texts(&self, replace: &mut dyn FnMut(&str) -> String) -> Json<'static> {
        match self {
            Self::String(text) => replace(text).into(),
            Self::List(items) => {
                Json::List(items.iter().map(|item| item.with_texts(replace)).collect())
            }
            Self::Map(fields) => {
                let fields = fields
                    .iter()
                    .map(|(key, value)| (replace(key).into(), value.with_texts(replace)));
                Json::map(fields.collect())
            }
            other => other.clone().into_owned(),
        }
    }

    /// Builds a mapping from pairs of keys and values.
    pub fn of(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::map(fields.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// Returns the value at a JSON pointer, or null if there is no such value.
    pub fn at(&self, pointer: &str) -> &Self {
        pointer::segments(pointer).fold(self, |value, segment| match value {
            Self::List(items) => segment
                .parse()
                .ok()
                .and_then(|index: usize| items.get(index))
                .unwrap_or(&Json::Null),
            _ => value.get(&segment),
        })
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// Returns the string under a key, or an empty string if the value is missing or not a string.
    pub fn text(&self, key: &str) -> &str {
        self.get(key).as_str().unwrap_or_default()
    }

    /// Returns a string, number or boolean as text. Returns `None` for other types.
    pub fn scalar(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::String(text) => Some(Cow::Borrowed(text)),
            Self::Bool(value) => Some(Cow::Borrowed(if *value { "true" } else { "false" })),
            Self::Number(number) => Some(Cow::Owned(number.to_string())),
            Self::Null | Self::List(_) | Self::Map(_) => None,
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    pub fn fields(&self) -> &[(Cow<'a, str>, Self)] {
        match self {
            Self::Map(fields) => fields,
            _ => &[],
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self, Self::Map(_))
    }

    /// Charges the budget for a copy of this value, and returns the value's nesting depth.
    pub fn pay_for_copy(&self, budget: &Budget) -> Result<usize, Limit> {
        budget.spend(1, self.as_str().map_or(0, str::len))?;
        let mut depth = 0;
        for item in self.items() {
            depth = depth.max(1 + item.pay_for_copy(budget)?);
        }
        for (key, value) in self.fields() {
            budget.spend_bytes(key.len())?;
            depth = depth.max(1 + value.pay_for_copy(budget)?);
        }
        Ok(depth)
    }

    /// Converts this value into one that does not borrow from the source text.
    pub fn into_owned(self) -> Json<'static> {
        let owned = |(key, value): (Cow<str>, Self)| (key.into_owned().into(), value.into_owned());
        match self {
            Self::Null => Json::Null,
            Self::Bool(value) => Json::Bool(value),
            Self::Number(number) => Json::Number(number),
            Self::String(text) => text.into_owned().into(),
            Self::List(items) => Json::List(items.into_iter().map(Self::into_owned).collect()),
            Self::Map(fields) => Json::Map(fields.into_iter().map(owned).collect()),
        }
    }

    /// Converts to a `serde_json::Value`, whose mappings compare equal regardless of key order.
    pub fn to_value(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

impl From<String> for Json<'_> {
    fn from(text: String) -> Self {
        Self::String(Cow::Owned(text))
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_unit(),
            Self::Bool(value) => out.serialize_bool(*value),
            Self::Number(number) => number.serialize(out),
            Self::String(text) => out.serialize_str(text),
            Self::List(items) => out.collect_seq(items),
            Self::Map(fields) => out.collect_map(fields.iter().map(|(key, value)| (key, value))),
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Json<'a> {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        Nested::default().deserialize(reader)
    }
}

/// A deserializer seed that enforces the nesting limit. `depth` is the number of lists and mappings
/// around the value being read.
#[derive(Clone, Copy, Default)]
struct Nested {
    depth: usize,
    in_managed_fields: bool,
}

impl Nested {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        let inner = Self { depth: self.depth + 1, ..self };
        if self.depth < MAX_DEPTH { Ok(inner) } else { Err(E::custom(TOO_DEEP)) }
    }
}

impl<'de> DeserializeSeed<'de> for Nested {
    type Value = Json<'de>;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Json<'de>, D::Error> {
        reader.deserialize_any(self)
    }
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for Nested {
    type Value = Json<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json<'de>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json<'de>, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json<'de>, E> {
        Ok(Number::from_f64(value).map_or(Json::Null, Json::Number))
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<Json<'de>, E> {
        Ok(Json::String(Cow::Borrowed(value)))
    }

    fn visit_str<E>(self, value: &str) -> Result<Json<'de>, E> {
        Ok(value.to_owned().into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Json<'de>, A::Error> {
        let inner = self.deeper()?;
        let mut items = Vec::new();
        while let Some(item) = source.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Json::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Json<'de>, A::Error> {
        let inner = self.deeper()?;
        let mut fields = Vec::new();
        while let Some(Key(key)) = source.next_key()? {
            if self.in_managed_fields && key == FIELD_SET {
                source.next_value::<IgnoredAny>()?;
            } else {
                let in_managed_fields = self.in_managed_fields || key == MANAGED_FIELDS;
                fields.push((key, source.next_value_seed(Self { in_managed_fields, ..inner })?));
            }
        }
        Ok(Json::map(fields))
    }
}

/// Estimates the number of values in a JSON text by counting the commas and opening brackets
/// outside strings.
pub fn count_values(text: &str) -> usize {
    let (mut values, mut in_string, mut is_escaped) = (0, false, false);
    for byte in text.bytes() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => values += 1,
            _ => {}
        }
    }
    values
}

/// Parses a sequence of concatenated JSON values.
pub fn parse_stream(text: &str) -> Result<Vec<Json<'_>>, SyntaxError> {
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    reader.into_iter().collect::<Result<_, _>>().map_err(|error: serde_json::Error| {
        let line_start: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = line_start + error.column().saturating_sub(1);
        // The only error that is not about syntax comes from `Nested::deeper`.
        if error.is_data() {
            return SyntaxError::past(offset, TOO_DEEP);
        }
        let message = error.to_string();
        SyntaxError::malformed(offset, message.split(" at line ").next().unwrap_or_default())
    })
}

/// Returns whether the text is a valid sequence of JSON values.
pub fn is_stream(text: &str) -> bool {
    serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|value| value.is_ok())
}
