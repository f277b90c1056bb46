//! Works out which API versions an object's clients use, and words the message that names the
//! client.

use std::collections::BTreeMap;

use foghorn_sdk::{Evidence, Subject, WrittenAs};

use crate::catalog::Api;

/// Field managers and users that belong to the control plane. They are upgraded with the cluster,
/// so the user never has to change them.
const CONTROL_PLANE: [&str; 9] = [
    "k3s",
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
    "kubelet",
    "system:apiserver",
    "system:kube-controller-manager",
    "system:kube-scheduler",
    "system:serviceaccount:kube-system:endpoint-controller",
];

/// Prefixes of control plane writers whose names end in a version or a node name.
const CONTROL_PLANE_PREFIXES: [&str; 2] = ["api-priority-and-fairness-config-", "system:node:"];

fn is_control_plane(writer: &str) -> bool {
    CONTROL_PLANE.contains(&writer)
        || CONTROL_PLANE_PREFIXES.iter().any(|prefix| writer.starts_with(prefix))
}

/// Ranks a kind of evidence by how reliable it is. A lower number is more reliable.
fn rank(evidence: Evidence) -> u8 {
    match evidence {
        Evidence::File => 0,
        Evidence::Request => 1,
        Evidence::HelmRelease => 2,
        Evidence::ManagedFields => 3,
        Evidence::LastApplied => 4,
    }
}

/// Returns each API version that the subject's clients use, with the most reliable evidence for it.
pub fn strongest<'s>(subject: &'s Subject) -> impl Iterator<Item = &'s WrittenAs> {
    let mut versions = BTreeMap::<&str, &WrittenAs>::new();
    let by_users = |written: &&WrittenAs| !written.writer.as_deref().is_some_and(is_control_plane);
    for written in subject.written_as().iter().filter(by_users) {
        let best = versions.entry(&written.api_version).or_insert(written);
        if rank(written.evidence) < rank(best.evidence) {
            *best = written;
        }
    }
    versions.into_values()
}

/// Returns the finding's message, which says who uses this version of the kind.
pub fn describe(written: &WrittenAs, api: Api) -> String {
    let Api { kind, api_version: version, .. } = api;
    // Endpoints and ComponentStatus have only one version. The kind itself is deprecated, so the
    // message does not name the version.
    let is_outdated = api.is_retired() && api.removal().is_none();
    let used = match is_outdated {
        true => format!("{kind}, an outdated API"),
        false => format!("{kind} as {version}"),
    };
    let who = |role: &str, unknown: &str| match &written.writer {
        Some(writer) => format!("{role}`{writer}`"),
        None => unknown.to_owned(),
    };
    match written.evidence {
        Evidence::File if is_outdated => format!("{kind} is an outdated API"),
        Evidence::File => api.describe_use(),
        Evidence::Request => format!("{} requests {used}", who("", "a client")),
        Evidence::HelmRelease => {
            format!("{} holds {used}", who("Helm release ", "a Helm release"))
        }
        Evidence::ManagedFields => {
            format!("{} last wrote {used}", who("field manager ", "a field manager"))
        }
        Evidence::LastApplied => {
            format!("{} last applied {used}", who("", "a client"))
        }
    }
}
