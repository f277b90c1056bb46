//! Lists the images that a node must pull for a pod.

use super::Subject;
use crate::syntax::Json;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ImageUse {
    pub reference: String,
    /// The digest of the image that is running, if a live Pod reports it.
    pub running: Option<String>,
    /// The architecture that the pod selects. Empty if it selects none.
    pub architecture: String,
    /// The node that the pod runs on. Empty if it is not scheduled.
    pub node: String,
}

/// Returns the digest in an `imageID` such as `docker.io/library/a@sha256:…`. A bare `sha256:…` is
/// ignored: it identifies the image's config instead of its manifest, so a registry could not look
/// it up.
fn running_digest(status: &Json, container: &str) -> Option<String> {
    let statuses = ["containerStatuses", "initContainerStatuses"]
        .iter()
        .flat_map(|key| status.get(key).items());
    let found = statuses.into_iter().find(|status| status.text("name") == container)?;
    Some(found.text("imageID").split_once('@')?.1.into())
}

pub fn images_of(pod: &Subject) -> Vec<ImageUse> {
    let spec =
        pod.fields.iter().find(|(key, _)| *key == "spec").map_or(&Json::Null, |(_, spec)| spec);
    let containers = ["containers", "initContainers"].iter().flat_map(|key| spec.get(key).items());
    let pulled = containers.filter(|container| {
        !container.text("image").is_empty() && container.text("imagePullPolicy") != "Never"
    });
    let described = |container: &Json| ImageUse {
        reference: container.text("image").into(),
        running: running_digest(pod.holder.json.get("status"), container.text("name")),
        architecture: spec.get("nodeSelector").text("kubernetes.io/arch").into(),
        node: spec.text("nodeName").into(),
    };
    pulled.map(described).collect()
}
