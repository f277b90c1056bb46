//! Works out which nodes have a kernel that was built without the cgroup v1 controllers.

use foghorn_sdk::{Knowledge, Need, Related, Row, Subject, Table, Timeline};

use crate::runtime::Fault;
use crate::runtime::version::Version;

const KERNELS: Table = Table::new(include_str!("../data/kernels.tsv"));

/// The first kernel that can be built without the cgroup v1 memory and cpuset controllers.
const FIRST_KERNEL: &str = "6.12";

/// The feature name for findings that apply only from the release in which a platform's node image
/// gets such a kernel.
pub const FEATURE: &str = "cgroup-v1-controllers";

pub const NODES: Need = Need::in_cluster(
    "/Node",
    &["/metadata/labels", "/status/nodeInfo/osImage", "/status/nodeInfo/kernelVersion"],
);

/// The maximum number of Nodes to examine for one pod. This bounds the cost in a large cluster.
const LIMIT: u32 = 500;

/// The kernel of one Node.
pub struct Kernel {
    pub system: &'static str,
    pub version: Version,
}

/// Whether a kernel breaks JVMs that look for their controllers in `/proc/cgroups`.
#[derive(PartialEq)]
pub enum Exposure {
    Safe,
    Unknown,
    Exposed(Fault),
}

impl Kernel {
    /// Returns the kernels of the Nodes that a pod's `nodeSelector` allows. The pod's current node
    /// does not matter, because an upgrade moves the pod.
    pub fn all_for(pod: &Subject) -> Vec<Self> {
        let nodes = match pod.at("/spec/nodeSelector").filter(|selector| selector.is_map()) {
            Some(selector) => NODES.at_most(LIMIT).selected_by(selector),
            None => NODES.at_most(LIMIT).all(),
        };
        nodes.into_iter().filter_map(Self::of).collect()
    }

    fn of(node: Related) -> Option<Self> {
        let system = node.text("/status/nodeInfo/osImage").unwrap_or_default();
        let version = Version::parse(node.text("/status/nodeInfo/kernelVersion")?)?;
        (!system.starts_with("Windows")).then_some(Self { system, version })
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        KERNELS.rows().filter(|row| self.system.starts_with(row.cell(0)))
    }

    pub fn exposure(&self) -> Exposure {
        let reaches = |version: &Version, first: &str| {
            Version::parse(first).is_some_and(|first| !version.is_before(&first))
        };
        if !reaches(&self.version, FIRST_KERNEL) {
            return Exposure::Safe;
        }
        let release = Version::parse(self.system.trim_start_matches(|c: char| !c.is_ascii_digit()));
        let applies = |row: &Row| {
            reaches(&self.version, row.get("kernel"))
                && release.as_ref().is_some_and(|release| reaches(release, row.get("from")))
        };
        match self.rows().filter(applies).last().map(|row| row.get("missing")) {
            Some("none") => Exposure::Safe,
            Some("cpuset") => Exposure::Exposed(Fault::WithoutCpuset),
            Some("memory") => Exposure::Exposed(Fault::WithoutMemory),
            _ => Exposure::Unknown,
        }
    }

    /// Whether the Node runs a platform's default image, so that a Kubernetes upgrade can bring it
    /// a new kernel.
    pub fn follows_platform(&self) -> bool {
        self.rows().any(|row| row.get("platform") != "-")
    }
}

/// Tells the host from which release each platform's default node image has a new kernel.
pub fn teach(knowledge: &Knowledge) {
    for row in KERNELS.rows().filter(|row| row.get("platform") != "-") {
        let (system, kernel) = (row.get("system"), row.get("kernel"));
        let effect = format!("from {{release}}, {system} nodes have kernel {kernel}, {MAY_LACK}");
        let life = Timeline::new().available("always").changed(row.get("release"));
        knowledge.platform_timeline(row.get("platform"), FEATURE, life.saying_only(effect), true);
    }
}

/// The end of a message about a kernel whose build options are unknown. "Them" refers to the cgroup
/// v1 controllers.
pub const MAY_LACK: &str =
    "which may lack them, and it would then size its heap for the whole node";

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_is_well_formed() {
        assert_eq!(super::KERNELS.verify(), Ok(()));
    }
}
