//! Tells text that runs or configures something apart from prose and comments.

use foghorn_sdk::{Node, Subject};

pub use crate::applied::applied_parts;
use crate::installers::is_node_script;
pub use crate::nested::{Argument, each_command};
use crate::source_line::SourceLine;

/// Keys whose values only describe something, and never run.
const PROSE_KEYS: &[&str] =
    &["annotations", "labels", "status", "description", "message", "summary"];

/// Keys under which Ansible keeps a message, a test or a pattern.
const TASK_PROSE_KEYS: &[&str] = &[
    "msg",
    "fail_msg",
    "success_msg",
    "when",
    "failed_when",
    "changed_when",
    "that",
    "regexp",
    "search_string",
    "insertafter",
    "insertbefore",
];

/// Keys under which CI jobs, playbooks and task runners keep commands.
const COMMAND_KEYS: &[&str] =
    &["script", "before_script", "run", "shell", "command", "commands", "cmd", "cmds"];

/// Programs and keywords that only show, test or search for their arguments.
pub(crate) const ONLY_READ: &[&str] =
    &["echo", "printf", "grep", "egrep", "test", "[", "[[", "log", "warn", "die", "fail"];

/// A string is prose if its key ends with one of these, in any case.
const PROSE_ENDINGS: &[&str] = &[".md", ".txt", ".rst", ".html", "readme", "description"];

/// Returns the values of an object or document that may configure something. It leaves out
/// metadata, prose such as a status or a README, CRD schemas, and nested pods and documents.
pub fn settings<'a>(subject: &'a Subject<'_>) -> impl Iterator<Item = Node<'a>> {
    let configures = !subject.is_pod()
        && subject.identity().kind != "CustomResourceDefinition"
        && SourceLine::of(subject).is_none();
    let metadata = subject.at("/metadata");
    let mut skipped: Option<Node> = None;
    configures.then(|| subject.own_nodes()).into_iter().flatten().filter(move |&node| {
        if skipped.is_some_and(|skipped| skipped.holds(node)) {
            return false;
        }
        skipped = (Some(node) == metadata || is_prose(node)).then_some(node);
        skipped.is_none()
    })
}

fn is_prose(node: Node<'_>) -> bool {
    let Some(key) = node.key() else { return false };
    let is_text = || {
        TASK_PROSE_KEYS.contains(&key) || PROSE_ENDINGS.iter().any(|end| ends_in_any_case(key, end))
    };
    PROSE_KEYS.contains(&key) || (!node.is_map() && is_text())
}

pub(crate) fn ends_in_any_case(text: &str, ending: &str) -> bool {
    let tail = text.len().checked_sub(ending.len()).and_then(|start| text.get(start..));
    tail.is_some_and(|tail| tail.eq_ignore_ascii_case(ending))
}

/// A command or a pipeline in a script, which may take several lines.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The script.
    pub node: Node<'a>,
    /// As written, comments included.
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// Each name with its value, from `name=word`, `--name word` or `"name": "word"`. Text that the
    /// line only prints, compares, searches for or removes is skipped; see [`applied_parts`].
    pub fn assignments(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        crate::applied::in_line(self).into_iter().flat_map(|line| {
            let (mut rest, mut name) = (line, None::<&str>);
            std::iter::from_fn(move || {
                loop {
                    let (gap, tail) = rest.split_at(rest.find(is_in_word)?);
                    let (word, tail) =
                        tail.split_at(tail.find(|c| !is_in_word(c)).unwrap_or(tail.len()));
                    let given = name.filter(|name| gives(name, gap));
                    (rest, name) = (tail, Some(word));
                    if let Some(name) = given {
                        // A `${NAME:-word}` gives its word unless the variable is set.
                        let word = if gap == ":" { word.trim_start_matches('-') } else { word };
                        return Some((name, word));
                    }
                }
            })
        })
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_./@*".contains(letter)
}

/// Whether the text between a name and a word assigns that word to the name.
fn gives(name: &str, gap: &str) -> bool {
    match gap.trim_matches([' ', '\t', '"', '\'', '\\']) {
        "=" | ":" => true,
        gap => gap.is_empty() && name.starts_with("--"),
    }
}

/// The string values in an object or embedded document that are clearly scripts.
pub fn texts<'a>(subject: &'a Subject<'_>) -> impl Iterator<Item = Node<'a>> {
    let is_script = |node: &Node| {
        let key = node.key().or_else(|| node.parent()?.key()).unwrap_or_default();
        let last = key.rsplit('.').next().unwrap_or(key);
        last == "sh" || COMMAND_KEYS.contains(&last) || is_node_script(key)
    };
    settings(subject).filter(|node| node.as_str().is_some()).filter(is_script)
}

/// The lines of every script that [`texts`] finds.
pub fn command_lines<'a>(subject: &'a Subject<'_>) -> impl Iterator<Item = Line<'a>> {
    texts(subject).flat_map(lines)
}

/// The lines of a text. A line that ends in a backslash or a pipe is joined to the next.
pub(crate) fn lines(node: Node<'_>) -> impl Iterator<Item = Line<'_>> {
    let mut rest = node.as_str().unwrap_or_default();
    std::iter::from_fn(move || {
        let mut length = 0;
        for line in rest.split_inclusive('\n') {
            length += line.len();
            if !without_comment(line).trim_end().ends_with(['\\', '|']) {
                break;
            }
        }
        let (text, tail) = rest.split_at(length);
        rest = tail;
        (length > 0).then_some(Line { node, text })
    })
}

/// The lines of a script or a config file in any language, trimmed, without blank lines, `#`
/// comments and whole-line `//` comments.
pub fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(|line| without_comment(line).trim());
    lines.filter(|line| !line.is_empty() && !line.starts_with("// "))
}

/// A comment starts at a `#` that starts a word outside quotes.
fn without_comment(line: &str) -> &str {
    if !line.contains('#') {
        return line;
    }
    let (mut quote, mut previous) = (None, b' ');
    for (at, byte) in line.bytes().enumerate() {
        match (quote, byte) {
            _ if previous == b'\\' => {}
            (None, b'#') if previous.is_ascii_whitespace() => return &line[..at],
            (None, b'"' | b'\'') => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
        previous = byte;
    }
    line
}

#[cfg(test)]
mod tests {
    use super::code_lines;

    #[test]
    fn drops_comments_but_not_a_hash_in_quotes_or_in_a_word() {
        let text = "# a\n  b #c\n\n// d\necho 'e # f' ${#g} # it's é";
        assert_eq!(Vec::from_iter(code_lines(text)), ["b", "echo 'e # f' ${#g}"]);
    }
}
