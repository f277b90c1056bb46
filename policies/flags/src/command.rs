//! Works out which Kubernetes component a command starts, and with which flags.

use foghorn_sdk::Node;

use crate::shell::{Lexer, MOST_WORDS, Word};
use crate::variables::{Variables, assignment};
use crate::{Component, Flag, Invocation, WrittenIn, applied, component, nested, pflag, scripts};

/// How deep scripts may nest in each other.
pub(crate) const DEEPEST: u8 = 4;

pub(crate) const SHELLS: &[&str] = &["sh", "bash", "ash", "dash", "zsh", "ksh"];

/// Words that run the command that follows them.
const WRAPPERS: &[&str] = &[
    "!",
    "{",
    "busybox",
    "catatonit",
    "chroot",
    "declare",
    "do",
    "dumb-init",
    "else",
    "env",
    "exec",
    "export",
    "go-runner",
    "if",
    "ionice",
    "kube-log-runner",
    "local",
    "nice",
    "nohup",
    "nsenter",
    "readonly",
    "setsid",
    "sudo",
    "then",
    "time",
    "tini",
    "until",
    "while",
];

/// Collects the command lines and flag lists of Kubernetes components that are found in one object,
/// pod or document.
#[derive(Default)]
pub(crate) struct Found<'a> {
    pub(crate) invocations: Vec<Invocation<'a>>,
    size: usize,
    /// Describes the limit that was exceeded, if some flags could not be read.
    pub(crate) excess: Option<String>,
}

impl<'a> Found<'a> {
    /// No more flags and invocations than this are read, to stay within a policy's memory.
    pub(crate) const MOST: usize = 20_000;

    /// Records an exceeded limit if `words` were cut short. Call this for any words that hold a
    /// component's flags.
    pub(crate) fn require_whole(&mut self, words: &[Word<'a>]) {
        if words.last().is_some_and(|word| word.is_cut_after) {
            self.excess =
                Some(format!("a component's command is past the limit of {MOST_WORDS} words"));
        }
    }

    pub(crate) fn add(
        &mut self,
        component: Component,
        written_in: WrittenIn,
        node: Node<'a>,
        mut flags: Vec<Flag<'a>>,
        certain: bool,
    ) -> Option<&mut Invocation<'a>> {
        self.size += flags.len().max(1);
        if self.size > Self::MOST {
            self.excess =
                Some(format!("components are given more than the limit of {} flags", Self::MOST));
            return None;
        }
        flags.iter_mut().for_each(|flag| flag.certain &= certain);
        self.invocations.push(Invocation {
            component,
            written_in,
            node,
            flags,
            certain,
            complete: false,
            by_shape: false,
            has_config_file: false,
        });
        self.invocations.last_mut()
    }
}

/// The last part of a path, without Windows' `.exe`.
pub(crate) fn basename(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".exe")
}

/// Reads the commands of one container or script in order, and keeps track of the variables that
/// they set.
pub(crate) struct Reader<'a, 'f> {
    pub(crate) found: &'f mut Found<'a>,
    pub(crate) variables: Variables,
    pub(crate) written_in: WrittenIn,
}

