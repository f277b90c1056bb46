//! Mapping a pointer into a subject back through the unfolding.

use std::fmt;

/// A step into a document that is text inside a string.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hop {
    /// The string.
    pub pointer: String,
    /// The document's chunk of that string.
    pub chunk: std::ops::Range<usize>,
    /// Which document of the chunk it is.
    pub document: usize,
}

/// Where a subject is in its object.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub hops: Vec<Hop>,
    /// The subject's root, after the last hop.
    pub base: String,
    /// For a pod, where its `spec` really is: not every kind keeps it under that name.
    pub spec: Option<String>,
}

/// Where a value is in its object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path {
    pub hops: Vec<Hop>,
    pub pointer: String,
}

impl Place {
    /// The place in the object of a pointer into the subject.
    pub fn resolve(&self, pointer: &str) -> Path {
        let in_spec =
            pointer.strip_prefix("/spec").filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let pointer = match (&self.spec, in_spec) {
            (Some(spec), Some(rest)) => format!("{spec}{rest}"),
            _ => format!("{}{pointer}", self.base),
        };
        Path { hops: self.hops.clone(), pointer }
    }
}

/// One pointer that runs on into the embedded documents.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hops.iter().try_for_each(|hop| f.write_str(&hop.pointer))?;
        f.write_str(&self.pointer)
    }
}
