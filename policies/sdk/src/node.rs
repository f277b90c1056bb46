//! A JSON tree in which every value knows its own location, so that a rule never has to build a
//! pointer by hand.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Number, Value};

/// Parsed JSON: its values in document order, borrowing from the text.
#[derive(Debug)]
pub struct Tree<'t> {
    entries: Vec<Entry<'t>>,
}

#[derive(Debug)]
struct Entry<'t> {
    parent: usize,
    /// One past its last descendant.
    end: usize,
    segment: Segment<'t>,
    content: Content<'t>,
}

#[derive(Debug)]
enum Segment<'t> {
    Key(Cow<'t, str>),
    Index(usize),
}

#[derive(Debug)]
enum Content<'t> {
    Null,
    Bool(bool),
    Number(Number),
    Text(Cow<'t, str>),
    List,
    Map,
}

impl<'t> Tree<'t> {
    /// Parses JSON text.
    pub fn parse(json: &'t str) -> Result<Self, String> {
        let mut entries = Vec::with_capacity(json.len() / 24 + 1);
        let mut reader = serde_json::Deserializer::from_str(json);
        // The host already limits the depth of a subject, and allows more than serde_json would.
        reader.disable_recursion_limit();
        Append { entries: &mut entries, parent: 0, segment: Segment::Index(0) }
            .deserialize(&mut reader)
            .map_err(|error| format!("the subject is not JSON: {error}"))?;
        Ok(Self { entries })
    }

    /// The outermost value.
    pub fn root(&self) -> Node<'_> {
        Node { entries: &self.entries, index: 0 }
    }
}

/// A value in a subject. Paths are JSON pointers relative to it, whose first `/` is optional.
///
/// ```
/// let tree = foghorn_sdk::Tree::parse(r#"{"ports": [{"name": "web"}, {"name": "dns"}]}"#)?;
/// let names = tree.root().select("ports/*/name");
/// assert_eq!(names[1].as_str(), Some("dns"));
/// assert_eq!(names[1].pointer(), "/ports/1/name");
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy)]
pub struct Node<'a> {
    entries: &'a [Entry<'a>],
    index: usize,
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry<'a> {
        &self.entries[self.index]
    }

    fn to(self, index: usize) -> Self {
        Self { index, ..self }
    }

    /// The value under exactly this key. Null counts as missing, as it does for Kubernetes.
    pub fn get(self, key: &str) -> Option<Self> {
        self.children().find(|child| child.key() == Some(key)).filter(|child| !child.is_null())
    }

    fn step(self, segment: &str) -> Option<Self> {
        if self.is_list() {
            self.children().nth(segment.parse().ok()?)
        } else if segment.contains('~') {
            self.get(&segment.replace("~1", "/").replace("~0", "~"))
        } else {
            self.get(segment)
        }
    }

    /// The value at a path.
    pub fn at(self, path: &str) -> Option<Self> {
        segments(path).try_fold(self, Self::step)
    }

    /// The string at a path.
    pub fn text(self, path: &str) -> Option<&'a str> {
        self.at(path)?.as_str()
    }

    /// The items of the list at a path; none if it is missing or not a list.
    pub fn items(self, path: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.at(path).filter(|list| list.is_list()).into_iter().flat_map(Self::children)
    }

    /// Every value but null at a path in which `*` is any key or index and `**` any number of them.
    pub fn select(self, path: &str) -> Vec<Self> {
        let mut found = vec![self];
        for segment in segments(path) {
            found = match segment {
                "*" => found.into_iter().flat_map(Self::children).collect(),
                "**" => found.into_iter().flat_map(Self::descendants).collect(),
                _ => found.into_iter().filter_map(|node| node.step(segment)).collect(),
            };
        }
        found.retain(|node| !node.is_null());
        found.sort_by_key(|node| node.index);
        found.dedup();
        found
    }

    /// The items of a list or the values of a mapping.
    pub fn children(self) -> impl Iterator<Item = Self> + use<'a> {
        let inside = move |index: usize| (index < self.entry().end).then(|| self.to(index));
        std::iter::successors(inside(self.index + 1), move |child| inside(child.entry().end))
    }

    /// This value and everything in it, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> + use<'a> {
        (self.index..self.entry().end).map(move |index| self.to(index))
    }

    /// [`Self::descendants`] without the values at these pointers and what is in them.
    pub(crate) fn descendants_except(
        self,
        pointers: Vec<&str>,
    ) -> impl Iterator<Item = Self> + use<'a> {
        let mut kept = vec![true; self.entries.len()];
        self.strike(pointers, &mut kept);
        self.descendants().filter(move |node| kept[node.index])
    }

    /// Marks the values at these pointers as not kept. It follows all the pointers in one walk,
    /// because there can be thousands.
    fn strike(self, pointers: Vec<&str>, kept: &mut [bool]) {
        let mut by_step = BTreeMap::<_, Vec<_>>::new();
        for pointer in pointers {
            let Some(pointer) = pointer.strip_prefix('/') else {
                return kept[self.index..self.entry().end].fill(false);
            };
            let (step, rest) = pointer.split_at(pointer.find('/').unwrap_or(pointer.len()));
            by_step.entry(step).or_default().push(rest);
        }
        for (index, child) in self.children().enumerate() {
            if let Some(rests) =
                by_step.remove(&*child.key().map_or_else(|| index.to_string(), escape))
            {
                child.strike(rests, kept);
            }
        }
    }

    /// Whether `other` is this value or lies inside it.
    pub fn holds(self, other: Self) -> bool {
        (self.index..self.entry().end).contains(&other.index)
    }

    /// The list or mapping that holds it.
    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.to(self.entry().parent))
    }

    /// Its key, if a mapping holds it.
    pub fn key(self) -> Option<&'a str> {
        match &self.entry().segment {
            Segment::Key(key) => Some(key),
            Segment::Index(_) => None,
        }
    }

    /// Its JSON pointer from the subject's root.
    pub fn pointer(self) -> String {
        let Some(parent) = self.parent() else { return String::new() };
        match &self.entry().segment {
            Segment::Key(key) => format!("{}/{}", parent.pointer(), escape(key)),
            Segment::Index(index) => format!("{}/{index}", parent.pointer()),
        }
    }

    /// The value, if it is a string.
    pub fn as_str(self) -> Option<&'a str> {
        match &self.entry().content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value, if it is a boolean.
    pub fn as_bool(self) -> Option<bool> {
        match self.entry().content {
            Content::Bool(value) => Some(value),
            _ => None,
        }
    }

    /// The value, if it is an integer.
    pub fn as_i64(self) -> Option<i64> {
        match &self.entry().content {
            Content::Number(number) => number.as_i64(),
            _ => None,
        }
    }

    /// The text of a string, number or boolean.
    pub fn scalar(self) -> Option<Cow<'a, str>> {
        match &self.entry().content {
            Content::Text(text) => Some(Cow::Borrowed(text)),
            Content::Bool(value) => Some(Cow::Borrowed(if *value { "true" } else { "false" })),
            Content::Number(number) => Some(Cow::Owned(number.to_string())),
            Content::Null | Content::List | Content::Map => None,
        }
    }

    /// Whether it is the boolean `true`.
    pub fn is_true(self) -> bool {
        self.as_bool() == Some(true)
    }

    /// Whether it is null.
    pub fn is_null(self) -> bool {
        matches!(self.entry().content, Content::Null)
    }

    /// Whether it is a list.
    pub fn is_list(self) -> bool {
        matches!(self.entry().content, Content::List)
    }

    /// Whether it is a mapping.
    pub fn is_map(self) -> bool {
        matches!(self.entry().content, Content::Map)
    }

    /// A copy that can be changed or deserialized.
    pub fn to_value(self) -> Value {
        match &self.entry().content {
            Content::Null => Value::Null,
            Content::Bool(value) => Value::Bool(*value),
            Content::Number(number) => Value::Number(number.clone()),
            Content::Text(text) => Value::String(text.to_string()),
            Content::List => self.children().map(Self::to_value).collect(),
            Content::Map => self
                .children()
                .map(|child| (child.key().unwrap_or_default(), child.to_value()))
                .collect(),
        }
    }
}

