//! Reports a kube-proxy whose version is too far from that of the kubelet on the same node.

use foghorn_sdk::{Interest, Need, Report, Rule, Subject, Timeline, skew};

use crate::kube_proxy_skew::{NAME, tag};
use crate::node_info;
use crate::version::Version;

pub const RULE: Rule = Rule {
    id: "kube-proxy-kubelet-skew",
    summary: "kube-proxy is too old or too new for the kubelet on its node",
    manual: r#"
kube-proxy may be up to three minor releases older or newer than the kubelet on its node. Before
1.25, the limit is two. The gap grows when the DaemonSet is upgraded and some nodes are not, or the
reverse.

### What to do

Upgrade whichever of the two is older.

```yaml
# Before, on a node whose kubelet is v1.34.3
image: registry.k8s.io/kube-proxy:v1.30.14
# After
image: registry.k8s.io/kube-proxy:v1.34.3
```

### What is matched

The rule compares the image tag of a Pod whose name starts with `kube-proxy` with the
`kubeletVersion` of the Node in its `nodeName`. The
gap does not depend on the target, so it is always a warning. `nodes/kubelet-skew`
and `nodes/kube-proxy-skew` compare each of the two with the control plane.
"#,
    sources: skew::SOURCES,
    timeline: Some(|| Timeline::always("the pair is outside the skew policy")),
    interests: || vec![Interest::pod().kinds(["/Pod"]).at(IMAGES).contains([NAME])],
    check,
};

const IMAGES: &str = "/spec/containers/*/image";
const KUBELET: &str = "/status/nodeInfo/kubeletVersion";
const NODES: Need = Need::in_cluster("/Node", &[KUBELET, "/metadata/labels/type"]);
pub const NEEDS: &[Need] = &[NODES];

fn check(pod: &Subject, report: &mut Report) {
    let owner = pod.owner();
    if !(pod.is_pod() && owner.is_of_kind("/Pod") && owner.name.starts_with(NAME)) {
        return;
    }
    let node = pod.root().text("/spec/nodeName").and_then(|name| NODES.named(name));
    let Some(node) = node.filter(|node| !node_info::is_virtual(**node)) else { return };
    let Some(kubelet) = node.text(KUBELET).and_then(Version::of_kubernetes) else { return };
    for image in pod.select(IMAGES) {
        let Some(proxy) = image.as_str().and_then(tag).and_then(Version::of_kubernetes) else {
            continue;
        };
        let (gap, allowed) = (proxy.1.abs_diff(kubelet.1), skew::node_lag(proxy.release()));
        if gap > allowed {
            let (side, older) =
                if proxy < kubelet { ("older", NAME) } else { ("newer", "the node") };
            let message = format!(
                "{NAME} {} is {gap} minor releases {side} than the kubelet {} on {:.80}",
                proxy.release(),
                kubelet.release(),
                node.name()
            );
            let remedy = format!(
                "Upgrade {older}, so that they are at most {allowed} minor releases apart."
            );
            report.flag(image, message, remedy);
        }
    }
}
