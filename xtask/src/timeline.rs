//! Parses and edits a row's timeline cell, such as `1.29 alpha off, 1.31 removed`.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, anyhow, ensure};
use foghorn_sdk::{Start, Step};

use crate::release::Release;

#[derive(Clone, Debug, PartialEq)]
pub struct Milestone {
    pub release: Release,
    /// The patch or date at which the milestone starts. None means the first patch of its release.
    pub start: Option<Start>,
    /// The words after the release, without `planned`. Each table has its own vocabulary.
    pub state: String,
    pub planned: bool,
}

/// Milestones in order. An empty timeline is written `always`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline(pub Vec<Milestone>);

/// Returns the first word of a state, such as `alpha` for `alpha off`.
pub fn stage(state: &str) -> &str {
    state.split(' ').next().unwrap_or(state)
}

impl Timeline {
    pub fn shipped(&self) -> impl Iterator<Item = &Milestone> {
        self.0.iter().filter(|milestone| !milestone.planned)
    }

    /// Returns whether any patch of a release has this state. An import may be run on any patch.
    pub fn has(&self, release: Release, state: &str) -> bool {
        let mut within = self.shipped().filter(|milestone| milestone.release == release).peekable();
        let starts_late = within.peek().is_some_and(|first| first.start.is_some());
        self.at(release) == Some(state)
            || (starts_late && self.before(release) == Some(state))
            || within.any(|milestone| milestone.state == state)
    }

    /// Returns the state in the newest patch of a release. Planned milestones are ignored.
    pub fn at(&self, release: Release) -> Option<&str> {
        let last = self.shipped().take_while(|milestone| milestone.release <= release).last();
        last.map(|milestone| milestone.state.as_str())
    }

    /// Returns the state in the previous release.
    pub fn before(&self, release: Release) -> Option<&str> {
        self.at(Release(release.0.checked_sub(1)?))
    }

    /// Records the state of a release. A milestone that would repeat the one before it is left out.
    pub fn set(&mut self, release: Release, state: &str) {
        if self.has(release, state) {
            return;
        }
        let fulfilled = |old: &Milestone| old.planned && old.state == state;
        self.0.retain(|old| old.release != release && !fulfilled(old));
        if self.at(release) != Some(state) {
            self.insert(Milestone { release, start: None, state: state.into(), planned: false });
        }
        let next = self.0.iter().position(|milestone| milestone.release > release);
        if let Some(next) = next.filter(|&next| self.0[next].state == state) {
            self.0.remove(next);
        }
    }

    pub fn insert(&mut self, milestone: Milestone) {
        let index = self.0.partition_point(|other| other.release <= milestone.release);
        self.0.insert(index, milestone);
    }
}

impl FromStr for Timeline {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text == "always" {
            return Ok(Self::default());
        }
        let fault =
            format!("`{text}` is not a milestone such as `1.34 removed`, or a list of them");
        let steps = foghorn_sdk::steps(text).map_err(|cause| anyhow!("{fault}: {cause}"))?;
        let is_whole = |step: &Step| step.release.major == 1 && !step.words.is_empty();
        ensure!(!steps.is_empty() && steps.iter().all(is_whole), fault);
        let milestone = |Step { release, start, words, planned }| Milestone {
            release: Release(release.minor),
            start,
            state: words.join(" "),
            planned,
        };
        Ok(Self(steps.into_iter().map(milestone).collect()))
    }
}

impl fmt::Display for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("always");
        }
        let milestones = self.0.iter().map(|Milestone { release, start, state, planned }| {
            let release = foghorn_sdk::Release { major: 1, minor: release.0 };
            let start = foghorn_sdk::format_start(release, start.as_ref());
            format!("{start} {state}{}", if *planned { " planned" } else { "" })
        });
        f.write_str(&Vec::from_iter(milestones).join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(timeline: &str, state: &str) -> String {
        let mut timeline: Timeline = timeline.parse().unwrap();
        timeline.set(Release(34), state);
        timeline.to_string()
    }

    #[test]
    fn a_state_is_recorded_only_where_it_changes() {
        assert_eq!(set("always", "removed"), "1.34 removed");
        assert_eq!(set("1.9 beta on", "beta on"), "1.9 beta on");
        assert_eq!(set("1.9 beta on, 1.34 removed", "beta on"), "1.9 beta on");
        assert_eq!(set("1.9 beta on, 1.35 removed", "removed"), "1.9 beta on, 1.34 removed");
        assert_eq!(set("1.9 a, 1.36 c", "b"), "1.9 a, 1.34 b, 1.36 c");
    }

    #[test]
    fn a_change_in_a_patch_survives_an_import_of_either_side() {
        for life in ["1.34 beta on, 1.34.4 beta off", "always beta on, 1.34.4 beta off"] {
            assert_eq!([set(life, "beta on"), set(life, "beta off")], [life; 2]);
        }
    }

    #[test]
    fn a_plan_gives_way_to_the_fact_and_stays_if_it_slipped() {
        assert_eq!(set("1.34 removed planned", "removed"), "1.34 removed");
        assert_eq!(set("1.36 removed planned", "removed"), "1.34 removed");
        assert_eq!(set("1.9 a, 1.34 removed planned", "a"), "1.9 a, 1.34 removed planned");
    }
}
