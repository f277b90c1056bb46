//! Reports webhooks and admission policies that stop matching a resource after an upgrade.

use foghorn_sdk::{Interest, Report, Rule, Subject, SubjectKind};

use crate::coverage;

/// The `admission-rule` rule, with its manual and its check.
pub const RULE: Rule = Rule {
    id: "admission-rule",
    summary: "A webhook or admission policy matches a resource only in removed versions",
    manual: r"
A webhook configuration, an admission policy or a policy binding selects a built-in resource only in
API versions that a release removes. From that release on, the rule matches nothing, even with
`matchPolicy: Equivalent`. Requests then pass unchecked, and no error appears anywhere.

### What to do

Make sure that the webhook or the policy's expressions understand the new version, and then add that
version to the rule. Foghorn cannot check the first step, so `--fix` does not change the rule.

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

### What is matched

All the rules of one object count together, so an old version is not reported if a current version
is listed too. The finding is at most a warning, because another object may cover the current
version.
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
        let message = format!("the rules match {resource} only up to {}", loss.api.api_version);
        report.flag(loss.rule, message, remedy).timeline(loss.timeline(effect)).likely();
    }
}
