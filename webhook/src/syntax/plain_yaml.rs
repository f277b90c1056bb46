//! A fast parser for the YAML that tools and most people write: a single block-style document with
//! no anchors, tags or tabs.
//!
//! It never reports a syntax error. On any other input it gives up, and the full parser in
//! [`yaml`](super::yaml) reads the text instead. A test checks that the two parsers agree on all
//! input that this parser accepts.

use std::borrow::Cow;
use std::iter::repeat_n;

use memchr::{memchr, memchr3};

use super::{Dialect, Json, MAX_DEPTH, SyntaxError, scalar};
use crate::budget::Budget;

/// The longest key that this parser accepts, in bytes. libyaml rejects keys that are slightly
/// longer, so such keys are left to the full parser.
const LONGEST_KEY: usize = 1000;

/// Parses the document as kubectl would. Returns `None` if the text needs the full parser.
pub fn read<'t>(text: &'t str, budget: &Budget) -> Option<Result<Json<'t>, SyntaxError>> {
    has_only_printable_lines(text).then_some(())?;
    let most_values = budget.values_left();
    let mut reader = Reader { text, at: 0, line_start: 0, values: 1, most_values };
    let root = reader.document();
    // If this parser gave up while still within the budget, charge nothing. The full parser will
    // charge for the same text.
    (root.is_some() || reader.values > most_values).then_some(())?;
    match budget.spend(reader.values, reader.at) {
        Ok(()) => root.map(Ok),
        Err(limit) => Some(Err(SyntaxError::past(text.floor_char_boundary(reader.at), limit))),
    }
}

fn has_only_printable_lines(text: &str) -> bool {
    // `fold` is used instead of `any` because, without an early exit, the compiler can vectorize
    // the loop.
    let is_control = |byte: u8| (byte < b' ' && byte != b'\n') || byte == 0x7f;
    let is_special = |c: char| {
        matches!(
            c,
            '\u{80}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
    };
    !text.bytes().fold(false, |found, byte| found | is_control(byte))
        && (text.is_ascii() || !text.contains(is_special))
}

/// The state of the fast parser. Its parsing methods return `None` when the text has to be left to
/// the full parser.
struct Reader<'t> {
    text: &'t str,
    at: usize,
    line_start: usize,
    values: usize,
    most_values: usize,
}

