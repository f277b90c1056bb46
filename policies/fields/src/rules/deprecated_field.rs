//! A field or value is deprecated or removed.

use foghorn_sdk::{Rule, Table};

use crate::facts;

pub const RULE: Rule = Rule {
    id: "deprecated-field",
    summary: "A field or value is deprecated or removed",
    manual: r#"
A built-in kind sets a field or a value that is deprecated or removed. Each finding gives the
releases for its own field.

### What to do

Use the replacement that the finding names. If a field or value was only renamed, `--fix` renames it
once every target has the new name.

```yaml
# before
spec:
  trafficDistribution: PreferClose
```

```yaml
# after
spec:
  trafficDistribution: PreferSameZone
```

### What is matched

Examples are a Service's `externalIPs`, `loadBalancerIP`, `topologyKeys` and `trafficDistribution:
PreferClose`, a time zone inside a CronJob's schedule, the `Recycle` reclaim policy, the
`PodHasNetwork` condition and a pod's `workloadRef`.

The rule ignores `serviceAccount` next to `serviceAccountName`, because the API server copies one to
the other. It also ignores `serviceAccount` in a format that only resembles a pod, such as a Jenkins
agent template.
"#,
    sources: &[
        "https://github.com/kubernetes/api/blob/master/core/v1/types.go",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/5707-deprecate-service-externalips",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/3085-pod-conditions-for-starting-completition-of-sandbox-creation",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/281-dynamic-kubelet-configuration",
    ],
    timeline: None,
    interests: || facts::interests(FACTS),
    check: |subject, report| facts::check(FACTS, facts::replace, subject, report),
};

pub const FACTS: Table = Table::new(include_str!(concat!(env!("OUT_DIR"), "/deprecated.tsv")));
