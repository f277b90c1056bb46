//! Parses certificates and private keys.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;

/// Returns the cryptography provider that all of Foghorn's servers and clients use.
#[allow(
    deprecated,
    reason = "it lacks post-quantum key exchange, but builds with a C compiler alone"
)]
pub fn crypto() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

pub fn certificates(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>> {
    let found = CertificateDer::pem_slice_iter(pem)
        .collect::<Result<Vec<_>, _>>()
        .context("the certificate is not PEM")?;
    ensure!(!found.is_empty(), "there is no PEM certificate");
    Ok(found)
}

/// Parses a certificate chain and its key, and checks that they belong together.
pub fn certified(chain: &[u8], key: &[u8]) -> Result<CertifiedKey> {
    let key = PrivateKeyDer::from_pem_slice(key).context("there is no PEM private key")?;
    CertifiedKey::from_der(certificates(chain)?, key, &crypto())
        .context("the key does not match the certificate")
}
