//! Writes new values in the same style as the rest of the file.

use std::collections::HashMap;

use crate::syntax::{self, Dialect, Json, Span, Style};

pub struct Spelling {
    /// Whether new keys are written in quotes, as they must be in JSON.
    quote_keys: bool,
    /// Whether new strings are written in quotes, as they are in JSON and KYAML.
    quote_strings: bool,
    /// How far a nested mapping is indented.
    pub step: usize,
    /// The quote character of each string that the object has in quotes. A copy of such a string
    /// keeps its quotes, because other YAML readers treat more text as dates and numbers than
    /// kubectl does.
    quotes: HashMap<String, char>,
}

fn note_quotes(text: &str, span: &Span, quotes: &mut HashMap<String, char>) {
    span.children.iter().for_each(|child| note_quotes(text, child, quotes));
    let written = text.get(span.start..span.end).unwrap_or_default();
    if let Some(quote) = written.chars().next().filter(|first| "'\"".contains(*first)) {
        quotes.insert(written.trim_matches(quote).into(), quote);
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Returns the text without quotes if that is safe in any position, and otherwise in quotes.
fn plain(text: &str) -> String {
    let is_safe = text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "./-_".contains(c))
        && !text
            .get(..5)
            .is_some_and(|year| year.ends_with('-') && year[..4].parse::<u16>().is_ok())
        && syntax::parse(text, Dialect::Kubectl)
            .is_ok_and(|read| read.first().and_then(Json::as_str) == Some(text));
    if is_safe { text.into() } else { quoted(text) }
}

impl Spelling {
    pub fn of(text: &str, root: &Span) -> Self {
        let column = |span: &Span| {
            span.key.as_ref().map(|key| {
                text[..key.range.start].bytes().rev().take_while(|byte| *byte != b'\n').count()
            })
        };
        let nested = root.children.iter().find(|child| child.style == Style::BlockMap);
        let step =
            nested.and_then(|outer| column(outer.children.first()?)?.checked_sub(column(outer)?));
        let first = root.children.first().filter(|_| root.style.is_flow());
        let mut quotes = HashMap::new();
        note_quotes(text, root, &mut quotes);
        Self {
            quotes,
            quote_keys: first
                .and_then(|child| child.key.as_ref())
                .is_some_and(|key| text[key.range.clone()].starts_with('"')),
            quote_strings: root.style.is_flow()
                && root.children.iter().any(|child| child.style == Style::DoubleQuoted),
            step: step.unwrap_or(2).clamp(1, 8),
        }
    }

    /// Whether a value fits after its key in block style.
    pub fn is_inline(value: &Json) -> bool {
        value.items().is_empty() && value.fields().is_empty()
    }

    /// Writes a string with the same quotes as the `old` text that it replaces.
    pub fn like(&self, old: &str, text: &str) -> String {
        match old.as_bytes() {
            [b'\'', ..] if !text.contains(char::is_control) => {
                format!("'{}'", text.replace('\'', "''"))
            }
            [b'"', ..] => quoted(text),
            _ if self.quote_keys => quoted(text),
            _ => plain(text),
        }
    }

    pub fn flow_entry(&self, key: &str, value: &Json) -> String {
        format!("{}: {}", self.like("", key), self.flow(value))
    }

    /// Formats a value on one line, in YAML's flow style, such as `{a: [1, 2]}`.
    pub fn flow(&self, value: &Json) -> String {
        match value {
            Json::String(text) if !self.quote_strings && !self.quote_keys => {
                self.like(&self.quotes.get(&**text).map(char::to_string).unwrap_or_default(), text)
            }
            Json::List(items) => format!(
                "[{}]",
                items.iter().map(|item| self.flow(item)).collect::<Vec<_>>().join(", ")
            ),
            Json::Map(fields) => format!(
                "{{{}}}",
                fields
                    .iter()
                    .map(|(key, value)| self.flow_entry(key, value))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
            scalar => scalar.to_value().to_string(),
        }
    }

    /// Formats a value in YAML's indented block style, and returns the lines.
    pub fn block(&self, value: &Json) -> Vec<String> {
        if Self::is_inline(value) {
            return vec![self.flow(value)];
        }
        let mut lines = Vec::new();
        for item in value.items() {
            let marks = std::iter::once("- ").chain(std::iter::repeat("  "));
            lines.extend(marks.zip(self.block(item)).map(|(mark, line)| format!("{mark}{line}")));
        }
        for (key, value) in value.fields() {
            if Self::is_inline(value) {
                lines.push(self.flow_entry(key, value));
            } else {
                lines.push(format!("{}:", plain(key)));
                lines.extend(
                    self.block(value).iter().map(|line| format!("{:1$}{line}", "", self.step)),
                );
            }
        }
        lines
    }
}
