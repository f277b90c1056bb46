//! The layout of a cluster's control plane, as its Nodes show it.

use foghorn_sdk::Need;

const ROLE: &str = "/metadata/labels/node-role.kubernetes.io~1control-plane";
const MACHINE: &str = "/metadata/annotations/cluster.x-k8s.io~1machine";

pub(crate) const NODES: Need = Need::in_cluster("/Node", &[ROLE, MACHINE]).optional();

/// A cluster layout that a fault does not affect, as listed under `unless_nodes` in the fault's
/// file.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "the data need not use every variant")]
pub(crate) enum Layout {
    SingleControlPlane,
    ClusterApi,
}

impl Layout {
    /// Whether the cluster certainly has this layout. That requires all Nodes to be known, as they
    /// are in an audit.
    pub(crate) fn is_proven(self) -> bool {
        if !NODES.is_complete() {
            return false;
        }
        let nodes = NODES.with(ROLE, "");
        match self {
            Self::SingleControlPlane => nodes.len() == 1,
            Self::ClusterApi => {
                !nodes.is_empty() && nodes.iter().all(|node| node.at(MACHINE).is_some())
            }
        }
    }
}
