//! The full YAML parser, built on a port of libyaml. kubectl also uses a port of libyaml, so both
//! accept the same indentation mistakes that a strict YAML 1.2 parser would reject.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::io::{Chain, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use libyaml_safer::{Event, EventData, MappingStyle, Parser, ScalarStyle, SequenceStyle};

use super::error::TOO_DEEP;
use super::leniency::Lenient;
use super::span::{Key, Span, Style};
use super::{Dialect, Json, MAX_DEPTH, SyntaxError, scalar};
use crate::budget::Budget;

thread_local!(static RUNNING: Cell<bool> = const { Cell::new(false) });

/// Returns whether this thread is inside the YAML parser, whose panics are caught and reported as
/// syntax errors.
pub fn parser_is_running() -> bool {
    RUNNING.get()
}

/// Whether to keep the values or the byte positions of the entries in lists and mappings.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Values,
    Spans,
}

/// Parses every document in a text.
pub fn parse(
    text: &str,
    dialect: Dialect,
    keep: Keep,
    budget: &Budget,
) -> Result<Vec<(Json<'static>, Span)>, SyntaxError> {
    let mut lenient = Lenient::new(text);
    loop {
        match attempt(&lenient, dialect, keep, budget) {
            Err(error) => lenient.work_around(error)?,
            documents => return documents,
        }
    }
}

fn attempt(
    lenient: &Lenient,
    dialect: Dialect,
    keep: Keep,
    budget: &Budget,
) -> Result<Vec<(Json<'static>, Span)>, SyntaxError> {
    budget.spend_values(1)?;
    let text = &*lenient.text;
    let mut parser = Parser::new();
    // Add a final newline if the text lacks one, as kubectl does.
    let ending: &[u8] = if text.ends_with('\n') { b"" } else { b"\n" };
    parser.set_input(text.as_bytes().chain(ending));
    let mut reader = Reader {
        parser,
        text,
        lenient,
        dialect,
        keep,
        anchors: HashMap::new(),
        size: 0,
        values: 0,
        budget,
        deepest: 0,
        offset: 0,
    };
    RUNNING.set(true);
    // The parser panics on some malformed tags instead of returning an error.
    let outcome = catch_unwind(AssertUnwindSafe(|| reader.documents()));
    RUNNING.set(false);
    outcome.unwrap_or_else(|_| Err(reader.error("malformed YAML tag or escape")))
}

struct Reader<'t> {
    parser: Parser<Chain<&'t [u8], &'t [u8]>>,
    text: &'t str,
    lenient: &'t Lenient<'t>,
    dialect: Dialect,
    keep: Keep,
    anchors: HashMap<String, Anchor>,
    budget: &'t Budget,
    /// The running totals of text bytes and of values. They are used to measure an anchored value,
    /// so that each alias can be charged for copying it.
    size: usize,
    values: usize,
    /// The greatest depth reached inside the value being read.
    deepest: usize,
    offset: usize,
}

struct Anchor {
    value: Json<'static>,
    span: Span,
    size: usize,
    values: usize,
    height: usize,
}

