//! Releases, as people write them.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serializer, de};

use crate::engine::contract::Release;

impl Release {
    /// The release this many minors later, or earlier if negative.
    pub fn plus(self, minors: i16) -> Self {
        Self { minor: self.minor.saturating_add_signed(minors), ..self }
    }

    /// The one before it. Before 3.0, that stands for the last 2.x there could be.
    pub fn previous(self) -> Self {
        match self {
            Self { major: 1.., minor: 0 } => Self { major: self.major - 1, minor: u16::MAX },
            _ => self.plus(-1),
        }
    }
}

/// `1.35`, `v1.35`, `1.35.2` or `v1.35.2-eks-4f2d`.
impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bare = text.strip_prefix('v').unwrap_or(text);
        let (numbers, suffix) = bare.split_once(['-', '+']).unwrap_or((bare, ""));
        // `1.35-1.37` and `1.35+2` are meant as more than one release.
        let is_range = suffix.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
        match numbers.split('.').map(str::parse).collect::<Result<Vec<u16>, _>>().as_deref() {
            Ok(&[major, minor]) if !is_range => Ok(Self { major, minor }),
            Ok(&[major, minor, _]) => Ok(Self { major, minor }),
            _ => Err(format!("`{text}` is not a release such as 1.35")),
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl Ord for Release {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.major, self.minor).cmp(&(other.major, other.minor))
    }
}

impl PartialOrd for Release {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// For `serialize_with`: a release as people write it.
pub fn as_text<S: Serializer>(release: &Release, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(release)
}

/// Reads a string, or a number that YAML made of an unquoted release.
fn from_scalar<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(
    reader: D,
) -> Result<T, D::Error> {
    let value = serde_json::Value::deserialize(reader)?;
    value.as_str().map_or_else(|| value.to_string().parse(), str::parse).map_err(de::Error::custom)
}

/// For `deserialize_with`: an optional release as people write it.
pub fn from_text<'de, D: Deserializer<'de>>(reader: D) -> Result<Option<Release>, D::Error> {
    from_scalar(reader).map(Some)
}

/// What a user may give as a target.
#[derive(Clone, Debug, PartialEq)]
pub enum ReleaseSpec {
    Kubernetes(Release),
    /// This many minors after the cluster's release.
    Current(i16),
    Product(String, Release),
}

impl FromStr for ReleaseSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let text = text.strip_prefix("kubernetes=").unwrap_or(text);
        if let Some((product, release)) = text.split_once('=') {
            return Ok(Self::Product(product.into(), release.parse()?));
        }
        match (text, text.strip_prefix("current+").map(str::parse::<u8>), text.parse::<Release>()) {
            ("current", ..) => Ok(Self::Current(0)),
            ("next", ..) => Ok(Self::Current(1)),
            (_, Some(Ok(minors)), _) => Ok(Self::Current(minors.into())),
            (.., Ok(release)) if release.major != 1 => Err(format!(
                "`{text}` is not a Kubernetes release; another product's is PRODUCT={text}"
            )),
            (.., Ok(release)) if release < OLDEST => Err(format!(
                "{release} is before {OLDEST}, the oldest release that Foghorn knows; in YAML, quote \"1.30\" or it may arrive as 1.3"
            )),
            (.., Ok(release)) => Ok(Self::Kubernetes(release)),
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
