//! All of Foghorn's downloads: policies from OCI registries and, with `--fetch`, remote charts,
//! Kustomize bases and image metadata.

mod archive;
mod artifact;
mod cache;
mod credentials;
mod downloads;
mod failure;
mod git;
mod helm_index;
mod http;
mod images;
mod oci;
mod progress;
mod pull_cache;
mod registry;
mod remote;
mod repository;
mod signature;
mod web;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

pub use archive::unpack_gzip;
pub use artifact::{pull, push};
pub use cache::Cache;
pub use downloads::{Download, Downloads};
pub use images::{ImageFailure, ImageQuery, Images};
pub use progress::Progress;
pub use pull_cache::PullCache;
pub use remote::{Published, Remote, Tag};

/// The prefix that marks a policy or a chart as stored in an OCI registry.
pub const SCHEME: &str = "oci://";

/// Settings for connecting to OCI registries and for verifying the signatures of policies.
#[derive(
    Clone, Debug, Default, PartialEq, clap::Args, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[schemars(!default)]
#[command(next_help_heading = "Registries")]
pub struct Access {
    /// Accept a policy from a registry only if it has a cosign signature that one of these public
    /// keys verifies
    #[arg(long = "public-key", env = "FOGHORN_PUBLIC_KEY", value_name = "FILE")]
    pub public_keys: Vec<PathBuf>,
    /// Also trust the certificate authorities in these PEM files
    #[arg(long = "registry-ca", env = "FOGHORN_REGISTRY_CA", value_name = "FILE")]
    pub ca_files: Vec<PathBuf>,
    /// Allow plain HTTP, without TLS, for these registries. It is always allowed on loopback
    /// addresses
    #[arg(long, env = "FOGHORN_PLAIN_HTTP", value_name = "HOST[:PORT]", value_delimiter = ',')]
    pub plain_http: Vec<String>,
}

impl Access {
    /// Returns whether a registry may be contacted over plain HTTP.
    fn allows_plain_http(&self, registry: &str) -> bool {
        let host = registry.rsplit_once(':').map_or(registry, |(host, _)| host);
        host == "localhost"
            || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
            || self.plain_http.iter().any(|allowed| allowed == registry)
    }
}

/// Reads all the certificates in the given PEM files. Fails if a file contains none.
fn certificates(files: &[PathBuf]) -> Result<Vec<CertificateDer<'static>>> {
    let mut roots = Vec::new();
    for (pem, file) in read_all(files)?.iter().zip(files) {
        let found: Vec<_> = CertificateDer::pem_slice_iter(pem).map_while(Result::ok).collect();
        ensure!(!found.is_empty(), "{} holds no PEM certificate", file.display());
        roots.extend(found);
    }
    Ok(roots)
}

fn read_all(files: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    files
        .iter()
        .map(|file| std::fs::read(file).with_context(|| format!("cannot read {}", file.display())))
        .collect()
}

fn digest_of(bytes: &[u8]) -> String {
    format!("sha256:{}", crate::text::sha256(bytes))
}
