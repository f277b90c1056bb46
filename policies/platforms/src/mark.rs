//! Marks are the values by which an installer's file is recognised.

use foghorn_sdk::{Interest, Node};

/// A condition on a value, written as `POINTER`, `POINTER=TEXT` or `POINTER~PART`. A `|` separates
/// alternative texts or parts.
#[derive(Clone, Copy)]
pub struct Mark {
    path: &'static str,
    test: Test,
}

#[derive(Clone, Copy)]
enum Test {
    Present,
    Equals(&'static str),
    /// Ignores ASCII case, as the host's test of an interest does.
    Contains(&'static str),
}

impl Mark {
    pub fn parse(text: &'static str) -> Self {
        match (text.split_once('='), text.split_once('~')) {
            (Some((path, texts)), _) => Self { path, test: Test::Equals(texts) },
            (_, Some((path, parts))) => Self { path, test: Test::Contains(parts) },
            _ => Self { path: text, test: Test::Present },
        }
    }

    /// Adds this condition to a rule's filter, so that the rule sees only objects that meet it.
    pub fn narrow(self, interest: Interest) -> Interest {
        let interest = interest.at(self.path);
        match self.test {
            Test::Present => interest,
            Test::Equals(texts) => interest.one_of(texts.split('|')),
            Test::Contains(parts) => interest.contains(parts.split('|')),
        }
    }

    /// The first value that meets the condition.
    pub fn find(self, root: Node<'_>) -> Option<Node<'_>> {
        root.select(self.path).into_iter().find(|value| match self.test {
            Test::Present => true,
            Test::Equals(texts) => texts.split('|').any(|text| value.as_str() == Some(text)),
            Test::Contains(parts) => {
                let text = value.as_str().unwrap_or_default().to_ascii_lowercase();
                parts.split('|').any(|part| text.contains(&part.to_ascii_lowercase()))
            }
        })
    }
}