impl<'t> Reader<'t> {
    fn document(&mut self) -> Option<Json<'t>> {
        self.next_content();
        if self.column() == 0 && self.rest().starts_with(b"---") {
            self.at += 3;
            self.end_line()?;
            self.next_content();
        }
        self.collection(0)?.filter(|_| self.rest().is_empty())
    }

    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Returns the byte `ahead` bytes after the current position, or a newline past the end of the
    /// text.
    fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(b'\n')
    }

    fn is_blank(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead), b' ' | b'\n')
    }

    fn column(&self) -> usize {
        self.at - self.line_start
    }

    fn skip_spaces(&mut self) {
        self.at += self.rest().iter().take_while(|byte| **byte == b' ').count();
    }

    fn rest_of_line(&self) -> &'t str {
        let rest = &self.text[self.at..];
        &rest[..memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())]
    }

    fn next_line(&mut self) {
        self.at = self.text.len().min(self.at + self.rest_of_line().len() + 1);
        self.line_start = self.at;
    }

    /// Moves to the next line. Returns `None` if the current line still has anything other than
    /// spaces or a comment.
    fn end_line(&mut self) -> Option<()> {
        let start = self.at;
        self.skip_spaces();
        let is_over = self.peek(0) == b'\n' || (self.peek(0) == b'#' && self.at > start);
        is_over.then(|| self.next_line())
    }

    /// Skips blank lines and comments, and returns the column of the next content. Returns `None`
    /// at the end of the text.
    fn next_content(&mut self) -> Option<usize> {
        while !self.rest().is_empty() {
            self.skip_spaces();
            match self.peek(0) {
                b'\n' | b'#' => self.next_line(),
                _ => return Some(self.column()),
            }
        }
        None
    }

    /// Moves from the end of a line to the next non-blank text, and returns the number of empty
    /// lines skipped.
    fn skip_breaks(&mut self) -> usize {
        let mut empty_lines = 0;
        loop {
            self.next_line();
            self.skip_spaces();
            if self.rest().first() != Some(&b'\n') {
                return empty_lines;
            }
            empty_lines += 1;
        }
    }

    fn is_at_item(&self) -> bool {
        self.peek(0) == b'-' && self.is_blank(1)
    }

    fn is_at_document_marker(&self) -> bool {
        self.column() == 0 && (self.rest().starts_with(b"---") || self.rest().starts_with(b"..."))
    }

    fn can_start_plain(&self) -> bool {
        !b"?:,[]{}#&*!|>'\"%@`\n".contains(&self.peek(0))
            && !self.is_at_item()
            && !self.is_at_document_marker()
    }

    /// Counts one more value, and returns `None` if the budget does not allow that many.
    fn counted(&mut self, value: Json<'t>) -> Option<Json<'t>> {
        self.values += 1;
        (self.values <= self.most_values).then_some(value)
    }

    /// Parses the block list or mapping at the current position. Returns `Some(None)` if no list or
    /// mapping starts here, and `None` to leave the text to the full parser.
    fn collection(&mut self, depth: usize) -> Option<Option<Json<'t>>> {
        (depth < MAX_DEPTH).then_some(())?;
        let (column, start) = (self.column(), (self.at, self.line_start));
        let collection = if self.is_at_item() {
            let mut items = Vec::new();
            while self.continues_at(column)? && self.is_at_item() {
                self.at += 1;
                items.push(self.entry(column, false, depth + 1)?);
                self.next_content();
            }
            Json::List(items)
        } else if let Some(mut key) = self.key() {
            let mut fields = Vec::new();
            loop {
                fields.push((key, self.entry(column, true, depth + 1)?));
                self.next_content();
                match self.continues_at(column)? {
                    true => key = self.key()?,
                    false => break Json::map(fields),
                }
            }
        } else {
            (self.at, self.line_start) = start;
            return Some(None);
        };
        self.counted(collection).map(Some)
    }

    /// Returns whether the next content starts at `column`, and so continues the current list or
    /// mapping. Returns `None` if the content is indented further, which is a syntax error.
    fn continues_at(&self, column: usize) -> Option<bool> {
        let is_over = self.rest().is_empty() || self.column() < column;
        (is_over || self.column() == column).then_some(!is_over)
    }

    /// Parses a mapping key and consumes the colon after it.
    fn key(&mut self) -> Option<Cow<'t, str>> {
        let (start, line) = (self.at, self.line_start);
        let key = match self.peek(0) {
            b'"' | b'\'' => self.quoted()?,
            _ => plain_key(self.can_start_plain().then(|| self.plain_words())?)?,
        };
        let is_short = self.line_start == line && self.at - start <= LONGEST_KEY;
        (is_short && self.peek(0) == b':' && self.is_blank(1)).then_some(())?;
        self.at += 1;
        Some(key)
    }

    /// Parses the value after a key's colon or a list item's dash. `column` is where that key or
    /// dash starts.
    fn entry(&mut self, column: usize, has_key: bool, depth: usize) -> Option<Json<'t>> {
        self.skip_spaces();
        let mut may_nest = !has_key;
        if matches!(self.peek(0), b'\n' | b'#') {
            self.next_line();
            may_nest = self.next_content().is_some_and(|next| {
                next > column || (has_key && next == column && self.is_at_item())
            });
            if !may_nest {
                return self.counted(Json::Null);
            }
        }
        if may_nest && let Some(collection) = self.collection(depth)? {
            return Some(collection);
        }
        let value = match self.peek(0) {
            b'|' | b'>' => self.block_scalar(column)?.into(),
            b'"' | b'\'' | b'[' | b'{' => {
                let value = self.flow(depth)?;
                return self.end_line().map(|()| value);
            }
            _ => scalar::resolve(self.plain(column)?, Dialect::Kubectl),
        };
        self.counted(value)
    }

    /// Consumes unquoted text up to a comment, a colon that ends a key, or the end of the line.
    fn plain_words(&mut self) -> &'t str {
        let start = self.at;
        loop {
            self.at += memchr3(b':', b'#', b'\n', self.rest()).unwrap_or(self.rest().len());
            match self.peek(0) {
                b':' if !self.is_blank(1) => self.at += 1,
                b'#' if !self.text[..self.at].ends_with(' ') => self.at += 1,
                _ => return self.text[start..self.at].trim_end_matches(' '),
            }
        }
    }

    /// Parses an unquoted scalar, which continues on each following line that is indented further
    /// than column `parent`.
    fn plain(&mut self, parent: usize) -> Option<Cow<'t, str>> {
        let mut text = Cow::Borrowed(self.can_start_plain().then(|| self.plain_words())?);
        while self.peek(0) == b'\n' {
            let empty_lines = self.skip_breaks();
            if self.column() <= parent || matches!(self.peek(0), b'#' | b'\n') {
                return Some(text);
            }
            fold(text.to_mut(), empty_lines);
            *text.to_mut() += self.plain_words();
        }
        (self.peek(0) == b'#').then(|| self.next_line()).map(|()| text)
    }

    fn quoted(&mut self) -> Option<Cow<'t, str>> {
        let quote = self.peek(0);
        let escape = if quote == b'"' { b'\\' } else { quote };
        let mut text = Cow::Borrowed("");
        self.at += 1;
        loop {
            let piece = &self.text[self.at..][..memchr3(quote, escape, b'\n', self.rest())?];
            self.at += piece.len();
            let (found, next) = (self.peek(0), self.peek(1));
            text += if found == b'\n' { piece.trim_end_matches(' ') } else { piece };
            if found == b'\n' || (found == b'\\' && next == b'\n') {
                match (found, self.skip_breaks()) {
                    (b'\n', empty_lines) => fold(text.to_mut(), empty_lines),
                    (_, empty_lines) => *text.to_mut() += &"\n".repeat(empty_lines),
                }
                (!self.is_at_document_marker()).then_some(())?;
                continue;
            }
            let escaped = match (found, next) {
                (b'\'', b'\'') | (b'\\', b'\\' | b'"' | b'/' | b' ') => char::from(next),
                (b'\\', b'n') => '\n',
                (b'\\', b't') => '\t',
                (b'\\', b'r') => '\r',
                (b'\\', _) => return None,
                _ => {
                    self.at += 1;
                    return Some(text);
                }
            };
            text.to_mut().push(escaped);
            self.at += 2;
        }
    }

    /// Parses a `|` or `>` block scalar. An explicit indentation, as in `|2`, is not supported.
    fn block_scalar(&mut self, parent: usize) -> Option<String> {
        let (is_folded, chomping) = (self.peek(0) == b'>', self.peek(1));
        self.at += 1 + usize::from(matches!(chomping, b'-' | b'+'));
        self.end_line()?;
        let (mut text, mut indent, mut empty_lines, mut was_indented) = (String::new(), 0, 0, None);
        while !self.rest().is_empty() {
            let line = self.rest_of_line();
            let spaces = line.bytes().take_while(|byte| *byte == b' ').count();
            // The first non-blank line sets the indentation, unless a blank line above it has more
            // spaces.
            if was_indented.is_none() {
                indent = indent.max(spaces).max(parent + 1);
            }
            if spaces == line.len() && spaces <= indent {
                empty_lines += 1;
            } else if spaces < indent {
                break;
            } else {
                match was_indented.replace(spaces > indent) {
                    Some(false) if is_folded && spaces == indent => fold(&mut text, empty_lines),
                    earlier => {
                        text.extend(repeat_n('\n', empty_lines + usize::from(earlier.is_some())))
                    }
                }
                text += &line[indent..];
                empty_lines = 0;
            }
            self.at += line.len();
            self.next_line();
        }
        let last_break = usize::from(was_indented.is_some() && chomping != b'-');
        text.extend(repeat_n('\n', last_break + if chomping == b'+' { empty_lines } else { 0 }));
        Some(text)
    }

    /// Parses a value in flow style: a scalar, `[...]` or `{...}`. All entries of a list or mapping
    /// must start on the same line.
    fn flow(&mut self, depth: usize) -> Option<Json<'t>> {
        let value = match self.peek(0) {
            b'"' | b'\'' => Json::String(self.quoted()?),
            b'[' => Json::List(self.bracketed(b']', depth, |reader| reader.flow(depth + 1))?),
            b'{' => Json::map(self.bracketed(b'}', depth, |reader| {
                Some((reader.flow_key()?, reader.flow(depth + 1)?))
            })?),
            _ => scalar::resolve(self.flow_words()?.into(), Dialect::Kubectl),
        };
        self.counted(value)
    }

    fn bracketed<T>(
        &mut self,
        closing: u8,
        depth: usize,
        mut entry: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        (depth < MAX_DEPTH).then_some(())?;
        let mut entries = Vec::new();
        loop {
            self.at += 1;
            self.skip_spaces();
            if self.peek(0) != closing {
                entries.push(entry(self)?);
                self.skip_spaces();
            }
            if self.peek(0) == closing {
                self.at += 1;
                return Some(entries);
            }
            (self.peek(0) == b',').then_some(())?;
        }
    }

    fn flow_key(&mut self) -> Option<Cow<'t, str>> {
        let (start, line) = (self.at, self.line_start);
        let is_quoted = matches!(self.peek(0), b'"' | b'\'');
        let key = if is_quoted { self.quoted()? } else { plain_key(self.flow_words()?)? };
        let is_short = self.line_start == line && self.at - start <= LONGEST_KEY;
        (is_short && self.peek(0) == b':' && (is_quoted || self.peek(1) == b' ')).then_some(())?;
        self.at += 1;
        self.skip_spaces();
        Some(key)
    }

    /// Consumes unquoted text inside brackets. It stops at `?` and `#`, because YAML parsers
    /// disagree about their meaning there. It also stops at a colon, unless the colon is inside a
    /// word, as in `app:1.2`.
    fn flow_words(&mut self) -> Option<&'t str> {
        self.can_start_plain().then_some(())?;
        let length = self.rest().array_windows().position(|[byte, next]| match byte {
            b':' => !next.is_ascii_alphanumeric() && *next != b'/',
            _ => b",[]{}?#\n".contains(byte),
        })?;
        self.at += length;
        Some(self.text[self.at - length..self.at].trim_end_matches(' '))
    }
}

