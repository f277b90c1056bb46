//! Records how far a rule got with one object, for `--why`. This is an item of the JSON key `why`.

use serde::Serialize;

use crate::source::Source;

/// The outcomes, ordered from a reported finding to no match at all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Fired,
    Baseline,
    Exception,
    Annotation,
    SwitchedOff,
    OkAtTargets,
    NotJudged,
    NothingFound,
    NoMatchingValue,
    WrongKind,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Trace {
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    pub object: String,
    pub reason: String,
}
