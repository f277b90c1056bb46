//! Works around two YAML mistakes that kubectl's port of libyaml accepts and our port rejects: the
//! escape `\'` in a double-quoted string, and an unexpected `:` in an unquoted scalar.
//!
//! The offending byte is overwritten with a byte that our parser accepts, so no offset changes. The
//! original is restored after the scalar has been parsed.

use std::borrow::Cow;
use std::ops::Range;

use super::SyntaxError;
use crate::budget::Limit;

/// The maximum number of mistakes to work around, because each requires parsing the document again.
const MAX_WORKAROUNDS: usize = 100;

pub struct Lenient<'t> {
    original: &'t str,
    pub text: Cow<'t, str>,
    /// The byte offsets that have been overwritten, in order.
    overwritten: Vec<usize>,
}

impl<'t> Lenient<'t> {
    pub fn new(original: &'t str) -> Self {
        // kubectl treats `---#` as a document separator, because it splits the stream before
        // parsing. Our parser would not, so turn that line into a comment of the same length.
        let text = original
            .strip_prefix("---#")
            .map_or(original.into(), |rest| format!("#--#{rest}").into());
        Self { original, text, overwritten: Vec::new() }
    }

    /// Overwrites the byte that caused `error`, so that parsing can be retried. Returns an error if
    /// kubectl would reject the text too, or if there have been too many retries.
    pub fn work_around(&mut self, error: SyntaxError) -> Result<(), SyntaxError> {
        let at = self.text.floor_char_boundary(error.offset);
        // libyaml has no error codes, so the message is the only way to identify the error.
        let message = error.to_string();
        let (at, standin) =
            if message.contains("unknown escape") && self.text[at..].starts_with("\\'") {
                (at + 1, "a")
            } else if message.contains("unexpected ':'") && self.text[at..].starts_with(':') {
                (at, "_")
            } else {
                return Err(error);
            };
        if self.overwritten.len() == MAX_WORKAROUNDS {
            return Err(SyntaxError::past(error.offset, Limit::Slips(MAX_WORKAROUNDS)));
        }
        self.text.to_mut().replace_range(at..=at, standin);
        self.overwritten.push(at);
        Ok(())
    }

    /// Returns the original value of the scalar at `range`, undoing any overwritten bytes.
    pub fn restore(&self, value: String, range: Range<usize>, is_plain: bool) -> String {
        match self.overwritten.iter().any(|at| range.contains(at)) {
            false => value,
            true if is_plain => self.original.get(range).map_or(value, Into::into),
            true => value.replace('\u{7}', "'"),
        }
    }
}
