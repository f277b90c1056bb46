//! Holds a piece of an input's text, called a page, and finds the line and column of any value in
//! it.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::input::Kind;
use super::snippet::{self, Offender};
use super::trace::Rendered;
use super::{Input, Location, Source};
use crate::subject::{Document, Object, Path, Text};
use crate::syntax::{Format, Json, Lines, Span, pointer, script};
use crate::threads::lock;

/// A finding's excerpt and message, which decide what part of the source line is highlighted and
/// shown.
#[derive(Clone, Copy, Default)]
pub struct Quote<'a> {
    /// The part of the value that the finding is about. None if it is about the whole value.
    pub words: Option<&'a str>,
    pub message: &'a str,
}

/// Text that is parsed as a unit. This is usually one YAML document, and for other formats a whole
/// file.
pub struct Page {
    pub input: Arc<Input>,
    /// The line of the input on which the text starts.
    pub first_line: usize,
    /// For one item of a long list, the byte offset of the text within the list's document.
    pub offset: usize,
    pub text: String,
    pub format: Format,
    index: Mutex<Index>,
}

/// The position of a value on a page: the index of its document, and its JSON pointer.
#[derive(Clone, Default)]
pub struct At {
    pub document: usize,
    pub pointer: String,
    /// Whether a fix for the value can be written back to the file.
    pub is_editable: bool,
}

impl At {
    /// Returns the position of a value inside this one. `rest` is a JSON pointer.
    pub fn join(&self, rest: &str) -> Self {
        Self { pointer: format!("{}{rest}", self.pointer), ..*self }
    }

    pub fn read_only(self) -> Self {
        Self { is_editable: false, ..self }
    }
}

/// Data for locating values. Most pages have no finding, so each field is computed only when it is
/// first needed.
#[derive(Default)]
struct Index {
    layout: OnceCell<Layout>,
    lines: OnceCell<Lines>,
    origin: OnceCell<Option<String>>,
    /// The embedded documents on the last finding's path. They are kept because the next finding is
    /// usually in the same document.
    embedded: Vec<(Arc<Text>, Layout)>,
}

/// The byte ranges of the values in a text.
struct Layout {
    spans: Vec<Span>,
    /// For a template, the text that was actually parsed, with the `{{ }}` actions blanked out.
    literal: Option<String>,
}

impl Layout {
    fn of(text: &str, format: &Format) -> Self {
        Self { spans: format.spans(text), literal: format.literal_text(text) }
    }

    fn span(&self, document: usize, pointer: &str) -> Option<&Span> {
        Some(self.spans.get(document)?.nearest(pointer))
    }
}

impl Page {
    pub fn new(input: &Arc<Input>, first_line: usize, text: String, format: Format) -> Self {
        Self { input: input.clone(), first_line, offset: 0, text, format, index: Mutex::default() }
    }

    pub fn starting_at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    pub fn is_template(&self) -> bool {
        matches!(self.format, Format::Template(_))
    }

    /// Returns whether the page's values may differ from those that are applied to a cluster.
    pub fn is_partial(&self) -> bool {
        self.input.is_partial || self.is_template()
    }

    /// Stores spans that the parser has already computed, so that they are not computed again.
    pub fn set_spans(&self, spans: Vec<Span>) {
        lock(&self.index).layout = Layout { spans, literal: None }.into();
    }

    /// Frees the spans. An object that waits to be checked with other objects may keep its page
    /// alive for a long time.
    pub fn drop_index(&self) {
        *lock(&self.index) = Index::default();
    }

    pub fn with_span<T>(&self, at: &At, read: impl FnOnce(&Span) -> T) -> Option<T> {
        let index = lock(&self.index);
        let layout = index.layout.get_or_init(|| Layout::of(&self.text, &self.format));
        layout.span(at.document, &at.pointer).map(read)
    }

    /// Returns the location of a byte offset in the text.
    pub fn source_at(&self, offset: usize) -> Source {
        if let Some(source) = &self.input.rendered.declared_at {
            return source.clone();
        }
        let index = lock(&self.index);
        let lines = index.lines.get_or_init(|| Lines::new(&self.text));
        // Trailing whitespace is excluded, because the very end of the text is on the next
        // document's line.
        let position = lines.position(&self.text, offset.min(self.text.trim_end().len()));
        Source {
            line: Some(self.first_line + position.line - 1),
            column: Some(position.column),
            origin: index.origin.get_or_init(|| self.input.origin(&self.text)).clone(),
            ..Source::file(&self.input.name)
        }
    }

