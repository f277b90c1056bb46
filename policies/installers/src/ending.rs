//! The features that workloads lose when a node's image or runtime changes. An upgrade plan lists
//! the findings that depend on these features before that change.

use foghorn_sdk::Finding;

use crate::{cgroup_v1, containerd};

/// A feature that nodes lose when a remedy is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending<'a> {
    /// The nodes get cgroup v2.
    CgroupV1,
    /// The nodes get containerd 2.
    Containerd1,
    /// The nodes get the systemd unit of containerd 2, which has a lower limit on open files.
    OpenFiles,
    /// The pool of this name is replaced by a pool with another name.
    Pool(&'a str),
}

impl Ending<'_> {
    /// Records that following the finding's remedy takes this feature away from the nodes.
    pub fn add_to(self, finding: &mut Finding) -> &mut Finding {
        match self {
            Self::CgroupV1 => finding.ends_feature(
                cgroup_v1::FEATURE,
                "your upgrade moves nodes to cgroup v2, where this stops working",
            ),
            Self::Containerd1 => finding.ends_feature(
                containerd::FEATURE,
                "your upgrade moves nodes to containerd 2, where this stops working",
            ),
            Self::OpenFiles => finding.ends_feature(
                containerd::OPEN_FILES_FEATURE,
                "your upgrade moves nodes to containerd 2, whose systemd unit does not raise the limit",
            ),
            Self::Pool(name) => finding.ends_feature(
                format!("node-pool={name}"),
                "your upgrade replaces that node pool with a new pool, which has another name",
            ),
        }
    }
}
