//! Reports a kube-proxy whose version is too far from the control plane's.

use foghorn_sdk::{ImageRef, Interest, Node, Report, Rule, Subject};

use crate::version::Version;
use crate::{node_info, skew};

pub const RULE: Rule = Rule {
    id: "kube-proxy-skew",
    summary: "kube-proxy is too old or too new for the control plane",
    manual: r#"
kube-proxy must not be newer than the API server, and may be up to three minor releases older.
Before 1.25, the limit is two. kube-proxy is easily left behind where it is an add-on that you
upgrade separately.

### What to do

Upgrade kube-proxy to the control plane's current release before you upgrade the control plane.

```yaml
# Before, with the control plane going from 1.34 to 1.35
image: registry.k8s.io/kube-proxy:v1.31.9
# After
image: registry.k8s.io/kube-proxy:v1.34.3
```

### What is matched

The rule reads the tag of an image named `kube-proxy`. The finding is certain in a DaemonSet or Pod
whose name starts with `kube-proxy`, and likely elsewhere. An image that is pinned only by digest
shows no version.

The kubelet fills in a Node's `kubeProxyVersion` with its own version. That field therefore counts
only if it differs from `kubeletVersion`, and the finding is then likely.
`nodes/kube-proxy-kubelet-skew` compares kube-proxy with the kubelet.
"#,
    sources: foghorn_sdk::skew::SOURCES,
    timeline: None,
    interests: || {
        let image = Interest::pod().at("/spec/containers/*/image").contains([NAME]);
        vec![image, node_info::interest("kubeProxyVersion").none_of([""])]
    },
    check,
};

pub const NAME: &str = "kube-proxy";
pub const ACTION: &str = "Upgrade kube-proxy to {current} in {subject}";

fn check(subject: &Subject, report: &mut Report) {
    let mut flag = |field: Node, text: &str, unit, doubtful| {
        if let Some(version) = Version::of_kubernetes(text) {
            let name = format!("{NAME} {text:.40}");
            skew::NodeProgram { name, unit, action: ACTION, field, version, doubtful }
                .report(report);
        }
    };
    if subject.is_pod() {
        let owner = subject.owner();
        let certain =
            matches!(owner.kind.as_str(), "DaemonSet" | "Pod") && owner.name.starts_with(NAME);
        for image in subject.select("/spec/containers/*/image") {
            if let Some(tag) = image.as_str().and_then(tag) {
                flag(image, tag, "kube-proxy on the nodes", !certain);
            }
        }
    } else if let Some((field, text)) = node_info::field(subject, "kubeProxyVersion")
        && node_info::kubelet(subject).is_none_or(|(_, kubelet, _)| kubelet != text)
    {
        flag(field, text, "the node", true);
    }
}

/// Returns the tag of a kube-proxy image. The image's name may have an architecture suffix, as in
/// `kube-proxy-amd64`.
pub fn tag(image: &str) -> Option<&str> {
    let image = ImageRef::parse(image).without_architecture();
    image.tag.filter(|_| image.name() == NAME)
}

#[cfg(test)]
mod tests {
    use super::tag;

    #[test]
    fn finds_the_tag_between_a_port_and_a_digest() {
        assert_eq!(tag("example.com:5000/kube-proxy-arm64:v1.30.1@sha256:00"), Some("v1.30.1"));
        assert_eq!(tag("example.com:5000/kube-proxy@sha256:00"), None);
        assert_eq!(tag("example.com/kube-proxy/exporter:v1.30.1"), None);
        assert_eq!(tag("kube-proxy-exporter:v1.30.1"), None);
    }
}