/// Interprets an unquoted key as kubectl does, so that `on` becomes `true`. Returns `None` for the
/// merge key `<<`, which is left to the full parser.
fn plain_key(text: &str) -> Option<Cow<'_, str>> {
    let boolean = scalar::boolean(text, Dialect::Kubectl);
    (text != "<<").then(|| boolean.map_or(text.into(), |value| value.to_string().into()))
}

/// Applies YAML line folding: a single line break becomes a space, and a break followed by empty
/// lines becomes one newline for each empty line.
fn fold(text: &mut String, empty_lines: usize) {
    text.extend(if empty_lines == 0 { repeat_n(' ', 1) } else { repeat_n('\n', empty_lines) });
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::strategy::ValueTree;

    use super::super::yaml::{self, Keep};
    use super::*;

    /// Returns whether the fast parser accepts the text. If so, asserts that the full parser gives
    /// the same result.
    fn agrees(text: &str) -> bool {
        let Some(quick) = read(text, &Budget::for_size(text.len())) else { return false };
        let full = yaml::parse(text, Dialect::Kubectl, Keep::Values, &Budget::for_size(text.len()));
        let full = full.ok().map(|trees| Vec::from_iter(trees.into_iter().map(|(value, _)| value)));
        assert_eq!(Some(vec![quick.unwrap()]), full, "{text:?}");
        true
    }

    #[test]
    fn parses_the_yaml_that_tools_generate() {
        for text in [
            "---\n# Source: a\nkind: Pod # why\nspec:\n  on: yes\n  args:\n  - --port=80\n  - a: 1\n    b:\n",
            "a: some long\n  words\n\n  here\nb: 'it''s\n  so'\nc: \"x\\n\\\n  \\ y\"\n",
            "a: |-\n  x\n\n   y\nb: >\n  x\n  y\nc: {}\nd: [a, \"b\", {c: 1}]",
        ] {
            assert!(agrees(text), "{text:?}");
        }
    }

    #[test]
    fn agrees_with_libyaml_on_all_accepted_input() {
        let pick = |pieces: &'static str| prop::sample::select(Vec::from_iter(pieces.split('¦')));
        let line = (
            pick("¦¦¦¦ ¦  ¦  ¦  ¦    "),
            pick("a: ¦b: ¦c:¦d:¦- ¦-¦- e: ¦- - ¦¦¦¦'k': ¦\"k\":¦y : ¦<<: ¦? ¦---¦...¦# "),
            prop::collection::vec(
                pick(
                    "x¦x¦1¦ ¦ ¦ |¦ |-¦|+¦ >¦>-¦'¦''¦\"¦'q'¦\\¦\\n¦#¦ #¦:¦-¦[¦]¦[a]¦[a:1]¦{a:b: c:/}¦{a: 1}¦{¦}¦,¦é¦~¦no¦&a¦?",
                ),
                0..4,
            ),
        );
        let line = line.prop_map(|(indent, start, rest)| [indent, start, &rest.concat()].concat());
        let texts = (
            pick("a:¦a: ¦a: |¦a: >+¦a: x¦a: \"x¦a: 'x ¦-¦- a: x¦"),
            prop::collection::vec(line, 0..5),
        );
        let (mut runner, mut answered) = (proptest::test_runner::TestRunner::deterministic(), 0);
        for _ in 0..40_000 {
            let (first, lines) = texts.new_tree(&mut runner).unwrap().current();
            let text = [first, "\n", &lines.join("\n")].concat();
            answered += usize::from(agrees(&text)) + usize::from(agrees(&(text + "\"\n")));
        }
        assert!(answered > 5000, "{answered}");
    }

    #[test]
    fn stops_at_the_budget_and_depth_limits() {
        let (long, budget) = ("- 1\n".repeat(9000), Budget::modest(0));
        assert!(read(&long, &budget).unwrap().unwrap_err().limit().is_some());
        let nested = |depth| "- ".repeat(depth) + "[]";
        assert!(agrees(&nested(MAX_DEPTH - 2)) && !agrees(&nested(MAX_DEPTH)));
    }
}
