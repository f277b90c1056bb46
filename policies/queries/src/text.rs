//! Finds keys and values in YAML, JSON or Jsonnet text that cannot be parsed, such as a template.

use std::borrow::Cow;

use crate::tokens::quoted;

/// A key and its string.
pub(crate) struct Pair<'t> {
    pub(crate) key: &'t str,
    /// The value as it stands in the text.
    pub(crate) written: &'t str,
    /// The value without the escapes of the format around it.
    pub(crate) value: Cow<'t, str>,
}

/// Each `key: value` with a wanted key that starts a line or an entry of a `{…}` mapping. Comment
/// lines and the values of `passed_over` keys are not searched.
pub(crate) fn pairs<'t>(
    text: &'t str,
    wanted: impl Fn(&str) -> bool,
    passed_over: impl Fn(&str) -> bool,
) -> Vec<Pair<'t>> {
    let mut pairs = Vec::new();
    let (mut at, mut line) = (0, 0);
    while at < text.len() {
        let entry = text[at..].trim_start_matches([' ', '\t', '-']);
        let column = text.len() - entry.len() - line;
        let starts_line = at == line;
        let mut rest = entry;
        if starts_line && (entry.starts_with('#') || entry.starts_with("//")) {
            rest = &entry[entry.find('\n').unwrap_or(entry.len())..];
        } else if let Some((key, after)) = split_key(entry) {
            let is_json = entry.starts_with('"');
            if (wanted(key) || passed_over(key)) && holds_string(after, is_json) {
                let (pair, after) = split_value(key, after, starts_line.then_some(column));
                pairs.extend(wanted(key).then_some(pair));
                rest = after;
            } else if is_json && let Some(inside) = after.trim_start().strip_prefix('"') {
                // Skip the whole string, because a title or a legend may contain text that looks
                // like an entry.
                rest = &inside[quoted(inside, '"').len()..];
            }
        }
        let Some(separator) = rest.find(['\n', '{', ',']) else { break };
        at = text.len() - rest.len() + separator + 1;
        if text[..at].ends_with('\n') {
            line = at;
        }
    }
    pairs
}

/// The key that an entry starts with, and what follows its colon.
fn split_key(entry: &str) -> Option<(&str, &str)> {
    let entry = entry.trim_start_matches(['"', '\'']);
    let length = entry.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')?;
    let (key, rest) = entry.split_at(length);
    Some((key, rest.trim_start_matches(['"', '\'', ' ']).strip_prefix(':')?))
}

/// Whether what follows a key is a string, and not a list or a mapping. JSON quotes its strings.
fn holds_string(text: &str, is_json: bool) -> bool {
    let start = text.trim_start();
    let first_key = split_key(start.strip_prefix('{').unwrap_or(start).trim_start());
    let is_mapping = first_key.is_some_and(|(_, after)| after.starts_with([' ', '"', '{', '\n']));
    let is_list = start.starts_with('[') || start.starts_with("- ");
    start.starts_with(['"', '\'']) || !(is_json || is_mapping || is_list)
}

/// Reads the string after a key, and also returns the remaining text. `column` is the key's column,
/// if the key starts its line.
fn split_value<'t>(key: &'t str, text: &'t str, column: Option<usize>) -> (Pair<'t>, &'t str) {
    let start = text.trim_start();
    let (written, value, rest) = if let Some(inside) = start.strip_prefix('"') {
        let written = quoted(inside, '"');
        let json = start.get(..written.len() + 2).unwrap_or_default();
        let unescaped = || written.replace("\\\"", "\"").replace("\\n", "\n");
        let value = serde_json::from_str(json).unwrap_or_else(|_| unescaped());
        (written, Cow::Owned(value), &inside[written.len()..])
    } else if let Some(inside) = start.strip_prefix('\'') {
        let (written, rest) = inside.split_at(single_quoted_length(inside));
        (written, Cow::Owned(written.replace("''", "'")), rest)
    } else {
        let (written, rest) = text.split_at(match column {
            Some(column) => block_length(text, column),
            None => text.find([',', '}', '\n']).unwrap_or(text.len()),
        });
        (written, Cow::Borrowed(written), rest)
    };
    (Pair { key, written, value }, rest)
}

/// YAML doubles a single quote to escape it.
fn single_quoted_length(text: &str) -> usize {
    let mut from = 0;
    while let Some(quote) = text[from..].find('\'').map(|offset| from + offset) {
        if !text[quote + 1..].starts_with('\'') {
            return quote;
        }
        from = quote + 2;
    }
    text.len()
}

/// The length of the rest of a line, and of the lines below that are indented past a column.
fn block_length(text: &str, column: usize) -> usize {
    let belongs = |(index, line): &(usize, &str)| {
        let content = line.trim_start();
        *index == 0 || content.is_empty() || line.len() - content.len() > column
    };
    let lines = text.split_inclusive('\n').enumerate().take_while(belongs);
    text[..lines.map(|(_, line)| line.len()).sum()].trim_end().len()
}
