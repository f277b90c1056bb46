//! Images with a Docker schema 1 manifest.

use foghorn_sdk::{Interest, Need, Node, Report, Rule, Subject, Timeline};

use crate::timelines::{self, PRODUCT, VERSION_2};

pub const RULE: Rule = Rule {
    id: "schema-1-image",
    summary: "An image has a Docker schema 1 manifest, which containerd 2 does not pull",
    manual: r"
containerd 2.0 pulls such an image only if `CONTAINERD_ENABLE_DEPRECATED_PULL_SCHEMA_1_IMAGE=1` is in
its environment, and 2.1 does not pull it at all. Old nodes go on running it from their cache, so the
failure shows only on a new node.

### What to do

Use a newer image, or pull the image and push it again with a current tool.

```yaml
# Before: pushed in 2016, with a schema 1 manifest
image: registry.example.com/tools/backup:1.0
# After: built or pushed again with a current tool
image: registry.example.com/tools/backup:1.0.1
```

### What is matched

The rule checks the image of every container. It needs the image's manifest from the registry, so it
runs only with `--fetch=images`.
",
    sources: &["https://github.com/containerd/containerd/blob/v2.0.0/docs/containerd-2.0.md"],
    timeline: None,
    interests: || vec![Interest::pod()],
    check,
};

pub const IMAGES: Need = Need::in_cluster("foghorn.dev/Image", &["/reference", "/schemaVersion"]);

fn check(pod: &Subject, report: &mut Report) {
    let containers = pod.containers().filter(|_| pod.is_pod());
    for image in containers.filter_map(|container| container.get("image")) {
        let Some(reference) = image.as_str() else { continue };
        let mut found = IMAGES.with("/reference", reference).into_iter();
        if found.any(|found| found.at("/schemaVersion").and_then(Node::as_i64) == Some(1)) {
            let message = format!("the image {reference:.200} has a Docker schema 1 manifest");
            let remedy =
                "Use a newer image, or pull this image and push it again with a current tool.";
            for timeline in timelines() {
                report.flag(image, &message, remedy).timeline(timeline);
            }
        }
    }
}

fn timelines() -> [Timeline; 2] {
    let life = Timeline::of(PRODUCT)
        .deprecated("1.7")
        .removed("2.0")
        .saying_only(
            "{release} pulls it only with CONTAINERD_ENABLE_DEPRECATED_PULL_SCHEMA_1_IMAGE=1",
        )
        .removed("2.1")
        .saying_only("{release} and later cannot pull it");
    [timelines::removed_in(VERSION_2, "{release} and later refuse to pull it"), life]
}
