//! Records the byte positions of parsed values in their source text.

use std::cell::Cell;
use std::ops::Range;

use super::json::{FIELD_SET, MANAGED_FIELDS};
use super::pointer;

/// The maximum number of entries of one list or mapping whose positions are recorded. Later entries
/// are reported at the position of the list or mapping itself.
const MOST_SPANS: usize = 100_000;

/// The syntax in which a value is written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Style {
    #[default]
    Plain,
    SingleQuoted,
    DoubleQuoted,
    BlockScalar,
    /// A value from another language, such as HCL or TOML. Its source text may differ from the
    /// value in any way.
    Computed,
    BlockList,
    BlockMap,
    FlowList,
    FlowMap,
}

impl Style {
    pub fn is_flow(self) -> bool {
        matches!(self, Self::FlowList | Self::FlowMap)
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::BlockList | Self::FlowList)
    }

    pub fn is_scalar(self) -> bool {
        !self.is_list() && !matches!(self, Self::BlockMap | Self::FlowMap)
    }
}

/// The name and byte range of a key in a mapping.
#[derive(Clone, Debug)]
pub struct Key {
    pub name: String,
    pub range: Range<usize>,
}

/// The byte range of a value, with the spans of the values nested in it. For a YAML alias, the
/// range is that of the anchored value.
#[derive(Clone, Debug, Default)]
pub struct Span {
    pub start: usize,
    pub end: usize,
    pub style: Style,
    pub key: Option<Key>,
    /// If the value is a YAML alias, the byte range of the `*alias` itself.
    pub alias: Option<Range<usize>>,
    /// Whether the value has a YAML anchor, so that aliases elsewhere may share it.
    pub anchored: bool,
    /// Whether the value was added to its mapping by the YAML merge key `<<`.
    pub merged: bool,
    /// Whether the value comes from a variable, and so could be overridden.
    pub is_variable: bool,
    pub children: Vec<Span>,
    /// The last matching pair of offsets, in the value and in the source, that [`Self::within`]
    /// found. The next call resumes from there instead of from the start.
    pub(super) lined_up: Cell<(usize, usize)>,
}

impl Span {
    /// Returns the byte range where this value is used. For an alias, that is the `*alias` and not
    /// the anchored value.
    pub fn written(&self) -> Range<usize> {
        self.alias.clone().unwrap_or(self.start..self.end)
    }

    /// Adds the span of an entry, unless `MOST_SPANS` entries have already been recorded.
    pub(super) fn adopt(&mut self, child: Self) {
        if self.children.len() < MOST_SPANS {
            self.children.push(child);
        }
    }

    pub fn child(&self, segment: &str) -> Option<&Self> {
        if self.style.is_list() {
            return self.children.get(segment.parse::<usize>().ok()?);
        }
        self.children
            .iter()
            .rev()
            .find(|child| child.key.as_ref().is_some_and(|key| key.name == segment))
    }

    /// Returns the span at a pointer. If that value does not exist, returns the span of its nearest
    /// existing ancestor.
    pub fn nearest(&self, pointer: &str) -> &Self {
        let mut span = self;
        for segment in pointer::segments(pointer) {
            let Some(child) = span.child(&segment) else { break };
            span = child;
        }
        span
    }

    /// Adds to `found` the pointer of each value in this span that comes from a variable. `at` is
    /// the pointer to this span.
    pub fn variables(&self, at: &str, found: &mut Vec<String>) {
        if self.is_variable {
            return found.push(at.into());
        }
        for (index, child) in self.children.iter().enumerate() {
            let mut inner = at.to_owned();
            let key = child.key.as_ref().map_or_else(|| index.to_string(), |key| key.name.clone());
            pointer::push(&mut inner, &key);
            child.variables(&inner, found);
        }
    }

    /// Returns the bytes to underline in a report. That is normally the value itself, but it is the
    /// key if the value is a list, a mapping, a block scalar or empty.
    pub fn highlight(&self) -> Range<usize> {
        match &self.key {
            Some(key)
                if !self.style.is_scalar()
                    || self.style == Style::BlockScalar
                    || self.start == self.end =>
            {
                key.range.clone()
            }
            _ => self.start..self.end,
        }
    }

