//! Lists the versions of each add-on with the Kubernetes releases that they work on. The host picks
//! the version to recommend for a target from this list.

use foghorn_sdk::{AddonVersion, Impact, Knowledge, RuleDetails};

use crate::HORIZON;
use crate::data::{Addon, Range, Releases};
use crate::fit::Listing;
use crate::version::Version;

/// An add-on version. The entry also covers all later versions up to the next entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub version: Version,
    /// The Kubernetes releases on which this version has no known problem.
    pub range: Range,
    pub advisable: bool,
}

/// Returns an entry for each add-on version at which the supported Kubernetes releases change,
/// either in the support table or because a known failure starts or ends. Oldest comes first.
pub fn entries(addon: &Addon) -> Vec<Entry> {
    let edges = addon.breaks.iter().flat_map(|known| [known.from, known.below]).flatten();
    let past_table = addon
        .support
        .last()
        .map(|row| Version { minor: row.version.minor + 1, ..row.version.line() });
    let rows = addon.support.iter().map(|row| row.version);
    let mut versions = Vec::from_iter(rows.chain(edges).chain(past_table).chain(fixes(addon)));
    versions.push(Version::ZERO);
    versions.sort();
    versions.dedup_by_key(|version| version.first());

    let entries = Vec::from_iter(versions.into_iter().map(|version| entry(addon, version)));
    let mut split = Vec::new();
    for entry in &entries {
        // If we recommend "1.11", users may take its newest patch. So if a later patch drops a
        // Kubernetes release, recommend exactly 1.11.0.
        let loses_release = |other: &Entry| {
            other.version.line() == entry.version
                && (0..=HORIZON).any(|minor| entry.range.holds(minor) && !other.range.holds(minor))
        };
        if entry.advisable && entries.iter().any(loses_release) {
            split.push(Entry { advisable: false, ..*entry });
            split.push(Entry { version: entry.version.first(), ..*entry });
        } else {
            split.push(*entry);
        }
    }
    split
}

/// Returns the add-on versions that avoid a known failure. If a version is too new for some
/// Kubernetes releases and the add-on has no support table, that includes the minor version before
/// it.
fn fixes(addon: &Addon) -> impl Iterator<Item = Version> {
    addon.breaks.iter().filter_map(|known| match known.releases {
        Releases::Since(_) => known.below.map(|fix| stand_in(addon, fix).unwrap_or(fix)),
        Releases::Between(..) => known.below.filter(|_| addon.support.is_empty()),
        Releases::Before(_) => {
            let from = known.from.filter(|_| addon.support.is_empty())?;
            Some(Version::of_minor(from.major, from.minor.checked_sub(1)?))
        }
    })
}

/// Returns a minor version to recommend instead of a patch, if a chart's version could not show
/// that the patch is installed.
///
/// Suppose that 3.4.6 fixes a break, and our table says only which charts install some 3.4. A user
/// of the chart would still get the warning after moving to 3.4.6, but not after moving to 3.5.
fn stand_in(addon: &Addon, patch: Version) -> Option<Version> {
    let minors = addon.chart_versions.iter().chain(addon.image_versions).filter_map(|numbering| {
        let mut steps = numbering.steps.iter();
        let newest = steps.rfind(|(_, app)| app.line() == patch.line())?;
        let shown = numbering.app(newest.0.first())?;
        let mut breaks = addon.breaks.iter();
        breaks.find(|known| known.may_concern(shown) && !known.concerns(patch.first()))?;
        numbering.steps.iter().map(|(_, app)| app.line()).find(|&app| app > patch.line())
    });
    minors.max()
}

