//! Which rules a subject interests. The interests of all policies share a few trees of paths, so the
//! cost of routing does not grow with the number of policies.

use std::sync::Arc;

use super::contract::Interest;
use super::step::{Id, Map, Step, Walk};
use super::{Policy, Relevance};
use crate::subject::{Subject, api_group};

/// By kind of subject.
pub struct Router([ByKind; 3]);

#[derive(Default)]
struct ByKind {
    named: Map<Roots>,
    any: Roots,
}

/// The interests in all of a subject, and those outside its parts.
type Roots = [Option<Box<Step>>; 2];

impl Router {
    pub fn new(policies: &[Arc<Policy>]) -> Self {
        let mut subjects: [ByKind; 3] = Default::default();
        for (p, policy) in policies.iter().enumerate() {
            for (r, rule) in policy.manifest.rules.iter().enumerate() {
                for (i, interest) in rule.interests.iter().enumerate() {
                    let by_kind = &mut subjects[interest.subject as usize];
                    let add = |roots: &mut Roots| {
                        roots[usize::from(interest.outside_parts)]
                            .get_or_insert_default()
                            .add(interest, (p, r, i))
                    };
                    let kinds = interest.kinds.iter().map(|pattern| split_kind(pattern).1);
                    if interest.kinds.is_empty() || kinds.clone().any(|kind| kind == "*") {
                        add(&mut by_kind.any);
                    } else {
                        kinds.for_each(|kind| add(by_kind.named.entry(kind.into()).or_default()));
                    }
                }
            }
        }
        Self(subjects)
    }

    /// The positions of each policy and rule to run, in order.
    pub fn route(
        &self,
        policies: &[Arc<Policy>],
        subject: &Subject,
        relevant: Relevance,
    ) -> Vec<(usize, usize)> {
        let interest = |(p, r, i): Id| &policies[p].manifest.rules[r].interests[i];
        let by_kind = &self.0[subject.kind as usize];
        let mut walk = Walk::new(subject, &interest);
        for roots in
            by_kind.named.get(&subject.holder.identity.kind).into_iter().chain([&by_kind.any])
        {
            for (root, outside_parts) in roots.iter().zip([false, true]) {
                root.iter().for_each(|root| walk.run(root, outside_parts));
            }
        }
        let mut rules = Vec::new();
        for id @ (p, r, _) in walk.met() {
            if rules.last() != Some(&(p, r))
                && fits(interest(id), subject)
                && relevant(&policies[p], r, interest(id).timeline.as_ref())
            {
                rules.push((p, r));
            }
        }
        rules
    }
}

fn split_kind(pattern: &str) -> (Option<&str>, &str) {
    pattern.rsplit_once('/').map_or((None, pattern), |(group, kind)| (Some(group), kind))
}

/// The parts of an interest that do not depend on the subject's content.
fn fits(interest: &Interest, subject: &Subject) -> bool {
    let identity = &subject.holder.identity;
    let own_group = api_group(&identity.api_version);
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