impl<'a> Reader<'a, '_> {
    pub(crate) fn script(&mut self, text: &str, node: Node<'a>, certain: bool, depth: u8) {
        if depth > DEEPEST {
            return;
        }
        let mut lexer = Lexer::new(text, node, certain);
        let mut branches = 0_usize;
        while let Some(mut command) = lexer.command(&self.variables) {
            let mut texts = command.words.iter().map(|word| word.text.as_str());
            match texts.find(|word| !matches!(*word, "then" | "else" | "do")) {
                Some("if" | "case") => branches += 1,
                Some("fi" | "esac") => branches = branches.saturating_sub(1),
                _ => {}
            }
            // A script that branches may choose its flags by release.
            command.words.iter_mut().for_each(|word| word.certain &= branches == 0);
            self.command(&command.words, depth);
            for inner in command.substitutions.into_iter().filter(|inner| !inner.is_backquoted) {
                self.script(&text[inner.range], node, false, depth + 1);
            }
            for document in command.documents {
                // A here-document may be a systemd unit that is being installed, or only a message,
                // so it is uncertain.
                self.script(document, node, false, depth + 1);
            }
        }
    }

    pub(crate) fn command(&mut self, mut words: &[Word<'a>], depth: u8) {
        let mut wrapped = false;
        while let [first, rest @ ..] = words {
            let mut program = first.text.as_str();
            match assignment(program) {
                Some(("ExecStart", path)) => program = path.trim_start_matches(['-', '+', '!']),
                Some(_) => {
                    self.assign(first, rest, depth);
                    words = rest;
                    continue;
                }
                None => {}
            }
            let option = program.starts_with('-') || program.parse::<u32>().is_ok();
            let name = if option { "" } else { basename(program) };
            words = match rest {
                [_root, command @ ..] if name == "chroot" => command,
                _ if WRAPPERS.contains(&name) || (wrapped && option) => rest,
                // Options without a program are probably an installer's options that are kept in a
                // variable.
                _ if option && self.written_in == WrittenIn::Script => {
                    return self.perhaps_passed_on(words, depth);
                }
                // `--service=kube-system/kubelet` and `/var/lib/kubelet` end in a component's name,
                // but do not start it.
                _ if option || program.ends_with("/lib/kubelet") => return,
                _ => {
                    self.handed_over(name, words, depth);
                    return self.program(name, first, rest, depth);
                }
            };
            wrapped = true;
        }
    }

    /// Reads the scripts that a program such as `ssh` or `docker exec … sh -c` runs.
    fn handed_over(&mut self, name: &str, words: &[Word<'a>], depth: u8) {
        // Skip shells. `program` reads their scripts, and can treat them as certain.
        if self.written_in == WrittenIn::Script && !SHELLS.contains(&name) {
            for (script, node) in nested::scripts_in(words) {
                self.script(script, node, false, depth + 1);
            }
        }
    }

    pub(crate) fn program(&mut self, name: &str, word: &Word<'a>, rest: &[Word<'a>], depth: u8) {
        if let Some(component) = Component::named(name) {
            self.start(component, word, rest);
        } else if let ("hyperkube", [subcommand, rest @ ..]) = (name, rest) {
            if let Some(component) = component::of_subcommand(&subcommand.text) {
                self.start(component, subcommand, rest);
            }
        } else if let Some(script) = SHELLS.contains(&name).then(|| inline_script(rest)).flatten() {
            let before = self.found.invocations.len();
            self.script(&script[0].text, script[0].node, script[0].certain, depth + 1);
            // `sh -c 'exec kubelet "$@"' -- --flag` passes on the arguments after `$0`.
            let passes = script[0].text.contains("$@");
            if let ([run], true) = (&mut self.found.invocations[before..], passes) {
                let passed = pflag::parse(script.get(2..).unwrap_or_default()).flags;
                run.flags.extend(passed.into_iter().map(|flag| Flag { certain: false, ..flag }));
                self.found.require_whole(script);
            }
        } else if SHELLS.contains(&name) || name.ends_with(".sh") || is_distribution(name) {
            self.passed_on(rest, depth);
        } else if self.written_in == WrittenIn::Script {
            self.other_program(name, rest, depth);
        }
    }

    fn other_program(&mut self, name: &str, rest: &[Word<'a>], depth: u8) {
        match name {
            "minikube" => self.minikube(rest),
            "sed" if let Some(component) = rest.iter().find_map(edited_component) => {
                self.edit(component, rest)
            }
            // A script may write flags to a file, as in
            // `echo 'KUBELET_EXTRA_ARGS=…' > /etc/default/kubelet`.
            "echo" | "printf" => {
                let sets_flags = |line: &str| {
                    let line = line.trim_start_matches("Environment=").trim_start_matches('"');
                    assignment(line).is_some_and(|(name, _)| component::of_variable(name).is_some())
                };
                for word in rest.iter().filter(|word| word.text.lines().any(sets_flags)) {
                    self.script(&word.text, word.node, false, depth + 1);
                }
            }
            _ if scripts::ONLY_READ.contains(&name) => {}
            _ => self.perhaps_passed_on(rest, depth),
        }
    }

    /// Reads the flags that `sed` writes into a component's static Pod manifest.
    fn edit(&mut self, component: Component, words: &[Word<'a>]) {
        for word in words.iter().filter(|word| !word.text.starts_with('-')) {
            let parts = applied::written_by_sed(&word.text).into_iter();
            let texts = parts.flat_map(|part| part.split([' ', '\\', '"', '\'', '|', '#', ';']));
            let flags = texts.filter_map(|text| {
                let text = text.strip_suffix("/g").unwrap_or(text).trim_matches('/');
                let is_flag = text.starts_with("--") && text.contains('=');
                let written = Word::new(text.into(), word.node, Some(text.into()), false);
                pflag::single(&written).filter(|_| is_flag)
            });
            let flags = Vec::from_iter(flags.take(Found::MOST + 1));
            if !flags.is_empty()
                && let Some(run) =
                    self.found.add(component, WrittenIn::Script, word.node, flags, false)
            {
                run.by_shape = true;
            }
        }
    }

    fn start(&mut self, component: Component, program: &Word<'a>, words: &[Word<'a>]) {
        let arguments = pflag::parse(words);
        // In free text, "kubelet --foo is deprecated" and a lone "kubelet" are prose.
        let prose =
            self.written_in == WrittenIn::Script && (arguments.stray || arguments.flags.is_empty());
        let asks =
            |flag: &Flag| flag.name == "help" || (flag.name == "version" && flag.value.is_none());
        if prose || arguments.flags.iter().any(asks) {
            return;
        }
        self.found.require_whole(words);
        let (node, certain) = (program.node, program.certain);
        if let Some(run) =
            self.found.add(component, self.written_in, node, arguments.flags, certain)
        {
            run.complete = !arguments.open;
        }
    }

    fn assign(&mut self, word: &Word<'a>, rest: &[Word<'a>], depth: u8) {
        let text = word.text.strip_prefix("Environment=").unwrap_or(&word.text);
        let Some((name, value)) = assignment(text) else { return };
        let component = component::of_variable(name);
        if component.is_none() && name != "INSTALL_K3S_EXEC" {
            // The assignment may be in a branch that is not taken.
            return self.variables.set(name, value.to_owned(), false);
        }
        // In an environment file, a value with spaces needs no quotes.
        let unquoted = rest.iter().take_while(|next| assignment(&next.text).is_none());
        let unquoted = unquoted.take_while(|_| rest[0].text.starts_with('-')).cloned();
        let words = Word::bounded(word.with(value).split().into_iter().chain(unquoted));
        match component {
            Some(component) => self.extra(component, WrittenIn::Environment, word, &words),
            None => self.passed_on(&words, depth),
        }
    }

    pub(crate) fn extra(
        &mut self,
        component: Component,
        written_in: WrittenIn,
        holder: &Word<'a>,
        words: &[Word<'a>],
    ) {
        self.found.require_whole(words);
        self.found.add(
            component,
            written_in,
            holder.node,
            pflag::parse(words).flags,
            holder.certain,
        );
    }
}

/// The component of the control plane whose static Pod manifest a word names.
fn edited_component(word: &Word<'_>) -> Option<Component> {
    let component = Component::named(basename(&word.text).strip_suffix(".yaml")?)?;
    (!matches!(component, Component::Kubelet | Component::KubeProxy)).then_some(component)
}

pub(crate) fn is_distribution(program: &str) -> bool {
    matches!(program, "k3s" | "rke2" | "k0s")
}

/// Finds the script that `-c` gives to a shell, and returns it with the arguments after it.
pub(crate) fn inline_script<'w, 'a>(arguments: &'w [Word<'a>]) -> Option<&'w [Word<'a>]> {
    let mut inline = false;
    for (index, word) in arguments.iter().enumerate() {
        match word.text.strip_prefix('-') {
            Some(letters) => inline |= !letters.starts_with('-') && letters.contains('c'),
            None if matches!(word.text.as_str(), "pipefail" | "errexit" | "nounset" | "xtrace") => {
            }
            None => return inline.then(|| &arguments[index..]),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use foghorn_sdk::{Tree, json};

    use super::*;

    #[test]
    fn sed_gives_a_static_pod_the_flags_that_it_writes_and_not_those_that_it_removes() {
        let script = r"sed -i -e '/- kube-apiserver/a\    - --feature-gates=A=true' -e '/--b=1/d' \
            -e 's/--c=1/--c=2/g' /etc/kubernetes/manifests/kube-apiserver.yaml";
        let json = json!(script).to_string();
        let (tree, mut found) = (Tree::parse(&json).unwrap(), Found::default());
        Reader {
            found: &mut found,
            variables: Variables::default(),
            written_in: WrittenIn::Script,
        }
        .script(script, tree.root(), true, 0);
        let flags = found.invocations.iter().flat_map(|run| &run.flags);
        let flags = Vec::from_iter(flags.map(|flag| (&*flag.name, flag.literal())));
        assert_eq!(flags, [("feature-gates", Some("A=true")), ("c", Some("2"))]);
    }
}
