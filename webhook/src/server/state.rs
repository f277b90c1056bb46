//! What the server holds: one snapshot that requests read and reloads replace.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use arc_swap::ArcSwap;
use tokio::sync::{Notify, watch};

use super::Options;
use crate::admission::Lanes;
use crate::config::{Config, Setup, Situation};
use crate::engine::Loading;
use crate::judge::Judge;
use crate::registry::Shelf;

/// How far along its life the server is.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Phase {
    Serving,
    /// Unready, still answering, and closing each connection after a response.
    Draining,
    /// Finishing the requests that it has.
    Stopping,
}

/// All that a request is answered under.
pub struct Snapshot {
    pub setup: Setup,
    pub judge: Judge,
    pub lanes: Lanes,
    /// 1 at start-up, and one more for each reload that succeeds.
    pub generation: u64,
}

pub struct Server {
    pub options: Options,
    pub phase: watch::Sender<Phase>,
    pub shelf: Shelf,
    /// Asks the one task that reloads to do so.
    pub reload_wanted: Notify,
    snapshot: ArcSwap<Snapshot>,
    /// Why the last reload failed, if it did.
    reload_error: Mutex<Option<String>>,
}

impl Snapshot {
    fn build(options: &Options, shelf: &Shelf, previous: Option<&Self>) -> Result<Self> {
        let loading = Loading {
            previous: previous.map(|old| &old.setup.set),
            skip_broken: options.skip_broken_policies && previous.is_none(),
        };
        let setup = Config::read(&options.flags)?.reload(loading, shelf)?;
        let judge = setup.judge(Situation { cluster: None, mode: options.mode }, &[])?;
        for broken in &setup.set.broken {
            tracing::error!(source = ?broken.source, error = ?broken.error, "serving without a policy source that does not load");
        }
        for target in judge.targets.iter().filter(|target| target.is_beyond(setup.set.knows())) {
            tracing::warn!(%target, "the target is newer than the policies know, so it is judged on plans");
        }
        let lanes = Lanes::new(&setup.set, previous.map(|old| &old.lanes));
        Ok(Self { setup, judge, lanes, generation: previous.map_or(1, |old| old.generation + 1) })
    }

    pub fn target_list(&self) -> String {
        self.judge.targets.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
    }
}

impl Server {
    pub fn new(options: Options) -> Result<Self> {
        let shelf = Shelf::default();
        let snapshot = ArcSwap::from_pointee(Snapshot::build(&options, &shelf, None)?);
        Ok(Self {
            options,
            shelf,
            reload_wanted: Notify::new(),
            snapshot,
            phase: watch::Sender::new(Phase::Serving),
            reload_error: Mutex::default(),
        })
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshot.load_full()
    }

    pub fn situation(&self) -> Situation<'_> {
        Situation { cluster: None, mode: self.options.mode }
    }

    pub fn is_serving(&self) -> bool {
        *self.phase.borrow() == Phase::Serving
    }

    pub fn reload_error(&self) -> Option<String> {
        self.reload_error.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Builds a whole new snapshot aside and swaps it in. If that fails, the old one serves on.
    pub fn reload(&self) {
        let error = match Snapshot::build(&self.options, &self.shelf, Some(&self.snapshot())) {
            Ok(new) => {
                tracing::info!(
                    generation = new.generation,
                    policies = new.setup.set.policies.len(),
                    targets = new.target_list(),
                    "reloaded"
                );
                self.snapshot.store(Arc::new(new));
                None
            }
            Err(error) => {
                let error = format!("{error:#}");
                tracing::error!(
                    ?error,
                    "reload failed; the previous policies and configuration go on serving"
                );
                Some(error)
            }
        };
        *self.reload_error.lock().unwrap_or_else(PoisonError::into_inner) = error;
    }
}
