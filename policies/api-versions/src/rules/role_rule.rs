//! Reports roles that grant a resource only in an API group that loses it.

use foghorn_sdk::{Interest, Report, Rule, Subject, SubjectKind};

use crate::catalog::APIS;
use crate::coverage;

/// The `role-rule` rule, with its manual and its check.
pub const RULE: Rule = Rule {
    id: "role-rule",
    summary: "A role grants a resource only in a group that no longer has it",
    manual: r"
A Role or ClusterRole grants a built-in resource only in a group from which a release removes it.
Examples are `ingresses` in `extensions` but not in `networking.k8s.io`, and `podsecuritypolicies`
in any group. The API server still accepts the role, but a client that moves to the new group is
forbidden.

### What to do

Grant the resource in its new group. If the resource is gone altogether, remove it from the role.
`--fix` does not do this, because it would widen a grant.

```yaml
# Before
rules:
  - {apiGroups: [extensions], resources: [ingresses], verbs: [get, list]}
```

```yaml
# After
rules:
  - {apiGroups: [networking.k8s.io], resources: [ingresses], verbs: [get, list]}
```

### What is matched

All the rules of one role count together, so `extensions` is not reported if the current group is
listed too. The rule ignores aggregated roles and the roles that the API server maintains. The
finding is at most a warning, because another role may grant the new group.
",
    sources: &[super::MIGRATION_GUIDE],
    timeline: None,
    interests,
    check,
};

const GROUP: &str = "rbac.authorization.k8s.io";
const KINDS: [&str; 2] = ["Role", "ClusterRole"];

/// Matches roles that name a group or a kind which has been removed entirely. No other grant can
/// stop working.
fn interests() -> Vec<Interest> {
    let roles = Interest::object().kinds(KINDS.map(|kind| format!("{GROUP}/{kind}")));
    let (dead, live): (Vec<_>, Vec<_>) = APIS.all().partition(|api| api.is_dead());
    let (mut groups, mut resources) = (Vec::new(), Vec::new());
    for api in dead {
        if !live.iter().any(|other| other.group() == api.group()) {
            groups.push(api.group());
        }
        if !live.iter().any(|other| other.kind == api.kind) {
            resources.push(api.resource());
        }
    }
    vec![
        roles.clone().at("/rules/*/apiGroups/*").one_of(groups),
        roles.at("/rules/*/resources/*").contains(resources),
    ]
}

fn check(subject: &Subject, report: &mut Report) {
    let is_role = subject.subject_kind() == SubjectKind::Object
        && KINDS.iter().any(|kind| subject.is(GROUP, kind));
    let is_maintained = ["/aggregationRule", "/metadata/labels/kubernetes.io~1bootstrapping"]
        .iter()
        .any(|path| subject.at(path).is_some());
    if !is_role || is_maintained {
        return;
    }
    for loss in coverage::losses(subject.select("/rules/*")) {
        let (resource, group) = (loss.api.resource(), loss.api.group());
        let remedy = match loss.successor() {
            Some(best) => format!("Grant {resource} in `{}`.", best.group()),
            None => format!("{} Then take {resource} out of the role.", loss.api.advice())
                .trim_start()
                .into(),
        };
        let message = format!("the role grants {resource} in the API group `{group}`");
        report
            .flag(loss.rule, message, remedy)
            .timeline(loss.timeline("the grant has no effect"))
            .likely();
    }
}