fn entry(addon: &Addon, version: Version) -> Entry {
    let Listing { mut range, ceiling, last_row, .. } = Listing::of(addon, version.first());
    let is_listed = range != Range::default() && last_row.is_none();
    range.max = range.max.or(ceiling.and_then(|row| row.range.max));
    for known in addon.breaks.iter().filter(|known| known.concerns(version.first())) {
        match known.releases {
            // The supported range cannot have a gap. If the add-on fails on releases in the middle
            // of the range, keep the releases after them.
            Releases::Between(_, minor) if range.max.is_none_or(|max| minor <= max) => {
                range.min = range.min.max(Some(minor));
            }
            Releases::Since(minor) | Releases::Between(minor, _) => {
                range.max = Some(range.max.unwrap_or(minor).min(minor - 1));
            }
            Releases::Before(minor) => range.min = range.min.max(Some(minor)),
        }
    }
    let is_fix = fixes(addon).any(|fix| fix.first() == version.first());
    let is_known_to_work = match addon.support.is_empty() || last_row.is_some() {
        true => is_fix,
        false => is_listed && ceiling.is_none(),
    };
    let can_be_followed = addon.retired.is_none() && stand_in(addon, version).is_none();
    Entry { version, range, advisable: is_known_to_work && can_be_followed }
}

/// Returns the entries to give to the host.
///
/// If no version lists the target yet, the host recommends the last entry, provided that it is
/// advisable. The last entry normally stands for versions newer than the table, and is not
/// advisable. It is dropped here if the table's newest version would get only a note at such a
/// target, so that the host recommends that version.
fn published(addon: &Addon) -> Vec<Entry> {
    let mut entries = entries(addon);
    if let [.., newest, past_table] = entries[..]
        && !past_table.advisable
        && newest.advisable
        && past_table.range == (Range { max: None, ..newest.range })
        && let Some((_, listed_until)) = Listing::of(addon, newest.version.first()).current
        && newest.range.max == Some(listed_until)
    {
        entries.pop();
    }
    entries
}

/// Tells the host the add-on's title, how to upgrade it, and when support for each version ends.
pub fn teach(addon: &Addon, knowledge: &Knowledge) {
    knowledge.add_addon_title(addon.name, addon.title);
    if addon.upgrade_notes.is_some() || addon.minors_per_upgrade.is_some() {
        let notes = addon.upgrade_notes.unwrap_or_default();
        knowledge.add_addon_upgrade(addon.name, notes, addon.minors_per_upgrade);
    }
    if addon.support.iter().any(|row| row.end_of_life.is_some()) {
        for Entry { version, .. } in entries(addon) {
            if let Some(day) = addon.end_of_life(version) {
                knowledge.add_addon_end_of_life(addon.name, &version.to_string(), day);
            }
        }
    }
}

/// Describes the add-on and its versions to the host.
pub fn details(addon: &Addon) -> RuleDetails {
    let version = |entry: Entry| AddonVersion {
        name: entry.version.to_string(),
        oldest: entry.range.min.map(crate::release),
        newest: entry.range.max.map(crate::release),
        advisable: entry.advisable,
    };
    let versions = published(addon).into_iter().map(version).collect();
    let described = foghorn_sdk::Addon { has_sidecars: !addon.sidecars.is_empty(), versions };
    // This title is used only if no suitable version is known. Otherwise the host writes the title.
    let action = match addon.retired {
        Some(_) => format!("Replace {}", addon.title),
        None => format!("Find a version of {} that supports Kubernetes {{target}}", addon.title),
    };
    RuleDetails {
        id: addon.name.into(),
        action: Some(action),
        impact: if addon.advisory { Impact::Note } else { Impact::Usual },
        addon: Some(described),
        ..RuleDetails::default()
    }
}

#[cfg(test)]
mod tests {
    use foghorn_sdk::Stage;

    use super::*;
    use crate::fit::{Switch, timeline};
    use crate::registry::{BUILT_IN, named};

    fn needed(addon: &str, minor: u16) -> Option<String> {
        let mut entries = entries(named(addon)).into_iter();
        let entry = entries.find(|entry| entry.advisable && entry.range.holds(minor))?;
        Some(entry.version.to_string())
    }

    #[test]
    fn the_oldest_advisable_version_respects_tables_and_breaks() {
        assert_eq!(needed("cert-manager", 35).as_deref(), Some("1.19"));
        assert_eq!(needed("strimzi", 33).as_deref(), Some("0.45.1"));
        assert_eq!(needed("rook", 30).as_deref(), Some("1.14.2"));
        assert_eq!(needed("gatekeeper", 22).as_deref(), Some("3.5"));
        assert_eq!(needed("karpenter", 31).as_deref(), Some("1.0.5"));
        assert_eq!(needed("cert-manager", 45), None);
        assert_eq!(needed("ingress-nginx", 30), None);
    }

