//! Values that `Gt` and `Lt` cannot compare.

use foghorn_sdk::{Node, Report, Rule, Subject, Timeline, is_placeholder};

use crate::comparison_operator::{OPERATORS, is_comparison};
use crate::toleration;

pub const RULE: Rule = Rule {
    id: "comparison-value",
    summary: "A Gt or Lt toleration has a value that is not a plain integer",
    manual: r#"
With `Gt` or `Lt`, the value must be a string that holds a signed 64-bit decimal integer, with no
leading zero, plus sign, fraction, unit or space. The API server rejects anything else, even with
`TaintTolerationComparisonOperators` on.

### What to do

Write the value as a plain integer in quotes.

```yaml
# Before
- {key: example.com/reliability, operator: Gt, value: "0950"}
# After
- {key: example.com/reliability, operator: Gt, value: "950"}
```

### What is matched

The rule checks the same tolerations as `tolerations/comparison-operator`. It ignores a placeholder
such as `${LEVEL}`. It also ignores a missing value in Helm values or a patch, which may set only
the operator.
"#,
    sources: &[crate::KEP, "https://github.com/kubernetes/kubernetes/pull/134665"],
    timeline: Some(|| Timeline::new().effect("the API server rejects it")),
    interests: || toleration::operator_interests(is_comparison()),
    check,
};

fn check(subject: &Subject, report: &mut Report) {
    toleration::each(subject, |toleration| {
        let operator = toleration.text("operator");
        if OPERATORS.contains(&operator)
            && !(toleration.partial && toleration.field("value").is_none())
            && let Some((fault, remedy)) = fault(toleration.field("value"))
        {
            let message = format!("{} uses {operator} with {fault}", toleration.name());
            toleration.flag(report, "value", Timeline::new(), message, remedy);
        }
    });
}

/// If a value is invalid, returns a description of the problem and a remedy.
fn fault(value: Option<Node>) -> Option<(String, String)> {
    let general = "Give a 64-bit decimal integer in quotes, such as \"950\".";
    let text = match value.map(Node::as_str) {
        None | Some(Some("")) => return Some(("no value".into(), general.into())),
        Some(None) => return Some(("a value that is not a string".into(), general.into())),
        Some(Some(text)) => text,
    };
    let remedy = match text.trim().parse::<i64>() {
        Ok(number) if number.to_string() == text => return None,
        Ok(number) => format!("Write it as \"{number}\"."),
        // `%` usually marks a placeholder, but a trailing `%` is a percentage, which is a real
        // mistake.
        Err(_) if is_placeholder(text.trim_end_matches('%')) => return None,
        Err(_) => general.into(),
    };
    Some((format!("the value \"{text:.40}\""), remedy))
}

#[cfg(test)]
mod tests {
    use foghorn_sdk::{Tree, json};

    fn is_valid(value: &str) -> bool {
        let json = json!(value).to_string();
        super::fault(Some(Tree::parse(&json).unwrap().root())).is_none()
    }

    #[test]
    fn accepts_canonical_integers_to_the_ends_of_the_range() {
        for value in ["0", "7", "-7", "9223372036854775807", "-9223372036854775808"] {
            assert!(is_valid(value), "{value}");
        }
    }

    #[test]
    fn rejects_every_other_spelling() {
        let overflow = "9223372036854775808";
        for value in ["", "-", "-0", "07", "+7", " 7", "9.5", "1e3", "0x1", "95%", "٧", overflow] {
            assert!(!is_valid(value), "{value}");
        }
    }
}
