//! Helpers for escaping, shortening and formatting text that comes from users or policies.

use std::borrow::Cow;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};

/// Returns whether a character could move the cursor, break a line or reorder the displayed text.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Returns the text on one line, escaping the control characters that a terminal, log or HTTP
/// header would interpret.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unprintable(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// Like [`printable`], but keeps the line breaks.
pub fn printable_lines(text: &str) -> String {
    // `fold` has no early exit, unlike `all`, so the compiler can vectorise this check.
    if text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b'\n' | b' '..=b'~')) {
        return text.strip_suffix('\n').unwrap_or(text).into();
    }
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// A writer that replaces unprintable characters in JSON with `\u` escapes, which does not change
/// the JSON's meaning. Each write must consist of whole UTF-8 characters.
pub struct PrintableJson<'w>(pub &'w mut dyn Write);

impl Write for PrintableJson<'_> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        if json.iter().all(|&byte| byte < 0x7f) {
            return self.0.write(json);
        }
        for c in String::from_utf8_lossy(json).chars() {
            match c {
                '\u{7f}'.. if is_unprintable(c) => write!(self.0, "\\u{:04x}", u32::from(c))?,
                _ => write!(self.0, "{c}")?,
            }
        }
        Ok(json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Replaces each tab or unprintable character with exactly one printable character, so that column
/// positions stay the same.
pub fn same_width_printable(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c == '\t' {
                ' '
            } else if is_unprintable(c) {
                '\u{fffd}'
            } else {
                c
            }
        })
        .collect()
}

/// Returns at most `limit` bytes of the text, ending in `...` if it was cut.
pub fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return Cow::Borrowed(text);
    }
    Cow::Owned(format!("{}...", &text[..text.floor_char_boundary(limit.saturating_sub(3))]))
}

/// Removes the user name and password from every URL in the text.
pub fn without_credentials(text: &str) -> Cow<'_, str> {
    if !text.contains('@') {
        return Cow::Borrowed(text);
    }
    let mut pieces = text.split("://");
    let mut shown = pieces.next().unwrap_or_default().to_owned();
    for after_scheme in pieces {
        let url = after_scheme.split(char::is_whitespace).next().unwrap_or_default();
        let authority = url.split('/').next().unwrap_or_default();
        // A password may contain an unescaped slash, so the `@` may come after the first slash.
        // Search that far only if the part before the slash looks like `user:password`, because an
        // `@` in a real path marks a digest or a version.
        let is_port = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b']');
        let is_cut_password = !authority.contains('@')
            && authority.rsplit_once(':').is_some_and(|(_, after)| !is_port(after));
        let login = if is_cut_password { url } else { authority };
        shown.extend(["://", &after_scheme[login.rfind('@').map_or(0, |at| at + 1)..]]);
    }
    Cow::Owned(shown)
}

/// Returns "; did you mean `x`?" for the candidate most similar to `word`, or an empty string if
/// none is similar enough.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| {
            (strsim::normalized_damerau_levenshtein(&word, &candidate.to_lowercase()), candidate)
        })
        .filter(|(likeness, _)| *likeness >= 0.5)
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)))
        .map_or_else(String::new, |(_, candidate)| format!("; did you mean `{candidate}`?"))
}

/// Returns a count with its noun, such as "1 error" or "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns a count with a Kubernetes kind, such as "1 StatefulSet", "3 NetworkPolicies" or "2
/// Ingresses".
pub fn counted_kind(count: usize, kind: &str) -> String {
    format!("{count} {}", if count == 1 { kind.into() } else { plural(kind) })
}

/// Returns the plural of a kind, following the rules that Kubernetes uses for its resource names.
pub fn plural(kind: &str) -> String {
    let lower_case = kind.to_lowercase();
    match kind.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if lower_case == "endpoints" || lower_case.ends_with("parameters") => kind.into(),
        None if kind.ends_with('s') => format!("{kind}es"),
        None => format!("{kind}s"),
    }
}

/// Returns the SHA-256 of some bytes, in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    ring::digest::digest(&ring::digest::SHA256, bytes)
        .as_ref()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// Quotes the text so that a shell reads it as a single argument.
