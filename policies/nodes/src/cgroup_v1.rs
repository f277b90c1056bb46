//! Nodes that run cgroup v1, or probably do.

use foghorn_flags::source_line::{self, SourceLine};
use foghorn_installers::Ending;
use foghorn_installers::cgroup_v1::{FEATURE, REFUSED_FROM, on_bottlerocket, on_gke};
use foghorn_sdk::{
    Interest, Need, Node, Release, Report, Rule, Subject, SubjectKind, Table, Timeline,
};

use crate::cgroup_version::{self, Cgroup, FIRST_KERNEL_WITH_V2, METRICS, NODES};
use crate::provider::Provider;
use crate::version::Version;
use crate::{dropped_image, node_info, replacement};

pub const RULE: Rule = Rule {
    id: "cgroup-v1",
    summary: "A node runs cgroup v1, or its kernel or OS image implies it",
    manual: r#"
Since 1.35 the kubelet does not start on cgroup v1, unless it has `failCgroupV1: false`.

### What to do

Move the node to an OS image with cgroup v2 and Linux 5.8 or later.

```yaml
# Before
nodeInfo: {osImage: Amazon Linux 2}
# After
nodeInfo: {osImage: Amazon Linux 2023.6.20250115}
```

If your kubelets have `failCgroupV1: false`, pass `--feature CgroupV1=true`. That name belongs to
Foghorn, and is not a Kubernetes feature gate.

### What is matched

A Node does not report its cgroup version, so the rule uses the first of these that gives an answer:

1. What its kubelet reports to `audit --probe-nodes`. This is certain either way.
2. A kernel before 4.5, which has no cgroup v2. This is certain.
3. The label `cgroup-version=v1`, which Microsoft's `revert-cgroups` DaemonSet puts on AKS nodes. This is likely.
4. An image that always has the same cgroup version: those of EKS, GKE and AKS at their defaults, Bottlerocket, Talos,
   RHEL 10, and OpenShift's CoreOS. GKE 1.26 to 1.32 and OpenShift 4.14 to 4.18 can have either.
5. The probed nodes that have the same image, kernel and kubelet, if they all agree.
6. An OS image that boots on v1 by default, such as Amazon Linux 2, Ubuntu 20.04, Debian 10, SLES 15 SP5,
   or RHEL 8 and its rebuilds. This is likely, since a kernel argument can select v2.
7. A kernel before 5.8, the oldest that Kubernetes supports with cgroup v2. This is likely.

If none of the first five gives an answer, an audit lists the node as not judged (`cgroup-version`)
from 1.35, unless its kubelet is already 1.35 or later. That is in addition to any finding from item 6 or 7. In a text file with the output of `kubectl
get nodes -o wide`, a row with one of the images in item 6 is listed as not judged (`node-table`).

Some nodes are treated differently:

| Nodes | What differs |
|---|---|
| Fargate | No finding: AWS keeps these nodes on cgroup v1 and manages their kubelets |
| Bottlerocket | Only a warning, since it sets `failCgroupV1: false` itself |
| AKS at any release, and GKE before 1.26 | No finding for an image that defaults to v1, since the upgrade replaces it |
| GKE | You cannot set `failCgroupV1: false`. From 1.33 GKE migrates pools that are not pinned to v1, so a node on an earlier release gets only a *likely* finding |
| OpenShift | You cannot set `failCgroupV1: false`, and cgroup v1 ends with 4.19, which is Kubernetes 1.32 |

If a probe finds `failCgroupV1: false` in a kubelet, the setting counts for that node alone. Without
a probe, the rule assumes it for a kubelet that is already 1.35 or later, because that kubelet could
not otherwise run on v1. The rule ignores Windows nodes.
"#,
    sources: &[
        "https://kubernetes.io/docs/concepts/architecture/cgroups/",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/5573-remove-cgroup-v1",
        "https://docs.aws.amazon.com/linux/al2023/ug/cgroupv2.html",
        "https://docs.aws.amazon.com/eks/latest/userguide/kubernetes-versions-standard.html",
        "https://docs.cloud.google.com/kubernetes-engine/docs/how-to/node-system-config",
        "https://github.com/Azure/AKS/tree/master/examples/cgroups",
        "https://github.com/k0sproject/k0s/blob/main/docs/external-runtime-deps.md",
        "https://man7.org/linux/man-pages/man7/cgroups.7.html",
    ],
    timeline: Some(|| timeline(false)),
    interests: || {
        let runtimes = ["containerd://", "cri-o://", "docker://"];
        vec![Interest::object().kinds(["/Node"]), source_line::interest(runtimes)]
    },
    check,
};

