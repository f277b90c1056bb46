//! Cutting a long list into its items by their indentation, so that only one is a tree at a time.

use std::ops::Range;

use super::{Dialect, Json, parse};

/// A shorter text is cheap enough to read whole.
const SHORTEST: usize = 1 << 20;
/// Stands for the items while the rest is read.
const STAND_IN: &str = "the items";

/// A document with a list under `items`, laid out as kubectl and jq print it.
pub struct LongList {
    /// The document, less its items.
    pub rest: Json<'static>,
    /// The bytes of each item, and how many lines come before it. Each is a document of its own: in
    /// JSON the item, and in YAML a list of it. If one is not, the cuts were wrong.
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
    /// None if the text is short, or is laid out in any other way.
    pub fn of(text: &str) -> Option<Self> {
        (text.len() >= SHORTEST).then(|| Self::cut(text))?
    }

    fn cut(text: &str) -> Option<Self> {
        let mut lines = lines(text).peekable();
        let key = lines.find(|line| {
            line.content == r#""items": ["# || (line.content == "items:" && line.indent == 0)
        })?;
        let (is_json, &Line { start, indent, .. }) = (key.content != "items:", lines.peek()?);
        // Those that open and close items, and those that follow the list.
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
    fn what_only_looks_like_the_items_is_not_cut() {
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
