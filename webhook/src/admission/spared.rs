//! The requests that are never denied, because a denial would wedge a cluster.

use super::Request;

const SERVICE_ACCOUNT: &str = "system:serviceaccount:";

/// How the names of the control plane's own users begin.
const CONTROL_PLANE: [&str; 8] = [
    "system:addon-manager",
    "system:apiserver",
    "system:bootstrap:",
    "system:cloud-controller-manager",
    "system:kube-",
    "system:node:",
    "cloud-controller-manager",
    "eks:",
];

/// The accounts of kube-controller-manager whose names do not end in `-controller`.
const OTHER_CONTROLLERS: [&str; 11] = [
    "bootstrap-signer",
    "cloud-controller-manager",
    "cloud-provider",
    "generic-garbage-collector",
    "horizontal-pod-autoscaler",
    "legacy-service-account-token-cleaner",
    "persistent-volume-binder",
    "pod-garbage-collector",
    "root-ca-cert-publisher",
    "token-cleaner",
    "kube-proxy",
];

impl Request<'_> {
    /// Whether it is answered without a look at the object.
    pub fn passes_at_once(&self) -> bool {
        matches!(self.operation(), "DELETE" | "CONNECT")
            || matches!(self.sub_resource(), "status" | "scale")
    }

    /// Whether it could be spared, or be an update with nothing new, for all that shows without its object.
    pub fn may_be_spared(&self) -> bool {
        self.operation() == "UPDATE" || self.user().starts_with(SERVICE_ACCOUNT) || self.is_spared()
    }

    /// Whether it may be warned but never denied, whatever is found.
    pub fn is_spared(&self) -> bool {
        let object = self.object.as_ref().ok();
        let being_deleted =
            object.is_some_and(|object| !object.metadata().get("deletionTimestamp").is_null());
        let from_its_controller = self.user().starts_with(SERVICE_ACCOUNT)
            && object.is_some_and(|object| object.controller().is_some());
        being_deleted
            || from_its_controller
            || self.is_in_group("system:nodes")
            || is_control_plane(self.user())
    }
}

/// Whether a user is a kubelet, or a part of the control plane.
pub fn is_control_plane(user: &str) -> bool {
    let account =
        user.strip_prefix(SERVICE_ACCOUNT).and_then(|rest| rest.strip_prefix("kube-system:"));
    CONTROL_PLANE.iter().any(|prefix| user.starts_with(prefix))
        || account
            .is_some_and(|name| name.ends_with("-controller") || OTHER_CONTROLLERS.contains(&name))
}
