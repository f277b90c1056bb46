//! Reads and writes one tab-separated table. Cells that are not changed are written back as they
//! were read.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::timeline::Timeline;

/// The names that the timeline column can have.
const TIMELINE: [&str; 2] = ["timeline", "life"];

#[derive(Clone, PartialEq)]
pub struct Row {
    cells: BTreeMap<String, String>,
    pub timeline: Timeline,
}

impl Row {
    /// Returns a cell, or an empty string if the table has no such column.
    pub fn get(&self, column: &str) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn set(&mut self, column: &str, text: impl Into<String>) {
        self.cells.insert(column.into(), text.into());
    }

    /// Adds a source to the `source` cell, unless it is there already.
    pub fn cite(&mut self, source: &str) {
        match self.get("source") {
            "" => self.set("source", source),
            old if !old.contains(source) => self.set("source", format!("{old}; {source}")),
            _ => {}
        }
    }

    fn key(&self, columns: &[&str]) -> Vec<&str> {
        columns.iter().map(|column| self.get(column)).collect()
    }
}

pub struct Table {
    /// The table's path relative to the policies folder.
    pub name: String,
    pub rows: Vec<Row>,
    file: PathBuf,
    header: Vec<String>,
    /// The columns that identify a row, in the order that rows are sorted by.
    key: &'static [&'static str],
    original: Vec<Row>,
}

impl Table {
    pub fn read(policies: &Path, name: &str, key: &'static [&'static str]) -> Result<Self> {
        let file = policies.join(name);
        let text =
            fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
        let mut lines = text.lines().map(|line| Vec::from_iter(line.split('\t').map(String::from)));
        let header = lines.next().unwrap_or_default();
        for column in key {
            ensure!(
                header.iter().any(|heading| heading == column),
                "{name} has no column `{column}`"
            );
        }
        let row = |cells: Vec<String>| {
            ensure!(cells.len() == header.len(), "{} cells, not {}", cells.len(), header.len());
            let mut cells = BTreeMap::from_iter(header.iter().cloned().zip(cells));
            let timeline = TIMELINE.iter().find_map(|column| cells.remove(*column));
            let timeline = timeline.map(|text| text.parse()).transpose()?.unwrap_or_default();
            Ok(Row { cells, timeline })
        };
        let rows = lines
            .zip(2..)
            .map(|(cells, line)| row(cells).with_context(|| format!("{name}, line {line}")))
            .collect::<Result<Vec<_>>>()?;
        Ok(Self { name: name.into(), original: rows.clone(), rows, file, header, key })
    }

    pub fn find(&self, key: &[&str]) -> Option<&Row> {
        self.rows.iter().find(|row| row.key(self.key) == key)
    }

    /// Returns the row with a key. If there is none, an empty one is added at its sorted position.
    pub fn entry(&mut self, key: &[&str]) -> &mut Row {
        let index =
            self.rows.iter().position(|row| row.key(self.key) == key).unwrap_or_else(|| {
                let index = self.place_of(key);
                let cells =
                    self.key.iter().zip(key).map(|(&column, &cell)| (column.into(), cell.into()));
                self.rows
                    .insert(index, Row { cells: cells.collect(), timeline: Timeline::default() });
                index
            });
        &mut self.rows[index]
    }

    /// Returns the index for a new row. A table may group rows by their first cell without sorting
    /// the groups.
    fn place_of(&self, key: &[&str]) -> usize {
        let is_later = |row: &Row| &row.key(self.key)[..] > key;
        let is_in_group = |row: &Row| row.key(self.key).first() == key.first();
        match self.rows.iter().rposition(|row| is_in_group(row) && !is_later(row)) {
            Some(earlier) => earlier + 1,
            None => self.rows.iter().position(is_later).unwrap_or(self.rows.len()),
        }
    }

    /// Returns a row's key as text for a person to read.
    pub fn label(&self, row: &Row) -> String {
        row.key(self.key).join(" ").trim_end().into()
    }

    /// Returns a line for each row that was added (`+`), changed (`~`) or removed (`-`).
    pub fn changes(&self) -> Vec<String> {
        let mut old = Vec::from_iter(&self.original);
        let mut new = Vec::from_iter(&self.rows);
        new.retain(|row| {
            old.iter().position(|old| old == row).map(|same| old.remove(same)).is_none()
        });
        let has_timelines = self.header.iter().any(|name| TIMELINE.contains(&name.as_str()));
        let mut lines = Vec::new();
        for row in new {
            let (label, timeline) = (self.label(row), &row.timeline);
            let index = old.iter().position(|old| old.key(self.key) == row.key(self.key));
            lines.push(match index.map(|index| old.remove(index)) {
                None if has_timelines => format!("+ {label}: {timeline}"),
                None => {
                    let columns =
                        self.header.iter().filter(|name| !self.key.contains(&name.as_str()));
                    let cells = columns.map(|name| format!("{name} {}", row.get(name)));
                    format!("+ {label}: {}", Vec::from_iter(cells).join("; "))
                }
                Some(old) if old.timeline != *timeline => {
                    format!("~ {label}: {} -> {timeline}", old.timeline)
                }
                Some(old) => {
                    let columns = self.header.iter().filter(|name| old.get(name) != row.get(name));
                    let cells = columns.map(|name| format!("{name} -> {}", row.get(name)));
                    format!("~ {label}: {}", Vec::from_iter(cells).join("; "))
                }
            });
        }
        lines.extend(old.iter().map(|row| format!("- {}", self.label(row))));
        lines
    }

    pub fn write(&self) -> Result<()> {
        let mut text = self.header.join("\t") + "\n";
        for row in &self.rows {
            let cells = self.header.iter().map(|column| match column.as_str() {
                column if TIMELINE.contains(&column) => row.timeline.to_string(),
                column => row.get(column).into(),
            });
            text += &(Vec::from_iter(cells).join("\t") + "\n");
        }
        fs::write(&self.file, text).with_context(|| format!("cannot write {}", self.file.display()))
    }
}
