//! The built-in API versions and kinds of Kubernetes, as declared by the policies.

use std::collections::BTreeSet;

use crate::engine::PolicySet;
use crate::judge::Target;

/// Returns the built-in APIs that a target serves, in Helm's notation: `batch/v1` and
/// `batch/v1/CronJob`. The loaded policies declare which releases have each version.
pub fn served(set: &PolicySet, target: &Target) -> BTreeSet<String> {
    let interests = set.rules().flat_map(|rule| &rule.interests);
    let lacked = interests
        .filter(|interest| interest.timeline.as_ref().is_some_and(|life| !target.has(life)));
    let lacked: BTreeSet<_> = lacked
        .filter(|interest| interest.path.is_empty())
        .flat_map(|interest| {
            let versions = interest.written_as.iter();
            versions
                .flat_map(|version| interest.kinds.iter().map(move |kind| [&**version, &**kind]))
        })
        .collect();
    // Leave out Eviction. It is posted to a Pod's subresource, so it can still be accepted in an
    // API version that the server no longer lists.
    let declared = set.knowledge.declared.apis.iter().map(|api| api.each_ref().map(String::as_str));
    let alive = declared.filter(|api| !lacked.contains(api) && api[1] != "Eviction");
    alive.flat_map(|[version, kind]| [version.to_owned(), format!("{version}/{kind}")]).collect()
}

/// Returns whether a kind is cluster-scoped. With no cluster to ask, this is a guess from the name.
pub fn is_cluster_scoped(kind: &str) -> bool {
    const KINDS: &str = "APIService CSIDriver CSINode CertificateSigningRequest \
        CustomResourceDefinition DeviceClass FlowSchema GatewayClass IPAddress IngressClass \
        Namespace Node PersistentVolume PodSecurityPolicy PriorityClass PriorityLevelConfiguration \
        ResourceSlice RuntimeClass ServiceCIDR StorageClass VolumeAttachment VolumeAttributesClass";
    KINDS.split(' ').any(|known| known == kind)
        || kind.strip_prefix("Cluster").is_some_and(|rest| !rest.is_empty())
        || kind.ends_with("WebhookConfiguration")
        || kind.contains("AdmissionPolicy")
}
