//! Reads `signs.tsv`. A sign is a piece of text that comes right before a runtime's version, such
//! as `jdk` in `jdk8u292`, or the variable name `NODE_VERSION`.

use foghorn_sdk::{Row, Table};

use super::{Fault, Found, Runtime, Version, list};

const SIGNS: Table = Table::new(include_str!("../../data/signs.tsv"));

/// A lower major version after the word `node` most likely belongs to another product, such as
/// `calico/node`.
const OLDEST_LIKELY_NODE: u32 = 6;

/// Text that comes right before a runtime's version, such as the `jdk` in `jdk8u292`. Each sign is
/// a row of `signs.tsv`.
#[derive(Clone, Copy)]
pub struct Sign {
    row: Row,
    pub runtime: Runtime,
}

impl Sign {
    /// Returns the texts to look for in a `place`, such as `tag` or `env`, each with its sign.
    pub fn all(place: &str) -> impl Iterator<Item = (&'static str, Self)> {
        let signs = SIGNS
            .find(place)
            .filter_map(|row| Some(Self { row, runtime: Runtime::named(row.get("runtime"))? }));
        signs.flat_map(|sign| list(sign.row.get("texts")).map(move |text| (text, sign)))
    }

    /// The text that must be nearby for the sign to count.
    pub fn companion(self) -> Option<&'static str> {
        list(self.row.get("with")).next()
    }

    /// The final builds of an image that is no longer updated.
    pub fn last_builds(self) -> impl Iterator<Item = Version> {
        list(self.row.get("last")).filter_map(move |text| self.runtime.version(text))
    }

    /// Reads the version at the start of a text. `context` is surrounding text, which may show that
    /// a Java is OpenJ9 or IBM's and not HotSpot.
    pub fn read(self, text: &str, context: &str) -> Option<Found> {
        if !text.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let read = |runtime: Runtime| Some(Found { runtime, version: runtime.version(text)? });
        let is_shown = |(word, _): &(&str, Self)| self.runtime.is_java() && context.contains(word);
        match Self::all("variant").filter(is_shown).last() {
            // Semeru is installed in the same folder as IBM Java, but uses OpenJDK's version
            // numbers.
            Some((_, sign)) => read(sign.runtime).or_else(|| read(Runtime::named("OpenJ9 Java")?)),
            None => read(self.runtime),
        }
    }

    /// Like [`read`](Self::read), but also looks later in the word for a more precise form of the
    /// same major version. Examples are `11-jdk=11.0.15` and Zulu's `8.96-8.0.504`.
    pub fn read_word(self, text: &str, context: &str) -> Option<Found> {
        let word = text.split([' ', '\t', '\n', '/']).next()?;
        let first = self.read(word, context);
        let major =
            first.as_ref().map_or(Version::parse(word)?.major(), |found| found.version.major());
        if first.as_ref().is_some_and(|found| found.version.numbers() != [major]) {
            return first;
        }
        let mut later = word.split(['-', '=', '_']).take(8).filter_map(|p| self.read(p, context));
        later.find(|found| matches!(found.version.numbers(), [n, _, ..] if *n == major)).or(first)
    }

    /// Returns the prefixes of the versions that lack the fix, for a rule's filter to search for.
    pub fn old_starts(self, fault: Fault) -> Vec<String> {
        let fixes = Vec::from_iter(self.runtime.fixes(fault).map(|(_, fix)| fix));
        let Some(newest) = fixes.last() else { return Vec::new() };
        let is_java = self.runtime.is_java();
        let old_spellings = ["1.6", "1.7", "1.8", "8u"].into_iter().filter(|_| is_java);
        let mut starts = Vec::from_iter(old_spellings.map(String::from));
        for major in (if is_java { 6 } else { 0 })..=newest.major() {
            match fixes.iter().find(|fix| fix.major() == major).map(Version::numbers) {
                Some([_] | [_, 0]) => {}
                Some([_, minor @ ..10]) => {
                    starts.extend((0..*minor).map(|m| format!("{major}.{m}")))
                }
                Some(_) => starts.push(format!("{major}.")),
                // Add no prefix, because a bare `2` would also match every current Node.js.
                None if (2..4).contains(&major) && newest.major() >= 20 => {}
                None => starts.push(major.to_string()),
            }
        }
        starts.extend(self.last_builds().map(|last| last.major().to_string()));
        starts
    }
}

impl Found {
    /// False for a version that is more likely that of another product called `node`.
    pub fn is_plausible(&self) -> bool {
        self.runtime.name() != "Node.js" || self.version.major() >= OLDEST_LIKELY_NODE
    }
}

/// Returns the text after each occurrence of `word`. An occurrence is skipped if a letter, a digit
/// or one of `joiners` comes right before it.
pub fn after<'t>(text: &'t str, word: &str, joiners: &[char]) -> Vec<&'t str> {
    let joins = |c: char| c.is_ascii_alphanumeric() || joiners.contains(&c);
    let uses = text.match_indices(word).filter(|(start, _)| !text[..*start].ends_with(joins));
    uses.map(|(start, _)| &text[start + word.len()..]).take(16).collect()
}

/// Returns the runtime that an environment variable shows. `is_set` checks whether another
/// variable, given as `NAME=VALUE`, is set too.
pub fn in_variable(
    (name, value): (&str, &str),
    context: &str,
    is_set: impl Fn(&str) -> bool,
) -> Option<Found> {
    if name == JAVA_HOME {
        let in_path = |(word, sign): (&str, Sign)| {
            after(value, word, &[]).into_iter().find_map(|rest| sign.read_word(rest, context))
        };
        return Sign::all("package").find_map(in_path);
    }
    let (_, sign) = Sign::all("env")
        .find(|(text, sign)| *text == name && sign.companion().is_none_or(&is_set))?;
    let version = ["jdk-", "jdk", "v"].iter().find_map(|prefix| value.strip_prefix(prefix));
    sign.read(version.unwrap_or(value), context).filter(Found::is_plausible)
}

pub const JAVA_HOME: &str = "JAVA_HOME";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sign_names_a_runtime() {
        assert_eq!(SIGNS.verify(), Ok(()));
        for row in SIGNS.rows() {
            assert!(Runtime::named(row.get("runtime")).is_some(), "{}", row.get("texts"));
        }
    }
}
