//! The only code that downloads: policies from OCI registries, and with `--fetch` the charts and
//! bases that a repository refers to, and the metadata of images.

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

/// What starts a policy source that is in a registry.
pub const SCHEME: &str = "oci://";

/// How to reach registries, and whose policies to trust.
#[derive(
    Clone, Debug, Default, PartialEq, clap::Args, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[schemars(!default)]
#[command(next_help_heading = "Registries")]
pub struct Access {
    /// Refuse a policy from a registry unless cosign signed it with one of these keys
    #[arg(long = "public-key", env = "FOGHORN_PUBLIC_KEY", value_name = "FILE")]
    pub public_keys: Vec<PathBuf>,
    /// Also trust the certificate authorities in these PEM files
    #[arg(long = "registry-ca", env = "FOGHORN_REGISTRY_CA", value_name = "FILE")]
    pub ca_files: Vec<PathBuf>,
    /// Registries that may be reached without TLS, as those on loopback always may
    #[arg(long, env = "FOGHORN_PLAIN_HTTP", value_name = "HOST[:PORT]", value_delimiter = ',')]
    pub plain_http: Vec<String>,
}

impl Access {
    /// Whether a registry may be reached without TLS.
    fn allows_plain_http(&self, registry: &str) -> bool {
        let host = registry.rsplit_once(':').map_or(registry, |(host, _)| host);
        host == "localhost"
            || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
            || self.plain_http.iter().any(|allowed| allowed == registry)
    }
}

/// The certificates in some PEM files.
fn certificates(files: &[PathBuf]) -> Result<Vec<CertificateDer<'static>>> {
    let mut all = Vec::new();
    for (pem, file) in read_all(files)?.iter().zip(files) {
        let found: Vec<_> = CertificateDer::pem_slice_iter(pem).map_while(Result::ok).collect();
        ensure!(!found.is_empty(), "{} holds no PEM certificate", file.display());
        all.extend(found);
    }
    Ok(all)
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
