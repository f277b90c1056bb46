//! Flags in the typed fields of installers and distributions.

use foghorn_sdk::{Node, Subject};

use crate::Component::{self, ApiServer, ControllerManager, KubeProxy, Kubelet, Scheduler};
use crate::command::Found;
use crate::shell::Word;
use crate::{Flag, Place, pflag};

/// What a subject must be for a path to mean flags: a Helm chart has `scheduler.extraArgs` too.
pub(crate) enum Holder {
    /// One of these, each `Kind` or `group/Kind`.
    Kinds(&'static [&'static str]),
    /// A file with no kind, which is a guess unless it has Talos's `version`.
    Talos,
    /// Anything, as the key is unmistakable.
    Any,
}

impl Holder {
    pub(crate) fn kinds(&self) -> Vec<&'static str> {
        if let Self::Kinds(kinds) = self { kinds.to_vec() } else { Vec::new() }
    }

    /// How sure it is that the subject is such a holder, or none if it is not.
    fn certainty(&self, subject: &Subject) -> Option<bool> {
        let kind = subject.identity().kind.as_str();
        let is = |wanted: &&str| match wanted.split_once('/') {
            Some((group, kind)) => subject.is(group, kind),
            None => *wanted == kind,
        };
        match self {
            Self::Kinds(kinds) => kinds.iter().any(is).then_some(true),
            Self::Talos => {
                kind.is_empty().then(|| subject.root().text("version") == Some("v1alpha1"))
            }
            Self::Any => Some(true),
        }
    }
}

/// The fields of one installer.
pub(crate) struct Family {
    place: Place,
    pub(crate) holder: Holder,
    pub(crate) paths: &'static [(Component, &'static str)],
}

pub(crate) const FIELDS: &[Family] = &[
    Family {
        place: Place::Kubeadm,
        // kind's patches have no apiVersion, and so no group.
        holder: Holder::Kinds(&["kubeadm.k8s.io/ClusterConfiguration", "/ClusterConfiguration"]),
        paths: &[
            (ApiServer, "/apiServer/extraArgs"),
            (ControllerManager, "/controllerManager/extraArgs"),
            (Scheduler, "/scheduler/extraArgs"),
        ],
    },
    Family {
        place: Place::Kubeadm,
        holder: Holder::Kinds(&["InitConfiguration", "JoinConfiguration"]),
        paths: &[(Kubelet, "/nodeRegistration/kubeletExtraArgs")],
    },
    Family {
        place: Place::Kubeadm,
        holder: Holder::Kinds(&[
            "KubeadmControlPlane",
            "KubeadmControlPlaneTemplate",
            "KubeadmConfig",
            "KubeadmConfigTemplate",
        ]),
        paths: &[
            (ApiServer, "/spec/**/apiServer/extraArgs"),
            (ControllerManager, "/spec/**/controllerManager/extraArgs"),
            (Scheduler, "/spec/**/scheduler/extraArgs"),
            (Kubelet, "/spec/**/nodeRegistration/kubeletExtraArgs"),
        ],
    },
    Family {
        place: Place::Eks,
        holder: Holder::Kinds(&["node.eks.aws/NodeConfig"]),
        paths: &[(Kubelet, "/spec/kubelet/flags")],
    },
    Family {
        place: Place::Eks,
        holder: Holder::Kinds(&["EKSConfig", "EKSConfigTemplate"]),
        paths: &[(Kubelet, "/spec/**/kubeletExtraArgs")],
    },
    Family {
        place: Place::K3s,
        holder: Holder::Any,
        paths: &[
            (ApiServer, "/**/kube-apiserver-arg"),
            (ControllerManager, "/**/kube-controller-manager-arg"),
            (Scheduler, "/**/kube-scheduler-arg"),
            (Kubelet, "/**/kubelet-arg"),
            (KubeProxy, "/**/kube-proxy-arg"),
            // In a drop-in file, `+` appends to what earlier files gave.
            (ApiServer, "/kube-apiserver-arg+"),
            (ControllerManager, "/kube-controller-manager-arg+"),
            (Scheduler, "/kube-scheduler-arg+"),
            (Kubelet, "/kubelet-arg+"),
            (KubeProxy, "/kube-proxy-arg+"),
        ],
    },
    Family {
        place: Place::K3s,
        holder: Holder::Kinds(&[
            "RKE2ControlPlane",
            "RKE2ControlPlaneTemplate",
            "RKE2Config",
            "RKE2ConfigTemplate",
        ]),
        paths: &[
            (ApiServer, "/spec/**/kubeAPIServer/extraArgs"),
            (ControllerManager, "/spec/**/kubeControllerManager/extraArgs"),
            (Scheduler, "/spec/**/kubeScheduler/extraArgs"),
            (Kubelet, "/spec/**/kubelet/extraArgs"),
            (KubeProxy, "/spec/**/kubeProxy/extraArgs"),
        ],
    },
    Family {
        place: Place::K0s,
        holder: Holder::Kinds(&[
            "k0s.k0sproject.io/ClusterConfig",
            "k0s.k0sproject.io/Cluster",
            "k0sctl.k0sproject.io/Cluster",
            "k0smotron.io/Cluster",
            "K0sControlPlane",
            "K0sControlPlaneTemplate",
            "K0smotronControlPlane",
        ]),
        paths: &[
            (ApiServer, "/**/spec/api/extraArgs"),
            (ControllerManager, "/**/spec/controllerManager/extraArgs"),
            (Scheduler, "/**/spec/scheduler/extraArgs"),
            (KubeProxy, "/**/spec/network/kubeProxy/extraArgs"),
        ],
    },
    Family {
        place: Place::Talos,
        holder: Holder::Talos,
        paths: &[
            (ApiServer, "/cluster/apiServer/extraArgs"),
            (ControllerManager, "/cluster/controllerManager/extraArgs"),
            (Scheduler, "/cluster/scheduler/extraArgs"),
            (Kubelet, "/machine/kubelet/extraArgs"),
            (KubeProxy, "/cluster/proxy/extraArgs"),
        ],
    },
];

