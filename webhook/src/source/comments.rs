//! Blanks out the comments of a file in a language that Foghorn has no parser for.

/// The opening and closing delimiters of block comments.
const BLOCKS: [(&str, &str); 4] = [("/*", "*/"), ("<#", "#>"), ("<!--", "-->"), ("=begin", "=end")];

/// The delimiters of Python's triple-quoted strings. Such a string counts as a comment only if it
/// is a statement by itself, like a docstring.
const DOCSTRINGS: [&str; 2] = ["\"\"\"", "'''"];

/// Returns the markers that start a line comment in files with this extension.
fn line_marks(extension: &str) -> &'static [&'static str] {
    match extension {
        // In these languages, `//` is an operator and not a comment.
        "nix" | "py" | "star" | "k" => &["#"],
        "cue" => &["//"],
        "lua" | "dhall" | "hs" | "sql" => &["--"],
        "clj" | "el" | "scm" => &[";"],
        "bat" | "cmd" => &["REM ", "rem ", "::"],
        _ => &["#", "//"],
    }
}

/// Returns the lines of a text, with every character of a comment replaced by a space.
pub fn code_lines<'t>(text: &'t str, extension: &'t str) -> impl Iterator<Item = String> + 't {
    let mut lexer = Lexer { extension, open: None, follows_operator: false };
    text.lines().map(move |line| lexer.code(line))
}

struct Lexer<'t> {
    extension: &'t str,
    /// Inside a block comment or a triple-quoted string: the delimiter that will end it, and
    /// whether it counts as a comment.
    open: Option<(&'static str, bool)>,
    /// Whether the last line of code left an expression unfinished.
    follows_operator: bool,
}

impl Lexer<'_> {
    fn code(&mut self, line: &str) -> String {
        let (mut code, mut rest, mut quote) = (String::with_capacity(line.len()), line, None);
        while let Some(letter) = rest.chars().next() {
            let mut length = letter.len_utf8();
            let mut is_comment = false;
            if let Some((end, in_comment)) = self.open {
                let found = rest.find(end);
                (length, is_comment) = (found.map_or(rest.len(), |at| at + end.len()), in_comment);
                self.open = self.open.filter(|_| found.is_none());
            } else if letter == '\\' {
                length += rest[1..].chars().next().map_or(0, char::len_utf8);
            } else if quote.is_some() {
                quote = quote.filter(|open| *open != letter);
            } else if let Some(mark) = self.long_string(rest) {
                is_comment =
                    code.trim_matches([' ', '\t', 'r']).is_empty() && !self.follows_operator;
                (length, self.open) = (mark.len(), Some((mark, is_comment)));
            } else if "\"'".contains(letter) {
                quote = Some(letter);
            } else if code.chars().next_back().is_none_or(|last| " \t;,{".contains(last)) {
                let opens = |(start, _): &(&str, &str)| rest.starts_with(start);
                if line_marks(self.extension).iter().any(|mark| rest.starts_with(mark)) {
                    (length, is_comment) = (rest.len(), true);
                } else if let Some((start, end)) = BLOCKS.into_iter().find(opens) {
                    (length, is_comment, self.open) = (start.len(), true, Some((end, true)));
                }
            }
            let (taken, tail) = rest.split_at(length);
            code.extend(taken.chars().map(|letter| if is_comment { ' ' } else { letter }));
            rest = tail;
        }
        if !code.trim().is_empty() {
            self.follows_operator = code.trim_end().ends_with(['(', '[', '=', ',', '\\', '+']);
        }
        code
    }

    fn long_string(&self, text: &str) -> Option<&'static str> {
        DOCSTRINGS.into_iter().find(|mark| self.extension == "py" && text.starts_with(mark))
    }
}

#[cfg(test)]
mod tests {
    fn words(text: &str, extension: &str) -> String {
        let code = Vec::from_iter(super::code_lines(text, extension)).join(" ");
        Vec::from_iter(code.split_whitespace()).join(" ")
    }

    #[test]
    fn removes_comments_but_not_their_marks_in_strings_or_paths() {
        assert_eq!(
            words("a // b\n/* é\nd */ e \"f // \\\" g\" h/*", "go"),
            r#"a e "f // \" g" h/*"#
        );
        assert_eq!(words("a // b # c\n\\", "nix"), "a // b \\");
        assert_eq!(words("<# a\nb #> c", "ps1"), "c");
    }

    #[test]
    fn a_docstring_is_a_comment_and_an_assigned_string_is_not() {
        let text = "def f():\n  '''a\n  b'''\n  c = '''\nd\n'''\n  e";
        assert_eq!(words(text, "py"), "def f(): c = ''' d ''' e");
    }
}
