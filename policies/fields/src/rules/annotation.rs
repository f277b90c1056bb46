//! An annotation is deprecated, or no longer has an effect.

use foghorn_sdk::{Rule, Table};

use crate::facts;

pub const RULE: Rule = Rule {
    id: "annotation",
    summary: "An annotation is deprecated, or no longer has an effect",
    manual: r#"
A field or another annotation has replaced this annotation. The API server still accepts it, but
Kubernetes may no longer read it.

### What to do

Use the replacement that the finding names.

```yaml
# before
metadata:
  annotations:
    volume.beta.kubernetes.io/storage-class: fast
```

```yaml
# after
spec:
  storageClassName: fast
```

### What is matched

The rule matches `critical-pod`, `sysctls`, `tolerate-unready-endpoints`, `topology-aware-hints`,
`storage-class`, `mount-options`, `ingress.class` and `enforce-mountable-secrets`. If Kubernetes has
stopped reading an annotation, the finding is only likely, because it is often a harmless leftover.
The same goes for a Namespace's label `resource.k8s.io/admin-access`, which 1.34 renamed.
`topology-mode: Auto` is a warning from 1.33, when it was deprecated, but there is no plan to remove
it.

The rule ignores `ingress.class` and `tolerate-unready-endpoints` if the fields that replace them
are set too. `fields/security-annotation` checks the seccomp and AppArmor annotations.
"#,
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/api/pod/warnings.go",
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/api/service/warnings.go",
        "https://github.com/kubernetes/kubernetes/pull/108020",
        "https://github.com/kubernetes/api/blob/master/core/v1/annotation_key_constants.go",
    ],
    timeline: None,
    interests: || facts::interests(FACTS),
    check: |subject, report| facts::check(FACTS, facts::replace, subject, report),
};

pub const FACTS: Table = Table::new(include_str!("../../data/annotations.tsv"));
