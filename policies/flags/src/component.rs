//! Recognises components by their other names, in subcommands, variables and k3s options.

use crate::Component;

/// The component that a hyperkube subcommand starts.
pub(crate) fn of_subcommand(word: &str) -> Option<Component> {
    Component::named(word).or_else(|| Component::named(&format!("kube-{word}")))
}

/// Returns the prefix of a component's environment variables, such as `KUBE_PROXY_`.
pub(crate) fn variable_prefix(component: Component) -> String {
    component.name().to_ascii_uppercase().replace('-', "_") + "_"
}

/// The component whose flags a variable such as `KUBELET_EXTRA_ARGS` holds.
pub(crate) fn of_variable(name: &str) -> Option<Component> {
    let (stem, ending) = name.rsplit_once('_')?;
    if !matches!(ending, "ARGS" | "OPTS" | "OPTIONS" | "FLAGS") {
        return None;
    }
    let stem = ["_EXTRA", "_KUBEADM", "_CONFIG", "_KUBECONFIG", "_CGROUP", "_NETWORK", "_DNS"]
        .into_iter()
        .find_map(|middle| stem.strip_suffix(middle))
        .unwrap_or(stem);
    Component::ALL
        .into_iter()
        .find(|component| variable_prefix(*component).strip_suffix('_') == Some(stem))
}

/// The component that an option of k3s or RKE2, such as `kubelet-arg`, passes a flag to.
pub(crate) fn of_k3s_option(name: &str) -> Option<Component> {
    Component::named(name.trim_end_matches('+').strip_suffix("-arg")?)
}
