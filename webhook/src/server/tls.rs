//! The certificate and client authentication of the TLS port. They can be replaced at any time
//! without closing open connections.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use arc_swap::ArcSwapOption;
use rustls::server::WebPkiClientVerifier;
use rustls::server::danger::ClientCertVerifier;
use rustls::sign::SingleCertAndKey;
use rustls::{RootCertStore, ServerConfig};
use tempfile::NamedTempFile;
use tokio_rustls::TlsAcceptor;

use super::keys::{certificates, certified, crypto};
use super::options::{self, Options};
use crate::threads::lock;

pub struct Tls {
    options: options::Tls,
    /// The current settings. None only until a managed certificate has been fetched.
    current: ArcSwapOption<Served>,
    /// The file with the self-signed certificate that was made at start-up, for clients to trust.
    /// It is deleted when the server stops.
    made_here: Mutex<Option<NamedTempFile>>,
}

struct Served {
    /// The chain, the key and the client CAs, in PEM.
    material: [Vec<u8>; 3],
    acceptor: TlsAcceptor,
}

fn read(file: &Path, flag: &str) -> Result<Vec<u8>> {
    std::fs::read(file).with_context(|| format!("{flag}: cannot read {}", file.display()))
}

/// Returns a verifier that requires a client certificate from these CAs, if any are given.
fn verifier(authorities: Option<Vec<u8>>) -> Result<Arc<dyn ClientCertVerifier>> {
    let Some(pem) = authorities else { return Ok(WebPkiClientVerifier::no_client_auth()) };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates(&pem).context("--client-ca")?);
    WebPkiClientVerifier::builder_with_provider(roots.into(), crypto())
        .build()
        .context("--client-ca")
}

pub fn check_client_ca(options: &Options) -> Result<()> {
    let file = options.tls.client_ca.as_deref();
    verifier(file.map(|file| read(file, "--client-ca")).transpose()?).map(drop)
}

impl Tls {
    pub fn new(options: &Options) -> Result<Self> {
        let mut tls = Self {
            options: options.tls.clone(),
            current: ArcSwapOption::empty(),
            made_here: Mutex::default(),
        };
        if options.tls.tls_cert.is_none() && options.tls.manage_certificate.is_none() {
            let mut names = ["localhost", "127.0.0.1", "::1"].map(String::from).to_vec();
            names.extend(
                options
                    .listen
                    .map(|address| address.ip())
                    .filter(|ip| !ip.is_unspecified())
                    .map(|ip| ip.to_string()),
            );
            let made = rcgen::generate_simple_self_signed(names)?;
            let file = tempfile::Builder::new().prefix("foghorn-").suffix(".crt").tempfile();
            let mut file =
                file.context("cannot store the certificate; give --tls-cert and --tls-key")?;
            file.write_all(made.cert.pem().as_bytes())?;
            tls.serve(made.cert.pem().as_bytes(), made.signing_key.serialize_pem().as_bytes())?;
            tls.made_here = Mutex::new(Some(file));
        }
        tls.read_files()?;
        Ok(tls)
    }

    /// Reloads the certificate files if they have changed. On failure, the old certificate stays in
    /// use.
    pub fn read_files(&self) -> Result<()> {
        match (&self.options.tls_cert, &self.options.tls_key, self.current.load_full()) {
            (Some(chain), Some(key), _) => {
                self.serve(&read(chain, "--tls-cert")?, &read(key, "--tls-key")?)
            }
            // A managed certificate is left alone here, because its own task calls `serve`, and
            // this could overwrite a newer one.
            (.., Some(served)) if self.options.manage_certificate.is_none() => {
                self.serve(&served.material[0], &served.material[1])
            }
            _ => Ok(()),
        }
    }

    /// Uses this chain and key for new connections.
    pub fn serve(&self, chain: &[u8], key: &[u8]) -> Result<()> {
        let clients =
            self.options.client_ca.as_deref().map(|file| read(file, "--client-ca")).transpose()?;
        let material = [chain.to_vec(), key.to_vec(), clients.clone().unwrap_or_default()];
        if self.current.load().as_ref().is_some_and(|served| served.material == material) {
            return Ok(());
        }
        let verifier = verifier(clients)?;
        let certificate =
            SingleCertAndKey::from(certified(chain, key).context("--tls-cert and --tls-key")?);
        let builder =
            ServerConfig::builder_with_provider(crypto()).with_safe_default_protocol_versions()?;
        let mut config =
            builder.with_client_cert_verifier(verifier).with_cert_resolver(Arc::new(certificate));
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        if self
            .current
            .swap(Some(Arc::new(Served { material, acceptor: Arc::new(config).into() })))
            .is_some()
        {
            tracing::info!("serving a new certificate");
        }
        Ok(())
    }

    pub fn acceptor(&self) -> Option<TlsAcceptor> {
        self.current.load().as_ref().map(|served| served.acceptor.clone())
    }

    /// Returns the certificate's expiry time, in seconds since 1970.
    pub fn expiry(&self) -> Option<i64> {
        super::authority::expiry(&String::from_utf8_lossy(&self.current.load_full()?.material[0]))
            .map(time::OffsetDateTime::unix_timestamp)
    }

    pub fn made_here(&self) -> Option<PathBuf> {
        lock(&self.made_here).as_ref().map(|file| file.path().into())
    }

    pub fn remove_made_here(&self) {
        lock(&self.made_here).take();
    }
}
