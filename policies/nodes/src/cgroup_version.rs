//! Works out which cgroup version a node runs.

use foghorn_installers::cgroup_v1::FEATURE;
use foghorn_sdk::{Interest, Need, Node, Observation, Report, Rule, Subject, Table};

use crate::node_info;
use crate::provider::Provider;
use crate::version::Version;

pub const OBSERVER: Rule = Rule {
    id: "cgroup-version",
    summary: "Observes the cgroup version of each Linux node",
    manual: r"
A workload that needs cgroup v1 is already broken if every node runs cgroup v2. This observer tells
Foghorn which version each Linux node runs, from the same evidence as `nodes/cgroup-v1`. A default that
is only probable, as with an operating system that you installed yourself, counts as unknown.
",
    sources: &["https://kubernetes.io/docs/concepts/architecture/cgroups/"],
    timeline: None,
    interests: || vec![Interest::object().kinds(["/Node"])],
    check: observe,
};

const IMAGE: &str = "/status/nodeInfo/osImage";
const KERNEL: &str = "/status/nodeInfo/kernelVersion";
const KUBELET: &str = "/status/nodeInfo/kubeletVersion";

/// The metrics that `audit --probe-nodes` reads from each kubelet. Each object is named after its
/// node.
pub const METRICS: Need =
    Need::in_cluster("foghorn.dev/KubeletMetrics", &["/cgroupVersion"]).optional();
pub const NODES: Need = Need::in_cluster("/Node", &[IMAGE, KERNEL, KUBELET]).optional();

/// The first kernel that has cgroup v2.
pub const FIRST_KERNEL_WITH_V2: Version = Version(4, 5, 0);

/// The maximum number of other nodes to compare with a node that did not answer a probe.
const MOST_PEERS: u32 = 100;

/// The node images whose cgroup version is known for certain. The first matching row applies. `*`
/// matches anything, and a range such as `1.26..1.33` excludes its end.
const IMAGES: Table = Table::new(include_str!("../data/cgroup-versions.tsv"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cgroup {
    V1,
    V2,
}

impl Cgroup {
    fn parse(number: &str) -> Option<Self> {
        match number {
            "1" => Some(Self::V1),
            "2" => Some(Self::V2),
            _ => None,
        }
    }

    /// Returns the node's cgroup version, if it is known for certain.
    pub fn of(node: &Subject) -> Option<Self> {
        let lacks_v2 =
            node_info::kernel(node).is_some_and(|(.., kernel)| kernel < FIRST_KERNEL_WITH_V2);
        Self::probed(&node.identity().name)
            .or_else(|| (lacks_v2 || revert_label(node).is_some()).then_some(Self::V1))
            .or_else(|| Self::of_image(node))
            .or_else(|| Self::of_peers(node))
    }

    /// The version that the kubelet of this node reported.
    pub fn probed(name: &str) -> Option<Self> {
        Self::parse(METRICS.named(name)?.text("/cgroupVersion")?)
    }

    /// Returns the version that the node's image implies: the default of a provider's image, or the
    /// only version that an operating system supports.
    pub fn of_image(node: &Subject) -> Option<Self> {
        let (provider, system) = (Provider::of(node), node_info::os_name(node));
        let kubelet = node_info::kubelet(node).map(|(.., version)| version);
        let fits = |cell: &str, text: &str| cell == "*" || cell == text;
        let row = IMAGES.rows().find(|row| {
            fits(row.get("system"), system)
                && provider.is(row.get("provider"))
                && fits(row.get("architecture"), node_info::text(node, "architecture"))
                && is_within(row.get("versions"), node_info::os_version(node))
                && is_within(row.get("kubelets"), kubelet)
        })?;
        Self::parse(row.get("cgroup"))
    }

    /// Returns the version of the probed nodes that have the same image, kernel and kubelet as this
    /// node, if they all agree.
    fn of_peers(node: &Subject) -> Option<Self> {
        METRICS.at_most(1).all().first()?;
        let text = |path| node.root().text(path).filter(|text| !text.is_empty());
        let (image, kernel, kubelet) = (text(IMAGE)?, text(KERNEL)?, text(KUBELET)?);
        let peers = NODES.at_most(MOST_PEERS).with(KERNEL, kernel);
        let mut versions = peers
            .iter()
            .filter(|peer| (peer.text(IMAGE), peer.text(KUBELET)) == (Some(image), Some(kubelet)))
            .filter_map(|peer| Self::probed(peer.name()));
        let first = versions.next()?;
        versions.all(|version| version == first).then_some(first)
    }
}

/// The label that Microsoft's `revert-cgroups` DaemonSet puts on an AKS node that it has moved to v1.
pub fn revert_label<'a>(node: &'a Subject) -> Option<Node<'a>> {
    let (label, value) = node_info::label(node, "cgroup-version")?;
    (value == "v1" && Provider::of(node) == Provider::Aks).then_some(label)
}

fn is_within(range: &str, version: Option<Version>) -> bool {
    let Some((start, end)) = range.split_once("..") else { return range == "*" };
    version.is_some_and(|version| {
        Version::parse(start).is_none_or(|start| start <= version)
            && Version::parse(end).is_none_or(|end| version < end)
    })
}

fn observe(node: &Subject, _: &mut Report) {
    if !node_info::is_linux_node(node) {
        return;
    }
    let observation = match Cgroup::of(node) {
        Some(Cgroup::V1) => Observation::FeaturePresent(FEATURE.into()),
        Some(Cgroup::V2) => Observation::FeatureAbsent((FEATURE.into(), "run cgroup v2".into())),
        None => Observation::FeatureUnknown(FEATURE.into()),
    };
    node.observe(node.at(IMAGE).unwrap_or(node.root()), observation);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_image_has_ranges_a_cgroup_version_and_a_source() {
        IMAGES.verify().unwrap();
        let is_bound = |bound: &str| bound.is_empty() || Version::parse(bound).is_some();
        for row in IMAGES.rows() {
            for range in [row.get("versions"), row.get("kubelets")] {
                assert!(
                    range == "*" || (range.contains("..") && range.split("..").all(is_bound)),
                    "{row:?}"
                );
            }
            assert!(Cgroup::parse(row.get("cgroup")).is_some(), "{row:?}");
            assert!(row.get("source").starts_with("https://"), "{row:?}");
        }
    }
}
