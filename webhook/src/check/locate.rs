//! From a finding's path to its line and column, through aliases and embedded text.

use std::cell::OnceCell;
use std::ops::Range;

use super::document::At;
use super::input::Input;
use crate::engine::Fact;
use crate::report::{Finding, Snippet, Source};
use crate::subject::{Document, Embedded, Object};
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
    pub fn place(
        &self,
        finding: &mut Finding,
        fact: &Fact,
        object: &Object,
        embedded: &mut Embedded,
        at: At,
    ) {
        let path = fact.path();
        let goal = Goal { pointer: &path.pointer, excerpt: fact.finding.excerpt.as_deref() };
        let range = self
            .span(at)
            .zip(embedded.follow(&path.hops))
            .map_or(0..0, |(span, documents)| goal.find(self.text, span, &object.json, documents));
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
        let may_be_secret = || (in_secret || whole.contains("Secret")) && whole.contains('{');
        let shown =
            if whole.len() > 4 * CONTEXT || may_be_secret() { range.clone() } else { shown };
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
    fn find(self, source: &str, span: &Span, json: &Json, documents: &[Document]) -> Range<usize> {
        let pointer = documents.first().map_or(self.pointer, |document| &document.hop.pointer);
        let span = span.nearest(pointer);
        let inside = json.at(pointer).as_str().and_then(|value| {
            let range = match documents.split_first() {
                Some((document, rest)) => {
                    let range = self.find(&document.text, document.span()?, &document.json, rest);
                    document.hop.chunk.start + range.start..document.hop.chunk.start + range.end
                }
                None => self.excerpt.and_then(|words| {
                    Some(value.find(words)?).map(|start| start..start + words.len())
                })?,
            };
            span.within(source, value, range)
        });
        inside.unwrap_or_else(|| span.highlight())
    }
}
