//! A trie of the paths that rules filter on, and the traversal that matches a JSON value against
//! it. Each filter is called an interest.

use std::collections::HashMap;

use rustc_hash::FxBuildHasher;

use crate::contract::{Interest, Test};
use crate::subject::Subject;
use crate::syntax::{Json, pointer};
use crate::words::Words;

/// A map with a fast, unkeyed hash. That is safe from hash flooding because the stored keys come
/// from policies, not from the objects being checked.
pub type Map<V> = HashMap<String, V, FxBuildHasher>;

/// The index of a rule's filter (interest) in the router's list of the filters of all policies.
pub type InterestId = usize;

/// A trie node: the tests to apply to the value at one path, and the child nodes for longer paths.
#[derive(Default)]
pub struct PathTrie {
    keys: Map<PathTrie>,
    /// A 256-bit filter with one bit set for each key in `keys`. It avoids most hash look-ups of
    /// keys that are absent.
    key_bits: [u64; 4],
    /// Whether some key is a number, which can also match a list index.
    has_indexes: bool,
    /// The child node for a `*` segment, which matches any one key or index.
    each: Option<Box<PathTrie>>,
    /// The child node for a `**` segment, which matches any number of keys or indexes.
    deep: Option<Box<PathTrie>>,
    tests: Option<Box<Tests>>,
    words: Option<Box<Words<InterestId>>>,
}

#[derive(Default)]
struct Tests {
    present: Vec<InterestId>,
    one_of: Map<Vec<InterestId>>,
    none_of: Vec<(Vec<String>, InterestId)>,
    key_prefixes: Vec<(String, InterestId)>,
    missing_keys: Vec<(String, InterestId)>,
}

/// Hashes a key to one bit of `key_bits`, returned as an array index and a mask.
#[inline]
fn key_bit(key: &str) -> (usize, u64) {
    let ends = key.bytes().next().zip(key.bytes().next_back());
    let hash =
        ends.map_or(0, |(first, last)| usize::from(first) * 31 + usize::from(last) * 7) + key.len();
    (hash >> 6 & 3, 1 << (hash & 63))
}

impl PathTrie {
    pub fn add(&mut self, interest: &Interest, id: InterestId) {
        let step = pointer::segments(&interest.path).fold(self, |step, segment| match &*segment {
            "*" => step.each.get_or_insert_default(),
            "**" => step.deep.get_or_insert_default(),
            key => {
                step.has_indexes |= key.parse::<usize>().is_ok();
                let (word, bit) = key_bit(key);
                step.key_bits[word] |= bit;
                step.keys.entry(key.into()).or_default()
            }
        });
        let paired =
            |texts: &[String]| texts.iter().map(|text| (text.clone(), id)).collect::<Vec<_>>();
        let tests = &mut step.tests;
        match &interest.test {
            Test::Present => tests.get_or_insert_default().present.push(id),
            Test::OneOf(values) => values.iter().for_each(|value| {
                tests.get_or_insert_default().one_of.entry(value.clone()).or_default().push(id)
            }),
            Test::NoneOf(values) => {
                tests.get_or_insert_default().none_of.push((values.clone(), id))
            }
            Test::HasKey(prefixes) => {
                tests.get_or_insert_default().key_prefixes.extend(paired(prefixes))
            }
            Test::LacksKey(key) => {
                tests.get_or_insert_default().missing_keys.push((key.clone(), id))
            }
            Test::Contains(words) => step.words.get_or_insert_default().add(words, id),
        }
    }

    #[inline(always)]
    fn after(&self, key: &str) -> Option<&Self> {
        let (word, bit) = key_bit(key);
        (self.key_bits[word] & bit != 0).then(|| self.look_up(key))?
    }

    #[inline(never)]
    fn look_up(&self, key: &str) -> Option<&Self> {
        self.keys.get(key)
    }
}

/// A traversal of one object, pod template or embedded document, which collects the rule filters
/// (interests) that it matches.
pub struct Walk<'w> {
    subject: &'w Subject<'w>,
    interest: &'w dyn Fn(InterestId) -> &'w Interest,
    outside_parts: bool,
    /// The interests matched so far. It may contain duplicates until `compact` removes them.
    met: Vec<InterestId>,
    distinct: usize,
}

impl<'w> Walk<'w> {
    pub fn new(subject: &'w Subject<'w>, interest: &'w dyn Fn(InterestId) -> &'w Interest) -> Self {
        Self { subject, interest, outside_parts: false, met: Vec::new(), distinct: 0 }
    }

    pub fn run(&mut self, root: &PathTrie, outside_parts: bool) {
        self.outside_parts = outside_parts && !self.subject.parts.is_empty();
        self.fields(root, self.subject.fields.iter().copied(), [&Json::Null; 2], false);
    }

    /// Returns the matched interests, sorted and without duplicates.
    pub fn met(mut self) -> Vec<InterestId> {
        self.compact();
        self.met
    }

