//! Updates `flags.tsv` and `plugins.tsv`, which record what the components accept on their command
//! lines.

use std::collections::BTreeSet;

use super::Import;
use crate::release::Release;
use crate::table::{Row, Table};
use crate::upstream::binaries::{self, FlagStatus};

pub fn flags(import: &mut Import, table: &mut Table) {
    let release = import.release;
    for binary in import.upstream.binaries.iter().flat_map(|binaries| &binaries.components) {
        let tabled = table.rows.iter().filter(|row| {
            row.get("component") == binary.name
                && row.get("builds") == "all"
                && is_accepted(row, release)
        });
        let tabled = tabled.map(|row| row.get("flag").to_owned()).collect();
        for (flag, status) in binaries::flags(binary, tabled) {
            let is_new = table.find(&[&flag, binary.name]).is_none();
            let row = table.entry(&[&flag, binary.name]);
            if is_new {
                row.set("builds", "all");
                row.set("remedy", "Leave the flag out until the upgrade that adds it.");
            }
            record(import, row, &format!("{} --{flag}", binary.name), status, is_new);
        }
    }
}

pub fn plugins(import: &mut Import, table: &mut Table) {
    let binaries = import.upstream.binaries.as_ref();
    let Some(listed) =
        binaries.and_then(|binaries| binaries.api_server()).map(|server| server.plugins())
    else {
        return;
    };
    if listed.is_empty() {
        return import
            .ask("plugins", "none was found in kube-apiserver --help. Has its wording changed?");
    }
    let tabled = table.rows.iter().map(|row| row.get("plugin"));
    for plugin in BTreeSet::from_iter(tabled.chain(listed.iter().copied()).map(String::from)) {
        let is_new = table.find(&[&plugin]).is_none();
        let row = table.entry(&[&plugin]);
        if is_new {
            row.set("remedy", "Leave it out until the upgrade that adds it.");
        }
        let is_listed = listed.contains(plugin.as_str());
        let status = if is_listed { FlagStatus::Accepted } else { FlagStatus::Unknown };
        record(import, row, &format!("plugin {plugin}"), status, is_new);
    }
}

/// Returns whether a release accepts the flag or plugin. If its timeline does not start with
/// `available`, it has always existed.
fn is_accepted(row: &Row, release: Release) -> bool {
    let opens_late = row.timeline.0.first().is_some_and(|first| first.state == "available");
    row.timeline.at(release).map_or(!opens_late, |state| state != "removed")
}

fn record(import: &mut Import, row: &mut Row, subject: &str, status: FlagStatus, is_new: bool) {
    let release = import.release;
    let was_accepted = !is_new && is_accepted(row, release);
    let was_there_before = !is_new && is_accepted(row, Release(release.0.saturating_sub(1)));
    let state = match status {
        FlagStatus::Unknown if !was_accepted => return,
        FlagStatus::Unknown if !was_there_before => {
            return import.ask(subject, "the binary lacks it. Did it come in a later patch?");
        }
        FlagStatus::Unknown => "removed",
        // An earlier release had it and this one still does, so the recorded removal is wrong. Do
        // not record `available` here, because that would mean that earlier releases lack it.
        _ if !was_accepted && was_there_before => {
            row.timeline.0.retain(|milestone| milestone.release != release);
            import.ask(subject, "the binary accepts it, so its removal is taken back.");
            return record(import, row, subject, status, false);
        }
        _ if !was_accepted => "available",
        FlagStatus::Deprecated => "deprecated",
        // Some deprecations are announced only in the release notes, so keep a recorded deprecation
        // even if the binary does not show it.
        FlagStatus::Accepted | FlagStatus::Hidden => return,
    };
    if row.timeline.at(release) == Some(state) {
        return;
    }
    // A flag that is new in this release cannot get a second milestone in the same release.
    if state == "deprecated" && row.timeline.shipped().any(|step| step.release == release) {
        return;
    }
    row.timeline.set(release, state);
    row.cite(&format!("binary of {release}"));
    if state != "available" {
        import
            .ask(subject, format!("it is {state}. Write its remedy, now `{}`.", row.get("remedy")));
    }
}
