//! Collects the commands and scripts that a container or a node runs.

use foghorn_flags::installers::is_node_script;
use foghorn_flags::scripts;
use foghorn_sdk::{Interest, Node, Subject};

const ACTIONS: [&str; 5] =
    ["livenessProbe", "readinessProbe", "startupProbe", "lifecycle/postStart", "lifecycle/preStop"];

/// The fields in which Tekton and Argo keep scripts.
const SCRIPT_FIELDS: [&str; 2] = ["script", "source"];

/// Strings that run together, such as a container's command and arguments. They are checked
/// together because a condition in one may guard another.
pub struct Script<'a> {
    /// The script's name in a message, such as "container app".
    pub name: String,
    pub texts: Vec<Node<'a>>,
}

impl<'a> Script<'a> {
    /// Returns the script's lines, without comments.
    pub fn lines(&self) -> impl Iterator<Item = (Node<'a>, &'a str)> {
        self.texts.iter().flat_map(|&text| code_lines(text).map(move |line| (text, line)))
    }

    /// Splits the script into runs of the characters that paths consist of. This is not shell
    /// parsing: the script may be in any language, and a path also counts inside a redirection or a
    /// longer argument.
    pub fn words(&self) -> impl Iterator<Item = (Node<'a>, &'a str)> {
        let ends_word = |c: char| !c.is_ascii_alphanumeric() && !"/._,-".contains(c);
        self.lines().flat_map(move |(text, line)| {
            line.split(ends_word).filter(|word| word.len() > 4).map(move |word| (text, word))
        })
    }
}

/// The lines of a string, without comments.
pub fn code_lines<'a>(text: Node<'a>) -> impl Iterator<Item = &'a str> {
    scripts::code_lines(text.as_str().unwrap_or_default())
}

/// Returns rule filters for any object, pod or document that has one of these words in a string.
pub fn interests(words: &[&str]) -> impl Iterator<Item = Interest> {
    let anywhere =
        |interest: Interest| interest.at("/**").outside_parts().contains(words.iter().copied());
    [Interest::pod(), Interest::object(), Interest::document()].map(anywhere).into_iter()
}

/// Returns the scripts of a subject. Scripts of nested subjects are not included, because the rule
/// runs on those separately.
pub fn all<'a>(subject: &'a Subject) -> Vec<Script<'a>> {
    subject.containers().flat_map(of_container).chain(of_object(subject)).collect()
}

fn of_container(container: Node<'_>) -> impl Iterator<Item = Script<'_>> {
    let name = format!("container {:.63}", container.text("name").unwrap_or("without a name"));
    let main = ["command/*", "args/*", "env/*/value", "script"].map(|path| container.select(path));
    let actions = ACTIONS.map(|action| Script {
        name: format!("the {} of {name}", action.trim_start_matches("lifecycle/")),
        texts: container.select(&format!("{action}/exec/command/*")),
    });
    [Script { name, texts: main.concat() }].into_iter().chain(actions)
}

fn of_object<'a>(subject: &'a Subject) -> impl Iterator<Item = Script<'a>> {
    let data = subject.at("/data").filter(|_| subject.is("", "ConfigMap"));
    scripts::settings(subject).filter_map(move |node| {
        let key = node.key()?;
        let is_script = match data {
            Some(data) => node.parent() == Some(data),
            None => (SCRIPT_FIELDS.contains(&key) || is_node_script(key)) && !node.is_map(),
        };
        let texts: Vec<_> = is_script.then_some(node)?.children().chain([node]).collect();
        // Require the word "cgroup", because applications have unrelated settings with names such
        // as `cpu.shares`.
        let about_cgroups =
            texts.iter().filter_map(|text| text.as_str()).any(|text| text.contains("cgroup"));
        about_cgroups.then(|| Script { name: format!("the text under `{key:.63}`"), texts })
    })
}
