//! The routes that the API server calls.

use std::net::SocketAddr;
use std::path::Path as FilePath;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Path, Request, State};
use axum::http::{HeaderValue, StatusCode, Version, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use http_body_util::{BodyExt, LengthLimitError, Limited};

use super::state::Snapshot;
use super::{Server, off_thread_if};
use crate::admission::{self, Answer, Context};
use crate::judge::Judge;
use crate::text::{printable, shell_quoted, shortened};

/// Two objects of 3 MiB, and the envelope.
const MAX_BODY: usize = 8 << 20;
/// A body larger than this takes long enough to parse that other requests should not wait for it.
const HEAVY: usize = 64 << 10;
/// The API server's default `timeout`, and its greatest.
const TIMEOUTS: [Duration; 2] = [Duration::from_secs(10), Duration::from_secs(30)];

/// Why a request gets no review back.
type Refusal = (StatusCode, String);

pub fn routes(server: Arc<Server>) -> Router {
    let configured = async |State(server): State<Arc<Server>>, request: Request| {
        respond(&server, None, request).await
    };
    let named =
        async |State(server): State<Arc<Server>>, Path(release): Path<String>, request: Request| {
            respond(&server, Some(&release), request).await
        };
    Router::new()
        .route("/validate", post(configured))
        .route("/validate/{release}", post(named))
        .fallback(async || {
            (StatusCode::NOT_FOUND, "POST an AdmissionReview to /validate or /validate/RELEASE\n")
        })
        .with_state(server)
}

async fn respond(server: &Server, release: Option<&str>, request: Request) -> Response {
    let is_http1 = request.version() < Version::HTTP_2;
    let mut response = match review(server, release, request).await {
        Ok(json) => ([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], json)
            .into_response(),
        Err((status, cause)) => {
            (status, format!("{}\n", printable(&shortened(&cause, 500)))).into_response()
        }
    };
    if is_http1 && !server.is_serving() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

/// How long a review may take. The API server rounds its `timeout` up to whole seconds.
fn time_allowed(query: Option<&str>) -> Duration {
    let seconds = query.and_then(|query| {
        query
            .split('&')
            .find_map(|pair| pair.strip_prefix("timeout=")?.strip_suffix('s')?.parse().ok())
    });
    let timeout = seconds.map_or(TIMEOUTS[0], Duration::from_secs).min(TIMEOUTS[1]);
    timeout.saturating_sub(Duration::from_millis(1100)).max(Duration::from_millis(500))
}

async fn read_body(body: Body, deadline: Instant) -> Result<Bytes, Refusal> {
    let too_large = || {
        (
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the body is larger than the review limit of {} MiB", MAX_BODY >> 20),
        )
    };
    if body.size_hint().lower() > MAX_BODY as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout_at(deadline.into(), Limited::new(body, MAX_BODY).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => {
            Err((StatusCode::BAD_REQUEST, format!("the body cannot be read: {error}")))
        }
        Err(_) => Err((StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time".into())),
    }
}

fn judge_for(server: &Server, snapshot: &Snapshot, release: &str) -> Result<Judge, String> {
    let spec = release.parse()?;
    let target = snapshot
        .setup
        .target(&spec, None, server.situation())
        .map_err(|error| error.to_string())?;
    Ok(snapshot.setup.judge_of(vec![target]))
}

async fn review(
    server: &Server,
    release: Option<&str>,
    request: Request,
) -> Result<Vec<u8>, Refusal> {
    let deadline = Instant::now() + time_allowed(request.uri().query());
    let body = read_body(request.into_body(), deadline).await?;
    let snapshot = server.snapshot();
    let named = release
        .map(|release| judge_for(server, &snapshot, release))
        .transpose()
        .map_err(|cause| (StatusCode::BAD_REQUEST, cause))?;
    let heavy = body.len() > HEAVY;
    let request = off_thread_if(heavy, || admission::Request::parse(&body)).map_err(|cause| {
        (StatusCode::BAD_REQUEST, format!("the body is not an AdmissionReview: {cause}"))
    })?;
    let context = Context {
        setup: &snapshot.setup,
        judge: named.as_ref().unwrap_or(&snapshot.judge),
        lanes: &snapshot.lanes,
        deadline,
    };
    let answer = admission::decide(&request, context, heavy).await;
    log(&request, &answer);
    Ok(answer.to_json(request.uid()))
}

/// Names the request and the rules. Messages can quote an object, so they stay out of the log.
fn log(request: &admission::Request, answer: &Answer) {
    let (uid, kind, namespace) = (request.uid(), request.kind(), request.namespace());
    if !answer.failures.is_empty() {
        tracing::warn!(
            uid,
            kind,
            namespace,
            policies = answer.failed_policies.join(","),
            allowed = answer.is_allowed(),
            "not fully checked"
        );
    }
    if !answer.items.is_empty() {
        tracing::info!(
            uid,
            kind,
            namespace,
            rules = answer.rules(),
            allowed = answer.is_allowed(),
            "findings"
        );
    }
}

/// A command that gets a warning out of a server with the default policies.
pub fn example(mut address: SocketAddr, certificate: &FilePath) -> String {
    if address.ip().is_unspecified() {
        address.set_ip([127, 0, 0, 1].into());
    }
    let review = serde_json::json!({
        "apiVersion": "admission.k8s.io/v1",
        "kind": "AdmissionReview",
        "request": {
            "uid": "example",
            "operation": "CREATE",
            "object": {"apiVersion": "kubeproxy.config.k8s.io/v1alpha1", "kind": "KubeProxyConfiguration", "mode": "ipvs"},
        },
    });
    let certificate = shell_quoted(&certificate.display().to_string());
    format!(
        "curl -sS --cacert {certificate} https://{address}/validate -H 'Content-Type: application/json' -d '{review}'"
    )
}
