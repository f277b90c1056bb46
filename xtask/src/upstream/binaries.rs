//! Gets facts from a release's own binaries. The kubelet is only ever run with `--help`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Kind;
use super::features::{self, Gates};
use super::metrics::{Exported, exported};
use super::openapi::OpenApi;
use super::probes::{Binary, COMPONENTS};
use super::server::Server;
use crate::release::Release;

pub struct Binaries {
    /// The components that the folder has.
    pub components: Vec<Binary>,
    /// None if the folder lacks kube-apiserver, etcd or kubectl.
    pub server: Option<ServerFacts>,
}

/// The facts that were read from a running API server.
pub struct ServerFacts {
    pub gates: Gates,
    /// The metrics that the server exports just after it starts.
    pub metrics: BTreeMap<String, Exported>,
    /// The resource name of each kind that is served when every API is enabled.
    pub resources: BTreeMap<Kind, String>,
    pub served_by_default: BTreeSet<Kind>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FlagStatus {
    Accepted,
    Deprecated,
    /// The flag is accepted but is not in `--help`, and the binary does not say whether it is
    /// deprecated.
    Hidden,
    Unknown,
}

impl Binaries {
    pub fn ask(folder: &Path, release: Release) -> Result<Self> {
        let folder = &std::path::absolute(folder)?;
        let mut components = Vec::new();
        for name in COMPONENTS.into_iter().filter(|name| folder.join(name).exists()) {
            let path = folder.join(name);
            let shown = path.display();
            // Check first that the program runs, because the probes would panic if it does not.
            Command::new(&path)
                .arg("--help")
                .output()
                .with_context(|| format!("cannot run {shown}"))?;
            let binary = Binary::new(name, path.clone());
            ensure!(!binary.listed_flags().is_empty(), "{shown} --help lists no flags");
            if name != "kubelet" {
                let version = binary.version();
                let matches = Release::of_version(&version).is_ok_and(|found| found == release);
                ensure!(matches, "{shown} is {version}, not {release}");
            }
            components.push(binary);
        }
        ensure!(
            components.iter().any(|binary| binary.name != "kubelet"),
            "{} has no component that can tell its release, such as kube-apiserver",
            folder.display()
        );
        let mut binaries = Self { components, server: None };
        if ["etcd", "kubectl"].iter().all(|name| folder.join(name).exists()) {
            binaries.server =
                binaries.api_server().map(|server| ask_server(folder, server)).transpose()?;
        }
        Ok(binaries)
    }

    pub fn api_server(&self) -> Option<&Binary> {
        self.components.iter().find(|binary| binary.name == "kube-apiserver")
    }
}

/// Returns the status of each flag in a component's `--help`, and of each flag in `others`.
pub fn flags(binary: &Binary, others: BTreeSet<String>) -> BTreeMap<String, FlagStatus> {
    let listed = binary.listed_flags();
    let status = |flag: &String| match listed.contains(flag) {
        true if is_marked_deprecated(&binary.help, flag) => FlagStatus::Deprecated,
        true => FlagStatus::Accepted,
        // The kubelet's help lists its deprecated flags too, so a flag that is not listed there
        // does not exist.
        false if binary.name == "kubelet" || !binary.knows_flag(flag) => FlagStatus::Unknown,
        false => {
            let output = binary.run(&[&format!("--{flag}=0"), "--stop-here"]);
            let warns = output.contains(&format!("Flag --{flag} has been deprecated"));
            if warns { FlagStatus::Deprecated } else { FlagStatus::Hidden }
        }
    };
    listed.union(&others).map(|flag| (flag.clone(), status(flag))).collect()
}

/// Returns whether the help marks a flag as deprecated. Most kubelet flags are marked only because
/// the config file can set them too, and those do not count.
fn is_marked_deprecated(help: &str, flag: &str) -> bool {
    let start = format!("--{flag} ");
    let line = help.lines().find(|line| line.get(6..).is_some_and(|rest| rest.starts_with(&start)));
    let notice = line.and_then(|line| line.split_once("(DEPRECATED: "));
    notice.is_some_and(|(_, notice)| !notice.contains("should be set via the config file"))
}

fn ask_server(folder: &Path, api_server: &Binary) -> Result<ServerFacts> {
    let resources = |server: &Server| -> Result<_> {
        Ok(OpenApi::parse(&server.get("/openapi/v2")?)?.resources())
    };
    let server = Server::start(folder, &[])?;
    let (metrics, by_default) = (server.get("/metrics")?, resources(&server)?);
    drop(server);
    let everything =
        ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"];
    Ok(ServerFacts {
        gates: gates(&metrics, api_server)?,
        metrics: exported(&metrics),
        resources: resources(&Server::start(folder, &everything)?)?,
        served_by_default: by_default.into_keys().collect(),
    })
}

/// Reads each feature gate's stage and default from the metrics. A gate is locked if the server
/// refuses the opposite value.
fn gates(metrics: &str, api_server: &Binary) -> Result<Gates> {
    let found = Vec::from_iter(metrics.lines().filter_map(|line| {
        let (name, rest) =
            line.strip_prefix("kubernetes_feature_enabled{name=\"")?.split_once("\",stage=\"")?;
        let (stage, value) = rest.split_once("\"} ")?;
        Some((name, stage, value == "1", format!("{name}={}", value != "1")))
    }));
    ensure!(!found.is_empty(), "the API server's metrics name no gates, as is so before 1.26");
    let refused = api_server.refused_gates(found.iter().map(|gate| gate.3.as_str()).collect());
    let gate = |(name, stage, on, opposite): &(&str, &str, bool, String)| {
        Ok(((*name).into(), features::state(stage, *on, refused.contains(&opposite.as_str()))?))
    };
    found.iter().map(gate).collect()
}