pub(crate) fn read<'a>(subject: &'a Subject<'_>, found: &mut Found<'a>) {
    // A manifest kept as text may never be applied. An installer's own config has no other use.
    let kind = &subject.identity().kind;
    let applied =
        subject.pointer().is_empty() || kind.ends_with("Configuration") || kind == "NodeConfig";
    for family in FIELDS {
        let Some(certain) = family.holder.certainty(subject) else { continue };
        for (component, path) in family.paths {
            for node in subject.select(path) {
                let flags = flags_in(node, family.place);
                found.add(*component, family.place, node, flags, certain && applied);
            }
        }
    }
}

/// Reads a mapping, a list of `{name, value}`, a list of strings, or one string.
fn flags_in(field: Node<'_>, place: Place) -> Vec<Flag<'_>> {
    let entries = field.as_str().map(|_| field).into_iter().chain(field.children());
    let entries = entries.take(Found::MOST);
    if field.is_map() {
        return entries.filter_map(|entry| pair(entry.key()?, Some(entry), entry)).collect();
    }
    if place == Place::Eks {
        // nodeadm joins its list with spaces.
        let words = entries.flat_map(|entry| Word::item(entry).into_iter().flat_map(Word::split));
        return pflag::parse(&words.take(Found::MOST).collect::<Vec<_>>()).flags;
    }
    entries
        .filter_map(|entry| match entry.text("name") {
            Some(name) => pair(name, entry.get("value"), entry),
            None => pflag::single(&Word::item(entry)?),
        })
        .collect()
}

fn pair<'a>(name: &str, value: Option<Node<'a>>, node: Node<'a>) -> Option<Flag<'a>> {
    // In a patch, null takes the flag away.
    if node.is_null() {
        return None;
    }
    let parts = value.into_iter().flat_map(Node::descendants).filter_map(Node::scalar);
    let value = Some(parts.collect::<Vec<_>>().join(","));
    Some(Flag { name: pflag::normalise(name)?, value, node, excerpt: None, certain: true })
}
