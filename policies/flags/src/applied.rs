//! Separates the text that a shell command writes from the text that it only prints, searches for
//! or removes.
//!
//! The lexer finds the parts to skip, and everything else is kept as written. So a line that is not
//! shell at all, such as TOML in a here-document, comes through whole.

use std::ops::Range;

use foghorn_sdk::Node;

use crate::command::{DEEPEST, SHELLS, basename};
use crate::nested::program;
use crate::scripts::{Line, ONLY_READ, code_lines, lines};
use crate::shell::{Command, Lexer, MOST_WORDS};
use crate::variables::{Variables, name_length};

const SEARCHERS: &[&str] = &["grep", "egrep", "fgrep", "zgrep", "rg"];

/// Programs whose scripts have patterns between slashes.
const EDITORS: &[&str] = &["sed", "gsed", "perl", "awk", "gawk"];

/// Programs other than shells that store or apply the text that is piped to them.
const CONSUMERS: &[&str] = &["tee", "sponge", "dd", "ssh", "xargs", "kubectl"];

/// How far back in a list the program of an argument is looked for.
const MOST_ITEMS: usize = 64;

/// Returns the parts of a text that may set something, in order. It leaves out comments, and also:
///
/// - the arguments of `grep`, of `test`, and of an `echo` whose output goes to no file;
/// - the patterns of `sed`, `awk` and `${NAME/pattern/}`, but not their replacements;
/// - the values of options such as `--remove-args` and `--delete`.
///
/// The text may be a script, or one item of a command that is written as a list. Only the lines
/// that contain one of `words` are read.
pub fn applied_parts<'a>(text: Node<'a>, words: &[&str]) -> Vec<&'a str> {
    let is_wanted = |text: &str| words.iter().any(|word| text.contains(word));
    let Some(whole) = text.as_str().filter(|whole| is_wanted(whole)) else { return Vec::new() };
    let mut skipped = Vec::new();
    if let Some(role) = role_in_list(text) {
        role.skip(whole, &mut skipped);
    }
    if !skipped.is_empty() {
        return without(whole, &skipped);
    }
    lines(text).filter(|line| is_wanted(line.text)).flat_map(in_line).collect()
}

/// As [`applied_parts`], for one line of a script.
pub(crate) fn in_line(line: Line<'_>) -> Vec<&str> {
    let mut skipped = Vec::new();
    skip_in_script(line.text, line.node, false, 0, &mut skipped);
    skip_expansion_patterns(line.text, &mut skipped);
    without(line.text, &skipped)
}

/// The parts of a sed script that it may write, which leaves out its addresses and patterns.
pub(crate) fn written_by_sed(script: &str) -> Vec<&str> {
    let mut skipped = Vec::new();
    skip_editor_patterns(script, &mut skipped);
    without(script, &skipped)
}

/// Returns the byte range of `part`, which must be a slice of `text`.
fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Returns the code in a text with the `skipped` slices cut out.
fn without<'t>(text: &'t str, skipped: &[&str]) -> Vec<&'t str> {
    let mut gaps = Vec::from_iter(skipped.iter().map(|part| range_in(text, part)));
    gaps.sort_by_key(|gap| gap.start);
    let (mut gaps, mut parts, mut start) = (gaps.into_iter().peekable(), Vec::new(), 0);
    for line in code_lines(text).map(|line| range_in(text, line)) {
        start = start.max(line.start);
        while let Some(gap) = gaps.next_if(|gap| gap.start < line.end) {
            parts.extend(text.get(start..gap.start));
            start = start.max(gap.end);
        }
        parts.extend(text.get(start..line.end));
    }
    parts
}

/// What a program does with an argument, judged by the words before it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Other,
    SearchedFor,
    EditorScript,
    Removed,
}

impl Role {
    /// Returns the role of `word`, where `self` is the role that the earlier words give it.
    fn of(self, word: &str) -> Self {
        let removes =
            ["--remove", "--delete", "regexp="].iter().any(|prefix| word.starts_with(prefix));
        match self {
            Self::Other | Self::Removed if removes => Self::Removed,
            Self::Removed if word.starts_with('-') => Self::Other,
            role => role,
        }
    }

    /// The role that the next word starts with. For example, the words after `grep` are searched
    /// for.
    fn after(self, word: &str) -> Self {
        // The program may follow `ExecStart=`, or be the first item of `[sed, -i, …]`.
        let name = basename(word.rsplit('=').next().unwrap_or(word)).trim_matches(['[', ',']);
        match self {
            Self::Removed if word.starts_with("regexp=") => Self::Other,
            Self::Other if word.contains(char::is_whitespace) => self,
            Self::Other if SEARCHERS.contains(&name) => Self::SearchedFor,
            Self::Other if EDITORS.contains(&name) => Self::EditorScript,
            role => role,
        }
    }

    fn skip<'t>(self, written: &'t str, skipped: &mut Vec<&'t str>) {
        match self {
            Self::Other => {}
            Self::SearchedFor | Self::Removed => skipped.push(written),
            Self::EditorScript => skip_editor_patterns(written, skipped),
        }
    }
}

/// The role of an item in a command that is written as a list, or as `command` and `args`.
fn role_in_list(item: Node<'_>) -> Option<Role> {
    let list = item.parent().filter(|list| list.is_list())?;
    let container = list.parent().filter(|_| list.key() == Some("args"));
    let words = container
        .into_iter()
        .flat_map(|container| container.items("command"))
        .chain(list.children());
    let mut role = Role::Other;
    for word in words.take(MOST_ITEMS) {
        let text = word.as_str().unwrap_or_default();
        role = role.of(text);
        if word == item {
            return Some(role);
        }
        role = role.after(text);
    }
    None
}

