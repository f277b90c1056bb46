//! Reports nodes that run Docker Engine through the kubelet's built-in dockershim.

use foghorn_sdk::{Report, Rule, Subject, Timeline};

use crate::node_info;

pub const RULE: Rule = Rule {
    id: "dockershim",
    summary: "A node runs Docker Engine through dockershim",
    manual: r#"
The kubelet's built-in support for Docker Engine was deprecated in 1.20 and removed in 1.24.

### What to do

Move the node to containerd or CRI-O, or install cri-dockerd.

```yaml
# Before
nodeInfo: {containerRuntimeVersion: "docker://20.10.17"}
# After
nodeInfo: {containerRuntimeVersion: "containerd://1.6.36"}
```

### What is matched

The rule matches a Node whose runtime is `docker://`. Docker Engine behind cri-dockerd reports the
same runtime and keeps working. The finding is therefore certain only if kubeadm's `cri-socket`
annotation names `dockershim.sock`. The rule ignores a node if that annotation names another socket,
or if its kubelet is 1.24 or later and so has no dockershim.
"#,
    sources: &[
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/2221-remove-dockershim",
        "https://kubernetes.io/docs/tasks/administer-cluster/migrating-from-dockershim/find-out-runtime-you-use/",
    ],
    timeline: Some(|| {
        Timeline::new().deprecated("1.20").removed("1.24").effect("the kubelet does not start")
    }),
    interests: || vec![node_info::interest("containerRuntimeVersion").contains(["docker://"])],
    check,
};

fn check(node: &Subject, report: &mut Report) {
    let Some((field, runtime)) = node_info::field(node, "containerRuntimeVersion") else { return };
    let socket = node_info::annotation(node, "kubeadm.alpha.kubernetes.io/cri-socket");
    if runtime.starts_with("docker://")
        && node_info::kubelet(node).is_none_or(|(.., kubelet)| kubelet.1 < 24)
        && socket.is_none_or(|(_, path)| path.ends_with("dockershim.sock"))
    {
        let message = "the node runs Docker Engine through dockershim";
        let remedy = "Move the node to containerd or CRI-O, or install cri-dockerd.";
        report.flag(field, message, remedy).likely_if(socket.is_none());
    }
}
