//! containerd 1.x, and later versions that are too old for a Kubernetes release.

use foghorn_installers::containerd::{self, BUNDLES};
use foghorn_sdk::{Release, Report, Row, Rule, Stage, Subject, Table, Timeline};

use crate::provider::{Provider, requested_os_sku};
use crate::version::Version;
use crate::{dropped_image, node_info, replacement};

pub const RULE: Rule = Rule {
    id: "containerd-1",
    summary: "A node runs containerd 1.x, or a later version that is too old for the release",
    manual: r#"
containerd 1.x cannot tell the kubelet which cgroup driver it uses. Since 1.34 the kubelet counts
such a runtime in its `cri_losing_support` metric and falls back to its own setting. Kubernetes 1.35
was announced as the last release with that fallback, but the removal has moved and is planned for
1.38, where the kubelet would not start. containerd 1.5 and older stopped working in 1.26, which
requires version 1 of the Container Runtime Interface.

containerd's maintainers also list the versions that they test with each Kubernetes release. They
test 1.35 with neither containerd 1.6 nor 2.0, and 1.36 only with 2.2 and later. An untested version
may well work, so it is a warning, but it makes the verdict `at-risk`.

### What to do

Upgrade containerd before the kubelet, or move the node to an image with a newer containerd.

```yaml
# Before
nodeInfo: {containerRuntimeVersion: "containerd://1.7.24"}
# After
nodeInfo: {containerRuntimeVersion: "containerd://2.2.2"}
```

### What is matched

The rule reads a Node's `status.nodeInfo.containerRuntimeVersion`. It compares minor versions, and
ignores the patch number.

Where containerd comes with the node's image or the distribution, the upgrade replaces it. The finding
is then a note for the release that brings containerd 2, and Fargate nodes get no finding.

| Image or distribution | containerd 2 by |
|---|---|
| k3s, RKE2, Talos | 1.31 |
| Bottlerocket, GKE's Linux image, AKS's Azure Linux | 1.33 |
| EKS's Amazon Linux 2023 | 1.34 |
| GKE's Windows image, AKS's Ubuntu (but not with FIPS or as `Ubuntu2204`) | 1.35 |
| k0s | 1.36 |
"#,
    sources: &[
        "https://github.com/containerd/containerd/blob/main/RELEASES.md",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/4033-group-driver-detection-over-cri",
        "https://github.com/kubernetes/kubernetes/pull/139121",
    ],
    timeline: None,
    interests: || vec![node_info::interest(FIELD).contains([SCHEME])],
    check,
};

const FIELD: &str = "containerRuntimeVersion";
const SCHEME: &str = "containerd://";

/// The kubelet's requirements for containerd. The first row whose `below` is above the node's
/// version applies.
const LINES: Table = Table::new(include_str!("../data/containerd.tsv"));

fn check(node: &Subject, report: &mut Report) {
    let Some((field, runtime)) = node_info::field(node, FIELD) else { return };
    let Some(text) = runtime.strip_prefix(SCHEME) else { return };
    // A build from source may report 0.0.0 or a commit.
    let Some(version) = Version::parse(text).filter(|version| version.0 > 0) else { return };
    let provider = Provider::of(node);
    if provider == Provider::Fargate {
        return;
    }
    let message = format!("the node runs containerd {text:.40}");
    if let Some(bundle) = bundle(node, provider, text) {
        if version.0 == 1 {
            let remedy = "Check that nothing relies on Docker schema 1 images, on version v1alpha2 of the \
                          Container Runtime Interface, or on containerd settings that version 2 has dropped.";
            report
                .flag(field, message, remedy)
                .action("Check that {subject} can move to containerd 2")
                .timeline(arrival(node, bundle));
        }
    } else if let Some(timeline) = timeline(version) {
        let needed = match (containerd::first_untested(version.release()), line(version)) {
            (None, Some(line)) => line.get("below").into(),
            _ => containerd::oldest_current().to_string(),
        };
        let remedy = match provider {
            Provider::Other => {
                format!("Upgrade containerd to {needed} or later before the kubelet.")
            }
            _ => format!("Move the node to an image with containerd {needed} or later."),
        };
        let finding = report.flag(field, message, remedy).timeline(timeline);
        match dropped_image::of(node).filter(|image| image.has_containerd_1 && version.0 == 1) {
            Some(image) => {
                finding.remedy =
                    format!("Move the node to {}, which brings containerd 2.", image.instead);
                replacement::plan_image_move(node, image, finding);
            }
            None => {
                finding.action(format!("Upgrade containerd on {{subject}} to {needed} or later"));
                if version.0 == 1 && !needed.starts_with("1.") {
                    replacement::plan_containerd_2(node, finding);
                }
            }
        }
    }
}

