//! The routes of the plain HTTP port: health probes, metrics and `/policies`.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};

use super::Server;
use crate::assess::Assumed;

pub fn routes(server: Arc<Server>) -> Router {
    Router::new()
        .route("/livez", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(metrics))
        .route("/policies", get(policies))
        .with_state(server)
}

/// Fails only while draining. It need not wait for policies, because the ports open only after the
/// first policy set has loaded.
async fn ready(State(server): State<Arc<Server>>) -> (StatusCode, &'static str) {
    if server.is_serving() {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "draining\n")
    }
}

async fn metrics(State(server): State<Arc<Server>>) -> Result<impl IntoResponse, StatusCode> {
    let text = scrape(&server).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok((
        [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
        text,
    ))
}

async fn policies(State(server): State<Arc<Server>>) -> Json<Value> {
    let snapshot = server.snapshot();
    let policies = snapshot.setup.set.policies.iter().map(|policy| {
        json!({
            "name": policy.name(),
            "version": policy.manifest.version,
            "source": policy.origin,
            "digest": policy.digest,
            "knows": policy.manifest.knows.map(|release| release.to_string()),
            "asOf": policy.manifest.as_of.map(|day| day.to_string()),
            "rules": policy.rules().map(|rule| &*rule.id).collect::<Value>(),
        })
    });
    let targets = snapshot.judge.targets.iter().map(|target| json!({"release": target.to_string(), "mode": target.mode, "features": *target.features}));
    Json(json!({
        "generation": snapshot.generation,
        "knows": snapshot.setup.set.knows().map(|release| release.to_string()),
        "asOf": snapshot.setup.set.as_of().map(|day| day.to_string()),
        "notices": snapshot.setup.set.notices,
        "reloadError": server.reload_error(),
        "brokenSources": snapshot.setup.set.broken,
        "registryErrors": server.pulled.errors(),
        "cluster": snapshot.cluster.as_ref().map(|cluster| cluster.version.release.to_string()),
        "upgrade": Assumed::of(&snapshot.judge, &Default::default()),
        "idleRules": snapshot.idle_rules(),
        "targets": targets.collect::<Value>(),
        "policies": policies.collect::<Value>(),
    }))
}

fn scrape(server: &Server) -> Result<String, std::fmt::Error> {
    let set = &server.snapshot().setup.set;
    let mut broken = server.pulled.errors();
    broken.extend(set.broken.iter().map(|source| (source.source.clone(), String::new())));
    let values = [
        server.tls.expiry().unwrap_or_default(),
        set.policies.len() as i64,
        broken.len() as i64,
        server.reload_error().is_none().into(),
    ];
    server.metrics.text(values)
}