    /// Maps a byte range in this scalar's parsed `value` to the matching byte range in `source`.
    ///
    /// YAML's quoting styles change only white space and escapes, so the two texts can be aligned
    /// by counting their non-whitespace characters.
    pub fn within(&self, source: &str, value: &str, range: Range<usize>) -> Option<Range<usize>> {
        let visible = |text: &str| text.chars().filter(|c| !c.is_whitespace()).count();
        let raw = source.get(self.start..self.end)?;
        let opening = match self.style {
            Style::Computed => {
                let words = value.get(range.clone())?.lines().next()?.trim_matches(['"', '\'']);
                let earlier = value[..range.start].matches(words).count();
                let mut places = raw.match_indices(words).map(|(at, _)| self.start + at);
                let at = places.clone().nth(earlier).or_else(|| places.next())?;
                return Some(at..at + words.len());
            }
            Style::BlockScalar => raw.find(['\r', '\n'])?,
            Style::SingleQuoted => raw.find('\'')? + 1,
            Style::DoubleQuoted => raw.find('"')? + 1,
            _ => 0,
        };
        let last = Some(self.lined_up.get()).filter(|&(from, _)| (1..=range.start).contains(&from));
        let (from, mut at) = last.unwrap_or((0, self.start + opening));
        let (before, inside) =
            (visible(value.get(from..range.start)?), visible(value.get(range.clone())?));
        let mut characters = std::iter::from_fn(|| {
            let (length, is_visible) = self.style.first_character(source.get(at..self.end)?)?;
            at += length;
            Some((at - length..at, is_visible))
        })
        .filter_map(|(range, is_visible)| is_visible.then_some(range))
        .skip(before);
        let first = characters.next()?;
        self.lined_up.set((range.start, first.start));
        Some(
            first.start
                ..characters
                    .take(inside.saturating_sub(1))
                    .last()
                    .map_or(first.end, |last| last.end),
        )
    }
}

impl Style {
    /// Returns the length in bytes of the first character or escape sequence in `raw`, and whether
    /// it represents something other than white space.
    fn first_character(self, raw: &str) -> Option<(usize, bool)> {
        let first = raw.chars().next()?;
        if self == Self::SingleQuoted && raw.starts_with("''") {
            return Some((2, true));
        }
        if self != Self::DoubleQuoted || first != '\\' {
            return Some((first.len_utf8(), !first.is_whitespace()));
        }
        let escape = raw[1..].chars().next()?;
        let digits = match escape {
            'x' => 2,
            'u' => 4,
            'U' => 8,
            _ => {
                return Some((
                    1 + escape.len_utf8(),
                    !escape.is_whitespace() && !"nrtvfNLP_".contains(escape),
                ));
            }
        };
        let code = u32::from_str_radix(raw.get(2..2 + digits)?, 16).ok()?;
        // A surrogate pair is one character, so only its first half is counted as visible.
        Some((2 + digits, char::from_u32(code).map_or(code < 0xdc00, |c| !c.is_whitespace())))
    }
}

/// Returns the spans of a text that is already known to be a valid stream of JSON values.
pub fn of_json(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut open = vec![Span::default()];
    let mut key = None;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        let mut finished = match byte {
            b'{' | b'[' => {
                let style = if byte == b'{' { Style::FlowMap } else { Style::FlowList };
                open.push(Span { start, style, key: key.take(), ..Span::default() });
                continue;
            }
            b'}' | b']' => Span { end: at, ..open.pop().unwrap_or_default() },
            b'"' => {
                while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'"') {
                    at += if byte == b'\\' { 2 } else { 1 };
                }
                at += 1;
                if key.is_none() && open.last().is_some_and(|parent| parent.style == Style::FlowMap)
                {
                    let name = text.get(start..at).and_then(|raw| serde_json::from_str(raw).ok());
                    key = Some(Key { name: name.unwrap_or_default(), range: start..at });
                    continue;
                }
                Span {
                    start,
                    end: at,
                    style: Style::DoubleQuoted,
                    key: key.take(),
                    ..Span::default()
                }
            }
            b',' | b':' | b' ' | b'\t' | b'\r' | b'\n' => continue,
            _ => {
                at += bytes[at..]
                    .iter()
                    .take_while(|byte| !b",:{}[]\" \t\r\n".contains(byte))
                    .count();
                Span { start, end: at, key: key.take(), ..Span::default() }
            }
        };
        let is_under = |span: &Span, name| span.key.as_ref().is_some_and(|key| key.name == name);
        let field_set = is_under(&finished, FIELD_SET)
            && open.iter().any(|span| is_under(span, MANAGED_FIELDS));
        // The JSON parser skips `fieldsV1`, so the nesting limit does not apply to it. Drop its
        // spans in a loop, because a recursive drop could overflow the stack.
        let mut rest = if field_set { std::mem::take(&mut finished.children) } else { Vec::new() };
        while let Some(mut span) = rest.pop() {
            rest.append(&mut span.children);
        }
        if let Some(parent) = open.last_mut() {
            parent.adopt(finished);
        }
    }
    open.pop().unwrap_or_default().children
}
