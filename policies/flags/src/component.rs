//! The components, and the names that they go by.

use std::fmt;

/// A Kubernetes program that takes flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Component {
    /// kube-apiserver.
    ApiServer,
    /// kube-controller-manager.
    ControllerManager,
    /// kube-scheduler.
    Scheduler,
    /// The kubelet.
    Kubelet,
    /// kube-proxy.
    KubeProxy,
}

impl Component {
    /// All five.
    pub const ALL: [Self; 5] =
        [Self::ApiServer, Self::ControllerManager, Self::Scheduler, Self::Kubelet, Self::KubeProxy];

    /// The name of its binary.
    pub fn name(self) -> &'static str {
        match self {
            Self::ApiServer => "kube-apiserver",
            Self::ControllerManager => "kube-controller-manager",
            Self::Scheduler => "kube-scheduler",
            Self::Kubelet => "kubelet",
            Self::KubeProxy => "kube-proxy",
        }
    }

    /// The component whose binary has this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|component| component.name() == name)
    }

    /// The component that a hyperkube subcommand starts.
    pub(crate) fn of_subcommand(word: &str) -> Option<Self> {
        Self::named(word).or_else(|| Self::named(&format!("kube-{word}")))
    }

    /// How the names of its variables start.
    pub(crate) fn variable_prefix(self) -> String {
        self.name().to_ascii_uppercase().replace('-', "_") + "_"
    }

    /// The component whose flags a variable such as `KUBELET_EXTRA_ARGS` holds.
    pub(crate) fn of_variable(name: &str) -> Option<Self> {
        let (stem, ending) = name.rsplit_once('_')?;
        if !matches!(ending, "ARGS" | "OPTS" | "OPTIONS" | "FLAGS") {
            return None;
        }
        let stem = ["_EXTRA", "_KUBEADM", "_CONFIG", "_KUBECONFIG", "_CGROUP", "_NETWORK", "_DNS"]
            .into_iter()
            .find_map(|middle| stem.strip_suffix(middle))
            .unwrap_or(stem);
        Self::ALL.into_iter().find(|one| one.variable_prefix().strip_suffix('_') == Some(stem))
    }

    /// The component that an option of k3s or RKE2, such as `kubelet-arg`, passes a flag to.
    pub(crate) fn of_k3s_option(name: &str) -> Option<Self> {
        Self::named(name.trim_end_matches('+').strip_suffix("-arg")?)
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
