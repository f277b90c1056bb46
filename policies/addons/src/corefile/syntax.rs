//! Finds the plugins in a Corefile, and the options in their blocks.
//!
//! CoreDNS splits the text at white space. A brace counts only as a word by itself, and a statement ends
//! with its line.

use std::collections::BTreeSet;

/// What a piece of a Corefile holds at its top level.
#[derive(Clone, Copy, PartialEq)]
pub enum Context<'a> {
    /// Server blocks, as in a whole Corefile.
    Servers,
    /// The inside of a server block.
    Plugins,
    /// The inside of this plugin's block.
    Options(&'a str),
}

/// The line that starts a plugin, or a line in a plugin's block.
#[derive(Debug, PartialEq)]
pub struct Directive<'a> {
    pub plugin: &'a str,
    /// The words of an option. Empty for the plugin itself.
    pub option: Vec<&'a str>,
    /// The statement as it is written.
    pub text: &'a str,
}

struct Statement<'a> {
    /// The number of blocks that enclose the statement.
    depth: usize,
    words: Vec<&'a str>,
    text: &'a str,
    opens_block: bool,
}

pub fn directives<'a>(text: &'a str, context: Context<'a>) -> Vec<Directive<'a>> {
    let statements = statements(text);
    let imports = statements.iter().filter(|statement| statement.words[0] == "import");
    let imported =
        BTreeSet::from_iter(imports.filter_map(|statement| statement.words.get(1).copied()));
    let (outer_blocks, mut plugin) = match context {
        // A file with only one server block may leave out its braces.
        Context::Servers => (usize::from(lacks_braces(&statements)), ""),
        Context::Plugins => (1, ""),
        Context::Options(plugin) => (2, plugin),
    };
    let (mut found, mut is_used) = (Vec::new(), true);
    let zones = usize::from(context == Context::Servers && outer_blocks == 1);
    for Statement { depth, words, text, .. } in statements.into_iter().skip(zones) {
        match depth + outer_blocks {
            // CoreDNS reads a snippet, `(name) { ... }`, only where it is imported.
            0 => {
                let snippet = words[0].strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
                is_used = snippet.is_none_or(|name| imported.contains(name));
            }
            1 if is_used => {
                plugin = words[0];
                found.push(Directive { plugin, option: Vec::new(), text });
            }
            2 if is_used => found.push(Directive { plugin, option: words, text }),
            _ => {}
        }
    }
    found
}

fn lacks_braces(statements: &[Statement]) -> bool {
    statements.first().is_some_and(|first| {
        !first.opens_block
            && first.words[0] != "import"
            && !first.text.ends_with(',')
            && !foghorn_sdk::is_placeholder(first.text)
    })
}

fn statements(text: &str) -> Vec<Statement<'_>> {
    let mut statements: Vec<Statement> = Vec::new();
    // `start` is the offset of the last statement, until that statement ends.
    let (mut depth, mut start, mut at) = (0_usize, None, 0);
    while let Some(word) = next_word(&text[at..]) {
        let end = at + word.len();
        match word {
            "\n" => start = None,
            _ if word.starts_with(|c: char| c == '#' || c.is_whitespace()) => {}
            "{" => {
                statements.last_mut().into_iter().for_each(|last| last.opens_block = true);
                (depth, start) = (depth + 1, None);
            }
            "}" => (depth, start) = (depth.saturating_sub(1), None),
            _ => match start.zip(statements.last_mut()) {
                Some((start, last)) => {
                    last.words.push(word);
                    last.text = &text[start..end];
                }
                None => {
                    start = Some(at);
                    statements.push(Statement {
                        depth,
                        words: vec![word],
                        text: word,
                        opens_block: false,
                    });
                }
            },
        }
        at = end;
    }
    statements
}

/// The word, quoted string, comment or single white-space character at the start of the text.
fn next_word(text: &str) -> Option<&str> {
    let first = text.chars().next()?;
    let length = match first {
        '#' => text.find('\n'),
        '"' => {
            let mut quotes = text.match_indices('"').skip(1);
            quotes.find(|(at, _)| !text[..*at].ends_with('\\')).map(|(at, _)| at + 1)
        }
        _ if first.is_whitespace() => Some(first.len_utf8()),
        _ => text.find(|c: char| c == '#' || c.is_whitespace()),
    };
    Some(&text[..length.unwrap_or(text.len())])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let name = |found: Directive| format!("{}({})", found.plugin, found.option.join(" "));
        directives(text, Context::Servers).into_iter().map(name).collect()
    }

    #[test]
    fn tells_zones_plugins_and_options_apart() {
        let text = "proxy:53 {\r\n  log # proxy {\r\n  file db { transfer to * }\r\n}\r\nreverse\n{\n whoami\n}";
        assert_eq!(read(text), ["log()", "file()", "file(transfer to *)", "whoami()"]);
    }

    #[test]
    fn a_single_server_needs_no_braces() {
        assert_eq!(
            read("proxy\nerrors\nkubernetes {\n upstream\n}"),
            ["errors()", "kubernetes()", "kubernetes(upstream)"]
        );
    }

    #[test]
    fn skips_strings_and_unused_snippets() {
        let text = "(a) {\n proxy . x\n}\n(b) {\n log . \"é\\\" }\nproxy\"\n}\n. {\n import b\n}";
        assert_eq!(read(text), ["log()", "import()"]);
    }

    #[test]
    fn survives_broken_text() {
        for text in ["", "{", "} } a", "\"", "a \"b", "#", "\u{a0}{ {\n"] {
            read(text);
        }
    }
}