    /// Returns the Kubernetes minors for which `advice` is recommended, but on which `version`
    /// would still get a warning or an error.
    fn troubled(addon: &Addon, advice: Entry, version: Version) -> Vec<u16> {
        let steps = timeline(addon, Some(version), Switch::Unset, None).milestones;
        let stage = |minor| steps.iter().rfind(|step| step.release.minor <= minor).unwrap().stage;
        let covered = (0..=HORIZON).filter(|&minor| advice.range.holds(minor));
        covered
            .filter(|&minor| matches!(stage(minor), Stage::Deprecated | Stage::Removed))
            .collect()
    }

    #[test]
    fn following_any_advice_ends_the_finding() {
        for addon in BUILT_IN {
            let entries = entries(addon);
            for &advice in entries.iter().filter(|entry| entry.advisable) {
                // Advice that names only a minor may be followed with any of its patches.
                let patches = entries.iter().map(|entry| entry.version.first());
                let patches = patches.filter(|patch| patch.line() == advice.version);
                for version in patches.chain([advice.version]) {
                    let troubled = troubled(addon, advice, version);
                    assert!(troubled.is_empty(), "{} {version} on {troubled:?}", addon.name);
                }
            }
        }
    }

    #[test]
    fn past_the_table_the_newest_version_is_advised_only_if_it_ends_the_warning() {
        let advised = |addon| {
            published(addon).pop().filter(|last| last.advisable && last.range.max.is_some())
        };
        for addon in BUILT_IN {
            let Some(last) = advised(addon) else { continue };
            let beyond = Entry { range: Range { max: None, ..last.range }, ..last };
            assert_eq!(troubled(addon, beyond, last.version), [0; 0], "{}", addon.name);
        }
        assert!(advised(named("cert-manager")).is_some());
        assert_eq!(advised(named("talos")), None);
        assert_eq!(advised(named("ingress-nginx")), None);
    }

    /// The table that maps chart versions to add-on versions usually gives only minor versions. It
    /// gives a patch only where that patch fixes a known failure.
    #[test]
    fn advice_can_be_followed_with_a_chart_that_has_other_numbers() {
        let mut faults = Vec::new();
        for addon in BUILT_IN {
            for advice in entries(addon).into_iter().filter(|entry| entry.advisable) {
                for numbering in addon.chart_versions.iter().chain(addon.image_versions) {
                    let mut steps = numbering.steps.iter();
                    let newest = steps.rfind(|step| match advice.version.line() {
                        // Each 0.0.N has its own row.
                        Version::ZERO => step.1 == advice.version,
                        line => step.1.line() == line,
                    });
                    let app = newest.and_then(|step| numbering.app(step.0.first()));
                    if app.is_some_and(|app| !troubled(addon, advice, app).is_empty()) {
                        faults.push(format!("{} with app {}", numbering.name, advice.version));
                    }
                }
            }
        }
        assert!(faults.is_empty(), "these rows are missing: {faults:?}");
    }

    #[test]
    fn an_entry_holds_the_releases_on_which_its_version_draws_no_warning() {
        for addon in BUILT_IN.iter().filter(|addon| addon.retired.is_none()) {
            for Entry { version, range, .. } in entries(addon) {
                let steps = timeline(addon, Some(version.first()), Switch::Unset, None).milestones;
                for minor in 0..=HORIZON {
                    let stage =
                        steps.iter().rfind(|step| step.release.minor <= minor).unwrap().stage;
                    let is_before_gap = addon.breaks.iter().any(|known| {
                        known.concerns(version.first())
                            && matches!(known.releases, Releases::Between(gap, _) if minor < gap)
                    });
                    if stage != Stage::Changed && !is_before_gap {
                        let place = format!("{} {version} on 1.{minor}", addon.name);
                        assert_eq!(range.holds(minor), stage == Stage::Available, "{place}");
                    }
                }
            }
        }
    }
}
