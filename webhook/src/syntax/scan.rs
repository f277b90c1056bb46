//! A fast parser for well-formed JSON.
//!
//! On malformed input it gives up without a reason, and `serde_json` then produces the error. Rare
//! escapes and fractions are also left to `serde_json`. Parsing is the largest cost of an admission
//! review, and most of the saving here comes from skipping values that are never read.

use std::borrow::Cow;

use serde::Deserialize;

use super::json::{FIELD_SET, MANAGED_FIELDS};
use super::{Json, MAX_DEPTH};

struct Scanner<'t, 'k> {
    text: &'t str,
    at: usize,
    /// The number of wrapper levels around the Kubernetes object, as in an admission review. These
    /// levels do not count towards the nesting limit.
    envelope: usize,
    /// The keys, at depth `envelope`, whose lists and mappings are kept as raw text.
    unread: &'k [&'k str],
    in_managed_fields: bool,
}

impl<'a> Json<'a> {
    /// Reads one JSON value.
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        if let Some(value) = scan(text, 0, &[]) {
            return Ok(value);
        }
        let mut reader = serde_json::Deserializer::from_str(text);
        reader.disable_recursion_limit();
        let value = Self::deserialize(&mut reader)?;
        reader.end().map(|()| value)
    }
}

/// Parses one JSON value, or returns `None` if the text is malformed.
///
/// A list or mapping at depth `envelope` whose key is in `unread` is not parsed or validated. Its
/// raw text is returned as a string.
pub fn scan<'t>(text: &'t str, envelope: usize, unread: &[&str]) -> Option<Json<'t>> {
    let mut scanner = Scanner { text, at: 0, envelope, unread, in_managed_fields: false };
    let value = scanner.value(0)?;
    scanner.peek().is_none().then_some(value)
}

/// Returns the position of the first quote, backslash or control character at or after `at`. It
/// tests eight bytes at a time.
#[inline]
fn find_special_byte(bytes: &[u8], mut at: usize) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    while let Some(word) = bytes.get(at..)?.first_chunk().copied().map(u64::from_le_bytes) {
        let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word;
        let found =
            (below(word, 0x20) | below(word ^ (ONES * 0x22), 1) | below(word ^ (ONES * 0x5c), 1))
                & (ONES << 7);
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize / 8);
        }
        at += 8;
    }
    Some(at + bytes[at..].iter().position(|byte| matches!(byte, b'"' | b'\\' | ..0x20))?)
}