/// Nodes are equal when they are the same place, not when their values are alike.
impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.entries, other.entries)
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.pointer(), self.to_value())
    }
}

/// A key as one segment of a JSON pointer.
///
/// ```
/// assert_eq!(foghorn_sdk::escape("kubernetes.io/os"), "kubernetes.io~1os");
/// ```
pub fn escape(key: &str) -> String {
    if key.contains(['~', '/']) { key.replace('~', "~0").replace('/', "~1") } else { key.into() }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.strip_prefix('/').unwrap_or(path).split('/').filter(move |_| !path.is_empty())
}

/// Appends one value and its descendants.
struct Append<'v, 't> {
    entries: &'v mut Vec<Entry<'t>>,
    parent: usize,
    segment: Segment<'t>,
}

impl<'v, 't> Append<'v, 't> {
    fn push(self, content: Content<'t>) -> (&'v mut Vec<Entry<'t>>, usize) {
        let index = self.entries.len();
        self.entries.push(Entry {
            parent: self.parent,
            end: index + 1,
            segment: self.segment,
            content,
        });
        (self.entries, index)
    }

    fn leaf<E>(self, content: Content<'t>) -> Result<(), E> {
        self.push(content);
        Ok(())
    }
}

impl<'t> DeserializeSeed<'t> for Append<'_, 't> {
    type Value = ();

    fn deserialize<D: Deserializer<'t>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

#[derive(serde::Deserialize)]
struct Key<'t>(#[serde(borrow)] Cow<'t, str>);

impl<'t> Visitor<'t> for Append<'_, 't> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.leaf(Content::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.leaf(Content::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.leaf(Content::Number(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.leaf(Content::Number(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.leaf(Number::from_f64(value).map_or(Content::Null, Content::Number))
    }

    fn visit_borrowed_str<E>(self, value: &'t str) -> Result<(), E> {
        self.leaf(Content::Text(Cow::Borrowed(value)))
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.leaf(Content::Text(Cow::Owned(value.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut items: A) -> Result<(), A::Error> {
        let (entries, parent) = self.push(Content::List);
        let mut index = 0;
        while items
            .next_element_seed(Append { entries, parent, segment: Segment::Index(index) })?
            .is_some()
        {
            index += 1;
        }
        entries[parent].end = entries.len();
        Ok(())
    }

    fn visit_map<A: MapAccess<'t>>(self, mut fields: A) -> Result<(), A::Error> {
        let (entries, parent) = self.push(Content::Map);
        while let Some(Key(key)) = fields.next_key()? {
            fields.next_value_seed(Append { entries, parent, segment: Segment::Key(key) })?;
        }
        entries[parent].end = entries.len();
        Ok(())
    }
}
