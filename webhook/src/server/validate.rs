//! The routes that the API server calls.

use std::net::SocketAddr;
use std::path::Path as FilePath;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderValue, StatusCode, Version, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;

use super::body::{self, MAX_BODY, Received, SMALL};
use super::metrics::Outcome;
use super::snapshot::Snapshot;
use super::{Server, review_log};
use crate::admission::{self, Context, ParsePermit};
use crate::judge::Judge;
use crate::text::{printable, shell_quoted, shortened};

/// The API server's default and maximum webhook timeouts.
const TIMEOUTS: [Duration; 2] = [Duration::from_secs(10), Duration::from_secs(30)];

/// The HTTP status and message for a request that does not get an AdmissionReview back.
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
    let (is_http1, arrived) = (request.version() < Version::HTTP_2, Instant::now());
    let reviewed = review(server, release, request, arrived).await;
    server.metrics.answered(
        reviewed.as_ref().map_or(Outcome::Invalid, |(outcome, _)| *outcome),
        arrived.elapsed(),
    );
    let mut response = match reviewed {
        Ok((_, json)) => {
            ([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], json)
                .into_response()
        }
        Err((status, cause)) => {
            (status, format!("{}\n", printable(&shortened(&cause, 500)))).into_response()
        }
    };
    if is_http1 && !server.is_serving() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

/// Returns how long a review may take. It leaves a margin, because the API server rounds its
/// `timeout` parameter up to whole seconds.
fn time_allowed(query: Option<&str>) -> Duration {
    let seconds = query.and_then(|query| {
        query
            .split('&')
            .find_map(|pair| pair.strip_prefix("timeout=")?.strip_suffix('s')?.parse().ok())
    });
    let timeout = seconds.map_or(TIMEOUTS[0], Duration::from_secs).min(TIMEOUTS[1]);
    timeout.saturating_sub(Duration::from_millis(1100)).max(Duration::from_millis(500))
}

fn judge_for(snapshot: &Snapshot, release: &str) -> Result<Judge, String> {
    let target = snapshot
        .setup
        .target(&release.parse()?, None, snapshot.target_context())
        .map_err(|error| error.to_string())?;
    Ok(snapshot.setup.judge_of(vec![target]))
}

async fn review(
    server: &Server,
    release: Option<&str>,
    request: Request,
    arrived: Instant,
) -> Result<(Outcome, Vec<u8>), Refusal> {
    let deadline = arrived + time_allowed(request.uri().query());
    let received = body::receive(request.into_body(), deadline).await;
    let snapshot = server.snapshot();
    let named = release
        .map(|release| judge_for(&snapshot, release))
        .transpose()
        .map_err(|cause| (StatusCode::BAD_REQUEST, cause))?;
    let context = Context {
        setup: &snapshot.setup,
        judge: named.as_ref().unwrap_or(&snapshot.judge),
        baseline: &snapshot.baseline,
        lanes: &snapshot.lanes,
        deadline,
        namespaces: &|name| server.labels.namespace(name),
    };
    let labelled = |request: &admission::Request| {
        named.is_none().then(|| server.labels.judge(request.namespace(), &snapshot)).flatten()
    };
    let shed = |envelope: &[u8]| {
        let request = admission::Request::parse(envelope).map_err(|_| {
            review_log::shed(None);
            (StatusCode::SERVICE_UNAVAILABLE, "Foghorn is overloaded".into())
        })?;
        let labelled = labelled(&request);
        let context = Context { judge: labelled.as_ref().unwrap_or(context.judge), ..context };
        let answer = context.overloaded(&request);
        review_log::shed(Some((&request, &answer)));
        Ok((Outcome::Shed, answer.to_json(request.uid())))
    };
    let (body, _share) = match received {
        Received::Whole(body, share) => (body, share),
        Received::Shed(envelope) => return shed(&envelope),
        Received::TooLarge => {
            return Err((
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("the body is larger than the review limit of {} MiB", MAX_BODY >> 20),
            ));
        }
        Received::Broken(error) => {
            return Err((StatusCode::BAD_REQUEST, format!("the body cannot be read: {error}")));
        }
        Received::Late => {
            return Err((StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time".into()));
        }
    };
    let Some(permit) = ParsePermit::wait(body.len() > SMALL, deadline).await else {
        return shed(&body::envelope(&body));
    };
    let request = permit.run(|| admission::Request::parse(&body)).map_err(|cause| {
        (StatusCode::BAD_REQUEST, format!("the body is not an AdmissionReview: {cause}"))
    })?;
    let labelled = labelled(&request);
    let context = Context { judge: labelled.as_ref().unwrap_or(context.judge), ..context };
    if let Some(name) =
        request.containing_namespace().filter(|_| snapshot.setup.set.reads_namespaces)
    {
        server.labels.look_up_if_new(name).await;
    }
    let mut answer = admission::decide(&request, context, permit).await;
    answer.notices.extend(server.labels.complaints(&request));
    review_log::answered(&request, &answer);
    server.events.iter().for_each(|events| events.record(&request, &answer));
    server.metrics.found(&answer, &context.judge.targets, &snapshot);
    let outcome = match (answer.is_allowed(), answer.warns()) {
        (false, _) => Outcome::Denied,
        (true, true) => Outcome::Warned,
        (true, false) => Outcome::Allowed,
    };
    Ok((outcome, answer.to_json(request.uid())))
}

/// Returns a curl command that gets a warning from a server with the default policies.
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
