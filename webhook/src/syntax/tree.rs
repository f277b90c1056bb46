//! Helpers that build a value together with its spans, for the parsers of formats other than YAML
//! and JSON.

use super::span::Key;
use super::{Json, Span, Style};

/// A parsed value and the byte positions of everything in it.
pub type Tree = (Json<'static>, Span);

/// Builds a mapping whose span covers the spans of its entries.
pub fn mapping(entries: Vec<(Key, Tree)>) -> Tree {
    let start = entries.first().map_or(0, |(key, _)| key.range.start);
    let mut span = Span { start, end: start, style: Style::BlockMap, ..Span::default() };
    let mut fields = Vec::new();
    for (key, (value, child)) in entries {
        fields.push((key.name.clone().into(), value));
        span.end = span.end.max(child.end);
        span.children.push(Span { key: Some(key), ..child });
    }
    (Json::map(fields), span)
}

/// Builds a list whose span covers the spans of its items.
pub fn list(items: Vec<Tree>) -> Tree {
    let (values, children): (Vec<_>, Vec<Span>) = items.into_iter().unzip();
    let start = children.first().map_or(0, |first| first.start);
    let end = children.last().map_or(start, |last| last.end.max(start));
    let style = Style::BlockList;
    (Json::List(values), Span { start, end, style, children, ..Span::default() })
}

/// Builds the tree for a value computed from the expression at `range`. The value need not appear
/// there literally.
pub fn leaf(value: Json<'static>, range: Option<std::ops::Range<usize>>) -> Tree {
    let std::ops::Range { start, end } = range.unwrap_or_default();
    (value, Span { start, end, style: Style::Computed, ..Span::default() })
}
