//! Finds the pods that mount a PersistentVolumeClaim, and the SELinux level with which each mounts
//! it.

use foghorn_sdk::{Need, Node, Related};

/// Lists the fields to read from the pod or pod template at a JSON pointer.
macro_rules! reads {
    ($pod:literal) => {
        &[
            "/status/phase",
            concat!($pod, "/spec/volumes/*/name"),
            concat!($pod, "/spec/volumes/*/persistentVolumeClaim/claimName"),
            concat!($pod, "/spec/securityContext/seLinuxChangePolicy"),
            concat!($pod, "/spec/securityContext/seLinuxOptions"),
            concat!($pod, "/spec/containers/*/securityContext/privileged"),
            concat!($pod, "/spec/containers/*/securityContext/seLinuxOptions"),
            concat!($pod, "/spec/containers/*/volumeMounts/*/name"),
            concat!($pod, "/spec/initContainers/*/securityContext/privileged"),
            concat!($pod, "/spec/initContainers/*/securityContext/seLinuxOptions"),
            concat!($pod, "/spec/initContainers/*/volumeMounts/*/name"),
        ]
    };
}

pub const PODS: Need = Need::in_namespace("/Pod", reads!(""));
pub const CRON_JOBS: Need =
    Need::in_namespace("batch/CronJob", reads!("/spec/jobTemplate/spec/template")).optional();
pub const DAEMON_SETS: Need = workloads("apps/DaemonSet");
pub const DEPLOYMENTS: Need = workloads("apps/Deployment");
pub const JOBS: Need = workloads("batch/Job");
pub const STATEFUL_SETS: Need = workloads("apps/StatefulSet");

const fn workloads(kind: &'static str) -> Need<'static> {
    Need::in_namespace(kind, reads!("/spec/template")).optional()
}

/// The maximum number of objects of each kind to compare, which keeps the host's answer within its
/// size limit.
const MAX_USERS: u32 = 2000;

/// A Pod or a workload that mounts a claim.
pub struct User {
    /// The SELinux level in its `-o context` mount option, or `None` if it mounts the volume
    /// without that option.
    pub level: Option<&'static str>,
    /// The words for it in a message, such as "Pod web (level s0:c1,c2)".
    pub description: String,
}

/// Returns the Pods and workloads in the subject's namespace that mount the claim with this name.
pub fn of(claim: &str) -> Vec<User> {
    let mut kinds = vec![(PODS, ""), (CRON_JOBS, "/spec/jobTemplate/spec/template")];
    // Look at workloads only if there are no live Pods. Live Pods are better, because they show
    // what admission added to the template.
    if !PODS.is_complete() {
        kinds.extend(
            [DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS, JOBS].map(|need| (need, "/spec/template")),
        );
    }
    let mut users = Vec::new();
    for (need, pod) in kinds {
        let pointer = format!("{pod}/spec/volumes/*/persistentVolumeClaim/claimName");
        let objects = need.at_most(MAX_USERS).with(&pointer, claim).into_iter();
        users.extend(
            objects.filter_map(|object| user(object, object.at(&format!("{pod}/spec"))?, claim)),
        );
    }
    users
}

fn user(object: Related, spec: Node<'static>, claim: &str) -> Option<User> {
    let containers = containers_that_mount(spec, claim);
    if containers.is_empty() || matches!(object.text("/status/phase"), Some("Succeeded" | "Failed"))
    {
        return None;
    }
    let options = |holder: Node<'static>| holder.at("/securityContext/seLinuxOptions");
    let options: Vec<_> =
        containers.iter().filter_map(|container| options(*container).or(options(spec))).collect();
    let level =
        options.iter().find_map(|entry| entry.text("/level").filter(|level| !level.is_empty()));
    let is_privileged = containers
        .iter()
        .any(|container| container.at("/securityContext/privileged").is_some_and(Node::is_true))
        || options.iter().any(|entry| entry.text("/type") == Some("spc_t"));
    let (level, how) = match level {
        _ if spec.text("/securityContext/seLinuxChangePolicy") == Some("Recursive") => {
            (None, "seLinuxChangePolicy: Recursive".into())
        }
        Some(level) => (Some(level), format!("level {level:.40}")),
        None if is_privileged => (None, "privileged".into()),
        None if object.kind() == "Pod" && PODS.is_complete() => (None, "no level".into()),
        // The SELinux level is unknown, because an admission plugin may still add one, as
        // OpenShift's does.
        None => return None,
    };
    Some(User { level, description: format!("{} {:.80} ({how})", object.kind(), object.name()) })
}

fn containers_that_mount(spec: Node<'static>, claim: &str) -> Vec<Node<'static>> {
    let is_claim = |volume: &Node| volume.text("/persistentVolumeClaim/claimName") == Some(claim);
    let volumes: Vec<_> =
        spec.items("/volumes").filter(is_claim).map(|volume| volume.text("/name")).collect();
    let mounts = |container: &Node<'static>| {
        container.items("/volumeMounts").any(|mount| volumes.contains(&mount.text("/name")))
    };
    spec.items("/containers").chain(spec.items("/initContainers")).filter(mounts).collect()
}
