//! Checks whether the nodes' kernels can run kube-proxy in nftables mode, to give a more exact
//! remedy.

use foghorn_flags::proxy_mode::CONFIG_KIND;
use foghorn_sdk::{Need, Node, Related, Subject};

const KERNEL: &str = "/status/nodeInfo/kernelVersion";
const SYSTEM: &str = "/status/nodeInfo/operatingSystem";
const SYSTEM_LABEL: &str = "/metadata/labels/kubernetes.io~1os";
pub(crate) const NODES: Need =
    Need::in_cluster("/Node", &[KERNEL, SYSTEM, SYSTEM_LABEL]).optional();

/// The oldest Linux on which kube-proxy starts in nftables mode.
const OLDEST: (u16, u16) = (5, 13);
const SWITCH: &str = "Switch to nftables mode (stable since 1.33)";

/// Returns a remedy that names the mode to use instead of ipvs, if the kernels of the subject's
/// nodes are known.
pub(crate) fn remedy(subject: &Subject) -> Option<String> {
    remedy_for(nodes_of(subject).into_iter().map(|node| *node))
}

fn remedy_for<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Option<String> {
    let kernels: Vec<_> = nodes.filter_map(Kernel::of).collect();
    let old: Vec<_> = kernels.iter().filter(|kernel| kernel.version < OLDEST).collect();
    let (total, first) = (kernels.len(), old.first().copied().or(kernels.first())?);
    let example = format!("{:.80} has {:.60}", first.node, first.text);
    Some(match old.len() {
        0 if total == 1 => format!("{SWITCH}: it needs Linux 5.13, and {example}."),
        0 => {
            format!("{SWITCH}: all {total} Linux nodes seen have the kernel for it, 5.13 or later.")
        }
        _ if total == 1 => {
            format!("Switch to iptables mode: nftables needs Linux 5.13, and {example}.")
        }
        count if count == total => format!(
            "Switch to iptables mode: nftables needs Linux 5.13, and none of the {total} Linux nodes \
             seen has it ({example})."
        ),
        count => format!(
            "Switch to iptables mode, or upgrade kernels first: nftables needs Linux 5.13, which is \
             missing on {count} of the {total} Linux nodes seen ({example})."
        ),
    })
}

/// Returns the Nodes that the subject applies to. Only kinds that are rare in a cluster ask for
/// every Node, which keeps the cost down. An installer's settings get no Nodes, because they may
/// describe another cluster.
fn nodes_of(subject: &Subject) -> Vec<Related> {
    let owner = subject.owner();
    let node_name = match owner.kind.as_str() {
        "ConfigMap" | "DaemonSet" | CONFIG_KIND => return NODES.all(),
        "Pod" => subject.root().text("/spec/nodeName"),
        "Node" => Some(owner.name.as_str()),
        _ => None,
    };
    node_name.and_then(|name| NODES.named(name)).into_iter().collect()
}

/// The Linux kernel that a Node reports.
struct Kernel<'a> {
    node: &'a str,
    text: &'a str,
    version: (u16, u16),
}

impl<'a> Kernel<'a> {
    fn of(node: Node<'a>) -> Option<Self> {
        if [SYSTEM, SYSTEM_LABEL].iter().any(|path| node.text(path) == Some("windows")) {
            return None;
        }
        let text = node.text(KERNEL)?;
        let mut numbers = text.split(|c: char| !c.is_ascii_digit()).map(str::parse);
        let version = (numbers.next()?.ok()?, numbers.next()?.ok()?);
        Some(Self { node: node.text("/metadata/name")?, text, version })
    }
}

#[cfg(test)]
mod tests {
    use foghorn_sdk::{Tree, Value, json};

    fn remedy(kernels: &[&str]) -> String {
        let node = |kernel: &&str| {
            let system = if kernel.starts_with("10.") { "windows" } else { "linux" };
            let info = json!({"kernelVersion": kernel, "operatingSystem": system});
            json!({"metadata": {"name": "n"}, "status": {"nodeInfo": info}})
        };
        let nodes = Value::from_iter(kernels.iter().map(node)).to_string();
        super::remedy_for(Tree::parse(&nodes).unwrap().root().children()).unwrap_or_default()
    }

    #[test]
    fn counts_the_linux_nodes_that_lack_the_kernel() {
        for (kernels, words) in [
            (&["5.13.0", "6.1.0-13-amd64", "10.0.20348"][..], "all 2 Linux nodes"),
            (&["5.12.19", "4.18.0-553.el8", "10.0.20348"], "none of the 2 Linux nodes"),
            (&["6.1.0", "5.4.0-200", "5.15.0"], "1 of the 3 Linux nodes seen (n has 5.4.0-200)"),
            (&["6.1.0"], "Switch to nftables"),
            (&["5.4.0"], "Switch to iptables"),
        ] {
            assert!(remedy(kernels).contains(words), "{}", remedy(kernels));
        }
        assert_eq!(remedy(&["10.0.20348", "", "unknown"]), "");
    }
}