const NODE_INFO: &str = "/status/nodeInfo";
const RED_HAT_COREOS: &str = "Red Hat Enterprise Linux CoreOS";
const OKD_COREOS: &str = "CentOS Stream CoreOS";

/// The configurations of the kubelets that an audit probes. Each is named after its node.
const CONFIGURATIONS: Need =
    Need::in_cluster("kubelet.config.k8s.io/KubeletConfiguration", &["/failCgroupV1"]).optional();
pub const NEEDS: &[Need] = &[METRICS, CONFIGURATIONS, NODES];

pub const READS: &[(&str, SubjectKind, &str)] = &[
    (RULE.id, SubjectKind::Object, NODE_INFO),
    (RULE.id, SubjectKind::Object, "/metadata/labels"),
    (RULE.id, SubjectKind::Object, "/spec/providerID"),
    (RULE.id, SubjectKind::Object, "/script"),
];

/// For each operating system: its name as `osImage` gives it, and its first version that defaults
/// to cgroup v2.
const SYSTEMS: Table = Table::new(include_str!("../data/cgroup-v2-systems.tsv"));

fn timeline(overridden: bool) -> Timeline {
    let deprecated = Timeline::new()
        .effect_only(
            "from {release}, the kubelet does not start (unless you set failCgroupV1: false)",
        )
        .available("always")
        .available("1.31")
        .gate_on("CgroupV1")
        .saying_only("if you set failCgroupV1: true, the kubelet does not start")
        .deprecated("1.35");
    if overridden { deprecated.gate_on("CgroupV1") } else { deprecated.gate_off("CgroupV1") }
}

fn check(node: &Subject, report: &mut Report) {
    if let Some(line) = SourceLine::of(node) {
        return check_table_row(line, report);
    }
    let provider = Provider::of(node);
    if !node_info::is_linux_node(node) || provider == Provider::Fargate {
        return;
    }
    let version = Cgroup::of(node);
    if version.is_none() && could_fail_to_start(node) && NODES.is_complete() {
        report.not_judged(
            "cgroup-version",
            "the cgroup version of nodes is not known, and from 1.35 a kubelet does not start on cgroup v1",
            "Audit with --probe-nodes. For a kubelet before 1.31, run `stat -fc %T /sys/fs/cgroup` on its node.",
            Some(REFUSED_FROM),
        );
    }
    let upgrade_replaces_image = matches!(provider, Provider::Aks | Provider::Gke)
        && Cgroup::of_image(node) == Some(Cgroup::V1);
    if version == Some(Cgroup::V2) || upgrade_replaces_image {
        return;
    }
    let Some(info) = node_info::all(node) else { return };
    let (timeline, remedy) = outlook(node, provider);
    let finding = if Cgroup::probed(&node.identity().name).is_some() {
        report.flag(info, "the node runs cgroup v1", remedy).excerpt("1")
    } else if let Some((field, message, certain)) = evidence(node) {
        report.flag(field, message, remedy).likely_if(!certain)
    } else if let Some(label) = cgroup_version::revert_label(node) {
        report.flag(label, "the node is labelled as reverted to cgroup v1", remedy).likely()
    } else if version.is_some() {
        report.flag(info, "the node probably runs cgroup v1", remedy).excerpt("1").likely()
    } else {
        return;
    };
    let may_be_migrated =
        provider == Provider::Gke && !kubelet_is_at_least(node, Release { major: 1, minor: 33 });
    finding.timeline(timeline).likely_if(may_be_migrated);
    match dropped_image::of(node).filter(|image| image.boots_cgroup_v1) {
        Some(image) => replacement::plan_image_move(node, image, finding),
        None => _ = Ending::CgroupV1.add_to(finding),
    }
}

/// Reads a row of the saved output of `kubectl get nodes -o wide`.
fn check_table_row(row: SourceLine, report: &Report) {
    let cells = Vec::from_iter(row.text.split("  ").map(str::trim).filter(|cell| !cell.is_empty()));
    if let [_, status, .., image, _, _] = cells[..]
        && status.contains("Ready")
        && defaults_to_v1(image)
    {
        report.not_judged(
            "node-table",
            "a saved table of nodes shows an OS image that defaults to cgroup v1",
            "Audit the cluster, or check the output of `kubectl get nodes -o yaml`.",
            Some(REFUSED_FROM),
        );
    }
}

