//! Generates the manual of an add-on's rule from its data.

use std::collections::BTreeSet;

use crate::data::{Addon, Break, Proof, Support};
use crate::rebuilt;

pub fn of(addon: &Addon) -> String {
    let parts = [
        retirement(addon),
        table(addon),
        breaks(addon),
        "### What to do".into(),
        remedy(addon),
        "### What is matched".into(),
        recognition(addon),
        sources(addon),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// Returns the add-on's main source link, which is normally that of the newest row in its support
/// table. The rule's manual lists all the sources.
pub fn main_source(addon: &Addon) -> Option<&'static str> {
    addon
        .support
        .last()
        .map(|row| row.proof)
        .or_else(|| proofs(addon).next())
        .and_then(|proof| proof.url)
}

fn proofs(addon: &Addon) -> impl Iterator<Item = Proof> {
    let rows = addon.support.iter().map(|row| row.proof);
    let breaks = addon.breaks.iter().map(|known| known.proof);
    rows.chain(breaks).chain(addon.retired.as_ref().map(|retired| retired.proof))
}

fn table(addon: &Addon) -> String {
    let Addon { title, meaning, .. } = addon;
    if addon.support.is_empty() {
        return format!("Foghorn has no table of the Kubernetes releases that {title} supports.");
    }
    let has_ends = addon.support.iter().any(|row| row.end_of_life.is_some());
    let (heading, line) = if has_ends { (" End of life |", "---|") } else { ("", "") };
    let level = if addon.advisory { "note" } else { "warning" };
    let mut text = format!(
        "This table lists the Kubernetes releases on which each version of {title} is {meaning}. A \
         listed version gets a {level} at any other release. The manual's page on add-ons explains what happens to \
         versions and releases that are not in the table.\n\n\
         | Version | Kubernetes |{heading} As of |\n|---|---|---|{line}"
    );
    let facts = |row: &Support| (row.range, addon.end_of_life(row.version), row.proof.second_hand);
    for run in addon.support.chunk_by(|row, next| facts(row) == facts(next)) {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let end = if run.len() > 1 { format!(" to {}", last.version) } else { String::new() };
        text += &format!("\n| {}{end} | {} |", first.version, first.range);
        if has_ends {
            text += &format!(" {} |", addon.end_of_life(first.version).unwrap_or_default());
        }
        text += &format!(" {} |", dated(last.proof));
    }
    if has_ends {
        text += "\n\nBeing past its end of life is not a finding. Foghorn uses that date only to choose a version to recommend.";
    }
    text
}

fn dated(proof: Proof) -> String {
    let date = proof.as_of.unwrap_or("no date");
    format!("{date}{}", if proof.second_hand { ", second-hand" } else { "" })
}

fn breaks(addon: &Addon) -> String {
    let line = |known: &Break| {
        let from = known.from.map(|from| format!(" from {from}")).unwrap_or_default();
        let and = if known.from.is_some() { " and" } else { "" };
        let below =
            known.below.map(|below| format!("{and} older than {below}")).unwrap_or_default();
        let only_if = known.only_if.map(|condition| format!(" if {condition}")).unwrap_or_default();
        let unless = known.unless_env.map(|name| format!(" unless `{name}` is set"));
        let component = known.component.map(|name| format!(" The part that fails is its {name}."));
        let component = component.unwrap_or_default();
        let releases = known.releases.to_string();
        let (releases, unless, why) =
            (releases.trim_start_matches("on "), unless.unwrap_or_default(), known.why);
        format!(
            "\n- A version{from}{below} fails on Kubernetes {releases}{only_if}{unless}: {why}.{component}"
        )
    };
    let lines: String = addon.breaks.iter().map(line).collect();
    if lines.is_empty() {
        return lines;
    }
    format!(
        "These failures are known. Those with a condition (\"if\") are reported as warnings. The others are \
         errors when Foghorn sees the workload that runs the failing program, and otherwise warnings.\n{lines}"
    )
}

fn remedy(addon: &Addon) -> String {
    let title = addon.title;
    let step = match &addon.retired {
        Some(retired) => retired.instead.into(),
        None => format!("Move to a version of {title} that supports your target release."),
    };
    let limit = match addon.minors_per_upgrade {
        None => String::new(),
        Some(1) => " Upgrade one minor version at a time.".into(),
        Some(count) => format!(" Upgrade by at most {count} minor versions at a time."),
    };
    match addon.upgrade_notes {
        Some(notes) => format!("{step} Before you upgrade {title}, read <{notes}>.{limit}"),
        None => format!("{step}{limit}"),
    }
}

fn retirement(addon: &Addon) -> String {
    let Some(retired) = &addon.retired else { return String::new() };
    let (title, day) = (addon.title, retired.on);
    format!("The maintainers of {title} retired it on {day}, so every version gets a warning.")
}

fn recognition(addon: &Addon) -> String {
    let fields = Vec::from_iter(addon.places.iter().map(|place| match place.kind {
        "/" => place.path.to_owned(),
        kind => format!("{} {}", kind.trim_start_matches('/'), place.path),
    }));

    let ways: [(&str, Vec<&str>); 7] = [
        ("Images", addon.image_names().collect()),
        (
            "Images under any other registry path (the finding is then only likely)",
            rebuilt::names(addon).collect(),
        ),
        ("Charts", addon.chart_names().collect()),
        ("Repositories and downloads", addon.origin_addresses().collect()),
        ("Labels", addon.labels.into()),
        ("EKS add-ons", addon.provider_names.into()),
        (
            "Fields in which the add-on's own config, or an installer's config that names it, gives its version \
             (in a path, `*` is any one key or index, and `**` is any depth)",
            fields.iter().map(String::as_str).collect(),
        ),
    ];
    let mut lines = String::new();
    for (way, mut names) in ways.into_iter().filter(|(_, names)| !names.is_empty()) {
        let mut seen = BTreeSet::new();
        names.retain(|name| seen.insert(*name));
        lines += &format!("\n- {way}: `{}`", names.join("`, `"));
    }
    format!("The rule recognises {} by these names:\n{lines}", addon.title)
}

/// Lists each source once, with the last date on which it was read.
fn sources(addon: &Addon) -> String {
    let mut distinct: Vec<Proof> = Vec::new();
    for proof in proofs(addon) {
        match distinct.iter_mut().find(|known| known.url == proof.url) {
            Some(known) => known.as_of = known.as_of.max(proof.as_of),
            None => distinct.push(proof),
        }
    }
    let lines: String = distinct
        .iter()
        .filter_map(|&proof| Some(format!("\n- {} ({})", proof.url?, dated(proof))))
        .collect();
    if lines.is_empty() { lines } else { format!("These facts are from:\n{lines}") }
}
