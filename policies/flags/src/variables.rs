//! Variables whose values are written in the subject.

use std::cell::Cell;
use std::collections::BTreeMap;

/// The maximum number of bytes that expanding variables may add. This stops variables that grow
/// exponentially by referring to each other.
const BUDGET: usize = 1 << 18;

/// Whether a text still holds a variable, a command substitution or a template.
pub(crate) fn is_unresolved(text: &str) -> bool {
    text.contains(['$', '`']) || text.contains("{{") || text.contains("{%")
}

/// The length of the variable name that a text starts with.
pub(crate) fn name_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

/// Splits `NAME=value`.
pub(crate) fn assignment(word: &str) -> Option<(&str, &str)> {
    let (name, rest) = word.split_at(name_length(word));
    let value = rest.strip_prefix('=').or_else(|| rest.strip_prefix("+="))?;
    (!name.is_empty()).then_some((name, value))
}

/// Each variable's value, and whether that is certain.
#[derive(Default)]
pub(crate) struct Variables {
    values: BTreeMap<String, (String, bool)>,
    spent: Cell<usize>,
}

impl Variables {
    pub(crate) fn set(&mut self, name: &str, value: String, certain: bool) {
        self.values.insert(name.to_owned(), (value, certain));
    }

    pub(crate) fn unset(&mut self, name: &str) {
        self.values.remove(name);
    }

    pub(crate) fn get(&self, name: &str) -> Option<(&str, bool)> {
        let (value, certain) = self.values.get(name)?;
        self.spent.set(self.spent.get().saturating_add(value.len()));
        (self.spent.get() <= BUDGET).then_some((value, *certain))
    }

    /// Fills in `$(NAME)` as the kubelet does: `$$` is a dollar, and an unknown name stays.
    pub(crate) fn expand(&self, text: &str) -> String {
        let mut expanded = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('$') {
            expanded += before;
            let known = after.strip_prefix('(').and_then(|inner| {
                let (name, tail) = inner.split_at(name_length(inner));
                let tail = tail.strip_prefix(')')?;
                Some((self.get(name)?.0, tail))
            });
            let (value, tail) = known.unwrap_or(("$", after.strip_prefix('$').unwrap_or(after)));
            expanded += value;
            rest = tail;
        }
        expanded + rest
    }
}
