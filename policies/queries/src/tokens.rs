//! Splits PromQL into tokens. It accepts any text, because real queries contain variables of
//! Grafana, Helm and prometheus-adapter, which a strict parser refuses.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// A name, keyword, number or variable.
    Word,
    /// A string. Its text is what stands between the quotes.
    Quoted,
    /// An operator or a bracket.
    Sign,
}

#[derive(Clone, Debug)]
pub(crate) struct Token<'q> {
    pub(crate) kind: Kind,
    pub(crate) text: &'q str,
    /// Its bytes in the query, with any quotes.
    pub(crate) span: Range<usize>,
}

impl Token<'_> {
    /// Whether it is this sign or keyword. PromQL ignores the case of keywords.
    pub(crate) fn is(&self, text: &str) -> bool {
        self.kind != Kind::Quoted && self.text.eq_ignore_ascii_case(text)
    }
}

/// Colons, dots and dollars count as part of a word. That way a recording rule, a dotted name or a
/// variable is never mistaken for a metric whose name it contains.
fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | ':' | '.' | '$')
}

/// The tokens of a query, without its comments.
pub(crate) fn split(query: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = query[start..].chars().next() {
        let rest = &query[start..];
        let whole = |kind, length| (Some((kind, &rest[..length])), length);
        let (token, length) = match first {
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            '"' | '\'' | '`' => {
                let inside = quoted(&rest[1..], first);
                (Some((Kind::Quoted, inside)), rest.len().min(inside.len() + 2))
            }
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if is_in_word(first) => {
                whole(Kind::Word, rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()))
            }
            _ if ["!=", "=~", "!~"].iter().any(|sign| rest.starts_with(sign)) => {
                whole(Kind::Sign, 2)
            }
            _ => whole(Kind::Sign, first.len_utf8()),
        };
        tokens.extend(token.map(|(kind, text)| Token { kind, text, span: start..start + length }));
        start += length;
    }
    tokens
}

/// Returns the text before the closing quote, or all the text if there is no closing quote.
pub(crate) fn quoted(text: &str, quote: char) -> &str {
    let mut escaped = false;
    let end = text.find(|letter| {
        let closes = letter == quote && !escaped;
        escaped = letter == '\\' && quote != '`' && !escaped;
        closes
    });
    &text[..end.unwrap_or(text.len())]
}
