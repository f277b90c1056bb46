//! Finds the pod templates and embedded documents in an object, once for all policies.

use std::sync::Arc;

use super::search::Search;
use super::{Object, Place, assemble, embedded, terraform};
use crate::budget::Budget;
use crate::contract::SubjectKind;
use crate::knowledge::Knowledge;
use crate::syntax::{Json, pointer};
use crate::text::shortened;

/// The maximum number of unreadable texts that are reported for one object.
const MOST_REFUSALS: usize = 10;

/// A piece of an object for policies to check.
pub struct Subject<'s> {
    pub kind: SubjectKind,
    /// The subject's top-level fields. For a pod these are its `metadata` and `spec`.
    pub fields: Vec<(&'s str, &'s Json<'s>)>,
    /// The object or embedded document that is the subject or contains it.
    pub holder: &'s Object<'s>,
    pub place: Place,
    /// Pointers to the subjects inside this one.
    pub parts: Vec<String>,
    /// The memory addresses of those inner subjects, sorted for fast lookup. The list may include
    /// others that are outside this subject.
    part_addresses: &'s [usize],
}

fn address(value: &Json) -> usize {
    std::ptr::from_ref(value).addr()
}

impl Subject<'_> {
    /// Returns whether one of this subject's values is checked as a separate subject.
    pub fn is_part(&self, value: &Json) -> bool {
        self.part_addresses.binary_search(&address(value)).is_ok()
    }
}

/// Calls `visit` with the object itself and with each subject in it. Returns a message for each
/// limit that stopped part of the object from being read.
///
/// The object and its outermost pod templates are visited even if the budget runs out.
pub fn unfold(
    object: &Object,
    budget: &Budget,
    known: &Knowledge,
    visit: &mut dyn FnMut(&Subject),
) -> Vec<String> {
    let was_spent = budget.refusal().is_some();
    let mut unfolding =
        Unfolding { budget, known, visit, refusals: Vec::new(), has_skipped: false };
    budget.restart_clock();
    unfold_at(object, Place::default(), &mut unfolding);
    let Unfolding { mut refusals, has_skipped, .. } = unfolding;
    // An earlier item of the same list may have used up the budget. That is reported for this item
    // only if something was skipped.
    let refusal = budget.refusal().filter(|_| refusals.is_empty() && (has_skipped || !was_spent));
    refusals.extend(refusal.map(|limit| limit.to_string()));
    refusals
}

struct Unfolding<'u> {
    budget: &'u Budget,
    known: &'u Knowledge,
    visit: &'u mut dyn FnMut(&Subject),
    refusals: Vec<String>,
    has_skipped: bool,
}

impl Unfolding<'_> {
    /// Call this before each piece of optional work. If the budget is used up, it records that work
    /// was skipped and returns false.
    fn try_continue(&mut self) -> bool {
        self.has_skipped |= self.budget.refusal().is_some();
        !self.has_skipped
    }
}

fn unfold_at(holder: &Object, place: Place, unfolding: &mut Unfolding) {
    if place.is_embedded() && !unfolding.try_continue() {
        return;
    }
    let (budget, mut parts, mut addresses) = (unfolding.budget, Vec::new(), Vec::new());
    let mut search = Search::of(holder, budget, unfolding.known);
    if holder.is_source_line() {
        // A line of a program may look like YAML, but it is not a document.
        search.texts.clear();
    }
    unfolding.has_skipped |= search.is_incomplete;
    for text in search.texts {
        // If Foghorn assembled this document from values of the outer object, such as Helm
        // parameters, its strings have already been read there.
        let mut is_only_documents = place.pieces.is_some();
        if place.pieces.is_none() && unfolding.try_continue() {
            let found = embedded::read(&text, &place, budget, unfolding.known);
            if let Some(limit) = found.limit.filter(|_| unfolding.refusals.len() < MOST_REFUSALS) {
                let at = shortened(&place.resolve(&text.at).to_string(), 300).into_owned();
                unfolding.refusals.push(format!("the text at {at} cannot be read: {limit}"));
            }
            is_only_documents = found.is_all && budget.refusal().is_none();
            for document in found.documents {
                let place = Place { document: Some(document.clone()), ..Place::default() };
                unfold_at(&document.object, place, unfolding);
            }
        }
        if is_only_documents {
            addresses.push(address(text.value));
            parts.push(text.at);
        }
    }
    addresses.sort_unstable();
    let mut sorted_parts = Vec::from_iter(parts.iter().filter(|_| !search.pods.is_empty()));
    sorted_parts.sort_unstable();
    let (mut pod_parts, mut pod_addresses) = (Vec::new(), Vec::new());
    let mut outermost = None::<String>;
    for pod in search.pods {
        let is_inner = outermost.as_ref().is_some_and(|outer| pointer::is_within(&pod.at, outer));
        if (is_inner || place.is_embedded()) && !unfolding.try_continue() {
            continue;
        } else if !is_inner {
            outermost = Some(pod.at.clone());
        } else if pod.spec.pay_for_copy(budget).is_err() {
            // A nested pod is charged to the budget, because it is searched again for each pod
            // around it.
            continue;
        }
        let base = pod.at.rsplit_once('/').map_or("", |(parent, _)| parent);
        let inside = sorted_parts[sorted_parts.partition_point(|part| **part < pod.at)..]
            .iter()
            .map_while(|part| part.strip_prefix(&pod.at))
            .filter(|rest| rest.starts_with('/'));
        (unfolding.visit)(&Subject {
            kind: SubjectKind::Pod,
            fields: [("metadata", pod.metadata), ("spec", pod.spec)]
                .into_iter()
                .filter(|(_, value)| value.is_map())
                .collect(),
            holder,
            place: Place { base: base.into(), spec: Some(pod.at.clone()), ..place.clone() },
            parts: inside.map(|rest| format!("/spec{rest}")).collect(),
            part_addresses: &addresses,
        });
        if pod.metadata.is_map() {
            pod_parts.push(format!("{base}/metadata"));
            pod_addresses.push(address(pod.metadata));
        }
        pod_parts.push(pod.at);
        pod_addresses.push(address(pod.spec));
    }
    parts.append(&mut pod_parts);
    addresses.append(&mut pod_addresses);
    addresses.sort_unstable();
    let kind = if place.is_embedded() { SubjectKind::Document } else { SubjectKind::Object };
    let fields = holder.json.fields().iter().map(|(key, value)| (key.as_ref(), value)).collect();
    let subject = Subject { kind, fields, holder, place, parts, part_addresses: &addresses };
    // A JSON patch is a list, so policies do not check it directly. They check the document that is
    // built below from the values that it adds.
    if holder.json.is_map() {
        (unfolding.visit)(&subject);
    }
    if subject.place.pieces.is_none() {
        let nested =
            search.nested.iter().filter_map(|(at, value)| assemble::of(at, value, holder, budget));
        for (object, pieces) in nested.chain(terraform::converted(holder)) {
            let place = Place { pieces: Some(Arc::new(pieces)), ..subject.place.clone() };
            unfold_at(&object, place, unfolding);
        }
        unfolding.has_skipped |= !search.nested.is_empty() && budget.refusal().is_some();
    }
}
