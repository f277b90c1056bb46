//! The server's shared state. Requests read one snapshot, and each change replaces that snapshot.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use arc_swap::ArcSwap;
use tokio::sync::{Notify, watch};

use super::Options;
use super::events::Events;
use super::metrics::Metrics;
use super::namespaces::Labels;
use super::snapshot::Snapshot;
use super::tls::Tls;
use crate::admission::Lanes;
use crate::assess::{Baseline, Listed};
use crate::config::{Config, Setup};
use crate::engine::{Broken, Loading};
use crate::fetch::PullCache;
use crate::judge::{ClusterFacts, Judge, Mode};
use crate::threads::lock;

/// The stage of the server's life.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Serving,
    /// The server reports that it is not ready, but still answers. It closes each connection after
    /// a response.
    Draining,
    /// The server accepts no new requests, and finishes those in progress.
    Stopping,
}

pub struct Server {
    pub options: Options,
    pub phase: watch::Sender<Phase>,
    /// Notified of each connection and review while the server drains.
    calls: Notify,
    pub tls: Tls,
    pub metrics: Metrics,
    pub labels: Arc<Labels>,
    pub pulled: PullCache,
    /// None unless `--record-events` is given.
    pub events: Option<Events>,
    snapshot: ArcSwap<Snapshot>,
    /// Held while a new snapshot is built from the old one, so that no change overwrites another.
    changing: Mutex<()>,
    /// The reason why the last reload failed, or why it newly left out a source.
    reload_error: Mutex<Option<String>>,
}

/// The result of loading a configuration's files.
struct Loaded {
    setup: Arc<Setup>,
    lanes: Arc<Lanes>,
    baseline: Arc<Listed>,
}

fn load(
    options: &Options,
    config: Config,
    pulled: &PullCache,
    previous: Option<&Snapshot>,
) -> Result<Loaded> {
    let old = previous.map(|old| &*old.setup);
    let loading = Loading {
        previous: old.map(|old| &old.set),
        skip_broken: options.skip_broken_policies && old.is_none(),
    };
    // A shell's `>` empties the file before writing it. Do not load the empty file in between,
    // because the default mode is `enforce` and could deny requests.
    ensure!(
        !config.is_blank() || old.is_none_or(|old| old.config.is_blank()),
        "the config file is empty, as while it is being written; for the defaults, write {{}} in it"
    );
    let mut setup = config.reload(loading, pulled)?;
    // A typo in a new tag or path must not remove the policy that it was meant to replace.
    if let Some(old) = old.filter(|old| setup.config.drops_a_source_of(&old.config))
        && let Some(Broken { source, error, .. }) = setup.set.broken.iter().find(|broken| {
            !broken.is_kept && old.set.broken.iter().all(|old| old.source != broken.source)
        })
    {
        bail!("cannot load the policy source {source}: {error}");
    }
    let baseline = baseline(options, &mut setup, previous)?;
    for Broken { source, error, .. } in &setup.set.broken {
        tracing::error!(source, error, "serving the rest, in spite of a broken source");
    }
    setup
        .set
        .notices
        .iter()
        .for_each(|notice| tracing::warn!(notice, "the policies may not be as intended"));
    for exception in setup.config.file.exceptions.iter().filter(|entry| !entry.is_in_force()) {
        tracing::warn!(exception = exception.describe(0), "an exception has expired");
    }
    setup.set.policies.iter().try_for_each(|policy| policy.warm_up())?;
    let lanes = Lanes::new(&setup.set, previous.map(|old| &*old.lanes));
    Ok(Loaded { setup: Arc::new(setup), lanes: Arc::new(lanes), baseline })
}

/// Implements `serve --check-config`. Fails if a server would not start with these files, or would refuse
/// to reload them. It reads neither the cluster nor the serving certificate.
pub fn check_config(options: &Options) -> Result<()> {
    let loaded = load(options, Config::read(&options.flags)?, &PullCache::default(), None)?;
    // A server may skip a source that fails to load. But a policy that fails only because it was
    // built for an older contract is an error, so that upgrading Foghorn does not silently drop it.
    if let Some(Broken { source, error, .. }) =
        loaded.setup.set.broken.iter().find(|broken| broken.is_outdated)
    {
        bail!("cannot load the policy source {source}: {error}");
    }
    super::tls::check_client_ca(options)?;
    loaded.setup.require_known_names()
}