/// Collects the slices of a script that set nothing. `is_stored` is true if the script's output
/// goes to a file or a variable.
fn skip_in_script<'t>(
    text: &'t str,
    node: Node<'_>,
    is_stored: bool,
    depth: u8,
    skipped: &mut Vec<&'t str>,
) {
    if depth > DEEPEST {
        return;
    }
    let (mut lexer, variables) = (Lexer::new(text, node, false), Variables::default());
    let commands = std::iter::from_fn(|| lexer.command(&variables));
    let commands = commands.filter(|command| !command.words.is_empty() || command.output.is_some());
    let commands: Vec<_> = commands.take(MOST_WORDS).collect();
    // Walk backwards, because where a command's output ends up depends on the commands after it.
    let (mut group_stores, mut next_stores) = (is_stored, false);
    for command in commands.iter().rev() {
        let (name, _) = program(&command.words);
        let stores = group_stores || command.output.is_some() || (command.is_piped && next_stores);
        next_stores = stores || CONSUMERS.contains(&name) || SHELLS.contains(&name);
        // In `{ echo a; echo b; } > file`, the redirection also stores the output of the earlier
        // commands. The lexer gives it to the closing `}`, `done` or `fi`, or after `( … )` to a
        // command with no words.
        group_stores |= stores && (command.words.is_empty() || matches!(name, "}" | "done" | "fi"));
        if only_reads(command, stores) {
            skipped.extend(command.words.iter().map(|word| &text[word.range.clone()]));
            continue;
        }
        let mut role = Role::Other;
        for word in &command.words {
            let written = &text[word.range.clone()];
            role = role.of(&word.text);
            role.skip(written, skipped);
            if let Some(script) = in_quotes(written).filter(|_| role == Role::Other) {
                skip_in_script(script, node, stores, depth + 1, skipped);
            }
            role = role.after(&word.text);
        }
        for inner in &command.substitutions {
            skip_in_script(&text[inner.range.clone()], node, true, depth + 1, skipped);
        }
    }
}

fn only_reads(command: &Command, is_stored: bool) -> bool {
    let (name, _) = program(&command.words);
    // The lexer splits `[[ a && b ]]` at the `&&`, so a command that ends in `]]` is part of a
    // test.
    command.words.last().is_some_and(|word| word.text == "]]")
        || (ONLY_READ.contains(&name) && !is_stored)
}

/// The text between a word's quotes, if it has several words and so may be a script.
fn in_quotes(written: &str) -> Option<&str> {
    let start = written.find(['"', '\''])?;
    let (inner, _) = written[start + 1..].rsplit_once(&written[start..=start])?;
    inner.contains(' ').then_some(inner)
}

/// Collects the addresses and the search patterns of a sed script, as far as it can be read.
fn skip_editor_patterns<'t>(written: &'t str, skipped: &mut Vec<&'t str>) {
    let script = written.strip_prefix("--expression=").or_else(|| written.strip_prefix("-e"));
    let mut rest = script.unwrap_or(written);
    loop {
        // Skip quotes, line numbers, separators, and the sed commands and flags that add no text.
        rest = rest.trim_start_matches(|c: char| {
            c.is_whitespace() || c.is_ascii_digit() || "\"';{}(!,$~dDgIp".contains(c)
        });
        let mut letters = rest.chars();
        let (delimiter, from, replaces) = match (letters.next(), letters.next()) {
            (Some('/'), _) => ('/', &rest[1..], false),
            (Some('\\'), Some('"' | '\'' | '\n')) => {
                rest = letters.as_str();
                continue;
            }
            (Some(command @ ('s' | '\\')), Some(mark)) if mark.is_ascii_punctuation() => {
                (mark, letters.as_str(), command == 's')
            }
            // awk's `sub(/pattern/, …)` and `gsub`.
            _ if rest.starts_with("sub(/") => ('/', &rest["sub(/".len()..], false),
            _ => return,
        };
        let Some((pattern, tail)) = split_unescaped(from, delimiter) else { return };
        skipped.push(pattern);
        rest = tail;
        if replaces {
            let Some((replacement, tail)) = split_unescaped(rest, delimiter) else { return };
            // A replacement that starts with `#` comments the line out.
            skipped.extend(replacement.starts_with('#').then_some(replacement));
            rest = tail;
        }
    }
}

/// Splits a text at the first delimiter that no backslash escapes.
fn split_unescaped(text: &str, delimiter: char) -> Option<(&str, &str)> {
    let mut is_escaped = false;
    text.split_once(|letter| {
        let ends = letter == delimiter && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        ends
    })
}

/// Collects the patterns that `${NAME/pattern/new}`, `${NAME#pattern}` and `${NAME%pattern}` remove.
fn skip_expansion_patterns<'t>(text: &'t str, skipped: &mut Vec<&'t str>) {
    for expansion in text.split("${").skip(1) {
        let operation = &expansion[name_length(expansion)..];
        let operation = operation.split('}').next().unwrap_or(operation);
        if operation.starts_with('/') {
            skipped.extend(operation.trim_start_matches('/').split('/').next());
        } else if operation.starts_with(['#', '%']) {
            skipped.push(operation);
        }
    }
}
