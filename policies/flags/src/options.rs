//! The options through which installers and distributions pass flags on to components.

use crate::command::{DEEPEST, Reader};
use crate::shell::Word;
use crate::{Component, Flag, WrittenIn, component, pflag};

/// The options of k3d and k3sup whose values are options of k3s.
const FOR_K3S: [&str; 4] = ["k3s-arg", "k3s-server-arg", "k3s-agent-arg", "k3s-extra-args"];

impl<'a> Reader<'a, '_> {
    /// Reads options such as k3s's `--kubelet-arg` and EKS's `--kubelet-extra-args`.
    pub(crate) fn passed_on(&mut self, words: &[Word<'a>], depth: u8) {
        // Every script gets here, and most are not installers. Enforce the word limit only if the
        // script looks like an installer.
        if words.iter().any(|word| word.text.starts_with("--kube")) {
            self.found.require_whole(words);
        }
        let (mut passed, mut for_k3s) = (Vec::new(), Vec::new());
        let mut options = options(words);
        while let Some((name, word, value)) = options.next() {
            if let Some(component) = component::of_k3s_option(name) {
                passed.extend(pflag::k3s(&value).map(|flag| (component, flag)));
            } else if let Some(component) =
                name.strip_suffix("-extra-args").and_then(Component::named)
            {
                self.extra(component, WrittenIn::Installer, word, &value.split());
            } else if FOR_K3S.contains(&name) {
                // If the value is a separate word, skip it, so that it is not also read as an
                // option of this program.
                if !word.text.contains('=') && value.text.starts_with("--") {
                    options.next();
                }
                let value = without_node_filter(&value);
                for_k3s.extend(if name.ends_with('s') {
                    value.split()
                } else {
                    option_words(value)
                });
            }
        }
        if !for_k3s.is_empty() && depth < DEEPEST {
            self.passed_on(&Word::bounded(for_k3s.into_iter()), depth + 1);
        }
        if words.iter().any(|word| word.text == "--disable-kube-proxy") {
            passed.retain(|(component, _)| *component != Component::KubeProxy);
        }
        self.add_each(&passed, words);
    }

    /// Like [`passed_on`](Self::passed_on), for a program that is not known to be an installer. The
    /// flags are uncertain.
    pub(crate) fn perhaps_passed_on(&mut self, words: &[Word<'a>], depth: u8) {
        if words.iter().any(|word| word.text.starts_with("--k") && word.text.contains("-arg")) {
            let doubted = words.iter().map(|word| Word { certain: false, ..word.clone() });
            self.passed_on(&Vec::from_iter(doubted), depth);
        }
    }

    /// Reads `--extra-config=kubelet.NAME=VALUE` and `--feature-gates`.
    pub(crate) fn minikube(&mut self, words: &[Word<'a>]) {
        let mut passed = Vec::new();
        for (name, word, value) in options(words) {
            if name == "extra-config" {
                passed.extend(extra_config(&value));
            } else if name == "feature-gates" {
                let flags =
                    Vec::from_iter(pflag::single(&value.with(&format!("{name}={}", value.text))));
                let (component, written_in) = (Component::ApiServer, WrittenIn::Installer);
                // minikube accepts kubeadm's gates here too and does not pass them to components,
                // so an unknown gate is not an error.
                if let Some(run) = self.found.add(component, written_in, word.node, flags, false) {
                    run.by_shape = true;
                }
            }
        }
        self.add_each(&passed, words);
    }

    /// Adds an invocation for each component that a command's words pass flags to.
    fn add_each(&mut self, passed: &[(Component, Flag<'a>)], words: &[Word<'a>]) {
        for component in Component::ALL {
            let for_component = passed.iter().filter(|(owner, _)| *owner == component);
            let flags: Vec<_> = for_component.map(|(_, flag)| flag.clone()).collect();
            if let Some((node, certain)) = flags.first().map(|flag| (flag.node, words[0].certain)) {
                self.found.add(component, WrittenIn::Installer, node, flags, certain);
            }
        }
    }
}

/// Returns each long option's name, its word and its possible value: the text after the `=`, or
/// else the next word.
fn options<'w, 'a>(
    words: &'w [Word<'a>],
) -> impl Iterator<Item = (&'w str, &'w Word<'a>, Word<'a>)> {
    words.iter().enumerate().filter_map(move |(index, word)| {
        let option = word.text.strip_prefix("--")?;
        Some(match option.split_once('=') {
            Some((name, value)) => (name, word, word.with(value)),
            None => (option, word, words.get(index + 1)?.clone()),
        })
    })
}

/// Parses the flag in minikube's `COMPONENT.NAME=VALUE`. Returns `None` for kube-proxy, where
/// `NAME` is a field of its config and not a flag.
fn extra_config<'a>(setting: &Word<'a>) -> Option<(Component, Flag<'a>)> {
    let (owner, flag) = setting.text.split_once('.')?;
    let component =
        component::of_subcommand(owner).filter(|component| *component != Component::KubeProxy)?;
    Some((component, pflag::single(&setting.with(flag))?))
}

/// Splits a list item into words. An item may quote its value as in a shell, or leave everything
/// after its `=` unquoted.
pub(crate) fn option_words(item: Word<'_>) -> Vec<Word<'_>> {
    let has_value = item.text.split(' ').next().is_some_and(|name| name.contains('='));
    if has_value && !item.text.contains(['"', '\'']) { vec![item] } else { item.split() }
}

/// An argument of k3d without the `@server:*` that says which nodes get it.
pub(crate) fn without_node_filter<'a>(word: &Word<'a>) -> Word<'a> {
    let is_filter =
        |filter: &str| ["server", "agent", "all"].iter().any(|role| filter.starts_with(role));
    let argument = word.text.rsplit_once('@').filter(|(_, filter)| is_filter(filter));
    word.with(argument.map_or(&word.text, |(argument, _)| argument))
}
