//! Lines and columns from byte offsets.

use std::ops::Range;

/// Characters are counted ahead in blocks of this many bytes, as JSON can be one enormous line.
const BLOCK: usize = 1024;

/// A place in a text, counted from 1. Columns are characters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// An index of a text's lines.
pub struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
    characters_before_block: Vec<usize>,
}

fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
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
            text,
            starts: std::iter::once(0).chain(breaks.map(|at| at + 1)).collect(),
            characters_before_block,
        }
    }

    fn characters_before(&self, offset: usize) -> usize {
        self.characters_before_block[offset / BLOCK]
            + characters(&self.text.as_bytes()[offset / BLOCK * BLOCK..offset])
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset);
        Position {
            line,
            column: self.characters_before(offset) - self.characters_before(self.starts[line - 1])
                + 1,
        }
    }

    /// The bytes of a line, without its ending.
    pub fn range(&self, line: usize) -> Range<usize> {
        let start = self.starts[line - 1];
        let end = self.starts.get(line).copied().unwrap_or(self.text.len());
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }
}
