//! Splits a script, a systemd unit or an environment file into commands and words.

use std::ops::Range;

use foghorn_sdk::Node;

use crate::variables::{Variables, name_length};

/// No more words than this are kept of one command.
pub(crate) const MOST_WORDS: usize = 4096;

/// The simple commands of a text, each as the words that its program would get. Quotes, comments and
/// redirections are removed, and variables stay as written. `node` is the value that holds the text.
///
/// ```
/// let tree = foghorn_sdk::Tree::parse(r#""mount -o 'a b' /mnt >log; ls # twice""#)?;
/// let script = tree.root();
/// let commands = foghorn_flags::shell::commands(script.as_str().unwrap_or_default(), script);
/// assert_eq!(Vec::from_iter(commands), [vec!["mount", "-o", "a b", "/mnt"], vec!["ls"]]);
/// # Ok::<(), String>(())
/// ```
///
/// To follow `sh -c`, here-documents and substitutions too, use [`each_command`](crate::scripts::each_command).
pub fn commands(text: &str, node: Node<'_>) -> impl Iterator<Item = Vec<String>> {
    let (mut lexer, variables) = (Lexer::new(text, node, true), Variables::default());
    std::iter::from_fn(move || lexer.command(&variables))
        .filter(|command| !command.words.is_empty())
        .map(|command| command.words.into_iter().map(|word| word.text).collect())
}

/// The words of all the [`commands`] in a text.
pub fn words(text: &str, node: Node<'_>) -> impl Iterator<Item = String> {
    commands(text, node).flatten()
}

/// An argument as a program would get it.
#[derive(Clone)]
pub(crate) struct Word<'a> {
    pub(crate) text: String,
    pub(crate) node: Node<'a>,
    /// The word as written, if it is only a part of `node`.
    pub(crate) excerpt: Option<String>,
    pub(crate) certain: bool,
    /// Whether the words that followed it were dropped.
    pub(crate) is_cut_after: bool,
    /// Its bytes in the text that the lexer read. Empty for a word that came from elsewhere.
    pub(crate) range: Range<usize>,
}

impl<'a> Word<'a> {
    pub(crate) fn new(
        text: String,
        node: Node<'a>,
        excerpt: Option<String>,
        certain: bool,
    ) -> Self {
        Self { text, node, excerpt, certain, is_cut_after: false, range: 0..0 }
    }

    /// Collects words, up to the limit for one command.
    pub(crate) fn bounded(words: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut words = words.take(MOST_WORDS + 1).collect();
        Self::bound(&mut words);
        words
    }

    fn bound(words: &mut Vec<Self>) {
        if words.len() > MOST_WORDS {
            words.truncate(MOST_WORDS);
            words[MOST_WORDS - 1].is_cut_after = true;
        }
    }

    /// A list item that is one word.
    pub(crate) fn item(node: Node<'a>) -> Option<Self> {
        Some(Self::new(node.scalar()?.into_owned(), node, None, true))
    }

    /// Returns a word with different text and the same origin.
    pub(crate) fn with(&self, text: &str) -> Self {
        Self::new(text.to_owned(), self.node, self.excerpt.clone(), self.certain)
    }

    /// Splits the word's text into words, across all its lines.
    pub(crate) fn split(self) -> Vec<Self> {
        let (mut lexer, none) =
            (Lexer::new(&self.text, self.node, self.certain), Variables::default());
        let commands = std::iter::from_fn(|| lexer.command(&none));
        Self::bounded(commands.flat_map(|command| command.words))
    }
}

/// A simple command, without its redirections.
pub(crate) struct Command<'a, 't> {
    pub(crate) words: Vec<Word<'a>>,
    /// The here-documents that follow it.
    pub(crate) documents: Vec<&'t str>,
    /// The scripts inside its `$( )`, `<( )` and backquotes.
    pub(crate) substitutions: Vec<Substitution>,
    /// The file to which it redirects its standard output, unless that is a terminal or `/dev/null`.
    pub(crate) output: Option<String>,
    /// Whether a `|` follows it.
    pub(crate) is_piped: bool,
}

/// A command substitution inside a word, such as `$(hostname)`.
pub(crate) struct Substitution {
    /// Its bytes in the text that the lexer read.
    pub(crate) range: Range<usize>,
    /// Whether it is in backquotes. It may then not be run at all, because prose quotes commands
    /// that way too.
    pub(crate) is_backquoted: bool,
}

pub(crate) struct Lexer<'a, 't> {
    rest: &'t str,
    /// The length of the whole text.
    length: usize,
    node: Node<'a>,
    certain: bool,
    /// Whether the text is a systemd unit. Unlike a shell, systemd continues a line past a comment.
    unit: bool,
    /// The words that will end the here-documents opened on this line.
    delimiters: Vec<String>,
    /// The substitutions in the command that is being read.
    substitutions: Vec<Substitution>,
}

impl<'a, 't> Lexer<'a, 't> {
    pub(crate) fn new(text: &'t str, node: Node<'a>, certain: bool) -> Self {
        Self {
            rest: text,
            length: text.len(),
            node,
            certain,
            unit: text.contains("[Service]"),
            delimiters: Vec::new(),
            substitutions: Vec::new(),
        }
    }

