//! Selects the rules to run on a subject: an object, a pod template or an embedded document. Each
//! rule declares interests, which are cheap filters such as "`/mode` is `ipvs`", and runs only on
//! subjects that match one. The interests of all policies are merged into a few path tries, so the
//! cost of routing does not grow with the number of policies.

#[cfg(test)]
mod tests;
mod trie;

use std::sync::{Arc, OnceLock};

use crate::budget::Budget;
use crate::contract::{Interest, Manifest, Rule, Timeline, api_group};
use crate::knowledge::{Knowledge, is_for_source_lines};
use crate::subject::{Object, Subject, unfold};
use trie::{InterestId, Map, PathTrie, Walk};

/// A callback that returns whether a rule could report anything that matters at the current
/// targets. It is given the timeline of the rule's filter that matched, if that has one. Irrelevant
/// rules are skipped.
pub type Relevance<'a> = &'a dyn Fn(&Rule, Option<&Timeline>) -> bool;

/// A rule to run, given as the index of its policy and its index in that policy's list of rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub policy: usize,
    pub rule: usize,
}

struct Entry {
    hit: Hit,
    rule: Arc<Rule>,
    /// The index of this entry's interest in `rule.interests`.
    interest: usize,
}

#[derive(Default)]
pub struct Router {
    /// Every filter (interest) of every rule, ordered by policy and then by rule.
    entries: Vec<Entry>,
    /// The interests for each kind of subject (object, pod or document), indexed by `SubjectKind`.
    subjects: [ByKind; 3],
}

#[derive(Default)]
struct ByKind {
    /// The rule filters that list specific Kubernetes kinds, keyed by kind.
    named: Map<Trees>,
    /// The rule filters that apply to any kind, keyed by the API version that a client must have
    /// used.
    by_version: Map<Trees>,
    any: Trees,
}

/// A group of rule filters (interests), and the tries of their paths. The tries are built on first
/// use, because a run meets only a few of the kinds that rules filter on.
#[derive(Default)]
struct Trees {
    interests: Vec<InterestId>,
    /// Two tries: the first for filters that search all of their input, the second for filters that
    /// skip the pod templates and documents inside it (`outside_parts`).
    roots: OnceLock<[Option<Box<PathTrie>>; 2]>,
}

impl Trees {
    fn roots<'i>(
        &self,
        interest: impl Fn(InterestId) -> &'i Interest,
    ) -> &[Option<Box<PathTrie>>; 2] {
        self.roots.get_or_init(|| {
            let mut roots: [Option<Box<PathTrie>>; 2] = Default::default();
            for &id in &self.interests {
                let root = &mut roots[usize::from(interest(id).outside_parts)];
                root.get_or_insert_default().add(interest(id), id);
            }
            roots
        })
    }
}

impl Router {
    pub fn new<'m>(manifests: impl IntoIterator<Item = &'m Manifest>) -> Self {
        let mut router = Self::default();
        for (policy, manifest) in manifests.into_iter().enumerate() {
            for (position, rule) in manifest.rules.iter().enumerate() {
                for interest in 0..rule.interests.len() {
                    let hit = Hit { policy, rule: position };
                    router.add(Entry { hit, rule: rule.clone(), interest });
                }
            }
        }
        router
    }

    fn add(&mut self, entry: Entry) {
        let (interest, id) = (&entry.rule.interests[entry.interest], self.entries.len());
        let by_kind = &mut self.subjects[interest.subject as usize];
        let kinds = interest.kinds.iter().map(|pattern| split_kind(pattern).1);
        let is_any_kind = interest.kinds.is_empty() || kinds.clone().any(|kind| kind == "*");
        if is_any_kind && interest.written_as.is_empty() {
            by_kind.any.interests.push(id);
        } else if is_any_kind {
            for version in &interest.written_as {
                add_under(&mut by_kind.by_version, version, id);
            }
        } else {
            kinds.for_each(|kind| add_under(&mut by_kind.named, kind, id));
        }
        self.entries.push(entry);
    }

    /// Returns the rules to run on an object, pod template or embedded document, ordered by policy
    /// and then by rule.
    pub fn route(&self, subject: &Subject, relevant: Relevance, known: &Knowledge) -> Vec<Hit> {
        let interest = |id: InterestId| &self.entries[id].rule.interests[self.entries[id].interest];
        let by_kind = &self.subjects[subject.kind as usize];
        let mut walk = Walk::new(subject, &interest);
        let versions = subject.holder.written_as.iter();
        let of_versions =
            versions.filter_map(|written| by_kind.by_version.get(&written.api_version));
        let of_kind = by_kind.named.get(&subject.holder.identity.kind);
        for trees in of_kind.into_iter().chain([&by_kind.any]).chain(of_versions) {
            for (root, outside_parts) in trees.roots(interest).iter().zip([false, true]) {
                root.iter().for_each(|root| walk.run(root, outside_parts));
            }
        }
        let mut hits = Vec::new();
        for id in walk.met() {
            let Entry { hit, rule, .. } = &self.entries[id];
            if hits.last() != Some(hit)
                && fits(interest(id), subject, known)
                && relevant(rule, interest(id).timeline.as_deref())
            {
                hits.push(*hit);
            }
        }
        hits
    }
}