/// Whether the upgrade could stop this node's kubelet. A kubelet that already runs 1.35 has either
/// cgroup v2 or the override, and Bottlerocket always sets the override.
fn could_fail_to_start(node: &Subject) -> bool {
    !node_info::is_bottlerocket(node) && !kubelet_is_at_least(node, REFUSED_FROM)
}

fn kubelet_is_at_least(node: &Subject, release: Release) -> bool {
    node_info::kubelet(node).is_some_and(|(.., kubelet)| kubelet.release() >= release)
}

/// The timeline of cgroup v1 on this node's platform, and the remedy that the platform offers.
fn outlook(node: &Subject, provider: Provider) -> (Timeline, &'static str) {
    let upstream = timeline(has_override(node));
    if node_info::is_bottlerocket(node) {
        (
            on_bottlerocket(),
            "Use a variant for Kubernetes 1.26 or later, with no boot setting that selects cgroup v1.",
        )
    } else if provider == Provider::Gke {
        (on_gke(), "Set the node pool's cgroupMode to CGROUP_MODE_V2.")
    } else if node_info::label(node, node_info::OPENSHIFT_OS).is_some()
        || [RED_HAT_COREOS, OKD_COREOS].contains(&node_info::os_name(node))
    {
        (
            upstream.feature(FEATURE),
            "Set spec.cgroupMode to v2 in nodes.config.openshift.io/cluster.",
        )
    } else if provider == Provider::Aks {
        (
            upstream,
            "Remove the DaemonSet or script that reverts the node to cgroup v1, and reimage the node.",
        )
    } else if node_info::text(node, "kubeletVersion").contains("+k0s") {
        let remedy = "Move the node to an OS image with cgroup v2 and Linux 5.8 or later. Until then k0s \
                      needs both failCgroupV1: false in a worker profile and --ignore-pre-flight-checks.";
        (upstream, remedy)
    } else {
        let remedy = "Move the node to an OS image with cgroup v2 and Linux 5.8 or later, or set \
                      failCgroupV1: false until then.";
        (upstream, remedy)
    }
}

fn has_override(node: &Subject) -> bool {
    let configuration = CONFIGURATIONS.named(&node.identity().name);
    match configuration.and_then(|kubelet| kubelet.get("failCgroupV1")?.as_bool()) {
        Some(fails) => !fails,
        None => kubelet_is_at_least(node, REFUSED_FROM),
    }
}

/// Finds the best evidence of cgroup v1 in the Node itself. Returns the field, a message, and
/// whether the evidence is certain.
fn evidence<'a>(node: &'a Subject) -> Option<(Node<'a>, String, bool)> {
    let kernel_before = |limit, verdict, certain| {
        let (field, text, version) = node_info::kernel(node)?;
        (version < limit)
            .then(|| (field, format!("the node's kernel {text:.60} {verdict}"), certain))
    };
    let image = || {
        let (field, image) = node_info::field(node, "osImage")?;
        let message = format!("the node's OS image, {image:.60}, defaults to cgroup v1");
        defaults_to_v1(image).then_some((field, message, false))
    };
    kernel_before(FIRST_KERNEL_WITH_V2, "has only cgroup v1", true).or_else(image).or_else(|| {
        kernel_before(Version(5, 8, 0), "is too old for Kubernetes on cgroup v2", false)
    })
}

fn defaults_to_v1(image: &str) -> bool {
    let (name, Some(version)) = node_info::split_image(image) else { return false };
    SYSTEMS.find(name).any(|system| Some(version) < Version::parse(system.get("v2 from")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_system_is_old_until_the_version_in_its_row() {
        SYSTEMS.verify().unwrap();
        for system in SYSTEMS.rows() {
            assert!(defaults_to_v1(&format!("{} 1", system.get("system"))), "{system:?}");
            assert!(
                !defaults_to_v1(&format!("{} {}", system.get("system"), system.get("v2 from"))),
                "{system:?}"
            );
            assert!(system.get("source").starts_with("https://"), "{system:?}");
        }
    }

    #[test]
    fn reads_names_as_nodes_report_them() {
        for image in [
            "SUSE Linux Enterprise Server 15 SP5",
            "CentOS Linux 7 (Core)",
            "Ubuntu 21.04",
            "Debian GNU/Linux 10 (buster)",
        ] {
            assert!(defaults_to_v1(image), "{image}");
        }
        for image in [
            "SUSE Linux Enterprise Server 15 SP6",
            "CentOS Stream CoreOS 8.1",
            "Amazon Linux 2023.6.20250115",
            "Ubuntu Core 20",
            "Ubuntu",
            "é 1",
            "",
        ] {
            assert!(!defaults_to_v1(image), "{image}");
        }
    }
}
