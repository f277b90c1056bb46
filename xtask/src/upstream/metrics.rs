//! Reads metrics from `documentation-list.yaml` and from a running component.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::yaml;
use crate::release::Release;

/// Prefixes of metrics that are skipped, because they are not versioned with Kubernetes.
const LEFT_OUT: [&str; 2] = ["cloudprovider_", "etcd_version_info"];

/// Metrics by their full name.
pub type Metrics = BTreeMap<String, Metric>;

#[derive(Clone, PartialEq)]
pub struct Metric {
    /// `counter`, `gauge`, `histogram` or `summary`. None for a custom collector, which has no type.
    pub kind: Option<&'static str>,
    /// `ALPHA`, `BETA` or `STABLE`.
    pub stability: String,
    pub deprecated: Option<Release>,
    pub labels: BTreeSet<String>,
}

pub fn parse(text: &str) -> Result<Metrics> {
    let mut metrics = Metrics::new();
    for item in yaml::list(text)? {
        let prefixes = ["namespace", "subsystem"].into_iter().filter_map(|key| item[key].as_str());
        let parts = prefixes.chain([yaml::text(&item, "name")?]).filter(|part| !part.is_empty());
        let name = Vec::from_iter(parts).join("_");
        if LEFT_OUT.iter().any(|prefix| name.starts_with(prefix)) {
            continue;
        }
        let kind = yaml::text(&item, "type")?.to_lowercase();
        let kinds = ["counter", "gauge", "histogram", "summary"];
        let metric = metrics.entry(name).or_insert(Metric {
            kind: kinds.into_iter().find(|known| kind.ends_with(known)),
            stability: item["stabilityLevel"].as_str().unwrap_or("ALPHA").into(),
            deprecated: item["deprecatedVersion"].as_str().map(Release::of_version).transpose()?,
            labels: BTreeSet::new(),
        });
        // Two components can define the same metric, so merge their labels.
        let labels = item["labels"].as_array().into_iter().flatten();
        metric.labels.extend(labels.filter_map(|label| label.as_str()).map(String::from));
    }
    Ok(metrics)
}

/// A metric as a running component's `/metrics` shows it.
#[derive(Debug, PartialEq)]
pub struct Exported {
    pub deprecated: Option<Release>,
    pub labels: BTreeSet<String>,
}

/// Reads Prometheus's text format, in which a metric's samples follow its `# HELP` line.
pub fn exported(text: &str) -> BTreeMap<String, Exported> {
    let metric = |block: &str| {
        let (name, help) = block.lines().next()?.split_once(' ')?;
        let since =
            help.split_once("(Deprecated since ").and_then(|(_, rest)| rest.split_once(')'));
        let deprecated = since.and_then(|(version, _)| Release::of_version(version).ok());
        // The last sample of a histogram or summary is its count, which has no `le` or `quantile`.
        let sample = block.lines().skip(1).filter(|line| line.starts_with(name)).last()?;
        let pairs = sample.split_once('{').map_or("", |(_, pairs)| pairs);
        let pairs = pairs.replace(r"\\", "").replace(r#"\""#, "");
        let names = pairs.split('"').step_by(2).filter_map(|name| name.strip_suffix('='));
        let labels = names.map(|name| name.trim_start_matches(',').into()).collect();
        Some((name.into(), Exported { deprecated, labels }))
    };
    format!("\n{text}").split("\n# HELP ").filter_map(metric).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_component_shows_labels_and_deprecations() {
        let text = r#"# HELP boats [STABLE] (Deprecated since 1.40.0) Boats.
# TYPE boats gauge
boats 2
# HELP knots [ALPHA] Speed.
# TYPE knots histogram
knots_bucket{boat="a",port="",le="1"} 1
knots_count{boat="say \"x\",y=\\",port=""} 1
# HELP unused [ALPHA] No sample.
"#;
        let boats = Exported { deprecated: Some(Release(40)), labels: BTreeSet::new() };
        let knots = Exported { deprecated: None, labels: ["boat".into(), "port".into()].into() };
        assert_eq!(exported(text), [("boats".into(), boats), ("knots".into(), knots)].into());
    }
}
