//! A binding relies on the edit or admin role, which lost write access to Endpoints.

use foghorn_sdk::{Rule, Table};

use crate::facts;

pub const RULE: Rule = Rule {
    id: "endpoints-write",
    summary: "A binding relies on the edit or admin role, which lost write access to Endpoints",
    manual: r#"
In a cluster created on 1.22 or later, the ClusterRoles `edit` and `admin` cannot write Endpoints
(CVE-2021-25740). An upgraded cluster keeps that access, so this matters only if you move to a new
cluster instead of upgrading in place.

### What to do

If the binding's subjects need to write Endpoints, bind them to a role that allows it.

```yaml
# before
roleRef: {kind: ClusterRole, name: edit}
```

```yaml
# after: also bind a role with this rule, if the subjects need it
rules:
  - {apiGroups: [""], resources: [endpoints], verbs: [create, update, patch, delete]}
```

### What is matched

The rule matches a RoleBinding or ClusterRoleBinding to either ClusterRole. It gives a note for the
upgrade to 1.22 only. It ignores a namespace's Role of the same name.
"#,
    sources: &["https://github.com/kubernetes/kubernetes/pull/103704"],
    timeline: None,
    interests: || facts::interests(FACTS),
    check: |subject, report| facts::check(FACTS, |_| None, subject, report),
};

pub const FACTS: Table = Table::new(include_str!("../../data/behaviour.tsv"));
