//! The error type for text that cannot be parsed.

use std::fmt;

use crate::budget::Limit;

/// The maximum nesting depth of lists and mappings that the parsers accept.
pub const MAX_DEPTH: usize = 256;
pub const TOO_DEEP: Limit = Limit::Nesting(MAX_DEPTH);

/// A failure to parse a text. The message gives the cause and never quotes the text.
#[derive(Debug)]
pub struct SyntaxError {
    /// The byte offset at which parsing stopped.
    pub offset: usize,
    pub cause: Cause,
}

#[derive(Debug)]
pub enum Cause {
    Malformed(String),
    /// Parsing hit a resource limit. The text itself may be valid.
    Limit(Limit),
}

impl SyntaxError {
    pub fn malformed(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, cause: Cause::Malformed(message.into()) }
    }

    /// Creates the error for a limit that was exceeded at `offset`.
    pub fn past(offset: usize, limit: Limit) -> Self {
        Self { offset, cause: Cause::Limit(limit) }
    }

    pub fn limit(&self) -> Option<Limit> {
        match self.cause {
            Cause::Limit(limit) => Some(limit),
            Cause::Malformed(_) => None,
        }
    }
}

impl From<Limit> for SyntaxError {
    fn from(limit: Limit) -> Self {
        Self::past(0, limit)
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Malformed(message) => f.write_str(message),
            Cause::Limit(limit) => limit.fmt(f),
        }
    }
}
