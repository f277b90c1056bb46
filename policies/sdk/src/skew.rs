//! Kubernetes' version skew policy: which control planes each component may be used with.
//!
//! ```
//! use foghorn_sdk::skew::Skew;
//!
//! let kubelet = Skew::node("1.31".parse()?);
//! assert_eq!((kubelet.oldest.minor, kubelet.newest.minor), (31, 34));
//! assert_eq!(kubelet.first_beyond().minor, 35);
//! assert_eq!(Skew::node("1.24".parse()?).newest.minor, 26);
//! assert_eq!(Skew::kubectl("1.31".parse()?).oldest.minor, 30);
//! # Ok::<(), String>(())
//! ```

use crate::Release;

/// Where the policy is written down.
pub const POLICY: &str = "https://kubernetes.io/releases/version-skew-policy/";

/// The policy, and the proposal that widened it for nodes.
pub const SOURCES: &[&str] = &[
    POLICY,
    "https://github.com/kubernetes/enhancements/tree/master/keps/sig-architecture/3935-oldest-node-newest-control-plane",
];

/// By how many minor releases a kubelet or kube-proxy of this release may trail the API server. A
/// kube-proxy may be equally far from the kubelet beside it, in either direction.
pub fn node_lag(release: Release) -> u16 {
    if release < (Release { major: 1, minor: 25 }) { 2 } else { 3 }
}

/// The releases of the API server that a component may be used with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skew {
    /// The oldest that is allowed.
    pub oldest: Release,
    /// The newest that is allowed.
    pub newest: Release,
}

impl Skew {
    /// Returns the API server releases allowed for a kubelet or kube-proxy of this release.
    pub fn node(release: Release) -> Self {
        Self::around(release, 0, node_lag(release))
    }

    /// Returns the API server releases allowed for a scheduler, a controller manager or a cloud
    /// controller manager of this release.
    pub fn controller(release: Release) -> Self {
        Self::around(release, 0, 1)
    }

    /// Returns the API server releases allowed for a kubectl of this release.
    pub fn kubectl(release: Release) -> Self {
        Self::around(release, 1, 1)
    }

    /// Allows only this release of the API server, as for Cluster Autoscaler.
    pub fn exact(release: Release) -> Self {
        Self::around(release, 0, 0)
    }

    /// The first release of the API server that is too new for the component.
    pub fn first_beyond(self) -> Release {
        Release { minor: self.newest.minor.saturating_add(1), ..self.newest }
    }

    fn around(release: Release, older: u16, newer: u16) -> Self {
        Self {
            oldest: Release { minor: release.minor.saturating_sub(older), ..release },
            newest: Release { minor: release.minor.saturating_add(newer), ..release },
        }
    }
}
