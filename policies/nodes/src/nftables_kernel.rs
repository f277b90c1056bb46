//! Kernels too old for kube-proxy's nftables mode.

use foghorn_sdk::{Report, Rule, Subject, Timeline};

use crate::provider::Provider;
use crate::version::Version;
use crate::{dropped_image, node_info, replacement};

pub const RULE: Rule = Rule {
    id: "nftables-kernel",
    summary: "A node's kernel is too old for kube-proxy's nftables mode",
    manual: r#"
kube-proxy's nftables mode needs Linux 5.13. This matters from 1.35, which deprecates ipvs mode in
favour of nftables. It matters again in 1.40, where nftables is planned to become the default. A
kube-proxy with no mode set would then fail on an older kernel.

### What to do

Move the node to Linux 5.13 or later, or set kube-proxy's mode to `iptables`.

```yaml
# Before, in the KubeProxyConfiguration of such nodes
mode: ipvs
# After
mode: iptables
```

### What is matched

The rule reads a Linux Node's `status.nodeInfo.kernelVersion`. It gives only a note, because a Node
does not show whether it runs kube-proxy, or in which mode. It ignores Fargate nodes, whose
networking AWS manages.
"#,
    sources: &[
        "https://kubernetes.io/docs/reference/node/kernel-version-requirements/",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/5343-nftables-to-default",
    ],
    timeline: Some(timeline),
    interests: || vec![node_info::interest("kernelVersion").during(timeline())],
    check,
};

fn timeline() -> Timeline {
    Timeline::new()
        .changed("1.35")
        .saying("ipvs mode is deprecated, and this node cannot use its replacement")
        .changed("1.40")
        .planned()
        .saying("kube-proxy defaults to nftables, and fails on this node unless a mode is set")
}

fn check(node: &Subject, report: &mut Report) {
    if let Some((field, text, version)) = node_info::kernel(node)
        && version < Version(5, 13, 0)
        && Provider::of(node) != Provider::Fargate
    {
        let message = format!("the node's kernel {text:.60} is too old for nftables mode");
        let remedy = "Move the node to Linux 5.13 or later, or set kube-proxy's mode to iptables.";
        let finding = report.flag(field, message, remedy);
        // If the node must leave a cgroup v1 image anyway, use the same task. Every replacement
        // image has a new enough kernel.
        if let Some(image) = dropped_image::of(node).filter(|image| image.boots_cgroup_v1) {
            replacement::plan_image_move(node, image, finding);
        }
    }
}