    fn position(&self) -> usize {
        self.length - self.rest.len()
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn line(&mut self) -> &'t str {
        let (line, rest) = self.rest.split_at(self.rest.find('\n').unwrap_or(self.rest.len()));
        self.rest = rest;
        line
    }

    fn continuation(&mut self) -> bool {
        let continued = self.eat("\\\n") || self.eat("\\\r\n");
        while continued
            && self.unit
            && self.rest.trim_start_matches([' ', '\t']).starts_with(['#', ';'])
        {
            self.line();
            self.take();
        }
        // A template's `if` on a line by itself renders to nothing, so the command continues after
        // it.
        while continued && self.rest.lines().next().is_some_and(is_only_a_branch) {
            self.certain = false;
            self.line();
            self.take();
        }
        continued
    }

    fn blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\r") || self.continuation() {}
    }

    /// The next command, which may have no words.
    pub(crate) fn command(&mut self, variables: &Variables) -> Option<Command<'a, 't>> {
        self.rest.chars().next()?;
        let (mut words, mut documents, mut output) = (Vec::new(), Vec::new(), None);
        loop {
            self.blanks();
            let bare = self.rest.strip_prefix(['0', '1', '2', '&']).unwrap_or(self.rest);
            match self.rest.chars().next() {
                _ if starts_process_substitution(self.rest) => self.word(variables, &mut words),
                _ if bare.starts_with(['<', '>']) => {
                    output = self.redirection(bare, variables).or(output)
                }
                Some('#') => _ = self.line(),
                Some(';') if self.unit && words.is_empty() => _ = self.line(),
                None | Some('\n' | ';' | '&' | '|' | '(' | ')') => break,
                Some(_) => self.word(variables, &mut words),
            }
            Word::bound(&mut words);
        }
        let end = self.take();
        let is_piped = end == Some('|') && !self.eat("|");
        if end == Some('\n') {
            for delimiter in std::mem::take(&mut self.delimiters) {
                documents.push(self.document(&delimiter));
            }
        }
        let substitutions = std::mem::take(&mut self.substitutions);
        Some(Command { words, documents, substitutions, output, is_piped })
    }

    /// Reads a redirection, and returns its file if it sends standard output to one.
    fn redirection(&mut self, from: &'t str, variables: &Variables) -> Option<String> {
        let is_output =
            from.starts_with('>') && !from.starts_with(">&") && !self.rest.starts_with('2');
        self.rest = from.trim_start_matches(['<', '>']);
        let document = from.starts_with("<<") && !from.starts_with("<<<");
        _ = self.eat("&") || self.eat("-") || self.eat("|");
        self.blanks();
        let mut target = Vec::new();
        self.word(variables, &mut target);
        if document && self.delimiters.len() < MOST_WORDS {
            self.delimiters.extend(target.pop().map(|word| word.text));
        }
        let file = target.pop().filter(|_| is_output)?.text;
        (!["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty"].contains(&&*file)).then_some(file)
    }

    fn document(&mut self, delimiter: &str) -> &'t str {
        let start = self.rest;
        loop {
            let body = &start[..start.len() - self.rest.len()];
            let ended = self.line().trim() == delimiter;
            if self.take().is_none() || ended {
                return if ended { body } else { start };
            }
        }
    }

    /// Reads one word as written. That yields several words if it contains an unquoted variable
    /// whose value has spaces.
    fn word(&mut self, variables: &Variables, words: &mut Vec<Word<'a>>) {
        let (start, offset) = (self.rest, self.position());
        let assigns = crate::variables::assignment(start).is_some();
        let (mut texts, mut text) = (Vec::new(), String::new());
        let (mut quote, mut quoted, mut certain) = (None, false, self.certain);
        let mut shown = usize::MAX;
        while let Some(next) = self.rest.chars().next() {
            if let Some(action) = quote.is_none().then(|| template_action(self.rest)).flatten() {
                let blank = action.find(' ').map(|at| start.len() - self.rest.len() + at);
                shown = shown.min(blank.unwrap_or(usize::MAX));
                self.certain &= !has_branch(action);
                self.rest = &self.rest[action.len()..];
                text += action;
                continue;
            }
            let backquotes = backquoted(self.rest).filter(|_| quote != Some('\''));
            if let Some(written) = backquotes {
                // Cut the excerpt at the first blank, because existing baselines fingerprint an
                // unquoted word that way.
                let blank = written.find(' ').filter(|_| quote.is_none());
                shown = shown.min(blank.map_or(usize::MAX, |at| self.position() - offset + at));
                self.note_substitution(written);
                self.rest = &self.rest[written.len()..];
                text += written;
                continue;
            }
            if self.position() == offset && starts_process_substitution(self.rest) {
                self.take();
                self.reference(variables, &mut text);
                continue;
            }
            // Outside a shell, `--eviction-hard=memory.available<1Gi` needs no quotes.
            let compares = next == '<' && text.starts_with("--");
            if quote.is_none() && !compares && " \t\r\n;&|<>()".contains(next) {
                break;
            }
            if quote != Some('\'') && self.continuation() {
                continue;
            }
            self.take();
            match (next, quote) {
                ('\'' | '"', None) => (quote, quoted) = (Some(next), true),
                _ if quote == Some(next) => quote = None,
                (_, Some('\'')) => text.push(next),
                ('\\', _) => text.extend(self.take()),
                ('$', _) => {
                    let Some((value, sure)) = self.reference(variables, &mut text) else {
                        continue;
                    };
                    certain &= sure;
                    for part in value.chars() {
                        if !part.is_whitespace() || quote.is_some() || assigns {
                            text.push(part);
                        } else if !text.is_empty() {
                            texts.push(std::mem::take(&mut text));
                        }
                    }
                }
                _ => text.push(next),
            }
        }
        let written = &start[..shown.min(start.len() - self.rest.len())];
        let excerpt = written.lines().next().map(|line| &line[..line.floor_char_boundary(120)]);
        let (node, last) = (self.node, (quoted || !text.is_empty()).then_some(text));
        let range = offset..self.position();
        let word = |text| Word {
            range: range.clone(),
            ..Word::new(text, node, excerpt.map(Into::into), certain)
        };
        words.extend(texts.into_iter().chain(last).take(MOST_WORDS + 1).map(word));
    }

    /// Records the script in the parentheses or backquotes that come next.
    fn note_substitution(&mut self, written: &str) {
        let is_backquoted = written.starts_with('`');
        let is_closed = is_backquoted || written.ends_with(')');
        if self.substitutions.len() < MOST_WORDS {
            let end = self.position() + written.len() - usize::from(is_closed);
            self.substitutions
                .push(Substitution { range: self.position() + 1..end, is_backquoted });
        }
    }

    /// Reads the reference after a `$`. If the variable is known, returns its value and whether
    /// that is certain. Otherwise it appends the reference to `text` unchanged.
    fn reference<'v>(
        &mut self,
        variables: &'v Variables,
        text: &mut String,
    ) -> Option<(&'v str, bool)>
    where
        't: 'v,
    {
        let length = match self.rest.as_bytes().first() {
            Some(b'{') => bracketed(self.rest, b'{', b'}'),
            Some(b'(') => bracketed(self.rest, b'(', b')'),
            _ => name_length(self.rest),
        };
        let (written, rest) = self.rest.split_at(length);
        // `$(…)` runs a command, but `$((…))` is only arithmetic.
        if written.starts_with('(') && !written.starts_with("((") {
            self.note_substitution(written);
        }
        self.rest = rest;
        let inner = written.strip_prefix('{').and_then(|inner| inner.strip_suffix('}'));
        let inner = inner.unwrap_or(written);
        let value = match inner.split_once(":-").filter(|_| !written.starts_with('(')) {
            // The default is uncertain, because the variable may be set somewhere that we cannot
            // see.
            Some((name, default)) => variables.get(name).or(Some((default, false))),
            None => variables.get(inner),
        };
        if value.is_none() {
            text.extend(["$", written]);
        }
        value
    }
}

