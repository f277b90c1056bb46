//! Deserializes Foghorn's YAML files, such as `foghorn.yaml`, with errors that name the key and
//! line.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow};
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;

use super::{Dialect, Json, Lines, pointer};
use crate::text::suggestion;

/// The name and text of a file, kept so that later validation errors can give a line and column.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub name: String,
    pub text: String,
}

impl Origin {
    /// Reads a file, which an editor may have saved with a BOM or as UTF-16.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let text = File::open(path).and_then(|file| std::io::read_to_string(super::decoded(file)));
        Ok(Self { text: text.with_context(|| format!("cannot read {name}"))?, name })
    }

    /// Parses the file, and returns each non-empty document with its index.
    pub fn documents(&self, dialect: Dialect) -> Result<Vec<(usize, Json<'_>)>> {
        let documents = super::parse(&self.text, dialect)
            .map_err(|error| self.error(error.offset, &error.to_string()))?;
        Ok(documents.into_iter().enumerate().filter(|(_, document)| !document.is_null()).collect())
    }

    fn error(&self, offset: usize, message: &str) -> Error {
        let position = Lines::new(&self.text).position(&self.text, offset);
        anyhow!("{}:{}:{}: {message}", self.name, position.line, position.column)
    }

    fn offset_of(&self, document: usize, at: &str) -> usize {
        let spans = super::spans(&self.text, Dialect::Config);
        let span = spans.get(document).map(|root| root.nearest(at));
        span.map_or(0, |span| span.key.as_ref().map_or(span.start, |key| key.range.start))
    }

    /// Returns the line number of the value at a JSON pointer in the first document.
    pub fn line_of(&self, at: &str) -> usize {
        Lines::new(&self.text).position(&self.text, self.offset_of(0, at)).line
    }

    /// Builds an error that gives the file, line, column and key of the value at a JSON pointer.
    pub fn error_at(&self, document: usize, at: &str, message: &str) -> Error {
        let offset = self.offset_of(document, at);
        let key = pointer::segments(at).collect::<Vec<_>>().join(".");
        self.error(
            offset,
            &if key.is_empty() { message.to_owned() } else { format!("{key}: {message}") },
        )
    }

    /// Deserializes `value`, which is the file's document at index `document`, into a `T`.
    pub fn read<T: DeserializeOwned>(&self, document: usize, value: &Json) -> Result<T> {
        serde_path_to_error::deserialize(value.to_value()).map_err(|error| {
            let mut at = String::new();
            for segment in error.path() {
                match segment {
                    Segment::Seq { index } => pointer::push(&mut at, &index.to_string()),
                    Segment::Map { key } => pointer::push(&mut at, key),
                    Segment::Enum { .. } | Segment::Unknown => {}
                }
            }
            self.error_at(document, &at, &with_suggestion(&error.inner().to_string()))
        })
    }
}

/// Adds a suggestion of the most similar valid name to serde's "unknown field `x`, expected one of
/// `a`, `b`".
pub fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(word)
            if message.starts_with("unknown field") || message.starts_with("unknown variant") =>
        {
            format!("{message}{}", suggestion(word, quoted))
                .replacen("unknown field", "unknown key", 1)
                .replacen("unknown variant", "unknown value", 1)
        }
        _ => message.to_owned(),
    }
}
