//! Sends requests to the Kubernetes API server, with a timeout and with retries when the server is
//! busy.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use bytes::Bytes;
use http::{Method, StatusCode, header};
use http_body_util::{BodyExt, Limited};
use kube::client::Body;
use serde_json::Value;

use super::Connection;
use super::credentials::Credentials;
use crate::text::shortened;

/// The maximum number of times that a request is sent if the server keeps answering that it is
/// busy.
const ATTEMPTS: u32 = 8;
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const MAX_RESPONSE: usize = 512 << 20;

#[derive(Clone)]
pub struct Api {
    client: kube::Client,
    credentials: Arc<Credentials>,
    pub url: String,
    /// The name of the kubeconfig context in use. `None` if Foghorn uses its Pod's service account.
    pub context: Option<String>,
    timeout: Duration,
}

/// The error of a failed request to the API server.
#[derive(Debug)]
pub struct ApiError {
    /// The HTTP status, or `None` if the failure was not an error response, such as a timeout.
    pub status: Option<StatusCode>,
    message: String,
    /// The `Status` object in the response body, or null if there was none.
    pub body: Value,
}

impl ApiError {
    pub fn other(message: impl fmt::Display) -> Self {
        Self { status: None, message: message.to_string(), body: Value::Null }
    }

    pub fn is(&self, status: StatusCode) -> bool {
        self.status == Some(status)
    }

    fn refused(status: StatusCode, body: &[u8]) -> Self {
        let parsed: Value = serde_json::from_slice(body).unwrap_or_default();
        let text =
            parsed["message"].as_str().map_or_else(|| String::from_utf8_lossy(body), Into::into);
        Self {
            status: Some(status),
            message: format!("{status}: {}", shortened(text.trim(), 400)),
            body: parsed,
        }
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ApiError {}

fn unanswered(error: impl std::error::Error + Send + Sync + 'static) -> ApiError {
    ApiError::other(anyhow::Error::from(error).root_cause())
}

/// Rewrites an error from building the client into a message for the user. The PEM parser's own
/// message is dropped, because it can include a line of a private key.
fn explain_client_error(error: kube::Error) -> anyhow::Error {
    // The TLS library has no typed errors for these two causes, so match on the debug text.
    let details = format!("{error:?}");
    if details.contains("InvalidIdentityPem") {
        return anyhow::anyhow!("the client certificate or its key is not valid PEM");
    } else if !details.contains("UnsupportedCertVersion") {
        return error.into();
    }
    anyhow::anyhow!(
        "the client certificate is X.509 v1, as MicroK8s issues it, and Foghorn supports only v3; \
         log in with a token from `kubectl create token`, or run `kubectl proxy` and name its \
         address as the server"
    )
}

/// Percent-encodes text for use as one segment of a URL path or one value in a query.
pub fn encoded(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, &crate::text::URL_RESERVED).to_string()
}

impl Api {
    pub async fn connect(connection: &Connection) -> Result<Self> {
        let ((mut config, context), timeout) = (connection.config()?, connection.timeout());
        // Turn off the kube crate's retries. `send` does its own retries, which honour
        // `Retry-After`.
        config.default_retry = false;
        config.headers.push((
            header::USER_AGENT,
            header::HeaderValue::from_static(concat!("foghorn/", env!("CARGO_PKG_VERSION"))),
        ));
        // On loopback, compressing responses costs the server more time than it saves in transfer.
        config.disable_compression |=
            matches!(config.cluster_url.host(), Some("127.0.0.1" | "localhost" | "[::1]"));
        let url = config.cluster_url.to_string().trim_end_matches('/').to_owned();
        let unusable = || format!("cannot use the credentials for {url}");
        let credentials = Credentials::take_from(&mut config.auth_info, timeout).await;
        let credentials = credentials.with_context(unusable)?.into();
        let client =
            kube::Client::try_from(config).map_err(explain_client_error).with_context(unusable)?;
        Ok(Self { client, credentials, url, context, timeout })
    }

