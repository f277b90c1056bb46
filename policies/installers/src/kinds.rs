//! The kinds that installers and components read.

pub(crate) const PATTERNS: &[KindPattern] = include!(concat!(env!("OUT_DIR"), "/kinds.rs"));

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Cluster,
    ComponentConfig,
}

pub(crate) struct KindPattern {
    /// The API group. A leading `*` stands for any text.
    pub group: &'static str,
    /// The kind's name, or `*` for any kind.
    pub kind: &'static str,
    pub role: Role,
}

/// Returns whether objects of this kind belong to an installer, and describe a cluster or its
/// nodes.
pub fn describes_cluster(api_version: &str, kind: &str) -> bool {
    has_role(api_version, kind, Role::Cluster)
}

/// Returns whether this kind is a config file of kubeadm or of a Kubernetes component. Patches to
/// such files in a kind cluster config count too, although they have no `apiVersion`.
pub fn is_component_config(api_version: &str, kind: &str) -> bool {
    has_role(api_version, kind, Role::ComponentConfig)
}

fn has_role(api_version: &str, kind: &str, role: Role) -> bool {
    // Return early for the API versions of most admission requests, which no installer uses.
    if matches!(api_version, "v1" | "apps/v1" | "batch/v1") {
        return false;
    }
    let group = api_version.rsplit_once('/').map_or("", |(group, _)| group);
    PATTERNS.iter().any(|pattern| {
        pattern.role == role
            && (pattern.kind == kind || pattern.kind == "*")
            && match pattern.group.strip_prefix('*') {
                Some(ending) => group.ends_with(ending),
                None => group == pattern.group,
            }
    })
}