impl<'t> Scanner<'t, '_> {
    /// Skips white space, and returns the next byte without consuming it.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    fn take(&mut self, wanted: u8) -> bool {
        let is_next = self.peek() == Some(wanted);
        self.at += usize::from(is_next);
        is_next
    }

    /// Moves past the rest of a string.
    #[inline]
    fn pass_string(&mut self) -> Option<()> {
        let bytes = self.text.as_bytes();
        loop {
            let at = find_special_byte(bytes, self.at)?;
            self.at = at + 1;
            match bytes[at] {
                b'"' => return Some(()),
                b'\\' => self.at = at + 2,
                _ => return None,
            }
        }
    }

    #[inline(always)]
    fn string(&mut self) -> Option<Cow<'t, str>> {
        let start = self.take(b'"').then_some(self.at)?;
        let end = find_special_byte(self.text.as_bytes(), start)?;
        if self.text.as_bytes()[end] != b'"' {
            return self.escaped_string().map(Cow::Owned);
        }
        self.at = end + 1;
        self.text.get(start..end).map(Cow::Borrowed)
    }

    /// Parses the rest of a string that contains escapes. Files in a ConfigMap are full of escapes,
    /// so the common escapes are decoded here. Any other escape is left to `serde_json`.
    #[inline(never)]
    fn escaped_string(&mut self) -> Option<String> {
        let (bytes, start, mut text) = (self.text.as_bytes(), self.at, String::new());
        loop {
            let at = find_special_byte(bytes, self.at)?;
            text.push_str(self.text.get(self.at..at)?);
            let (character, length) = match bytes[at..] {
                [b'"', ..] => {
                    self.at = at + 1;
                    return Some(text);
                }
                [b'\\', b'n', ..] => ('\n', 2),
                [b'\\', b't', ..] => ('\t', 2),
                [b'\\', b'r', ..] => ('\r', 2),
                [b'\\', escaped @ (b'"' | b'\\'), ..] => (escaped.into(), 2),
                // Go's JSON encoder always escapes `&`, `<` and `>` like this.
                [b'\\', b'u', b'0', b'0', b'2', b'6', ..] => ('&', 6),
                [b'\\', b'u', b'0', b'0', b'3', b'c', ..] => ('<', 6),
                [b'\\', b'u', b'0', b'0', b'3', b'e', ..] => ('>', 6),
                _ => {
                    self.pass_string()?;
                    return serde_json::from_str(self.text.get(start - 1..self.at)?).ok();
                }
            };
            text.push(character);
            self.at = at + length;
        }
    }

    /// Skips a list or mapping of any depth and returns its raw text. Only brackets and quotes are
    /// examined, so the content is not validated.
    fn pass_over(&mut self) -> Option<&'t str> {
        let (start, mut depth) = (self.at, 0_usize);
        loop {
            let byte = *self.text.as_bytes().get(self.at)?;
            self.at += 1;
            match byte {
                b'"' => self.pass_string()?,
                b'{' | b'[' => depth += 1,
                b'}' | b']' if depth == 1 => return self.text.get(start..self.at),
                b'}' | b']' => depth -= 1,
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn value(&mut self, depth: usize) -> Option<Json<'t>> {
        match self.peek()? {
            b'"' => self.string().map(Json::String),
            b'{' | b'[' if depth >= MAX_DEPTH + self.envelope => None,
            b'{' => self.map(depth + 1),
            b'[' => self.list(depth + 1),
            _ => self.word(),
        }
    }

    /// Calls [`Self::value`] without inlining it, so that a rarely taken branch does not get a
    /// separate copy of that code.
    #[inline(never)]
    fn list_or_map(&mut self, depth: usize) -> Option<Json<'t>> {
        self.value(depth)
    }

    fn word(&mut self) -> Option<Json<'t>> {
        let length = self.text.as_bytes()[self.at..]
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte))
            .count();
        self.at += length;
        match self.text.get(self.at - length..self.at)? {
            "null" => Some(Json::Null),
            "true" => Some(Json::Bool(true)),
            "false" => Some(Json::Bool(false)),
            number => number.parse().ok().map(Json::Number),
        }
    }

    fn list(&mut self, depth: usize) -> Option<Json<'t>> {
        self.at += 1;
        let mut items = Vec::new();
        while !self.take(b']') {
            (items.is_empty() || self.take(b',')).then_some(())?;
            items.push(self.value(depth)?);
        }
        Some(Json::List(items))
    }

    fn map(&mut self, depth: usize) -> Option<Json<'t>> {
        self.at += 1;
        let (mut fields, mut is_first) = (Vec::new(), true);
        while !self.take(b'}') {
            (std::mem::take(&mut is_first) || self.take(b',')).then_some(())?;
            let key = self.string()?;
            self.take(b':').then_some(())?;
            let is_container = matches!(self.peek()?, b'{' | b'[');
            if self.in_managed_fields && key == FIELD_SET {
                if is_container {
                    self.pass_over().map(drop)
                } else {
                    self.value(depth).map(drop)
                }?;
            } else if is_container && depth == self.envelope && self.unread.contains(&&*key) {
                fields.push((key, Json::String(self.pass_over()?.into())));
            } else if is_container && key == MANAGED_FIELDS && !self.in_managed_fields {
                self.in_managed_fields = true;
                fields.push((key, self.list_or_map(depth)?));
                self.in_managed_fields = false;
            } else {
                fields.push((key, self.value(depth)?));
            }
        }
        Some(Json::map(fields))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::strategy::ValueTree;
    use serde::Deserialize;

    use super::*;

    #[test]
    fn gives_the_same_result_as_serde_json() {
        let seed = r#"{"a": [1, -0.5e3, true, null, {}, []], "long é key \" with escapes\u00e9": "\ud83d\ude00\n", "a": {"b":18446744073709551616, "c": "1\t2\\\"é\n\r\u0026\u003c\u003e"}}"#;
        let marks = prop::sample::select(vec![
            "", "\"", "\\", ",", ":", "{", "}", "[", "]", "0", "-", "e", ".", " ", "\n", "\u{1}",
            "é", "\u{7f}",
        ]);
        let (edits, mut runner) = (
            prop::collection::vec((0..seed.len(), 0..3_usize, marks), 0..3),
            proptest::test_runner::TestRunner::deterministic(),
        );
        let mut read = 0;
        for _ in 0..20_000 {
            let mut text = seed.to_owned();
            for (at, length, mark) in edits.new_tree(&mut runner).unwrap().current() {
                text.replace_range(
                    text.floor_char_boundary(at)..text.floor_char_boundary(at + length),
                    mark,
                );
            }
            let mut reader = serde_json::Deserializer::from_str(&text);
            let expected = Json::deserialize(&mut reader).ok().filter(|_| reader.end().is_ok());
            read += usize::from(expected.is_some());
            assert_eq!(scan(&text, 0, &[]), expected, "{text}");
        }
        assert!((5000..15_000).contains(&read));
    }
}
