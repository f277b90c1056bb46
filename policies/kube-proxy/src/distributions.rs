//! The fields in which distributions choose kube-proxy's mode.

use foghorn_sdk::{Interest, Node, Subject};

/// One distribution's field.
pub(crate) struct Distribution {
    /// Each a group and a kind. None for a config file that has no kind.
    kinds: &'static [(&'static str, &'static str)],
    path: &'static str,
    /// How it spells ipvs.
    ipvs: &'static str,
    /// A field beside the mode that wins over it.
    overridden_by: Option<&'static str>,
}

pub(crate) const DISTRIBUTIONS: &[Distribution] = &[
    // kubernetes-sigs/kind, pkg/apis/config/v1alpha4/types.go
    Distribution::new(&[("kind.x-k8s.io", "Cluster")], "/networking/kubeProxyMode"),
    // kubernetes/kops, KubeProxyConfig
    Distribution::new(
        &[("kops.k8s.io", "Cluster"), ("kops", "Cluster")],
        "/spec/kubeProxy/proxyMode",
    ),
    // k0sproject/k0s, pkg/apis/k0s/v1beta1/kubeproxy.go. k0sctl and k0smotron nest that config.
    Distribution::new(
        &[
            ("k0s.k0sproject.io", "ClusterConfig"),
            ("k0s.k0sproject.io", "Cluster"),
            ("k0sctl.k0sproject.io", "Cluster"),
            ("k0smotron.io", "Cluster"),
            ("controlplane.cluster.x-k8s.io", "K0sControlPlane"),
            ("controlplane.cluster.x-k8s.io", "K0sControlPlaneTemplate"),
            ("controlplane.cluster.x-k8s.io", "K0smotronControlPlane"),
        ],
        "/**/spec/network/kubeProxy/mode",
    ),
    // gardener/gardener, ProxyModeIPVS
    Distribution {
        ipvs: "IPVS",
        ..Distribution::new(&[("core.gardener.cloud", "Shoot")], "/spec/kubernetes/kubeProxy/mode")
    },
    // siderolabs/talos, ProxyConfig
    Distribution {
        overridden_by: Some("extraArgs/proxy-mode"),
        ..Distribution::new(&[], "/cluster/proxy/mode")
    },
];

impl Distribution {
    const fn new(kinds: &'static [(&'static str, &'static str)], path: &'static str) -> Self {
        Self { kinds, path, ipvs: "ipvs", overridden_by: None }
    }

    pub(crate) fn interest(&self) -> Interest {
        let kinds = self.kinds.iter().map(|(group, kind)| format!("{group}/{kind}"));
        Interest::object().kinds(kinds).at(self.path).one_of([self.ipvs])
    }

    /// The fields of a subject that put a running kube-proxy in ipvs mode.
    pub(crate) fn ipvs_modes<'a>(&self, subject: &'a Subject<'_>) -> Vec<Node<'a>> {
        let ours = match self.kinds {
            [] => subject.is("", ""),
            kinds => kinds.iter().any(|(group, kind)| subject.is(group, kind)),
        };
        let mut modes = if ours { subject.select(self.path) } else { Vec::new() };
        let moot = |block: Node| {
            is_switched_off(block)
                || self.overridden_by.is_some_and(|path| block.at(path).is_some())
        };
        modes.retain(|mode| mode.as_str() == Some(self.ipvs) && !mode.parent().is_some_and(moot));
        modes
    }
}

/// Whether the mapping that configures kube-proxy also tells the distribution not to run it.
pub(crate) fn is_switched_off(block: Node) -> bool {
    let says = |key, value| block.get(key).and_then(Node::as_bool) == Some(value);
    says("disabled", true) || says("enabled", false) || says("disable-kube-proxy", true)
}
