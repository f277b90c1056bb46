//! A field or value is too new for the release, or its gate is off.

use foghorn_sdk::{Rule, Table};

use crate::facts;

pub const RULE: Rule = Rule {
    id: "new-field",
    summary: "A field or value is too new for the release, or its gate is off",
    manual: r#"
An API server that does not have a field yet drops it, unless the client asks for strict validation
as kubectl does. While a field's feature gate is off, the server drops most fields silently and
rejects the rest. A dropped field is the worse case. For example, a sidecar that loses its
`restartPolicy` becomes an init container that never ends.

### What to do

Leave the field out until the cluster supports it. If your cluster has the gate on, pass `--feature
GATE=true`.

```yaml
# before: 1.29 drops the hook's action, and then rejects the pod
lifecycle:
  preStop:
    sleep: {seconds: 5}
```

```yaml
# after
lifecycle:
  preStop:
    exec: {command: [sleep, "5"]}
```

### What is matched

The rule knows the fields and values that were added to the built-in kinds since 1.16, and checks
pod templates too. Examples are sidecar containers, `hostUsers`, image volumes, a Job's `managedBy`,
an autoscaler's `tolerance`, `PreferSameNode` and the `impersonate:` verbs. If a patch release
changed a gate's default, the newest patch counts.

The rule ignores an empty value, and a value that equals the API server's default, such as
`internalTrafficPolicy: Cluster`. A finding is only likely:

- in a manifest that is text inside another object, or in a Kyverno rule;
- for a value with a placeholder such as `${NAME}`;
- in a custom resource whose spec resembles a pod's but is not a template;
- for the pod-level `resources` and `os` in any custom resource.
"#,
    sources: &[
        "https://github.com/kubernetes/api",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/3015-prefer-same-node",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-auth/5284-constrained-impersonation",
    ],
    timeline: None,
    interests: || facts::interests(FACTS),
    check: |subject, report| facts::check(FACTS, action, subject, report),
};

pub const FACTS: Table = Table::new(include_str!(concat!(env!("OUT_DIR"), "/new.tsv")));

fn action(name: &str) -> Option<String> {
    Some(format!("Remove {name} from {{subject}} until it is supported"))
}
