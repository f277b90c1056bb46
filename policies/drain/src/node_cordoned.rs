//! Reports nodes that were left cordoned.

use foghorn_sdk::{Interest, Report, Rule, Subject, Timeline};

use crate::nodes;
use crate::object::live_name;

const UNSCHEDULABLE: &str = "/spec/unschedulable";

pub const RULE: Rule = Rule {
    id: "node-cordoned",
    summary: "A node was left cordoned",
    manual: r#"
A cordoned node cannot accept the Pods that an upgrade evicts from other nodes, so the cluster has
less spare capacity than it seems to have. The cordon is often left over from a drain that stalled.

### What to do

Find out why the node was cordoned, then run `kubectl uncordon` or finish removing the node.

```yaml
# Before
spec: {unschedulable: true}
# After
spec: {}
```

### What is matched

The rule matches a Node with `unschedulable: true`, including a node that an upgrade is draining at
that moment. Like `node-not-ready`, it ignores nodes that are being removed or are still joining.
"#,
    sources: &["https://kubernetes.io/docs/reference/kubectl/generated/kubectl_drain/"],
    timeline: Some(|| Timeline::always("it cannot accept the Pods that an upgrade evicts")),
    interests: || vec![Interest::object().kinds([nodes::KIND]).at(UNSCHEDULABLE).one_of(["true"])],
    check,
};

fn check(node: &Subject, report: &mut Report) {
    if node.is_one_of(&[nodes::KIND])
        && let Some(field) = node.at(UNSCHEDULABLE).filter(|field| field.is_true())
        && !nodes::is_joining_or_leaving(node.root())
    {
        let remedy = "Uncordon the node if its maintenance is over, or finish removing it.";
        let finding = report.flag(field, "the node is cordoned", remedy);
        if let Some(name) = live_name(node.root()) {
            finding.command(["kubectl", "uncordon", name]);
        }
    }
}