/// Adds an interest to the group for `key`. This avoids `entry()`, which would allocate a copy of
/// the key for each of the thousands of interests that share a few keys.
fn add_under(trees: &mut Map<Trees>, key: &str, id: InterestId) {
    match trees.get_mut(key) {
        Some(known) => known.interests.push(id),
        None => _ = trees.insert(key.into(), Trees { interests: vec![id], ..Trees::default() }),
    }
}

fn split_kind(pattern: &str) -> (Option<&str>, &str) {
    let slash = pattern.bytes().rposition(|byte| byte == b'/');
    slash.map_or((None, pattern), |at| (Some(&pattern[..at]), &pattern[at + 1..]))
}

/// Returns whether the input meets the conditions of a rule's filter other than its path and test,
/// such as the kind and the API version.
fn fits(interest: &Interest, subject: &Subject, known: &Knowledge) -> bool {
    let identity = &subject.holder.identity;
    let subject_group = api_group(&identity.api_version);
    let is_kind = |pattern: &String| {
        let (group, kind) = split_kind(pattern);
        group.is_none_or(|group| group == subject_group) && (kind == "*" || kind == identity.kind)
    };
    let was_used = |version: &String| {
        subject.holder.written_as.iter().any(|written| written.api_version == *version)
    };
    !(subject.holder.is_foreign()
        && interest.is_for_any_object()
        && !subject.holder.is_installer_config(known))
        && (interest.written_as.is_empty() || interest.written_as.iter().any(was_used))
        && (interest.kinds.is_empty() || interest.kinds.iter().any(is_kind))
        && (!subject.holder.is_source_line() || is_for_source_lines(interest))
}

/// The result of matching one object against the filters (interests) of one rule.
pub enum Reach<'r> {
    /// Neither the object nor a pod template or document in it is of a kind that the rule checks.
    WrongKind,
    /// These filters apply to the object's kind, but no value in the object matches them.
    Unmet(Vec<&'r Interest>),
    Met,
}

/// Matches an object against a single rule, to explain why the rule does or does not run.
pub fn reach<'r>(rule: &'r Rule, object: &Object, budget: &Budget, known: &Knowledge) -> Reach<'r> {
    let (mut unmet, mut is_met) = (Vec::new(), false);
    unfold(object, budget, known, &mut |subject| {
        let is_for_subject = |interest: &&Interest| {
            interest.subject == subject.kind && fits(interest, subject, known)
        };
        for interest in rule.interests.iter().filter(is_for_subject) {
            let (mut root, only) = (PathTrie::default(), |_| interest);
            root.add(interest, 0);
            let mut walk = Walk::new(subject, &only);
            walk.run(&root, interest.outside_parts);
            is_met |= !walk.met().is_empty();
            unmet.push(interest);
        }
    });
    match (is_met, unmet.is_empty()) {
        (true, _) => Reach::Met,
        (false, true) => Reach::WrongKind,
        (false, false) => Reach::Unmet(unmet),
    }
}
