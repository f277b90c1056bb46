//! Flags and phases that kubectl and kubeadm have dropped.

use foghorn_flags::scripts::{self, Argument};
use foghorn_sdk::{Interest, Report, Row, Rule, Subject, Table};

use crate::verdicts;

pub(crate) const RULE: Rule = Rule {
    id: "command",
    summary: "A script uses a kubectl or kubeadm option that the release has removed",
    manual: r"
kubectl and kubeadm refuse a command that uses an option they have removed. The rule knows the
removals since 1.29: `kubectl drain --delete-local-data`, `kubectl apply --prune-whitelist`,
`kubectl exec` without `--`, kubeadm's `--experimental-output` and logging flags, and two of
kubeadm's phases.

### What to do

Use the replacement that the finding names.

```yaml
# Before: kubectl 1.31 refuses the flag.
command: [kubectl, drain, node-1, --delete-local-data]
---
# After
command: [kubectl, drain, node-1, --delete-emptydir-data]
```

### What is matched

The rule reads a container's `command` and `args`, scripts, and the steps of CI jobs and playbooks.
It splits a script as a shell would, so quoted text is one argument, unless it is itself a script
for a program such as `sh -c` or `ssh`.

A finding is only likely, because the program may be from a different release than the cluster. The
rule ignores comments, text that is only printed, and a program that is named only by a variable or
an image's entrypoint.
",
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.31.md",
        "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.32.md",
    ],
    timeline: None,
    interests,
    check,
};

pub(crate) const COMMANDS: Table = Table::new(include_str!("../data/commands.tsv"));

const PROGRAMS: [&str; 2] = ["kubeadm", "kubectl"];

fn interests() -> Vec<Interest> {
    let in_pods = ["command", "args"]
        .map(|key| Interest::pod().at(format!("/spec/*/*/{key}/*")).contains(PROGRAMS));
    let endings = [' ', '\t', '"', '\'', '}', '\\'];
    let calls = PROGRAMS.iter().flat_map(|program| endings.map(|end| format!("{program}{end}")));
    let elsewhere = Interest::object().at("/**").contains(calls).outside_parts();
    in_pods.into_iter().chain(elsewhere.bare_or_embedded()).collect()
}

fn check(subject: &Subject, report: &mut Report) {
    let mut count = 0;
    let mut judge = |words: &[Argument]| {
        let found = calls(words).flat_map(|(program, words)| {
            COMMANDS.find(program).filter_map(move |row| Some((row, culprit(row, words)?)))
        });
        for (row, word) in found.take(verdicts::MOST_FINDINGS - count) {
            count += 1;
            flag(row, word, report);
        }
    };
    let mut texts = Vec::from_iter(scripts::texts(subject));
    for container in subject.containers() {
        let items = container.items("command").chain(container.items("args"));
        let words = items
            .filter_map(|node| node.as_str().map(|text| Argument { text, written: text, node }));
        let words: Vec<_> = words.collect();
        match words.first().map(|word| word.text) {
            Some("echo" | "/bin/echo") => continue,
            Some(first) if program(first).is_some() => {}
            // Any other program, or the image's entrypoint, may be a shell.
            _ => texts.extend(words.iter().map(|word| word.node)),
        }
        judge(&words);
    }
    for text in texts {
        if text.as_str().is_some_and(|text| PROGRAMS.iter().any(|name| text.contains(name))) {
            scripts::each_command(text, &mut judge);
        }
    }
}

fn flag(row: Row, word: Argument, report: &mut Report) {
    let program = row.get("program");
    let message = match row.get("word").strip_prefix("no ") {
        Some(missing) => format!("{program} {} is run without {missing}", row.get("command")),
        None if row.get("command").is_empty() => format!("{program} is given {}", row.get("word")),
        None => format!("{program} {} is given {}", row.get("command"), row.get("word")),
    };
    report
        .flag(word.node, message, row.get("remedy"))
        .timeline(row.get_timeline("timeline").effect(format!("{program} refuses the command")))
        .excerpt(word.written)
        .likely();
}

/// Returns `kubectl` or `kubeadm` if a word runs that program, as `/usr/bin/kubectl` does.
fn program(word: &str) -> Option<&'static str> {
    let name = word.rsplit('/').next()?;
    PROGRAMS.into_iter().find(|program| *program == name)
}

/// Finds each call of kubectl or kubeadm in a command, and returns the program with the words after
/// it. The call may follow a wrapper such as `sudo` or `xargs`.
fn calls<'c, 'w, 'a>(
    command: &'c [Argument<'w, 'a>],
) -> impl Iterator<Item = (&'static str, &'c [Argument<'w, 'a>])> {
    /// No real command has more arguments. The limit keeps a very long line from taking quadratic
    /// time.
    const MOST_WORDS: usize = 100;
    command.iter().enumerate().filter_map(|(at, word)| {
        let rest = &command[at + 1..];
        Some((program(word.text)?, &rest[..rest.len().min(MOST_WORDS)]))
    })
}

/// Returns the argument to report if a call of kubectl or kubeadm matches a row of `commands.tsv`.
/// A flag is returned without its value.
fn culprit<'w, 'a>(row: Row, words: &[Argument<'w, 'a>]) -> Option<Argument<'w, 'a>> {
    // What follows `--` belongs to another program.
    let arguments = words.split(|word| word.text == "--").next()?;
    let position = |name| arguments.iter().position(|word| word.text == name);
    let command: Vec<_> =
        row.get("command").split_whitespace().map(position).collect::<Option<_>>()?;
    let wanted = row.get("word");
    let Some(missing) = wanted.strip_prefix("no ") else {
        // Look for a flag only before the `=`. Any other word may also be a flag's value, after the
        // `=`.
        let parts = if wanted.starts_with("--") { 1 } else { 2 };
        return arguments.iter().find_map(|word| {
            let part =
                word.text.split('=').take(parts).find(|part| part.replace('_', "-") == wanted)?;
            Some(Argument { written: part, ..*word })
        });
    };
    // The missing word may be hidden in a template, or in a variable at the end of the command.
    let at = *command.first()?;
    let is_hidden = arguments.last()?.text.starts_with(['$', '`', '%'])
        || arguments.iter().any(|word| word.text.starts_with("{{") || word.text.starts_with("{%"));
    let is_absent = words.iter().all(|word| word.text != missing);
    (is_absent && !is_hidden && arguments.len() > at + 2).then(|| arguments[at])
}
