//! Finds out which kubelets have `failCgroupV1: false`, the override that lets them run on cgroup
//! v1.

use foghorn_sdk::{Need, Node, Subject};

/// The kubelets' configurations. `audit --probe-nodes` names each after its node. A configuration
/// that comes from a file has no name, so it cannot be tied to any node.
pub const CONFIGURATIONS: Need =
    Need::in_cluster("kubelet.config.k8s.io/KubeletConfiguration", &["/failCgroupV1"]).optional();

/// Whether a KubeletConfiguration has `failCgroupV1: false`.
pub fn has_override(config: Node) -> bool {
    config.get("failCgroupV1").and_then(Node::as_bool) == Some(false)
}

/// Whether none, some or all of the nodes that a pod may run on are known to have `failCgroupV1:
/// false`.
#[derive(Clone, Copy, PartialEq)]
pub enum Override {
    Nowhere,
    OnSome,
    OnAll,
}

impl Override {
    /// Checks the assigned node of a scheduled Pod, and every node for any other subject.
    pub fn of(subject: &Subject) -> Self {
        let mut kubelets = match subject.root().text("/spec/nodeName") {
            Some(node) => Vec::from_iter(CONFIGURATIONS.named(node)),
            None => CONFIGURATIONS.all(),
        };
        kubelets.retain(|kubelet| !kubelet.name().is_empty());
        match kubelets.iter().filter(|kubelet| has_override(***kubelet)).count() {
            0 => Self::Nowhere,
            count if count == kubelets.len() => Self::OnAll,
            _ => Self::OnSome,
        }
    }
}
