//! Parses words as pflag, the components' flag parser, does.

use crate::Flag;
use crate::shell::Word;
use crate::variables::is_unresolved;

/// The flags that take no separate value, in any component, sorted. From the `--help` of 1.17,
/// 1.20, 1.23, 1.25, 1.30 and 1.34.
const BOOLEANS: &str = include_str!("booleans.txt");

/// The parsed arguments of a component.
#[derive(Default)]
pub(crate) struct Arguments<'a> {
    pub(crate) flags: Vec<Flag<'a>>,
    /// Whether there is a variable or a template that could expand to more flags.
    pub(crate) open: bool,
    /// Whether there is a word that is neither a flag nor a value. No component accepts such a
    /// word.
    pub(crate) stray: bool,
}

/// Normalises a flag's name as the components do. Returns `None` if the text cannot be a flag's
/// name.
pub(crate) fn normalise(name: &str) -> Option<String> {
    let name = name.trim_start_matches('-');
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    (!name.is_empty() && name.bytes().all(plain)).then(|| name.replace('_', "-"))
}

/// Reads `name=value` or `name`, with or without dashes.
pub(crate) fn single<'a>(word: &Word<'a>) -> Option<Flag<'a>> {
    let (name, value) = match word.text.split_once('=') {
        Some((name, value)) => (name, Some(value.to_owned())),
        None => (word.text.as_str(), None),
    };
    let name = normalise(name)?;
    Some(Flag {
        name,
        value,
        node: word.node,
        excerpt: word.excerpt.clone(),
        certain: word.certain,
    })
}

/// Like [`single`], for k3s and RKE2. There `name-=value` and `name+=value` add to the
/// distribution's default value.
pub(crate) fn k3s<'a>(word: &Word<'a>) -> Option<Flag<'a>> {
    let (name, rest) = word.text.split_at(word.text.find('=').unwrap_or(word.text.len()));
    single(&word.with(&format!("{}{rest}", name.trim_end_matches(['-', '+']))))
}

pub(crate) fn parse<'a>(words: &[Word<'a>]) -> Arguments<'a> {
    let mut arguments = Arguments::default();
    let mut words = words.iter().peekable();
    while let Some(word) = words.next() {
        if word.text == "--" {
            break;
        } else if word.text == "-v" {
            words.next_if(|next| is_value(&next.text));
        } else if let Some(mut flag) = word.text.starts_with("--").then(|| single(word)).flatten() {
            let takes = |next: &&Word| is_value(&next.text) && !is_boolean(&flag.name);
            if let Some(next) = flag.value.is_none().then(|| words.next_if(takes)).flatten() {
                flag.value = Some(next.text.clone());
                flag.certain &= next.certain;
            }
            arguments.flags.push(flag);
        } else if is_unresolved(&word.text) {
            arguments.open = true;
        } else if !word.text.is_empty() && !word.text.starts_with('-') {
            arguments.stray = true;
        }
    }
    arguments
}

fn is_boolean(name: &str) -> bool {
    static SORTED: std::sync::LazyLock<Vec<&str>> =
        std::sync::LazyLock::new(|| BOOLEANS.lines().collect());
    SORTED.binary_search(&name).is_ok()
}

/// Whether a word can be the value of the flag before it. `true` and `false` cannot: that flag is a
/// boolean, even if it is missing from the list.
fn is_value(word: &str) -> bool {
    let flag =
        word.strip_prefix('-').is_some_and(|rest| !rest.starts_with(|c: char| c.is_numeric()));
    !flag && !matches!(word, "true" | "false")
}

#[cfg(test)]
mod tests {
    #[test]
    fn booleans_are_sorted_for_the_search() {
        assert!(super::BOOLEANS.lines().is_sorted());
        assert!(super::is_boolean("fail-cgroupv1") && !super::is_boolean("proxy-mode"));
    }
}
