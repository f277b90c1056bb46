//! Reads and writes an add-on's file, keeping its comments and layout.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, InlineTable, Item, RawString, Value};

use super::cell::{Range, Version};
use super::layout::Layout;

/// The keys of a `support` row, in the order in which they are written.
const KEYS: [&str; 6] = ["version", "min", "max", "end_of_life", "as_of", "source"];

/// A row of the `support` list in an add-on's file: a version, and the Kubernetes releases that it
/// supports.
#[derive(Clone, PartialEq)]
pub struct Row {
    pub version: Version,
    pub range: Range,
    pub end_of_life: Option<String>,
    pub as_of: String,
    pub source: String,
}

impl Row {
    fn read(value: &Value) -> Result<Self> {
        let table = value.as_inline_table().context("a row is not an inline table")?;
        let text = |key| table.get(key).and_then(Value::as_str);
        let required = |key| text(key).with_context(|| format!("a row has no `{key}`"));
        let release = |key| text(key).map(str::parse).transpose();
        Ok(Self {
            version: required("version")?.parse()?,
            range: Range { min: release("min")?, max: release("max")? },
            end_of_life: text("end_of_life").map(String::from),
            as_of: required("as_of")?.to_owned(),
            source: required("source")?.to_owned(),
        })
    }

    /// Returns the value for each of `KEYS`.
    fn values(&self) -> [Option<String>; 6] {
        [
            Some(self.version.to_string()),
            self.range.min.map(|release| release.to_string()),
            self.range.max.map(|release| release.to_string()),
            self.end_of_life.clone(),
            Some(self.as_of.clone()),
            Some(self.source.clone()),
        ]
    }

    fn write(&self, table: &mut InlineTable) {
        for (key, value) in KEYS.into_iter().zip(self.values()) {
            match value {
                Some(value) => table.insert(key, value.into()),
                None => table.remove(key),
            };
        }
        let rank = |key: &str| KEYS.iter().position(|known| *known == key).unwrap_or(KEYS.len());
        table.sort_values_by(|left, _, right, _| rank(left).cmp(&rank(right)));
        table.fmt();
    }

    /// Describes how the row differs from `old`, as in `max 1.35 -> 1.36`.
    fn difference(&self, old: &Self) -> String {
        let pairs = KEYS.into_iter().zip(old.values().into_iter().zip(self.values()));
        let changes = pairs.filter(|(_, (old, new))| old != new).map(|(key, (old, new))| {
            let [old, new] = [old, new].map(|value| value.unwrap_or_else(|| "none".into()));
            format!("{key} {old} -> {new}")
        });
        Vec::from_iter(changes).join(", ")
    }
}

pub struct AddonFile {
    pub name: String,
    pub rows: Vec<Row>,
    rows_on_disk: Vec<Row>,
    document: DocumentMut,
    path: PathBuf,
}

impl AddonFile {
    /// Reads all the add-on files in a folder, sorted by name.
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        let entries = fs::read_dir(folder);
        let entries = entries.with_context(|| format!("cannot open {}", folder.display()))?;
        let mut paths = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
        paths.sort();
        let read = |path: &PathBuf| {
            Self::read(path).with_context(|| format!("cannot read {}", path.display()))
        };
        paths.iter().map(read).collect()
    }

    fn read(path: &Path) -> Result<Self> {
        let document: DocumentMut = fs::read_to_string(path)?.parse()?;
        let support = document.get("support").and_then(Item::as_array).into_iter().flatten();
        let rows = support.map(Row::read).collect::<Result<Vec<_>>>()?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, rows_on_disk: rows.clone(), rows, document, path: path.to_owned() })
    }

    pub fn url(&self, source: &str) -> Option<&str> {
        self.document.get("sources")?.get(source)?.get("url")?.as_str()
    }

    /// Returns the newest `as_of` date in any of the file's lists, or in `retired`.
    pub fn newest_date(&self) -> Option<&str> {
        let lists = self.document.iter().filter_map(|(_, item)| item.as_array());
        let rows = lists.flatten().chain(self.document.get("retired").and_then(Item::as_value));
        rows.filter_map(|row| row.as_inline_table()?.get("as_of")?.as_str()).max()
    }

    /// Updates the layout's entry in `[sources]` to point to the file that was read.
    pub fn cite(&mut self, layout: &Layout, path: &str) -> Result<()> {
        if self.url(&layout.source).is_some_and(|url| url.ends_with(path)) {
            return Ok(());
        }
        let url = format!("https://github.com/{}/blob/HEAD/{path}", layout.repository);
        let mut source = InlineTable::from_iter([("url", url)]);
        if layout.second_hand {
            source.insert("second_hand", true.into());
        }
        let sources = self.document.get_mut("sources").and_then(Item::as_table_mut);
        let sources =
            sources.with_context(|| format!("{} has no [sources]", self.path.display()))?;
        sources[&layout.source] = toml_edit::value(source);
        Ok(())
    }

    /// Returns a line for each row that is new or changed.
    pub fn changes(&self) -> Vec<String> {
        let lines = self.rows.iter().filter_map(|row| match self.on_disk(row) {
            None => Some(format!("+ {}: {}", row.version, row.range)),
            Some(old) => {
                (old != row).then(|| format!("~ {}: {}", row.version, row.difference(old)))
            }
        });
        lines.collect()
    }

    fn on_disk(&self, row: &Row) -> Option<&Row> {
        self.rows_on_disk.iter().find(|old| old.version == row.version)
    }

    pub fn write_if_changed(&self) -> Result<()> {
        if self.rows == self.rows_on_disk {
            return Ok(());
        }
        let fault = || format!("cannot write {}", self.path.display());
        let mut document = self.document.clone();
        let support = document["support"].or_insert(toml_edit::value(Array::new()));
        let support = support.as_array_mut().with_context(fault)?;
        for (index, row) in self.rows.iter().enumerate() {
            match self.on_disk(row) {
                Some(old) if old == row => continue,
                Some(_) => {}
                None => insert_line(support, index),
            }
            row.write(
                support.get_mut(index).and_then(Value::as_inline_table_mut).with_context(fault)?,
            );
        }
        fs::write(&self.path, document.to_string()).with_context(fault)
    }
}

/// Inserts an empty row on a new line. A comment after the previous row stays on that row's line.
fn insert_line(rows: &mut Array, index: usize) {
    let gap = rows.get(index).map_or(Some(rows.trailing()), |next| next.decor().prefix());
    let gap = gap.and_then(RawString::as_str).unwrap_or_default().to_owned();
    let (comment, rest) = gap.split_once('\n').unwrap_or_default();
    match rows.get_mut(index) {
        Some(next) => next.decor_mut().set_prefix(format!("\n{rest}")),
        None => rows.set_trailing(format!("\n{rest}")),
    }
    let row = Value::from(InlineTable::new()).decorated(format!("{comment}\n  "), "");
    rows.insert_formatted(index, row);
    rows.set_trailing_comma(true);
}
