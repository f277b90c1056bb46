//! A tree of the paths that interests name, and the walk that matches a subject against it.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxBuildHasher;

use super::contract::{Interest, Test};
use crate::subject::Subject;
use crate::syntax::{Json, pointer};

/// Its keys come from policies, not from objects, so a fast unkeyed hash is safe.
pub type Map<V> = HashMap<String, V, FxBuildHasher>;

/// The positions of a policy, of its rule, and of that rule's interest.
pub type Id = (usize, usize, usize);

/// Up to this many bytes of words get the fastest automaton, whose size is a multiple of theirs.
const DFA_BYTES: usize = 16 << 10;

/// A short run is over before that automaton has paid for itself.
const SEARCHES_BEFORE_DFA: usize = 1000;

/// What to test at one path, and the paths that go on from it.
#[derive(Default)]
pub struct Step {
    keys: Map<Step>,
    /// A bit for the length of each key, modulo 64, which spares most look-ups.
    key_lengths: u64,
    /// Whether a key is a number, which also stands for an index.
    has_indexes: bool,
    /// After `*`.
    each: Option<Box<Step>>,
    /// After `**`.
    deep: Option<Box<Step>>,
    tests: Option<Box<Tests>>,
    words: Option<Box<Words>>,
}

#[derive(Default)]
struct Tests {
    present: Vec<Id>,
    one_of: Map<Vec<Id>>,
    none_of: Vec<(Vec<String>, Id)>,
    key_prefixes: Vec<(String, Id)>,
    missing_keys: Vec<(String, Id)>,
}

#[derive(Default)]
struct Words {
    all: Vec<(String, Id)>,
    searches: AtomicUsize,
    /// One that is quick to make, then one that is quick to run. None if there are too many words.
    automata: [OnceLock<Option<AhoCorasick>>; 2],
}

fn length_bit(key: &str) -> u64 {
    1 << (key.len() % 64)
}

impl Step {
    pub fn add(&mut self, interest: &Interest, id: Id) {
        let step = pointer::segments(&interest.path).fold(self, |step, segment| match &*segment {
            "*" => step.each.get_or_insert_default(),
            "**" => step.deep.get_or_insert_default(),
            key => {
                step.has_indexes |= key.parse::<usize>().is_ok();
                step.key_lengths |= length_bit(key);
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
            Test::Contains(words) => step.words.get_or_insert_default().all.extend(paired(words)),
        }
    }

    #[inline]
    fn after(&self, key: &str) -> Option<&Self> {
        (self.key_lengths & length_bit(key) != 0).then(|| self.keys.get(key))?
    }
}

impl Words {
    fn automaton(&self) -> Option<&AhoCorasick> {
        if let Some(fast) = self.automata[1].get() {
            return fast.as_ref();
        }
        let is_hot = self.searches.fetch_add(1, Ordering::Relaxed) > SEARCHES_BEFORE_DFA;
        let build = || {
            let is_small = self.all.iter().map(|(word, _)| word.len()).sum::<usize>() <= DFA_BYTES;
            let kind = if is_hot && is_small {
                AhoCorasickKind::DFA
            } else {
                AhoCorasickKind::NoncontiguousNFA
            };
            AhoCorasick::builder()
                .ascii_case_insensitive(true)
                .kind(Some(kind))
                .prefilter(false)
                .build(self.all.iter().map(|(word, _)| word))
                .ok()
        };
        self.automata[usize::from(is_hot)].get_or_init(build).as_ref()
    }
}

/// Gathers the interests whose tests a subject passes.
pub struct Walk<'w> {
    subject: &'w Subject<'w>,
    interest: &'w dyn Fn(Id) -> &'w Interest,
    outside_parts: bool,
    /// Some may be here many times over.
    met: Vec<Id>,
    distinct: usize,
}

impl<'w> Walk<'w> {
    pub fn new(subject: &'w Subject<'w>, interest: &'w dyn Fn(Id) -> &'w Interest) -> Self {
        Self { subject, interest, outside_parts: false, met: Vec::new(), distinct: 0 }
    }

    pub fn run(&mut self, root: &Step, outside_parts: bool) {
        self.outside_parts = outside_parts && !self.subject.parts.is_empty();
        self.fields(root, self.subject.fields.iter().copied(), [&Json::Null; 2], false);
    }

    /// Each once, in order.
    pub fn met(mut self) -> Vec<Id> {
        self.compact();
        self.met
    }

    fn compact(&mut self) {
        self.met.sort_unstable();
        self.met.dedup();
        self.distinct = self.met.len();
    }

    /// Notes interests that a value in `holder` has met, if what stands beside it allows.
    fn note<'i>(&mut self, ids: impl IntoIterator<Item = &'i Id>, holder: &Json) {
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

    /// Visits a value, whose `holder` is null at the root. If `deeply`, also everything in it.
    fn value(&mut self, step: &Step, value: &Json, holder: &Json, deeply: bool) {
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
        step: &Step,
        fields: impl Iterator<Item = (&'j str, &'j Json<'j>)> + Clone,
        [holder, own]: [&Json; 2],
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
            self.fields(deep, fields.clone(), [holder, own], true);
        }
        if deeply || step.key_lengths != 0 || step.each.is_some() {
            fields.for_each(|(key, value)| self.child(step, step.after(key), value, own, deeply));
        }
    }

    fn list(&mut self, step: &Step, items: &[Json], [holder, own]: [&Json; 2], deeply: bool) {
        step.tests.iter().for_each(|tests| self.container(tests, holder));
        if let Some(deep) = &step.deep {
            self.list(deep, items, [holder, own], true);
        }
        for (index, item) in items.iter().enumerate() {
            self.child(
                step,
                step.has_indexes.then(|| step.after(&index.to_string())).flatten(),
                item,
                own,
                deeply,
            );
        }
    }

    #[inline]
    fn child(
        &mut self,
        step: &Step,
        named: Option<&Step>,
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

    fn scalar(&mut self, step: &Step, value: &Json, holder: &Json) {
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
        let (Some(words), Some(text)) = (&step.words, value.as_str()) else { return };
        match words.automaton() {
            Some(automaton)
                if text.len() < automaton.min_pattern_len() || !automaton.is_match(text) => {}
            Some(automaton) => self.note(
                automaton
                    .find_overlapping_iter(text)
                    .map(|found| &words.all[found.pattern().as_usize()].1),
                holder,
            ),
            // An interest may be wider than it says.
            None => self.note(words.all.iter().map(|(_, id)| id), holder),
        }
    }
}
