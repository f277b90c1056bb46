//! Parses the `when` and `unless` cells of a table, which say which values are reported.

use foghorn_sdk::{Interest, Node};

/// The condition that a value must meet to be reported. Alternatives are separated by `|`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    /// Anything but null.
    Present,
    /// Anything but null and an empty string, list or mapping, which all mean "unset".
    Set,
    /// A mapping in which something is set.
    Filled,
    Is(&'static str),
    /// Set, to something other than these defaults.
    Not(&'static str),
    Starts(&'static str),
    Has(&'static str),
}

impl When {
    pub fn parse(cell: &'static str) -> Option<Self> {
        Some(match cell.split_once(' ').unwrap_or((cell, "")) {
            ("present", "") => Self::Present,
            ("set", "") => Self::Set,
            ("filled", "") => Self::Filled,
            (_, "") => return None,
            ("is", words) => Self::Is(words),
            ("not", words) => Self::Not(words),
            ("starts", words) => Self::Starts(words),
            ("has", words) => Self::Has(words),
            _ => return None,
        })
    }

    pub fn holds(self, value: Node) -> bool {
        let text = value.scalar();
        let any = |words: &str, test: fn(&str, &str) -> bool| {
            text.as_ref().is_some_and(|text| words.split('|').any(|word| test(text, word)))
        };
        match self {
            Self::Present => true,
            Self::Set => is_set(value),
            Self::Filled => value.children().any(is_set),
            Self::Is(words) => any(words, |text, word| text == word),
            Self::Not(words) => is_set(value) && !Self::Is(words).holds(value),
            Self::Starts(words) => any(words, |text, word| text.starts_with(word)),
            Self::Has(words) => any(words, |text, word| text.contains(word)),
        }
    }

    /// Whether a message should quote the value, and not only name the field.
    pub fn is_about_the_value(self) -> bool {
        !matches!(self, Self::Present | Self::Set | Self::Filled)
    }

    pub fn narrow(self, interest: Interest) -> Interest {
        match self {
            Self::Present | Self::Set | Self::Filled => interest,
            Self::Is(words) => interest.one_of(words.split('|')),
            Self::Not(words) => interest.none_of(words.split('|')),
            Self::Starts(words) | Self::Has(words) => interest.contains(words.split('|')),
        }
    }
}

fn is_set(value: Node) -> bool {
    value.scalar().map_or_else(|| value.children().next().is_some(), |text| !text.is_empty())
}

/// Whether an `unless` cell matches under `scope`. The cell is `PATH` or `PATH=VALUE`, and an empty
/// cell never matches.
pub fn excuses(cell: &'static str, scope: Node) -> bool {
    let (path, when) =
        cell.split_once('=').map_or((cell, When::Set), |(path, value)| (path, When::Is(value)));
    !cell.is_empty() && scope.select(path).into_iter().any(|value| when.holds(value))
}

#[cfg(test)]
mod tests {
    use foghorn_sdk::Tree;

    use super::*;

    #[test]
    fn each_test_takes_and_leaves_the_right_values() {
        for (cell, json, expected) in [
            ("present", "{}", true),
            ("set", "{}", false),
            ("set", "[]", false),
            ("set", r#""""#, false),
            ("set", "0", true),
            ("is true", "true", true),
            ("is Local", r#""local""#, false),
            ("not 0|0%", "0", false),
            ("not 0|0%", r#""0%""#, false),
            ("not 0|0%", r#""""#, false),
            ("not 0|0%", r#""10%""#, true),
            ("starts a:|b:", r#""b:é""#, true),
            ("starts a:|b:", r#""éb:""#, false),
            ("has TZ=", r#""CRON_TZ=UTC""#, true),
            ("has TZ=", r#"["TZ="]"#, false),
        ] {
            let value = Tree::parse(json).unwrap();
            assert_eq!(
                When::parse(cell).unwrap().holds(value.root()),
                expected,
                "`{cell}` on {json}"
            );
        }
    }

    #[test]
    fn a_malformed_cell_is_refused() {
        for cell in ["", "is", "equals a", "set a"] {
            assert_eq!(When::parse(cell), None, "`{cell}`");
        }
    }
}
