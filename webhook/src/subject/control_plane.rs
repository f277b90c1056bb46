//! Recognizes the users, groups and field managers of the control plane.

use std::sync::LazyLock;

/// The table of the control plane's user, group and field manager names, each with a link to where
/// it is defined. It is in the Helm chart's folder because the chart reads it too, and a chart can
/// read only its own files.
const TABLE: &str = include_str!("../../../manifests/chart/files/control-plane.tsv");
const KUBE_SYSTEM_ACCOUNT: &str = "system:serviceaccount:kube-system:";

/// The `kind` and `name` of each row. A `*` at the end of a name matches any text.
static NAMES: LazyLock<Vec<[&str; 2]>> =
    LazyLock::new(|| crate::table::rows(TABLE, ["kind", "name"]));

fn is_listed(kind: &str, name: &str) -> bool {
    NAMES.iter().any(|&[listed_kind, pattern]| {
        listed_kind == kind
            && pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start))
    })
}

/// Returns whether a user is a kubelet or a control plane component.
pub fn is_control_plane_user(user: &str) -> bool {
    match user.strip_prefix(KUBE_SYSTEM_ACCOUNT) {
        Some(account) => is_listed("account", account),
        None => is_listed("user", user),
    }
}

pub fn is_control_plane_group(group: &str) -> bool {
    is_listed("group", group)
}

/// Returns whether a field manager is the API server itself.
pub fn is_api_server_manager(manager: &str) -> bool {
    is_listed("server", manager)
}

/// Returns whether a field manager is a control plane component that writes its own objects.
pub fn is_control_plane_manager(manager: &str) -> bool {
    is_api_server_manager(manager) || is_listed("manager", manager)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_of_a_known_kind_and_has_a_source() {
        for [kind, name] in NAMES.iter() {
            assert!(["user", "account", "group", "server", "manager"].contains(kind), "{name}");
            // The Helm chart supports `*` only for these kinds.
            assert!(!name.contains('*') || ["user", "server", "manager"].contains(kind), "{name}");
        }
        for row in TABLE.lines().skip(1) {
            assert!(row.contains("\thttps://"), "{row}");
        }
    }

    #[test]
    fn an_account_is_known_by_its_whole_name_and_only_in_kube_system() {
        let account = |name| is_control_plane_user(&format!("system:serviceaccount:{name}"));
        assert!(account("kube-system:replicaset-controller"));
        assert!(!account("kube-system:helm-controller") && !account("shop:replicaset-controller"));
    }

    #[test]
    fn distributions_control_planes_are_known_and_their_administrators_are_not() {
        for user in
            ["system:k3s-controller", "system:rke2-controller", "eks:addon-manager", "aksService"]
        {
            assert!(is_control_plane_user(user), "{user}");
        }
        for user in ["system:admin", "kubernetes-admin", "masterclient"] {
            assert!(!is_control_plane_user(user), "{user}");
        }
    }
}
