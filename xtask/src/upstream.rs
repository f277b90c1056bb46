//! Reads upstream's files and binaries for a release. Nothing here changes a table.

pub mod binaries;
pub mod changelog;
pub mod features;
pub mod markers;
pub mod metrics;
pub mod openapi;
#[path = "../../tests/oracle/components/binaries.rs"]
pub mod probes;
pub mod schedule;
mod server;
mod yaml;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use self::binaries::Binaries;
use self::changelog::Changelog;
use self::features::Gates;
use self::markers::Markers;
use self::metrics::Metrics;
use self::openapi::OpenApi;
use self::schedule::Schedule;
use crate::release::Release;

/// An `apiVersion` and a kind.
pub type Kind = (String, String);

#[derive(Args)]
#[command(next_help_heading = "Inputs, each optional")]
pub struct Inputs {
    /// A checkout of kubernetes/api at the release
    #[arg(long, value_name = "DIR")]
    api: Option<PathBuf>,
    /// The release's versioned_feature_list.yaml
    #[arg(long, value_name = "FILE")]
    features: Option<PathBuf>,
    /// The previous release's feature list, to find removed gates
    #[arg(long, value_name = "FILE", requires = "features")]
    previous_features: Option<PathBuf>,
    /// The release's swagger.json
    #[arg(long, value_name = "FILE")]
    openapi: Option<PathBuf>,
    /// The previous release's swagger.json, to find new and deprecated fields
    #[arg(long, value_name = "FILE", requires = "openapi")]
    previous_openapi: Option<PathBuf>,
    /// The release's list of metrics, documentation-list.yaml
    #[arg(long, value_name = "FILE", requires = "previous_metrics")]
    metrics: Option<PathBuf>,
    /// The previous release's list of metrics
    #[arg(long, value_name = "FILE", requires = "metrics")]
    previous_metrics: Option<PathBuf>,
    /// A folder with the release's components. With etcd and kubectl in it, an API server is started on loopback
    #[arg(long, value_name = "DIR")]
    binaries: Option<PathBuf>,
    /// The release's changelog, such as CHANGELOG-1.35.md, to list the regressions that its patches fix
    #[arg(long, value_name = "FILE")]
    changelog: Option<PathBuf>,
    /// The schedule.yaml of kubernetes/website, for the newest patch and the end of life
    #[arg(long, value_name = "FILE")]
    schedule: Option<PathBuf>,
}

pub struct Upstream {
    pub markers: Option<Markers>,
    pub features: Option<Gates>,
    pub previous_features: Option<Gates>,
    pub openapi: Option<OpenApi>,
    pub previous_openapi: Option<OpenApi>,
    pub metrics: Option<Metrics>,
    pub previous_metrics: Option<Metrics>,
    pub binaries: Option<Binaries>,
    pub changelog: Option<Changelog>,
    /// The inner value is None if the schedule does not list the release.
    pub schedule: Option<Option<Schedule>>,
}

impl Upstream {
    pub fn read(inputs: &Inputs, release: Release) -> Result<Self> {
        let before = Release(release.0.saturating_sub(1));
        Ok(Self {
            markers: inputs.api.as_deref().map(|dir| Markers::read(dir, release)).transpose()?,
            features: file(&inputs.features, |text| features::parse(text, release))?,
            previous_features: file(&inputs.previous_features, |text| {
                features::parse(text, before)
            })?,
            openapi: file(&inputs.openapi, OpenApi::parse)?,
            previous_openapi: file(&inputs.previous_openapi, OpenApi::parse)?,
            metrics: file(&inputs.metrics, metrics::parse)?,
            previous_metrics: file(&inputs.previous_metrics, metrics::parse)?,
            binaries: (inputs.binaries.as_deref().map(|dir| Binaries::ask(dir, release)))
                .transpose()?,
            changelog: file(&inputs.changelog, |text| changelog::parse(text, release))?,
            schedule: file(&inputs.schedule, |text| schedule::parse(text, release))?,
        })
    }

    /// Returns whether any input is about the release's patches.
    pub fn has_patches(&self) -> bool {
        self.changelog.is_some() || self.schedule.is_some()
    }

    /// Returns whether any input is about what the release itself adds or removes.
    pub fn has_contents(&self) -> bool {
        self.markers.is_some()
            || self.features.is_some()
            || self.openapi.is_some()
            || self.metrics.is_some()
            || self.binaries.is_some()
    }
}

fn file<T>(path: &Option<PathBuf>, parse: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
    let Some(path) = path else { return Ok(None) };
    let text = fs::read_to_string(path).map_err(Into::into);
    let parsed = text.and_then(|text| parse(text.trim_start_matches('\u{feff}')));
    parsed.map(Some).with_context(|| format!("cannot read {}", path.display()))
}
