//! The scalars of an entry. Each is checked as it is read, so that an error points at the value.
//!
//! Text is leaked, because an [`Addon`](crate::data::Addon) is usually static data. An instance of the
//! policy lives for only one object.

use serde::Deserialize;
use serde_json::Value;

use crate::version::Version;

/// Declares a string type with a validation function, and the equivalent pattern for the JSON
/// Schema.
macro_rules! text {
    ($(#[$doc:meta])* $name:ident, $pattern:literal, $is_valid:expr, $expected:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Deserialize)]
        #[serde(try_from = "String")]
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(extend("pattern" = $pattern)))]
        pub struct $name(pub StaticText);

        impl TryFrom<String> for $name {
            type Error = &'static str;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                let is_valid: fn(&str) -> bool = $is_valid;
                let is_line = !text.trim().is_empty() && !text.contains(char::is_control);
                if is_line && is_valid(&text) { Ok(Self(text.leak())) } else { Err($expected) }
            }
        }

        impl From<$name> for StaticText {
            fn from(text: $name) -> Self {
                text.0
            }
        }
    };
}

/// With this alias, serde does not try to borrow the text from its input.
type StaticText = &'static str;

text!(
    /// One line of text.
    Text,
    "\\S",
    |_| true,
    "expected one line of text"
);
text!(
    /// A name or a part of an address, in lower case.
    Word,
    "^[^A-Z]+$",
    |text| !text.contains(char::is_uppercase),
    "expected text in lower case"
);
text!(
    /// Lower-case letters, digits and hyphens.
    Id,
    "^[a-z0-9][a-z0-9-]{0,62}$",
    is_id,
    "expected at most 63 lower-case letters, digits and hyphens"
);
text!(
    /// The end of an image's path, with no tag, digest or wildcard.
    ImagePath,
    "^[a-z0-9]([a-z0-9._:/-]*/)?[a-z0-9._-]*$",
    is_image_path,
    "expected the end of an image's path in lower case, such as acme/widget-operator, with no tag, \
     digest or wildcard"
);
text!(
    /// The name of a chart, without its repository.
    ChartName,
    "^[a-z0-9._-]+$",
    is_segment,
    "expected the name of a chart in lower case, with no repository or wildcard"
);
text!(
    /// A URL.
    Link,
    "^https?://\\S+$",
    |text| matches!(text.split_once("://"), Some(("https" | "http", rest)) if !rest.contains(' ')),
    "expected a URL that starts with https:// or http://"
);
text!(
    /// A day, such as 2027-03-01.
    Day,
    "^\\d{4}-\\d{2}-\\d{2}$",
    is_day,
    "expected a day such as 2027-03-01"
);

fn is_id(text: &str) -> bool {
    is_segment(text) && text.len() <= 63 && !text.starts_with('-') && !text.contains(['.', '_'])
}

fn is_segment(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-._".contains(c);
    !text.is_empty() && text.chars().all(is_allowed)
}

fn is_image_path(text: &str) -> bool {
    match text.split_once('/') {
        // The first segment may be a registry with a port.
        Some((registry, path)) => registry.split(':').chain(path.split('/')).all(is_segment),
        None => is_segment(text),
    }
}

fn is_day(text: &str) -> bool {
    let is_shaped = text.replace(|c: char| c.is_ascii_digit(), "0") == "0000-00-00";
    let numbers = Vec::from_iter(text.split('-').filter_map(|number| number.parse::<u16>().ok()));
    let [year, month @ 1..=12, day @ 1..=31] = numbers[..] else { return false };
    let is_leap_year = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + u16::from(is_leap_year),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    is_shaped && day <= days
}

/// A version with no leading `v`, such as 1.15 or 1.15.3.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(extend("type" = ["string", "number"], "pattern" = "^\\d+\\.\\d+(\\.\\d+)?$")))]
pub struct Number(#[cfg_attr(test, schemars(with = "Value"))] pub Version);

/// Major and minor numbers must be below this, so that adding to them cannot overflow.
const TOO_HIGH: u16 = 10_000;

impl TryFrom<Value> for Number {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        let numbers = Vec::from_iter(text.split('.').map(|number| number.parse().ok()));
        let (major, minor, patch) = match numbers[..] {
            [Some(major @ ..TOO_HIGH), Some(minor @ ..TOO_HIGH)] => (major, minor, None),
            [Some(major @ ..TOO_HIGH), Some(minor @ ..TOO_HIGH), patch @ Some(_)] => {
                (major, minor, patch)
            }
            _ => return Err("expected a version with no leading v, such as 1.15 or 1.15.3"),
        };
        Ok(Self(Version { patch, ..Version::of_minor(major, minor) }))
    }
}

/// A Kubernetes release, such as 1.35.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(extend("type" = ["string", "number"], "pattern" = "^1\\.[1-9]\\d?$")))]
pub struct Minor(pub u16);

impl TryFrom<Value> for Minor {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let is_number = value.is_number();
        match Number::try_from(value).map(|number| number.0) {
            Ok(Version { major: 1, minor: minor @ 1..10, patch: None, .. }) if is_number => {
                Err(format!("the number 1.{minor} may have lost a zero; put the release in quotes"))
            }
            Ok(Version { major: 1, minor: minor @ 1..100, patch: None, .. }) => Ok(Self(minor)),
            _ => Err("expected a Kubernetes release such as 1.35".into()),
        }
    }
}
