//! Reports annotations that stop a node autoscaler from removing a node.

use foghorn_sdk::{Interest, Node, Report, Rule, Subject, Timeline, escape};

use crate::object::controller;
use crate::pods;

/// Each annotation's key, the value that blocks eviction, and the autoscaler that obeys it.
const ANNOTATIONS: [(&str, &str, &str); 3] = [
    ("cluster-autoscaler.kubernetes.io/safe-to-evict", "false", "Cluster Autoscaler"),
    ("karpenter.sh/do-not-disrupt", "true", "Karpenter"),
    ("karpenter.sh/do-not-evict", "true", "Karpenter"),
];
const WORKLOADS: &[&str] = &[
    "apps/Deployment",
    "apps/StatefulSet",
    "apps/DaemonSet",
    "apps/ReplicaSet",
    "/ReplicationController",
    "argoproj.io/Rollout",
    "batch/Job",
];
/// Groups of object kinds, each with the path of the annotations that an autoscaler reads.
const ANNOTATION_PATHS: [(&[&str], &str); 3] = [
    (WORKLOADS, "/spec/template/metadata/annotations"),
    (&["batch/CronJob"], "/spec/jobTemplate/spec/template/metadata/annotations"),
    (&["/Pod", "/Node"], "/metadata/annotations"),
];

pub const RULE: Rule = Rule {
    id: "eviction-annotation",
    summary: "An annotation forbids a node autoscaler to evict a Pod",
    manual: r#"
Some annotations forbid Karpenter or Cluster Autoscaler to evict a Pod. An upgrade that relies on
the autoscaler to remove the old nodes waits for as long as such an annotation is there.
`kubectl drain` ignores these annotations.

### What to do

Remove the annotation for the upgrade, or drain those nodes yourself.

```yaml
# Before
annotations: {karpenter.sh/do-not-disrupt: "true"}
# After, with a PodDisruptionBudget instead
annotations: {}
```

### What is matched

- `karpenter.sh/do-not-disrupt: "true"` on a Pod or a Node, and the older
  `karpenter.sh/do-not-evict` on a Pod. On a Pod, the annotation delays the replacement of a drifted
  node unless the NodeClaim has a `terminationGracePeriod`.
- `cluster-autoscaler.kubernetes.io/safe-to-evict: "false"` on a Pod.

The rule gives one note for the workload, and no further notes for its Pods. It ignores a
`do-not-disrupt` whose value is a duration, because that protection expires by itself.
"#,
    sources: &[
        "https://karpenter.sh/preview/reference/annotations/",
        "https://github.com/aws/karpenter/commit/784c69e5dbdd74441d8cf19da591ea83bb2fe9e4",
        "https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/FAQ.md",
    ],
    timeline: Some(|| {
        Timeline::always("an upgrade that relies on the autoscaler to remove old nodes stalls")
    }),
    interests: || {
        let of_kinds = |(kinds, path): (&[&str], &str)| {
            ANNOTATIONS.map(|(key, value, _)| {
                let object = Interest::object().kinds(kinds.iter().copied());
                object.at(format!("{path}/{}", escape(key))).one_of([value])
            })
        };
        ANNOTATION_PATHS.into_iter().flat_map(of_kinds).collect()
    },
    check,
};

fn check(subject: &Subject, report: &mut Report) {
    let root = subject.root();
    let entry = ANNOTATION_PATHS.iter().find(|(kinds, _)| subject.is_one_of(kinds));
    let Some(annotations) = entry.and_then(|(_, path)| root.at(path)) else { return };
    // A Pod, ReplicaSet or Job inherits its annotations, so only its owning workload is reported.
    let is_owned_by_workload = controller(root).is_some_and(|owner| {
        owner == "CronJob" || WORKLOADS.iter().any(|kind| kind.rsplit('/').next() == Some(owner))
    });
    let is_idle = root.at("/spec/replicas").and_then(Node::as_i64) == Some(0)
        || root.at("/status/completionTime").is_some()
        || !pods::is_active(root);
    if is_owned_by_workload || is_idle {
        return;
    }
    for (key, value, autoscaler) in ANNOTATIONS {
        if let Some(field) = annotations.get(key).filter(|field| field.as_str() == Some(value))
            && (!subject.is("", "Node") || key.ends_with("do-not-disrupt"))
        {
            let message = format!("{key} is {value}, so {autoscaler} will not remove the node");
            report.flag(
                field,
                message,
                "Remove the annotation for the upgrade, or drain those nodes yourself.",
            );
        }
    }
}
