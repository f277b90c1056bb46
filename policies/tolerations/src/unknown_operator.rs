//! Operators that no release has.

use foghorn_sdk::{Fix, Report, Rule, Subject, Test, Timeline, is_placeholder, nearest};

use crate::comparison_operator;
use crate::toleration::{self, Site};

pub const RULE: Rule = Rule {
    id: "unknown-operator",
    summary: "A toleration uses an operator that no release has",
    manual: r#"
A toleration's operator is `Equal` (the default), `Exists`, `Gt` or `Lt`, and case matters. The API
server rejects any other operator, including the `In`, `NotIn` and `DoesNotExist` of label
selectors.

### What to do

Use one of the four operators. `--fix` corrects the case of an operator, and changes `Equals` to
`Equal`.

```yaml
# Before
- {key: dedicated, operator: Equals, value: batch}
# After
- {key: dedicated, operator: Equal, value: batch}
```

### What is matched

The rule checks the same tolerations as `tolerations/comparison-operator`. It ignores a template
placeholder.
"#,
    sources: &[crate::API],
    timeline: Some(|| Timeline::new().provisional().effect("the API server rejects it")),
    interests: || {
        toleration::operator_interests(Test::NoneOf(
            KNOWN.into_iter().chain([""]).map(String::from).collect(),
        ))
    },
    check,
};

const KNOWN: [&str; 4] = ["Equal", "Exists", "Gt", "Lt"];

fn check(subject: &Subject, report: &mut Report) {
    toleration::each(subject, |toleration| {
        let Some(field) = toleration.field("operator") else { return };
        let Some(operator) = field.scalar() else { return };
        if operator.is_empty() || KNOWN.contains(&&*operator) || is_placeholder(&operator) {
            return;
        }
        let message = format!("{} uses the operator \"{operator:.40}\"", toleration.name());
        let timeline = Timeline::new().provisional();
        let mut remedy = remedy(&operator);
        if comparison_operator::OPERATORS.iter().any(|gated| remedy.contains(gated)) {
            remedy +=
                " Gt and Lt need 1.35 and the feature gate TaintTolerationComparisonOperators.";
        }
        let finding = toleration.flag(report, "operator", timeline, message, remedy);
        if toleration.annotation.is_none()
            && toleration.site != Site::Bare
            && let Some(meant) = same_word(&operator)
            // Offer the fix only if the result is valid. Otherwise a person must decide what was
            // meant.
            && if meant == "Exists" { toleration.text("value").is_empty() } else { !toleration.text("key").is_empty() }
        {
            let fix = Fix::new().set(field.pointer(), meant);
            let gated = comparison_operator::OPERATORS.contains(&meant);
            finding.fix(if gated { fix.needs(comparison_operator::timeline()) } else { fix });
        }
    });
}

/// Returns the real operator that this is clearly a misspelling of.
fn same_word(operator: &str) -> Option<&'static str> {
    let operator = if operator.eq_ignore_ascii_case("Equals") { "Equal" } else { operator };
    KNOWN.into_iter().find(|known| known.eq_ignore_ascii_case(operator))
}

fn remedy(operator: &str) -> String {
    let meant = match operator.to_ascii_lowercase().as_str() {
        "in" => return "Use Equal, in one toleration for each value.".into(),
        "notin" | "notequal" | "notequals" | "!=" | "doesnotexist" | "notexists" => {
            return "A toleration cannot exclude: list the taints to tolerate with Equal or Exists.".into();
        }
        "gte" | "ge" | ">=" => return "Use Gt with a value one lower, or Equal.".into(),
        "lte" | "le" | "<=" => return "Use Lt with a value one higher, or Equal.".into(),
        "eq" | "=" | "==" => Some("Equal"),
        "greaterthan" | ">" => Some("Gt"),
        "lessthan" | "<" => Some("Lt"),
        _ => nearest(operator, KNOWN),
    };
    format!("Use {}.", meant.unwrap_or("Equal or Exists"))
}

#[cfg(test)]
mod tests {
    use super::remedy;

    #[test]
    fn suggests_the_nearest_operator() {
        assert_eq!(remedy("exists"), "Use Exists.");
        assert_eq!(remedy("Exsits"), "Use Exists.");
        assert_eq!(remedy("Equals"), "Use Equal.");
        assert_eq!(remedy("GreaterThan"), "Use Gt.");
        assert_eq!(remedy("Between"), "Use Equal or Exists.");
    }

    #[test]
    fn never_suggests_the_opposite_of_a_negation() {
        assert!(remedy("NotEqual").contains("cannot exclude"));
    }
}
