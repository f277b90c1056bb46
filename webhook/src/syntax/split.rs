//! Cutting a stream into documents without parsing it, so that a broken one spoils no other and
//! only one is in memory at a time.

use std::io::{self, BufRead};

const BOM: &[u8] = b"\xef\xbb\xbf";

/// Whole lines that hold, as a rule, one document. A stream's chunks add up to the stream.
#[derive(Debug)]
pub struct Chunk {
    pub bytes: Vec<u8>,
    /// The byte of the stream at which it starts.
    pub offset: usize,
    /// The line of the stream at which it starts, from 1.
    pub line: usize,
}

impl Chunk {
    /// The length of the byte order mark that opens it, as one can when files are concatenated.
    pub fn bom(&self) -> usize {
        if self.bytes.starts_with(BOM) { BOM.len() } else { 0 }
    }
}

/// What the lines of the current chunk have been so far, blank ones and comments aside.
#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Nothing,
    Directives,
    Yaml,
    /// Lines that began with a brace. `closed` if the last one ended with one.
    Braces {
        closed: bool,
    },
}

/// Whether a line looks like one of an API server's audit log.
pub fn is_audit_event(line: &[u8]) -> bool {
    line.starts_with(b"{") && memchr::memmem::find(line, b"\"audit.k8s.io/v").is_some()
}

/// Cuts before `---`, and between JSON values that each start a line.
pub struct Splitter<R> {
    input: R,
    next: Chunk,
    line: usize,
    seen: Seen,
    /// Whether the last chunk was a line of JSON, so that even a truncated line is a document.
    json_lines: bool,
}

impl<R: BufRead> Splitter<R> {
    pub fn new(input: R) -> Self {
        let next = Chunk { bytes: Vec::new(), offset: 0, line: 1 };
        Self { input, next, line: 0, seen: Seen::Nothing, json_lines: false }
    }

    /// Notes a line, and says whether a new document starts with it.
    fn starts_document(&mut self, start: usize) -> bool {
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
            // The first line of a log may be only the end of one.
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
            // Each growth leaves a copy behind for a while, and room that is never written costs nothing.
            if start > 1 << 20 && self.next.bytes.capacity() - start < 1 << 16 {
                let _ = self.next.bytes.try_reserve_exact((15 * start).min(512 << 20));
            }
            match self.input.read_until(b'\n', &mut self.next.bytes) {
                Err(error) => return Some(Err(error)),
                Ok(0) => return (start > 0).then(|| Ok(self.cut(start))),
                Ok(_) => self.line += 1,
            }
            if self.starts_document(start) && start > 0 {
                return Some(Ok(self.cut(start)));
            }
        }
    }
}
