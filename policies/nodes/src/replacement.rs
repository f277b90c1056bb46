//! Records the side effects of replacing a Node's image or runtime, so that a plan can order its
//! tasks.

use foghorn_installers::{Ending, NodeImage};
use foghorn_sdk::{Finding, Subject, Table};

use crate::node_info;
use crate::provider::Provider;

/// The labels that name a Node's pool. The first that a Node has counts.
const POOL_LABELS: Table = Table::new(include_str!("../../platforms/data/pool-labels.tsv"));

/// Sets a finding's task to the move from the node's image to its replacement. Every finding that
/// the same move resolves gets the same task, so a plan lists the move only once.
pub fn plan_image_move(node: &Subject, image: &NodeImage, finding: &mut Finding) {
    image.plan_move(finding);
    if let Some(pool) = pool_to_replace(node, image) {
        Ending::Pool(pool).add_to(finding);
        finding.remedy += " The pool cannot change to that image in place: create a new pool, drain \
                           the old nodes, and then delete the old pool.";
    }
}

/// Returns the name of the node's pool, if the pool must be recreated to change its image.
///
/// Karpenter, GKE and most Linux pools of AKS can change images in place. So can an EKS managed
/// node group with a custom AMI, and any such group that does not run Amazon Linux has a custom
/// AMI.
fn pool_to_replace<'a>(node: &'a Subject, image: &NodeImage) -> Option<&'a str> {
    let (provider, name) = POOL_LABELS
        .rows()
        .find_map(|row| Some((row.get("provider"), node_info::label(node, row.get("label"))?.1)))?;
    let needs_new_pool = match provider {
        "EKS" => image.system.starts_with("Amazon Linux"),
        "eksctl" => true,
        "AKS" => image.system.starts_with("Windows") || image.system == "Flatcar",
        _ => false,
    };
    needs_new_pool.then_some(name)
}

/// Records that a finding's remedy takes the node from containerd 1.x to containerd 2.
pub fn plan_containerd_2(node: &Subject, finding: &mut Finding) {
    Ending::Containerd1.add_to(finding);
    // The images of EKS and AKS set the limit on open files themselves, and so does Talos.
    let keeps_limit = matches!(Provider::of(node), Provider::Eks | Provider::Aks)
        || node_info::os_name(node) == "Talos";
    if node_info::is_linux_node(node) && !keeps_limit {
        Ending::OpenFiles.add_to(finding);
    }
}

#[cfg(test)]
mod tests {
    use foghorn_sdk::{Value, json, testing};

    const AL2: &str = "Amazon Linux 2";

    /// Runs a rule on a Node. Returns the task title of its last finding, and the features that the
    /// finding's remedy takes away.
    fn task(rule: &str, labels: Value, image: &str, kubelet: &str) -> (String, Vec<String>) {
        let info = json!({
            "osImage": image,
            "kubeletVersion": kubelet,
            "kernelVersion": "5.10.230",
            "containerRuntimeVersion": "containerd://1.7.27",
        });
        let node = json!({
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": "a", "labels": labels},
            "status": {"nodeInfo": info},
        });
        let findings = testing::object(&crate::POLICY, node);
        let task = findings.into_iter().rfind(|finding| finding.rule == rule).unwrap().task;
        let features = task.ended_features.into_iter().map(|(feature, _)| feature);
        (task.action.unwrap_or_default(), features.collect())
    }

    #[test]
    fn one_move_resolves_every_finding_of_a_managed_node_group() {
        for rule in ["dropped-image", "cgroup-v1", "containerd-1", "nftables-kernel"] {
            let labels = json!({"eks.amazonaws.com/nodegroup": "legacy"});
            let (action, ended) = task(rule, labels, AL2, "v1.32.3-eks-473151a");
            assert_eq!(action, "Move {subject} to Amazon Linux 2023", "{rule}");
            assert_eq!(ended, ["cgroup-v1", "containerd-1", "node-pool=legacy"], "{rule}");
        }
    }

    #[test]
    fn karpenter_keeps_its_pool() {
        let labels = json!({"karpenter.sh/nodepool": "default"});
        let (_, ended) = task("dropped-image", labels, AL2, "v1.32.3-eks-473151a");
        assert_eq!(ended, ["cgroup-v1", "containerd-1"]);
    }

    #[test]
    fn aks_replaces_a_pool_only_for_windows_and_flatcar() {
        for (sku, is_replaced) in [("Windows2019", true), ("Flatcar", true), ("Ubuntu2204", false)]
        {
            let labels = json!({
                "kubernetes.azure.com/agentpool": "work",
                "kubernetes.azure.com/os-sku": sku,
            });
            let (_, ended) = task("dropped-image", labels, "", "v1.32.3");
            assert_eq!(ended.contains(&"node-pool=work".into()), is_replaced, "{sku}");
        }
    }

    #[test]
    fn the_system_and_the_runtime_of_an_unmanaged_node_are_separate_tasks() {
        let ended = |rule| task(rule, json!({}), "Ubuntu 20.04.6 LTS", "v1.32.3").1;
        assert_eq!(ended("cgroup-v1"), ["cgroup-v1"]);
        assert_eq!(ended("containerd-1"), ["containerd-1", "containerd-open-files"]);
    }

    #[test]
    fn a_newer_kubelet_brings_the_containerd_of_its_image() {
        let labels = || json!({"eks.amazonaws.com/nodegroup": "batch"});
        let ended = |kubelet| task("kubelet-skew", labels(), "Amazon Linux 2023.6", kubelet).1;
        assert_eq!(ended("v1.29.15-eks-473151a"), ["containerd-1"]);
        assert!(ended("v1.26.15-eks-473151a").is_empty());
    }
}
