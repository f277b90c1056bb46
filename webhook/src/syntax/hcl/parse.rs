//! Parses Terraform's language within a budget.

use std::ops::Range;

use hcl_edit::structure::Body;

use crate::budget::Budget;
use crate::syntax::SyntaxError;

/// The approximate size in bytes of the pieces in which a long file is parsed. Parsing in pieces
/// saves memory, because the syntax tree is far larger than the text.
const PIECE: usize = 32 << 10;

/// Calls `read` on consecutive byte ranges of a file, each made of whole top-level blocks.
///
/// On failure, returns the start of the piece that could not be read, and an error whose offset is
/// relative to that piece.
pub fn in_pieces(
    text: &str,
    mut read: impl FnMut(Range<usize>) -> Result<(), SyntaxError>,
) -> Result<(), (usize, SyntaxError)> {
    let (mut start, mut length, mut malformed) = (0, PIECE, None);
    loop {
        let from = text.ceil_char_boundary(start + length);
        let brace = text[from..].find("\n}").map(|at| from + at + 2);
        let end = brace.and_then(|at| Some(at + text[at..].find('\n')? + 1)).unwrap_or(text.len());
        match read(start..end) {
            Ok(()) if end == text.len() => return Ok(()),
            Ok(()) => (start, length, malformed) = (end, PIECE, None),
            Err(error) if error.limit().is_some() => {
                return Err((start, malformed.unwrap_or(error)));
            }
            Err(error) if end == text.len() => return Err((start, error)),
            // The closing brace chosen as the cut may have been inside a heredoc, a comment or an
            // unindented block, so retry with a piece twice as long.
            Err(error) => (length, malformed) = (2 * (end - start), Some(error)),
        }
    }
}

/// Parses HCL. The parser cannot be interrupted, so its estimated cost is charged to the budget
/// first. The parser has built-in limits on nesting and operators.
pub fn parse(text: &str, budget: &Budget) -> Result<Body, SyntaxError> {
    budget.spend(parsing_cost(text), text.len())?;
    hcl_edit::parser::parse_body(text)
        .map_err(|error| SyntaxError::malformed(error.location().offset(), error.message()))
}

/// Estimates the memory of a text's syntax tree, as the equivalent number of JSON values, which is
/// the unit that `Budget` counts. It counts punctuation, because nearly every node is written with
/// some.
pub fn parsing_cost(text: &str) -> usize {
    let is_mark = |byte: &u8| byte.is_ascii_punctuation() && !b"\"_]})".contains(byte);
    4 * text.bytes().filter(is_mark).count()
}
