//! Updates `apis.tsv`, which records the API versions that each release serves.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Import;
use crate::release::Release;
use crate::table::{Row, Table};
use crate::timeline::{Milestone, stage};
use crate::upstream::Kind;
use crate::upstream::markers::Lifecycle;

pub fn run(import: &mut Import, table: &mut Table) {
    let (release, upstream) = (import.release, import.upstream);
    let server = upstream.binaries.as_ref().and_then(|binaries| binaries.server.as_ref());
    let served = server.map(|server| server.resources.clone());
    let served = served.or_else(|| upstream.openapi.as_ref().map(|document| document.resources()));
    let life = |kind: &Kind| upstream.markers.as_ref()?.lifecycles.get(kind).copied();
    // Only the newest release may update planned deprecations and removals. An older release's
    // plans must not overwrite what has happened since.
    let is_newest = table
        .rows
        .iter()
        .flat_map(|row| row.timeline.shipped())
        .all(|step| step.release <= release);

    let added = add_rows(import, table, served.as_ref());
    // Subresources are skipped, because no input lists every version that they accept.
    for row in table.rows.iter_mut().filter(|row| !row.get("resource").contains('/')) {
        let kind = kind_of(row);
        let life = life(&kind);
        let has_expired = life.and_then(|life| life.removed).is_some_and(|end| end <= release);
        let old = row.timeline.at(release).map(String::from);
        let was_served = old.as_deref().is_some_and(|state| state != "removed");
        let is_served = match &served {
            Some(served) => served.contains_key(&kind) && (server.is_some() || !has_expired),
            None => was_served && !has_expired,
        };
        if is_served {
            let by_default = server.map(|server| server.served_by_default.contains(&kind));
            let switch = switch(&kind.0, by_default, old.as_deref().filter(|_| was_served));
            let stage = match life.and_then(|life| life.deprecated) {
                Some(from) if from <= release => "deprecated",
                None if was_served => old.as_deref().map_or("available", stage),
                _ => "available",
            };
            row.timeline.set(release, &format!("{stage}{switch}"));
            if let Some(life) = life.filter(|life| is_newest && life.removed.is_some()) {
                replace_plans(row, release, life, &switch);
            }
        } else if was_served {
            row.timeline.set(release, "removed");
            row.timeline.0.retain(|milestone| !milestone.planned);
        }
    }
    for kind in &added {
        offer_as_replacement(import, table, kind);
    }
    for row in &table.rows {
        let ends = row
            .timeline
            .shipped()
            .any(|step| step.release == release && stage(&step.state) != "available");
        let is_silent = row.get("replacements").is_empty() && row.get("advice").is_empty();
        if is_silent && ends {
            import.ask(
                table.label(row),
                "it is deprecated or removed, and has no replacement. Write its advice.",
            );
        }
    }
}

fn kind_of(row: &Row) -> Kind {
    (row.get("apiVersion").into(), row.get("kind").into())
}

/// Adds an empty row for each served kind that has none, and returns those kinds.
fn add_rows(
    import: &mut Import,
    table: &mut Table,
    served: Option<&BTreeMap<Kind, String>>,
) -> Vec<Kind> {
    let (release, markers) = (import.release, import.upstream.markers.as_ref());
    let mut added = Vec::new();
    for (kind @ (version, name), resource) in served.into_iter().flatten() {
        let life = markers.and_then(|markers| markers.lifecycles.get(kind));
        let has_expired = life.and_then(|life| life.removed).is_some_and(|end| end <= release);
        if has_expired || table.find(&[version, name]).is_some() {
            continue;
        }
        let folder = markers.and_then(|markers| markers.folders.get(version));
        let source = format!(
            "https://github.com/kubernetes/api/tree/release-{release}/{}",
            folder.map_or("", String::as_str)
        );
        let row = table.entry(&[version, name]);
        row.set("resource", resource);
        row.set("source", source);
        added.push(kind.clone());
    }
    added
}

/// Returns the suffix for a timeline state, such as ` batch/v2alpha1=off`, if the API version is
/// off unless `--runtime-config` enables it. Otherwise returns an empty string.
fn switch(version: &str, by_default: Option<bool>, old: Option<&str>) -> String {
    // Since 1.24, new beta APIs are off by default, like all alpha APIs.
    let presumed = old.map_or(maturity(version).0 == STABLE, |state| !state.ends_with("=off"));
    if by_default.unwrap_or(presumed) { String::new() } else { format!(" {version}=off") }
}

fn replace_plans(row: &mut Row, release: Release, life: Lifecycle, switch: &str) {
    row.timeline.0.retain(|milestone| !milestone.planned);
    for (when, state) in
        [(life.deprecated, format!("deprecated{switch}")), (life.removed, "removed".into())]
    {
        if let Some(release) = when.filter(|&when| when > release) {
            row.timeline.insert(Milestone { release, start: None, state, planned: true });
        }
    }
}

const ALPHA: u8 = 0;
const BETA: u8 = 1;
const STABLE: u8 = 2;

/// Returns a sort key that orders versions as Kubernetes does: `v2`, `v1`, `v1beta2`, `v1beta1`,
/// `v1alpha1`.
fn maturity(api_version: &str) -> (u8, Vec<u32>) {
    let version = api_version.rsplit('/').next().unwrap_or(api_version);
    let level = match version {
        _ if version.contains("alpha") => ALPHA,
        _ if version.contains("beta") => BETA,
        _ => STABLE,
    };
    (level, version.split(char::is_alphabetic).filter_map(|digits| digits.parse().ok()).collect())
}

/// Lists a new beta or stable version as a replacement for the older versions of its kind, and any
/// newer versions as replacements for it.
fn offer_as_replacement(import: &mut Import, table: &mut Table, (new, kind): &Kind) {
    let group = |version: &str| version.rsplit_once('/').map(|(group, _)| group.to_owned());
    let relatives = (table.rows.iter().map(kind_of))
        .filter(|(version, other)| other == kind && group(version) == group(new) && version != new);
    for (other, _) in Vec::from_iter(relatives) {
        let (worse, better) =
            if maturity(&other) < maturity(new) { (&other, new) } else { (new, &other) };
        let row = table.entry(&[worse, kind]);
        let mut versions = Vec::from_iter(row.get("replacements").split_whitespace());
        if maturity(better).0 == ALPHA || versions.contains(&better.as_str()) {
            continue;
        }
        versions.push(better);
        versions.sort_by_key(|version| Reverse(maturity(version)));
        row.set("replacements", versions.join(" "));
        let question = match row.get("migration") {
            "" if row.timeline.before(import.release) == Some("removed") => continue,
            "" => format!("{better} replaces it. Name a migration if a fix can be automatic."),
            name => {
                format!("{better} replaces it. Check that the migration `{name}` fits that too.")
            }
        };
        import.ask(format!("{worse} {kind}"), question);
    }
}
