//! Reports roles that lack a permission which a newer release also checks.

use foghorn_sdk::{Interest, Node, Report, Rule, Subject, Timeline};

use crate::origin;

pub const RULE: Rule = Rule {
    id: "role-rights",
    summary: "A role lacks an extra permission that the release requires",
    manual: r#"
Some releases check an extra permission for a request that a role used to allow.

| From | It grants | It also needs | Level |
|---|---|---|---|
| 1.35 | `get` on `pods/exec`, `pods/attach` or `pods/portforward`, which was enough over WebSocket | `create` | A note, since the role may be meant only to read |
| 1.36 | `update` or `patch` on `resourceclaims/status` | `resourceclaims/binding` to allocate, or `resourceclaims/driver` to report devices | Likely, since another role may grant it |

### What to do

Grant the extra permission, if the role's subjects need it.

```yaml
# before
rules: [{apiGroups: [""], resources: [pods/exec], verbs: [get]}]
```

```yaml
# after
rules: [{apiGroups: [""], resources: [pods/exec], verbs: [get, create]}]
```

### What is matched

The rule matches a Role or ClusterRole that names one of these subresources. It ignores a wildcard
over all resources, and the `system:` roles, which the API server keeps up to date.
"#,
    sources: &[
        "https://github.com/kubernetes/kubernetes/pull/134577",
        "https://github.com/kubernetes/kubernetes/pull/134947",
    ],
    timeline: None,
    interests,
    check,
};

const STREAMS: [&str; 3] = ["pods/exec", "pods/attach", "pods/portforward"];
const DRA: &str = "resource.k8s.io";
const CLAIM_STATUS: &str = "resourceclaims/status";
const WRITES: [&str; 2] = ["update", "patch"];
const DRIVER_WRITES: [&str; 4] = [
    "associated-node:update",
    "associated-node:patch",
    "arbitrary-node:update",
    "arbitrary-node:patch",
];

fn streams() -> Timeline {
    Timeline::new().changed("1.35").saying("a WebSocket client with only get is refused")
}

fn claim_status() -> Timeline {
    Timeline::new()
        .removed("1.36")
        .effect_only("from {release} the API server refuses changes to allocations and devices")
}

fn interests() -> Vec<Interest> {
    let places = origin::interests("role", "/rules/*/resources/*").into_iter();
    let both = |place: Interest| {
        [
            place.clone().one_of(STREAMS).during(streams()),
            place.one_of([CLAIM_STATUS]).during(claim_status()),
        ]
    };
    places.flat_map(both).collect()
}

/// Whether an RBAC rule's list under `key`, such as `verbs`, has one of these names or `*`.
fn lists(rule: Node, key: &str, names: &[&str]) -> bool {
    rule.items(key).filter_map(Node::as_str).any(|name| name == "*" || names.contains(&name))
}

/// The entries of `resources` in the rules that allow one of these verbs in a group.
fn resources<'a>(role: Node<'a>, group: &str, verbs: &[&str]) -> Vec<Node<'a>> {
    let fits = |rule: &Node| lists(*rule, "apiGroups", &[group]) && lists(*rule, "verbs", verbs);
    role.items("rules").filter(fits).flat_map(|rule| rule.items("resources")).collect()
}

/// Returns the `resources` entry that names this subresource, in a rule that grants one of these
/// verbs.
fn named<'a>(role: Node<'a>, group: &str, subresource: &str, verbs: &[&str]) -> Option<Node<'a>> {
    resources(role, group, verbs).into_iter().find(|entry| entry.as_str() == Some(subresource))
}

/// Whether a role grants one of these verbs on a subresource, by its name or by a wildcard.
fn grants(role: Node, group: &str, subresource: &str, verbs: &[&str]) -> bool {
    resources(role, group, verbs).into_iter().filter_map(Node::as_str).any(|entry| {
        let ends_so = |ending: &str| ending.starts_with('/') && subresource.ends_with(ending);
        entry == subresource || entry == "*" || entry.strip_prefix('*').is_some_and(ends_so)
    })
}

fn check(subject: &Subject, report: &mut Report) {
    if subject.identity().name.starts_with("system:") {
        return;
    }
    for role in origin::occurrences(subject, "role") {
        for stream in STREAMS.into_iter().filter(|stream| !grants(role, "", stream, &["create"])) {
            if let Some(entry) = named(role, "", stream, &["get"]) {
                let remedy = "Grant create too, if the role's subjects are meant to connect.";
                let message = format!("the role grants get on {stream}, but not create");
                report.flag(entry, message, remedy).timeline(streams());
            }
        }
        if let Some(entry) = named(role, DRA, CLAIM_STATUS, &WRITES)
            && !grants(role, DRA, "resourceclaims/binding", &WRITES)
            && !grants(role, DRA, "resourceclaims/driver", &DRIVER_WRITES)
        {
            let message = "the role can write resourceclaims/status, but not resourceclaims/binding or /driver";
            let remedy = "Grant a scheduler update and patch on resourceclaims/binding. Grant a driver \
                associated-node:update or arbitrary-node:update, and the same for patch, on resourceclaims/driver.";
            report.flag(entry, message, remedy).timeline(claim_status()).likely();
        }
    }
}
