//! Downloads remote charts, Kustomize bases and files. Each is downloaded at most once in a run,
//! and the cache is used where possible.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use foghorn_versions::Version;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::archive::unpack_gzip;
use super::cache::Cache;
use super::failure::{NO_VERSION, NOT_FOUND, describe};
use super::helm_index::{self, Index};
use super::http::parse_url;
use super::progress::Progress;
use super::registry::{Purpose, Registries};
use super::remote::{choose, has_version};
use super::web::Web;
use super::{Access, Published, Remote, Tag, digest_of, git, oci};
use crate::text::{counted, listed};
use crate::threads::{Memo, lock};

/// How long a cached list of a chart's versions is used to suggest newer versions, before the list
/// is downloaded again.
const LIST_LIFETIME: Duration = Duration::from_hours(24);

/// The result of a download. The error is a phrase such as "the server cannot be reached".
type Outcome<T> = Result<T, String>;

/// A downloaded chart, repository or file in the cache.
#[derive(Clone)]
pub struct Download {
    /// The cache folder with the unpacked content. Callers must not write to it.
    pub folder: PathBuf,
    /// The version that was downloaded. Empty for addresses without versions, such as a plain URL.
    pub version: String,
}

impl Download {
    /// The name under which a downloaded [`Remote::File`] is stored in `folder`.
    pub const FILE_NAME: &str = "download.yaml";
}

/// The cache's record of the digest and version that an address last resolved to.
#[derive(Serialize, Deserialize)]
struct Record {
    digest: String,
    version: String,
    /// Whether the address always returns the same content, so the cached copy never needs
    /// refreshing.
    is_pinned: bool,
}

pub struct Downloads {
    registries: Registries,
    cache: Cache,
    web: Web,
    indexes: Memo<String, Outcome<Arc<Index>>>,
    tags: Memo<String, Outcome<Vec<Published>>>,
    finished: Memo<Remote, Outcome<Download>>,
    /// The hosts for which a download failed and an older cached copy was used instead.
    stale_hosts: Mutex<BTreeSet<String>>,
    pub progress: Progress,
}

/// Returns whether the URL's path contains a version or a commit id. The content of such a URL is
/// assumed never to change.
fn is_versioned(url: &str) -> bool {
    let path = url.splitn(4, '/').nth(3).unwrap_or_default();
    path.split('/').any(git::is_commit) || has_version(path)
}

/// Returns whether a response body is HTML. Servers often return a web page with status 200 instead
/// of a file, such as a repository's home page or a login form.
fn is_web_page(bytes: &[u8]) -> bool {
    let starts_with = |tag: &str| {
        bytes
            .trim_ascii_start()
            .get(..tag.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(tag.as_bytes()))
    };
    ["<!doctype html", "<html", "<!--"].into_iter().any(starts_with)
}

impl Downloads {
    pub fn new(access: Access) -> Result<Self> {
        Ok(Self {
            cache: Cache::open("sources")?,
            web: Web::new(&access.ca_files),
            registries: Registries::new(access, Purpose::Charts),
            indexes: Memo::default(),
            tags: Memo::default(),
            finished: Memo::default(),
            stale_hosts: Mutex::default(),
            progress: Progress::new("downloads done"),
        })
    }

    /// Returns the URL of the repository that `helm repo add` has saved under this name.
    pub fn repository_named(&self, name: &str) -> Option<&str> {
        self.web.repository_named(name)
    }

    /// Returns the content at an address, from the cache or by downloading it. If the download
    /// fails, an older cached copy is returned if there is one.
    pub fn get(&self, remote: &Remote) -> Outcome<Download> {
        self.finished.get(remote.clone(), || {
            let found = |record: Record| {
                Some(Download { folder: self.cache.tree(&record.digest)?, version: record.version })
            };
            let earlier = self.cache.record::<Record>(remote).map(|(record, _)| record);
            let is_pinned = earlier.as_ref().is_some_and(|record| record.is_pinned);
            let earlier = earlier.and_then(found);
            if let Some(download) = earlier.as_ref().filter(|_| is_pinned) {
                return Ok(download.clone());
            }
            let outcome = self.progress.count(|| self.download(remote)).and_then(|record| {
                self.cache.set_record(remote, &record);
                found(record).context("it was removed from the cache")
            });
            outcome.or_else(|error| {
                lock(&self.stale_hosts).extend(earlier.as_ref().map(|_| remote.host().into()));
                earlier.ok_or_else(|| describe(&error))
            })
        })
    }

