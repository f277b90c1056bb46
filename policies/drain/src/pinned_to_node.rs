//! Reports workloads whose Pods can run only on nodes with specific names.

use foghorn_sdk::{Interest, Node, Report, Rule, Subject, Timeline};

use crate::affinity::{self, HOST_KEYS, REQUIRED};
use crate::object::{controller, literal};
use crate::pods;

const HOSTNAME: &str = "/nodeSelector/kubernetes.io~1hostname";
/// Groups of object kinds, each with the path of the Pod spec in those objects.
const SPECS: [(&[&str], &str); 3] = [
    (
        &[
            "apps/Deployment",
            "apps/StatefulSet",
            "apps/ReplicaSet",
            "/ReplicationController",
            "argoproj.io/Rollout",
        ],
        "/spec/template/spec",
    ),
    (&["batch/CronJob"], "/spec/jobTemplate/spec/template/spec"),
    (&["/Pod"], "/spec"),
];

pub const RULE: Rule = Rule {
    id: "pinned-to-node",
    summary: "A workload can run only on nodes that it names",
    manual: r#"
A Pod that is tied to a node's name cannot be scheduled anywhere while that node is drained. If the
upgrade replaces the node with one that has a different name, the Pod never runs again.

### What to do

Select nodes by a label that their replacements will also have.

```yaml
# Before
nodeSelector: {kubernetes.io/hostname: worker-3}
# After, with this label on the node pool
nodeSelector: {example.com/pool: reports}
```

### What is matched

The rule matches `nodeName`, a `nodeSelector` on `kubernetes.io/hostname`, and required node
affinity in which every term lists host names. It reads the pod templates of workloads and CronJobs,
and Pods that have no controller. It ignores DaemonSets, Jobs, static Pods, workloads with no
replicas, and the `nodeName` of a live Pod, which the scheduler sets.
"#,
    sources: &["https://github.com/kubernetes/api/blob/master/core/v1/types.go"],
    timeline: Some(|| Timeline::always("a Pod that is drained cannot start on another node")),
    interests,
    check,
};

fn interests() -> Vec<Interest> {
    let of_kinds = |(kinds, spec): (&[&str], &str)| {
        let at = |path: &str| {
            Interest::object().kinds(kinds.iter().copied()).at(format!("{spec}{path}"))
        };
        let key =
            |list| at(&format!("{REQUIRED}/nodeSelectorTerms/*/{list}/*/key")).one_of(HOST_KEYS);
        match kinds {
            // Keep ordinary live Pods out of the sandbox. They all have `nodeName`, so match it
            // only without the `schedulerName` that the API server adds. Skip `matchFields`, which
            // every DaemonSet Pod has.
            ["/Pod"] => {
                [at("/nodeName").without("schedulerName"), at(HOSTNAME), key("matchExpressions")]
            }
            _ => [at("/nodeName"), at(HOSTNAME), key("*")],
        }
    };
    SPECS.into_iter().flat_map(of_kinds).collect()
}

/// Returns true if the object is not reported: it runs no Pods, a drain does not evict it, or its
/// controller is reported instead.
fn is_exempt(subject: &Subject) -> bool {
    let root = subject.root();
    let is_idle = root.at("/spec/replicas").and_then(Node::as_i64) == Some(0)
        || root.at("/spec/suspend").is_some_and(Node::is_true);
    let is_owned = controller(root).is_some()
        && subject.is_one_of(&["/Pod", "apps/ReplicaSet", "/ReplicationController"]);
    is_idle || is_owned || pods::stays_on_node(root) || !pods::is_active(root)
}

fn check(subject: &Subject, report: &mut Report) {
    let spec = SPECS.iter().find(|(kinds, _)| subject.is_one_of(kinds));
    let Some(spec) = spec.and_then(|(_, path)| subject.at(path)).filter(|_| !is_exempt(subject))
    else {
        return;
    };
    let may_be_scheduled = subject.is("", "Pod")
        && ["/spec/schedulerName", "/metadata/uid", "/status/phase"]
            .iter()
            .any(|path| subject.at(path).is_some());
    let named = |path| Some((spec.at(path)?, vec![literal(spec, path)?]));
    let pin = named("/nodeName").filter(|_| !may_be_scheduled).or_else(|| named(HOSTNAME)).or_else(
        || {
            let field = spec.at(REQUIRED)?;
            Some((field, affinity::allowed(field, |key| HOST_KEYS.contains(&key))?))
        },
    );
    let Some((field, hosts)) = pin else { return };
    let nodes = match hosts[..] {
        [host] => format!("the node named `{host:.253}`"),
        _ => format!("{} nodes that it names", hosts.len()),
    };
    let remedy = "Select nodes by a label that their replacements will have too.";
    let pods = if subject.is("", "Pod") { "the Pod" } else { "this workload's Pods" };
    report.flag(field, format!("{pods} can run only on {nodes}"), remedy);
}
