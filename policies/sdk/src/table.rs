//! Tab-separated tables that are searched in place, so that no call has to parse a whole table.

use crate::Timeline;

/// A header line, then rows sorted by their first column, bytewise.
///
/// ```
/// const FRUIT: foghorn_sdk::Table = foghorn_sdk::Table::new("name\tcolour\nfig\tgreen\nfig\tblue\nplum\tred\n");
///
/// FRUIT.verify()?;
/// let colours: Vec<_> = FRUIT.find("fig").map(|row| row.get("colour")).collect();
/// assert_eq!(colours, ["green", "blue"]);
/// assert_eq!(FRUIT.find("plum").count(), 1);
/// assert_eq!(FRUIT.find("pear").count(), 0);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Table(&'static str);

/// One line of a [`Table`].
#[derive(Clone, Copy, Debug)]
pub struct Row {
    header: &'static str,
    line: &'static str,
}

impl Table {
    /// Wraps text, usually from `include_str!`.
    pub const fn new(text: &'static str) -> Self {
        Self(text)
    }

    fn header_and_body(self) -> (&'static str, &'static str) {
        let (header, body) = self.0.split_once('\n').unwrap_or((self.0, ""));
        (header.trim_end(), body)
    }

    /// The names in the header.
    pub fn columns(self) -> impl Iterator<Item = &'static str> {
        self.header_and_body().0.split('\t')
    }

    /// Every row.
    pub fn rows(self) -> impl Iterator<Item = Row> {
        let (header, body) = self.header_and_body();
        body.lines().map(move |line| Row { header, line })
    }

    /// The rows whose first cell is `key`, by binary search.
    pub fn find(self, key: &str) -> impl Iterator<Item = Row> {
        let (header, body) = self.header_and_body();
        let row = move |line| Row { header, line };
        let (mut low, mut high) = (0, body.len());
        while low < high {
            let before = &body.as_bytes()[low..low + (high - low) / 2];
            let start = low + before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
            let line = body[start..].split_inclusive('\n').next().unwrap_or_default();
            if row(line.trim_end()).cell(0) < key {
                low = start + line.len();
            } else {
                high = start;
            }
        }
        body[low..].lines().map(row).take_while(move |row| row.cell(0) == key)
    }

    /// Checks that rows are sorted and as wide as the header. Call it from a test.
    pub fn verify(self) -> Result<(), String> {
        let width = self.0.lines().next().unwrap_or_default().split('\t').count();
        let mut previous = "";
        for (row, line) in self.rows().zip(2..) {
            if row.line.split('\t').count() != width {
                return Err(format!("line {line} does not have {width} cells"));
            }
            if row.cell(0) < previous {
                return Err(format!("line {line}: `{}` sorts before `{previous}`", row.cell(0)));
            }
            previous = row.cell(0);
        }
        Ok(())
    }
}

impl Row {
    /// The cell in the column that has this name in the header. Panics if there is no such column.
    pub fn get(self, column: &str) -> &'static str {
        self.cell(self.position(column))
    }

    /// The timeline in the column of this name. Panics, naming the row, if the cell is not one.
    pub fn get_timeline(self, column: &str) -> Timeline {
        self.timeline(self.position(column))
    }

    fn position(self, column: &str) -> usize {
        let mut names = self.header.as_bytes().split(|&byte| byte == b'\t');
        let position = names.position(|name| name == column.as_bytes());
        position.unwrap_or_else(|| panic!("the table has no column `{column}`"))
    }

    /// Every cell, in the order of the [columns](Table::columns).
    pub fn cells(self) -> impl Iterator<Item = &'static str> {
        self.line.split('\t')
    }

    /// The cell in a column, counted from 0; empty past the end.
    pub fn cell(self, column: usize) -> &'static str {
        // Split on bytes. Cells are short, and `str::split` takes longer to set up than this takes
        // to run.
        let mut widths = self.line.as_bytes().split(|&byte| byte == b'\t').map(<[u8]>::len);
        let start: usize = widths.by_ref().take(column).map(|width| width + 1).sum();
        widths.next().map_or("", |width| &self.line[start..start + width])
    }

    /// The timeline written in a column. Panics, naming the row, if the cell is not one.
    pub fn timeline(self, column: usize) -> Timeline {
        self.cell(column).parse().unwrap_or_else(|error| panic!("row `{}`: {error}", self.cell(0)))
    }
}
