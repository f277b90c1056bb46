//! The flags that all commands which check objects share. A flag overrides its environment
//! variable, which overrides the config file.

use std::path::PathBuf;

use crate::contract::Version;
use crate::judge::{FailOn, ReleaseSpec};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Targets and policies")]
pub struct Flags {
    /// The config file [default, except for serve: the nearest foghorn.yaml at or above the working folder]
    #[arg(long, env = "FOGHORN_CONFIG", value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Do not look for a foghorn.yaml. Use it on a repository that you do not trust
    #[arg(long, env = "FOGHORN_NO_CONFIG", value_parser = switch)]
    pub no_config: bool,
    /// The releases to check for, such as 1.35, 1.35.2 or istio=1.24. With a cluster, also current,
    /// next and current+2
    #[arg(long, short, env = "FOGHORN_TARGET", value_name = "RELEASE", value_delimiter = ',')]
    pub target: Vec<ReleaseSpec>,
    /// The version that runs now, such as 1.34.7 [default: detected from the cluster or the files]
    #[arg(long, env = "FOGHORN_FROM", value_name = "RELEASE")]
    pub from: Option<Version>,
    /// The distribution or managed service: eks, gke, aks, openshift, k3s, rke2, talos, k0s or
    /// upstream [default: detected from a version's suffix, the cluster or the files]
    #[arg(long, env = "FOGHORN_PLATFORM", value_name = "NAME")]
    pub platform: Option<String>,
    /// The date to use as today, for rules and exceptions that depend on the date [default: today,
    /// in UTC]
    #[arg(long, env = "FOGHORN_DATE", value_name = "YYYY-MM-DD", value_parser = day)]
    pub date: Option<jiff::civil::Date>,
    /// Switch a feature gate or an off-by-default API version on or off at every target
    #[arg(long, env = "FOGHORN_FEATURE", value_name = "NAME=BOOL", value_delimiter = ',', value_parser = feature)]
    pub feature: Vec<(String, bool)>,
    /// Load a rule file, a Wasm module, a folder of them, or oci://REF
    #[arg(long, env = "FOGHORN_POLICY", value_name = "SOURCE")]
    pub policy: Vec<String>,
    /// Do not load the built-in policies
    #[arg(long, env = "FOGHORN_NO_BUILTIN", value_parser = switch)]
    pub no_builtin: bool,
    /// The lowest level that fails a check or denies a request [default: error]
    #[arg(long, env = "FOGHORN_FAIL_ON", value_name = "LEVEL")]
    pub fail_on: Option<FailOn>,
    /// The label that gives the team of an object, or else of its namespace [default: team]
    #[arg(long, env = "FOGHORN_TEAM_LABEL", value_name = "KEY")]
    pub team_label: Option<String>,
    #[command(flatten)]
    pub access: crate::fetch::Access,
}

/// Parses a boolean environment variable. An empty value means false.
fn switch(text: &str) -> Result<bool, &'static str> {
    match &*text.to_lowercase() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "" | "0" | "false" | "no" | "off" => Ok(false),
        _ => Err("expected true or false"),
    }
}

fn day(text: &str) -> Result<jiff::civil::Date, &'static str> {
    let day = jiff::civil::Date::strptime("%F", text).ok();
    day.filter(|day| (1970..9999).contains(&day.year())).ok_or("expected a day such as 2027-03-01")
}

fn feature(text: &str) -> Result<(String, bool), String> {
    let parsed = text
        .split_once('=')
        .and_then(|(name, on)| Some((name.trim().into(), on.trim().to_lowercase().parse().ok()?)));
    parsed.ok_or_else(|| "expected NAME=true or NAME=false".into())
}

/// Parses a flag value of the form `NAMESPACE/NAME`.
pub fn namespaced_name(text: &str) -> Result<(String, String), String> {
    let (namespace, name) = text.split_once('/').ok_or("expected NAMESPACE/NAME")?;
    [namespace, name].iter().try_for_each(|part| crate::engine::check_name("name", part))?;
    Ok((namespace.into(), name.into()))
}
