//! Splits a very large `List` document into items by indentation, so that only one item at a time
//! has to be parsed into memory.

use std::ops::Range;

use super::{Dialect, Json, parse};

/// The minimum size in bytes at which a list is split. A shorter text is cheap enough to parse
/// whole.
const SHORTEST: usize = 1 << 20;
/// The placeholder that replaces the items while the rest of the document is parsed.
const STAND_IN: &str = "the items";

/// A document with a list under `items`, laid out as kubectl and jq print it.
pub struct LongList {
    /// The document without its `items` key.
    pub rest: Json<'static>,
    /// The byte range of each item, and the number of lines before it. Each range should parse as a
    /// document: the item itself in JSON, or a one-item list in YAML. If a range does not parse,
    /// the text was split in the wrong place.
    pub items: Vec<(Range<usize>, usize)>,
    pub is_json: bool,
}

/// A line that is not blank or a comment.
struct Line<'t> {
    start: usize,
    number: usize,
    indent: usize,
    content: &'t str,
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text.split_inclusive('\n').enumerate().scan(0, |end, (number, line)| {
        let (start, content) = (*end, line.trim_start_matches(' '));
        *end += line.len();
        Some(Line {
            start,
            number,
            indent: line.len() - content.len(),
            content: content.trim_ascii_end(),
        })
    });
    lines.filter(|line| !line.content.is_empty() && !line.content.starts_with('#'))
}

impl LongList {
    /// Splits a text into items. Returns `None` if the text is short, or is not laid out the way
    /// kubectl and jq print lists.
    pub fn of(text: &str) -> Option<Self> {
        (text.len() >= SHORTEST).then(|| Self::cut(text))?
    }

    fn cut(text: &str) -> Option<Self> {
        let mut lines = lines(text).peekable();
        let key = lines.find(|line| {
            line.content == r#""items": ["# || (line.content == "items:" && line.indent == 0)
        })?;
        let (is_json, &Line { start, indent, .. }) = (key.content != "items:", lines.peek()?);
        // Keep only the lines indented no deeper than the first item. These lines open or close an
        // item, or come after the list.
        let mut outer = lines.filter(|line| line.indent <= indent).peekable();
        let opens = |line: &Line| match is_json {
            true => line.content == "{",
            false => line.content == "-" || line.content.starts_with("- "),
        };
        let (mut items, mut is_last) = (Vec::new(), false);
        while !is_last {
            let opening = outer.next().filter(|line| line.indent == indent && opens(line))?;
            let end = if is_json {
                let closing = outer.next().filter(|line| ["}", "},"].contains(&line.content))?;
                is_last = closing.content == "}";
                closing.start + closing.indent + 1
            } else {
                is_last = !outer.peek().is_some_and(opens);
                outer.peek().map_or(text.len(), |line| line.start)
            };
            items.push((opening.start..end, opening.number));
        }
        let (dash, end) = (if is_json { "" } else { "- " }, items.last()?.0.end);
        let rest =
            format!("{}{:indent$}{dash}\"{STAND_IN}\"\n{}", &text[..start], "", &text[end..]);
        let [mut rest] = <[_; 1]>::try_from(parse(&rest, Dialect::Kubectl).ok()?).ok()?;
        let is_cut_right = rest.take("items").items() == [Json::String(STAND_IN.into())];
        is_cut_right.then(|| Self { rest: rest.into_owned(), items, is_json })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn items(text: &str) -> Option<Vec<(&str, usize)>> {
        let list = LongList::cut(text)?;
        assert_eq!(list.rest.text("kind"), "List");
        Some(list.items.into_iter().map(|(range, line)| (&text[range], line)).collect())
    }

    #[test]
    fn items_are_cut_at_any_indentation_with_their_comments_and_blank_lines() {
        let yaml =
            "items:\r\n  - a: |\r\n      - b\r\n\r\n# c\r\n  -\r\n    d: 1\r\nkind: List\r\n";
        let expected = [("  - a: |\r\n      - b\r\n\r\n# c\r\n", 1), ("  -\r\n    d: 1\r\n", 5)];
        assert_eq!(items(yaml).unwrap(), expected);
        assert_eq!(items("kind: List\nitems:\n- a\n- b").unwrap(), [("- a\n", 2), ("- b", 3)]);
        let json =
            "{\n \"items\": [\n  {\n   \"a\": {\n   }\n  },\n  {\n  }\n ],\n \"kind\": \"List\"\n}";
        assert_eq!(items(json).unwrap(), [("  {\n   \"a\": {\n   }\n  }", 2), ("  {\n  }", 6)]);
    }

    #[test]
    fn text_that_only_resembles_an_items_list_is_not_split() {
        for text in [
            "note: '\nitems:\n- a\nb'\nkind: List\n",
            "items:\n- a\nkind: List\nitems: []\n",
            "items:\n  - a\n- b\nkind: List\n",
            "items:\nkind: List\n",
            "{\n \"items\": [\n  {\n  }\n  {\n  }\n ],\n \"kind\": \"List\"\n}",
            "{\n \"items\": [\n  {\n  },\n",
        ] {
            assert_eq!(items(text), None, "{text}");
        }
    }
}
