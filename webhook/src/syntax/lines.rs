//! Converts byte offsets to lines and columns.

use std::ops::Range;

/// The character count is precomputed for each block of this many bytes. That keeps column lookups
/// fast even when a JSON file is one enormous line.
const BLOCK: usize = 1024;

/// A line and column, both counted from 1. Columns count characters, not bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// An index of the lines in a text. Its methods must be passed the same text that it was built
/// from.
pub struct Lines {
    starts: Vec<usize>,
    characters_before_block: Vec<usize>,
}

fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let mut characters_before_block = vec![0];
        let mut total = 0;
        for block in bytes.chunks(BLOCK) {
            total += characters(block);
            characters_before_block.push(total);
        }
        Self {
            starts: std::iter::once(0).chain(breaks.map(|at| at + 1)).collect(),
            characters_before_block,
        }
    }

    fn characters_before(&self, text: &str, offset: usize) -> usize {
        self.characters_before_block[offset / BLOCK]
            + characters(&text.as_bytes()[offset / BLOCK * BLOCK..offset])
    }

    pub fn position(&self, text: &str, offset: usize) -> Position {
        let offset = text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset);
        Position {
            line,
            column: self.characters_before(text, offset)
                - self.characters_before(text, self.starts[line - 1])
                + 1,
        }
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// Returns the byte range of a line, excluding the line ending. Lines are numbered from 1.
    pub fn range(&self, text: &str, line: usize) -> Range<usize> {
        let start = self.starts[line - 1];
        let end = self.starts.get(line).copied().unwrap_or(text.len());
        start..start + text[start..end].trim_end_matches(['\r', '\n']).len()
    }
}
