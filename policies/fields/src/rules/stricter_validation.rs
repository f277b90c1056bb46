//! Values that the API server once accepted, and now rejects.

use foghorn_sdk::{Interest, Node, Report, Rule, Subject, Timeline, is_placeholder};

use crate::facts::MAX_REPEATS;
use crate::origin;

pub const RULE: Rule = Rule {
    id: "stricter-validation",
    summary: "A value that older releases accept is rejected",
    manual: r#"
Some releases tighten the API server's validation, and reject values that used to be accepted.

| From | The API server rejects |
|---|---|
| 1.31 | A CustomResourceDefinition's `caBundle` that holds no certificate, such as the placeholder `Cg==`. It does not serve a new definition, and rejects an update that replaces a valid bundle |
| 1.33 | A StatefulSet whose `serviceName` is not a DNS label |
| 1.34 | `volumeDevices` in a pod with `hostUsers: false` |
| 1.34 | A Windows pod's own `resources` |
| 1.36 | The resize policy `RestartContainer` on an init container that is not a sidecar |

### What to do

Correct the value as the finding's remedy says.

```yaml
# before
serviceName: db.internal
```

```yaml
# after
serviceName: db-internal
```

### What is matched

A stored object may keep most of these values, so a finding is only likely in an object that an API
server has already accepted. It is also only likely in a custom resource, and for `caBundle`, which
an injector may fill in. `fields/ip-address` checks IP addresses.
"#,
    sources: &[
        "https://github.com/kubernetes/kubernetes/pull/124061",
        "https://github.com/kubernetes/kubernetes/pull/130233",
        "https://github.com/kubernetes/kubernetes/pull/132868",
        "https://github.com/kubernetes/kubernetes/pull/133046",
        "https://github.com/kubernetes/kubernetes/pull/137458",
    ],
    timeline: None,
    interests: || {
        let of_check = |check: &Check| {
            let (narrow, timeline) = (check.narrow, check.timeline());
            let places = origin::interests(check.scope, check.path).into_iter();
            places.map(move |place| narrow(place).during(timeline.clone()))
        };
        CHECKS.iter().flat_map(of_check).collect()
    },
    check,
};

/// One validation that a release added.
struct Check {
    since: &'static str,
    scope: &'static str,
    path: &'static str,
    narrow: fn(Interest) -> Interest,
    /// Decides whether the API server rejects a value. Its arguments are the value at `scope` and
    /// the value at `path`.
    is_rejected: fn(Node, Node) -> bool,
    certain: bool,
    effect: &'static str,
    message: &'static str,
    remedy: &'static str,
}

const IN_NEW_OBJECTS: &str = "the API server rejects it in a new object";
/// A PEM certificate takes more base64 characters than this.
const SHORTEST_BUNDLE: usize = 100;

const CHECKS: [Check; 5] = [
    Check {
        since: "1.31",
        scope: "apiextensions.k8s.io/CustomResourceDefinition",
        path: "/spec/conversion/webhook/clientConfig/caBundle",
        narrow: |interest| interest,
        is_rejected: |_, bundle| literal(bundle).is_some_and(|text| text.len() < SHORTEST_BUNDLE),
        certain: false,
        effect: "the API server does not serve the definition, or rejects the update",
        message: "the conversion webhook's caBundle holds no certificate",
        remedy: "Leave caBundle out until there is a certificate to put in it.",
    },
    Check {
        since: "1.33",
        scope: "apps/StatefulSet",
        path: "/spec/serviceName",
        narrow: |interest| interest,
        is_rejected: |_, name| literal(name).is_some_and(|name| !is_dns_label(name)),
        certain: true,
        effect: IN_NEW_OBJECTS,
        message: "the StatefulSet's serviceName is not a DNS label",
        remedy: "Use at most 63 lower-case letters, digits and hyphens.",
    },
    Check {
        since: "1.34",
        scope: "pod",
        path: "/spec/*/*/volumeDevices/0",
        narrow: |interest| interest,
        is_rejected: |pod, _| pod.at("/spec/hostUsers").and_then(Node::as_bool) == Some(false),
        certain: true,
        effect: IN_NEW_OBJECTS,
        message: "the pod has volumeDevices and hostUsers: false",
        remedy: "Mount the volume as a file system, or remove hostUsers.",
    },
    Check {
        since: "1.34",
        scope: "template",
        path: "/spec/resources",
        narrow: |interest| interest,
        is_rejected: |pod, _| pod.text("/spec/os/name") == Some("windows"),
        certain: true,
        effect: "the API server rejects it",
        message: "the Windows pod sets pod-level resources",
        remedy: "Set resources on its containers.",
    },
    Check {
        since: "1.36",
        scope: "pod",
        path: "/spec/initContainers/*/resizePolicy/*/restartPolicy",
        narrow: |interest| interest.one_of(["RestartContainer"]),
        is_rejected: |_, policy| {
            let container = std::iter::successors(Some(policy), |node| node.parent()).nth(3);
            policy.as_str() == Some("RestartContainer")
                && container
                    .is_some_and(|container| container.text("restartPolicy") != Some("Always"))
        },
        certain: true,
        effect: IN_NEW_OBJECTS,
        message: "an init container that is not a sidecar has the resize policy RestartContainer",
        remedy: "Use NotRequired, or remove the resize policy.",
    },
];

impl Check {
    fn timeline(&self) -> Timeline {
        Timeline::new().removed(self.since).effect_only(format!("from {{release}} {}", self.effect))
    }
}

/// Returns a string value, unless it is empty or a template placeholder.
fn literal(value: Node<'_>) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty() && !is_placeholder(text))
}

fn is_dns_label(name: &str) -> bool {
    let is_allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    name.len() <= 63 && name.bytes().all(is_allowed) && name.trim_matches('-') == name
}

/// Whether a `serviceName` is a stand-in such as `RELEASE-NAME-db` from `helm template`, or
/// `<name>` in an example.
fn stands_for_a_name(value: Node) -> bool {
    let is_marked =
        |name: &str| name.contains(|letter: char| letter.is_uppercase() || letter == '<');
    value.key() == Some("serviceName") && value.as_str().is_some_and(is_marked)
}

fn check(subject: &Subject, report: &mut Report) {
    let doubt = subject.is_defaulted() || (subject.is_pod() && !origin::is_built_in(subject));
    for validation in &CHECKS {
        let rejected =
            origin::occurrences(subject, validation.scope).into_iter().flat_map(|scope| {
                scope
                    .select(validation.path)
                    .into_iter()
                    .filter(move |value| (validation.is_rejected)(scope, *value))
            });
        for value in rejected.take(MAX_REPEATS) {
            report
                .flag(value, validation.message, validation.remedy)
                .timeline(validation.timeline())
                .likely_if(doubt || !validation.certain || stands_for_a_name(value));
        }
    }
}
