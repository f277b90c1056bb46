//! Reads TOML from text that no TOML parser would accept: a template, a script with here-documents,
//! or the arguments of `echo` and `sed`. It looks only for table headers and `key = value` pairs.

use foghorn_flags::scripts::applied_parts;
use foghorn_sdk::Node;

use crate::entry::{Entry, Written, split_key};

/// Longer keys and headers are skipped, so that the work stays linear in the size of the text.
const LONGEST_KEY: usize = 300;
const DEEPEST: usize = 12;

/// The entries of one config file that a string contains or writes.
#[derive(Default)]
pub struct File<'a> {
    /// The command that opens the file's here-document, such as `cat > config.toml <<EOF`.
    pub opening: &'a str,
    pub entries: Vec<Entry<'a>>,
}

struct Reader<'a> {
    node: Node<'a>,
    files: Vec<File<'a>>,
    file: File<'a>,
    header: Option<&'a str>,
    table: Vec<String>,
    /// The word that ends the current here-document.
    terminator: Option<&'a str>,
}

/// Returns the config files in a string. It skips comments, and text that a script only prints or
/// searches for.
pub fn read(node: Node<'_>) -> Vec<File<'_>> {
    let (files, file, header, table, terminator) = Default::default();
    let mut reader = Reader { node, files, file, header, table, terminator };
    let parts = applied_parts(node, &[""]).into_iter();
    // `printf` and `sed` write a line break as `\n`.
    for line in parts.flat_map(str::lines).flat_map(|line| line.split("\\n")) {
        reader.line(line.trim());
    }
    reader.files.push(reader.file);
    reader.files
}

impl<'a> Reader<'a> {
    fn line(&mut self, line: &'a str) {
        if self.terminator == Some(line) {
            self.terminator = None;
            return self.start_file("");
        } else if let Some(terminator) = terminator(line) {
            self.terminator = Some(terminator);
            return self.start_file(line);
        } else if line.contains("sed -") {
            self.open_table(None);
        }
        let mut rest = line;
        if let Some((header, after)) = header(line) {
            self.open_table(Some(header));
            rest = after;
        }
        self.assignments(rest);
    }

    fn start_file(&mut self, opening: &'a str) {
        self.files.push(std::mem::replace(&mut self.file, File { opening, entries: Vec::new() }));
        self.open_table(None);
    }

    fn open_table(&mut self, header: Option<&'a str>) {
        (self.header, self.table) = (header, header.map(split_key).unwrap_or_default());
    }

    /// Reads the pairs on a line, including those in inline tables.
    fn assignments(&mut self, mut rest: &'a str) {
        let mut inline = Vec::<Vec<String>>::new();
        let mut starts_line = true;
        while let Some((before, after)) = rest.split_once('=') {
            let (values, tail) = values(after.trim_start());
            let key = key_at_end(before.trim_end());
            let closed = before.matches('}').count().min(inline.len());
            inline.truncate(inline.len() - closed);
            // Tell TOML from shell variables and flags: TOML usually has spaces around the `=`, and
            // they never do.
            let is_bare = starts_line && before.len() == key.len() && self.header.is_some();
            let is_toml = before.ends_with(' ')
                || !inline.is_empty()
                || (key.contains(char::is_lowercase) && (is_bare || key.contains('_')))
                || (starts_line && before == "version");
            (rest, starts_line) = (tail, false);
            if key.is_empty() || key.starts_with('-') || !is_toml || inline.len() > DEEPEST {
                continue;
            }
            let Some(values) = values else {
                inline.push(split_key(key));
                continue;
            };
            let keys = split_key(key);
            let outer = if keys[0] == "plugins" { &[][..] } else { &self.table };
            let path = [outer, &inline.concat(), &keys].concat();
            let written = Written::Text { header: self.header };
            let entry = |value| Entry { path: path.clone(), value, node: self.node, written };
            self.file.entries.extend(values.into_iter().map(entry));
        }
    }
}

/// The word that ends the here-document which this line opens.
fn terminator(line: &str) -> Option<&str> {
    let rest = line.split_once("<<")?.1.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().filter(|word| !word.is_empty())
}

/// Returns the name in a table header, and the text after the header. A header must start its line,
/// except that a `[plugins…]` header may be anywhere.
fn header(line: &str) -> Option<(&str, &str)> {
    let opens = |text: &&str| text.starts_with(char::is_alphabetic) && !text.contains(" = ");
    let alone = || line.strip_prefix('[').map(|rest| rest.trim_start_matches('[')).filter(opens);
    let rest = line.rfind("[plugins").map(|at| &line[at + 1..]).or_else(alone)?;
    // An IPv6 address in a key has brackets too.
    let end = rest
        .match_indices(']')
        .map(|(at, _)| at)
        .take(2)
        .find(|&at| rest[..at].matches('[').count() == rest[..at].matches(']').count())?;
    (end <= LONGEST_KEY).then(|| (rest[..end].trim_end_matches('\\'), &rest[end + 1..]))
}

/// The key that a text ends with. It may have dots and quoted parts.
fn key_at_end(text: &str) -> &str {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let mut rest = text;
    loop {
        rest = match rest.chars().next_back() {
            Some(quote @ ('"' | '\'')) => match rest[..rest.len() - 1].rsplit_once(quote) {
                Some((before, _)) => before.trim_end_matches('\\'),
                None => return "",
            },
            _ => rest.trim_end_matches(is_bare),
        };
        match rest.strip_suffix('.') {
            _ if text.len() - rest.len() > LONGEST_KEY => return "",
            Some(before) => rest = before,
            None => return &text[rest.len()..],
        }
    }
}

/// Reads the value at the start of a text, or the items if it is a list, and also returns the
/// remaining text. Returns `None` in place of the values for an inline table.
fn values(text: &str) -> (Option<Vec<String>>, &str) {
    let unquoted = |word: &str| word.trim().trim_matches(['"', '\'', '\\']).to_owned();
    let text = text.trim_start_matches('\\');
    let (value, rest) = match text.chars().next() {
        Some('{') if text[1..].starts_with(['{', '%']) => ("{{", &text[2..]),
        Some('{') => return (None, &text[1..]),
        // The items of this list are on the next lines.
        Some('[') if !text.contains(']') => ("[", ""),
        Some('[') => {
            let (items, rest) = text[1..].split_once(']').unwrap_or_default();
            return (Some(items.split(',').take(32).map(unquoted).collect()), rest);
        }
        Some(quote @ ('"' | '\'')) => text[1..].split_once(quote).unwrap_or_default(),
        _ => {
            let is_in_word = |c: char| c.is_alphanumeric() || "._-$%".contains(c);
            text.split_at(text.find(|c| !is_in_word(c)).unwrap_or(text.len()))
        }
    };
    (Some(vec![unquoted(value)]), rest)
}
