//! Downloads Helm charts and Flux artifacts from OCI registries.
//!
//! Helm's client is at <https://github.com/helm/helm/blob/main/pkg/registry/client.go>.

use anyhow::{Context, Result, ensure};
use oci_client::Reference;

use super::Published;
use super::archive::unpack_gzip;
use super::cache::Cache;
use super::http::MAX_BYTES;
use super::registry::Registries;
use super::repository::{Repository, layers};

const CHART_LAYER: &str = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";

/// Opens the repository at `address`. Errors do not include the address, because it may contain a
/// password.
fn open(address: &str, registries: &Registries) -> Result<Repository> {
    let host = address.split_once('/').map_or("", |(host, _)| host);
    ensure!(!host.contains('@'), "a registry's address must not contain a user name or password");
    // Require an explicit host. The parser would default to Docker Hub, but Helm never does.
    let has_host = host.contains(['.', ':']) || host == "localhost";
    let reference = address.parse::<Reference>().ok().filter(|_| has_host);
    Repository::of(registries, &reference.context("its address is not valid for a registry")?)
}

pub fn tags(address: &str, registries: &Registries) -> Result<Vec<Published>> {
    // OCI tags cannot contain `+`, so Helm stores the version `1.0.0+a` as the tag `1.0.0_a`.
    let published =
        |tag: &String| Published { version: tag.replace('_', "+"), ..Published::default() };
    Ok(open(address, registries)?.tags()?.iter().map(published).collect())
}

/// Downloads and unpacks an artifact's archive into the cache, and returns the archive's digest.
pub fn pull(
    address: &str,
    tag: &str,
    media_type: &str,
    registries: &Registries,
    cache: &Cache,
) -> Result<String> {
    let repository = open(address, registries)?;
    let (manifest, _) = repository.manifest(tag)?;
    let of_type = |wanted: &str| layers(&manifest).find(|layer| layer["mediaType"] == wanted);
    let layer = match media_type {
        "" => of_type(CHART_LAYER).or(layers(&manifest).next()),
        wanted => of_type(wanted),
    };
    let layer = layer.context("it has no layer of the wanted type")?;
    let digest = layer["digest"].as_str().unwrap_or_default();
    cache.add_tree(digest, |folder| unpack_gzip(&repository.blob(layer, MAX_BYTES)?, folder))?;
    Ok(digest.into())
}