/// Whether upgrading the node to this release replaces its containerd 1.x with containerd 2.
pub fn is_replaced_by_upgrade(node: &Subject, release: Release) -> bool {
    let runtime = node_info::text(node, FIELD).strip_prefix(SCHEME);
    let old = runtime.filter(|version| version.starts_with("1."));
    old.and_then(|version| bundle(node, Provider::of(node), version)).is_some_and(|bundle| {
        let firsts = ["backported to", "containerd 2 from"].map(|column| bundle.get(column));
        firsts.iter().any(|first| first.parse().is_ok_and(|first: Release| first <= release))
    })
}

fn line(version: Version) -> Option<Row> {
    LINES.rows().find(|line| Some(version) < Version::parse(line.get("below")))
}

/// Returns the timeline of a containerd version. It combines what the kubelet requires with the
/// last release that containerd's maintainers test.
fn timeline(version: Version) -> Option<Timeline> {
    let kubelet =
        line(version).map(|line| line.get_timeline("timeline").effect(line.get("effect")));
    let minor = version.release();
    let Some(end) = containerd::first_untested(minor) else { return kubelet };
    let untested = format!("containerd {minor} is not tested with Kubernetes {end} or later");
    let mut timeline = kubelet.unwrap_or_default();
    for step in timeline.milestones.iter_mut().filter(|step| step.stage == Stage::Deprecated) {
        step.effect = Some(format!("deprecated since {{release}}, and {untested}"));
    }
    timeline = containerd::at_risk_from(timeline, end, untested);
    timeline.milestones.sort_by_key(|milestone| milestone.release);
    Some(timeline)
}

/// The image or distribution that supplies the node's containerd.
fn bundle(node: &Subject, provider: Provider, containerd: &str) -> Option<Row> {
    let kubelet = node_info::text(node, "kubeletVersion");
    // k3s and RKE2 can also use a containerd that the user installed. Only the bundled containerd
    // has the `-k3s` suffix.
    let is_ranchers = containerd.contains("-k3s");
    let stays_on_ubuntu_22 = requested_os_sku(node).is_some_and(|(_, sku)| sku == "Ubuntu2204")
        || node_info::label(node, "kubernetes.azure.com/fips_enabled")
            .is_some_and(|(_, on)| on == "true");
    let name = match (provider, node_info::os_name(node)) {
        _ if node_info::is_bottlerocket(node) => "Bottlerocket",
        (_, "Talos") => "Talos",
        _ if is_ranchers && kubelet.contains("+k3s") => "k3s",
        _ if is_ranchers && kubelet.contains("+rke2") => "RKE2",
        _ if kubelet.contains("+k0s") => "k0s",
        (Provider::Gke, _) if node_info::is_linux_node(node) => "GKE's Linux image",
        (Provider::Gke, _) => "GKE's Windows image",
        (Provider::Eks, "Amazon Linux") if node_info::os_version(node)?.0 >= 2023 => {
            "EKS's Amazon Linux 2023"
        }
        (Provider::Aks, "Ubuntu") if !stays_on_ubuntu_22 => "AKS's Ubuntu",
        (Provider::Aks, "Microsoft Azure Linux" | "CBL-Mariner/Linux") => "AKS's Azure Linux",
        _ => return None,
    };
    BUNDLES.find(name).next()
}

/// The release at which the node's image or distribution moves to containerd 2. If the node is
/// already past that release, it is the node's next release.
fn arrival(node: &Subject, bundle: Row) -> Timeline {
    let first: Release = bundle.get("containerd 2 from").parse().expect("a release in the table");
    let next = node_info::kubelet(node)
        .map_or(first, |(.., kubelet)| Release { minor: kubelet.1 + 1, ..first });
    Timeline::new()
        .then(first.max(next), Stage::Changed)
        .saying(format!("{} comes with containerd 2", bundle.get("bundle")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_gives_the_release_of_every_bundle() {
        BUNDLES.verify().unwrap();
        for bundle in BUNDLES.rows() {
            let words = [bundle.get("bundle"), bundle.get("containerd 2 from")];
            assert!(
                RULE.manual.lines().any(|row| words.iter().all(|word| row.contains(word))),
                "{bundle:?}"
            );
            assert!(bundle.get("source").starts_with("https://"), "{bundle:?}");
        }
    }

    #[test]
    fn every_line_has_a_version_a_timeline_and_a_source() {
        LINES.verify().unwrap();
        for line in LINES.rows() {
            assert!(Version::parse(line.get("below")).is_some(), "{line:?}");
            assert!(!line.get_timeline("timeline").milestones.is_empty(), "{line:?}");
            assert!(line.get("source").starts_with("https://"), "{line:?}");
        }
    }
}
