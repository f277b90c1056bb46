//! The command-line flags that choose the cluster to connect to.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::kubeconfig;

/// The settings for connecting to a cluster.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct Connection {
    /// The kubeconfig file [default: as for kubectl, or the Pod's service account if there is none]
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig context to use. With `audit`, repeat this flag to audit several clusters
    #[arg(long, value_name = "NAME")]
    pub context: Vec<String>,
    /// The time limit for each request to the API server, and for each run of a credential plugin
    #[arg(long, env = "FOGHORN_REQUEST_TIMEOUT", value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u16).range(1..))]
    request_timeout: u16,
}

impl Connection {
    fn files(&self) -> Vec<PathBuf> {
        kubeconfig::files(self.kubeconfig.as_deref())
    }

    /// Returns whether a kubeconfig selects the cluster. If not, the Pod's service account is used.
    pub fn has_kubeconfig(&self) -> bool {
        !self.files().is_empty()
    }

    /// Returns a connection for each `--context`, or for every context in the kubeconfig if that
    /// flag was not given.
    pub fn contexts(&self) -> Result<Vec<(String, Self)>> {
        let names = match self.context.is_empty() {
            true => kubeconfig::contexts(&self.files())?,
            false => self.context.clone(),
        };
        let named = |name: String| (name.clone(), Self { context: vec![name], ..self.clone() });
        Ok(BTreeSet::from_iter(names).into_iter().map(named).collect())
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs(self.request_timeout.into())
    }

    /// Returns the client config, and the name of the context if the config comes from a
    /// kubeconfig.
    pub(super) fn config(&self) -> Result<(kube::Config, Option<String>)> {
        ensure!(self.context.len() <= 1, "only an audit takes more than one --context");
        let files = self.files();
        if files.is_empty() {
            ensure!(self.context.is_empty(), "--context needs a kubeconfig; give --kubeconfig");
            return Ok((
                kube::Config::incluster().context("no cluster to talk to; give --kubeconfig")?,
                None,
            ));
        }
        kubeconfig::load(&files, self.context.first())
    }
}
