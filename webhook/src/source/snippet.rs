//! Builds the excerpt of a source line that a report shows: the offending value, with its key or
//! flag.
//!
//! Anything else on the line could be a credential, so it is replaced with `...`.

use std::ops::Range;

use super::location::Snippet;
use crate::text::{same_width_printable, shortened, without_credentials};

/// The maximum number of bytes that are shown of a value, and that are searched for its key.
const LONGEST: usize = 200;
const CUT: &str = "...";

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '\\')
}

/// Returns the offset of the `key: `, `KEY="` or `--flag ` that `before` ends with.
fn start_of_key(before: &str, value: &str) -> Option<usize> {
    let bare = before.trim_end_matches(is_quote).trim_end_matches(' ');
    let assigned = bare.strip_suffix([':', '=']).map(|key| key.trim_end_matches(' '));
    let key = assigned.unwrap_or(bare).trim_end_matches(is_quote);
    let rest = key.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-./".contains(c));
    let is_flag = key[rest.len()..].starts_with("--") && !value.starts_with('-');
    // In a quoted string, the key may follow an escaped line break, `\n`.
    if rest.ends_with('\\') && key[rest.len()..].starts_with('n') {
        return assigned.map(|_| rest.len() + 1);
    }
    let opening = rest.trim_end_matches(is_quote);
    let starts_word = opening.is_empty() || opening.ends_with([' ', '\t', '{', ',', '[', '(']);
    let is_key = rest.len() < key.len() && (assigned.is_some() || is_flag);
    (is_key && starts_word).then_some(opening.len())
}

/// The value and key that a finding is about.
#[derive(Clone, Copy, Default)]
pub struct Offender<'a> {
    /// The words that the policy pointed at. If it gave none, this is the scalar at the finding's
    /// path.
    pub value: Option<&'a str>,
    /// The last key of the finding's path.
    pub key: Option<&'a str>,
    pub message: &'a str,
}

impl Offender<'_> {
    /// Returns the part of the text at a finding's location that is safe to show.
    ///
    /// That text may contain more than the offending value, as a whole command does. If a flag or
    /// annotation is reported for its name, its value is left out, because the value could be a
    /// credential.
    fn part_of<'w>(&self, written: &'w str) -> &'w str {
        let spelt = written.trim_matches(is_quote);
        let is_named = |text: &str| self.message.contains(text.trim_matches(is_quote));
        let key_offends = self.key.is_some_and(|key| {
            is_named(&format!("--{key}")) || (key.contains(['-', '.', '/']) && is_named(key))
        });
        if self.key == Some(spelt) {
            return written;
        } else if self.value.map(|value| value.trim_matches(is_quote)) != Some(spelt) {
            return "";
        }
        match written.split_once(['=', ' ', '{']) {
            _ if is_named(written) => written,
            Some((_, rest)) if is_named(rest) => written,
            _ if key_offends => "",
            // This handles a flag that passes on another flag, such as
            // `--kube-proxy-arg=proxy-mode=ipvs`.
            Some((_, rest))
                if rest.split_once('=').is_some_and(|(flag, value)| {
                    flag.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
                        && !value.trim_matches('=').is_empty()
                        && is_named(value)
                }) =>
            {
                written
            }
            Some((name, _)) => &written[..=name.len()],
            None => written,
        }
    }
}

/// Returns the excerpt for the bytes in `range`, which start on `line`. Returns None if nothing is
/// safe to show.
pub fn of(
    text: &str,
    line: Range<usize>,
    range: Range<usize>,
    offender: Offender,
) -> Option<Snippet> {
    let (start, end) = (range.start.min(line.end), range.end.min(line.end));
    let from = text.floor_char_boundary(start.saturating_sub(LONGEST).max(line.start));
    let (before, written, after) =
        (text.get(from..start)?, text.get(start..end)?, text.get(end..line.end)?);
    let value = offender.part_of(written);
    let key = start_of_key(before, written).filter(|&at| at > 0 || from == line.start);
    let (indent, key) = before.split_at(key.unwrap_or(before.len()));
    if written.is_empty() || (value.is_empty() && key.is_empty()) {
        return None;
    }
    let is_indent = from == line.start && indent.chars().all(|c| " \t-\"'".contains(c));
    let mut shown =
        same_width_printable(&format!("{}{key}", if is_indent { indent } else { "... " }));
    let (value_start, is_whole) = (shown.len(), value.len() == written.len());
    shown += &same_width_printable(&shortened(&without_credentials(value), LONGEST));
    shown += if is_whole { "" } else { CUT };
    let highlight = value_start..shown.len();
    match after.len() <= 4 && after.chars().all(|c| " \t:,\"'".contains(c)) {
        true => shown += after.trim_end(),
        false if is_whole => shown.extend([" ", CUT]),
        false => {}
    }
    Some(Snippet { text: shown, highlight })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_value_and_its_own_key_are_shown() {
        for (marked, value, expected) in [
            ("    - mode: «ipvs»", "ipvs", Some("    - mode: ipvs")),
            ("mode: «ipvs» # hush", "ipvs", Some("mode: ipvs ...")),
            (
                r#"{"a":"hush","mode":«"ipvs"»,"b":"hush"}"#,
                "ipvs",
                Some(r#"... "mode":"ipvs" ..."#),
            ),
            (r#"a: "b: hush\nmode: «ipvs»\nc: hush""#, "ipvs", Some("... mode: ipvs ...")),
            ("TOKEN=hush run --mode «ipvs» -p hush", "ipvs", Some("... --mode ipvs ...")),
            ("run --token hush «--old»", "--old", Some("... --old")),
            ("TOKEN=hush:«ipvs»", "ipvs", Some("... ipvs")),
            ("userData: «aHVzaA==»", "ipvs", Some("userData: ...")),
            ("url = «\"a://b:hush@c\"»", "a://b:hush@c", Some("url = \"a://c\"")),
            ("- «run --token=hush»", "--old", None),
            ("- «--old=hush»", "--old=hush", Some("- --old=...")),
            ("- «--mode=ipvs»", "--mode=ipvs", Some("- --mode=ipvs")),
            ("- «--arg=mode=ipvs»", "--arg=mode=ipvs", Some("- --arg=mode=ipvs")),
            ("- «--arg=old=hush»", "--arg=old=hush", Some("- --arg=...")),
            ("old: «hush»", "hush", Some("old: ...")),
        ] {
            let (text, start) = (marked.replace(['«', '»'], ""), marked.find('«').unwrap());
            let range = start..marked.find('»').unwrap() - '«'.len_utf8();
            let key = text.starts_with("old:").then_some("old");
            let offender = super::Offender { value: Some(value), key, message: "ipvs and --old" };
            let snippet = super::of(&text, 0..text.len(), range, offender);
            assert_eq!(snippet.map(|snippet| snippet.text).as_deref(), expected, "{marked}");
        }
    }
}
