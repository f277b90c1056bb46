//! Reports container images that no longer exist in their registry.

use foghorn_sdk::{Interest, Need, Node, Report, Rule, Subject, Timeline};

use crate::pods;

pub const RULE: Rule = Rule {
    id: "image-gone",
    summary: "An image is gone from its registry, so a new node cannot pull it",
    manual: r#"
A node keeps the images that it has pulled, so a workload keeps running after its tag is deleted
from the registry. An upgrade replaces the nodes, and the new Pods stay in `ImagePullBackOff`.

### What to do

Push the image again, or switch to an image that exists, before the nodes are replaced.

```yaml
# Before, with a tag that a retention policy has deleted
image: registry.example.com/shop/cart:1.4.0
# After
image: registry.example.com/shop/cart:1.9.2
```

### What is matched

The rule runs only with `--fetch=images`. It reports an image if the registry answers that the tag
or digest does not exist. If the registry refuses access, the image is listed as not judged instead.
A finding is only likely, because nodes may pull through a mirror or have the image preinstalled.

The rule ignores `imagePullPolicy: Never`, ephemeral containers, finished Jobs and Pods, and
ReplicaSets with no replicas.
"#,
    sources: &["https://kubernetes.io/docs/concepts/containers/images/"],
    timeline: Some(|| Timeline::always("a new node cannot pull it")),
    interests: || vec![Interest::pod()],
    check,
};

const IMAGES: Need = Need::in_cluster("foghorn.dev/Image", &["/reference", "/isGone"]);
// The rule is given a pod spec without its object's status. These queries let it look up the Pod,
// Job or ReplicaSet to see whether that has finished.
const PODS: Need = pods::PODS.optional();
const JOBS: Need = Need::in_namespace("batch/Job", &["/status/conditions"]).optional();
const REPLICA_SETS: Need = Need::in_namespace("apps/ReplicaSet", &["/spec/replicas"]).optional();
pub const NEEDS: [Need; 4] = [IMAGES, PODS, JOBS, REPLICA_SETS];

/// Returns true if the pod spec belongs to a finished Pod or Job, or to a ReplicaSet with no
/// replicas. No more containers will be started from such a spec.
fn is_finished(pod: &Subject) -> bool {
    let name = &pod.identity().name;
    let ends_job = |condition: Node| {
        matches!(condition.text("/type"), Some("Complete" | "Failed"))
            && condition.text("/status") == Some("True")
    };
    if pod.identity().is_of_kind("/Pod") {
        PODS.named(name).is_some_and(|pod| !pods::is_active(*pod))
    } else if pod.identity().is_of_kind("batch/Job") {
        JOBS.named(name).is_some_and(|job| job.items("/status/conditions").any(ends_job))
    } else {
        pod.identity().is_of_kind("apps/ReplicaSet")
            && REPLICA_SETS.named(name).and_then(|set| set.at("/spec/replicas")?.as_i64())
                == Some(0)
    }
}

/// Returns true if the registry has none of the images known under this reference. There can be
/// several, because live Pods may run different digests of one tag.
fn is_gone(reference: &str) -> bool {
    let images = IMAGES.with("/reference", reference);
    !images.is_empty() && images.iter().all(|image| image.get("isGone").is_some_and(Node::is_true))
}

fn check(pod: &Subject, report: &mut Report) {
    let is_pulled = |container: &Node| {
        container.text("/imagePullPolicy") != Some("Never")
            && container.parent().and_then(Node::key) != Some("ephemeralContainers")
    };
    for image in pod.containers().filter(is_pulled).filter_map(|container| container.get("image")) {
        if let Some(reference) = image.as_str()
            && is_gone(reference)
            && !is_finished(pod)
        {
            let message = format!("the image {reference:.200} is gone from its registry");
            let remedy =
                "Push the image again, or use one that exists, before the nodes are replaced.";
            report.flag(image, message, remedy).likely();
        }
    }
}
