//! Groups nodes into pools: nodes that are replaced together.

use std::collections::HashMap;

use crate::contract::Identity;
use crate::knowledge::Knowledge;
use crate::syntax::Json;
use crate::text::{printable, shortened};

/// The pool of each node, by the node's name.
pub type Pools = HashMap<String, String>;

/// Returns the name of a node's pool. If no label names the pool, this describes the node's
/// software instead, so that similar nodes are grouped.
pub fn name(node: &Json, known: &Knowledge) -> String {
    let (labels, info) = (node.at("/metadata/labels"), node.at("/status/nodeInfo"));
    let name = match known.pool(|key| labels.get(key).as_str()) {
        Some(pool) => format!("node pool {pool}"),
        None => {
            let is_worker = labels.get("node-role.kubernetes.io/control-plane").is_null();
            let traits =
                ["kubeletVersion", "osImage", "containerRuntimeVersion"].map(|key| info.text(key));
            let traits = Vec::from_iter(traits.into_iter().filter(|text| !text.is_empty()));
            format!(
                "{}nodes with {}",
                if is_worker { "" } else { "control-plane " },
                traits.join(", ")
            )
        }
    };
    printable(&shortened(&name, 200)).into_owned()
}

/// Returns the name and the pool of the node that an object is, or belongs to. A static Pod's name
/// ends with its node's name.
pub fn of<'p>(object: &Identity, pools: &'p Pools) -> Option<(&'p String, &'p String)> {
    let name = &object.name;
    match &*object.kind {
        "Node" | "KubeletConfiguration" if object.namespace.is_empty() => pools.get_key_value(name),
        "Pod" => name.match_indices('-').find_map(|(at, _)| pools.get_key_value(&name[at + 1..])),
        _ => None,
    }
}
