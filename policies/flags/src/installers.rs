//! What several policies must know of installers and distributions.

use foghorn_sdk::Node;

use crate::Component;

/// k0s's config, and the kinds of k0sctl and k0smotron that nest it or pass options to k0s.
pub const K0S: &[&str] = &[
    "k0s.k0sproject.io/ClusterConfig",
    "k0s.k0sproject.io/Cluster",
    "k0sctl.k0sproject.io/Cluster",
    "k0sctl.k0sproject.io/cluster",
    "k0smotron.io/Cluster",
    "K0sControlPlane",
    "K0sControlPlaneTemplate",
    "K0sControllerConfig",
    "K0sWorkerConfig",
    "K0sWorkerConfigTemplate",
    "K0smotronControlPlane",
    "K0smotronControlPlaneTemplate",
];

/// EKS's nodeadm config, and the kinds of Cluster API that make one.
pub const NODEADM: &[&str] = &["node.eks.aws/NodeConfig", "NodeadmConfig", "NodeadmConfigTemplate"];

/// Talos's machine config, which has neither group nor kind.
pub const TALOS: &[&str] = &["/"];

/// Keys whose text a node's provisioner writes to disk or runs.
pub const PROVISIONED: &[&str] = &[
    "content",
    "contents",
    "inline",
    "userData",
    "overrideBootstrapCommand",
    // So spelt by Cluster API's EKSConfig.
    "boostrapCommandOverride",
    "preBootstrapCommands",
    "postBootstrapCommands",
    "preKubeadmCommands",
    "postKubeadmCommands",
    "preNodeadmCommands",
    "preRKE2Commands",
    "postRKE2Commands",
];

/// Whether a value of a patch takes its key away.
pub fn is_deleted(value: Node<'_>) -> bool {
    value.is_null() || value.text("$patch") == Some("delete")
}

/// Whether the mapping that configures a component also tells the distribution not to run it.
pub fn is_switched_off(component: Component, block: Node<'_>) -> bool {
    let (k3s_option, rke2_name) = match component {
        Component::ApiServer => ("disable-apiserver", None),
        Component::ControllerManager => ("disable-controller-manager", None),
        Component::Scheduler => ("disable-scheduler", Some("scheduler")),
        Component::KubeProxy => ("disable-kube-proxy", Some("kubeProxy")),
        Component::Kubelet => return false,
    };
    let says = |key, value| block.get(key).and_then(Node::as_bool) == Some(value);
    // Cluster API's RKE2 kinds keep a list beside `agentConfig` and inside `serverConfig`.
    let spec = block.parent().and_then(Node::parent);
    let mut disabled = spec
        .into_iter()
        .flat_map(|spec| spec.items("serverConfig/disableComponents/kubernetesComponents"));
    says("disabled", true)
        || says("enabled", false)
        || says(k3s_option, true)
        || disabled.any(|name| rke2_name.is_some() && name.as_str() == rke2_name)
}
