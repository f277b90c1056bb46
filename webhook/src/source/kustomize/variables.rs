//! Flux's `postBuild` variables: <https://github.com/fluxcd/pkg/blob/main/envsubst/template.go>.

use std::collections::BTreeMap;

/// Limits on how deeply defaults can nest, and on how many bytes substitution can add to a
/// document.
const MOST_DEPTH: usize = 8;
const MOST_GROWTH: usize = 8 << 20;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Variables {
    /// The variables by name. A value is None if the variable is set but Foghorn cannot read it.
    pub values: BTreeMap<String, Option<String>>,
    /// Whether a source of variables is missing from the repository. Such a source could set any
    /// variable.
    pub has_unseen_source: bool,
}

/// Text with its variables filled in. Variables with unknown values are left as they were written.
#[derive(Default)]
pub struct Filled {
    pub text: String,
    pub has_unknown: bool,
    /// Whether a default was used for a variable that a missing source may set.
    pub has_guess: bool,
}

/// Returns the length of the expression up to its closing brace. `text` starts just after `${`.
fn expression_length(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'{' if text[..at].ends_with('$') => depth += 1,
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Applies an operation such as `:1:2` or `/a/b` to a value. Returns None for operations with
/// wildcards, which are not supported.
fn operate(value: &str, operation: &str) -> Option<String> {
    let first = value.chars().next().map_or(0, char::len_utf8);
    let split = |rest: &'_ str| {
        rest.split_once('/').map_or((rest.to_owned(), String::new()), |(a, b)| (a.into(), b.into()))
    };
    Some(match operation {
        "" => value.into(),
        "^^" => value.to_uppercase(),
        ",," => value.to_lowercase(),
        "^" => value[..first].to_uppercase() + &value[first..],
        "," => value[..first].to_lowercase() + &value[first..],
        _ if operation.contains(['*', '?', '[', '$', '\\']) => return None,
        _ if let Some(range) = operation.strip_prefix(':') => {
            let (start, length) = range.split_once(':').unzip();
            let length = length.map_or(Ok(usize::MAX), str::parse).ok()?;
            value.chars().skip(start.unwrap_or(range).parse().ok()?).take(length).collect()
        }
        _ if operation.starts_with('#') => {
            value.strip_prefix(operation.trim_start_matches('#')).unwrap_or(value).into()
        }
        _ if operation.starts_with('%') => {
            value.strip_suffix(operation.trim_start_matches('%')).unwrap_or(value).into()
        }
        _ => {
            let rest = operation.strip_prefix('/').filter(|rest| !rest.starts_with(['#', '%']))?;
            let (old, new) = split(rest.strip_prefix('/').unwrap_or(rest));
            let count = if rest.starts_with('/') { MOST_GROWTH / (new.len() + 1) } else { 1 };
            value.replacen(&old, &new, count)
        }
    })
}

impl Variables {
    pub fn fill(&self, text: &str) -> Filled {
        let mut filled = Filled::default();
        self.fill_into(text, 0, text.len() + MOST_GROWTH, &mut filled);
        filled
    }

    fn fill_into(&self, mut rest: &str, depth: usize, limit: usize, filled: &mut Filled) {
        while let Some((before, after)) = rest.split_once('$') {
            filled.text += before;
            let Some(inside) = after.strip_prefix('{') else {
                filled.text.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
                continue;
            };
            let Some(length) = expression_length(inside) else {
                rest = &rest[before.len()..];
                break;
            };
            let expression = &inside[..length];
            let is_within_limits = depth < MOST_DEPTH && filled.text.len() < limit;
            if !is_within_limits || self.expand(expression, depth, limit, filled).is_none() {
                filled.text.extend(["${", expression, "}"]);
                filled.has_unknown = true;
            }
            rest = &inside[length + 1..];
        }
        filled.text += rest;
    }

    fn expand(
        &self,
        expression: &str,
        depth: usize,
        limit: usize,
        filled: &mut Filled,
    ) -> Option<()> {
        let end = expression.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (name, operation) = expression.split_at(end.unwrap_or(expression.len()));
        let is_unseen = self.has_unseen_source && !self.values.contains_key(name);
        let value = self
            .values
            .get(name)
            .map_or(Some(""), Option::as_deref)
            .filter(|_| !name.is_empty())?;
        match [":=", ":-", ":?", ":+", "="].iter().find_map(|mark| operation.strip_prefix(mark)) {
            Some(default) if value.is_empty() => {
                filled.has_guess |= is_unseen;
                self.fill_into(default, depth + 1, limit, filled)
            }
            Some(_) => filled.text += value,
            None => filled.text += &operate(value, operation).filter(|_| !is_unseen)?,
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::Variables;

    #[test]
    fn variables_are_filled_in_as_flux_does_and_unknown_ones_stay() {
        let values = [("a".into(), Some("x.y.z".into())), ("secret".into(), None)].into();
        let variables = Variables { values, has_unseen_source: false };
        for (text, filled) in [
            ("${a} $a $${a} $$ ${b}.", "x.y.z $a ${a} $ ."),
            ("${b:=1} ${b:-${a}} ${a:=1} ${b=2}", "1 x.y.z x.y.z 2"),
            ("${a^^} ${a^} ${a:2} ${a:2:1} ${a#x.} ${a%.z}", "X.Y.Z X.y.z y.z y y.z x.y"),
            ("${a/./-} ${a//./-} é${", "x-y.z x-y-z é${"),
        ] {
            let outcome = variables.fill(text);
            assert_eq!((&*outcome.text, outcome.has_unknown), (filled, false));
        }
        let outcome = variables.fill("${secret:=1} ${a%.*}");
        assert_eq!((&*outcome.text, outcome.has_unknown), ("${secret:=1} ${a%.*}", true));

        let outcome = Variables { has_unseen_source: true, ..variables }.fill("${b} ${c:=1}");
        assert_eq!(
            (&*outcome.text, outcome.has_unknown, outcome.has_guess),
            ("${b} 1", true, true)
        );
    }
}
