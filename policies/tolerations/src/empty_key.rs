//! Reports tolerations that have no key and do not use `Exists`.

use foghorn_sdk::{Interest, Report, Rule, Subject, Test, Timeline};

use crate::toleration::{self, FIELDS, Site};

pub const RULE: Rule = Rule {
    id: "empty-key",
    summary: "A toleration has no key and an operator other than Exists",
    manual: r#"
A toleration without a key matches every taint, which every release allows only with `Exists`. The
operator defaults to `Equal`, so a toleration that names only an effect is rejected too.

### What to do

Name the taint's key, or use `Exists` to tolerate every taint.

```yaml
# Before
- {effect: NoSchedule}
# After
- {operator: Exists, effect: NoSchedule}
```

### What is matched

The rule ignores a `tolerations` list outside a pod template, and in Helm values or a patch with no
kind.
"#,
    sources: &[crate::API],
    timeline: Some(|| Timeline::new().effect("the API server rejects it")),
    interests,
    check,
};

fn interests() -> Vec<Interest> {
    [
        toleration::interests("/key", &Test::OneOf(vec![String::new()])),
        toleration::interests("", &Test::LacksKey("key".into())),
        toleration::annotation_interests(),
    ]
    .concat()
}

fn check(subject: &Subject, report: &mut Report) {
    toleration::each(subject, |toleration| {
        let is_blank = |name| toleration.field(name).is_none_or(|field| field.as_str() == Some(""));
        // A field that tolerations do not have, such as `$patch` or `(key)`, shows that this is a
        // patch or a pattern and not a whole toleration.
        let is_plain = toleration
            .item
            .children()
            .filter_map(|field| field.key())
            .all(|key| FIELDS.iter().any(|known| known.eq_ignore_ascii_case(key)));
        if toleration.site != Site::Bare
            && !toleration.partial
            && is_blank("key")
            && (is_blank("operator")
                || ["Equal", "Gt", "Lt"].contains(&toleration.text("operator")))
            && is_plain
        {
            let message = "a toleration has no key and does not use Exists".into();
            let remedy =
                "Name the taint's key, or use Exists with no value to tolerate every taint.";
            toleration.flag(report, "operator", Timeline::new(), message, remedy);
        }
    });
}
