//! Reports nodes whose `Ready` condition is `False` or `Unknown`.

use foghorn_sdk::{Interest, Report, Rule, Subject, Timeline};

use crate::nodes;

pub const RULE: Rule = Rule {
    id: "node-not-ready",
    summary: "A node is not ready",
    manual: r#"
A drain waits for each evicted Pod to stop, and a kubelet that is down never confirms that. The node
also cannot accept the Pods that other drains evict, and Karpenter counts it against the number of
nodes that may be replaced at once.

### What to do

Run `kubectl describe node` to see the cause. Repair the node, or remove it and let its pool replace
it.

```yaml
# Before
conditions: [{type: Ready, status: Unknown, reason: NodeStatusUnknown}]
# After
conditions: [{type: Ready, status: "True", reason: KubeletReady}]
```

### What is matched

The rule matches a Node whose `Ready` condition is `False` or `Unknown`. It ignores:

- a node that is being deleted, or that Cluster Autoscaler, Karpenter or the AWS Node Termination
  Handler has tainted for removal;
- a node that joined less than 15 minutes ago and has not been ready yet.
"#,
    sources: &[
        "https://kubernetes.io/docs/reference/kubectl/generated/kubectl_drain/",
        "https://karpenter.sh/docs/concepts/disruption/",
        "https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/FAQ.md",
        "https://github.com/aws/aws-node-termination-handler/blob/main/pkg/node/node.go",
    ],
    timeline: Some(|| Timeline::always("its drain can stall, and it cannot accept evicted Pods")),
    interests: || {
        let statuses = Interest::object().kinds([nodes::KIND]).at("/status/conditions/*/status");
        vec![statuses.one_of(NOT_READY).beside("type", ["Ready"])]
    },
    check,
};

const NOT_READY: [&str; 2] = ["False", "Unknown"];

fn check(node: &Subject, report: &mut Report) {
    if node.is_one_of(&[nodes::KIND])
        && let Some(field) =
            nodes::ready_condition(node.root()).and_then(|ready| ready.get("status"))
        && let Some(status) = field.as_str().filter(|status| NOT_READY.contains(status))
        && !nodes::is_joining_or_leaving(node.root())
    {
        let message = match status {
            "Unknown" => "the node is not ready, because its kubelet has stopped reporting",
            _ => "the node is not ready",
        };
        let remedy = "Find the cause with kubectl describe node, then repair or remove the node.";
        report.flag(field, message, remedy);
    }
}
