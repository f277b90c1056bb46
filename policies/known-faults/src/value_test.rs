//! The conditions, such as `is` and `more_than`, that a known fault's file can put on a field's value.

use foghorn_sdk::{Interest, Node};

/// A rule's filter cannot compare numbers, so for `MoreThan(n)` it lists the numbers up to `n`.
/// Above this limit, it matches any value instead.
const MOST_LISTED_NUMBERS: u32 = 16;

/// A test of a value. Numbers and booleans are compared as text.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "the data need not use every variant")]
pub(crate) enum Test {
    Present,
    Is(&'static [&'static str]),
    IsNot(&'static [&'static str]),
    /// A string with one of these words, ignoring ASCII case.
    Contains(&'static [&'static str]),
    /// A mapping with a key that starts with one of these.
    HasKey(&'static [&'static str]),
    /// No value, or one of these.
    AbsentOr(&'static [&'static str]),
    /// A greater number, or a longer list.
    MoreThan(u32),
}

impl Test {
    pub(crate) fn allows_absence(self) -> bool {
        matches!(self, Self::AbsentOr(_))
    }

    pub(crate) fn passes(self, value: Node<'_>) -> bool {
        match self {
            Self::Present => true,
            Self::Is(_) | Self::AbsentOr(_) => {
                value.scalar().is_some_and(|text| self.passes_text(&text))
            }
            Self::IsNot(_) => value.scalar().is_none_or(|text| self.passes_text(&text)),
            Self::Contains(_) => value.as_str().is_some_and(|text| self.passes_text(text)),
            Self::HasKey(prefixes) => {
                let mut keys = value.children().filter_map(Node::key);
                keys.any(|key| prefixes.iter().any(|prefix| key.starts_with(prefix)))
            }
            Self::MoreThan(limit) if value.is_list() => value.children().count() > limit as usize,
            Self::MoreThan(_) => value.scalar().is_some_and(|text| self.passes_text(&text)),
        }
    }

    pub(crate) fn passes_text(self, text: &str) -> bool {
        match self {
            Self::Present => true,
            Self::Is(texts) | Self::AbsentOr(texts) => texts.contains(&text),
            Self::IsNot(texts) => !texts.contains(&text),
            Self::Contains(words) => {
                let text = text.to_ascii_lowercase();
                words.iter().any(|word| text.contains(&word.to_ascii_lowercase()))
            }
            Self::HasKey(_) => false,
            Self::MoreThan(limit) => text.parse().is_ok_and(|number: i64| number > limit.into()),
        }
    }

    /// Narrows a rule's filter from any value at its path to the values that may pass this test.
    pub(crate) fn narrow(self, interest: Interest) -> Interest {
        match self {
            Self::Is(texts) | Self::AbsentOr(texts) => interest.one_of(texts.iter().copied()),
            Self::IsNot(texts) => interest.none_of(texts.iter().copied()),
            Self::Contains(words) => interest.contains(words.iter().copied()),
            Self::HasKey(prefixes) => interest.has_key(prefixes.iter().copied()),
            Self::MoreThan(limit @ ..=MOST_LISTED_NUMBERS) => {
                interest.none_of((0..=limit).map(|number| number.to_string()))
            }
            Self::Present | Self::MoreThan(_) => interest,
        }
    }
}
