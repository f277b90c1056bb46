//! Reads the literal parts of a YAML template written for Go, Jinja, ERB or Terraform.
//!
//! Each action, such as `{{ .name }}`, is overwritten with the same number of bytes, so every value
//! keeps its position in the file.

mod detect;

use std::ops::Range;

use super::tree::Tree;
use super::yaml::{self, Keep};
use super::{Dialect, SyntaxError};
use crate::budget::Budget;
pub use detect::is_template;

/// The maximum number of times that a template is parsed. It is parsed once for each branch of the
/// `if` that has the most branches.
const MOST_BRANCHES: usize = 4;

/// The maximum number of lines that may be dropped because they are still not valid YAML after the
/// actions have been masked.
const MOST_LOST_LINES: usize = 40;

const MARKS: [(&str, &str); 6] =
    [("{{", "}}"), ("{%", "%}"), ("{#", "#}"), ("<%", "%>"), ("%{", "}"), ("${", "}")];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Opens,
    Branches,
    Closes,
    /// The action outputs nothing or outputs whole lines, like a comment or `toYaml`.
    Silent,
    Value,
}

struct Action {
    range: Range<usize>,
    role: Role,
}

/// Returns the length of the action at the start of `text`. A closing delimiter inside a string or
/// comment of the action does not end the action.
fn length(text: &str, opener: &str, closer: &str) -> Option<usize> {
    let mut at = opener.len();
    if text[at..].trim_start_matches(['-', ' ']).starts_with("/*") {
        at += text[at..].find("*/")?;
    }
    let mut end = at + text[at..].find(closer)?;
    while let Some(quote) = text[at..end].find(['"', '`']).filter(|_| opener == "{{") {
        // Only a string in backquotes can span several lines.
        let (mark, rest) = (char::from(text.as_bytes()[at + quote]), &text[at + quote + 1..]);
        let stop = rest.find(|c| c == mark || (c == '\n' && mark == '"'));
        let Some(length) = stop.filter(|&stop| rest[stop..].starts_with(mark)) else { break };
        at += quote + length + 2;
        if at > end {
            end = at + text[at..].find(closer)?;
        }
    }
    Some(end + closer.len())
}

fn role(opener: &str, inside: &str) -> Role {
    let inside = inside.trim_start_matches(['-', '+', '~', ' ', '\n', '\r']);
    let is_statement =
        matches!(opener, "{%" | "{#") || (opener == "<%" && !inside.starts_with('='));
    let writes_lines =
        ["indent", "toYaml", "to_nice_yaml", ":="].iter().any(|word| inside.contains(word));
    match inside.split([' ', '}', '%', '-', '~', '\n', '(']).next().unwrap_or_default() {
        _ if opener == "${" => Role::Value,
        _ if opener == "{#" || inside.starts_with("/*") => Role::Silent,
        "if" | "unless" | "range" | "with" | "for" | "define" | "block" | "macro" => Role::Opens,
        "else" | "elif" | "elsif" => Role::Branches,
        "end" | "endif" | "endfor" | "endwith" | "endblock" | "endmacro" => Role::Closes,
        _ if is_statement || writes_lines => Role::Silent,
        _ => Role::Value,
    }
}

fn actions(text: &str) -> Vec<Action> {
    let (mut actions, mut at, mut marks) = (Vec::new(), 0, MARKS.to_vec());
    while let Some(start) = text[at..].find(['{', '<', '%', '$']).map(|found| at + found) {
        at = start + 1;
        let Some(&(opener, closer)) = marks.iter().find(|mark| text[start..].starts_with(mark.0))
        else {
            continue;
        };
        match length(&text[start..], opener, closer) {
            Some(length) => {
                at = start + length;
                let role = role(opener, &text[start + opener.len()..at]);
                actions.push(Action { range: start..at, role });
            }
            // There is no closing delimiter in the rest of the text, so stop looking for actions of
            // this kind.
            None => marks.retain(|mark| mark.0 != opener),
        }
    }
    actions
}

/// Returns, for each `if` or loop, the byte ranges of its opening action, any `else` actions and
/// its closing action.
fn blocks(actions: &[Action]) -> Vec<Vec<Range<usize>>> {
    let (mut open, mut blocks) = (Vec::<Vec<_>>::new(), Vec::new());
    for Action { range, role } in actions {
        match role {
            Role::Opens => open.push(vec![range.clone()]),
            Role::Branches => {
                open.last_mut().into_iter().for_each(|block| block.push(range.clone()))
            }
            Role::Closes => {
                blocks.extend(open.pop().map(|block| [block, vec![range.clone()]].concat()))
            }
            Role::Silent | Role::Value => {}
        }
    }
    blocks
}

/// Returns how many times the template must be parsed to cover every branch, up to `MOST_BRANCHES`.
pub fn branches(text: &str) -> usize {
    blocks(&actions(text)).iter().map(|block| block.len() - 1).max().unwrap_or(1).min(MOST_BRANCHES)
}

/// Returns whether the text has an `if` or a loop. Such a block may span several YAML documents.
pub fn has_blocks(text: &str) -> bool {
    actions(text).iter().any(|action| matches!(action.role, Role::Opens | Role::Closes))
}

/// Formats a value from a template for display, replacing each masked action (`$___`) with
/// `{{...}}`.
pub fn shown(value: &str) -> String {
    let parts = value.split("$_").enumerate();
    let parts =
        parts.map(|(index, part)| if index == 0 { part } else { part.trim_start_matches('_') });
    parts.collect::<Vec<_>>().join("{{...}}")
}

