//! Parses targets such as `1.35`, `next` and `istio=1.24`.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serializer, de};

use crate::contract::{Release, Version};

/// Serializes a release as a string such as "1.35". For use with `serialize_with`.
pub fn as_text<S: Serializer>(release: &Release, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(release)
}

/// Deserializes a string. It also accepts a number, because YAML reads an unquoted `1.35` as one.
pub fn from_scalar<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(
    reader: D,
) -> Result<T, D::Error> {
    let value = serde_json::Value::deserialize(reader)?;
    value.as_str().map_or_else(|| value.to_string().parse(), str::parse).map_err(de::Error::custom)
}

/// Deserializes a version into an optional field. For use with `deserialize_with`.
pub fn from_text<'de, D: Deserializer<'de>>(reader: D) -> Result<Option<Version>, D::Error> {
    from_scalar(reader).map(Some)
}

/// A target as the user wrote it, before `current` and `next` are resolved.
#[derive(Clone, Debug, PartialEq)]
pub enum ReleaseSpec {
    Kubernetes(Version),
    /// This many minor releases after the cluster's current release.
    Current(i16),
    Product(String, Version),
}

impl FromStr for ReleaseSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let text = text.strip_prefix("kubernetes=").unwrap_or(text);
        if let Some((product, release)) = text.split_once('=') {
            return Ok(Self::Product(product.into(), release.parse()?));
        }
        match (text, text.strip_prefix("current+").map(str::parse::<u8>), text.parse::<Version>()) {
            ("current", ..) => Ok(Self::Current(0)),
            ("next", ..) => Ok(Self::Current(1)),
            (_, Some(Ok(minors)), _) => Ok(Self::Current(minors.into())),
            (.., Ok(Version { release, .. })) if release.major != 1 => Err(format!(
                "`{text}` is not a Kubernetes release; another product's is PRODUCT={text}"
            )),
            (.., Ok(Version { release, .. })) if release < OLDEST => Err(format!(
                "{release} is before {OLDEST}, the oldest release that Foghorn knows; in YAML, quote \"1.30\" or it may arrive as 1.3"
            )),
            (.., Ok(version)) => Ok(Self::Kubernetes(version)),
            _ => Err(format!(
                "`{text}` is not a release such as 1.35, `current`, `next`, `current+2` or istio=1.24"
            )),
        }
    }
}

impl<'de> Deserialize<'de> for ReleaseSpec {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        from_scalar(reader)
    }
}

/// The oldest Kubernetes release that can be a target.
pub const OLDEST: Release = Release { major: 1, minor: 15 };
