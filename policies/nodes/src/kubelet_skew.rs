//! Reports a kubelet whose version is too far from the control plane's.

use foghorn_sdk::skew::Skew;
use foghorn_sdk::{Report, Rule, Subject};

use crate::provider::Provider;
use crate::{containerd, node_info, replacement, skew};

pub const RULE: Rule = Rule {
    id: "kubelet-skew",
    summary: "A node's kubelet is too old or too new for the control plane",
    manual: r#"
A kubelet must not be newer than the API server, and may be up to three minor releases older. Before
1.25, the limit is two. Nothing enforces this, but upstream neither tests nor supports a wider gap,
and it removes features that only older kubelets need.

### What to do

Upgrade the node before the control plane upgrade that would leave it too far behind. A long plan
repeats this task every three releases, because the new kubelet falls behind in turn.

```yaml
# Before, with the control plane going from 1.34 to 1.35
nodeInfo: {kubeletVersion: v1.31.9}
# After
nodeInfo: {kubeletVersion: v1.34.3}
```

### What is matched

The rule compares a Node's `status.nodeInfo.kubeletVersion` with the target. For a release that has
not shipped, it assumes that the limit stays the same. Every rule of this policy ignores the Nodes
of virtual kubelets.
"#,
    sources: foghorn_sdk::skew::SOURCES,
    timeline: None,
    interests: || vec![node_info::interest("kubeletVersion")],
    check,
};

pub const ACTION: &str = "Upgrade the kubelets of {subject} to {current}";

fn check(node: &Subject, report: &mut Report) {
    if let Some((field, text, version)) = node_info::kubelet(node) {
        let name = format!("kubelet {text:.40}");
        let is_fargate = Provider::of(node) == Provider::Fargate;
        let (unit, action) = match is_fargate {
            true => ("the node (by recreating its Pod)", "Recreate the Fargate Pods on {subject}"),
            false => ("the node", ACTION),
        };
        let too_old = skew::NodeProgram { name, unit, action, field, version, doubtful: false }
            .report(report);
        if containerd::is_replaced_by_upgrade(node, Skew::node(version.release()).newest) {
            replacement::plan_containerd_2(node, too_old);
        }
    }
}
