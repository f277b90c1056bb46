//! Keeps in memory the last successfully pulled copy of each policy that comes from a registry.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::artifact::{Pulled, pull};
use super::{Access, read_all};
use crate::threads::lock;

#[derive(Default)]
pub struct PullCache(Mutex<BTreeMap<String, Arc<Slot>>>);

#[derive(Default)]
struct Slot {
    /// Locked during a whole pull, so that concurrent callers do not download the same policy
    /// twice, and an older download cannot overwrite a newer one.
    pulling: Mutex<()>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The cached policy, and the public keys that were configured when it was verified.
    held: Option<(Arc<Pulled>, Vec<Vec<u8>>)>,
    /// Whether the cached policy is new: no caller has read it, and `take_news` has not reported
    /// it.
    is_news: bool,
    /// The error of the last pull, if it failed.
    error: Option<String>,
}

impl State {
    /// Returns the cached policy, unless it was verified with different public keys than `keys`.
    fn held(&self, keys: &[Vec<u8>]) -> Option<Arc<Pulled>> {
        let (copy, accepted_under) = self.held.as_ref()?;
        (accepted_under == keys).then(|| copy.clone())
    }
}

impl Slot {
    fn refresh(&self, source: &str, access: &Access) -> Result<()> {
        let _pulling = lock(&self.pulling);
        let outcome = read_all(&access.public_keys).and_then(|keys| {
            let held = lock(&self.state).held(&keys);
            if held.is_some() && source.contains('@') {
                return Ok(None);
            }
            let copy = pull(source, access, held.as_ref().map(|copy| &*copy.digest))?;
            Ok(copy.map(|copy| (Arc::new(copy), keys)))
        });
        let mut state = lock(&self.state);
        state.error = outcome.as_ref().err().map(|error| format!("{error:#}"));
        if let Some(new) = outcome? {
            (state.held, state.is_news) = (Some(new), true);
        }
        Ok(())
    }
}

impl PullCache {
    fn slot(&self, source: &str) -> Arc<Slot> {
        lock(&self.0).entry(source.into()).or_default().clone()
    }

    /// Returns the cached policy for a source, or the error of the last pull if none is cached.
    /// Never waits for the registry.
    pub fn held(&self, source: &str, access: &Access) -> Result<Arc<Pulled>> {
        let (slot, keys) = (self.slot(source), read_all(&access.public_keys)?);
        let mut state = lock(&slot.state);
        let copy = state.held(&keys).inspect(|_| state.is_news = false);
        copy.with_context(|| {
            state.error.clone().unwrap_or_else(|| "it has yet to be pulled".into())
        })
    }

    /// Returns the policy for a source, and pulls it from the registry only if it is not cached.
    pub fn get(&self, source: &str, access: &Access) -> Result<Arc<Pulled>> {
        self.held(source, access).or_else(|_| {
            let refreshed = self.refresh(source, access);
            // Check the cache even if this pull failed, because a background poll may have cached
            // the policy in the meantime.
            self.held(source, access).map_err(|error| refreshed.err().unwrap_or(error))
        })
    }

    /// Checks the registry for a newer copy of the policy. On failure, the cached copy is kept.
    pub fn refresh(&self, source: &str, access: &Access) -> Result<()> {
        self.slot(source).refresh(source, access)
    }

    /// Returns whether any policy has been pulled that no caller has read yet. Resets `is_news`, so
    /// each new copy is reported only once.
    pub fn take_news(&self) -> bool {
        let take = |slot: &&Arc<Slot>| std::mem::take(&mut lock(&slot.state).is_news);
        lock(&self.0).values().filter(take).count() > 0
    }

    /// Removes the cached policies whose source is not in `sources`.
    pub fn keep_only(&self, sources: &[String]) {
        lock(&self.0).retain(|source, _| sources.contains(source));
    }

    /// Returns the error for each source whose last pull failed.
    pub fn errors(&self) -> BTreeMap<String, String> {
        lock(&self.0)
            .iter()
            .filter_map(|(source, slot)| Some((source.clone(), lock(&slot.state).error.clone()?)))
            .collect()
    }
}
