//! Polls the cluster's version and feature gates. While the API server is unreachable, the last
//! known state is used.

use std::sync::Arc;

use anyhow::Result;
use http::StatusCode;

use super::options::{RETRY, in_pod};
use super::{Options, Server};
use crate::cluster::{Api, facts};
use crate::engine::PolicySet;
use crate::judge::{ClusterFacts, NodeSample};

/// The API server's metrics are several megabytes, so they are read only once in this many polls,
/// or after a change.
const POLLS_PER_METRICS: u32 = 20;
/// How many times start-up tries to read the metrics of an API server that otherwise answers.
const ATTEMPTS_AT_METRICS: u32 = 5;

/// Connects to the cluster that the server runs in, or that its flags name. Outside a Pod, the
/// default kubeconfig is not used unless a flag needs a cluster.
pub async fn connect(options: &Options) -> Result<Option<Api>> {
    let connection = &options.connection;
    let is_needed = connection.kubeconfig.is_some()
        || !connection.context.is_empty()
        || options.record_events
        || options.tls.manage_certificate.is_some();
    if !is_needed && !in_pod() {
        return Ok(None);
    }
    match Api::connect(connection).await {
        Err(error) if !is_needed && !connection.has_kubeconfig() => {
            tracing::warn!(
                error = format!("{error:#}"),
                "this Pod has no credentials, so nothing is read from the cluster"
            );
            Ok(None)
        }
        api => api.map(Some),
    }
}

/// The facts that are too expensive to read at every poll: the API server's feature gates, and a
/// sample of Nodes.
#[derive(Default)]
pub struct SlowFacts {
    /// The lines of the API server's metrics that list feature gates. Empty if Foghorn may not read
    /// metrics.
    lines: String,
    nodes: NodeSample,
    are_fresh: bool,
    is_failing: bool,
}

impl SlowFacts {
    /// Reads the facts again. On failure the old values are kept, so that the cluster's version is
    /// still followed.
    async fn refresh(&mut self, api: &Api) {
        match facts::node_sample(api).await {
            Ok(nodes) => self.nodes = nodes,
            Err(error) if error.is(StatusCode::FORBIDDEN) || self.is_failing => {}
            Err(error) => tracing::warn!(%error, "cannot read Nodes, which may show the platform"),
        }
        self.lines = match facts::metrics(api).await {
            Ok(metrics) => metrics
                .split_inclusive('\n')
                .filter(|line| line.starts_with(facts::GATE_METRIC))
                .collect(),
            Err(error) if error.is(StatusCode::FORBIDDEN) => String::new(),
            Err(_) if std::mem::replace(&mut self.is_failing, true) => return,
            Err(error) => {
                return tracing::warn!(%error, "cannot read the API server's gates from its metrics");
            }
        };
        (self.are_fresh, self.is_failing) = (true, false);
    }

    async fn facts(&mut self, api: &Api, set: &PolicySet) -> Result<ClusterFacts> {
        if !self.are_fresh {
            self.refresh(api).await;
        }
        let facts = facts::read(api, &self.lines, &set.knowledge.declared.gate_settings).await?;
        Ok(ClusterFacts { nodes: self.nodes.clone(), ..facts })
    }
}

/// Waits until the cluster answers. The targets `current` and `next` cannot be resolved before
/// that.
pub async fn first_facts(api: &Api, slow: &mut SlowFacts) -> Arc<ClusterFacts> {
    // No policy is loaded yet. An empty set still has the facts that the built-in policies declare.
    let set = PolicySet::new(Vec::new(), Vec::new(), None);
    let mut attempts = 1;
    loop {
        match slow.facts(api, &set).await {
            Ok(facts) if slow.are_fresh || attempts == ATTEMPTS_AT_METRICS => {
                return Arc::new(facts);
            }
            Ok(_) => attempts += 1,
            Err(error) => {
                tracing::warn!(error = format!("{error:#}"), "waiting for the API server")
            }
        }
        tokio::time::sleep(RETRY).await;
    }
}

pub async fn follow(server: Arc<Server>, api: Api, mut slow: SlowFacts) {
    server.metrics.cluster_reachable.set(1);
    for poll in (1..=POLLS_PER_METRICS).cycle() {
        tokio::time::sleep(server.options.poll()).await;
        let outcome = poll_once(&server, &api, &mut slow).await;
        // After a change or an outage, the feature gates may have changed too.
        slow.are_fresh &= poll < POLLS_PER_METRICS && matches!(outcome, Ok(false));
        let was_reachable = server.metrics.cluster_reachable.set(outcome.is_ok().into()) == 1;
        if let Some(error) = outcome.err().filter(|_| was_reachable) {
            tracing::warn!(
                error = format!("{error:#}"),
                "cannot reach the API server; going on from the last known state"
            );
        }
    }
}

/// Polls the cluster once, and updates the server. Returns whether anything changed apart from the
/// Nodes, which come and go routinely.
async fn poll_once(server: &Server, api: &Api, slow: &mut SlowFacts) -> Result<bool> {
    let snapshot = server.snapshot();
    let (before, now) = (snapshot.cluster.as_deref(), slow.facts(api, &snapshot.setup.set).await?);
    if before == Some(&now) {
        return Ok(false);
    }
    let has_changed = before
        .is_none_or(|before| ClusterFacts { nodes: now.nodes.clone(), ..before.clone() } != now);
    server.update_cluster(Arc::new(now)).map(|()| has_changed)
}
