//! From a finding's path to its line and column, through aliases and embedded text.

use std::cell::OnceCell;
use std::ops::Range;

use super::document::At;
use super::input::Input;
use crate::engine::Fact;
use crate::report::{Finding, Snippet, Source};
use crate::subject::{Hop, Object};
use crate::syntax::{self, Chunk, Dialect, Json, Lines, Span};
use crate::text::same_width_printable;

/// How many bytes of a long line are shown on each side of a finding.
const CONTEXT: usize = 100;

/// Finds places in one chunk. It reads the chunk again, and only if asked.
pub struct Locator<'c> {
    pub input: &'c Input,
    chunk: &'c Chunk,
    text: &'c str,
    spans: OnceCell<Vec<Span>>,
    lines: OnceCell<Lines<'c>>,
}

impl<'c> Locator<'c> {
    pub fn new(input: &'c Input, chunk: &'c Chunk, text: &'c str) -> Self {
        Self { input, chunk, text, spans: OnceCell::new(), lines: OnceCell::new() }
    }

    fn lines(&self) -> &Lines<'c> {
        self.lines.get_or_init(|| Lines::new(self.text))
    }

    pub fn span(&self, at: At) -> Option<&Span> {
        Some(
            self.spans
                .get_or_init(|| syntax::spans(self.text, Dialect::Kubectl))
                .get(at.document)?
                .nearest(at.pointer),
        )
    }

    /// The place of a byte of the chunk.
    pub fn offset(&self, offset: usize) -> Source {
        // The end of the chunk is the next document's line.
        let position = self.lines().position(offset.min(self.text.trim_end().len()));
        Source {
            line: Some(self.chunk.line + position.line - 1),
            column: Some(position.column),
            origin: self.input.origin(self.text),
            ..Source::file(&self.input.name)
        }
    }

    /// The place of a value.
    pub fn value(&self, at: At) -> Source {
        self.offset(self.span(at).map_or(0, |span| span.start))
    }

    /// Gives a finding its place and the line to show.
    pub fn place(&self, finding: &mut Finding, fact: &Fact, object: &Object, at: At) {
        let path = fact.path();
        let goal = Goal { pointer: &path.pointer, excerpt: fact.finding.excerpt.as_deref() };
        let range =
            self.span(at).map_or(0..0, |span| goal.find(self.text, span, &object.json, &path.hops));
        finding.source = Some(self.offset(range.start));
        finding.snippet = self.snippet(range, object.identity.kind == "Secret");
    }

    fn snippet(&self, range: Range<usize>, in_secret: bool) -> Option<Snippet> {
        let line = self.lines().range(self.lines().position(range.start).line);
        let range = range.start.min(line.end)
            ..range.end.min(line.end).min(self.text.floor_char_boundary(range.start + 2 * CONTEXT));
        let shown =
            self.text.floor_char_boundary(range.start.saturating_sub(CONTEXT).max(line.start))
                ..self.text.floor_char_boundary((range.end + CONTEXT).min(line.end));
        // A line that holds more than one value could show a Secret's data beside the finding.
        let whole = self.text.get(line.clone())?;
        let crowded = whole.len() > 4 * CONTEXT || in_secret || whole.contains("Secret");
        let shown = if crowded && (whole.len() > 4 * CONTEXT || whole.contains('{')) {
            range.clone()
        } else {
            shown
        };
        let dots = |cut: bool| if cut { "..." } else { "" };
        let mut text = dots(shown.start > line.start).to_owned()
            + &same_width_printable(self.text.get(shown.start..range.start)?);
        let start = text.len();
        text += &same_width_printable(self.text.get(range.clone())?);
        let highlight = start..text.len();
        text += &same_width_printable(self.text.get(range.end..shown.end)?);
        text += dots(shown.end < line.end);
        (!in_secret || !self.text[range].contains('{')).then_some(Snippet { text, highlight })
    }
}

/// What to find after the last hop.
#[derive(Clone, Copy)]
struct Goal<'a> {
    pointer: &'a str,
    excerpt: Option<&'a str>,
}

impl Goal<'_> {
    /// Its bytes in `source`, where `span` and `json` are the same value. Failing that, the nearest.
    fn find(self, source: &str, span: &Span, json: &Json, hops: &[Hop]) -> Range<usize> {
        let pointer = hops.first().map_or(self.pointer, |hop| &hop.pointer);
        let span = span.nearest(pointer);
        let inside = json.at(pointer).as_str().and_then(|value| {
            let range = match hops.split_first() {
                Some((hop, rest)) => self.find_embedded(value, hop, rest)?,
                None => self.excerpt.and_then(|words| {
                    Some(value.find(words)?).map(|start| start..start + words.len())
                })?,
            };
            span.within(source, value, range)
        });
        inside.unwrap_or_else(|| span.highlight())
    }

    fn find_embedded(self, value: &str, hop: &Hop, rest: &[Hop]) -> Option<Range<usize>> {
        let text = value.get(hop.chunk.clone())?;
        let documents = syntax::parse(text, Dialect::Kubectl).ok()?;
        let spans = syntax::spans(text, Dialect::Kubectl);
        let range = self.find(text, spans.get(hop.document)?, documents.get(hop.document)?, rest);
        Some(hop.chunk.start + range.start..hop.chunk.start + range.end)
    }
}
