//! The server's certificate.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use tempfile::NamedTempFile;
use tokio_rustls::TlsAcceptor;

use super::Options;

#[derive(Debug)]
pub struct Certificates {
    current: Arc<CertifiedKey>,
    /// Where a certificate made at start-up is kept, for clients to trust, until the server stops.
    made_here: Option<NamedTempFile>,
}

/// The one provider of cryptography, for servers and clients alike.
#[allow(
    deprecated,
    reason = "it lacks post-quantum key exchange, but builds with a C compiler alone"
)]
pub fn crypto() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// A chain and its key, known to belong together.
fn certified(chain: &[u8], key: &[u8]) -> Result<CertifiedKey> {
    let chain = CertificateDer::pem_slice_iter(chain)
        .collect::<Result<Vec<_>, _>>()
        .context("the certificate is not PEM")?;
    ensure!(!chain.is_empty(), "the certificate holds no PEM certificate");
    let key = PrivateKeyDer::from_pem_slice(key).context("the key holds no PEM private key")?;
    CertifiedKey::from_der(chain, key, &crypto()).context("the key is not that of the certificate")
}

impl Certificates {
    pub fn new(options: &Options) -> Result<Self> {
        if let (Some(chain), Some(key)) = (&options.tls_cert, &options.tls_key) {
            let read = |file: &Path, flag| {
                std::fs::read(file)
                    .with_context(|| format!("{flag}: cannot read {}", file.display()))
            };
            let current = certified(&read(chain, "--tls-cert")?, &read(key, "--tls-key")?)
                .context("--tls-cert and --tls-key")?;
            return Ok(Self { current: Arc::new(current), made_here: None });
        }
        let mut names = ["localhost", "127.0.0.1", "::1"].map(String::from).to_vec();
        names.extend(
            options
                .listen
                .map(|address| address.ip())
                .filter(|ip| !ip.is_unspecified())
                .map(|ip| ip.to_string()),
        );
        let made = rcgen::generate_simple_self_signed(names)?;
        let mut file = tempfile::Builder::new()
            .prefix("foghorn-")
            .suffix(".crt")
            .tempfile()
            .context("cannot store the certificate; give --tls-cert and --tls-key")?;
        file.write_all(made.cert.pem().as_bytes())?;
        let current =
            certified(made.cert.pem().as_bytes(), made.signing_key.serialize_pem().as_bytes())?;
        Ok(Self { current: Arc::new(current), made_here: Some(file) })
    }

    pub fn made_here(&self) -> Option<&Path> {
        self.made_here.as_ref().map(NamedTempFile::path)
    }

    pub fn acceptor(self: &Arc<Self>) -> Result<TlsAcceptor> {
        let mut config = ServerConfig::builder_with_provider(crypto())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(self.clone());
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        Ok(Arc::new(config).into())
    }
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.current.clone())
    }
}
