//! Lines of the files that Foghorn cannot interpret, such as a program in Go or a kickstart file.
//!
//! The host searches such files for the words in a rule's [`interest`], and passes each line that
//! has one as an object of the kind `foghorn.dev/SourceLine`. It leaves out comments, tests and
//! vendored code. This module tells a line that sets a value from one that only mentions it.

use foghorn_sdk::{Interest, Node, Release, Report, Subject};

use crate::name::Name;
use crate::scripts::Line;

const KIND: &str = "foghorn.dev/SourceLine";

/// Words in the names of functions and fields that compare, search or take away.
const READERS: &str = "contains contain includes include has match matches notmatch like equal \
    equals eq ne startswith endswith starts ends index find search grep expect assert case remove \
    delete trim";

/// Words in the names of functions and fields whose text is for people.
const MESSAGES: &str = "log logger logging klog print println printf eprintln puts error \
    errorf warn warning warningf info infof debug debugf fatal fatalf panic raise throw exception \
    message msg description help usage example doc hint";

/// A text with two of these words is a sentence.
const COMMON_WORDS: &str = "the to is are you your please with use using must should or and not be \
    when this for that by try add set on a an of it";

/// Words between a name and its `=` that only give a type.
const TYPES: &[&str] = &["string", "String", "str", "bool", "boolean"];

/// Returns a rule filter for the lines that contain one of these words, in any case.
pub fn interest(words: impl IntoIterator<Item = impl Into<String>>) -> Interest {
    Interest::object().kinds([KIND]).at("/script").contains(words)
}

/// Like [`interest`], but only in files that mention Kubernetes. Use it for words that other
/// software uses too.
pub fn interest_near_kubernetes(words: impl IntoIterator<Item = impl Into<String>>) -> Interest {
    interest(words).beside("mentionsKubernetes", ["true"])
}

/// A line of a file that Foghorn cannot interpret.
#[derive(Clone, Copy, Debug)]
pub struct SourceLine<'a> {
    /// The value that holds its text.
    pub node: Node<'a>,
    /// Its text, without comments.
    pub text: &'a str,
    root: Node<'a>,
}

/// A value that a line gives to a name.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    /// A variable, field, function or flag, such as `cfg.ProxyMode` or `--proxy-mode`.
    pub name: &'a str,
    /// A literal without its quotes, or a constant such as `corev1.TolerationOpGt`.
    pub value: &'a str,
}

/// A word of a line.
struct Token<'a> {
    /// The punctuation between the previous word and this word.
    gap: &'a str,
    word: &'a str,
    /// The number of the string literal that it is in.
    literal: Option<usize>,
}

impl<'a> SourceLine<'a> {
    /// The line that a subject stands for, if it is of that kind.
    pub fn of(subject: &'a Subject<'_>) -> Option<Self> {
        let node = subject.at("/script").filter(|_| subject.is_one_of(&[KIND]))?;
        Some(Self { node, text: node.as_str()?, root: subject.root() })
    }

    /// Whether the file is in a programming language.
    pub fn is_program(self) -> bool {
        self.root.text("form") == Some("program")
    }

    /// Whether the file is plain text, and so may be somebody's notes.
    pub fn may_be_prose(self) -> bool {
        self.root.text("form") == Some("text")
    }

    /// Whether the file or its path mentions Kubernetes.
    pub fn mentions_kubernetes(self) -> bool {
        self.root.get("mentionsKubernetes").is_some_and(Node::is_true)
    }

    /// The line and the lines above it, in lower case.
    pub fn context(self) -> String {
        format!("{}\n{}", self.root.text("before").unwrap_or_default(), self.text).to_lowercase()
    }

    /// Returns the values that the line sets. It leaves out values in comparisons, messages and
    /// search patterns, and the definition of a constant that is named after its value.
    pub fn settings(self) -> Vec<Setting<'a>> {
        let tokens = tokens(self.text);
        let applied = self.applied_parts();
        let is_applied = |word: &str| {
            let has_word = |part: &&str| part.as_bytes().as_ptr_range().contains(&word.as_ptr());
            applied.iter().any(has_word)
        };
        // Stop at the first function that only reads or prints, because the rest of the line is its
        // arguments.
        let read_until = tokens.windows(2).position(|pair| only_mentions(&pair[0], &pair[1]));
        let read_until = read_until.unwrap_or(tokens.len());
        let sentences = sentences(&tokens);
        let settings = (1..read_until).filter_map(|at| {
            let (name, value) = (name_of(&tokens, at)?, tokens[at].word);
            let is_set = is_applied(value)
                && !sentences.contains(&tokens[at].literal)
                && !is_replaced(&tokens, at)
                && !is_condition(&tokens[..=at])
                && !is_definition(&tokens[..=at]);
            // A value may end a sed script, as in `s/old/NAME=VALUE/g`.
            let value = value.strip_suffix("/g").unwrap_or(value).trim_end_matches(['.', '/']);
            is_set.then_some(Setting { name, value })
        });
        settings.collect()
    }

    /// Returns the parts of the line that may set something. It leaves out the search patterns of
    /// shell commands such as `sed` and `grep`, even inside a string.
    fn applied_parts(self) -> Vec<&'a str> {
        let editors = ["sed ", "awk ", "grep ", "--remove", "--delete"];
        let Some(first) = editors.iter().filter_map(|word| self.text.find(word)).min() else {
            return vec![self.text];
        };
        let (start, command) = self.text.split_at(first);
        let parts = crate::applied::in_line(Line { node: self.node, text: command });
        [start].into_iter().chain(parts).collect()
    }

    /// Lists the line as not judged. `setting` says what it seems to do, as in "selects cgroup v1".
    pub fn report(self, report: &Report, id: &str, setting: &str, since: Option<Release>) {
        let reason = format!("a line in a file that Foghorn cannot interpret {setting}");
        let remedy = "Check what the file produces, or audit the cluster. If the line does not \
                      affect this cluster, accept it with an exception.";
        report.not_judged(id, &reason, remedy, since);
    }
}

