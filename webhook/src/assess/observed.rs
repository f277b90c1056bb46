//! Collects the platform, releases, gates and node features that the objects of a run reveal.

use std::collections::{BTreeMap, HashSet};
use std::mem::discriminant;

use crate::contract::Observation;
use crate::source::Source;

/// How far an observation can be relied on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Firm,
    /// The value may be overridden before it is applied, like a variable's default.
    Unsure,
    /// It comes from a config that usually describes a test cluster, such as kind's.
    Tentative,
}

/// Each observation, with its strength and the first place that shows it.
#[derive(Default)]
pub struct Observed(BTreeMap<(Observation, Strength), Option<Source>>);

impl Observed {
    pub fn add(&mut self, observation: Observation, strength: Strength, source: Option<Source>) {
        let first = self.0.entry((observation, strength)).or_insert_with(|| source.clone());
        *first = source.min(first.take());
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|((seen, strength), source)| self.add(seen, strength, source));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Observation, Option<&Source>)> {
        self.0.iter().map(|((observation, _), source)| (observation, source.as_ref()))
    }

    /// Drops the unknown add-ons whose names contain a text, or are part of it. This keeps values
    /// from Secrets out of reports.
    pub(super) fn forget_unknown_addons(&mut self, text: &str) {
        let shows_text = |name: &str| name.contains(text) || text.contains(name);
        self.0.retain(
            |(seen, _), _| !matches!(seen, Observation::UnknownAddon(name) if shows_text(name)),
        );
    }

    /// Whether an observation comes only from values that may not be applied.
    pub(super) fn is_unsure(&self, observation: &Observation) -> bool {
        let has = |strength| self.0.contains_key(&(observation.clone(), strength));
        !has(Strength::Firm) && !has(Strength::Tentative)
    }

    /// Drops tentative observations if anything else shows a platform or a release. Also drops an
    /// unsure platform or release if there is a firm observation of the same kind.
    pub(super) fn drop_weaker_observations(&mut self) {
        use Observation::{NodeRelease, Platform, Release};
        let shows_cluster = |(seen, strength): &(Observation, Strength)| {
            *strength < Strength::Tentative
                && matches!(seen, Platform(_) | Release(_) | NodeRelease(_))
        };
        let has_cluster = self.0.keys().any(shows_cluster);
        let firm = self.0.keys().filter(|(_, strength)| *strength == Strength::Firm);
        let firm = HashSet::<_>::from_iter(firm.map(|(seen, _)| discriminant(seen)));
        self.0.retain(|(seen, strength), _| match strength {
            Strength::Firm => true,
            Strength::Unsure => {
                matches!(seen, Observation::Gate(..) | Observation::UnknownAddon(_))
                    || !firm.contains(&discriminant(seen))
            }
            Strength::Tentative => !has_cluster,
        });
    }
}
