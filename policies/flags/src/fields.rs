//! Flags in the typed fields of installers and distributions.

use foghorn_sdk::{Node, Subject};

use crate::Component::{self, ApiServer, ControllerManager, KubeProxy, Kubelet, Scheduler};
use crate::command::{Found, Reader};
use crate::installers::{K0S, NODEADM, is_deleted, is_switched_off};
use crate::shell::Word;
use crate::variables::Variables;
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
        match self {
            Self::Kinds(kinds) => subject.is_one_of(kinds).then_some(true),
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
        holder: Holder::Kinds(NODEADM),
        paths: &[(Kubelet, "/spec/**/kubelet/flags")],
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
        holder: Holder::Kinds(K0S),
        paths: &[
            (ApiServer, "/**/spec/api/extraArgs"),
            (ControllerManager, "/**/spec/controllerManager/extraArgs"),
            (Scheduler, "/**/spec/scheduler/extraArgs"),
            (KubeProxy, "/**/spec/network/kubeProxy/extraArgs"),
            (ApiServer, "/**/spec/api/rawArgs"),
            (ControllerManager, "/**/spec/controllerManager/rawArgs"),
            (Scheduler, "/**/spec/scheduler/rawArgs"),
            (KubeProxy, "/**/spec/network/kubeProxy/rawArgs"),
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
    talos_document(&["/KubeAPIServerConfig"], &[(ApiServer, "/extraArgs")]),
    talos_document(&["/KubeControllerManagerConfig"], &[(ControllerManager, "/extraArgs")]),
    talos_document(&["/KubeSchedulerConfig"], &[(Scheduler, "/extraArgs")]),
    talos_document(&["/KubeletConfig"], &[(Kubelet, "/extraArgs")]),
    talos_document(&["/KubeProxyConfig"], &[(KubeProxy, "/extraArgs")]),
];

/// Lists of options for k0s itself, such as `--kubelet-extra-args`. An interest in words finds them.
const K0S_OPTIONS: [&str; 4] = [
    "/spec/hosts/*/installFlags",
    "/spec/args",
    "/spec/template/spec/args",
    "/spec/**/k0sConfigSpec/args",
];

/// From Talos 1.14 each component has a document of its own, with a version and no group.
const fn talos_document(
    kinds: &'static [&'static str],
    paths: &'static [(Component, &'static str)],
) -> Family {
    Family { place: Place::TalosDocument, holder: Holder::Kinds(kinds), paths }
}

pub(crate) fn read<'a>(subject: &'a Subject<'_>, found: &mut Found<'a>) {
    // A manifest kept as text may never be applied. An installer's own config has no other use.
    let kind = &subject.identity().kind;
    let applied =
        subject.pointer().is_empty() || kind.ends_with("Configuration") || kind == "NodeConfig";
    for family in FIELDS {
        let Some(certain) = family.holder.certainty(subject) else { continue };
        for (component, path) in family.paths {
            for node in subject.select(path) {
                if !node.parent().is_some_and(|block| is_switched_off(*component, block)) {
                    let flags = flags_in(node, family.place, found);
                    found.add(*component, family.place, node, flags, certain && applied);
                }
            }
        }
    }
    let options = K0S_OPTIONS.iter().filter(|_| subject.is_one_of(K0S));
    for list in options.flat_map(|path| subject.select(path)) {
        let items = list.children().filter_map(Word::item);
        let words =
            Word::bounded(items.flat_map(|item| k0s_option(Word { certain: applied, ..item })));
        Reader { found, variables: Variables::default(), place: Place::K0s }.passed_on(&words);
    }
}

/// An item may quote its value as for a shell, or leave all that follows its `=` unquoted.
fn k0s_option(item: Word<'_>) -> Vec<Word<'_>> {
    let has_value = item.text.split(' ').next().is_some_and(|name| name.contains('='));
    if has_value && !item.text.contains(['"', '\'']) { vec![item] } else { item.split() }
}

/// Reads a mapping, a list of `{name, value}`, a list of strings, or one string.
fn flags_in<'a>(field: Node<'a>, place: Place, found: &mut Found<'a>) -> Vec<Flag<'a>> {
    let entries = field.as_str().map(|_| field).into_iter().chain(field.children());
    let words = match place {
        _ if field.is_map() => {
            let flags = entries.filter_map(|entry| pair(entry.key()?, Some(entry), entry));
            return flags.take(Found::MOST + 1).collect();
        }
        // nodeadm joins its list with spaces.
        Place::Eks => Word::bounded(entries.filter_map(Word::item).flat_map(Word::split)),
        Place::K0s => Word::bounded(entries.filter_map(Word::item)),
        _ => {
            let flags = entries.filter_map(|entry| match entry.text("name") {
                Some(name) => pair(name, entry.get("value"), entry),
                None if place == Place::K3s => pflag::k3s(&Word::item(entry)?),
                None => pflag::single(&Word::item(entry)?),
            });
            return flags.take(Found::MOST + 1).collect();
        }
    };
    found.require_whole(&words);
    pflag::parse(&words).flags
}

fn pair<'a>(name: &str, value: Option<Node<'a>>, node: Node<'a>) -> Option<Flag<'a>> {
    if is_deleted(node) {
        return None;
    }
    let parts = value.into_iter().flat_map(Node::descendants).filter_map(Node::scalar);
    let value = Some(parts.collect::<Vec<_>>().join(","));
    Some(Flag { name: pflag::normalise(name)?, value, node, excerpt: None, certain: true })
}
