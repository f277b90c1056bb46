//! Limits and wording that the rules share.

use foghorn_sdk::{Row, Timeline, nearest};

/// A rule stops one finding past the host's limit of 1,000, so that the host reports the subject as
/// too big.
pub(crate) const MOST_FINDINGS: usize = 1001;

/// Only a rule's first findings get a "did you mean" suggestion, because each compares a name with
/// a whole table.
const MOST_SUGGESTIONS: usize = 50;

/// The effect of nearly every finding of this policy.
pub(crate) fn does_not_start(program: impl std::fmt::Display) -> String {
    format!("{program} does not start")
}

/// Returns a row's remedy, or `fallback` if the cell is empty.
pub(crate) fn remedy(row: Row, fallback: &'static str) -> &'static str {
    Some(row.get("remedy")).filter(|cell| !cell.is_empty()).unwrap_or(fallback)
}

/// Returns the timeline and the remedy for a name that no release has. `index` is the number of
/// findings that the rule has already reported.
pub(crate) fn unknown(
    name: &str,
    known: impl Iterator<Item = &'static str>,
    index: usize,
) -> (Timeline, String) {
    let remedy = match (index < MOST_SUGGESTIONS).then(|| nearest(name, known)).flatten() {
        Some(near) => format!("Did you mean `{near}`? If not, remove it."),
        None => "Remove it: no release since 1.16 has it.".to_owned(),
    };
    (Timeline::new().provisional(), remedy)
}