    fn compact(&mut self) {
        self.met.sort_unstable();
        self.met.dedup();
        self.distinct = self.met.len();
    }

    /// Records that a value in the container `holder` passed the tests of these rule filters. A
    /// filter with a condition on a sibling key (`beside`) is recorded only if that condition is
    /// met too.
    fn note<'i>(&mut self, ids: impl IntoIterator<Item = &'i InterestId>, holder: &Json) {
        for &id in ids {
            let allows = (self.interest)(id).beside.as_ref().is_none_or(|wanted| {
                let at_root = || {
                    self.subject
                        .fields
                        .iter()
                        .find(|(key, _)| *key == wanted.key)
                        .map_or(&Json::Null, |(_, value)| *value)
                };
                let other = if holder.is_null() { at_root() } else { holder.get(&wanted.key) };
                match &wanted.one_of[..] {
                    [] => other.is_null() || other.as_str() == Some(""),
                    values => {
                        other.scalar().is_some_and(|text| values.iter().any(|value| *value == text))
                    }
                }
            });
            self.met.extend(allows.then_some(id));
            if self.met.len() > 2 * self.distinct + 1024 {
                self.compact();
            }
        }
    }

    /// Matches a value against the trie node `step`. `holder` is the container of the value, or
    /// null at the root. If `deeply` is set, every nested value is matched against `step` too.
    fn value(&mut self, step: &PathTrie, value: &Json, holder: &Json, deeply: bool) {
        if self.outside_parts && self.subject.is_part(value) {
            return;
        }
        match value {
            Json::Null => {}
            Json::Map(fields) => self.fields(
                step,
                fields.iter().map(|(key, value)| (key.as_ref(), value)),
                [holder, value],
                deeply,
            ),
            Json::List(items) => self.list(step, items, [holder, value], deeply),
            scalar => self.scalar(step, scalar, holder),
        }
    }

    fn container(&mut self, tests: &Tests, holder: &Json) {
        self.note(tests.present.iter().chain(tests.none_of.iter().map(|(_, id)| id)), holder);
    }

    fn fields<'j>(
        &mut self,
        step: &PathTrie,
        fields: impl Iterator<Item = (&'j str, &'j Json<'j>)> + Clone,
        [holder, current]: [&Json; 2],
        deeply: bool,
    ) {
        if let Some(tests) = &step.tests {
            self.container(tests, holder);
            let lacks = |wanted: &str| {
                !fields.clone().any(|(key, value)| key == wanted && !value.is_null())
            };
            self.note(
                tests.missing_keys.iter().filter(|(key, _)| lacks(key)).map(|(_, id)| id),
                holder,
            );
            let has = |prefix: &str| fields.clone().any(|(key, _)| key.starts_with(prefix));
            self.note(
                tests.key_prefixes.iter().filter(|(prefix, _)| has(prefix)).map(|(_, id)| id),
                holder,
            );
        }
        if let Some(deep) = &step.deep {
            self.fields(deep, fields.clone(), [holder, current], true);
        }
        if deeply || !step.keys.is_empty() || step.each.is_some() {
            for (key, value) in fields {
                self.child(step, step.after(key), value, current, deeply);
            }
        }
    }

    fn list(
        &mut self,
        step: &PathTrie,
        items: &[Json],
        [holder, current]: [&Json; 2],
        deeply: bool,
    ) {
        step.tests.iter().for_each(|tests| self.container(tests, holder));
        if let Some(deep) = &step.deep {
            self.list(deep, items, [holder, current], true);
        }
        for (index, item) in items.iter().enumerate() {
            self.child(
                step,
                step.has_indexes.then(|| step.after(&index.to_string())).flatten(),
                item,
                current,
                deeply,
            );
        }
    }

    #[inline]
    fn child(
        &mut self,
        step: &PathTrie,
        named: Option<&PathTrie>,
        child: &Json,
        holder: &Json,
        deeply: bool,
    ) {
        if let Some(named) = named {
            self.value(named, child, holder, false);
        }
        if let Some(each) = &step.each {
            self.value(each, child, holder, false);
        }
        if deeply {
            self.value(step, child, holder, true);
        }
    }

    fn scalar(&mut self, step: &PathTrie, value: &Json, holder: &Json) {
        if let Some(deep) = &step.deep {
            self.scalar(deep, value, holder);
        }
        if let Some(tests) = &step.tests {
            let text = value.scalar().unwrap_or_default();
            let others = tests
                .none_of
                .iter()
                .filter(|(values, _)| !values.iter().any(|value| *value == text))
                .map(|(_, id)| id);
            self.note(
                tests
                    .present
                    .iter()
                    .chain(tests.one_of.get(&*text).into_iter().flatten())
                    .chain(others),
                holder,
            );
        }
        if let (Some(words), Some(text)) = (&step.words, value.as_str()) {
            words.find(text, |id| self.note([&id], holder));
        }
    }
}