    /// Sends a request with the credentials, and returns as soon as the response headers arrive.
    async fn forward(
        &self,
        mut request: http::Request<Body>,
    ) -> Result<http::Response<Body>, ApiError> {
        let login = self.credentials.header().await;
        if let Some(login) = login.map_err(|error| ApiError::other(format!("{error:#}")))? {
            request.headers_mut().insert(header::AUTHORIZATION, login);
        }
        self.client.send(request).await.map_err(unanswered)
    }

    /// Returns a client for `kube::runtime::watcher` that starts at most one watch request per
    /// `pause`. Without this limit, the watcher would reconnect in a tight loop if watches kept
    /// ending.
    pub fn for_watching(&self, pause: Duration) -> kube::Client {
        let mut turns = tokio::time::interval(pause);
        turns.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let (api, turns) = (self.clone(), Arc::new(tokio::sync::Mutex::new(turns)));
        let service = tower::service_fn(move |request: http::Request<Body>| {
            let (api, turns) = (api.clone(), turns.clone());
            async move {
                if request.uri().query().is_some_and(|query| query.contains("watch=true")) {
                    turns.lock().await.tick().await;
                }
                let response = tokio::time::timeout(api.timeout, api.forward(request)).await;
                response.map_err(|_| api.timed_out())?
            }
        });
        kube::Client::new(service, "default")
    }

    fn timed_out(&self) -> ApiError {
        ApiError::other(format!("no answer within {} s", self.timeout.as_secs()))
    }

    /// Builds and sends a request once. Returns when the headers arrive, without reading the body.
    async fn open(
        &self,
        method: Method,
        path: &str,
        body: Option<(&str, &Value)>,
    ) -> Result<http::Response<Body>, ApiError> {
        let mut request = http::Request::builder()
            .method(method)
            .uri(path)
            .header(header::ACCEPT, "application/json, */*");
        if let Some((media_type, _)) = body {
            request = request.header(header::CONTENT_TYPE, media_type);
        }
        let request = request
            .body(body.map_or_else(Body::empty, |(_, json)| json.to_string().into_bytes().into()));
        self.forward(request.map_err(ApiError::other)?).await
    }

    pub async fn send(
        &self,
        method: Method,
        path: &str,
        body: Option<(&str, &Value)>,
    ) -> Result<Bytes, ApiError> {
        let mut attempt = 1;
        loop {
            let exchange = async {
                let (head, body) = self.open(method.clone(), path, body).await?.into_parts();
                Ok((
                    head,
                    Limited::new(body, MAX_RESPONSE)
                        .collect()
                        .await
                        .map_err(ApiError::other)?
                        .to_bytes(),
                ))
            };
            let (head, bytes) = tokio::time::timeout(self.timeout, exchange)
                .await
                .map_err(|_| self.timed_out())??;
            if head.status.is_success() {
                return Ok(bytes);
            }
            let retry_after = head
                .headers
                .get(header::RETRY_AFTER)
                .and_then(|value| value.to_str().ok()?.parse().ok())
                .map(Duration::from_secs);
            let is_busy = head.status == StatusCode::TOO_MANY_REQUESTS
                || (head.status.is_server_error() && retry_after.is_some());
            if !is_busy || attempt == ATTEMPTS {
                return Err(ApiError::refused(head.status, &bytes));
            }
            tokio::time::sleep(
                retry_after.unwrap_or(Duration::from_millis(100 << attempt)).min(LONGEST_WAIT),
            )
            .await;
            attempt += 1;
        }
    }

    pub async fn get(&self, path: &str) -> Result<Bytes, ApiError> {
        self.send(Method::GET, path, None).await
    }

    pub async fn get_json(&self, path: &str) -> Result<Value, ApiError> {
        serde_json::from_slice(&self.get(path).await?)
            .map_err(|error| ApiError::other(format!("the answer is not JSON: {error}")))
    }
}
