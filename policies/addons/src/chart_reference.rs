//! Parses the text with which a deployment tool names a chart.

use crate::version::Version;

/// A reference such as `jetstack/cert-manager`, `oci://quay.io/jetstack/charts/cert-manager:v1.15.3`
/// or `https://charts.jetstack.io/charts/cert-manager-v1.15.3.tgz`.
pub struct ChartReference<'a> {
    /// The text before the last slash.
    pub folder: &'a str,
    pub name: &'a str,
    /// The version in the name of an archive, or the tag or digest in a registry.
    pub version: Option<&'a str>,
}

impl<'a> ChartReference<'a> {
    pub fn parse(text: &'a str) -> Self {
        let is_url = text.contains("://");
        let text = if is_url {
            text.split('?').next().unwrap_or(text).trim_end_matches('/')
        } else {
            text
        };
        let (folder, last) = text.rsplit_once('/').unwrap_or(("", text));
        let versioned = match last.strip_suffix(".tgz") {
            Some(stem) if is_url => Some(split_archive_name(stem)),
            _ if folder.starts_with("oci://") => last.split_once([':', '@']),
            _ => None,
        };
        let name = versioned.map_or(last, |(name, _)| name);
        Self { folder, name, version: versioned.map(|(_, version)| version) }
    }
}

/// The chart and the version in `cert-manager-v1.15.3`. The version may be a variable, or empty.
fn split_archive_name(stem: &str) -> (&str, &str) {
    let is_version = |text: &str| {
        Version::parse(text).is_some() || text.trim_start_matches('v').starts_with(['$', '{'])
    };
    let mut splits = stem.match_indices('-').map(|(at, _)| (&stem[..at], &stem[at + 1..]));
    let (name, version) = splits.find(|(_, rest)| is_version(rest)).unwrap_or((stem, ""));
    // Strimzi and Antrea add these words to the archives among their release assets.
    let bare = ["-helm-3-chart", "-chart"].iter().find_map(|words| name.strip_suffix(words));
    (bare.unwrap_or(name), version)
}
