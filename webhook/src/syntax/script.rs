//! Reads shell scripts, systemd units and environment files. Policies split a script into commands
//! themselves, so this module only finds the files that a script writes with here-documents.

use std::collections::HashMap;
use std::ops::Range;

use super::Span;
use super::span::Key;
use super::tree::{Tree, mapping};
use crate::budget::{Budget, Limit};

pub(super) fn read(text: &str, budget: &Budget) -> Result<Tree, Limit> {
    budget.spend_bytes(text.len())?;
    let whole = (text.to_owned().into(), Span { end: text.len(), ..Span::default() });
    Ok(mapping(vec![(Key { name: "script".into(), range: 0..0 }, whole)]))
}

/// Returns whether a text starts like a shell script or a systemd unit.
pub fn is_script(text: &str) -> bool {
    let first = text.trim_start().lines().next().unwrap_or_default();
    let section = code_lines(text).map(|(_, line)| line.trim()).find(|line| !line.is_empty());
    (first.starts_with("#!/") && first.split(['/', ' ']).any(|word| word.ends_with("sh")))
        || matches!(section, Some("[Unit]" | "[Service]"))
}

/// Returns each line that is not a `#` comment, with the byte offset at which the line starts.
pub fn code_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len(), line))
    });
    lines.filter(|(_, line)| !line.trim_start().starts_with('#'))
}

/// Returns the byte range of the first occurrence of `words`. An occurrence in a comment is used
/// only if there is none in the code.
pub fn find_words(text: &str, words: &str) -> Option<Range<usize>> {
    let in_code = code_lines(text).find_map(|(start, line)| Some(start + line.find(words)?));
    in_code.or_else(|| text.find(words)).map(|start| start..start + words.len())
}

/// Returns the byte ranges of the bodies of a script's here-documents.
pub fn heredocs(text: &str, budget: &Budget) -> Result<Vec<Range<usize>>, Limit> {
    if !text.contains("<<") {
        return Ok(Vec::new());
    }
    budget.spend(memchr::memchr_iter(b'\n', text.as_bytes()).count(), text.len())?;
    // Index the lines by content, so that a closing delimiter is found with one lookup. Otherwise
    // each `<<` that is really a bit shift or a YAML merge key would search the whole text.
    let mut ends = HashMap::<_, Vec<_>>::new();
    code_lines(text).for_each(|(at, line)| ends.entry(line.trim()).or_default().push(at));
    let mut bodies = Vec::<Range<usize>>::new();
    for (at, line) in code_lines(text) {
        let Some((_, rest)) = line.split_once("<<") else { continue };
        let rest = rest.trim_start_matches(['-', '~', ' ', '\'', '"', '\\']);
        let word = rest.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).next();
        let ends = word.filter(|word| !word.is_empty()).and_then(|word| ends.get(word));
        let end = ends.and_then(|ends| ends.get(ends.partition_point(|&end| end <= at)));
        if let Some(&end) = end.filter(|_| bodies.last().is_none_or(|last| last.end <= at)) {
            bodies.push(at + line.len()..end);
        }
    }
    Ok(bodies)
}

#[cfg(test)]
mod tests {
    use super::{Budget, heredocs};

    #[test]
    fn unclosed_and_nested_heredocs_are_ignored() {
        let text = "# <<A\nx=$((1 << 2))\ncat <<-'A' | tee f\none <<B\nB\n\tA\ncat << \"B\"\r\ntwo\r\nB\r\ncat <<C\n";
        let bodies = heredocs(text, &Budget::for_size(0)).unwrap();
        let bodies: Vec<_> = bodies.into_iter().map(|body| &text[body]).collect();
        assert_eq!(bodies, ["one <<B\nB\n", "two\r\n"]);
    }
}
