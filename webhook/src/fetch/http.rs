//! Sends HTTP requests with limits on time and size. Credentials are sent only to the host that
//! they belong to, even after a redirect.

use std::io::Read;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use reqwest::blocking::{Client, ClientBuilder, RequestBuilder, Response};
use reqwest::header::LOCATION;
use reqwest::redirect::Policy;
use reqwest::{Certificate, Method, Url};

use super::certificates;

/// The time limit for connecting to a server.
pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The time limit for one whole download.
pub const TIME_LIMIT: Duration = Duration::from_mins(5);
/// The maximum size of a downloaded chart, index or file.
pub const MAX_BYTES: u64 = 64 << 20;
const MAX_REDIRECTS: usize = 10;

/// Returns a builder for a client to use with [`send`]. The client also trusts the certificate
/// authorities in `ca_files`.
pub fn client(ca_files: &[PathBuf]) -> Result<ClientBuilder> {
    let roots = certificates(ca_files)?;
    let roots: Result<Vec<_>, _> = roots.iter().map(|der| Certificate::from_der(der)).collect();
    Ok(Client::builder()
        .user_agent(concat!("foghorn/", env!("CARGO_PKG_VERSION")))
        .tls_certs_merge(roots?)
        .redirect(Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        // The time limit for each wait for data from the server, not for the whole download.
        .timeout(3 * CONNECT_TIMEOUT))
}

pub fn parse_url(text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "https" | "http"));
    url.context("its URL is not a valid HTTP or HTTPS URL")
}

/// Sends a request and follows redirects. `prepare` is called for each URL along the way, to add
/// the headers, such as credentials, that belong to that URL.
///
/// Redirects are followed here because reqwest 0.13 can leak credentials. It drops them on a
/// redirect to another host, but sends them again if that host then redirects to itself.
pub fn send(
    client: &Client,
    method: &Method,
    mut url: Url,
    prepare: impl Fn(&Url, RequestBuilder) -> RequestBuilder,
) -> Result<Response> {
    let mut redirects = 0;
    loop {
        let response = prepare(&url, client.request(method.clone(), url.clone())).send()?;
        if !response.status().is_redirection() {
            return Ok(response);
        }
        redirects += 1;
        ensure!(redirects <= MAX_REDIRECTS, "the server redirects too often");
        let location = response.headers().get(LOCATION);
        let next =
            location.and_then(|value| url.join(&String::from_utf8_lossy(value.as_bytes())).ok());
        let mut next = next.context("the server redirects to a URL that is not valid")?;
        ensure!(
            ["https", url.scheme()].contains(&next.scheme()),
            "the server redirects to a URL without TLS"
        );
        if next.origin() == url.origin() {
            let _ = (next.set_username(url.username()), next.set_password(url.password()));
        }
        url = next;
    }
}

pub fn read_body(mut response: Response, max_bytes: u64) -> Result<Vec<u8>> {
    let (started, mut bytes, mut part) = (Instant::now(), Vec::new(), vec![0; 64 << 10]);
    while let count @ 1.. = response.read(&mut part).context("the download broke off")? {
        bytes.extend(&part[..count]);
        ensure!(
            bytes.len() as u64 <= max_bytes,
            "it is larger than the limit of {} MiB",
            max_bytes >> 20
        );
        ensure!(
            started.elapsed() < TIME_LIMIT,
            "it took longer than the limit of {} s",
            TIME_LIMIT.as_secs()
        );
    }
    Ok(bytes)
}