/// Loads the baseline. If it has become unreadable, the last good version is kept. If it was never
/// readable that is an error, because enforcing without it would deny what it was meant to allow.
fn baseline(options: &Options, setup: &mut Setup, old: Option<&Snapshot>) -> Result<Arc<Listed>> {
    let file_of = |setup: &Setup| setup.config.baseline(options.baseline.as_deref());
    let Some(file) = file_of(setup) else { return Ok(Arc::default()) };
    match (Baseline::read(&file), old.filter(|old| file_of(&old.setup).as_ref() == Some(&file))) {
        (Ok(baseline), _) => Ok(Arc::new(baseline.listed())),
        (Err(error), Some(old)) => {
            let (source, error) = (file.display().to_string(), format!("{error:#}"));
            setup.set.broken.push(Broken { source, error, is_kept: true, is_outdated: false });
            Ok(old.baseline.clone())
        }
        (Err(error), None) => Err(error),
    }
}

impl Server {
    pub fn new(
        options: Options,
        config: Config,
        cluster: Option<Arc<ClusterFacts>>,
    ) -> Result<Self> {
        let pulled = PullCache::default();
        let Loaded { setup, lanes, baseline } = load(&options, config, &pulled, None)?;
        let first = Snapshot {
            setup,
            lanes,
            baseline,
            judge: Judge::default(),
            targets: Vec::new(),
            cluster,
            mode: options.mode,
            upgrade: None,
            generation: 1,
        };
        Ok(Self {
            snapshot: ArcSwap::from_pointee(first.judged()?),
            tls: Tls::new(&options)?,
            metrics: Metrics::new(&options),
            options,
            phase: watch::Sender::new(Phase::Serving),
            calls: Notify::new(),
            labels: Arc::default(),
            pulled,
            events: None,
            changing: Mutex::default(),
            reload_error: Mutex::default(),
        })
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshot.load_full()
    }

    pub fn is_serving(&self) -> bool {
        *self.phase.borrow() == Phase::Serving
    }

    /// Records a connection or a review, which extends a drain. Returns whether the server is
    /// draining.
    pub fn record_call_while_draining(&self) -> bool {
        let is_draining = !self.is_serving();
        if is_draining {
            self.calls.notify_one();
        }
        is_draining
    }

    /// Marks the server as not ready, and returns when no client has called for the `quiet` period.
    pub async fn drain(&self, quiet: Duration) {
        self.phase.send_replace(Phase::Draining);
        while !quiet.is_zero() && tokio::time::timeout(quiet, self.calls.notified()).await.is_ok() {
        }
    }

    pub fn reload_error(&self) -> Option<String> {
        lock(&self.reload_error).clone()
    }

    fn change(&self, change: impl FnOnce(Snapshot) -> Snapshot) -> Result<Arc<Snapshot>> {
        let _changing = lock(&self.changing);
        let new = Arc::new(change(Snapshot::clone(&self.snapshot())).judged()?);
        self.snapshot.store(new.clone());
        Ok(new)
    }

    /// Updates the cluster's facts, which changes `current`, `next` and the enabled feature gates.
    pub fn update_cluster(&self, cluster: Arc<ClusterFacts>) -> Result<()> {
        let new = self.change(|old| Snapshot { cluster: Some(cluster), ..old })?;
        tracing::info!(targets = new.target_list(), "the cluster has changed");
        Ok(())
    }

    /// Loads a new policy set and configuration, and then swaps them in. If loading fails, the old
    /// ones stay in use.
    pub fn reload(&self, config: Result<Config>) {
        let before = self.snapshot();
        let outcome = config
            .and_then(|config| load(&self.options, config, &self.pulled, Some(&before)))
            .and_then(|Loaded { setup, lanes, baseline }| {
                let generation = before.generation + 1;
                self.change(|old| Snapshot { setup, lanes, baseline, generation, ..old })
            })
            .map_err(|error| format!("{error:#}"));
        match &outcome {
            Ok(new) => tracing::info!(
                generation = new.generation,
                policies = new.setup.set.policies.len(),
                targets = new.target_list(),
                "reloaded"
            ),
            Err(error) => tracing::error!(
                error,
                "reload failed; the previous policies and configuration go on serving"
            ),
        }
        let error = outcome.map_or_else(Some, |new| {
            let mut broken = new.setup.set.broken.iter();
            let newly = broken.find(|broken| !before.setup.set.broken.contains(broken))?;
            Some(format!("cannot load {}: {}", newly.source, newly.error))
        });
        self.metrics.reloaded(error.is_none());
        *lock(&self.reload_error) = error;
    }

    /// Returns whether a configuration could do harm if its file were only partly written.
    pub fn is_risky(&self, config: &Config) -> bool {
        let now = self.snapshot();
        // In a cluster, a namespace's label can switch on enforcement even if the file does not.
        let may_deny = now.mode.is_none_or(|mode| mode == Mode::Enforce)
            && (config.enforces() || now.cluster.is_some());
        may_deny || config.drops_a_source_of(&now.setup.config)
    }
}