impl Setting<'_> {
    /// Whether its name ends with one of these phrases, such as `proxy-mode`, in any convention.
    pub fn is_named(self, phrases: &[&str]) -> bool {
        Name::of_keys([self.name]).words().ends_with(phrases)
    }

    /// Whether its value is this word, or a constant such as `ProxyModeIPVS` that ends with it.
    pub fn chooses(self, word: &str) -> bool {
        let is_constant = !self.value.contains(['-', '/']);
        is_constant && Name::of_keys([self.value]).words().ends_with(&[word])
    }
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || "-_./@*".contains(letter);
    let (mut tokens, mut rest) = (Vec::new(), text);
    let (mut quote, mut literals) = (None, 0);
    while let Some(start) = rest.find(is_in_word) {
        // The letter of an escape such as `\n` is no part of the next word.
        let is_escape = rest[..start].ends_with(['\\', '`'])
            && rest[start..].starts_with(['n', 't'])
            && quote.is_some();
        let (gap, tail) = rest.split_at(start + usize::from(is_escape));
        let (word, tail) = tail.split_at(tail.find(|c| !is_in_word(c)).unwrap_or(tail.len()));
        let mut is_escaped = false;
        for letter in gap.chars() {
            match quote {
                _ if is_escaped => {}
                None if "\"'`".contains(letter) => (quote, literals) = (Some(letter), literals + 1),
                Some(open) if open == letter => quote = None,
                _ => {}
            }
            is_escaped = letter == '\\' && !is_escaped;
        }
        tokens.push(Token { gap, word, literal: quote.map(|_| literals) });
        rest = tail;
    }
    tokens
}

fn has_any_word(token: &Token, words: &str) -> bool {
    // Look only at the last part of a dotted name, so that `logger.info` has the word "info" but
    // `clusterInfo.mode` does not.
    let name = Name::of_keys(token.word.rsplit('.').next());
    token.literal.is_none()
        && !token.word.starts_with("--")
        && words.split(' ').any(|word| name.words().has(&[word]))
}

/// Whether a word names a function or a field that only reads or shows the text after it.
fn only_mentions(token: &Token, next: &Token) -> bool {
    // Kernel arguments such as `debug` and `panic=1` are followed by a bare word.
    let takes_text = !["=", " "].contains(&next.gap);
    ["Write-Host", "Write-Output", "Select-String", "assert"].contains(&token.word)
        || (takes_text && (has_any_word(token, READERS) || has_any_word(token, MESSAGES)))
}

/// Returns the numbers of the string literals that read as sentences. `None` stands for the text
/// outside any literal.
fn sentences(tokens: &[Token]) -> Vec<Option<usize>> {
    let is_common = |token: &&Token| {
        !token.gap.ends_with(['=', '$'])
            && COMMON_WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(token.word))
    };
    let common = Vec::from_iter(tokens.iter().filter(is_common).map(|token| token.literal));
    common.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect()
}

/// Returns the name that the word at this position is assigned to.
fn name_of<'a>(tokens: &[Token<'a>], mut at: usize) -> Option<&'a str> {
    let operator = |at: usize| {
        tokens[at].gap.trim_matches([' ', '\t', '"', '\'', '`', '\\', '[', ']', '$', '&', '{'])
    };
    let assigns = |at| ["=", ":", "=>", ":=", "+=", "?="].contains(&operator(at));
    // Step over a conversion, as in `Mode: pulumi.String("ipvs")` or Nix's `= lib.mkForce false`.
    let is_wrapped = |at: usize| {
        let previous = tokens[at - 1].word;
        let is_call = operator(at) == "(" && !previous.starts_with('.');
        (is_call && (assigns(at - 1) || operator(at - 1) == "("))
            || ["mkForce", "mkDefault"].iter().any(|function| previous.ends_with(function))
    };
    if at > 1 && is_wrapped(at) {
        at -= 1;
    }
    let name = tokens[at - 1].word;
    let is_quoted_pair = tokens[at - 1].literal.is_some() && operator(at) == ",";
    let is_flag = name.starts_with("--") && (operator(at).is_empty() || is_quoted_pair);
    let is_entry = is_quoted_pair && (name.contains(['-', '_']) || is_map_entry(tokens));
    if !(assigns(at) || operator(at) == "(" || is_flag || is_entry) {
        return None;
    }
    // The name is further left in `mode: string = "ipvs"` and `{name: "mode", value: "ipvs"}`.
    match at.checked_sub(2) {
        Some(earlier) if TYPES.contains(&name) || name.eq_ignore_ascii_case("value") => {
            Some(tokens[earlier].word)
        }
        _ => Some(name),
    }
}

