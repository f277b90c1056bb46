//! Works out which managed service supplies a node's operating system. On those services, upgrading
//! a node replaces its whole image.

use foghorn_sdk::Subject;

use crate::node_info;

/// The service that runs a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    /// EKS on Fargate, where users can change nothing about the node.
    Fargate,
    /// EKS on EC2.
    Eks,
    Gke,
    Aks,
    /// None of these. That includes EKS's hybrid nodes, and the on-premises editions of EKS and GKE.
    Other,
}

impl Provider {
    pub fn of(node: &Subject) -> Self {
        let labels =
            || node.root().at("/metadata/labels").into_iter().flat_map(|labels| labels.children());
        let has_label =
            |start| labels().filter_map(|label| label.key()).any(|key| key.starts_with(start));
        let kubelet = node_info::text(node, "kubeletVersion");
        // If the Node has no provider ID, rely on its labels and its kubelet's version.
        let id = node.root().text("/spec/providerID").filter(|id| !id.is_empty());
        let may_be_on = |scheme| id.is_none_or(|id| id.starts_with(scheme));
        let compute =
            node_info::label(node, "eks.amazonaws.com/compute-type").map(|(_, text)| text);
        let is_eks_build = kubelet.contains("-eks-");
        let is_on_ec2 = id.is_some() || node_info::os_name(node) == "Amazon Linux";

        if compute == Some("fargate")
            || (is_eks_build && node.identity().name.starts_with("fargate-"))
        {
            Self::Fargate
        } else if compute == Some("hybrid") {
            Self::Other
        } else if may_be_on("aws:")
            && (has_label("eks.amazonaws.com/") || (is_eks_build && is_on_ec2))
        {
            Self::Eks
        } else if may_be_on("gce:")
            && (has_label("cloud.google.com/gke-") || (kubelet.contains("-gke.") && id.is_some()))
        {
            Self::Gke
        } else if may_be_on("azure:") && has_label("kubernetes.azure.com/") {
            Self::Aks
        } else {
            Self::Other
        }
    }

    /// Whether a table's cell, which is a provider's name or `*`, covers this provider.
    pub fn is(self, cell: &str) -> bool {
        let name = match self {
            Self::Fargate => "Fargate",
            Self::Eks => "EKS",
            Self::Gke => "GKE",
            Self::Aks => "AKS",
            Self::Other => "*",
        };
        cell == name || cell == "*"
    }
}

/// The label with the OS SKU that an AKS pool asks for, and its value. Older nodes have only `os-sku`.
pub fn requested_os_sku<'a>(node: &'a Subject) -> Option<(foghorn_sdk::Node<'a>, &'a str)> {
    node_info::label(node, "kubernetes.azure.com/os-sku-requested")
        .or_else(|| node_info::label(node, "kubernetes.azure.com/os-sku"))
}
