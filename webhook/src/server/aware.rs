//! Following the cluster's release and what it has switched on. While the API server cannot be
//! reached, the last known state holds.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use http::StatusCode;

use super::options::in_pod;
use super::{Options, Server};
use crate::cluster::{Api, facts};
use crate::judge::ClusterFacts;

/// The server's metrics are megabytes, so they are read only every so many polls, or after a change.
const POLLS_PER_METRICS: u32 = 20;
/// The wait between attempts at something that start-up needs.
pub const RETRY: Duration = Duration::from_secs(1);

/// The cluster that this runs in or was pointed at. A kubeconfig that merely lies around is not used.
pub async fn connect(options: &Options) -> Result<Option<Api>> {
    let connection = &options.connection;
    let is_needed = connection.kubeconfig.is_some()
        || connection.context.is_some()
        || options.tls.manage_certificate.is_some();
    if !is_needed && !in_pod() {
        return Ok(None);
    }
    match Api::connect(connection).await {
        Err(error) if !is_needed => {
            tracing::warn!(
                error = format!("{error:#}"),
                "this Pod has no credentials, so nothing is read from the cluster"
            );
            Ok(None)
        }
        api => api.map(Some),
    }
}

/// The lines of the server's metrics that tell of gates; none without the right to read them.
async fn gates(api: &Api) -> Result<String> {
    match facts::metrics(api).await {
        Err(error) if error.is(StatusCode::FORBIDDEN) => Ok(String::new()),
        metrics => Ok(metrics?
            .split_inclusive('\n')
            .filter(|line| line.starts_with(facts::GATE_METRIC))
            .collect()),
    }
}

/// Waits for the cluster: until it has answered, `current` means nothing.
pub async fn first_facts(api: &Api) -> Arc<ClusterFacts> {
    loop {
        match async { facts::read(api, &gates(api).await?).await }.await {
            Ok(facts) => return Arc::new(facts),
            Err(error) => {
                tracing::warn!(error = format!("{error:#}"), "waiting for the API server")
            }
        }
        tokio::time::sleep(RETRY).await;
    }
}

pub async fn follow(server: Arc<Server>, api: Api) {
    let mut known_gates = None;
    server.metrics.cluster_reachable.set(1);
    for poll in (0..POLLS_PER_METRICS).cycle() {
        tokio::time::sleep(server.options.poll()).await;
        let outcome = look(&server, &api, known_gates.take().filter(|_| poll > 0)).await;
        let was_reachable = server.metrics.cluster_reachable.set(outcome.is_ok().into()) == 1;
        match outcome {
            Ok(gates) => known_gates = gates,
            Err(error) if was_reachable => tracing::warn!(
                error = format!("{error:#}"),
                "cannot reach the API server; going on from the last known state"
            ),
            Err(_) => {}
        }
    }
}

/// Returns the gates to assume next time; none if the cluster has changed and they may have too.
async fn look(server: &Server, api: &Api, known_gates: Option<String>) -> Result<Option<String>> {
    let gates = match known_gates {
        Some(gates) => gates,
        None => gates(api).await?,
    };
    let now = facts::read(api, &gates).await?;
    if server.snapshot().cluster.as_deref() == Some(&now) {
        return Ok(Some(gates));
    }
    server.cluster_is(Arc::new(now)).map(|()| None)
}
