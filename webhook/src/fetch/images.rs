//! Reads the manifest and the config of container images from registries. Layers are never
//! downloaded.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use oci_client::Reference;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Access;
use super::cache::Cache;
use super::failure::describe;
use super::progress::Progress;
use super::registry::{MAX_DOCUMENT_BYTES, Purpose, Registries};
use super::repository::{Repository, unless_missing, version_of};
use crate::threads::Memo;

const REQUESTS_AT_ONCE: usize = 16;

/// A request for the metadata of one image.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ImageQuery {
    /// The image reference as it is written in the Pod spec, such as `nginx:1.27`.
    pub reference: String,
    /// The digest of the image that a running Pod reports in its status, if there is one.
    pub running: Option<String>,
    pub architecture: String,
}

/// The fields of the `foghorn.dev/Image` object that policies look up.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ImageFacts {
    pub digest: String,
    /// Whether the registry answered that the Pod's tag or digest does not exist.
    pub is_gone: bool,
    #[serde(flatten)]
    content: Option<Content>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Content {
    schema_version: u8,
    os: String,
    architecture: String,
    env: Vec<String>,
    labels: BTreeMap<String, String>,
    /// The command of each step of the image's build, oldest first.
    history: Vec<String>,
}

/// A failure to read an image: the registry's host, and a phrase that says what went wrong.
#[derive(Clone)]
pub struct ImageFailure {
    pub host: String,
    pub cause: String,
}

pub struct Images {
    /// Maps a registry, or a path in a registry, to the mirror from which its images are read.
    mirrors: BTreeMap<String, String>,
    cache: Cache,
    registries: Registries,
    finished: Memo<ImageQuery, Result<ImageFacts, ImageFailure>>,
    /// The threads that send requests. Each has at most one request in flight.
    threads: ThreadPool,
    pub progress: Progress,
}

/// Reads images from one repository, choosing the variant for one CPU architecture.
struct Reader<'r> {
    repository: Repository,
    cache: &'r Cache,
    host: &'r str,
    name: &'r str,
    architecture: &'r str,
}

impl Images {
    pub fn new(access: Access, mirrors: BTreeMap<String, String>) -> Result<Self> {
        Ok(Self {
            cache: Cache::open("images")?,
            mirrors,
            registries: Registries::new(access, Purpose::Images),
            finished: Memo::default(),
            threads: ThreadPoolBuilder::new().num_threads(REQUESTS_AT_ONCE).build()?,
            progress: Progress::new("images read"),
        })
    }

    /// Returns the metadata or the failure for each query, in the same order. Each image is read
    /// only once in a run.
    pub fn read_all(&self, queries: &[ImageQuery]) -> Vec<Result<ImageFacts, ImageFailure>> {
        let read = |query: &ImageQuery| {
            self.finished.get(query.clone(), || self.progress.count(|| self.read(query)))
        };
        self.threads.install(|| queries.par_iter().with_max_len(1).map(read).collect())
    }

    /// Returns the host and the repository name to read an image from, and whether they are a
    /// mirror's.
    fn locate(&self, reference: &Reference) -> (String, String, bool) {
        let path = format!("{}/{}", reference.registry(), reference.repository());
        let mirrored = self.mirrors.iter().rev().find_map(|(from, to)| {
            let rest = path
                .strip_prefix(from.trim_end_matches('/'))
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(format!("{}{rest}", to.trim_start_matches("https://").trim_end_matches('/')))
        });
        let (host, name) = mirrored.as_ref().unwrap_or(&path).split_once('/').unwrap_or_default();
        (host.into(), name.into(), mirrored.is_some())
    }

    fn read(&self, query: &ImageQuery) -> Result<ImageFacts, ImageFailure> {
        let reference: Reference = query.reference.parse().map_err(|_| ImageFailure {
            host: String::new(),
            cause: "its name is not a valid reference".into(),
        })?;
        let (host, name, is_mirrored) = self.locate(&reference);
        let read = || {
            let (repository, architecture) =
                (Repository::new(&self.registries, &host, &name)?, &query.architecture);
            let reader =
                Reader { repository, cache: &self.cache, host: &host, name: &name, architecture };
            let facts = reader.read(&reference, query.running.as_deref())?;
            // An image that is missing from a mirror may still exist in the original registry, so
            // report a failure instead of reporting the image as deleted.
            ensure!(!is_mirrored || !facts.is_gone, "the mirror does not have it");
            Ok(facts)
        };
        read().map_err(|error| ImageFailure { host: host.clone(), cause: describe(&error) })
    }
}

