//! Version constraints as Helm reads them, which is the grammar of Masterminds/semver.

use crate::Version;

/// A version constraint. It is a list of alternatives, each with comparisons that must all hold.
pub struct Constraint(Vec<Vec<Comparison>>);

/// The comparison operators. Longer operators come first, so that `>` is not matched inside `>=`.
const OPERATORS: [&str; 12] = [">=", "=>", "<=", "=<", "!=", "~>", ">", "<", "=", "~", "^", ""];

struct Comparison {
    operator: &'static str,
    version: Version,
    /// How many numbers come before the first wildcard.
    given: usize,
}

impl Constraint {
    /// Reads a constraint such as `>=1.2.0 <2` or `~1.4 || 2.x`.
    pub fn parse(text: &str) -> Option<Self> {
        text.split("||").map(comparisons).collect::<Option<_>>().map(Self)
    }

    /// Whether a version satisfies the constraint. A prerelease does so only if the constraint
    /// names a prerelease.
    pub fn matches(&self, version: &Version) -> bool {
        self.0.iter().any(|comparisons| {
            (!version.is_prerelease()
                || comparisons.iter().any(|bound| bound.version.is_prerelease()))
                && comparisons.iter().all(|bound| bound.holds(version))
        })
    }

    /// Whether some patch of the Kubernetes release with this minor satisfies it.
    pub fn allows(&self, minor: u16) -> bool {
        // Only a few patches need testing, because the answer can change only at a patch that a
        // comparison names.
        let named = self.0.iter().flatten().map(|bound| bound.version.numbers[2]);
        let mut patches = named.flat_map(|patch| [patch, patch.saturating_add(1)]).chain([0]);
        patches.any(|patch| self.matches(&Version::release([1, minor.into(), patch])))
    }
}

fn comparisons(text: &str) -> Option<Vec<Comparison>> {
    let mut parsed: Vec<Comparison> = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let operator = if let Some(end) = rest.strip_prefix("- ") {
            parsed.last_mut().filter(|start| start.operator.is_empty())?.operator = ">=";
            rest = end;
            "<="
        } else {
            let operator = OPERATORS.into_iter().find(|operator| rest.starts_with(operator))?;
            rest = &rest[operator.len()..];
            operator
        };
        rest = rest.trim_start();
        let is_separator = |c: char| c == ',' || c.is_whitespace();
        let (version, after) = rest.split_at(rest.find(is_separator).unwrap_or(rest.len()));
        let (version, given) = Version::parse_partial(version)?;
        parsed.push(Comparison { operator, version, given });
        rest = after.trim_start_matches(is_separator);
    }
    (!parsed.is_empty()).then_some(parsed)
}

impl Comparison {
    fn holds(&self, version: &Version) -> bool {
        let (order, numbers) = (version.cmp(&self.version), self.version.numbers);
        let by_first = |count: usize| version.numbers[..count].cmp(&numbers[..count]);
        // With a wildcard, some operators look only at the numbers before it.
        let loosely = if self.given == 3 { order } else { by_first(self.given) };
        match self.operator {
            ">=" | "=>" => order.is_ge(),
            "<" => order.is_lt(),
            ">" if self.given == 0 => order.is_gt(),
            ">" => loosely.is_gt(),
            "<=" | "=<" => loosely.is_le(),
            "!=" => loosely.is_ne() || (self.version.is_prerelease() && order.is_ne()),
            "~" | "~>" => {
                order.is_ge() && (numbers == [0; 3] || by_first(self.given.min(2)).is_eq())
            }
            "^" => {
                // The `^` operator keeps the numbers fixed up to and including the first that is
                // not 0.
                let zeros = numbers.iter().take_while(|number| **number == 0).count();
                order.is_ge() && by_first(self.given.min(zeros + 1)).is_eq()
            }
            _ => loosely.is_eq(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Constraint, Version};

    #[test]
    fn the_newest_match_is_the_version_that_helm_picks() {
        let versions = "0.0.3 0.0.4 0.2.1 0.3.0 1.2.0 v1.2.9 1.10.0+up2 2.0.0-rc.2 2.0.0-rc.10";
        for (text, newest) in [
            ("*", Some("1.10.0+up2")),
            ("1.2", Some("v1.2.9")),
            ("^1.2.0", Some("1.10.0+up2")),
            ("^0.2.0", Some("0.2.1")),
            ("^0.0.3", Some("0.0.3")),
            ("~0.2", Some("0.2.1")),
            (">=1.0.0-0", Some("2.0.0-rc.10")),
            (">=1.0.0 <1.2.5 || 0.x", Some("1.2.0")),
            ("2.x", None),
        ] {
            let constraint = Constraint::parse(text).unwrap();
            let versions = versions.split(' ').map(|name| (Version::parse(name).unwrap(), name));
            let found = versions.filter(|(version, _)| constraint.matches(version)).max();
            assert_eq!(found.map(|(_, name)| name), newest, "{text}");
        }
    }

    #[test]
    fn allows_the_releases_with_a_patch_that_satisfies_it() {
        for (text, allowed) in [
            (">= 1.29.0 <= 1.30", &[29, 30][..]),
            (">=1.29.0-0,<1.31.0-0", &[29, 30]),
            ("<= 1.29.0-0", &[28]),
            ("<=1.29.0", &[28, 29]),
            ("> 1.30", &[31, 32]),
            ("> 1.30.4", &[30, 31, 32]),
            (">= v1.31-0", &[31, 32]),
            ("1.29 - 1.30.2", &[29, 30]),
            ("1.29.x || ~1.31.4", &[29, 31]),
            ("^1.31.0-0", &[31, 32]),
            ("1.30.2", &[30]),
            ("!=1.30.x !=1.31.0", &[28, 29, 31, 32]),
            (">1.30.2 <1.30.3", &[]),
            ("1.x", &[28, 29, 30, 31, 32]),
            ("*", &[28, 29, 30, 31, 32]),
        ] {
            let constraint = Constraint::parse(text).unwrap();
            let found: Vec<_> = (28..=32).filter(|minor| constraint.allows(*minor)).collect();
            assert_eq!(found, allowed, "{text}");
        }
    }

    #[test]
    fn other_text_is_no_constraint() {
        for text in ["", "new", ">=", ">= 1.2 ||", "1.2.3.4", "- 1.2", ">= 1.20 and < 1.30", "é"] {
            assert!(Constraint::parse(text).is_none(), "{text}");
        }
    }
}
