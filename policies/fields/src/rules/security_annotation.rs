//! The seccomp and AppArmor annotations, which fields of the security context have replaced.

use std::collections::BTreeMap;

use foghorn_sdk::{Fix, Interest, Node, Report, Rule, Subject, Timeline, Value, json};

use crate::facts::{MAX_REPEATS, quoted};
use crate::origin;

pub const RULE: Rule = Rule {
    id: "security-annotation",
    summary: "A seccomp or AppArmor profile is set only by an annotation",
    manual: r#"
The seccomp annotations are deprecated since 1.19, and ignored from 1.27: the pod starts without the
profile. The AppArmor annotation is deprecated since 1.30, and still works.

### What to do

Set the profile in the security context. `--fix` does this for you.

```yaml
# before
metadata:
  annotations:
    seccomp.security.alpha.kubernetes.io/pod: runtime/default
```

```yaml
# after
spec:
  securityContext:
    seccompProfile: {type: RuntimeDefault}
```

### What is matched

The rule matches `seccomp.security.alpha.kubernetes.io/pod`,
`container.seccomp.security.alpha.kubernetes.io/NAME` and
`container.apparmor.security.beta.kubernetes.io/NAME`.

It ignores an annotation if the field is set too, because older API servers copied one to the other.
It also ignores an annotation that names no container of the pod. A seccomp annotation is only a
likely finding if it says `unconfined`, which is the default, or if every container sets its own
profile.
"#,
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/api/pod/warnings.go",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/135-seccomp",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/24-apparmor",
    ],
    timeline: None,
    interests: || {
        let of = |kind: &Annotation| {
            Interest::pod().at(ANNOTATIONS).has_key([kind.key]).during((kind.timeline)())
        };
        KINDS.iter().map(of).collect()
    },
    check,
};

const ANNOTATIONS: &str = "/metadata/annotations";

struct Annotation {
    /// The annotation's key. For a container's annotation, this is the prefix before the
    /// container's name.
    key: &'static str,
    field: &'static str,
    /// The release that added the field.
    since: &'static str,
    timeline: fn() -> Timeline,
}

const POD_SECCOMP: Annotation = Annotation {
    key: "seccomp.security.alpha.kubernetes.io/pod",
    field: "seccompProfile",
    since: "1.19",
    timeline: || {
        Timeline::new()
            .deprecated("1.19")
            .removed("1.27")
            .effect("the pod runs without the profile")
    },
};

const KINDS: [Annotation; 3] = [
    POD_SECCOMP,
    Annotation { key: "container.seccomp.security.alpha.kubernetes.io/", ..POD_SECCOMP },
    Annotation {
        key: "container.apparmor.security.beta.kubernetes.io/",
        field: "appArmorProfile",
        since: "1.30",
        timeline: || Timeline::new().deprecated("1.30"),
    },
];

/// Converts an annotation's value to the equivalent value of the field.
fn profile(annotation: &str) -> Option<Value> {
    match annotation {
        "runtime/default" | "docker/default" => Some(json!({"type": "RuntimeDefault"})),
        "unconfined" => Some(json!({"type": "Unconfined"})),
        _ => {
            let name = annotation.strip_prefix("localhost/").filter(|name| !name.is_empty())?;
            Some(json!({"type": "Localhost", "localhostProfile": name}))
        }
    }
}

fn check(pod: &Subject, report: &mut Report) {
    let (Some(annotations), Some(spec)) =
        (pod.at(ANNOTATIONS).filter(|_| pod.is_pod()), pod.at("/spec"))
    else {
        return;
    };
    let containers: BTreeMap<_, _> = pod
        .containers()
        .filter_map(|container| Some((container.text("name")?, container)))
        .collect();
    for kind in &KINDS {
        let field = format!("/securityContext/{}", kind.field);
        let inherited = spec.at(&field).map(Node::to_value);
        let holder = |annotation: Node| match annotation.key()?.strip_prefix(kind.key)? {
            "" => (kind.key == POD_SECCOMP.key).then_some(spec),
            name => containers.get(name).copied().filter(|_| kind.key != POD_SECCOMP.key),
        };
        let unmatched = annotations.children().filter_map(|annotation| {
            let (holder, wanted) = (holder(annotation)?, profile(annotation.as_str()?));
            let in_force = holder.at(&field).is_some() || (wanted.is_some() && wanted == inherited);
            (!in_force).then_some((annotation, holder, wanted))
        });
        for (annotation, holder, wanted) in unmatched.take(MAX_REPEATS) {
            let message = format!(
                "the pod has the annotation {}",
                quoted(annotation.key().unwrap_or_default())
            );
            let remedy = format!(
                "Use securityContext.{} once the cluster runs {}. An older API server drops that field.",
                kind.field, kind.since
            );
            let finding = report.flag(annotation, message, remedy);
            let is_default =
                inherited.is_none() && matches!(annotation.as_str(), Some("unconfined" | ""));
            let is_overridden =
                holder == spec && pod.containers().all(|container| container.at(&field).is_some());
            let changes_nothing = is_default || is_overridden;
            finding
                .timeline((kind.timeline)())
                .likely_if(changes_nothing || origin::only_resembles_pod(pod));
            // The API server forbids these fields in a Windows pod.
            if let Some(wanted) = wanted.filter(|_| spec.text("os/name") != Some("windows")) {
                let fix =
                    Fix::new().set(holder.pointer() + &field, wanted).remove(annotation.pointer());
                finding.fix(fix.needs(Timeline::new().available(kind.since)));
            }
        }
    }
}
