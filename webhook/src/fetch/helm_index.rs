//! Reads the `index.yaml` of a Helm chart repository, and downloads the charts that it lists.
//!
//! The format is defined in <https://github.com/helm/helm/blob/main/pkg/repo/v1/index.go>.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use reqwest::Url;

use super::Published;
use super::http::parse_url;
use super::web::Web;
use crate::syntax::{Json, first_document};
use crate::text::sha256;

/// The published versions of each chart in a repository, by chart name.
pub type Index = HashMap<String, Vec<Published>>;

/// Resolves a path relative to the repository's URL. The URL's query string is kept, because it may
/// contain an access token.
fn resolve_url(repository: &str, path: &str) -> Result<Url> {
    if path.contains("://") {
        return parse_url(path);
    }
    let mut base = parse_url(repository)?;
    base.set_path(&format!("{}/", base.path().trim_end_matches('/')));
    let mut url = base.join(path).context("the index has a URL that is not valid")?;
    if url.origin() == base.origin() && base.query().is_some() {
        url.set_query(base.query());
    }
    Ok(url)
}

pub fn read(web: &Web, repository: &str) -> Result<Index> {
    let bytes = web.get(&resolve_url(repository, "index.yaml")?, repository)?;
    let text = String::from_utf8_lossy(&bytes);
    let index = first_document(&text);
    ensure!(index.get("entries").is_map(), "its index.yaml is not the index of a chart repository");
    let published = |entry: &Json| Published {
        version: entry.get("version").scalar().unwrap_or_default().into(),
        kube_version: entry.text("kubeVersion").into(),
        url: entry.at("/urls/0").as_str().unwrap_or_default().into(),
        digest: entry.text("digest").trim_start_matches("sha256:").to_lowercase(),
    };
    let charts = index.get("entries").fields().iter();
    Ok(charts
        .map(|(name, versions)| {
            (name.to_string(), versions.items().iter().map(published).collect())
        })
        .collect())
}

/// Downloads a chart's archive, and verifies it against the digest in the index if there is one.
pub fn download(web: &Web, repository: &str, chart: &Published) -> Result<Vec<u8>> {
    let bytes = web.get(&resolve_url(repository, &chart.url)?, repository)?;
    ensure!(
        chart.digest.is_empty() || chart.digest == sha256(&bytes),
        "it does not match its digest in the repository's index"
    );
    Ok(bytes)
}
