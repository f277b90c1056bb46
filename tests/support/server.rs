//! A running `foghorn serve`.

use std::net::TcpStream;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use reqwest::Certificate;
use reqwest::blocking::{Client, ClientBuilder, Response};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use serde_json::{Value, json};

use super::{Process, eventually, foghorn};

#[allow(deprecated, reason = "it is the provider that the binary uses")]
fn provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// An HTTP/1.1 client that trusts these PEM certificates alone.
pub fn client(trusted: &str) -> ClientBuilder {
    let _ = provider().install_default();
    let roots = Certificate::from_pem_bundle(trusted.as_bytes()).unwrap();
    Client::builder().no_proxy().http1_only().tls_certs_only(roots).timeout(Duration::from_secs(60))
}

/// The same trust, for a client that writes its own HTTP.
pub fn tls_config(trusted: &str) -> Arc<rustls::ClientConfig> {
    let mut roots = rustls::RootCertStore::empty();
    roots.add_parsable_certificates(
        CertificateDer::pem_slice_iter(trusted.as_bytes()).map(Result::unwrap),
    );
    let builder = rustls::ClientConfig::builder_with_provider(provider().into())
        .with_safe_default_protocol_versions()
        .unwrap();
    builder.with_root_certificates(roots).with_no_client_auth().into()
}

/// A TLS connection to a server, with nothing sent yet.
pub fn tls_stream(server: &Server) -> rustls::StreamOwned<rustls::ClientConnection, TcpStream> {
    let connection = rustls::ClientConnection::new(
        tls_config(&server.certificate),
        "127.0.0.1".try_into().unwrap(),
    )
    .unwrap();
    rustls::StreamOwned::new(connection, TcpStream::connect(&server.address).unwrap())
}

/// A review of a user creating an object.
pub fn review(object: Value) -> Value {
    let request = json!({"uid": "u-1", "operation": "CREATE", "namespace": "shop", "userInfo": {"username": "admin"}, "object": object});
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})
}

pub struct Server {
    pub process: Process,
    pub address: String,
    pub admin: String,
    /// The PEM that clients trust.
    pub certificate: String,
    pub client: Client,
}

impl Server {
    /// `foghorn serve` on free ports, with the certificate that it makes.
    pub fn start(args: &[&str]) -> Self {
        Self::start_as(foghorn().arg("serve").args(args))
    }

    /// The same, given the whole command.
    pub fn start_as(command: &mut Command) -> Self {
        Self::start_with(command, |process| {
            let output = process.output();
            std::fs::read_to_string(output.split_once("--cacert '")?.1.split_once('\'')?.0).ok()
        })
    }

    /// Starts a command, and polls `trusted` for the certificate to trust.
    pub fn start_with(
        command: &mut Command,
        trusted: impl FnMut(&Process) -> Option<String>,
    ) -> Self {
        // A server that is killed leaves the certificate that it made.
        command.env("TMPDIR", env!("CARGO_TARGET_TMPDIR"));
        let mut process = Process::start(
            command.env("FOGHORN_LISTEN", "127.0.0.1:0").env("FOGHORN_ADMIN_LISTEN", "127.0.0.1:0"),
        );
        let listening = process.wait_for("the server to listen", |process| {
            let output = process.output();
            output
                .lines()
                .filter_map(|line| serde_json::from_str::<Value>(line).ok())
                .find(|line| line["message"] == "listening")
        });
        let certificate = process.wait_for("a certificate", trusted);
        let [address, admin] =
            ["address", "admin"].map(|key| listening[key].as_str().unwrap().to_owned());
        Self { process, address, admin, client: client(&certificate).build().unwrap(), certificate }
    }

    pub fn url(&self, path: &str) -> String {
        format!("https://{}{path}", self.address)
    }

    pub fn post(&self, path: &str, body: impl Into<reqwest::blocking::Body>) -> Response {
        self.client.post(self.url(path)).body(body).send().unwrap()
    }

    /// The `response` to a review, checked to be one that the API server accepts.
    #[track_caller]
    pub fn ask_at(&self, path: &str, review: &Value) -> Value {
        let mut answer: Value =
            self.post(path, review.to_string()).error_for_status().unwrap().json().unwrap();
        assert_eq!(
            (&answer["apiVersion"], &answer["kind"]),
            (&review["apiVersion"], &review["kind"])
        );
        assert_eq!(answer["response"]["uid"], review["request"]["uid"]);
        answer["response"].take()
    }

    #[track_caller]
    pub fn ask(&self, review: &Value) -> Value {
        self.ask_at("/validate", review)
    }

    pub fn get(&self, path: &str) -> Response {
        self.client.get(format!("http://{}{path}", self.admin)).send().unwrap()
    }

    pub fn policies(&self) -> Value {
        self.get("/policies").json().unwrap()
    }

    /// Makes a change, and waits until a reload has taken it up.
    #[track_caller]
    pub fn reloads_after<T>(&self, change: impl FnOnce() -> T) {
        let before = self.policies()["generation"].clone();
        change();
        eventually("a reload", || (self.policies()["generation"] != before).then_some(()));
    }

    /// Waits until the log holds these words.
    #[track_caller]
    pub fn logs(&self, words: &str) {
        eventually(words, || self.process.output().contains(words).then_some(()));
    }

    /// Waits until a reload has failed with these words.
    #[track_caller]
    pub fn refuses_reload(&self, words: &str) {
        eventually(words, || {
            self.policies()["reloadError"].as_str()?.contains(words).then_some(())
        });
    }
}
