//! Judges a known fault, which is a bug in some patch releases or in one upgrade step.

use super::{Basis, Level, Target, TargetResult};
use crate::contract::{Milestone, Release, Stage, Start, Timeline};

/// The timeline of a known fault, paired with the target that it is judged for.
pub struct Fault<'t> {
    /// The platform's timeline if it has one, and otherwise upstream's.
    timeline: &'t Timeline,
    target: &'t Target,
}

impl<'t> Fault<'t> {
    pub fn new(upstream: &'t Timeline, target: &'t Target) -> Self {
        let variant = target.upgrade.variant_of(upstream);
        Self { timeline: variant.map_or(upstream, |variant| &variant.timeline), target }
    }

    /// Returns the milestone that introduced the fault, if the given version is affected. A patch
    /// of None means the newest patch.
    fn cause_at(&self, release: Release, patch: Option<u16>) -> Option<&'t Milestone> {
        let milestones = self.timeline.milestones.iter();
        let last = milestones.rev().find(|step| step.start.is_reached_at(release, patch))?;
        let is_affected = match last.stage {
            Stage::Available => false,
            Stage::Deprecated | Stage::Removed => true,
            Stage::Changed => self.target.brings(last.start),
        };
        (is_affected && self.timeline.product == self.target.product).then_some(last)
    }

    /// The versions that fix the fault, oldest first.
    fn fixes(&self) -> impl DoubleEndedIterator<Item = (Release, u16)> {
        self.timeline.milestones.iter().filter_map(|step| match (step.stage, step.start) {
            (Stage::Available, Start::Release(release, patch)) => Some((release, patch)),
            _ => None,
        })
    }

    /// Returns the first patch of the target's release in which the fault is fixed. Returns None if
    /// no patch of that release is affected, or if the newest still is.
    pub fn fixed_in_patch(&self) -> Option<u16> {
        let release = self.target.release;
        let (_, patch) = self.fixes().rfind(|(fixed, _)| *fixed == release)?;
        let is_affected_before = self.cause_at(release, Some(patch.checked_sub(1)?)).is_some();
        (is_affected_before && self.cause_at(release, None).is_none()).then_some(patch)
    }

    /// Returns the milestone that introduced the fault, if the current version is affected. When
    /// the current patch is unknown, it counts as affected only if the whole release is.
    fn cause_now(&self) -> Option<&'t Milestone> {
        let (from, basis) = self.target.upgrade.from.as_ref()?;
        // A version in a file is often the planned version, not the running one.
        let is_wanted = *basis == Basis::Files && from.release >= self.target.release;
        if is_wanted || self.target.product.is_some() {
            return None;
        }
        self.cause_at(from.release, from.patch.or(Some(0)))?;
        self.cause_at(from.release, from.patch).filter(|cause| cause.stage != Stage::Changed)
    }

    /// Like `cause_now`, but for telling the user that the upgrade fixes a fault. A current version
    /// that was read from files is ignored. It is known only after all objects have been checked,
    /// so using it would mean searching for every old fault.
    fn cause_that_upgrade_fixes(&self) -> Option<&'t Milestone> {
        let is_from_files = matches!(self.target.upgrade.from, Some((_, Basis::Files)));
        self.cause_now().filter(|_| !is_from_files)
    }

    fn symptom(&self, cause: &Milestone) -> String {
        let effect = cause.effect.as_ref().or(self.timeline.effect.as_ref());
        effect.map_or("it is affected".into(), |effect| effect.at(&cause.start.to_string()))
    }

    /// Describes the state of the fault, such as "a known fault, fixed in 1.35.4".
    fn status(&self, cause: &Milestone) -> String {
        let target = (self.target.release, self.target.patch.unwrap_or(u16::MAX));
        let origin = match cause.stage {
            Stage::Changed => format!("a known fault of the upgrade to {}", cause.start),
            _ => "a known fault".into(),
        };
        // A permanent change that was backported is missing from the first patches of later
        // releases. Those patches are not offered as a fix, because they only postpone the change.
        let is_lasting =
            self.timeline.milestones.last().is_some_and(|last| last.stage != Stage::Available);
        match self.fixes().find(|&fix| fix > target && (fix.1 > 0 || !is_lasting)) {
            Some((release, patch)) => {
                format!("{origin}, fixed in {}", Start::Release(release, patch))
            }
            None if cause.stage == Stage::Changed => origin,
            None => {
                format!("seen in {} and, as far as is known, in every later release", cause.start)
            }
        }
    }

    /// Returns the same level as [`result`](Self::result), without the cost of building the
    /// message.
    pub fn level(&self) -> Level {
        match self.cause_at(self.target.release, self.target.patch) {
            Some(_) => Level::Warning,
            None if self.cause_that_upgrade_fixes().is_some() => Level::Note,
            None => Level::Ok,
        }
    }

    /// Returns the result for an object that is exposed to the fault, before the user's overrides
    /// are applied.
    pub fn result(&self) -> TargetResult {
        let target = self.target;
        let judged = TargetResult {
            level: self.level(),
            fixed_in_patch: self.fixed_in_patch(),
            ..TargetResult::fine(target.clone())
        };
        match (self.cause_at(target.release, target.patch), self.cause_that_upgrade_fixes()) {
            (Some(cause), _) => TargetResult {
                consequence: format!("{} ({})", self.symptom(cause), self.status(cause)),
                may_break: true,
                is_preexisting: self.cause_now().is_some(),
                ..judged
            },
            (None, Some(cause)) => TargetResult {
                consequence: format!(
                    "{} (a known fault of the current version, which this upgrade fixes)",
                    self.symptom(cause)
                ),
                is_preexisting: true,
                ..judged
            },
            (None, None) => judged,
        }
    }
}
