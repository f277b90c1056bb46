//! The interests that cover every place where flags are found.

use foghorn_sdk::Interest;

use crate::Component;
use crate::fields::FIELDS;

/// Interests that any subject with an invocation of one of these components meets.
pub fn interests(components: &[Component]) -> Vec<Interest> {
    let names = components.iter().flat_map(|one| [one.name().to_owned(), one.variable_prefix()]);
    let names: Vec<_> = names.chain(["hyperkube".to_owned()]).collect();
    mentions(&names).chain(fields(components)).collect()
}

/// Interests that a subject meets if it gives one of these components a flag whose name starts
/// with one of `words`, or whose value contains one. Write names without their leading dashes;
/// spellings with `_` are added.
pub fn interests_about(components: &[Component], words: &[&str]) -> Vec<Interest> {
    let words: Vec<_> = words.iter().flat_map(|word| spellings(word)).collect();
    let keys = words.iter().flat_map(|word| [word.clone(), format!("--{word}")]);
    let keys: Vec<_> = keys.collect();
    mentions(&words).chain(fields(components).map(|field| field.has_key(&keys))).collect()
}

fn mentions(words: &[String]) -> impl Iterator<Item = Interest> {
    [Interest::pod(), Interest::object(), Interest::document()]
        .into_iter()
        .map(move |interest| interest.at("/**").outside_parts().contains(words))
}

fn fields(components: &[Component]) -> impl Iterator<Item = Interest> {
    FIELDS.iter().flat_map(move |family| {
        let paths = family.paths.iter().filter(|(component, _)| components.contains(component));
        paths.flat_map(|(_, path)| {
            Interest::object()
                .kinds(family.holder.kinds())
                .at(*path)
                .outside_parts()
                .bare_or_embedded()
        })
    })
}

/// The word with each `-` as itself and as `_`.
fn spellings(word: &str) -> Vec<String> {
    let mut parts = word.split('-');
    let first = vec![parts.next().unwrap_or_default().to_owned()];
    parts.fold(first, |starts, part| {
        starts
            .iter()
            .flat_map(|start| [format!("{start}-{part}"), format!("{start}_{part}")])
            .collect()
    })
}