    /// Returns the location of a value.
    pub fn source(&self, at: &At) -> Source {
        self.source_at(self.with_span(at, |span| span.start).unwrap_or_default())
    }

    /// Returns the location of a finding in the object at `at`, with the source line to show.
    pub fn locate(&self, quote: Quote, path: &Path, object: &Object, at: &At) -> Location {
        if let Some(source) = &self.input.rendered.declared_at {
            return Location::at(source);
        }
        let range = self.find(quote, path, object, at).unwrap_or_default();
        let source = self.source_at(range.start);
        let holder = path.holder(object);
        let written = holder.written_as.iter().find(|record| record.pointer == path.pointer);
        let value = holder.json.at(&path.pointer).scalar();
        // A string with spaces may be a whole command or script, and only part of it may be the
        // problem.
        let value = value.as_deref();
        let value = value
            .filter(|text| !text.contains(char::is_whitespace) || quote.message.contains(text));
        let value = quote.words.or(value).or(written.map(|record| &*record.api_version));
        let key = pointer::segments(&path.pointer).last();
        let offender = Offender { value, key: key.as_deref(), message: quote.message };

        let (index, text) = (lock(&self.index), &self.text);
        let lines = index.lines.get_or_init(|| Lines::new(text));
        if let Kind::Rendered(_, tracer) = &self.input.kind
            && let rendered =
                (Rendered { text, lines, range: range.clone(), source: &source, offender })
            && let Some(location) = tracer.trace(&rendered)
        {
            return location;
        }
        let line = lines.range(text, lines.position(text, range.start).line);
        let snippet = snippet::of(text, line, range, offender);
        Location::File { source, snippet, is_editable: at.is_editable }
    }

    /// Returns the byte range of a finding's value, following YAML aliases and embedded documents.
    fn find(&self, quote: Quote, path: &Path, object: &Object, at: &At) -> Option<Range<usize>> {
        let (index, documents) = (&mut *lock(&self.index), path.documents());
        let known = index.embedded.iter().zip(&documents);
        let kept = known.take_while(|((text, _), document)| Arc::ptr_eq(text, &document.text));
        let kept = kept.count();
        index.embedded.truncate(kept);
        index.embedded.extend(
            documents[kept..].iter().map(|Document { text, .. }| {
                (text.clone(), Layout::of(&text.content, &text.format))
            }),
        );
        let route =
            Vec::from_iter(documents.into_iter().zip(index.embedded.iter().map(|known| &known.1)));
        let layout = index.layout.get_or_init(|| Layout::of(&self.text, &self.format));
        let goal = Goal { pointer: &path.pointer, excerpt: quote.words };
        let text = layout.literal.as_ref().unwrap_or(&self.text);
        Some(goal.find(text, layout.span(at.document, &at.pointer)?, &object.json, &route))
    }
}

/// The value to find in the innermost document.
#[derive(Clone, Copy)]
struct Goal<'a> {
    pointer: &'a str,
    excerpt: Option<&'a str>,
}

impl Goal<'_> {
    /// Returns the byte range in `source` of the value at `self.pointer`, or of the nearest
    /// enclosing value. `span` and `json` describe the same document, and `route` lists the
    /// embedded documents to descend through.
    fn find(
        self,
        source: &str,
        span: &Span,
        json: &Json,
        route: &[(&Document, &Layout)],
    ) -> Range<usize> {
        let pointer = route.first().map_or(self.pointer, |(document, _)| &document.pointer);
        let span = span.nearest(pointer);
        let inside = json.at(pointer).as_str().and_then(|value| {
            let range = match route.split_first() {
                Some(((document, layout), rest)) => {
                    // For text that had to be decoded, as from base64, the finding points to the
                    // encoded value.
                    let offset = document.text.offset?;
                    let text = layout.literal.as_ref().unwrap_or(&document.text.content);
                    let span = layout.span(document.index, &document.base)?;
                    let range = self.find(text, span, &document.object.json, rest);
                    offset + range.start..offset + range.end
                }
                None => script::find_words(value, self.excerpt?)?,
            };
            span.within(source, value, range)
        });
        let is_encoded = route.first().is_some_and(|(document, _)| document.text.offset.is_none());
        inside.unwrap_or_else(|| if is_encoded { span.start..span.end } else { span.highlight() })
    }
}
