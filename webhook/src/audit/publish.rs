//! Publishes an audit as OpenReports objects in the cluster.

use std::collections::HashSet;

use anyhow::{Context, Result};
use http::{Method, StatusCode};
use serde_json::Value;

use crate::assess::Report;
use crate::cluster::{Api, ApiError, Pages, encoded};
use crate::report::openreports;

fn collection(kind: &str, namespace: Option<&str>) -> String {
    let scope = namespace
        .map(|namespace| format!("/namespaces/{}", encoded(namespace)))
        .unwrap_or_default();
    format!("/apis/{}{scope}/{}s", openreports::API_VERSION, kind.to_lowercase())
}

fn path(kind: &str, object: &Value) -> Option<String> {
    Some(format!(
        "{}/{}",
        collection(kind, object["metadata"]["namespace"].as_str()),
        encoded(object["metadata"]["name"].as_str()?)
    ))
}

/// When to publish.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum When {
    /// Always, and report a problem if the cluster lacks the OpenReports definitions
    Always,
    /// Only if the cluster has them
    IfInstalled,
}

/// Creates or updates an object with a forced server-side apply, as the field manager `foghorn`.
pub(super) async fn apply(api: &Api, path: &str, object: &Value) -> Result<(), ApiError> {
    let (path, body) = (
        format!("{path}?fieldManager=foghorn&force=true"),
        ("application/apply-patch+yaml", object),
    );
    api.send(Method::PATCH, &path, Some(body)).await.map(drop)
}

/// Applies the report's objects, and then deletes Foghorn's other report objects. An incomplete
/// audit deletes nothing, because it may have missed the findings in those objects.
pub async fn publish(
    api: &Api,
    report: &mut Report,
    namespace: Option<&str>,
    when: When,
) -> Result<()> {
    match api.get(&format!("/apis/{}", openreports::API_VERSION)).await {
        Err(error) if error.is(StatusCode::NOT_FOUND) && when == When::IfInstalled => return Ok(()),
        found => found.context("cannot publish: the OpenReports CustomResourceDefinitions (openreports.io) are not installed")?,
    };
    let mut written = HashSet::new();
    for object in openreports::objects(report, namespace) {
        let path = path(object["kind"].as_str().unwrap_or_default(), &object)
            .context("a report has no name")?;
        if let Err(error) = apply(api, &path, &object).await {
            report.tally.problem(None, &format!("cannot publish {path}: {error}"));
        }
        written.insert(path);
    }
    if !report.is_complete() {
        return Ok(());
    }
    for kind in ["Report", "ClusterReport"]
        .into_iter()
        .filter(|kind| *kind == "Report" || namespace.is_none())
    {
        let list_path = format!(
            "{}?labelSelector={}",
            collection(kind, namespace),
            encoded(&format!("{}=foghorn", openreports::MANAGED_BY))
        );
        let existing = Pages::new(api, &list_path)
            .collect(|object| path(kind, object))
            .await
            .context("cannot list the published reports")?;
        for stale in existing.iter().filter(|path| !written.contains(*path)) {
            match api.send(Method::DELETE, stale, None).await {
                Err(error) if !error.is(StatusCode::NOT_FOUND) => {
                    report.tally.problem(None, &format!("cannot prune {stale}: {error}"))
                }
                _ => {}
            }
        }
    }
    Ok(())
}