fn starts_process_substitution(text: &str) -> bool {
    text.starts_with("<(") || text.starts_with(">(")
}

/// The backquoted command that a text starts with, if it is on one line.
fn backquoted(text: &str) -> Option<&str> {
    let end = text.strip_prefix('`')?.find(['`', '\n'])? + 1;
    text[end..].starts_with('`').then(|| &text[..=end])
}

/// The `{{ … }}` or `{% … %}` that a text starts with, if it is short and on one line.
fn template_action(text: &str) -> Option<&str> {
    let close = match text.get(..2)? {
        "{{" => "}}",
        "{%" => "%}",
        _ => return None,
    };
    let line = text[..text.floor_char_boundary(300)].lines().next()?;
    Some(&line[..line[2..].find(close)? + 4])
}

/// Whether a Go or Jinja template may leave a part of a text out.
pub(crate) fn has_branch(text: &str) -> bool {
    let is_branch = |action: &str| {
        let keyword = action.trim_start_matches(['-', ' ']).split([' ', '}']).next();
        matches!(keyword, Some("if" | "else" | "end" | "range" | "with"))
    };
    text.contains("{%") || text.split("{{").skip(1).any(is_branch)
}

fn is_only_a_branch(line: &str) -> bool {
    template_action(line.trim()).is_some_and(|action| action == line.trim() && has_branch(action))
}

/// Returns the length of the text up to and including the bracket that closes its first bracket, or
/// the whole length if none does. Brackets do not count if they are escaped, or inside quotes that
/// close on the same line.
fn bracketed(text: &str, open: u8, close: u8) -> usize {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'\\' => at += 1,
            b'\'' | b'"' => {
                let end = bytes[at..].iter().position(|&next| next == byte || next == b'\n');
                at += end.filter(|end| bytes[at + end] == byte).map_or(0, |end| end + 1);
            }
            _ => depth += i32::from(byte == open) - i32::from(byte == close),
        }
        if depth == 0 {
            return at;
        }
    }
    text.len()
}
