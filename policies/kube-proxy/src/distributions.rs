//! The fields in which distributions choose kube-proxy's mode.

use foghorn_flags::Component;
use foghorn_flags::installers::{K0S, TALOS, is_deleted, is_switched_off};
use foghorn_sdk::{Interest, Node, Subject};

/// One distribution's field.
pub(crate) struct Distribution {
    kinds: &'static [&'static str],
    path: &'static str,
    /// Whether it spells modes in capitals.
    shouts: bool,
    /// A field beside the mode that wins over it.
    overridden_by: Option<&'static str>,
}

pub(crate) const DISTRIBUTIONS: &[Distribution] = &[
    // kubernetes-sigs/kind, pkg/apis/config/v1alpha4/types.go
    Distribution::new(&["kind.x-k8s.io/Cluster"], "/networking/kubeProxyMode"),
    // kubernetes/kops, KubeProxyConfig
    Distribution::new(&["kops.k8s.io/Cluster", "kops/Cluster"], "/spec/kubeProxy/proxyMode"),
    // k0sproject/k0s, pkg/apis/k0s/v1beta1/kubeproxy.go
    Distribution::new(K0S, "/**/spec/network/kubeProxy/mode"),
    // gardener/gardener, ProxyModeIPVS
    Distribution {
        shouts: true,
        ..Distribution::new(&["core.gardener.cloud/Shoot"], "/spec/kubernetes/kubeProxy/mode")
    },
    // siderolabs/talos, ProxyConfig
    Distribution {
        overridden_by: Some("extraArgs/proxy-mode"),
        ..Distribution::new(TALOS, "/cluster/proxy/mode")
    },
    // siderolabs/talos, pkg/machinery/config/types/k8s/proxy.go
    Distribution::new(&["/KubeProxyConfig"], "/mode"),
];

impl Distribution {
    const fn new(kinds: &'static [&'static str], path: &'static str) -> Self {
        Self { kinds, path, shouts: false, overridden_by: None }
    }

    fn spelling(&self, mode: &str) -> String {
        if self.shouts { mode.to_ascii_uppercase() } else { mode.to_owned() }
    }

    pub(crate) fn interest(&self, mode: &str) -> Interest {
        Interest::object()
            .kinds(self.kinds.iter().copied())
            .at(self.path)
            .one_of([self.spelling(mode)])
    }

    /// The fields of a subject that put a running kube-proxy in a mode.
    pub(crate) fn choices<'a>(&self, mode: &str, subject: &'a Subject<'_>) -> Vec<Node<'a>> {
        if !subject.is_one_of(self.kinds) {
            return Vec::new();
        }
        let (mut fields, mode) = (subject.select(self.path), self.spelling(mode));
        let moot = |block: Node| {
            let winner = self.overridden_by.and_then(|path| block.at(path));
            is_switched_off(Component::KubeProxy, block)
                || winner.is_some_and(|flag| !is_deleted(flag))
        };
        fields.retain(|field| field.as_str() == Some(&mode) && !field.parent().is_some_and(moot));
        fields
    }
}
