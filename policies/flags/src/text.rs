//! Flags in scripts, systemd units, environment files and k3s configs that are embedded as text.

use foghorn_installers::SettingKind;
use foghorn_sdk::{Node, Subject};

use crate::command::{Found, Reader};
use crate::fields::is_option;
use crate::installers::is_certainly;
use crate::shell::{MOST_WORDS, Word};
use crate::variables::Variables;
use crate::{WrittenIn, component, pflag, scripts};

pub(crate) fn read<'a>(subject: &'a Subject<'_>, found: &mut Found<'a>) {
    // A script in a ConfigMap may never run, whatever its key.
    let may_provision = !subject.is("", "ConfigMap");
    for node in scripts::settings(subject) {
        let Some(text) = node.as_str().filter(|text| may_hold_flags(text)) else { continue };
        // Skip options in a list. `fields::read` reads those together with their list.
        let is_k3d_item = node.key() == Some("arg") && subject.is("k3d.io", "Simple");
        if is_option(node) && (node.key().is_none() || is_k3d_item) {
            continue;
        }
        let certain = may_provision && is_certainly(SettingKind::NodeScript, subject, node);
        Reader { found, variables: Variables::default(), written_in: WrittenIn::Script }
            .script(text, node, certain, 0);
        k3s_config(text, node, certain, found);
    }
}

fn may_hold_flags(text: &str) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    has(&["--", "-arg"]) && has(&["kubelet", "kube-", "hyperkube", "minikube", "KUBELET_", "KUBE_"])
}

/// Reads options such as `kubelet-arg:` in the text of a k3s config. The config has no `kind`, so
/// the host does not parse it as a document.
fn k3s_config<'a>(text: &str, node: Node<'a>, certain: bool, found: &mut Found<'a>) {
    let mut lines = scripts::code_lines(text).peekable();
    while let Some(line) = lines.next() {
        let Some((key, value)) = line.split_once(':') else { continue };
        let Some(component) = component::of_k3s_option(key) else { continue };
        let inline: Vec<_> = match value.trim().strip_prefix('[') {
            Some(list) => flow_items(list).take(MOST_WORDS + 1).collect(),
            None => vec![value],
        };
        let block = std::iter::from_fn(|| lines.next_if(|line| line.starts_with("- "))?.get(2..));
        let items =
            inline.into_iter().chain(block).map(|item| item.trim().trim_matches(['"', '\'']));
        let words = items
            .filter(|item| !item.is_empty())
            .map(|item| Word::new(item.into(), node, Some(item.into()), certain));
        let words = Word::bounded(words);
        found.require_whole(&words);
        found.add(
            component,
            WrittenIn::Installer,
            node,
            words.iter().filter_map(pflag::k3s).collect(),
            certain,
        );
    }
}

/// The items of a one-line YAML list, from just after its `[`.
fn flow_items(list: &str) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    list.split(move |next| {
        quoted ^= matches!(next, '"' | '\'');
        !quoted && matches!(next, ',' | ']')
    })
}
