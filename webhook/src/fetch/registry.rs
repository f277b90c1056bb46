//! Sends requests to OCI registries, following
//! <https://github.com/opencontainers/distribution-spec/blob/main/spec.md>.
//!
//! One run may read thousands of images from a registry, so connections and tokens are reused. When
//! a registry asks the client to slow down, all requests to that registry wait.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use oci_client::secrets::RegistryAuth;
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::header::{ACCEPT, RETRY_AFTER, WWW_AUTHENTICATE};
use reqwest::{Method, StatusCode, Url};
use serde_json::Value;

use super::failure::{self, DENIED, NO_VERSION, NOT_FOUND};
use super::http::{self, CONNECT_TIMEOUT, parse_url, read_body};
use super::{Access, credentials};
use crate::threads::{Memo, lock};

/// The longest `Retry-After` delay that is honoured. If a registry asks for more, Foghorn stops
/// sending it requests.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const MAX_RETRIES: u32 = 4;
/// The maximum size of a manifest, an image config, a page of tags or an error response.
pub const MAX_DOCUMENT_BYTES: u64 = 8 << 20;
/// The media types for the `Accept` header. All manifest types are listed, because a registry
/// returns 404 if the manifest's type is not accepted.
const MEDIA_TYPES: [&str; 6] = [
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.v2+json",
    "application/vnd.docker.distribution.manifest.v1+prettyjws",
    "*/*",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Pulling policies. The admission server may be waiting for them, so the timeout is shorter
    /// and rate-limited requests are not retried.
    Policies,
    /// Pulling charts. Credentials from `helm registry login` take precedence over Docker's.
    Charts,
    Images,
}

