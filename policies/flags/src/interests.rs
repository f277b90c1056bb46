//! Builds the filters (interests) that make the host run a rule wherever components' flags can be
//! written.

use foghorn_installers::SettingKind;
use foghorn_sdk::Interest;

use crate::{Component, component, installers, shapes};

/// What can follow a component's name in a text that gives it flags. A label such as
/// `app: kube-proxy` and a path such as `/var/lib/kubelet/pods` have none of these.
const AFTER_A_NAME: &[&str] = &[
    " ",
    "\t",
    "\r",
    "\n",
    ";",
    "&",
    "|",
    "<",
    ">",
    "(",
    ")",
    "'",
    "\"",
    "\\",
    "$",
    "}",
    ".exe",
    ".yaml",
    "-arg",
    "-extra-args",
];

/// Returns rule filters for any object, pod or document that may start one of these components or
/// give it flags.
pub fn interests(components: &[Component]) -> Vec<Interest> {
    let words = |endings: &[&str]| {
        let named = |component: &Component| {
            endings.iter().map(|end| format!("{component}{end}")).collect::<Vec<_>>()
        };
        let variables = components.iter().map(|component| component::variable_prefix(*component));
        components
            .iter()
            .flat_map(named)
            .chain(variables)
            .chain(["hyperkube".to_owned()])
            .collect::<Vec<_>>()
    };
    // In a container, a name may be a whole argument, or be part of an image.
    let elsewhere = [words(AFTER_A_NAME), vec!["--extra-config".to_owned()]].concat();
    let in_pods = words(&[""]);
    let listed = mentions(&in_pods, &elsewhere).chain(fields(components));
    // In a command that is written as a list, the component's name is a whole item.
    let names = components.iter().map(|component| component.name());
    let in_lists = Interest::object().kinds(shapes::FREE_FORM).at("/**").contains(names);
    let in_lists = in_lists.outside_parts().bare_or_embedded();
    listed.chain(in_lists).chain(shapes::interests(components)).collect()
}

/// Returns rule filters for the subjects that give one of these components a flag whose name starts
/// with one of `words`, or whose value contains one. Write names without their leading dashes;
/// spellings with `_` are added.
pub fn interests_about(components: &[Component], words: &[&str]) -> Vec<Interest> {
    let words: Vec<_> = words.iter().flat_map(|word| spellings(word)).collect();
    let keys = words.iter().flat_map(|word| [word.clone(), format!("--{word}")]);
    let keys: Vec<_> = keys.collect();
    let listed = fields(components).map(|field| field.has_key(&keys));
    mentions(&words, &words).chain(listed).chain(shapes::interests(components)).collect()
}

/// Returns rule filters for any string of a pod that contains one of `in_pods`, and for any other
/// string that contains one of `elsewhere`.
pub fn mentions(
    in_pods: &[String],
    elsewhere: &[String],
) -> impl Iterator<Item = Interest> + use<> {
    let anywhere = |interest: Interest| interest.at("/**").outside_parts();
    let others = anywhere(Interest::object()).contains(elsewhere).bare_or_embedded();
    others.into_iter().chain([anywhere(Interest::pod()).contains(in_pods)])
}

fn fields(components: &[Component]) -> impl Iterator<Item = Interest> {
    foghorn_installers::fields(SettingKind::Flags)
        .filter(|field| field.component.is_some_and(|owner| components.contains(&owner)))
        .flat_map(|field| installers::interest(field).outside_parts().bare_or_embedded())
}

/// Returns every spelling of a word in which each `-` is either `-` or `_`.
pub fn spellings(word: &str) -> Vec<String> {
    let mut parts = word.split('-');
    let first = vec![parts.next().unwrap_or_default().to_owned()];
    parts.fold(first, |starts, part| {
        starts
            .iter()
            .flat_map(|start| [format!("{start}-{part}"), format!("{start}_{part}")])
            .collect()
    })
}
