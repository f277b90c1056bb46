//! Workloads and node settings that depend on cgroup v1.

mod cpu_weight;
mod hierarchy;
mod jvm_new_kernel;
mod jvm_new_kernel_in_image;
mod kernels;
mod kubelets;
mod old_runtime_image;
mod old_runtime_in_image;
mod override_gate;
mod runtime;
mod script;
mod v1_boot;
mod v1_file;
mod v1_host_path;
mod v1_image;
mod v1_override;

use foghorn_installers::Ending;
use foghorn_sdk::{Finding, Policy, Timeline};

const KEP: &str =
    "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/5573-remove-cgroup-v1";
const GUIDE: &str = "https://kubernetes.io/docs/concepts/architecture/cgroups/";
/// The name of the pseudo feature gate that stands for the kubelet's `failCgroupV1: false`.
/// Kubernetes has no such gate, so messages name the kubelet setting instead.
const GATE: &str = "CgroupV1";

/// Where kubeadm keeps the configuration that all of a cluster's kubelets share.
const KUBEADM_CONFIG_MAP: &str = "kube-system/kubelet-config";

/// Platforms such as EKS and GKE move their nodes to cgroup v2 in different releases. A finding that
/// has this name is judged by the release in which the user's platform does so. Findings about
/// settings that keep a node on v1 do not have it, because on most platforms those settings opt out
/// of the move.
const FEATURE: &str = foghorn_installers::cgroup_v1::FEATURE;

const POLICY: Policy = Policy::new(
    "cgroups",
    env!("CARGO_PKG_VERSION"),
    &[
        v1_host_path::RULE,
        v1_file::RULE,
        v1_boot::RULE,
        v1_image::RULE,
        v1_override::RULE,
        old_runtime_image::RULE,
        old_runtime_in_image::RULE,
        jvm_new_kernel::RULE,
        jvm_new_kernel_in_image::RULE,
        cpu_weight::RULE,
        override_gate::OBSERVER,
    ],
)
.knows(foghorn_sdk::NEWEST)
.as_of(foghorn_sdk::AS_OF)
.actions(&[
    (v1_host_path::RULE.id, "Stop mounting cgroup v1 paths in {subject}"),
    (v1_file::RULE.id, "Make the script in {subject} work on cgroup v2"),
    (v1_boot::RULE.id, "Stop selecting cgroup v1 in {subject}"),
    (v1_image::RULE.id, "Move {subject} to an image with cgroup v2"),
    (v1_override::RULE.id, "Move to cgroup v2, then remove the override in {subject}"),
    (old_runtime_image::RULE.id, "Upgrade the runtime in {subject} for cgroup v2"),
    (old_runtime_in_image::RULE.id, "Upgrade the runtime in {subject} for cgroup v2"),
    (jvm_new_kernel::RULE.id, "Upgrade Java in {subject} for Linux 6.12"),
    (jvm_new_kernel_in_image::RULE.id, "Upgrade Java in {subject} for Linux 6.12"),
    (cpu_weight::RULE.id, "Stop relying on cpu.weight in {subject}"),
])
.observers(&[override_gate::OBSERVER.id])
.needs(&[
    (v1_host_path::RULE.id, &[kubelets::CONFIGURATIONS]),
    (override_gate::OBSERVER.id, &[kubelets::CONFIGURATIONS]),
    (old_runtime_in_image::RULE.id, &[runtime::config::IMAGES]),
    (jvm_new_kernel::RULE.id, &[kernels::NODES]),
    (jvm_new_kernel_in_image::RULE.id, &[runtime::config::IMAGES, kernels::NODES]),
])
.reads(v1_host_path::READS)
.embedded_words(&["cgroup", "hostPath", "kubelet", "[settings.", "#cloud-config"])
.teaches(|knowledge| {
    knowledge.add_gate_setting(GATE, KUBEADM_CONFIG_MAP, "kubelet", "/failCgroupV1", "false");
    kernels::teach(knowledge);
});

foghorn_sdk::export!(POLICY);

/// Records that a finding's remedy moves nodes to cgroup v2, so that the upgrade plan lists the
/// workloads that need cgroup v1 before that move.
fn moves_nodes(finding: &mut Finding) -> &mut Finding {
    Ending::CgroupV1.add_to(finding)
}

/// Returns the timeline of cgroup v1. `effect` says what happens once the kubelet refuses cgroup
/// v1.
fn cgroup_v1(effect: &str) -> Timeline {
    Timeline::new()
        .available("always")
        .available("1.31")
        .gate_on(GATE)
        .saying_only(format!("if you set failCgroupV1: true, {effect}"))
        .deprecated("1.35")
        .gate_off(GATE)
        .effect_only(format!("from {{release}}, {effect} (unless you set failCgroupV1: false)"))
}
