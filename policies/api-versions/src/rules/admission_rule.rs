//! A webhook or an admission policy that stops seeing a resource.

use foghorn_sdk::{Interest, Report, Rule, Subject, SubjectKind};

use crate::coverage;

/// The rule.
pub const RULE: Rule = Rule {
    id: "admission-rule",
    summary: "A webhook or admission policy matches a resource only in removed versions",
    manual: r"
Matches webhook configurations, admission policies and their bindings whose rules select a built-in
resource only in versions that a release removes. From then on the rule matches nothing, even with
`matchPolicy: Equivalent`, and requests pass unchecked with no error anywhere.

All the rules of one object count together, so an old version listed beside a current one is left
alone. Another object may cover the current version, so this is at most a warning. There is no fix,
as the webhook or the expressions must understand the new version first.

```yaml
# Before
rules:
  - {apiGroups: [batch], apiVersions: [v1beta1], resources: [cronjobs], operations: [CREATE]}
```

```yaml
# After
rules:
  - {apiGroups: [batch], apiVersions: [v1], resources: [cronjobs], operations: [CREATE]}
```
",
    sources: &[super::MIGRATION_GUIDE],
    timeline: None,
    interests: || {
        RULES.map(|path| Interest::object().kinds([format!("{GROUP}/*")]).at(path)).into()
    },
    check,
};

const GROUP: &str = "admissionregistration.k8s.io";
const RULES: [&str; 3] = [
    "/webhooks/*/rules/*",
    "/spec/matchConstraints/resourceRules/*",
    "/spec/matchResources/resourceRules/*",
];

fn check(subject: &Subject, report: &mut Report) {
    if subject.subject_kind() != SubjectKind::Object || subject.identity().group() != GROUP {
        return;
    }
    for loss in coverage::losses(RULES.iter().flat_map(|path| subject.select(path)).collect()) {
        let resource = loss.api.resource();
        let (remedy, effect) = match loss.successor() {
            Some(best) => {
                (format!("Match {} too.", best.api_version), "requests silently bypass the rule")
            }
            None => (format!("Take {resource} out of the rule."), "the rule matches nothing"),
        };
        let message =
            format!("the rules match {resource} in nothing newer than {}", loss.api.api_version);
        report.flag(loss.rule, message, remedy).timeline(loss.timeline(effect)).likely();
    }
}
