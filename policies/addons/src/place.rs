//! Recognises a distribution or an installer by a field that holds its version.

use foghorn_sdk::{ImageRef, Interest, Node, Subject};

use crate::data::{Addon, Place};
use crate::fit::Switch;
use crate::installation::Installation;

pub fn interests(addon: &Addon) -> Vec<Interest> {
    let mut interests = Vec::new();
    for place in addon.places {
        let interest = Interest::object().kinds([place.kind]);
        let interest = match (place.beside, place.image.or(place.prefix)) {
            (Some((key, words)), _) => {
                let holder = place.path.rsplit_once('/').map_or("", |(holder, _)| holder);
                interest.at(format!("{holder}/{key}")).contains([words])
            }
            (None, Some(words)) => interest.at(place.path).contains([words]),
            (None, None) => interest.at(place.path),
        };
        match place.embedded {
            true => interests.extend(interest.bare_or_embedded()),
            false => interests.push(interest),
        }
    }
    interests
}

/// Returns the installations that the add-on's `places` show. It skips a field without a readable
/// version, which is usually a variable that another file fills in.
pub fn installations<'a>(addon: &Addon, subject: &'a Subject) -> Vec<Installation<'a>> {
    let is_object = subject.subject_kind() == foghorn_sdk::SubjectKind::Object;
    let applies =
        |place: &&Place| (is_object || place.embedded) && subject.is_one_of(&[place.kind]);
    let mut found = Vec::new();
    for place in addon.places.iter().filter(applies) {
        found.extend(subject.select(place.path).into_iter().filter_map(|field| {
            let version = Some(addon.version(version_text(place, field)?)?);
            Some(Installation {
                field,
                version,
                doubtful: false,
                switch: Switch::Unknown,
                process: None,
            })
        }));
    }
    found
}

fn version_text<'a>(place: &Place, field: Node<'a>) -> Option<&'a str> {
    if let Some((key, words)) = place.beside {
        field.parent()?.text(key).filter(|text| text.contains(words))?;
    }
    let text = field.as_str()?;
    match (place.image, place.prefix) {
        (Some(words), _) => {
            Some(ImageRef::parse(text)).filter(|image| image.path.contains(words))?.tag
        }
        (None, Some(prefix)) => text.strip_prefix(prefix)?.split([')', ' ']).next(),
        (None, None) => Some(text),
    }
}