/// Whether the line is a call such as `args.put("proxy-mode", "ipvs")`.
fn is_map_entry(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| has_any_word(token, "put set setenv"))
}

/// Whether a word is in the first string of a call such as `replace(OLD, NEW)`.
fn is_replaced(tokens: &[Token], at: usize) -> bool {
    let Some(literal) = tokens[at].literal else { return false };
    let earlier = tokens[..at].iter().rev().skip_while(|token| token.literal == Some(literal));
    let mut code = earlier.take_while(|token| token.literal.is_none());
    let first = tokens.iter().find(|token| token.literal == Some(literal));
    // A pattern with no word in it, as in `replace("$", NEW)`, leaves its quotes in the gap.
    first.is_some_and(|token| token.gap.matches(['"', '\'']).count() == 1)
        && code.any(|token| has_any_word(token, "replace sub gsub"))
}

/// Whether these words are all in a condition that has not ended yet.
fn is_condition(tokens: &[Token]) -> bool {
    let ends_it = |token: &Token| {
        token.word == "then" || [") ", "{ "].iter().any(|end| token.gap.contains(end))
    };
    let start = tokens.iter().rposition(|token| {
        token.literal.is_none() && ["if", "elif", "elsif", "unless", "while"].contains(&token.word)
    });
    start.is_some_and(|start| !tokens[start + 1..].iter().any(ends_it))
}

/// Whether these words define a constant such as `ProxyModeIPVS ProxyMode = "ipvs"`.
fn is_definition(tokens: &[Token]) -> bool {
    let letters = |text: &str| text.replace(['_', '-'], "").to_ascii_lowercase();
    let Some((value, names)) = tokens.split_last() else { return false };
    let is_name = |token: &Token| token.literal.is_none() && !token.gap.contains(['=', '(']);
    value.literal.is_some()
        && names.iter().all(is_name)
        && names.iter().any(|name| letters(name.word).contains(&letters(value.word)))
}

#[cfg(test)]
mod tests {
    use foghorn_sdk::{Tree, json};

    use super::SourceLine;

    fn sets_ipvs(text: &str) -> bool {
        let json = json!(text).to_string();
        let tree = Tree::parse(&json).unwrap();
        let line = SourceLine { node: tree.root(), text, root: tree.root() };
        let mut settings = line.settings().into_iter();
        settings.any(|setting| setting.is_named(&["mode"]) && setting.chooses("ipvs"))
    }

    #[test]
    fn reads_assignments_in_many_languages() {
        for line in [
            r#"ProxyMode: "ipvs","#,
            r#"clusterInfo.Mode = "ipvs""#,
            "debug panic=1 mode=ipvs",
            r#"ipvsArgs = "--proxy-mode=ipvs""#,
            "cfg.Mode = config.ProxyModeIPVS",
            r#"Mode: pulumi.String("ipvs"),"#,
            r#"mode = lib.mkForce "ipvs";"#,
            r#".proxyMode("ipvs")"#,
            r#"args["proxy-mode"] = "ipvs""#,
            r#"args.put("proxy-mode", "ipvs");"#,
            r#"["--log-level=2", "--proxy-mode", "ipvs"]"#,
            "proxy_mode => 'ipvs',",
            "param proxyMode string = 'ipvs'",
            r#"{Name: "proxy-mode", Value: "ipvs"},"#,
            r#"if (large) args.push("--kube-proxy-arg=proxy-mode=ipvs")"#,
            r#"text.replace('mode: ""', 'mode: ipvs')"#,
            r#"run("sed -i 's/mode: .*/mode: ipvs/' é")"#,
        ] {
            assert!(sets_ipvs(line), "{line}");
        }
    }

    #[test]
    fn ignores_comparisons_messages_patterns_and_definitions() {
        for line in [
            r#"if mode == "ipvs" {"#,
            r#"if "proxy-mode=ipvs" in args:"#,
            r#"found := strings.Contains(arg, "proxy-mode=ipvs")"#,
            r#"log.Info("found mode: ipvs")"#,
            r#""start it with --proxy-mode=ipvs to balance the load","#,
            r#"ProxyModeIPVS ProxyMode = "ipvs""#,
            r#"const IPVSProxyMode = "ipvs""#,
            "text.replace('mode: ipvs', 'mode: nftables')",
            r#"run("sed -i 's/mode: ipvs/mode: nftables/' é")"#,
            "\\",
        ] {
            assert!(!sets_ipvs(line), "{line}");
        }
    }
}