    fn download(&self, remote: &Remote) -> Result<Record> {
        match remote {
            Remote::Chart { repository, version: wanted, .. } => {
                let versions = self.list(remote)?;
                let chart = choose(versions.iter().map(|chart| (&*chart.version, chart)), wanted);
                let chart = chart.context(NO_VERSION)?;
                let digest = self.download_chart(repository, chart)?;
                let is_pinned = Version::parse(wanted).is_some();
                Ok(Record { digest, version: chart.version.clone(), is_pinned })
            }
            Remote::Artifact { repository, tag: Tag::Exact(tag), media_type } => Ok(Record {
                digest: oci::pull(repository, tag, media_type, &self.registries, &self.cache)?,
                version: tag.replace('_', "+"),
                is_pinned: tag.contains(':') || Version::parse(&tag.replace('_', "+")).is_some(),
            }),
            Remote::Artifact { tag: Tag::Range { range, filter }, .. } => {
                let filter = Regex::new(filter).context("its filter on tags is not valid")?;
                let versions = self.list(remote)?;
                let versions =
                    versions.iter().map(|tag| &*tag.version).filter(|tag| filter.is_match(tag));
                let version = choose(versions.map(|tag| (tag, tag)), range).context(NO_VERSION)?;
                let exact = remote.at_version(version).context(NO_VERSION)?;
                self.get(&exact).map_err(|cause| anyhow!(cause))?;
                let (record, _) =
                    self.cache.record(&exact).context("the cache cannot be written")?;
                Ok(Record { is_pinned: false, ..record })
            }
            Remote::Archive(url) => {
                let digest = self.add_archive(&self.web.get(&parse_url(url)?, url)?)?;
                Ok(Record { digest, version: String::new(), is_pinned: is_versioned(url) })
            }
            Remote::File(url) => {
                let bytes = self.web.get(&parse_url(url)?, "")?;
                ensure!(!is_web_page(&bytes), "the server sent a web page and not a file");
                let digest = format!("file {}", digest_of(&bytes));
                self.cache.add_tree(&digest, |folder| {
                    Ok(std::fs::write(folder.join(Download::FILE_NAME), bytes)?)
                })?;
                Ok(Record { digest, version: String::new(), is_pinned: is_versioned(url) })
            }
            Remote::Git { url, revision } => {
                let commit = git::fetch(url, revision, &self.cache)?;
                Ok(Record {
                    digest: commit.id,
                    version: String::new(),
                    is_pinned: commit.is_pinned,
                })
            }
        }
    }

    /// Downloads a chart that a repository's index lists into the cache, and returns its digest.
    fn download_chart(&self, repository: &str, chart: &Published) -> Result<String> {
        let digest = format!("sha256:{}", chart.digest);
        if self.cache.tree(&digest).is_some() {
            Ok(digest)
        } else if chart.url.starts_with(super::SCHEME) {
            // Some indexes, such as Bitnami's, list charts that are stored in an OCI registry.
            Ok(self.download(&Remote::chart_in_registry(&chart.url, &chart.version))?.digest)
        } else {
            self.add_archive(&helm_index::download(&self.web, repository, chart)?)
        }
    }

    fn add_archive(&self, bytes: &[u8]) -> Result<String> {
        let digest = digest_of(bytes);
        self.cache.add_tree(&digest, |folder| unpack_gzip(bytes, folder))?;
        Ok(digest)
    }

    /// Returns the published versions of a chart. The server is asked only once in a run.
    fn list(&self, remote: &Remote) -> Result<Vec<Published>> {
        let versions = match remote {
            Remote::Chart { repository, name, .. } => {
                let read = || helm_index::read(&self.web, repository).map_err(|e| describe(&e));
                let index = self.indexes.get(repository.clone(), || read().map(Arc::new));
                index.and_then(|index| index.get(name).cloned().ok_or(NOT_FOUND.into()))
            }
            Remote::Artifact { repository, .. } => self.tags.get(repository.clone(), || {
                oci::tags(repository, &self.registries).map_err(|error| describe(&error))
            }),
            _ => Ok(Vec::new()),
        };
        let versions = versions.map_err(|cause| anyhow!(cause))?;
        // Do not cache the archives' URLs, because a signed URL contains a secret.
        let names = versions.iter().map(|chart| Published { url: String::new(), ..chart.clone() });
        self.cache.set_record(&("versions", remote.at_version("")), &Vec::from_iter(names));
        Ok(versions)
    }

    /// Returns the versions of a chart that are newer than `current`, oldest first, without
    /// prereleases.
    pub fn newer_versions(&self, remote: &Remote, current: &str) -> Vec<Published> {
        let Some(current) = Version::parse(current) else { return Vec::new() };
        let saved = self.cache.record::<Vec<Published>>(&("versions", remote.at_version("")));
        let versions = match saved {
            Some((versions, age)) if age < LIST_LIFETIME => versions,
            saved => {
                self.list(remote).ok().or(saved.map(|(versions, _)| versions)).unwrap_or_default()
            }
        };
        let parsed =
            versions.into_iter().filter_map(|chart| Some((Version::parse(&chart.version)?, chart)));
        let mut newer = Vec::from_iter(
            parsed.filter(|(version, _)| *version > current && !version.is_prerelease()),
        );
        newer.sort_by(|a, b| a.0.cmp(&b.0));
        newer.dedup_by(|a, b| a.0 == b.0);
        newer.into_iter().map(|(_, chart)| chart).collect()
    }

    /// Removes unused content from the cache. Returns a notice for the report if older cached
    /// copies were used because downloads failed.
    pub fn finish(&self) -> Option<String> {
        self.cache.remove_unused_trees();
        let hosts = lock(&self.stale_hosts);
        (!hosts.is_empty()).then(|| {
            let (count, names) = (counted(hosts.len(), "host"), listed(hosts.iter().cloned(), 5, ", "));
            format!("downloads from {count} failed ({names}), so cached copies were checked instead; for a version range or a branch, they may be out of date")
        })
    }
}
