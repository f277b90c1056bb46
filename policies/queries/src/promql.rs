//! Parses a query far enough to find its selectors, the labels that it groups by, and its `or`
//! fallbacks.

use std::cell::OnceCell;
use std::ops::Range;

use regex_lite::Regex;

use crate::tokens::{self, Kind, Token};

/// A query. Positions are those of its tokens.
pub struct Query<'q> {
    tokens: Vec<Token<'q>>,
    /// The metrics that it reads.
    pub selectors: Vec<Selector<'q>>,
    /// The lists of labels that it groups or joins by.
    pub groupings: Vec<Grouping<'q>>,
    fallbacks: Vec<Fallback>,
}

/// A metric's name and the conditions on its labels.
pub struct Selector<'q> {
    /// The position of its first token.
    pub position: usize,
    /// The metric's name. It is a regular expression if `pattern` is `Some`.
    name: &'q str,
    pattern: Option<OnceCell<Option<Regex>>>,
    /// The conditions on its labels.
    pub matchers: Vec<Matcher<'q>>,
}

/// A condition such as `verb=~"GET|LIST"`.
pub struct Matcher<'q> {
    /// The label's name.
    pub label: &'q str,
    /// `=`, `!=`, `=~` or `!~`.
    pub operator: &'q str,
    /// The value or pattern, without its quotes.
    pub value: &'q str,
    /// The whole condition, as written.
    pub text: &'q str,
}

/// The labels of `by`, `without`, `on`, `ignoring`, or Grafana's `label_values`.
pub struct Grouping<'q> {
    /// The labels' names.
    pub labels: Vec<&'q str>,
    /// The expression whose series must have them.
    pub scope: Range<usize>,
    /// The whole clause, as written.
    pub text: &'q str,
}

/// An `or`. It has the lowest precedence, so its two operands extend to the enclosing brackets.
struct Fallback {
    position: usize,
    scope: Range<usize>,
}

impl<'q> Query<'q> {
    /// Parses as much of a text as makes sense. It never fails.
    pub fn parse(text: &'q str) -> Self {
        let tokens = tokens::split(text);
        let partners = partners(&tokens);
        let written =
            |first: usize, last: usize| &text[tokens[first].span.start..tokens[last].span.end];
        let is = |at: usize, sign| tokens.get(at).is_some_and(|token| token.is(sign));
        let (mut selectors, mut groupings, mut fallbacks) = (Vec::new(), Vec::new(), Vec::new());
        let mut open: Vec<usize> = Vec::new();
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let around = open.last().map_or(0..tokens.len(), |&open| open..partners[open]);
            let is_any = |keywords: &[&str]| keywords.iter().any(|keyword| token.is(keyword));
            let mut last = at;
            if token.is("(") {
                open.push(at);
            } else if token.is(")") {
                open.pop();
            } else if is_any(&["or", "default"]) {
                // `default` is the fallback of VictoriaMetrics.
                fallbacks.push(Fallback { position: at, scope: around });
            } else if is(at + 1, "(") && is_any(&["group_left", "group_right"]) {
                last = partners[at + 1];
            } else if is(at + 1, "(") && is_any(&["by", "without", "on", "ignoring"]) {
                last = partners[at + 1];
                let scope = match at.checked_sub(1) {
                    _ if is_any(&["on", "ignoring"]) => around,
                    Some(before) if is(before, ")") => partners[before]..before,
                    _ if is(last + 1, "(") => last + 1..partners[last + 1],
                    _ => 0..0,
                };
                let labels = tokens[at + 1..=last].iter().filter(|label| label.kind != Kind::Sign);
                let labels = labels.map(|label| label.text).collect();
                groupings.push(Grouping { labels, scope, text: written(at, last) });
            } else if token.kind == Kind::Word && is(at + 1, ")") && is_listed(&tokens, at, &open) {
                let text = written(at, at + 1);
                groupings.push(Grouping { labels: vec![token.text], scope: around, text });
            } else if token.is("{") || is_metric(&tokens, at) {
                let name = if token.is("{") { "" } else { token.text };
                let brace = at + usize::from(!token.is("{"));
                if is(brace, "{") {
                    last = partners[brace];
                }
                let braces = tokens.get(brace..=last).unwrap_or_default();
                selectors.extend(Selector::new(at, name, braces, text));
            }
            at = last + 1;
        }
        Self { tokens, selectors, groupings, fallbacks }
    }

    /// Returns the selectors that are on the other side of an `or` from this selector.
    pub fn alternatives(&self, selector: &Selector) -> impl Iterator<Item = &Selector<'q>> {
        let around = self.fallbacks.iter().filter(|or| or.scope.contains(&selector.position));
        let sides = Vec::from_iter(around.map(|or| match selector.position < or.position {
            true => or.position..or.scope.end,
            false => or.scope.start..or.position,
        }));
        let is_opposite =
            move |other: &&Selector| sides.iter().any(|side| side.contains(&other.position));
        self.selectors.iter().filter(is_opposite)
    }

    /// Whether a function such as `label_replace` reads or writes this label in a part of the
    /// query.
    pub fn rewrites(&self, label: &str, scope: &Range<usize>) -> bool {
        let tokens = self.tokens.get(scope.clone()).unwrap_or_default();
        let is_label = |token: &Token| token.kind == Kind::Quoted && token.text == label;
        tokens.windows(2).any(|pair| pair[0].is(",") && is_label(&pair[1]))
    }
}

