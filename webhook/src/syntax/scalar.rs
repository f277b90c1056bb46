//! Decides whether an unquoted YAML scalar is a null, a boolean, a number or a string.

use std::borrow::Cow;

use serde_json::Number;

use super::Json;

/// The set of rules by which YAML is interpreted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// The rules of kubectl: YAML 1.1 booleans and octals, and the last value of a repeated key
    /// wins.
    Kubectl,
    /// The rules for Foghorn's configuration files: `off` is a string, `1.30` does not become the
    /// number 1.3, and a repeated key is an error.
    Config,
}

pub fn resolve(text: Cow<'_, str>, dialect: Dialect) -> Json<'_> {
    if let Some(value) = boolean(&text, dialect) {
        return Json::Bool(value);
    }
    match text.as_bytes() {
        b"" | b"~" | b"null" | b"Null" | b"NULL" => Json::Null,
        _ if dialect == Dialect::Config && is_round_release(&text) => Json::String(text),
        [b'0'..=b'9' | b'+' | b'-' | b'.', ..] => {
            number(&text).map_or(Json::String(text), Json::Number)
        }
        _ => Json::String(text),
    }
}

pub fn boolean(text: &str, dialect: Dialect) -> Option<bool> {
    match (text, dialect) {
        ("true" | "True" | "TRUE", _) => Some(true),
        ("false" | "False" | "FALSE", _) => Some(false),
        ("y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON", Dialect::Kubectl) => Some(true),
        ("n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF", Dialect::Kubectl) => Some(false),
        _ => None,
    }
}

/// Returns whether the text is a version such as `1.30`, which would lose its trailing zero if it
/// were parsed as a number.
fn is_round_release(text: &str) -> bool {
    text.split_once('.').is_some_and(|(major, minor)| {
        major.parse::<u16>().is_ok()
            && minor.parse::<u16>().is_ok()
            && minor.len() > 1
            && minor.ends_with('0')
    })
}

fn number(text: &str) -> Option<Number> {
    let text = text.replace('_', "");
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if !digits.starts_with(['+', '-'])
        && let Ok(magnitude) = u64::from_str_radix(digits, radix)
        && let Some(number) =
            Number::from_i128(i128::from(magnitude) * if text.starts_with('-') { -1 } else { 1 })
    {
        return Some(number);
    }
    let looks_numeric = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    Number::from_f64(text.parse().ok().filter(|_| looks_numeric)?)
}