impl Reader<'_> {
    fn read(&self, reference: &Reference, running: Option<&str>) -> Result<ImageFacts> {
        let gone = ImageFacts { is_gone: true, ..ImageFacts::default() };
        if let Some(digest) = reference.digest() {
            return Ok(self.by_digest(digest)?.unwrap_or(gone));
        }
        let tag = version_of(reference);
        // Read the metadata of the running digest, but check that the tag still exists, because a
        // new node pulls the image by its tag.
        match running.map(|digest| self.by_digest(digest)).transpose()?.flatten() {
            Some(facts) => Ok(ImageFacts { is_gone: self.head(tag)?.is_none(), ..facts }),
            None => Ok(self.by_tag(tag)?.unwrap_or(gone)),
        }
    }

    /// Looks up a tag's digest with a HEAD request. Returns `None` if the tag does not exist, and
    /// an empty string if the response has no digest.
    fn head(&self, tag: &str) -> Result<Option<String>> {
        unless_missing(self.repository.digest_of_tag(tag).map(Option::unwrap_or_default))
    }

    fn key<'k>(&'k self, name: &'k str) -> [&'k str; 4] {
        [self.host, self.name, name, self.architecture]
    }

    fn cached(&self, digest: &str) -> Option<ImageFacts> {
        self.cache.record(&self.key(digest)).map(|(facts, _)| facts)
    }

    fn by_digest(&self, digest: &str) -> Result<Option<ImageFacts>> {
        self.cached(digest).map_or_else(|| self.download(digest), |facts| Ok(Some(facts)))
    }

    fn by_tag(&self, tag: &str) -> Result<Option<ImageFacts>> {
        // If this tag was read before, a HEAD request usually returns a digest that is already
        // cached, which avoids downloading the manifest again.
        if self.cache.record::<bool>(&self.key(tag)).is_some() {
            let Some(digest) = self.head(tag)? else { return Ok(None) };
            if let Some(facts) = self.cached(&digest) {
                return Ok(Some(facts));
            }
        }
        self.cache.set_record(&self.key(tag), &true);
        self.download(tag)
    }

    fn download(&self, name: &str) -> Result<Option<ImageFacts>> {
        let Some((mut manifest, digest)) = unless_missing(self.repository.manifest(name))? else {
            return Ok(None);
        };
        if let Some(variants) = manifest["manifests"].as_array() {
            let rank = |variant: &&Value| {
                let platform = &variant["platform"];
                // Rank entries with the OS `unknown` last, because they are attestations and not
                // images.
                (
                    platform["os"] == "unknown",
                    platform["architecture"] != self.architecture,
                    platform["os"] != "linux",
                )
            };
            let variant =
                variants.iter().min_by_key(rank).and_then(|variant| variant["digest"].as_str());
            manifest = self.repository.manifest(variant.context("its index is empty")?)?.0;
        }
        let content = match manifest["schemaVersion"].as_u64() {
            Some(1) => schema_1_content(&manifest),
            Some(2) => {
                let config = self.repository.blob(&manifest["config"], MAX_DOCUMENT_BYTES)?;
                let config: Value =
                    serde_json::from_slice(&config).context("its config is not JSON")?;
                let steps = config["history"].as_array().into_iter().flatten();
                content(
                    2,
                    &config,
                    steps.filter_map(|step| step["created_by"].as_str()).map(Into::into).collect(),
                )
            }
            _ => bail!("its manifest is not that of an image"),
        };
        let facts = ImageFacts { digest, is_gone: false, content: Some(content) };
        self.cache.set_record(&self.key(&facts.digest), &facts);
        Ok(Some(facts))
    }
}

fn content(schema_version: u8, config: &Value, history: Vec<String>) -> Content {
    let text = |key: &str| config[key].as_str().unwrap_or_default().into();
    Content {
        schema_version,
        os: text("os"),
        architecture: text("architecture"),
        env: Deserialize::deserialize(&config["config"]["Env"]).unwrap_or_default(),
        labels: Deserialize::deserialize(&config["config"]["Labels"]).unwrap_or_default(),
        history,
    }
}

/// Extracts the metadata from a Docker schema 1 manifest, which embeds the config of each build
/// step, newest first.
fn schema_1_content(manifest: &Value) -> Content {
    let steps = manifest["history"].as_array().into_iter().flatten();
    let steps = steps
        .filter_map(|step| serde_json::from_str::<Value>(step["v1Compatibility"].as_str()?).ok());
    let steps = Vec::from_iter(steps);
    let command = |step: &Value| {
        Vec::<String>::deserialize(&step["container_config"]["Cmd"]).unwrap_or_default().join(" ")
    };
    content(1, steps.first().unwrap_or(&Value::Null), steps.iter().rev().map(command).collect())
}
