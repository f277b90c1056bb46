//! The config files of components, and the installers' typed fields that stand for flags.

use foghorn_flags::Component::{self, ApiServer, ControllerManager, KubeProxy, Kubelet, Scheduler};
use foghorn_sdk::{Interest, Node, Subject};

/// Kinds, each `group/Kind`. A kind patch has no apiVersion, and so no group.
pub(crate) type Kinds = &'static [&'static str];

pub(crate) const KUBELET: Kinds =
    &["kubelet.config.k8s.io/KubeletConfiguration", "/KubeletConfiguration"];
const KUBE_PROXY: Kinds =
    &["kubeproxy.config.k8s.io/KubeProxyConfiguration", "/KubeProxyConfiguration"];
const SCHEDULER: Kinds = &["kubescheduler.config.k8s.io/KubeSchedulerConfiguration"];
pub(crate) const KOPS: Kinds = &["kops.k8s.io/Cluster", "kops.k8s.io/InstanceGroup"];

/// The file that each component reads.
pub(crate) const FILES: &[(Kinds, Component)] =
    &[(KUBELET, Kubelet), (KUBE_PROXY, KubeProxy), (SCHEDULER, Scheduler)];

/// Mappings from gate to value, and whose they are; none for every component.
pub(crate) const GATE_MAPS: &[(Kinds, &str, Option<Component>)] = &[
    (KUBELET, "/featureGates", Some(Kubelet)),
    (KUBE_PROXY, "/featureGates", Some(KubeProxy)),
    (&["kind.x-k8s.io/Cluster"], "/featureGates", None),
    (&["node.eks.aws/NodeConfig"], "/spec/kubelet/config/featureGates", Some(Kubelet)),
    (KOPS, "/spec/kubeAPIServer/featureGates", Some(ApiServer)),
    (KOPS, "/spec/kubeControllerManager/featureGates", Some(ControllerManager)),
    (KOPS, "/spec/kubeScheduler/featureGates", Some(Scheduler)),
    (KOPS, "/spec/kubeProxy/featureGates", Some(KubeProxy)),
    (KOPS, "/spec/kubelet/featureGates", Some(Kubelet)),
    (KOPS, "/spec/masterKubelet/featureGates", Some(Kubelet)),
    (KOPS, "/spec/controlPlaneKubelet/featureGates", Some(Kubelet)),
];

/// The interests in a path of these kinds, in a file or embedded.
pub(crate) fn interests(kinds: Kinds, path: &str) -> [Interest; 2] {
    Interest::object().kinds(kinds.iter().copied()).at(path).bare_or_embedded()
}

/// Whether the subject is one of these kinds.
pub(crate) fn is_one_of(subject: &Subject, kinds: Kinds) -> bool {
    kinds
        .iter()
        .filter_map(|kind| kind.split_once('/'))
        .any(|(group, kind)| subject.is(group, kind))
}

/// Whether something reads the subject. Any other manifest kept as text may never be applied.
pub(crate) fn is_in_use(subject: &Subject) -> bool {
    let kind = &subject.identity().kind;
    subject.pointer().is_empty() || kind.ends_with("Configuration") || kind == "NodeConfig"
}

/// Whether a field holds more than the zero values with which kubeadm fills the files it writes.
pub(crate) fn is_set(field: Node<'_>) -> bool {
    let mut scalars = field.descendants().filter_map(Node::scalar);
    scalars.any(|value| !matches!(&*value, "" | "0" | "0s" | "false"))
}
