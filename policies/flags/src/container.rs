//! Flags in a container's `command` and `args`.

use foghorn_installers::is_kubernetes_image;
use foghorn_sdk::{ImageRef, Node, Subject};

use crate::command::{Found, Reader, is_distribution};
use crate::shell::Word;
use crate::variables::Variables;
use crate::{Component, WrittenIn, component};

pub(crate) fn read<'a>(pod: &'a Subject<'_>, found: &mut Found<'a>) {
    for container in pod.containers() {
        let variables = environment(container);
        let items = container.items("command").chain(container.items("args"));
        let mut words = Word::bounded(items.filter_map(Word::item));
        for word in &mut words {
            word.text = variables.expand(&word.text);
        }
        let before = found.invocations.len();
        let mut reader = Reader { found, variables, written_in: WrittenIn::Container };
        if container.items("command").next().is_some() {
            reader.command(&words, 0);
        } else {
            entrypoint(&mut reader, container, words);
        }
        // A vendor's own build may have different flags and gates. A container without an image is
        // a patch, and stays certain.
        if container.text("image").is_some_and(|image| !is_upstream_build(image)) {
            let runs = found.invocations[before..].iter_mut();
            for run in runs.filter(|run| run.written_in == WrittenIn::Container) {
                run.certain = false;
                run.flags.iter_mut().for_each(|flag| flag.certain = false);
            }
        }
    }
}

/// Whether an image is upstream's, or a mirror or a distribution's rebuild of it, in any registry.
fn is_upstream_build(image: &str) -> bool {
    // A mirror without folders puts the original registry into the image's name.
    let name = image_name(image).replace(['.', '_'], "-");
    let mirrors = ["registry-k8s-io-", "k8s-gcr-io-", "mirrored-"];
    let name = mirrors.iter().find_map(|mirror| name.strip_prefix(mirror)).unwrap_or(&name);
    // An image such as `kube-scheduler:v0.30.6` is a custom build, because Kubernetes never had
    // that version.
    let tag = ImageRef::parse(image).tag;
    let major = tag.and_then(|tag| tag.trim_start_matches('v').split_once('.')?.0.parse().ok());
    is_kubernetes_image(name) && major.is_none_or(|major: u32| major == 1)
}

/// Reads the `args` of a container that has no `command`. The image's name is the only hint of
/// which program gets them.
fn entrypoint<'a>(reader: &mut Reader<'a, '_>, container: Node<'a>, mut words: Vec<Word<'a>>) {
    let Some(image) = container.get("image").and_then(Word::item) else { return };
    let name = image_name(&image.text);
    let known = Component::named(name).is_some() || name == "hyperkube";
    let first = words.first().map_or("", |word| word.text.as_str());
    let takes_them = match name {
        "hyperkube" => component::of_subcommand(first).is_some(),
        _ => is_distribution(name) || (known && (first.is_empty() || first.starts_with('-'))),
    };
    if takes_them {
        reader.program(name, &image, &words, 0);
    } else if known || Component::named(first).is_none() {
        // In an unknown image, a bare `kubelet` is more likely another program's subcommand.
        words.iter_mut().for_each(|word| word.certain &= known);
        reader.command(&words, 0);
    }
}

/// An image's last path segment, without tag, digest or architecture.
fn image_name(image: &str) -> &str {
    ImageRef::parse(image).without_architecture().name()
}

fn environment(container: Node<'_>) -> Variables {
    let mut variables = Variables::default();
    for entry in container.items("env") {
        let Some(name) = entry.text("name") else { continue };
        if entry.get("valueFrom").is_some() {
            variables.unset(name);
        } else {
            let value = entry.get("value").and_then(Node::scalar).unwrap_or_default();
            variables.set(name, variables.expand(&value), true);
        }
    }
    variables
}
