//! Recognises an add-on that a company has rebuilt under another path, as in
//! `registry.example.com/platform/karpenter:0.37.0-build-4`.
//!
//! The only evidence is the image's name and tag, so a finding is never more than likely.

use std::collections::BTreeSet;

use foghorn_sdk::Table;

use crate::data::Addon;
use crate::fit::Switch;
use crate::image::Image;
use crate::installation::Installation;
use crate::version::Version;
use crate::{registry, workload};

const AMBIGUOUS: Table = Table::new(include_str!("../data/ambiguous-names.tsv"));

/// A tag may be at most this many minor versions newer than any version in the add-on's file.
const MINORS_AHEAD: u16 = 12;

/// A name of at least this length is long enough to search for by itself. See
/// [`crate::image::interest_in_words`].
const LONG_NAME: usize = 6;

/// Returns the image names that identify the add-on in any folder: the add-on's name, its
/// `rebuilt_images`, and those of its images' names that start with its name (ignoring hyphens, as
/// in `argocd`).
pub fn names(addon: &Addon) -> impl Iterator<Item = &'static str> {
    let squashed = |name: &str| name.replace('-', "");
    let nested = addon.images.iter().filter_map(|path| Some(path.rsplit_once('/')?.1));
    let mut names = BTreeSet::from_iter(
        nested.filter(|name| squashed(name).starts_with(&squashed(addon.name))),
    );
    names.extend((!addon.images.is_empty()).then_some(addon.name));
    names.extend(addon.rebuilt_images);
    names.into_iter().filter(|name| {
        AMBIGUOUS.find(name).next().is_none() && !addon.image_names().any(|listed| listed == *name)
    })
}

/// Returns the words to search for in images. A short name gets the start of a plausible tag
/// appended.
pub fn words(addon: &Addon) -> Vec<String> {
    let majors = BTreeSet::from_iter(known_versions(addon).map(|version| version.major));
    let mut words = Vec::new();
    for name in names(addon) {
        if name.len() >= LONG_NAME {
            words.push(format!("/{name}:"));
        } else {
            let tags = majors.iter().flat_map(|major| [format!("{major}."), format!("v{major}.")]);
            words.extend(tags.map(|tag| format!("/{name}:{tag}")));
        }
    }
    words
}

pub fn installation<'a>(addon: &Addon, image: &Image<'a>) -> Option<Installation<'a>> {
    let (_, name) = image.path.rsplit_once('/')?;
    let version = Version::parse(image.tag).filter(|&version| is_plausible(addon, version))?;
    let is_rebuilt = names(addon).any(|known| known == name)
        && !addon.disowns(image.path)
        && !registry::all().any(|other| workload::is_listed(other, image));
    is_rebuilt.then_some(Installation {
        field: image.field,
        version: Some(version),
        doubtful: true,
        switch: Switch::Unknown,
        process: None,
    })
}

/// The versions that the add-on's file names.
fn known_versions(addon: &Addon) -> impl Iterator<Item = Version> {
    let rows = addon.support.iter().map(|row| row.version);
    let edges = addon.breaks.iter().flat_map(|known| [known.from, known.below]).flatten();
    let steps = addon.chart_versions.iter().flat_map(|numbering| numbering.steps);
    rows.chain(edges).chain(steps.map(|step| step.1))
}

/// Whether a tag is close to the add-on's known versions. Companies also number their builds by
/// date, or from 0.1.0 or 1.0.0, and such a tag says nothing about the add-on's version.
pub fn is_plausible(addon: &Addon, tag: Version) -> bool {
    let same_major = known_versions(addon).filter(|known| known.major == tag.major);
    let minors = Vec::from_iter(same_major.map(|known| known.minor));
    let Some((&oldest, &newest)) = minors.iter().min().zip(minors.iter().max()) else {
        return false;
    };
    let is_first_build = matches!((tag.major, tag.minor), (0, 0 | 1) | (1, 0));
    tag.minor <= newest.saturating_add(MINORS_AHEAD) && (tag.minor >= oldest || !is_first_build)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_belongs_to_two_addons() {
        AMBIGUOUS.verify().unwrap();
        let mut seen = BTreeSet::new();
        for name in registry::all().flat_map(names) {
            assert!(seen.insert(name), "add {name} to ambiguous-names.tsv");
        }
    }
}
