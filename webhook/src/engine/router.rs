//! Which rules a subject interests. The interests of all policies share one tree of paths, so a
//! subject is walked once however many policies there are.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use aho_corasick::AhoCorasick;
use rustc_hash::FxBuildHasher;

use super::contract::{Interest, Test};
use super::{Policy, Relevance};
use crate::subject::Subject;
use crate::syntax::{Json, pointer};

/// Its keys come from policies, not from objects, so a fast unkeyed hash is safe.
type Map<V> = HashMap<String, V, FxBuildHasher>;

/// The positions of a policy, of its rule, and of that rule's interest.
type Id = (usize, usize, usize);

pub struct Router([ByKind; 3]);

#[derive(Default)]
struct ByKind {
    named: Map<Step>,
    any: Step,
}

/// What to test at one path, and the paths that go on from it.
#[derive(Default)]
struct Step {
    keys: Map<Step>,
    /// After `*`.
    each: Option<Box<Step>>,
    /// After `**`.
    deep: Option<Box<Step>>,
    /// Whether a key is a number, which also stands for an index.
    has_indexes: bool,
    present: Vec<Id>,
    one_of: Map<Vec<Id>>,
    none_of: Vec<(Vec<String>, Id)>,
    key_prefixes: Vec<(String, Id)>,
    missing_keys: Vec<(String, Id)>,
    words: Vec<(String, Id)>,
    automaton: OnceLock<Option<AhoCorasick>>,
}

impl Router {
    pub fn new(policies: &[Arc<Policy>]) -> Self {
        let mut roots: [ByKind; 3] = Default::default();
        for (p, policy) in policies.iter().enumerate() {
            for (r, rule) in policy.manifest.rules.iter().enumerate() {
                for (i, interest) in rule.interests.iter().enumerate() {
                    let root = &mut roots[interest.subject as usize];
                    let kinds: Vec<_> =
                        interest.kinds.iter().map(|pattern| split_kind(pattern).1).collect();
                    if kinds.is_empty() || kinds.contains(&"*") {
                        root.any.add(interest, (p, r, i));
                        continue;
                    }
                    for kind in kinds {
                        root.named.entry(kind.into()).or_default().add(interest, (p, r, i));
                    }
                }
            }
        }
        Self(roots)
    }

    /// The positions of each policy and rule to run, in order.
    pub fn route(
        &self,
        policies: &[Arc<Policy>],
        subject: &Subject,
        relevant: Relevance,
    ) -> Vec<(usize, usize)> {
        let root = &self.0[subject.kind as usize];
        let mut met = Met::default();
        for step in root.named.get(&subject.holder.identity.kind).into_iter().chain([&root.any]) {
            step.visit_map(subject.fields.iter().copied(), &mut met);
        }
        met.compact();
        let mut rules = Vec::new();
        for (p, r, i) in met.ids {
            let interest = &policies[p].manifest.rules[r].interests[i];
            if rules.last() != Some(&(p, r))
                && fits(interest, subject)
                && relevant(&policies[p], r, interest.timeline.as_ref())
            {
                rules.push((p, r));
            }
        }
        rules
    }
}

/// The interests whose tests have passed, some many times over.
#[derive(Default)]
struct Met {
    ids: Vec<Id>,
    distinct: usize,
}

impl Met {
    fn add(&mut self, ids: impl IntoIterator<Item = Id>) {
        for id in ids {
            self.ids.push(id);
            if self.ids.len() > 2 * self.distinct + 1024 {
                self.compact();
            }
        }
    }

    fn compact(&mut self) {
        self.ids.sort_unstable();
        self.ids.dedup();
        self.distinct = self.ids.len();
    }
}

fn split_kind(pattern: &str) -> (Option<&str>, &str) {
    pattern.rsplit_once('/').map_or((None, pattern), |(group, kind)| (Some(group), kind))
}

/// The parts of an interest that do not depend on the subject's content.
fn fits(interest: &Interest, subject: &Subject) -> bool {
    let identity = &subject.holder.identity;
    let own_group = identity.api_version.rsplit_once('/').map_or("", |(group, _)| group);
    let is_kind = |pattern: &String| {
        let (group, kind) = split_kind(pattern);
        group.is_none_or(|group| group == own_group) && (kind == "*" || kind == identity.kind)
    };
    let was_used = |version: &String| {
        subject.holder.written_as.iter().any(|written| written.api_version == *version)
    };
    (interest.written_as.is_empty() || interest.written_as.iter().any(was_used))
        && (interest.kinds.is_empty() || interest.kinds.iter().any(is_kind))
}

