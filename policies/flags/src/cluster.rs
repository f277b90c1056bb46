//! Tells the cluster's own components apart from copies that run in it as workloads.

use foghorn_sdk::Subject;

use crate::{Invocation, WrittenIn};

/// Returns the invocations in a subject. Flags are marked as uncertain if their component may not
/// run the target release.
pub fn cluster_invocations<'a>(subject: &'a Subject<'_>) -> Vec<Invocation<'a>> {
    let mut runs = crate::invocations(subject);
    let is_of_cluster = !subject.is_pod() || is_part_of_the_cluster(subject);
    for run in &mut runs {
        let forked =
            run.written_in == WrittenIn::Container && run.last("openshift-config").is_some();
        // `--emulated-version` changes which feature gates exist, but not which flags.
        let emulated = run.last("emulated-version").is_some();
        for flag in &mut run.flags {
            flag.certain &= is_of_cluster && !forked && !(emulated && flag.name == "feature-gates");
        }
    }
    runs
}

/// Whether a pod runs one of the cluster's own components. A hosted control plane or a second
/// scheduler is an ordinary workload, and may run any release.
fn is_part_of_the_cluster(pod: &Subject) -> bool {
    let owner = pod.owner();
    let managers = pod.select("/metadata/ownerReferences/*/kind");
    let per_node = managers.iter().all(|kind| matches!(kind.as_str(), Some("Node" | "DaemonSet")));
    !owner.namespace.starts_with("openshift-")
        && (owner.namespace == "kube-system"
            || owner.kind == "DaemonSet"
            || (owner.kind == "Pod" && per_node))
}
