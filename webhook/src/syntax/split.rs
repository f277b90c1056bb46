//! Splits a stream into documents without parsing it. This way a malformed document does not affect
//! the others, and only one document is in memory at a time.

use std::io::{self, BufRead};

const BOM: &[u8] = b"\xef\xbb\xbf";

/// A run of whole lines that usually contains one document. Concatenating all the chunks of a
/// stream gives back the stream.
#[derive(Debug)]
pub struct Chunk {
    pub bytes: Vec<u8>,
    /// The byte offset of the chunk in the stream.
    pub offset: usize,
    /// The line number of the chunk's first line in the stream, counted from 1.
    pub line: usize,
}

impl Chunk {
    /// Returns the length of the byte order mark at the start of the chunk, or 0. A mark can appear
    /// in mid-stream when files have been concatenated.
    pub fn bom(&self) -> usize {
        if self.bytes.starts_with(BOM) { BOM.len() } else { 0 }
    }
}

/// The kind of content seen so far in the current chunk, ignoring blank lines and comments.
#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Nothing,
    Directives,
    Yaml,
    /// Content that began with `{`, so probably JSON. `closed` is true if the latest line ended
    /// with `}`.
    Braces {
        closed: bool,
    },
}

/// Returns whether a line looks like an event from an API server's audit log.
pub fn is_audit_event(line: &[u8]) -> bool {
    line.starts_with(b"{") && memchr::memmem::find(line, b"\"audit.k8s.io/v").is_some()
}

/// An iterator that splits a stream before each `---`, and between JSON values that each start on a
/// new line.
pub struct Splitter<R> {
    input: R,
    next: Chunk,
    line: usize,
    seen: Seen,
    /// Whether the stream has one JSON value on each line. If so, every line that starts with `{`
    /// begins a new document, even if the previous line was truncated.
    json_lines: bool,
}

/// Splits text that is already in memory, such as a program's output, into its documents.
pub fn split_documents(text: &[u8]) -> impl Iterator<Item = Chunk> {
    Splitter::new(text).map_while(Result::ok)
}

impl<R: BufRead> Splitter<R> {
    pub fn new(input: R) -> Self {
        let next = Chunk { bytes: Vec::new(), offset: 0, line: 1 };
        Self { input, next, line: 0, seen: Seen::Nothing, json_lines: false }
    }

    /// Updates the state with the line at offset `start`, and returns whether that line begins a
    /// new document.
    fn record_line(&mut self, start: usize) -> bool {
        let line = &self.next.bytes[start..];
        let line = line.strip_prefix(BOM).unwrap_or(line);
        let content = line.trim_ascii();
        let separator = line.strip_prefix(b"---").is_some_and(|rest| {
            rest.first().is_none_or(|next| next.is_ascii_whitespace() || *next == b'#')
        });
        let directive = line.starts_with(b"%YAML ") || line.starts_with(b"%TAG ");
        let braces = Seen::Braces { closed: content.ends_with(b"}") };
        let (starts, seen) = match self.seen {
            seen if content.is_empty() || content.starts_with(b"#") => (false, seen),
            seen if directive => (seen != Seen::Directives, Seen::Directives),
            seen if separator => (seen != Seen::Directives, Seen::Nothing),
            // An audit log may begin with a truncated line, so an event on line 2 always starts a
            // new document.
            _ if self.line == 2 && is_audit_event(line) => (true, braces),
            Seen::Braces { closed } if line.starts_with(b"{") && (closed || self.json_lines) => {
                self.json_lines |= self.line == self.next.line + 1;
                (true, braces)
            }
            Seen::Braces { .. } => (false, braces),
            Seen::Nothing
                if content.starts_with(b"{")
                    && !content.starts_with(b"{{")
                    && !content.starts_with(b"{%") =>
            {
                (false, braces)
            }
            _ => (false, Seen::Yaml),
        };
        self.seen = seen;
        starts
    }

    fn cut(&mut self, at: usize) -> Chunk {
        let mut bytes = Vec::with_capacity(at.min(1 << 16));
        bytes.extend(self.next.bytes.drain(at..));
        let rest = Chunk { bytes, offset: self.next.offset + at, line: self.line };
        std::mem::replace(&mut self.next, rest)
    }
}

impl<R: BufRead> Iterator for Splitter<R> {
    type Item = io::Result<Chunk>;

    fn next(&mut self) -> Option<io::Result<Chunk>> {
        loop {
            let start = self.next.bytes.len();
            // Grow a large buffer in big steps. Each reallocation briefly keeps two copies in
            // memory, whereas reserved space that is never written uses no physical memory.
            if start > 1 << 20 && self.next.bytes.capacity() - start < 1 << 16 {
                let _ = self.next.bytes.try_reserve_exact((15 * start).min(512 << 20));
            }
            match self.input.read_until(b'\n', &mut self.next.bytes) {
                Err(error) => return Some(Err(error)),
                Ok(0) => return (start > 0).then(|| Ok(self.cut(start))),
                Ok(_) => self.line += 1,
            }
            if self.record_line(start) && start > 0 {
                return Some(Ok(self.cut(start)));
            }
        }
    }
}
