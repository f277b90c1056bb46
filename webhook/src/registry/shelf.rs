//! The last good copy of each source in a registry.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

use super::artifact::{Pulled, pull};
use super::{Access, read_all};

#[derive(Default)]
struct Slot {
    /// The copy, and the public keys under which it was accepted.
    held: Option<(Arc<Pulled>, Vec<Vec<u8>>)>,
    /// Why the last attempt failed.
    error: Option<String>,
}

#[derive(Default)]
pub struct Shelf(Mutex<BTreeMap<String, Slot>>);

impl Shelf {
    fn slots(&self) -> MutexGuard<'_, BTreeMap<String, Slot>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The copy that is held, unless the keys have changed since.
    fn held(&self, source: &str, keys: &[Vec<u8>]) -> Option<Arc<Pulled>> {
        self.slots()
            .get(source)?
            .held
            .as_ref()
            .filter(|(_, accepted_under)| accepted_under == keys)
            .map(|(copy, _)| copy.clone())
    }

    /// A source's component. The registry is asked only if no copy is held.
    pub fn get(&self, source: &str, access: &Access) -> Result<Arc<Pulled>> {
        let keys = read_all(&access.public_keys)?;
        if self.held(source, &keys).is_none() {
            self.refresh(source, access)?;
        }
        self.held(source, &keys).context("the public keys changed while it was fetched")
    }

    /// Asks the registry again, and says whether it had something new. A failure keeps the old copy.
    pub fn refresh(&self, source: &str, access: &Access) -> Result<bool> {
        let outcome =
            read_all(&access.public_keys).and_then(|keys| match self.held(source, &keys) {
                Some(_) if source.contains('@') => Ok(None),
                held => Ok(pull(source, access, held.as_ref().map(|copy| &*copy.digest))?
                    .map(|copy| (Arc::new(copy), keys))),
            });
        let mut slots = self.slots();
        let slot = slots.entry(source.into()).or_default();
        slot.error = outcome.as_ref().err().map(|error| format!("{error:#}"));
        Ok(outcome?.map(|new| slot.held = Some(new)).is_some())
    }

    /// Forgets the sources that are no longer wanted.
    pub fn keep_only(&self, sources: &[String]) {
        self.slots().retain(|source, _| sources.contains(source));
    }

    /// Each source whose last attempt failed, and why.
    pub fn errors(&self) -> BTreeMap<String, String> {
        self.slots()
            .iter()
            .filter_map(|(source, slot)| Some((source.clone(), slot.error.clone()?)))
            .collect()
    }
}