impl Step {
    fn add(&mut self, interest: &Interest, id: Id) {
        let step = pointer::segments(&interest.path).fold(self, |step, segment| match &*segment {
            "*" => step.each.get_or_insert_default(),
            "**" => step.deep.get_or_insert_default(),
            key => {
                step.has_indexes |= key.parse::<usize>().is_ok();
                step.keys.entry(key.into()).or_default()
            }
        });
        match &interest.test {
            Test::LacksKey(key) => step.missing_keys.push((key.clone(), id)),
            Test::Present => step.present.push(id),
            Test::OneOf(values) => values
                .iter()
                .for_each(|value| step.one_of.entry(value.clone()).or_default().push(id)),
            Test::NoneOf(values) => step.none_of.push((values.clone(), id)),
            Test::Contains(words) => step.words.extend(words.iter().map(|word| (word.clone(), id))),
            Test::HasKey(prefixes) => {
                step.key_prefixes.extend(prefixes.iter().map(|prefix| (prefix.clone(), id)))
            }
        }
    }

    fn visit(&self, value: &Json, met: &mut Met) {
        match value {
            Json::Null => {}
            Json::Map(fields) => {
                self.visit_map(fields.iter().map(|(key, value)| (key.as_ref(), value)), met)
            }
            Json::List(items) => self.visit_list(items, met),
            scalar => self.visit_scalar(scalar, met),
        }
    }

    /// Visits a value and everything in it.
    fn visit_deep(&self, value: &Json, met: &mut Met) {
        self.visit(value, met);
        match value {
            Json::Map(fields) => fields.iter().for_each(|(_, value)| self.visit_deep(value, met)),
            Json::List(items) => items.iter().for_each(|item| self.visit_deep(item, met)),
            _ => {}
        }
    }

    fn visit_container(&self, met: &mut Met) {
        met.add(self.present.iter().copied().chain(self.none_of.iter().map(|(_, id)| *id)));
    }

    fn visit_map<'j>(
        &self,
        fields: impl Iterator<Item = (&'j str, &'j Json<'j>)> + Clone,
        met: &mut Met,
    ) {
        self.visit_container(met);
        if let Some(deep) = &self.deep {
            deep.visit_map(fields.clone(), met);
        }
        let lacks =
            |wanted: &str| !fields.clone().any(|(key, value)| key == wanted && !value.is_null());
        met.add(self.missing_keys.iter().filter(|(key, _)| lacks(key)).map(|(_, id)| *id));
        for (key, value) in fields {
            met.add(
                self.key_prefixes
                    .iter()
                    .filter(|(prefix, _)| key.starts_with(prefix))
                    .map(|(_, id)| *id),
            );
            self.visit_child(self.keys.get(key), value, met);
        }
    }

    fn visit_list(&self, items: &[Json], met: &mut Met) {
        self.visit_container(met);
        if let Some(deep) = &self.deep {
            deep.visit_list(items, met);
        }
        for (index, item) in items.iter().enumerate() {
            self.visit_child(
                self.has_indexes.then(|| self.keys.get(&index.to_string())).flatten(),
                item,
                met,
            );
        }
    }

    fn visit_child(&self, named: Option<&Self>, child: &Json, met: &mut Met) {
        for step in named.into_iter().chain(self.each.as_deref()) {
            step.visit(child, met);
        }
        if let Some(deep) = &self.deep {
            deep.visit_deep(child, met);
        }
    }

    fn visit_scalar(&self, value: &Json, met: &mut Met) {
        met.add(self.present.iter().copied());
        if let Some(deep) = &self.deep {
            deep.visit_scalar(value, met);
        }
        if !(self.one_of.is_empty() && self.none_of.is_empty()) {
            let text = value.scalar().unwrap_or_default();
            met.add(self.one_of.get(&*text).into_iter().flatten().copied());
            met.add(
                self.none_of
                    .iter()
                    .filter(|(values, _)| !values.iter().any(|value| *value == text))
                    .map(|(_, id)| *id),
            );
        }
        if let Some(text) = value.as_str().filter(|_| !self.words.is_empty()) {
            let words = self.words.iter().map(|(word, _)| word);
            match self.automaton.get_or_init(|| {
                AhoCorasick::builder().ascii_case_insensitive(true).build(words).ok()
            }) {
                Some(automaton) => met.add(
                    automaton
                        .find_overlapping_iter(text)
                        .map(|found| self.words[found.pattern().as_usize()].1),
                ),
                // Too many words to search for: run the rules, as an interest may be wider than it says.
                None => met.add(self.words.iter().map(|(_, id)| *id)),
            }
        }
    }
}
