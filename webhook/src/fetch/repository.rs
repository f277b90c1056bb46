//! Reads the manifests, blobs and tags of one repository in an OCI registry, and verifies
//! downloaded content against its digest.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use oci_client::Reference;
use reqwest::Method;
use reqwest::blocking::Response;
use reqwest::header::LINK;
use serde_json::Value;

use super::digest_of;
use super::http::read_body;
use super::registry::{MAX_DOCUMENT_BYTES, Missing, Registries, Registry};

const MAX_PAGES: usize = 100;

pub struct Repository {
    registry: Arc<Registry>,
    name: String,
}

/// Returns the digest of a reference, or else its tag, or else `latest`.
pub fn version_of(reference: &Reference) -> &str {
    reference.digest().or(reference.tag()).unwrap_or("latest")
}

pub fn layers(manifest: &Value) -> impl Iterator<Item = &Value> {
    manifest["layers"].as_array().into_iter().flatten()
}

/// Converts a [`Missing`] error to `Ok(None)`, and passes other errors on.
pub fn unless_missing<T>(outcome: Result<T>) -> Result<Option<T>> {
    outcome.map(Some).or_else(|error| if error.is::<Missing>() { Ok(None) } else { Err(error) })
}

fn stated_digest(response: &Response) -> Option<String> {
    response.headers().get("docker-content-digest")?.to_str().ok().map(Into::into)
}

impl Repository {
    pub fn new(registries: &Registries, host: &str, name: &str) -> Result<Self> {
        Ok(Self { registry: registries.get(host)?, name: name.into() })
    }

    pub fn of(registries: &Registries, reference: &Reference) -> Result<Self> {
        Self::new(registries, reference.registry(), reference.repository())
    }

    /// Requests `KIND/NAME` in this repository. `name` may come from a downloaded manifest, so it
    /// is validated to prevent path traversal.
    fn request(&self, method: &Method, kind: &str, name: &str) -> Result<Response> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b":._-".contains(&byte);
        ensure!(
            name.bytes().all(is_plain) && !name.starts_with('.'),
            "a tag or a digest is not valid"
        );
        self.registry.request(method, &self.name, &format!("{kind}/{name}"))
    }

    /// Returns the digest of a tag, if the response includes it. Uses a HEAD request, which
    /// registries do not count as a pull.
    pub fn digest_of_tag(&self, tag: &str) -> Result<Option<String>> {
        self.request(&Method::HEAD, "manifests", tag).map(|response| stated_digest(&response))
    }

    /// Downloads the manifest for a tag or a digest, and returns it with its digest.
    pub fn manifest(&self, name: &str) -> Result<(Value, String)> {
        let response = self.request(&Method::GET, "manifests", name)?;
        let (stated, bytes) = (stated_digest(&response), read_body(response, MAX_DOCUMENT_BYTES)?);
        let manifest: Value = serde_json::from_slice(&bytes).context("the manifest is not JSON")?;
        // The digest of a schema 1 manifest is computed without its signatures, so hashing the body
        // cannot verify it and the registry's header is trusted. That is safe because such a
        // manifest has no `layers`, so it never causes another download.
        let is_schema_1 = manifest["schemaVersion"] == 1
            && ["layers", "manifests", "config"].iter().all(|key| manifest[key].is_null());
        let digest = stated.filter(|_| is_schema_1).unwrap_or_else(|| digest_of(&bytes));
        ensure!(!name.contains(':') || name == digest, "a manifest does not match its digest");
        Ok((manifest, digest))
    }

    /// Downloads and verifies the layer or config that `descriptor` refers to. Fails if it is
    /// larger than `limit` bytes.
    pub fn blob(&self, descriptor: &Value, limit: u64) -> Result<Vec<u8>> {
        let digest = descriptor["digest"].as_str().context("its manifest lacks a digest")?;
        ensure!(
            descriptor["size"].as_u64() <= Some(limit),
            "it is larger than the limit of {} MiB",
            limit >> 20
        );
        let bytes = read_body(self.request(&Method::GET, "blobs", digest)?, limit)?;
        ensure!(digest_of(&bytes) == digest, "a layer does not match its digest");
        Ok(bytes)
    }

    /// Returns the descriptors of the manifests, such as signatures, that refer to the manifest
    /// with this digest.
    pub fn referrers(&self, digest: &str) -> Result<Vec<Value>> {
        let mut index = match unless_missing(self.request(&Method::GET, "referrers", digest))? {
            Some(response) => serde_json::from_slice(&read_body(response, MAX_DOCUMENT_BYTES)?)?,
            // A registry without the referrers API stores the same list under the tag
            // `sha256-HASH`.
            None => self.manifest(&digest.replace(':', "-"))?.0,
        };
        Ok(serde_json::from_value(index.get_mut("manifests").map(Value::take).unwrap_or_default())?)
    }

    pub fn tags(&self) -> Result<Vec<String>> {
        let (mut path, mut tags) = ("tags/list?n=1000".to_owned(), Vec::new());
        for _ in 0..MAX_PAGES {
            let response = self.registry.request(&Method::GET, &self.name, &path)?;
            let link = response.headers().get(LINK).and_then(|link| link.to_str().ok());
            let query =
                link.and_then(|link| Some(link.split_once('>')?.0.split_once('?')?.1.to_owned()));
            let page: Value = serde_json::from_slice(&read_body(response, MAX_DOCUMENT_BYTES)?)
                .context("its list of tags is not valid")?;
            tags.extend(
                page["tags"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(Value::as_str)
                    .map(String::from),
            );
            let Some(query) = query else { return Ok(tags) };
            path = format!("tags/list?{query}");
        }
        bail!("its tags fill more pages than the limit of {MAX_PAGES}")
    }
}
