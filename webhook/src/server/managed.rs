//! Keeps a serving certificate in a Secret that all replicas share. There is no leader: each
//! replica does whatever is due, and the API server's optimistic locking settles any race.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use http::{Method, StatusCode};
use serde_json::{Value, json};

use super::Server;
use super::authority::Material;
use super::options::RETRY;
use crate::cluster::{Api, ApiError};

struct Keeper {
    server: Arc<Server>,
    api: Api,
    namespace: String,
    name: String,
    life: Duration,
}

/// Pairs each key of the Secret with the field that it stores.
fn entries(material: &mut Material) -> [(&'static str, &mut String); 7] {
    [
        ("tls.crt", &mut material.serving.certificate),
        ("tls.key", &mut material.serving.key),
        ("ca.crt", &mut material.signer.certificate),
        ("ca.key", &mut material.signer.key),
        ("next-ca.crt", &mut material.successor.certificate),
        ("next-ca.key", &mut material.successor.key),
        ("previous-ca.crt", &mut material.retired),
    ]
}

fn decoded(value: &Value) -> String {
    BASE64_STANDARD
        .decode(value.as_str().unwrap_or_default())
        .ok()
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .unwrap_or_default()
}

fn unless_missing(outcome: Result<Value, ApiError>) -> Result<Option<Value>, ApiError> {
    match outcome {
        Err(error) if error.is(StatusCode::NOT_FOUND) => Ok(None),
        other => other.map(Some),
    }
}

impl Keeper {
    /// Brings the Secret up to date, and returns its content.
    async fn keep_secret(&self, trusted: &[String]) -> Result<Material> {
        let (secrets, name) = (
            format!("/api/v1/namespaces/{}/secrets", self.namespace),
            format!("{}-tls", self.name),
        );
        let path = format!("{secrets}/{name}");
        let stored =
            unless_missing(self.api.get_json(&path).await).context("cannot read the Secret")?;
        let (method, path) =
            if stored.is_some() { (Method::PUT, path) } else { (Method::POST, secrets) };
        let mut secret = stored.unwrap_or_else(|| json!({"metadata": {"name": name}}));
        let mut material = Material::default();
        entries(&mut material)
            .into_iter()
            .for_each(|(key, text)| *text = decoded(&secret["data"][key]));
        let before = material.clone();
        let host = format!("{}.{}.svc", self.name, self.namespace);
        material.advance(&host, self.life.try_into()?, |authority| {
            trusted.iter().all(|bundle| bundle.contains(authority))
        })?;
        if material != before {
            let filled = entries(&mut material).into_iter().filter(|(_, text)| !text.is_empty());
            secret["data"] =
                filled.map(|(key, text)| (key, BASE64_STANDARD.encode(text))).collect();
            self.api
                .send(method, &path, Some(("application/json", &secret)))
                .await
                .context("cannot write the Secret")?;
        }
        Ok(material)
    }

    /// Updates the Secret, the webhook's `caBundle` and the served certificate. Returns whether the
    /// webhook is registered.
    async fn reconcile(&self) -> Result<bool> {
        let path = format!(
            "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/{}",
            self.name
        );
        // The configuration is read before the Secret and patched at that same version, so that an
        // older bundle never replaces a newer one.
        let registration = unless_missing(self.api.get_json(&path).await)
            .context("cannot read the webhook configuration")?
            .unwrap_or_default();
        let webhooks = registration["webhooks"].as_array().map_or(&[][..], Vec::as_slice);
        let trusted: Vec<_> =
            webhooks.iter().map(|webhook| decoded(&webhook["clientConfig"]["caBundle"])).collect();
        let material = self.keep_secret(&trusted).await?;
        let bundle = material.bundle();
        if trusted.iter().any(|old| *old != bundle) {
            let client = json!({"caBundle": BASE64_STANDARD.encode(&bundle)});
            let webhooks: Value = webhooks
                .iter()
                .map(|webhook| json!({"name": webhook["name"], "clientConfig": client}))
                .collect();
            let patch = json!({"metadata": {"resourceVersion": registration["metadata"]["resourceVersion"]}, "webhooks": webhooks});
            self.api
                .send(
                    Method::PATCH,
                    &path,
                    Some(("application/strategic-merge-patch+json", &patch)),
                )
                .await
                .context("cannot set the caBundle")?;
        }
        self.server
            .tls
            .serve(material.serving.certificate.as_bytes(), material.serving.key.as_bytes())?;
        Ok(!webhooks.is_empty())
    }

    /// Calls [`Self::reconcile`], and returns None on failure. Losing a race to another replica is
    /// not logged.
    async fn attempt(&self) -> Option<bool> {
        let lost_race = |error: &anyhow::Error| {
            error.downcast_ref().is_some_and(|error: &ApiError| error.is(StatusCode::CONFLICT))
        };
        let outcome = self.reconcile().await;
        if let Some(error) = outcome.as_ref().err().filter(|error| !lost_race(error)) {
            tracing::warn!(error = format!("{error:#}"), "cannot keep the certificate current");
        }
        outcome.ok()
    }
}

/// Waits until there is a certificate to serve, and starts the task that keeps it current.
pub async fn start(server: &Arc<Server>, api: &Api) {
    let Some((namespace, name)) = server.options.tls.manage_certificate.clone() else { return };
    let life = Duration::from_secs(server.options.tls.certificate_seconds.into());
    let keeper = Keeper { server: server.clone(), api: api.clone(), namespace, name, life };
    while keeper.attempt().await.is_none() {
        tokio::time::sleep(RETRY).await;
    }
    let period = server.options.poll().min(life / 12);
    tokio::spawn(async move {
        // Helm registers the webhook after it creates the Deployment, so retry quickly at first.
        let mut wait = RETRY;
        loop {
            tokio::time::sleep(wait).await;
            wait =
                if keeper.attempt().await == Some(true) { period } else { (wait * 2).min(period) };
        }
    });
}
