//! Works out the versions that an add-on must pass through while the cluster is upgraded.

use super::Finding;
use crate::contract::{Addon, Release, version_numbers};
use crate::judge::Level;

/// The maximum number of releases in a route. The limit is needed because `--from` can be any
/// number.
const LONGEST_WAY: usize = 50;

/// One change of an add-on's version.
pub struct Move<'a> {
    addon: &'a Addon,
    /// The index of the first target that needs this move.
    pub step: usize,
    /// The Kubernetes release that needs this move. It may be an intermediate release on the way to
    /// that target.
    pub release: Release,
    /// The Kubernetes release before `release`, if it is known.
    current: Option<Release>,
    pub from: &'a str,
    pub destination: Destination<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Destination<'a> {
    /// A version that supports both the new and the current release, so the add-on can move before
    /// the cluster does.
    Before(&'a str),
    /// A version that supports the new release but not the current release, so both must move
    /// together.
    Together(&'a str),
    /// The newest known version, because no version lists the release yet.
    Newest(&'a str),
    /// The add-on is at its newest known version, which does not list the release yet.
    Unlisted,
    /// No known version resolves the finding.
    None,
}

impl Move<'_> {
    fn is_downgrade(&self, to: &str) -> bool {
        version_numbers(to) < version_numbers(self.from)
    }

    /// Returns the title of the move's task, or `None` if there is no version to recommend.
    pub fn title(&self) -> Option<String> {
        let (name, from, release) = (&self.addon.title, self.from, self.release);
        let change = |to: &str| {
            let verb = if self.is_downgrade(to) { "Downgrade" } else { "Upgrade" };
            format!("{verb} {name} from {from} to {to}")
        };
        Some(match self.destination {
            Destination::Before(to) | Destination::Newest(to) => change(to),
            Destination::Together(to) => {
                format!("{}, together with Kubernetes {release}", change(to))
            }
            Destination::Unlisted => {
                format!("Check which version of {name} supports Kubernetes {release}")
            }
            Destination::None => return None,
        })
    }

    /// What to do, in full sentences.
    pub fn advice(&self) -> String {
        let (name, release) = (&self.addon.title, self.release);
        let (to, reason) = match (self.destination, self.current) {
            (Destination::None, _) => {
                return format!("No known version of {name} resolves this for {release}.");
            }
            (Destination::Unlisted, _) => {
                return format!(
                    "No version of {name} lists {release} yet, so check with its maintainers."
                );
            }
            (Destination::Newest(to), _) => {
                (to, format!(", the newest known version. No version lists {release} yet."))
            }
            (Destination::Before(to), None) => (to, format!(" for {release}.")),
            (Destination::Before(to), Some(current)) => {
                (to, format!(" first, because it supports both {current} and {release}."))
            }
            (Destination::Together(to), _) => (
                to,
                format!(
                    " together with the cluster, because no version supports both {release} and the release before it."
                ),
            ),
        };
        let verb = if self.is_downgrade(to) { "Go back" } else { "Upgrade" };
        let stops = match self.addon.stops_between(self.from, to).join(", ") {
            stops if stops.is_empty() => stops,
            stops => format!(" Its maintainers advise going through {stops} on the way."),
        };
        format!("{verb} to {name} {to}{reason}{stops}")
    }
}

/// Lists each Kubernetes release on the way to the targets. Each item has the index of the target
/// that it leads to, the previous release if that is known, and the release itself.
fn way(finding: &Finding) -> Vec<(usize, Option<Release>, Release)> {
    let (mut way, mut reached) = (Vec::new(), None);
    for (step, result) in finding.results.iter().enumerate() {
        let target = &result.target;
        if target.product.is_some() {
            continue;
        }
        let mut current = reached.max(target.current).filter(|current| *current < target.release);
        while let Some(next) = current.map(|current| current.plus(1))
            && next.major == target.release.major
            && next < target.release
            && way.len() < LONGEST_WAY
        {
            way.push((step, current, next));
            current = Some(next);
        }
        way.push((step, current, target.release));
        reached = target.current.and(Some(target.release));
    }
    way
}

impl Finding {
    /// Returns the fewest moves that keep this finding's add-on supported through every target. The
    /// result is empty if the finding is not about an add-on, if the add-on is fine, or if its
    /// version is unknown.
    pub fn route(&self) -> Vec<Move<'_>> {
        let (Some(addon), Some(mut version)) = (&self.addon, self.fact.addon_version.as_deref())
        else {
            return Vec::new();
        };
        let way = way(self);
        let releases = Vec::from_iter(way.iter().map(|(.., release)| *release));
        let mut moves = Vec::<Move>::new();
        for (position, &(step, current, release)) in way.iter().enumerate() {
            let is_covered = addon.row(version).is_some_and(|row| row.covers(release));
            let result = &self.results[step];
            let must_move = match moves.is_empty() {
                true => {
                    result.level >= Level::Warning
                        && (release == result.target.release || !is_covered)
                }
                false => !is_covered,
            };
            if !must_move {
                continue;
            }
            let best = addon.best(version, current, &releases[position..]);
            let destination = match (best, addon.newest_if_unlisted(release)) {
                (Some(row), _) if current.is_none_or(|current| row.covers(current)) => {
                    Destination::Before(&row.name)
                }
                (Some(row), _) => Destination::Together(&row.name),
                (None, Some(row)) if version_numbers(&row.name) > version_numbers(version) => {
                    Destination::Newest(&row.name)
                }
                (None, Some(_)) => Destination::Unlisted,
                (None, None) => Destination::None,
            };
            moves.push(Move { addon, step, release, current, from: version, destination });
            match destination {
                Destination::Before(to) | Destination::Together(to) => version = to,
                _ => break,
            }
        }
        moves
    }

    /// Returns the finding's remedy. For an add-on, that includes the versions to move to.
    pub fn remedy(&self) -> String {
        let route = self.route();
        let Some((first, later)) = route.split_first() else {
            return format!("{} {}", self.fact.remedy, self.extra_advice).trim().into();
        };
        let last = later.iter().rev().find_map(|change| match change.destination {
            Destination::Before(to) | Destination::Together(to) | Destination::Newest(to) => {
                Some(format!(" For {}, it then needs {to}.", change.release))
            }
            Destination::Unlisted | Destination::None => None,
        });
        self.remedy_with(first) + &last.unwrap_or_default()
    }

    /// Returns the remedy for one move of the add-on. The policy's remedy is added only if there is
    /// no version to recommend.
    pub(super) fn remedy_with(&self, change: &Move) -> String {
        let stated = match change.destination {
            Destination::Unlisted | Destination::None => &self.fact.remedy,
            _ => "",
        };
        let sentences = [&change.advice(), stated, &self.extra_advice];
        Vec::from_iter(sentences.into_iter().filter(|text| !text.is_empty())).join(" ")
    }
}
