//! Reports live Pods that have no controller to recreate them after a drain.

use foghorn_sdk::{Interest, Report, Rule, Subject, Timeline};

use crate::object::controller;
use crate::pods;

pub const RULE: Rule = Rule {
    id: "bare-pod",
    summary: "A live Pod has no controller",
    manual: r#"
`kubectl drain` stops at a Pod that has no controller. With `--force` it deletes the Pod, and
nothing creates the Pod again.

### What to do

Run the Pod from a Deployment or a Job, or delete it before you upgrade.

```yaml
# Before
kind: Pod
# After, with the Pod as its template
kind: Deployment
```

### What is matched

The rule gives a note for a Pod in a live cluster that has no controller among its
`ownerReferences`. It ignores finished Pods, the mirror Pods of static Pods, and manifests that no
API server has stored (those without a `uid`).
"#,
    sources: &["https://kubernetes.io/docs/reference/kubectl/generated/kubectl_drain/"],
    timeline: Some(|| {
        Timeline::always("a drain stops at this Pod, or with --force deletes it for good")
    }),
    interests: || {
        let at = |path| Interest::object().kinds(["/Pod"]).at(path);
        vec![
            at("/metadata/uid").without("ownerReferences"),
            at("/metadata/ownerReferences/*").lacks_key("controller"),
            at("/metadata/ownerReferences/*/controller").one_of(["false"]),
        ]
    },
    check,
};

fn check(subject: &Subject, report: &mut Report) {
    let pod = subject.root();
    if subject.is("", "Pod")
        && let Some(uid) = pod.at("/metadata/uid")
        && controller(pod).is_none()
        && pods::is_active(pod)
        && !pods::stays_on_node(pod)
    {
        let remedy = "Run it from a Deployment or a Job, or delete it before you upgrade.";
        report.flag(
            pod.at("/metadata/name").unwrap_or(uid),
            "the Pod has no controller to create it again",
            remedy,
        );
    }
}
