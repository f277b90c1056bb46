//! Converts a JSON pointer that a rule reported to a location in the original object. The pointer
//! is relative to the rule's subject: the object, pod template or embedded document that it
//! checked.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::assemble::Pieces;
use super::{Document, Object};

/// Where the piece that a rule checks (its subject, such as a pod template or an embedded document)
/// sits in the whole object.
#[derive(Clone, Debug, Default)]
pub struct Place {
    /// The innermost embedded document that is the subject or contains it.
    pub document: Option<Arc<Document>>,
    /// The pointer to the subject's root, within that document or else within the object.
    pub base: String,
    /// For a pod, the pointer to its spec. Some kinds keep it under a key other than `spec`.
    pub spec: Option<String>,
    /// If the subject is in a document that Foghorn assembled, such as Helm values built from a
    /// list of parameters, this maps each of its values to where it is written.
    pub pieces: Option<Arc<Pieces>>,
}

/// The position of a value in its object.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub document: Option<Arc<Document>>,
    /// A pointer into `document`, or into the object if there is no document.
    pub pointer: String,
}

impl Place {
    /// Converts a JSON pointer that is relative to the checked piece, such as a pod template, to a
    /// path in the whole object.
    pub fn resolve(&self, pointer: &str) -> Path {
        let in_spec =
            pointer.strip_prefix("/spec").filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let pointer = match (&self.spec, in_spec) {
            (Some(spec), Some(rest)) => format!("{spec}{rest}"),
            _ => format!("{}{pointer}", self.base),
        };
        let pointer = self.pieces.as_ref().map(|pieces| pieces.source(&pointer)).unwrap_or(pointer);
        Path { document: self.document.clone(), pointer }
    }

    /// Returns whether the subject is an embedded document, or is inside one.
    pub fn is_embedded(&self) -> bool {
        self.document.is_some() || self.pieces.is_some()
    }

    /// Returns the number of embedded documents around the subject.
    pub fn depth(&self) -> usize {
        outwards(&self.document).count()
    }
}

fn outwards(innermost: &Option<Arc<Document>>) -> impl Iterator<Item = &Document> {
    std::iter::successors(innermost.as_deref(), |document| document.outer.as_deref())
}

impl Path {
    /// Returns the object that the pointer starts in: the embedded document if there is one, or
    /// else `object`.
    pub fn holder<'o>(&'o self, object: &'o Object<'o>) -> &'o Object<'o> {
        self.document.as_ref().map_or(object, |document| &document.object)
    }

    /// Returns the embedded documents that contain the value, outermost first.
    pub fn documents(&self) -> Vec<&Document> {
        let mut documents: Vec<_> = outwards(&self.document).collect();
        documents.reverse();
        documents
    }
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        let [left, right] =
            [self, other].map(|path| outwards(&path.document).map(Document::position));
        self.pointer == other.pointer && left.eq(right)
    }
}

impl Eq for Path {}

impl Hash for Path {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.pointer.hash(state);
        outwards(&self.document).for_each(|document| document.position().hash(state));
    }
}

/// Formats the path as a single pointer that continues into the embedded documents.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for document in self.documents() {
            write!(f, "{}{}", document.pointer, document.base)?;
        }
        f.write_str(&self.pointer)
    }
}