/// The error for a tag, digest or repository that the registry confirms does not exist.
#[derive(Debug)]
pub struct Missing(&'static str);

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// The clients for the registries that one run has used, by host.
pub struct Registries {
    access: Access,
    purpose: Purpose,
    client: OnceLock<Result<Client, String>>,
    by_host: Memo<String, Arc<Registry>>,
}

impl Registries {
    pub fn new(access: Access, purpose: Purpose) -> Self {
        Self { access, purpose, client: OnceLock::new(), by_host: Memo::default() }
    }

    pub fn get(&self, host: &str) -> Result<Arc<Registry>> {
        let build = || {
            let builder = http::client(&self.access.ca_files)?;
            anyhow::Ok(
                if self.purpose == Purpose::Policies {
                    builder.timeout(CONNECT_TIMEOUT)
                } else {
                    builder
                }
                .build()?,
            )
        };
        let client = self.client.get_or_init(|| build().map_err(|error| format!("{error:#}")));
        let client = client.clone().map_err(|cause| anyhow!(cause))?;
        let open = || Registry {
            host: if host == "docker.io" { "registry-1.docker.io" } else { host }.into(),
            client,
            purpose: self.purpose,
            may_be_plain: self.access.allows_plain_http(host),
            login: OnceLock::new(),
            state: Mutex::default(),
        };
        Ok(self.by_host.get(host.into(), || open().into()))
    }
}

#[derive(Clone)]
enum Authorization {
    Login(String, String),
    Token(String),
}

#[derive(Default)]
struct State {
    is_plain: bool,
    paused_until: Option<Instant>,
    /// The reason why Foghorn stopped sending requests to this registry, if it has. Later requests
    /// fail at once with this message.
    given_up: Option<String>,
    /// The authorization for each repository, because a token is valid for only one repository.
    authorizations: HashMap<String, Authorization>,
}

pub struct Registry {
    host: String,
    client: Client,
    purpose: Purpose,
    may_be_plain: bool,
    login: OnceLock<Result<Option<Authorization>, String>>,
    state: Mutex<State>,
}

/// Returns how long to wait before retrying: the response's `Retry-After`, or else a delay that
/// doubles with each retry.
fn pause(response: &Response, retries: u32) -> Duration {
    let header = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
    let until = |date: &str| {
        let time = jiff::fmt::rfc2822::parse(date).ok()?.timestamp();
        Some(time.duration_since(jiff::Timestamp::now()).try_into().unwrap_or_default())
    };
    let seconds = |text: &str| text.trim().parse().map(Duration::from_secs).ok();
    header
        .and_then(|text| seconds(text).or_else(|| until(text)))
        .unwrap_or(Duration::from_secs(1 << retries))
}

impl Registry {
    fn root(&self) -> Result<Url> {
        parse_url(&format!(
            "http{}://{}/v2/",
            if lock(&self.state).is_plain { "" } else { "s" },
            self.host
        ))
    }

    /// Requests a path in a repository, such as `manifests/1.2`. Logs in and retries as needed, and
    /// returns an error unless the final status is a success.
    pub fn request(&self, method: &Method, repository: &str, path: &str) -> Result<Response> {
        let (mut has_logged_in, mut retries) = (false, 0);
        loop {
            let response = self.send(method, repository, path)?;
            match response.status() {
                status if status.is_success() => return Ok(response),
                StatusCode::NOT_FOUND => return Err(self.not_found(response, repository)),
                // Log in only if the registry itself sent the 401, and not a host that it
                // redirected to.
                StatusCode::UNAUTHORIZED
                    if !has_logged_in && response.url().origin() == self.root()?.origin() =>
                {
                    has_logged_in = true;
                    let authorization = self.log_in(&response, repository)?;
                    lock(&self.state).authorizations.insert(repository.into(), authorization);
                }
                status @ (StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE) => {
                    let (pause, state) = (pause(&response, retries), &mut *lock(&self.state));
                    match pause > LONGEST_PAUSE
                        || retries == MAX_RETRIES
                        || self.purpose == Purpose::Policies
                    {
                        true => state.given_up = Some(failure::of_status(status.as_u16())),
                        false => {
                            state.paused_until =
                                state.paused_until.max(Some(Instant::now() + pause))
                        }
                    }
                    retries += 1;
                }
                status => bail!(failure::of_status(status.as_u16())),
            }
        }
    }

    /// Returns the error for a 404 response. The error is [`Missing`] only if the server really is
    /// an OCI registry, because any web server can return 404.
    fn not_found(&self, response: Response, repository: &str) -> anyhow::Error {
        let body = read_body(response, MAX_DOCUMENT_BYTES).unwrap_or_default();
        let body: Value = serde_json::from_slice(&body).unwrap_or_default();
        let is_registry = |root: Response| {
            root.status().is_success() || root.status() == StatusCode::UNAUTHORIZED
        };
        match body["errors"][0]["code"].as_str() {
            Some("MANIFEST_UNKNOWN") => anyhow!(Missing(NO_VERSION)),
            Some("DENIED" | "UNAUTHORIZED") => anyhow!(DENIED),
            Some(_) => anyhow!(Missing(NOT_FOUND)),
            None if self.send(&Method::GET, repository, "/v2/").is_ok_and(is_registry) => {
                anyhow!(Missing(NOT_FOUND))
            }
            None => anyhow!(NOT_FOUND),
        }
    }

    fn send(&self, method: &Method, repository: &str, path: &str) -> Result<Response> {
        let wait = || lock(&self.state).paused_until?.checked_duration_since(Instant::now());
        while let Some(time) = wait() {
            std::thread::sleep(time);
        }
        let authorization = {
            let state = lock(&self.state);
            state.given_up.iter().try_for_each(|cause| Err(anyhow!(cause.clone())))?;
            state.authorizations.get(repository).cloned()
        };
        let root = self.root()?;
        let url = root.join(&format!("{repository}/"))?.join(path)?;
        let prepare = |url: &Url, request: RequestBuilder| {
            let request = request.header(ACCEPT, MEDIA_TYPES.join(", "));
            authorized(request, authorization.clone().filter(|_| url.origin() == root.origin()))
        };
        let error = match http::send(&self.client, method, url, prepare) {
            Ok(response) => return Ok(response),
            Err(error) => error,
        };
        let is_own_host = |failed: &&reqwest::Error| {
            failed.url().is_some_and(|url| url.origin() == root.origin())
        };
        let Some(failed) = error
            .downcast_ref::<reqwest::Error>()
            .filter(|cause| cause.is_connect())
            .filter(is_own_host)
        else {
            return Err(error);
        };
        // Detect a server without TLS: it answers the TLS handshake in plain HTTP, or closes the
        // connection.
        let details = format!("{failed:?}");
        let is_cut = ["UnexpectedEof", "ConnectionReset"].iter().any(|mark| details.contains(mark));
        if root.scheme() == "https"
            && (details.contains("InvalidContentType") || (is_cut && self.may_be_plain))
        {
            ensure!(
                self.may_be_plain,
                "the registry does not use TLS; allow that with --plain-http {}",
                self.host
            );
            lock(&self.state).is_plain = true;
            return self.send(method, repository, path);
        }
        lock(&self.state).given_up = Some(failure::describe(&error));
        Err(error)
    }

    fn login(&self) -> Result<Option<Authorization>> {
        let read = || match credentials::for_registry(&self.host, self.purpose == Purpose::Charts) {
            Ok(RegistryAuth::Basic(user, password)) => {
                Ok(Some(Authorization::Login(user, password)))
            }
            Ok(_) => Ok(None),
            Err(error) => Err(error.to_string()),
        };
        self.login.get_or_init(read).clone().map_err(|cause| anyhow!(cause))
    }

    /// Returns the authorization that a 401 response asks for: either the saved credentials for
    /// this registry, or a bearer token from the registry's token service.
    fn log_in(&self, refusal: &Response, repository: &str) -> Result<Authorization> {
        let login = self.login()?;
        let challenge =
            refusal.headers().get(WWW_AUTHENTICATE).and_then(|value| value.to_str().ok());
        let parameter =
            |name: &str| challenge?.split_once(&format!("{name}=\""))?.1.split('"').next();
        let is_bearer = challenge.is_some_and(|text| text.to_lowercase().starts_with("bearer"));
        let Some(realm) = parameter("realm").filter(|_| is_bearer) else {
            return login.context(DENIED);
        };
        let mut service = parse_url(realm)?;
        ensure!(
            service.scheme() == "https" || lock(&self.state).is_plain,
            "its token service has no TLS"
        );
        (service.query_pairs_mut())
            .extend_pairs(parameter("service").map(|name| ("service", name)))
            .append_pair("scope", &format!("repository:{repository}:pull"));
        let ask = |login: Option<Authorization>| {
            let prepare = |url: &Url, request| {
                authorized(request, login.clone().filter(|_| url.origin() == service.origin()))
            };
            http::send(&self.client, &Method::GET, service.clone(), prepare)
        };
        let mut response = ask(login.clone())?;
        // Retry anonymously, because some registries reject expired credentials even for a public
        // image.
        if login.is_some() && response.status().is_client_error() {
            response = ask(None)?;
        }
        ensure!(response.status() != StatusCode::NOT_FOUND, DENIED);
        let answer = read_body(response.error_for_status()?, MAX_DOCUMENT_BYTES)?;
        let answer: Value = serde_json::from_slice(&answer).unwrap_or_default();
        let token = answer["token"].as_str().or(answer["access_token"].as_str());
        Ok(Authorization::Token(token.context(DENIED)?.into()))
    }
}

fn authorized(request: RequestBuilder, authorization: Option<Authorization>) -> RequestBuilder {
    match authorization {
        Some(Authorization::Login(user, password)) => request.basic_auth(user, Some(password)),
        Some(Authorization::Token(token)) => request.bearer_auth(token),
        None => request,
    }
}
