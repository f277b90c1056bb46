//! Regular expressions, and the literal words in them that the host can use to filter subjects.

use std::cell::OnceCell;
use std::str::Chars;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

/// A regular expression that must match a whole string.
#[derive(Deserialize, Serialize)]
pub struct Pattern {
    pub text: String,
    /// Every match contains one of these lower-case words, ignoring ASCII case. None if unknown.
    pub words: Option<Vec<String>>,
    /// The regular expression. It is compiled only when a value first contains one of `words`.
    #[serde(skip)]
    whole: OnceCell<Result<Regex, regex_lite::Error>>,
}

impl Pattern {
    pub fn new(text: String) -> Result<Self, String> {
        // Compile the pattern by itself first, because `a)(b` would be valid once it is wrapped in
        // a group.
        Regex::new(&text).map_err(|error| error.to_string())?;
        let pattern = Self { whole: OnceCell::new(), words: words(&text), text };
        pattern.regex().as_ref().map_err(ToString::to_string)?;
        Ok(pattern)
    }

    pub fn matches(&self, value: &str) -> bool {
        let has_word = |words: &Vec<String>| {
            let value = value.to_ascii_lowercase();
            words.iter().any(|word| value.contains(word))
        };
        self.words.as_ref().is_none_or(has_word) && self.is_match(value)
    }

    fn regex(&self) -> &Result<Regex, regex_lite::Error> {
        self.whole.get_or_init(|| Regex::new(&format!("^(?s:{})$", self.text)))
    }

    fn is_match(&self, value: &str) -> bool {
        self.regex().as_ref().is_ok_and(|regex| regex.is_match(value))
    }
}

/// Returns the longest literal text outside groups in each alternative of a valid pattern.
fn words(pattern: &str) -> Option<Vec<String>> {
    let mut rest = pattern.strip_prefix("(?i)").unwrap_or(pattern).chars();
    let (mut words, mut best, mut run) = (Vec::new(), String::new(), String::new());
    let mut depth = 0_usize;
    loop {
        let next = rest.next();
        let mut plain = None;
        match next {
            None | Some('|' | '.' | '^' | '$') => {}
            Some('\\') => match rest.next()? {
                // These escapes are followed by digits that stand for another character.
                'x' | 'u' | 'U' => return None,
                escaped if escaped.is_alphanumeric() || "<>".contains(escaped) => {}
                escaped => plain = Some(escaped),
            },
            Some('[') => skip_class(&mut rest)?,
            // Flags can change how the rest is read.
            Some('(') if rest.as_str().starts_with('?') && !rest.as_str().starts_with("?:") => {
                return None;
            }
            Some('(') => depth += 1,
            Some(')') => depth = depth.checked_sub(1)?,
            Some(repeat @ ('*' | '+' | '?' | '{')) => {
                run.pop();
                if repeat == '{' {
                    rest.find(|&c| c == '}')?;
                }
            }
            other => plain = other,
        }
        if let Some(plain) = plain.filter(|_| depth == 0) {
            run.push(plain.to_ascii_lowercase());
            continue;
        }
        if run.len() > best.len() {
            best.clone_from(&run);
        }
        run.clear();
        if depth == 0 && matches!(next, None | Some('|')) {
            words.push(Some(std::mem::take(&mut best)).filter(|word| !word.is_empty())?);
        }
        if next.is_none() {
            return Some(words);
        }
    }
}

/// Moves past a character class. None for one that opens with `]` or holds a `[`.
fn skip_class(rest: &mut Chars) -> Option<()> {
    if rest.as_str().trim_start_matches(['^', '-']).starts_with(']') {
        return None;
    }
    loop {
        match rest.next()? {
            ']' => return Some(()),
            '[' => return None,
            '\\' => _ = rest.next(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_alternative_gives_its_longest_required_text() {
        let words = |pattern| words(pattern).map(|words| words.join(" "));
        assert_eq!(words(r"old\.example\.com/.*").as_deref(), Some("old.example.com/"));
        assert_eq!(words(r"(?i).*Legacy[0-9]+|(a|b)modes?").as_deref(), Some("legacy mode"));
        assert_eq!(words(r"v\d{1,3}-größe*").as_deref(), Some("-größ"));
        for pattern in ["", ".*", "a|", "(ab)", r"\x41", "(?x)a b", "[]ab]", "[[:alpha:]b]"] {
            assert_eq!(words(pattern), None, "{pattern}");
        }
    }

    /// Every sequence of up to `length` tokens.
    fn sequences(tokens: &[&str], length: usize) -> Vec<String> {
        let longer = |shorter: Vec<String>, _| {
            let grown = shorter.iter().flat_map(|s| tokens.iter().map(move |t| format!("{s}{t}")));
            grown.chain([String::new()]).collect()
        };
        (0..length).fold(vec![String::new()], longer)
    }

    #[test]
    fn no_match_lacks_the_words() {
        let tokens = ["a", "B", r"\]", "*", "+", "{0}", "|", "(", ")", "[", "]", "(?i)", r"\<"];
        let values = sequences(&["a", "b", "B", "]"], 3);
        let mut matches = 0;
        for text in sequences(&tokens, 4) {
            let Ok(pattern @ Pattern { words: Some(_), .. }) = Pattern::new(text) else { continue };
            for value in values.iter().filter(|value| pattern.is_match(value)) {
                assert!(pattern.matches(value), "`{}` on `{value}`", pattern.text);
                matches += 1;
            }
        }
        assert!(matches > 1000, "{matches}");
    }
}