type Parsed = Result<(Json<'static>, Span), SyntaxError>;

impl Reader<'_> {
    fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::malformed(self.offset, message)
    }

    fn spend(&self, values: usize, bytes: usize) -> Result<(), SyntaxError> {
        self.budget.spend(values, bytes).map_err(|limit| SyntaxError::past(self.offset, limit))
    }

    fn next(&mut self) -> Result<Event, SyntaxError> {
        let mut event = self.parser.parse().map_err(|error| {
            // The parser notices a key without a colon only on the next line, and an unclosed quote
            // only at the end of the text. Report both errors where the key or the quote began.
            let began_earlier =
                error.context().is_some_and(|context| context.contains("simple key"))
                    || error.problem().contains("end of stream");
            let mark = if began_earlier { error.context_mark() } else { error.problem_mark() };
            let offset = mark.map_or(self.offset, |mark| mark.index as usize).min(self.text.len());
            // Charge the budget for the text read before the failure, which may be long.
            let stopped = error.problem_mark().map_or(offset, |mark| mark.index as usize);
            let message = format!("{} {}", error.problem(), error.context().unwrap_or_default());
            let refusal = self.spend(0, stopped.saturating_sub(self.offset)).err();
            refusal.unwrap_or_else(|| SyntaxError::malformed(offset, message.trim_end()))
        })?;
        let start = (event.start_mark.index as usize).min(self.text.len());
        self.spend(0, start.saturating_sub(self.offset))?;
        self.offset = start;
        if let EventData::Scalar { value, style, .. } = &mut event.data {
            let (range, is_plain) =
                (self.offset..event.end_mark.index as usize, *style == ScalarStyle::Plain);
            *value = self.lenient.restore(std::mem::take(value), range, is_plain);
        }
        Ok(event)
    }

    fn documents(&mut self) -> Result<Vec<(Json<'static>, Span)>, SyntaxError> {
        let mut documents = Vec::new();
        loop {
            let event = self.next()?;
            match event.data {
                EventData::StreamEnd => return Ok(documents),
                EventData::StreamStart { .. } | EventData::DocumentStart { .. } => {}
                EventData::DocumentEnd { .. } => self.anchors.clear(),
                _ => documents.push(self.value(event, 0)?),
            }
        }
    }

    fn span(&self, event: &Event) -> Span {
        let end = (event.end_mark.index as usize).min(self.text.len());
        Span { start: self.offset, end, ..Span::default() }
    }

    fn value(&mut self, event: Event, depth: usize) -> Parsed {
        let mut span = self.span(&event);
        let (size_before, deepest_outside) =
            (self.size, std::mem::replace(&mut self.deepest, depth));
        let values_before = self.values;
        self.grow(0, 1)?;
        let (value, anchor) = match event.data {
            EventData::Scalar { anchor, tag, value, style, .. } => {
                self.size += value.len();
                span.style = match style {
                    ScalarStyle::SingleQuoted => Style::SingleQuoted,
                    ScalarStyle::DoubleQuoted => Style::DoubleQuoted,
                    ScalarStyle::Literal | ScalarStyle::Folded => Style::BlockScalar,
                    _ => Style::Plain,
                };
                // YAML would parse the `!` in `where: ! (a > b)` as a tag and silently drop the
                // negation, so report an error instead.
                if self.dialect == Dialect::Config
                    && tag.as_ref().is_some_and(|tag| tag.starts_with('!'))
                    && self
                        .text
                        .get(..span.start)
                        .is_some_and(|before| before.trim_end().ends_with("where:"))
                {
                    return Err(self
                        .error("YAML reads a leading `!` as a tag; put the expression in quotes"));
                }
                let typed = match tag.as_deref() {
                    None => span.style == Style::Plain,
                    Some(tag) => {
                        [":int", ":bool", ":float", ":null"].iter().any(|name| tag.ends_with(name))
                    }
                };
                (
                    if typed { scalar::resolve(value.into(), self.dialect) } else { value.into() },
                    anchor,
                )
            }
            EventData::SequenceStart { anchor, style, .. } => {
                span.style =
                    if style == SequenceStyle::Flow { Style::FlowList } else { Style::BlockList };
                (self.list(&mut span, depth + 1)?, anchor)
            }
            EventData::MappingStart { anchor, style, .. } => {
                span.style =
                    if style == MappingStyle::Flow { Style::FlowMap } else { Style::BlockMap };
                (self.mapping(&mut span, depth + 1)?, anchor)
            }
            EventData::Alias { anchor } => {
                let (value, original) = self.alias(&anchor, depth)?;
                span = Span { alias: Some(span.start..span.end), ..original };
                (value, None)
            }
            _ => return Err(self.error("expected a value")),
        };
        if let Some(name) = anchor {
            span.anchored = true;
            let (size, height) = (self.size - size_before, self.deepest - depth);
            let values = self.values - values_before;
            self.grow(size, values)?;
            self.anchors.insert(
                name,
                Anchor { value: value.clone(), span: span.clone(), size, values, height },
            );
        }
        self.deepest = self.deepest.max(deepest_outside);
        Ok((value, span))
    }

    fn grow(&mut self, size: usize, values: usize) -> Result<(), SyntaxError> {
        self.size += size;
        self.values += values;
        self.spend(values, size)
    }

    fn reach(&mut self, depth: usize) -> Result<(), SyntaxError> {
        self.deepest = self.deepest.max(depth);
        if depth > MAX_DEPTH { Err(SyntaxError::past(self.offset, TOO_DEEP)) } else { Ok(()) }
    }

    fn alias(&mut self, name: &str, depth: usize) -> Parsed {
        let Some(&Anchor { size, values, height, .. }) = self.anchors.get(name) else {
            return Err(
                self.error("an alias has no anchor before it; quote a value that starts with *")
            );
        };
        self.grow(size, values)?;
        self.reach(depth + height)?;
        Ok((self.anchors[name].value.clone(), self.anchors[name].span.clone()))
    }

    /// Returns the next event inside a list or mapping, or `None` at the end of that list or
    /// mapping.
    fn inside(&mut self, span: &mut Span) -> Result<Option<Event>, SyntaxError> {
        let event = self.next()?;
        if !matches!(event.data, EventData::SequenceEnd | EventData::MappingEnd) {
            return Ok(Some(event));
        }
        if span.style.is_flow() {
            span.end = self.span(&event).end;
        }
        Ok(None)
    }

    fn list(&mut self, span: &mut Span, depth: usize) -> Result<Json<'static>, SyntaxError> {
        self.reach(depth)?;
        let mut items = Vec::new();
        while let Some(event) = self.inside(span)? {
            let (item, child) = self.value(event, depth)?;
            items.extend((self.keep != Keep::Spans).then_some(item));
            span.end = child.written().end;
            if self.keep != Keep::Values {
                span.adopt(child);
            }
        }
        Ok(Json::List(items))
    }

    fn key(&mut self, event: Event, depth: usize) -> Result<(String, Span), SyntaxError> {
        let span = self.span(&event);
        if let EventData::Scalar { anchor: None, value, style, .. } = event.data {
            self.size += value.len();
            let plain = style == ScalarStyle::Plain;
            let boolean = scalar::boolean(&value, self.dialect).filter(|_| plain);
            let style = if plain { Style::Plain } else { Style::DoubleQuoted };
            return Ok((boolean.map_or(value, |value| value.to_string()), Span { style, ..span }));
        }
        match self.value(event, depth)?.0.scalar() {
            Some(text) => Ok((text.into_owned(), span)),
            None => Err(SyntaxError::malformed(span.start, "a key must be a string")),
        }
    }

    fn mapping(&mut self, span: &mut Span, depth: usize) -> Result<Json<'static>, SyntaxError> {
        self.reach(depth)?;
        let (mut fields, mut seen) = (Vec::new(), HashSet::new());
        while let Some(event) = self.inside(span)? {
            let (key, key_span) = self.key(event, depth)?;
            if self.dialect == Dialect::Config && !seen.insert(key.clone()) {
                return Err(self.error(format!("the key `{key}` is repeated")));
            }
            let event = self.next()?;
            let (value, mut child) = self.value(event, depth)?;
            span.end = child.written().end;
            if key == "<<" && key_span.style == Style::Plain {
                self.merge(value, child, &mut fields, span)?;
                continue;
            }
            if self.keep != Keep::Values {
                child.key = Some(Key { name: key.clone(), range: key_span.start..key_span.end });
                span.adopt(child);
            }
            fields.extend((self.keep != Keep::Spans).then_some((Cow::Owned(key), value)));
        }
        Ok(Json::map(fields))
    }

    /// Applies the merge key `<<` at its position in the mapping, as kubectl does. The merged keys
    /// therefore override any keys written above the `<<`.
    fn merge(
        &self,
        value: Json<'static>,
        span: Span,
        fields: &mut Vec<(Cow<'static, str>, Json<'static>)>,
        into: &mut Span,
    ) -> Result<(), SyntaxError> {
        let (sources, spans) = match value {
            Json::List(sources) => (sources, span.children),
            source => (vec![source], vec![span]),
        };
        for source in sources.into_iter().rev() {
            let Json::Map(merged) = source else {
                return Err(self.error("`<<` merges only mappings"));
            };
            fields.extend(merged);
        }
        let merged = spans.into_iter().rev().flat_map(|source| source.children);
        into.children.extend(merged.map(|child| Span { merged: true, ..child }));
        Ok(())
    }
}
