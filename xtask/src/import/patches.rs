//! Imports a release's newest patch and end-of-life date, and lists the patch notes that may
//! describe a known fault.

use std::collections::BTreeSet;

use anyhow::Result;
use regex_lite::Regex;

use super::Import;
use crate::table::{Row, Table};
use crate::tables::PatchTables;
use crate::upstream::changelog::Changelog;
use crate::upstream::schedule::{self, Schedule};

/// The phrases with which a note says that an earlier release broke something.
const REGRESSION: &str = r"(?xi)
    regress | \brevert | \broll(ed|s|ing)?\s?back\sthe\b
    | \b(since|starting\s(in|with|from))\s(kubernetes\s)?v?1\.\d
    | \b(introduced|broken?)\s(in|by|with)\b
    | \bv?1\.\d+(\.\d+)?\+
    | \b(disabled?s?|off|false)\b.*\bby\sdefault | \b(back|demoted?)\sto\s(alpha|beta|disabled|off|false)
    | \b(disabled?s?|turn(ed|s)?\soff)\b.*\bfeature[\s-]?gate";

pub fn run(import: &mut Import, tables: &mut PatchTables) -> Result<()> {
    let upstream = import.upstream;
    match &upstream.schedule {
        Some(Some(schedule)) => import_schedule(import, tables, schedule),
        Some(None) => import.ask("--schedule", format!("it does not list {}.", import.release)),
        None => {}
    }
    let Some(changelog) = &upstream.changelog else { return Ok(()) };
    if let Some(newest) = changelog.newest_patch
        && known_patch(import, &tables.patches) < Some(newest)
    {
        import.ask(
            format!("{}.{newest}", import.release),
            "the changelog does not date it. Give a --schedule that lists it, or edit patches.tsv.",
        );
    }
    list_regressions(import, &tables.ledger, changelog)
}

fn known_patch(import: &Import, patches: &Table) -> Option<u16> {
    patches.find(&[&import.release.to_string()])?.get("patch").parse().ok()
}

fn import_schedule(import: &mut Import, tables: &mut PatchTables, schedule: &Schedule) {
    // The schedule can lag behind the changelog, and then still lists a released patch as the next
    // one.
    let shipped = import.upstream.changelog.as_ref().and_then(|changelog| changelog.newest_patch);
    let next = schedule.next.filter(|next| Some(next.number) <= shipped);
    let newest = next.unwrap_or(schedule.newest);
    if known_patch(import, &tables.patches) > Some(newest.number) {
        return import.ask("--schedule", "it is older than patches.tsv, so it was not imported.");
    }
    let release = import.release.to_string();
    let cells = [("patch", newest.number.to_string()), ("date", newest.date.to_string())];
    update(tables.patches.entry(&[&release]), &cells);
    let support = tables.support.entry(&["upstream", &release]);
    update(support, &[("until", schedule.end_of_life.to_string())]);
    if support.get("extended").is_empty() {
        support.set("extended", "-");
    }
}

/// Sets a row's cells. A row that is already right keeps its date and source, so that a second run
/// changes nothing.
fn update(row: &mut Row, cells: &[(&str, String)]) {
    if cells.iter().any(|(column, text)| row.get(column) != text) {
        cells.iter().for_each(|(column, text)| row.set(column, text));
        row.set("as_of", jiff::Zoned::now().date().to_string());
        row.set("source", schedule::SOURCE);
    }
}

fn list_regressions(import: &mut Import, ledger: &Table, changelog: &Changelog) -> Result<()> {
    let regression = Regex::new(REGRESSION)?;
    let pulls =
        ledger.rows.iter().flat_map(|row| row.get("pull").split(|c: char| !c.is_ascii_digit()));
    // A changelog lists an urgent note twice, so remember the pull requests seen.
    let mut seen = BTreeSet::from_iter(pulls);
    for note in changelog.notes.iter().filter(|note| regression.is_match(&note.text)) {
        if seen.insert(&note.pull) {
            import.ask(
                format!(
                    "{}.{} #{} has no row in {}",
                    import.release, note.patch, note.pull, ledger.name
                ),
                &note.text,
            );
        }
    }
    Ok(())
}
