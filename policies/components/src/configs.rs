//! Builds the filters (interests) that make the host run a rule on components' config files and on
//! installers' fields.

use foghorn_flags::{Component, installers, shapes};
use foghorn_installers::Field;
use foghorn_sdk::{Interest, Node, Subject};

/// Returns rule filters for these fields, both in objects and in embedded documents.
pub(crate) fn interests(fields: impl Iterator<Item = &'static Field>) -> Vec<Interest> {
    fields.map(installers::interest).flat_map(Interest::bare_or_embedded).collect()
}

/// Returns rule filters for these config files, and for kubelet configs that are recognised only by
/// their key's name.
pub(crate) fn file_interests(files: impl Iterator<Item = &'static Field>) -> Vec<Interest> {
    interests(files).into_iter().chain(shapes::interests(&[Component::Kubelet])).collect()
}

/// A place where an installer keeps a setting that only one rule reads: a list of kinds and a JSON
/// pointer. An empty list matches any kind.
pub(crate) type Place = (&'static [&'static str], &'static str);

/// Returns rule filters for these places, both in objects and in embedded documents.
pub(crate) fn place_interests(places: &[Place]) -> Vec<Interest> {
    let interest =
        |(kinds, path): &Place| Interest::object().kinds(kinds.iter().copied()).at(*path);
    places.iter().map(interest).flat_map(Interest::bare_or_embedded).collect()
}

/// The values at these places in a subject.
pub(crate) fn at_places<'a>(subject: &'a Subject<'_>, places: &[Place]) -> Vec<Node<'a>> {
    let fits = |kinds: &[&str]| !subject.is_pod() && (kinds.is_empty() || subject.is_one_of(kinds));
    let matching = places.iter().filter(|(kinds, _)| fits(kinds));
    matching.flat_map(|(_, path)| subject.select(path)).collect()
}
