//! Interests: the filters that tell the host which subjects to run a rule on.

use crate::{Neighbour, SubjectKind, Test, Timeline};

/// A filter for the subjects that a rule may report on. The host runs the rule only on subjects
/// that pass one of its interests. An interest may therefore match more than the rule reports, but
/// never less. Each field links to the method that sets it.
#[derive(Clone, Debug, PartialEq)]
pub struct Interest {
    /// [`new`](Self::new)
    pub subject: SubjectKind,
    /// [`kinds`](Self::kinds)
    pub kinds: Vec<String>,
    /// [`written_as`](Self::written_as)
    pub written_as: Vec<String>,
    /// [`at`](Self::at)
    pub path: String,
    /// [`one_of`](Self::one_of) and the like
    pub test: Test,
    /// [`beside`](Self::beside)
    pub beside: Option<Neighbour>,
    /// [`outside_parts`](Self::outside_parts)
    pub outside_parts: bool,
    /// [`during`](Self::during)
    pub timeline: Option<Timeline>,
}

fn strings(items: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    items.into_iter().map(Into::into).collect()
}

/// An interest starts as "every subject of this kind", and each method narrows it.
///
/// ```
/// use foghorn_sdk::Interest;
///
/// let interest = Interest::object().kinds(["/Service"]).at("/spec/type").one_of(["NodePort"]);
/// assert_eq!(interest.path, "/spec/type");
/// ```
impl Interest {
    /// Matches every subject of one kind: every object, every pod or every embedded document.
    pub fn new(subject: SubjectKind) -> Self {
        let (kinds, written_as, path) = Default::default();
        Self {
            subject,
            kinds,
            written_as,
            path,
            test: Test::Present,
            beside: None,
            outside_parts: false,
            timeline: None,
        }
    }

    /// Every object.
    pub fn object() -> Self {
        Self::new(SubjectKind::Object)
    }

    /// Every Pod and pod template.
    pub fn pod() -> Self {
        Self::new(SubjectKind::Pod)
    }

    /// Every embedded document.
    pub fn document() -> Self {
        Self::new(SubjectKind::Document)
    }

    /// Returns two copies of this interest, for objects and for embedded documents. A config file
    /// can be either.
    pub fn bare_or_embedded(self) -> [Self; 2] {
        [SubjectKind::Object, SubjectKind::Document].map(|subject| Self { subject, ..self.clone() })
    }

    /// Matches only these kinds. Write each as `Kind` in any group, `group/Kind`, `/Kind` in the
    /// core group, or `group/*`.
    pub fn kinds(self, kinds: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { kinds: strings(kinds), ..self }
    }

    /// Matches only an object that a client wrote in one of these API versions.
    pub fn written_as(self, versions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { written_as: strings(versions), ..self }
    }

    /// Requires a value at this JSON pointer, in which `*` is any key or index and `**` is any
    /// number of them.
    pub fn at(self, path: impl Into<String>) -> Self {
        Self { path: path.into(), ..self }
    }

    /// Requires the value at the path to be one of these.
    pub fn one_of(self, values: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { test: Test::OneOf(strings(values)), ..self }
    }

    /// Requires the value at the path to be none of these.
    pub fn none_of(self, values: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { test: Test::NoneOf(strings(values)), ..self }
    }

    /// Requires the value at the path to be a string that contains one of these, ignoring ASCII
    /// case.
    pub fn contains(self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { test: Test::Contains(strings(words)), ..self }
    }

    /// Requires the value at the path to be a mapping with a key that starts with one of these.
    pub fn has_key(self, prefixes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { test: Test::HasKey(strings(prefixes)), ..self }
    }

    /// Requires the value at the path to be a mapping in which this key is missing or null.
    pub fn lacks_key(self, key: impl Into<String>) -> Self {
        Self { test: Test::LacksKey(key.into()), ..self }
    }

    /// Also requires a sibling `key` of the value at the path to have one of these values.
    pub fn beside(
        self,
        key: impl Into<String>,
        values: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self { beside: Some(Neighbour { key: key.into(), one_of: strings(values) }), ..self }
    }

    /// Also requires that the value at the path has no sibling with this key set.
    pub fn without(self, key: impl Into<String>) -> Self {
        self.beside(key, Vec::<String>::new())
    }

    /// Skips the pods and documents that are nested in the subject. Use it for a rule that calls
    /// [`own_nodes`](crate::Subject::own_nodes).
    pub fn outside_parts(self) -> Self {
        Self { outside_parts: true, ..self }
    }

    /// Matches only if this timeline is not `ok` at some target release. Pass the timeline of the
    /// finding that the rule would report.
    pub fn during(self, timeline: Timeline) -> Self {
        Self { timeline: Some(timeline), ..self }
    }
}