pub fn shell_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Joins the words into a shell command, quoting only those that need it.
pub fn shell_command(words: &[String]) -> String {
    let is_plain = |word: &str| {
        !word.is_empty()
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:=,".contains(&byte))
    };
    let words =
        words.iter().map(|word| if is_plain(word) { word.clone() } else { shell_quoted(word) });
    Vec::from_iter(words).join(" ")
}

/// Returns the byte offsets at which a text mentions exactly this version. `1.35.4` and `v1.35` do
/// not count as mentions of `1.35`.
fn version_mentions<'t>(text: &'t str, version: &'t str) -> impl Iterator<Item = usize> + 't {
    text.match_indices(version).map(|(start, _)| start).filter(move |&start| {
        let (before, after) = (&text[..start], &text[start + version.len()..]);
        let continues = after.strip_prefix('.').unwrap_or(after).starts_with(char::is_alphanumeric);
        !continues && (before.is_empty() || before.ends_with([' ', '(']))
    })
}

/// Returns whether a text mentions exactly this version, such as `1.35`.
pub fn names_version(text: &str, version: &str) -> bool {
    version_mentions(text, version).next().is_some()
}

/// Replaces mentions of `release` with "that release", for use in a line that has already given the
/// number. It replaces only mentions that follow a preposition, because the number must stay in
/// "Kubernetes 1.35" or "kubeadm 1.35".
pub fn referring_back(text: &str, release: &str) -> String {
    let (mut rewritten, mut copied) = (String::new(), 0);
    for start in version_mentions(text, release) {
        let previous = text[..start].split_whitespace().next_back().unwrap_or_default();
        if ["in", "since", "from", "before", "to", "with", "on"].contains(&previous) {
            rewritten.extend([&text[copied..start], "that release"]);
            copied = start + release.len();
        }
    }
    rewritten + &text[copied..]
}

/// Returns whether a text is an http or https URL that is safe to put in HTML or Markdown without
/// escaping.
pub fn is_web_link(text: &str) -> bool {
    (text.starts_with("https://") || text.starts_with("http://"))
        && text.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>\"'`\\".contains(&byte))
}

/// The characters that must be percent-encoded in a URL: everything except letters, digits and
/// `-._~`.
pub const URL_RESERVED: AsciiSet =
    NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Joins the first `most` items with `separator`, and adds "and N more" if any were left out.
pub fn listed(
    items: impl ExactSizeIterator<Item = String>,
    most: usize,
    separator: &str,
) -> String {
    let more = items.len().saturating_sub(most);
    let named = Vec::from_iter(items.take(most)).join(separator);
    if more > 0 { format!("{named}{separator}and {more} more") } else { named }
}

#[cfg(test)]
mod tests {
    use super::{names_version, referring_back, without_credentials};

    #[test]
    fn replaces_a_repeated_release_only_after_a_preposition() {
        let text = "deprecated since 1.3, removed in 1.35: use kubeadm 1.3, or go to 1.3.4";
        assert_eq!(
            referring_back(text, "1.3"),
            "deprecated since that release, removed in 1.35: use kubeadm 1.3, or go to 1.3.4"
        );
        assert!(names_version("removed in 1.35.", "1.35"));
        assert!(!names_version("fixed in 1.35.4, and in v1.35 and 11.35", "1.35"));
    }

    #[test]
    fn urls_lose_their_user_and_password_and_nothing_else() {
        for (text, shown) in [
            (
                "at https://me:p@ss@a.test/x and ssh://git@b.test",
                "at https://a.test/x and ssh://b.test",
            ),
            ("https://me:sl/ash@a.test:8443/x", "https://a.test:8443/x"),
            ("oci://me:pw@a.test/x@sha256:1", "oci://a.test/x@sha256:1"),
            ("oci://a.test:5000/x@sha256:1", "oci://a.test:5000/x@sha256:1"),
            ("https://[::1]/x@v1 by me@a.test", "https://[::1]/x@v1 by me@a.test"),
        ] {
            assert_eq!(without_credentials(text), shown);
        }
    }
}