/// Returns whether a value still contains a template action or a variable that has not been filled
/// in.
pub fn is_unfilled(value: &str) -> bool {
    ["{{", "${", "%{", "$_"].iter().any(|mark| value.contains(mark))
}

fn blank(bytes: &mut [u8]) {
    bytes.iter_mut().filter(|byte| !b"\r\n".contains(byte)).for_each(|byte| *byte = b' ');
}

/// Returns the text with each action that outputs a value replaced by `$___`. All other actions,
/// and the branches that are not selected, are replaced by spaces.
fn masked(text: &str, branch: usize) -> Vec<u8> {
    let (actions, mut bytes) = (actions(text), text.as_bytes().to_vec());
    actions.iter().for_each(|action| blank(&mut bytes[action.range.clone()]));
    let is_space = |at: Option<&u8>| at.is_none_or(u8::is_ascii_whitespace);
    let has_words = |line: &mut dyn Iterator<Item = &u8>| {
        !is_space(line.take(500).find(|byte| !b" \t".contains(byte)))
    };
    let writes = |&Action { ref range, role }: &Action| match role {
        Role::Value => {
            has_words(&mut bytes[..range.start].iter().rev())
                || has_words(&mut bytes[range.end..].iter())
        }
        // An `if` or `end` that touches a word may change that word, so the word becomes unknown.
        Role::Opens => !is_space(bytes[..range.start].last()),
        Role::Closes => !is_space(bytes.get(range.end)),
        Role::Branches | Role::Silent => false,
    };
    for Action { range, .. } in actions.iter().filter(|action| writes(action)).collect::<Vec<_>>() {
        bytes[range.clone()].fill(b'_');
        bytes[range.start] = b'$';
    }
    let mut unread = Vec::new();
    for block in blocks(&actions) {
        // Skip every branch of a condition on the Kubernetes version, because each branch is
        // usually correct for the versions that select it.
        let is_by_release = block.iter().any(|action| detect::tests_release(&text[action.clone()]));
        let taken = branch.min(block.len() - 2);
        let others = block.windows(2).enumerate().filter(|(at, _)| is_by_release || *at != taken);
        unread.extend(others.map(|(_, pair)| pair[0].end..pair[1].start));
    }
    unread.sort_by_key(|range| range.start);
    let mut done = 0;
    for range in unread {
        blank(&mut bytes[range.start.max(done).min(range.end)..range.end]);
        done = done.max(range.end);
    }
    for (at, _) in text.match_indices(['%', '@']) {
        let starts_value = bytes[..at].last().is_none_or(|before| b" \n[,{".contains(before));
        if starts_value && bytes[at] != b' ' && detect::starts_placeholder(&text[at..]) {
            bytes[at] = b'$';
        }
    }
    bytes
}

/// Returns the masked text that [`read`] passes to the YAML parser. Byte offsets are unchanged.
pub fn literal_text(text: &str, branch: usize) -> String {
    String::from_utf8_lossy(&masked(text, branch)).into_owned()
}

pub(super) fn read(
    text: &str,
    branch: usize,
    keep: Keep,
    budget: &Budget,
) -> Result<Vec<Tree>, SyntaxError> {
    // Every action contains `{` or `%`, so counting those gives an upper bound on the number of
    // actions.
    budget.spend(text.bytes().filter(|byte| b"{%".contains(byte)).count(), text.len())?;
    let mut bytes = masked(text, branch);
    for lost in 0.. {
        let literal = String::from_utf8_lossy(&bytes);
        let error = match yaml::parse(&literal, Dialect::Kubectl, keep, budget) {
            Err(error) if lost < MOST_LOST_LINES && error.limit().is_none() => error,
            outcome => return outcome,
        };
        let (before, after) = bytes.split_at(error.offset.min(bytes.trim_ascii_end().len()));
        let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let end = before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len());
        blank(&mut bytes[start..end]);
    }
    Ok(Vec::new())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn readings(text: &str) -> Value {
        let reading = |branch| read(text, branch, Keep::Values, &Budget::for_size(0)).unwrap();
        (0..branches(text)).map(|branch| reading(branch)[0].0.to_value()).collect()
    }

    #[test]
    fn literal_parts_are_read_and_the_rest_is_a_placeholder() {
        for (text, expected) in [
            ("a: 1\n{{- if .b }}\nb: {{ é }}\n{{- end }}", json!([{"a": 1, "b": "$_______"}])),
            ("{% if x %}\na: 1\n{% else %}\na: 2\n{% endif %}", json!([{"a": 1}, {"a": 2}])),
            ("a: {{ if x }}b{{ else }}c{{ end }}", json!([{"a": "b"}, {"a": "c"}])),
            ("a: 1\n{{ if .Capabilities.X }}\nb: 1\n{{ end }}", json!([{"a": 1}])),
            (
                "a: {{ toYaml . }}\n  b: [%s, @X@, ${Y}]",
                json!([{"a": {"b": ["$s", "$X@", "$___"]}}]),
            ),
            ("{{/* }} */}}\na: {{ \"}}\" }}\n{{ include \"x\" }}", json!([{"a": "$_________"}])),
            ("a: 1\nnot YAML\nb: 2\n{{ end }}", json!([{"a": 1, "b": 2}])),
        ] {
            assert_eq!(readings(text), expected, "{text}");
        }
    }
}