/// Returns the position of each bracket's matching bracket. An unclosed bracket matches the end of
/// the query.
fn partners(tokens: &[Token]) -> Vec<usize> {
    let mut partners = vec![tokens.len().saturating_sub(1); tokens.len()];
    for (opening, closing) in [("(", ")"), ("{", "}")] {
        let mut open = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            if token.is(opening) {
                open.push(at);
            } else if let Some(partner) = open.pop_if(|_| token.is(closing)) {
                (partners[partner], partners[at]) = (at, partner);
            }
        }
    }
    partners
}

/// Whether a word is the label in `label_values(metric, label)`.
fn is_listed(tokens: &[Token], at: usize, open: &[usize]) -> bool {
    let function = open.last().and_then(|open| open.checked_sub(1));
    function.is_some_and(|function| tokens[function].is("label_values") && tokens[at - 1].is(","))
}

/// Whether a token names a metric, and not a function, an operator, a number or a variable.
fn is_metric(tokens: &[Token], at: usize) -> bool {
    const OPERATORS: [&str; 6] = ["and", "unless", "bool", "offset", "group_left", "group_right"];
    let (token, next) = (&tokens[at], tokens.get(at + 1));
    token.kind == Kind::Word
        && token.text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !OPERATORS.iter().any(|operator| token.is(operator))
        && !next.is_some_and(|next| next.is("(") || next.is("by") || next.is("without"))
}

impl<'q> Selector<'q> {
    /// Returns `None` if the braces name no metric, as in a template.
    fn new(position: usize, name: &'q str, braces: &[Token<'q>], query: &'q str) -> Option<Self> {
        let mut selector = Self { position, name, pattern: None, matchers: Vec::new() };
        for window in braces.windows(3) {
            let [first, middle, last] = window else { continue };
            if ["=", "!=", "=~", "!~"].iter().any(|sign| middle.is(sign)) {
                let (label, operator, value) = (first.text, middle.text, last.text);
                let text = &query[first.span.start..last.span.end];
                match (label, operator) {
                    ("__name__", "=") => selector.name = value,
                    ("__name__", "=~") => {
                        (selector.name, selector.pattern) = (value, Some(OnceCell::new()));
                    }
                    _ => selector.matchers.push(Matcher { label, operator, value, text }),
                }
            } else if middle.kind == Kind::Quoted
                && (first.is("{") || first.is(","))
                && (last.is("}") || last.is(","))
            {
                // Prometheus 3 allows `{"name", job="a"}`.
                selector.name = middle.text;
            }
        }
        (!selector.name.is_empty()).then_some(selector)
    }

    /// Returns the metric names that the selector spells out. A regular expression can spell out
    /// several.
    pub fn spelt(&self) -> impl Iterator<Item = &'q str> {
        let is_pattern = self.pattern.is_some();
        let parts = move |letter: char| is_pattern && !letter.is_alphanumeric() && letter != '_';
        // `name_(sum|count)` spells out `name`.
        self.name.split(parts).map(|word| word.trim_end_matches('_'))
    }

    /// Whether it selects series of this name and suffix.
    pub fn selects(&self, name: &str, suffix: &str) -> bool {
        let Some(pattern) = &self.pattern else {
            return self.name.strip_prefix(name) == Some(suffix);
        };
        let compile = || Regex::new(&format!("^(?:{})$", self.name.replace(r"\\", r"\"))).ok();
        pattern
            .get_or_init(compile)
            .as_ref()
            .is_some_and(|pattern| pattern.is_match(&[name, suffix].concat()))
    }
}
