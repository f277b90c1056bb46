//! Removes a release and all later ones from the tables.

use std::collections::BTreeSet;

use crate::release::Release;
use crate::table::{Row, Table};
use crate::tables::Tables;
use crate::timeline::stage;

pub fn run(tables: &mut Tables, release: Release) {
    // A flag or admission plugin whose timeline does not start with `available` has always existed.
    // Keep its row, with an empty timeline.
    for table in [&mut tables.flags, &mut tables.plugins] {
        for row in table.rows.iter_mut().filter(|row| starts_from(row, release)) {
            if stage(&row.timeline.0[0].state) != "available" {
                row.timeline.0.clear();
            }
        }
    }
    for table in tables.all() {
        table.rows.retain(|row| !starts_from(row, release));
        for row in &mut table.rows {
            row.timeline.0.retain(|milestone| milestone.release < release);
        }
    }
    forget_replacements(&mut tables.apis);
}

fn starts_from(row: &Row, release: Release) -> bool {
    row.timeline.0.first().is_some_and(|first| first.release >= release)
}

/// Removes each replacement API version whose own row has been removed.
fn forget_replacements(apis: &mut Table) {
    let name = |version: &str, row: &Row| (version.to_owned(), row.get("kind").to_owned());
    let rows = BTreeSet::from_iter(apis.rows.iter().map(|row| name(row.get("apiVersion"), row)));
    for row in &mut apis.rows {
        let left = row.get("replacements").split_whitespace();
        let left = Vec::from_iter(left.filter(|version| rows.contains(&name(version, row))));
        row.set("replacements", left.join(" "));
    }
}
