//! Reports tolerations that have both the `Exists` operator and a value.

use foghorn_sdk::{Report, Rule, Subject, Test, Timeline, is_placeholder};

use crate::toleration::{self, Site};

pub const RULE: Rule = Rule {
    id: "exists-with-value",
    summary: "A toleration has both the Exists operator and a value",
    manual: r#"
`Exists` tolerates a taint whatever its value, so every release rejects a toleration that has both
`Exists` and a value.

### What to do

Use `Equal` to tolerate only that value, or remove the value to tolerate any.

```yaml
# Before
- {key: dedicated, operator: Exists, value: batch}
# After
- {key: dedicated, operator: Equal, value: batch}
```

### What is matched

An empty value is valid. The rule ignores a `tolerations` list outside a pod template.
"#,
    sources: &[crate::API],
    timeline: Some(|| Timeline::new().effect("the API server rejects it")),
    interests: || {
        let with_value = toleration::interests("/value", &Test::NoneOf(vec![String::new()]));
        let with_exists = with_value.into_iter().map(|value| value.beside("operator", ["Exists"]));
        with_exists.chain(toleration::annotation_interests()).collect()
    },
    check,
};

fn check(subject: &Subject, report: &mut Report) {
    toleration::each(subject, |toleration| {
        let value = toleration.field("value").and_then(|value| value.scalar()).unwrap_or_default();
        if toleration.site != Site::Bare
            && toleration.text("operator") == "Exists"
            && !value.is_empty()
            && !is_placeholder(value.trim_matches('*'))
        {
            let message =
                format!("{} uses Exists with the value \"{value:.40}\"", toleration.name());
            let remedy =
                "Use Equal to tolerate only that value, or remove the value to tolerate any.";
            toleration.flag(report, "value", Timeline::new(), message, remedy);
        }
    });
}
