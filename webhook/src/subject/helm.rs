//! Reads the manifests that Helm 3 and 4 store for each release. `helm upgrade` fails if the stored
//! manifest has a removed API version, even when the live objects are fine.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::{Object, decode, list_items};
use crate::budget::Budget;
use crate::contract::Evidence;
use crate::syntax::{self, Format, Json, Splitter};

/// Returns whether a Secret or ConfigMap holds a revision of a Helm release.
pub fn is_record(json: &Json) -> bool {
    json.at("/metadata/labels").text("owner") == "helm" && !json.at("/data/release").is_null()
}

/// A revision of a Helm release, as described by the labels of its Secret or ConfigMap.
#[derive(Clone)]
pub struct Release {
    pub namespace: String,
    name: String,
    pub revision: u64,
    status: String,
    pub in_secret: bool,
}

impl Release {
    pub fn of(record: &Json, in_secret: bool) -> Self {
        let labels = record.at("/metadata/labels");
        Self {
            namespace: record.get("metadata").text("namespace").into(),
            name: labels.text("name").into(),
            revision: labels.text("version").parse().unwrap_or_default(),
            status: labels.text("status").into(),
            in_secret,
        }
    }

    pub fn is_deployed(&self) -> bool {
        self.status == "deployed"
    }

    pub fn owner(&self) -> String {
        format!("Helm release {}/{}", self.namespace, self.name)
    }

    /// Calls `visit` with each object of the stored manifest, and the template that produced it. A
    /// document that does not parse does not stop the others from being visited.
    pub fn each_object(
        &self,
        data: &str,
        budget: &Budget,
        visit: &mut dyn FnMut(Object, Option<String>),
    ) -> Result<()> {
        let writer = Some(match self.namespace.is_empty() {
            true => self.name.clone(),
            false => format!("{}/{}", self.namespace, self.name),
        });
        let Stored { manifest, chart } = stored(data, self.in_secret, budget)?;
        let metadata = chart.metadata.as_ref().map_or("", |metadata| metadata.get());
        let metadata = Format::Yaml.read(metadata, budget).map_err(anyhow::Error::msg)?;
        if let Some(json) = metadata.into_iter().find(Json::is_map) {
            visit(Object::chart(json, Evidence::HelmRelease, writer.clone()), None);
        }
        let mut outcome = Ok(());
        for chunk in Splitter::new(manifest.as_bytes()).map_while(Result::ok) {
            let text = String::from_utf8_lossy(&chunk.bytes);
            let origin: Option<String> = syntax::helm_source(&text).map(Into::into);
            let documents = Format::Yaml.read(&text, budget).unwrap_or_else(|error| {
                outcome =
                    Err(anyhow!("the document at line {} of its manifest: {error}", chunk.line));
                Vec::new()
            });
            for json in documents
                .into_iter()
                .flat_map(|mut json| list_items(&mut json).unwrap_or_else(|| vec![json]))
                .filter(Json::is_map)
            {
                visit(Object::written(json, Evidence::HelmRelease, writer.clone()), origin.clone());
            }
            if outcome.is_err() && budget.refusal().is_some() {
                break;
            }
        }
        outcome
    }
}

/// Finds the revision that `helm upgrade` starts from when no revision is deployed. That is the
/// last one, if it is failed or superseded. `T` is the data that the caller keeps for each
/// revision.
pub struct Histories<T>(BTreeMap<(bool, String, String), History<T>>);

enum History<T> {
    Deployed,
    /// The latest revision seen so far. Its record is kept only if Helm would start from it.
    Undeployed(Release, Option<T>),
}

impl<T> Default for Histories<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Histories<T> {
    /// Adds a revision. Revisions may be added in any order.
    pub fn add(&mut self, release: Release, record: T) {
        let key = (release.in_secret, release.namespace.clone(), release.name.clone());
        let history = match release.status.as_str() {
            "deployed" => History::Deployed,
            "failed" | "superseded" => History::Undeployed(release, Some(record)),
            _ => History::Undeployed(release, None),
        };
        self.merge(key, history);
    }

    pub fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|(key, history)| self.merge(key, history));
    }

    fn merge(&mut self, key: (bool, String, String), history: History<T>) {
        let replaces = match (self.0.get(&key), &history) {
            (Some(History::Deployed), _) => false,
            (Some(History::Undeployed(known, _)), History::Undeployed(new, _)) => {
                new.revision > known.revision
            }
            _ => true,
        };
        if replaces {
            self.0.insert(key, history);
        }
    }

    /// Returns the revision that Helm would start from, for each release with no deployed revision.
    pub fn undeployed(self) -> impl Iterator<Item = (Release, T)> {
        self.0.into_values().filter_map(|history| match history {
            History::Deployed => None,
            History::Undeployed(release, kept) => Some((release, kept?)),
        })
    }
}

/// The fields of a stored release that Foghorn reads. The release's values are never read.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    manifest: String,
    chart: Chart,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chart {
    /// The content of the chart's `Chart.yaml`.
    metadata: Option<Box<serde_json::value::RawValue>>,
}

/// Decodes a stored release. Helm stores gzipped JSON in base64, and a Secret adds a second layer
/// of base64.
fn stored(stored: &str, in_secret: bool, budget: &Budget) -> Result<Stored> {
    let mut bytes = stored.as_bytes().to_vec();
    for _ in 0..=usize::from(in_secret) {
        // Helm uses Go's base64 decoder, which ignores line breaks.
        bytes.retain(|byte| !matches!(byte, b'\r' | b'\n'));
        bytes = BASE64_STANDARD.decode(&bytes).ok().context("its record is not base64")?;
    }
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let (mut stream, mut json) = (flate2::read::GzDecoder::new(&bytes[..]), Vec::new());
        let is_sound =
            decode::inflate(&mut stream, &mut json, budget).map_err(anyhow::Error::msg)?;
        ensure!(is_sound, "its record is corrupt");
        bytes = json;
    }
    // The parser's error is dropped, because it could quote the release's values.
    serde_json::from_slice(&bytes).ok().context("its record is not a release")
}
