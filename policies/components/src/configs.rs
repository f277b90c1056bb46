//! The config files of components, and the installers' typed fields that stand for flags.

use foghorn_flags::Component::{self, ApiServer, ControllerManager, KubeProxy, Kubelet, Scheduler};
use foghorn_flags::installers::{K0S, NODEADM, TALOS, is_deleted, is_switched_off};
use foghorn_sdk::{Interest, Node, Subject};

/// Kinds, as interests name them. A kind patch has no apiVersion, and so no group.
pub(crate) type Kinds = &'static [&'static str];

const KUBELET: Kinds = &["kubelet.config.k8s.io/KubeletConfiguration", "/KubeletConfiguration"];
const KUBE_PROXY: Kinds =
    &["kubeproxy.config.k8s.io/KubeProxyConfiguration", "/KubeProxyConfiguration"];
const SCHEDULER: Kinds = &["kubescheduler.config.k8s.io/KubeSchedulerConfiguration"];
pub(crate) const KOPS: Kinds = &["kops.k8s.io/Cluster", "kops.k8s.io/InstanceGroup"];

/// The file that each component reads, and the places in which installers nest its content.
pub(crate) const FILES: &[(Kinds, &str, Component)] = &[
    (KUBELET, "", Kubelet),
    (KUBE_PROXY, "", KubeProxy),
    (SCHEDULER, "", Scheduler),
    (NODEADM, "/spec/**/kubelet/config", Kubelet),
    (K0S, "/**/spec/workerProfiles/*/values", Kubelet),
    (TALOS, "/machine/kubelet/extraConfig", Kubelet),
    (TALOS, "/cluster/scheduler/config", Scheduler),
    (&["/KubeletConfig"], "/config", Kubelet),
    (&["/KubeProxyConfig"], "/config", KubeProxy),
    (&["/KubeSchedulerConfig"], "/config", Scheduler),
];

/// k0s's gates, each `{name, enabled, components}`.
pub(crate) const K0S_GATES: &str = "/**/spec/featureGates/*/name";

/// Mappings from gate to value outside those files, and whose they are; none for every component.
pub(crate) const GATE_MAPS: &[(Kinds, &str, Option<Component>)] = &[
    (&["kind.x-k8s.io/Cluster"], "/featureGates", None),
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

/// The values at a path of these kinds, unless they configure a component that is switched off.
pub(crate) fn select<'a>(
    subject: &'a Subject<'_>,
    kinds: Kinds,
    path: &str,
    component: Option<Component>,
) -> Vec<Node<'a>> {
    let mut values = if subject.is_one_of(kinds) { subject.select(path) } else { Vec::new() };
    values.retain(|value| {
        !component
            .zip(value.parent())
            .is_some_and(|(component, block)| is_switched_off(component, block))
    });
    values
}

/// The content of each config file in a subject.
pub(crate) fn files<'a>(subject: &'a Subject<'_>) -> impl Iterator<Item = (Component, Node<'a>)> {
    FILES.iter().flat_map(|&(kinds, path, component)| {
        select(subject, kinds, path, Some(component)).into_iter().map(move |file| (component, file))
    })
}

/// Whether something reads the subject. Any other manifest kept as text may never be applied.
pub(crate) fn is_in_use(subject: &Subject) -> bool {
    let kind = &subject.identity().kind;
    subject.pointer().is_empty() || kind.ends_with("Configuration") || kind == "NodeConfig"
}

/// Whether a field holds more than the zero values with which kubeadm fills the files it writes.
pub(crate) fn is_set(field: Node<'_>) -> bool {
    let mut scalars = field.descendants().filter_map(Node::scalar);
    !is_deleted(field) && scalars.any(|value| !matches!(&*value, "" | "0" | "0s" | "false"))
}
