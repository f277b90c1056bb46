//! Reads the tab-separated tables that are compiled into the binary.

/// Returns the cells in the named columns, for each row of a table.
pub fn rows<const N: usize>(table: &'static str, columns: [&str; N]) -> Vec<[&'static str; N]> {
    foghorn_sdk::Table::new(table).rows().map(|row| columns.map(|name| row.get(name))).collect()
}
