//! Tells from the fields of an object, a pod or an embedded document whether a fault affects its
//! cluster.

use foghorn_sdk::{Interest, Node, Subject, SubjectKind};

use crate::exposure::Hit;
use crate::value_test::Test;

/// The kind pattern of a file that has no kind.
const NO_KIND: &str = "/";

/// Conditions on the fields of a subject. An empty list of kinds or names allows any kind or name.
pub(crate) struct Fields {
    pub subject: SubjectKind,
    pub kinds: &'static [&'static str],
    /// The kinds and names of the object that a document must be embedded in.
    pub owner_kinds: &'static [&'static str],
    pub owner_names: &'static [&'static str],
    /// The conditions must all hold for the same value at this path, and are relative to it.
    pub each: &'static str,
    pub all: &'static [Condition],
}

pub(crate) struct Condition {
    pub path: &'static str,
    pub test: Test,
}

impl Condition {
    /// Returns the values that pass the test, or `base` if the condition holds because there is no
    /// value.
    fn find<'a>(&self, base: Node<'a>) -> Vec<Node<'a>> {
        let mut values = base.select(self.path);
        if values.is_empty() && self.test.allows_absence() {
            return vec![base];
        }
        values.retain(|value| self.test.passes(*value));
        values
    }

    /// The path of the mapping that holds the value, and its key, if the path names only one value.
    fn holder_and_key(&self) -> Option<(&'static str, &'static str)> {
        let (holder, key) = self.path.rsplit_once('/')?;
        let is_key = !key.contains('~') && key.parse::<usize>().is_err();
        (is_key && !self.path.contains('*')).then_some((holder, key))
    }
}

impl Fields {
    pub(crate) fn find<'a>(&self, subject: &'a Subject) -> Vec<Hit<'a>> {
        if !self.applies_to(subject) {
            return Vec::new();
        }
        let holds =
            |base: &Node| self.all.iter().all(|condition| !condition.find(*base).is_empty());
        let bases = subject.select(self.each).into_iter().filter(holds);
        // Point the finding at a value that is really in the subject, if any condition matched such
        // a value.
        let evidence = |base: Node<'a>| {
            let mut values = self.all.iter().map(|condition| condition.find(base));
            values.find(|values| *values != [base]).unwrap_or_else(|| vec![base])
        };
        bases.flat_map(evidence).map(|node| Hit { node, excerpt: None, certain: true }).collect()
    }

    fn applies_to(&self, subject: &Subject) -> bool {
        let (identity, owner) = (subject.identity(), subject.owner());
        let is_embedded_object = self.subject == SubjectKind::Object
            && subject.subject_kind() == SubjectKind::Document
            && !identity.kind.is_empty();
        let allows = |list: &[&str], test: &dyn Fn(&str) -> bool| {
            list.is_empty() || list.iter().any(|item| test(item))
        };
        (subject.subject_kind() == self.subject || is_embedded_object)
            && allows(self.kinds, &|kind| identity.is_of_kind(kind))
            && allows(self.owner_kinds, &|kind| owner.is_of_kind(kind))
            && allows(self.owner_names, &|name| owner.name == name)
    }

    /// An object may be embedded too, as a kubelet's config is in a ConfigMap.
    fn subjects(&self) -> &[SubjectKind] {
        match self.subject {
            SubjectKind::Object if self.kinds != [NO_KIND] => {
                &[SubjectKind::Object, SubjectKind::Document]
            }
            _ => std::slice::from_ref(&self.subject),
        }
    }

    pub(crate) fn interests(&self) -> Vec<Interest> {
        let interest = self.narrow(Interest::object().kinds(self.kinds.iter().copied()));
        self.subjects().iter().map(|&subject| Interest { subject, ..interest.clone() }).collect()
    }

    /// Narrows a rule's filter with as many conditions as a filter can express: one condition, and
    /// a second on a sibling key.
    fn narrow(&self, interest: Interest) -> Interest {
        let Some(first) = self.all.iter().find(|condition| !condition.test.allows_absence()) else {
            let mut absent =
                self.all.iter().filter(|condition| matches!(condition.test, Test::AbsentOr([])));
            return match absent.find_map(Condition::holder_and_key) {
                Some(("", key)) => interest.at(self.each).lacks_key(key),
                _ => interest.at(self.each),
            };
        };
        let interest = first.test.narrow(interest.at([self.each, first.path].concat()));
        let Some((holder, key)) = first.holder_and_key() else { return interest };
        let neighbour = self.all.iter().find_map(|other| {
            let (other_holder, other_key) = other.holder_and_key()?;
            let (Test::Is(texts) | Test::AbsentOr(texts @ [])) = other.test else { return None };
            (other_holder == holder && other_key != key).then_some((other_key, texts))
        });
        match neighbour {
            Some((key, texts)) => interest.beside(key, texts.iter().copied()),
            None => interest,
        }
    }

    /// The parts of each kind of subject that the conditions look at.
    pub(crate) fn reads(&self) -> Vec<(SubjectKind, String)> {
        let paths = self.all.iter().map(|condition| [self.each, condition.path].concat());
        let paths = Vec::from_iter(paths.chain(self.all.is_empty().then(|| self.each.into())));
        let of_subject = |&subject| paths.iter().map(move |path| (subject, path.clone()));
        self.subjects().iter().flat_map(of_subject).collect()
    }
}
