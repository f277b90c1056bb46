//! Reads `tables.toml`, which says where each maintainers' table is and how it is laid out.

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{DocumentMut, Item, Table};

pub const BUILT_IN: &str = include_str!("tables.toml");

pub enum Format {
    /// A Markdown file, which must have this many tables with the layout's columns.
    Markdown { tables: usize },
    /// A YAML or JSON file. The rows are the list under this top-level key, or else the whole
    /// document.
    Yaml { list: Option<String> },
}

/// One `[[table]]` of `tables.toml`: where an add-on's compatibility table is, and how to read it.
/// `REFRESH.md` explains each key.
pub struct Layout {
    pub addon: String,
    pub repository: String,
    pub path: String,
    pub source: String,
    pub second_hand: bool,
    pub format: Format,
    pub version: String,
    pub releases: Vec<String>,
    pub min: Option<String>,
    pub max: Option<String>,
    pub marks: Vec<String>,
    pub earlier_releases: u16,
    pub released: Option<String>,
    pub end_of_life: Option<String>,
    /// A placeholder text in the maintainers' table, and the path of the file in their repository
    /// that holds the value to replace it with.
    pub placeholder: Option<(String, String)>,
}

impl Layout {
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let document: DocumentMut = text.parse()?;
        let tables = document.get("table").and_then(Item::as_array_of_tables);
        let mut layouts = Vec::new();
        for (index, table) in tables.context("tables.toml has no [[table]]")?.iter().enumerate() {
            let layout = Self::parse(Keys(table.clone()));
            layouts.push(layout.with_context(|| format!("table {} of tables.toml", index + 1))?);
        }
        // Tables with ranges go first, so that a row that they add gets its end-of-life date in the
        // same run.
        layouts.sort_by_key(|layout| !layout.has_ranges());
        Ok(layouts)
    }

    fn parse(mut keys: Keys) -> Result<Self> {
        let format = match keys.required("format")?.as_str() {
            "markdown" => Format::Markdown { tables: keys.number("tables")?.unwrap_or(1).into() },
            "yaml" | "json" => Format::Yaml { list: keys.text("list")? },
            other => bail!("`{other}` is not a known format"),
        };
        let layout = Self {
            addon: keys.required("addon")?,
            repository: keys.required("repository")?,
            path: keys.required("path")?,
            source: keys.required("source")?,
            second_hand: keys.take("second_hand", Item::as_bool)?.unwrap_or(false),
            format,
            version: keys.required("version")?,
            releases: keys.texts("releases")?,
            min: keys.text("min")?,
            max: keys.text("max")?,
            marks: keys.texts("marks")?,
            earlier_releases: keys.number("earlier_releases")?.unwrap_or(0),
            released: keys.text("released")?,
            end_of_life: keys.text("end_of_life")?,
            placeholder: keys.text("placeholder")?.zip(keys.text("placeholder_path")?),
        };
        if let Some((key, _)) = keys.0.iter().next() {
            bail!("`{key}` is not a known key");
        }
        ensure!(layout.has_ranges() || layout.end_of_life.is_some(), "it names no column to read");
        Ok(layout)
    }

    /// Returns whether the table gives Kubernetes releases, and not only end-of-life dates.
    pub fn has_ranges(&self) -> bool {
        self.range_columns().next().is_some() || !self.marks.is_empty()
    }

    pub fn range_columns(&self) -> impl Iterator<Item = &String> {
        self.releases.iter().chain(&self.min).chain(&self.max)
    }

    /// Returns the columns that the table must have.
    pub fn columns(&self) -> Vec<&str> {
        let columns = [&self.version].into_iter().chain(self.range_columns());
        columns.chain(&self.released).chain(&self.end_of_life).map(String::as_str).collect()
    }
}

/// The keys of a `[[table]]` that have not been read yet.
struct Keys(Table);

impl Keys {
    fn take<T>(&mut self, key: &str, read: impl Fn(&Item) -> Option<T>) -> Result<Option<T>> {
        let read = |item| read(&item).with_context(|| format!("`{key}` has the wrong type"));
        self.0.remove(key).map(read).transpose()
    }

    fn text(&mut self, key: &str) -> Result<Option<String>> {
        self.take(key, |item| item.as_str().map(String::from))
    }

    fn required(&mut self, key: &str) -> Result<String> {
        self.text(key)?.with_context(|| format!("`{key}` is missing"))
    }

    fn texts(&mut self, key: &str) -> Result<Vec<String>> {
        let texts = self.take(key, |item| {
            item.as_array()?.iter().map(|value| value.as_str().map(String::from)).collect()
        });
        Ok(texts?.unwrap_or_default())
    }

    fn number(&mut self, key: &str) -> Result<Option<u16>> {
        self.take(key, |item| item.as_integer()?.try_into().ok())
    }
}
