//! Decides how a maintainers' table changes an add-on's rows.

use std::ops::Bound;

use super::cell::{Range, Version};
use super::entry::{Entry, Published};
use super::file::Row;
use super::layout::Layout;

/// The information about an add-on that the report needs, apart from its changed rows.
#[derive(Default)]
pub struct Outcome {
    pub has_read_ranges: bool,
    pub questions: Vec<String>,
}

/// Adds and updates rows from a table. The rows stay sorted, and none is removed.
pub fn merge(rows: &mut Vec<Row>, layout: &Layout, table: &Published, outcome: &mut Outcome) {
    outcome.has_read_ranges |= layout.has_ranges();
    let oldest = rows.first().map(|row| row.version.without_patch());
    // Versions older than the first row were left out on purpose, so do not add them.
    let start = oldest.map_or(Bound::Unbounded, Bound::Included);
    for (&version, entry) in table.entries.range((start, Bound::Unbounded)) {
        if let Some(range) = entry.range {
            let question = merge_range(rows, &layout.source, table, version, entry, range);
            outcome.questions.extend(question);
        }
    }
    for row in rows {
        let minor = row.version.without_patch();
        let entries = table.entries.iter().filter(|(version, _)| version.without_patch() == minor);
        let day = entries.filter_map(|(_, entry)| entry.end_of_life.clone()).max();
        if day.is_some() && (row.end_of_life.is_none() || row.as_of <= table.date) {
            row.end_of_life = day;
        }
    }
}

/// Applies one entry of the table. Returns a question instead if a person must decide.
fn merge_range(
    rows: &mut Vec<Row>,
    source: &str,
    table: &Published,
    version: Version,
    entry: &Entry,
    mut range: Range,
) -> Option<String> {
    let minor = version.without_patch();
    let new_row = |version, range| Row {
        version,
        range,
        end_of_life: None,
        as_of: table.date.clone(),
        source: source.to_owned(),
    };
    // If a table lists no patch versions, its entry is for the newest patch of that minor version.
    let lists_patches = (table.entries.keys())
        .any(|listed| listed.patch.is_some() && listed.without_patch() == minor);
    let end = rows.partition_point(|row| match lists_patches {
        true => row.version.first_patch() <= version.first_patch(),
        false => row.version.without_patch() <= minor,
    });
    let Some(row) = rows[..end].last_mut().filter(|row| row.version.without_patch() == minor)
    else {
        if !entry.is_released {
            return Some(format!(
                "{version} was left out, as it has no release day by {}",
                table.date
            ));
        }
        rows.insert(end, new_row(minor, range));
        return None;
    };
    if table.date < row.as_of {
        return None;
    }
    if entry.is_cut_off {
        range.min = range.min.min(row.range.min);
    }
    if range != row.range && row.version.first_patch() < version.first_patch() {
        rows.insert(end, new_row(version, range));
    } else if row.source == source {
        row.range = range;
        row.as_of.clone_from(&table.date);
    } else if range != row.range {
        return Some(format!(
            "the table gives {version} the range {range}, but the row from `{}` has {}",
            row.source, row.range
        ));
    }
    None
}
