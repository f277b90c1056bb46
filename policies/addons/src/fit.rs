//! Works out whether one version of an add-on is supported, unsupported or broken on each
//! Kubernetes release.

use foghorn_sdk::{Stage, Timeline};

use crate::data::{Addon, Break, Range, Support};
use crate::process::Process;
use crate::version::{Bound, Version};
use crate::{HORIZON, release};

/// What an add-on's support table says about one version.
#[derive(Default)]
pub struct Listing {
    /// The Kubernetes releases that the version's rows list.
    pub range: Range,
    /// If `range` has no upper end, the next newer row that has one. An older version cannot
    /// support later releases than a newer version does.
    pub ceiling: Option<&'static Support>,
    /// If the version is newer than the table, the table's last row. The version is assumed to have
    /// the same minimum release.
    pub last_row: Option<&'static Support>,
    /// If the version was current when the table was read, that date and the newest Kubernetes
    /// release that the table lists.
    pub current: Option<(Option<&'static str>, u16)>,
}

impl Listing {
    pub fn of(addon: &Addon, version: Version) -> Self {
        let rows = addon.support;
        let mut listing = Self::default();
        let Some(last) = rows.last() else { return listing };
        // If the version is only a bound, look up the minor version that it names. Only one end of
        // that range is used below.
        let named = match version.bound {
            Bound::OrLater | Bound::OrEarlier => version.line(),
            Bound::Exact | Bound::OrLaterPatch => version,
        };
        let reached = |version| rows.partition_point(|row| row.version.first() <= version);
        let (low, high) = (reached(named.first()), reached(named.last()));
        let is_past_table = version.line() > last.version.line();
        if is_past_table {
            listing.last_row = Some(last);
            listing.range.min = last.range.min;
        } else if high > 0 {
            // A minor that the table skips may have the range of either neighbour.
            let is_skipped = rows[high - 1].version.line() != version.line();
            let covering = &rows[low.max(1) - 1..high + usize::from(is_skipped)];
            listing.range =
                covering.iter().map(|row| row.range).reduce(Range::union).unwrap_or_default();
        }
        if listing.range.max.is_none() {
            listing.ceiling = rows[high..].iter().find(|row| row.range.max.is_some());
        }

        let newest = last.range.max.and(rows.iter().filter_map(|row| row.range.max).max());
        let listed_until = match version.bound {
            _ if is_past_table => newest,
            Bound::OrLater => {
                let ceiling = listing.ceiling.take().and_then(|row| row.range.max);
                listing.range.max.take().or(ceiling)
            }
            Bound::OrEarlier => {
                listing.range.min = None;
                None
            }
            _ => newest.filter(|_| !addon.fixed_ranges && listing.range.max == newest),
        };
        listing.current = listed_until.map(|minor| (last.proof.as_of, minor));
        listing
    }
}

/// Whether the environment variable that avoids a known failure of the add-on is set.
#[derive(Clone, Copy, PartialEq)]
pub enum Switch {
    Unset,
    Unknown,
    Set,
}

/// Returns a timeline that says, for each Kubernetes release, whether this installation of the
/// add-on is supported, unsupported or broken.
pub fn timeline(
    addon: &Addon,
    version: Option<Version>,
    switch: Switch,
    process: Option<&Process>,
) -> Timeline {
    let mut verdicts = Vec::new();
    if let Some(version) = version {
        let breaks = addon.breaks.iter();
        verdicts.extend(breaks.filter_map(|known| broken(known, version, switch, process)));
        verdicts.extend(unsupported(addon, version));
    }
    if let Some(retired) = &addon.retired {
        let ended = format!("retired by its maintainers on {}", retired.on);
        for verdict in verdicts.iter_mut().filter(|verdict| verdict.stage == Stage::Deprecated) {
            verdict.words += &format!("; {ended}");
        }
        verdicts.push(Verdict {
            stage: Stage::Deprecated,
            holds: Box::new(|_| true),
            words: ended,
        });
    }
    verdicts.sort_by_key(|verdict| match verdict.stage {
        Stage::Removed => 0,
        Stage::Deprecated => 1,
        Stage::Changed | Stage::Available => 2,
    });

    let mut timeline = Timeline::new();
    let (mut in_force, mut previous) = (None, None);
    for minor in 0..=HORIZON {
        let index = verdicts.iter().position(|verdict| (verdict.holds)(minor));
        let verdict = index.map(|index| &verdicts[index]);
        let stage = verdict.map_or(Stage::Available, |verdict| verdict.stage);
        // A `Changed` milestone gives a note at its own release only, and does not replace the
        // previous stage. So the add-on must also be marked as available at that release.
        let lasting = if stage == Stage::Changed { Stage::Available } else { stage };
        if lasting == Stage::Available && in_force != Some(lasting) {
            timeline = timeline.then(release(minor), lasting);
        }
        if let Some(verdict) = verdict.filter(|_| stage == Stage::Changed || index != previous) {
            timeline = timeline.then(release(minor), stage).saying_only(&verdict.words);
        }
        (in_force, previous) = (Some(lasting), index);
    }
    timeline
}

/// A statement about the add-on, and the Kubernetes releases to which it applies.
struct Verdict {
    stage: Stage,
    holds: Box<dyn Fn(u16) -> bool>,
    words: String,
}

fn broken(
    known: &Break,
    version: Version,
    switch: Switch,
    process: Option<&Process>,
) -> Option<Verdict> {
    let ends = [version.first(), version.last()].map(|end| known.concerns(end));
    let variable = known.unless_env.filter(|_| switch != Switch::Unset);
    if !known.may_concern(version) || (variable.is_some() && switch == Switch::Set) {
        return None;
    }
    // If this container runs a different program from the add-on, we can only assume that the
    // failing program has the same version.
    let other_program = process.filter(|process| !process.is_affected_by(known)).map(|_| {
        format!(" if its {} runs this version", known.component.unwrap_or("main program"))
    });
    let is_one_minor = version.first().line() == version.last().line();
    let partly = if is_one_minor { " in some patches" } else { " in some versions" };
    let conditions = [
        ends.contains(&false).then(|| partly.to_owned()),
        known.only_if.map(|condition| format!(" if {condition}")).or(other_program),
        variable.map(|name| format!(" unless {name} is set")),
    ];
    let conditions: String = conditions.into_iter().flatten().collect();
    let (stage, verb) = match conditions.is_empty() {
        true => (Stage::Removed, "does not work"),
        false => (Stage::Deprecated, "fails"),
    };
    let releases = known.releases;
    let words = format!("{verb} {releases}{conditions}: {}", known.why);
    Some(Verdict { stage, holds: Box::new(move |minor| releases.hold(minor)), words })
}

fn unsupported(addon: &Addon, version: Version) -> Vec<Verdict> {
    let Listing { range, ceiling, last_row, current } = Listing::of(addon, version);
    let meaning = addon.meaning;
    let is_unlisted = move |minor| current.is_some_and(|(_, newest)| minor > newest);
    let mut verdicts = vec![Verdict {
        stage: Stage::Deprecated,
        holds: Box::new(move |minor| !range.holds(minor) && !is_unlisted(minor)),
        words: match last_row {
            Some(row) => format!("newer than {}, which is {meaning} on {}", row.version, row.range),
            None => format!("{meaning} on {range}"),
        },
    }];
    verdicts.extend(ceiling.map(|row| Verdict {
        stage: Stage::Deprecated,
        holds: Box::new(|minor| row.range.max < Some(minor)),
        words: format!("older than {}, which is {meaning} on {}", row.version, row.range),
    }));
    let oldest = addon.support.first().filter(|_| version.bound == Bound::OrEarlier);
    verdicts.extend(oldest.map(|row| Verdict {
        stage: Stage::Deprecated,
        holds: Box::new(|minor| row.range.max.is_some_and(|max| max < minor)),
        words: format!("it may be as old as {}, which is {meaning} on {}", row.version, row.range),
    }));
    verdicts.extend(current.map(|(date, _)| Verdict {
        stage: Stage::Changed,
        holds: Box::new(is_unlisted),
        words: match date {
            Some(date) => {
                format!("{{release}} is not yet listed in its support table as of {date}")
            }
            None => "{release} is not yet listed in its support table".into(),
        },
    }));
    verdicts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::registry::named;

    fn words(addon: &str, version: &str, minor: u16) -> String {
        let timeline = timeline(named(addon), Version::parse(version), Switch::Unset, None);
        let step = timeline.milestones.iter().rfind(|step| step.release.minor <= minor).unwrap();
        step.effect.clone().unwrap_or_default().replace("{}", "")
    }

    #[test]
    fn each_kind_of_evidence_has_its_own_words() {
        assert_eq!(words("cert-manager", "1.15.3", 32), "");
        assert_eq!(words("cert-manager", "1.15.3", 33), "supported on 1.25 to 1.32");
        assert!(words("cert-manager", "1.4.0", 22).starts_with("does not work from 1.22: "));
        assert!(words("cert-manager", "1.21.0", 45).contains("its support table as of 20"));
        assert!(words("traefik", "2.4.0", 22).starts_with("fails from 1.22 if its "));
        assert!(words("karpenter", "1.1", 32).starts_with("fails from 1.32 in some patches: "));
        assert!(words("rook", "1.12.0", 30).starts_with("older than 1.13.4, which is supported"));
        assert!(words("ingress-nginx", "1.15.1", 35).starts_with("retired by its maintainers"));
    }

    #[test]
    fn an_unknown_patch_or_a_skipped_minor_has_the_widest_range() {
        let max = |addon, text| Listing::of(named(addon), Version::parse(text).unwrap()).range.max;
        assert_eq!(max("ingress-nginx", "1.9.5"), Some(28));
        assert_eq!(max("ingress-nginx", "1.9"), Some(29));
        assert_eq!(max("kured", "1.18.0"), Some(33));
    }
}
