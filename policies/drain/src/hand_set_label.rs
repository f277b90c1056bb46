//! Reports Pods that select nodes by a label that somebody added by hand. A node that replaces one
//! of those will not have the label, so the Pods cannot run on it.

use foghorn_sdk::{Interest, Node, Related, Report, Rule, Subject, Timeline, Tree, Value, json};

use crate::affinity::REQUIRED;
use crate::nodes::{self, NODES};

pub const RULE: Rule = Rule {
    id: "hand-set-label",
    summary: "A Pod selects a node label that seems to have been set by hand",
    manual: r#"
A label that was added with `kubectl label node` belongs to that one Node object. The node that
replaces it has only the labels of its pool, so Pods that select the label stay `Pending`.

### What to do

Add the label to the definition of a node pool, so that new nodes get it.

```yaml
# Before, on one Node
labels: {disk: ssd}
# After, in the definition of the pool, here a Karpenter NodePool
spec: {template: {metadata: {labels: {disk: ssd}}}}
```

### What is matched

The rule assumes that a label was set by hand if the Node's `managedFields` show that
`kubectl label`, `edit` or `patch` set it, or if some nodes of a pool have it and others do not. It
ignores labels whose prefix belongs to Kubernetes, a cloud provider or a controller that labels
nodes.

A Pod is reported if every node that its `nodeSelector` and required affinity allow matches only
because of such a label. The finding is only likely. Nodes that are in no pool are ignored, because
they are usually upgraded in place.
"#,
    sources: &[
        "https://github.com/digitalocean/clusterlint/blob/01fe5c74a01fa1e33900fd69ae013d4742cb0f8c/checks.md",
        "https://github.com/MicrosoftDocs/azure-aks-docs/blob/fb060abe6a8fef960d4c487b543bf7b1e97808fe/articles/aks/use-labels.md",
    ],
    timeline: Some(|| Timeline::always("a replacement node will not have the label")),
    interests: || {
        let keys = format!("/spec{REQUIRED}/nodeSelectorTerms/*/matchExpressions/*/key");
        vec![
            Interest::pod().at("/spec/nodeSelector/*").none_of(OS_AND_ARCH_VALUES),
            Interest::pod().at(keys).none_of(["kubernetes.io/os", "kubernetes.io/arch"]),
        ]
    },
    check,
};

/// Operating systems and architectures. Most node selectors use only these values, so excluding
/// them from the rule's interests avoids a sandbox call for most Pods.
const OS_AND_ARCH_VALUES: [&str; 4] = ["linux", "windows", "amd64", "arm64"];
/// Label domains that belong to Kubernetes, cloud providers and node-labelling controllers. Labels
/// in these domains and their subdomains can differ within a pool, but new nodes get them
/// automatically.
const MANAGED_DOMAINS: [&str; 19] = [
    "amazonaws.com",
    "amd.com",
    "aws.com",
    "azure.com",
    "cilium.io",
    "digitalocean.com",
    "eksctl.io",
    "gardener.cloud",
    "gke.io",
    "google.com",
    "intel.com",
    "k8s.aws",
    "k8s.io",
    "karpenter.sh",
    "kubernetes.io",
    "kubevirt.io",
    "nvidia.com",
    "openshift.io",
    "x-k8s.io",
];
/// Subdomains of `kubernetes.io` whose labels are set by administrators, possibly by hand.
const ADMINISTRATORS_DOMAINS: [&str; 2] =
    ["node-role.kubernetes.io", "node-restriction.kubernetes.io"];
/// If a selector matches more nodes than this, the label is assumed not to have been set by hand.
const LIMIT: u32 = 100;

fn may_be_set_by_hand(key: &str) -> bool {
    let domain = key.split_once('/').map_or("", |(domain, _)| domain);
    let is_within = |parent: &&str| {
        domain.strip_suffix(parent).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    !nodes::is_pool_label(key)
        && (ADMINISTRATORS_DOMAINS.iter().any(is_within) || !MANAGED_DOMAINS.iter().any(is_within))
}

/// A label that a Pod requires its node to have.
#[derive(Clone, Copy)]
struct RequiredLabel<'a> {
    field: Node<'a>,
    key: &'a str,
}

/// Returns the labels required by a `nodeSelector` (`labels`) and by one node affinity term,
/// keeping only those that could have been set by hand.
fn required_labels<'a>(labels: Option<Node<'a>>, term: Option<Node<'a>>) -> Vec<RequiredLabel<'a>> {
    let by_label = (labels.into_iter().flat_map(Node::children))
        .filter(|value| value.as_str().is_some_and(|text| !OS_AND_ARCH_VALUES.contains(&text)))
        .filter_map(|field| Some(RequiredLabel { field, key: field.key()? }));
    let by_term = (term.into_iter().flat_map(|term| term.items("/matchExpressions")))
        .filter(|expression| matches!(expression.text("/operator"), Some("In" | "Exists")))
        .filter_map(|field| Some(RequiredLabel { field, key: field.text("/key")? }));
    by_label.chain(by_term).filter(|required| may_be_set_by_hand(required.key)).collect()
}

fn select_nodes(selector: &Value, limit: u32) -> Vec<Related> {
    let text = selector.to_string();
    Tree::parse(&text).map(|tree| NODES.at_most(limit).selected_by(tree.root())).unwrap_or_default()
}

/// Returns the first required label that a replacement for this node would lack, with the name of
/// the node's pool. A label counts if kubectl set it, or if another node of the pool does not have
/// it.
fn lost_label<'a>(
    node: Related,
    required_labels: &[RequiredLabel<'a>],
) -> Option<(RequiredLabel<'a>, &'static str)> {
    let (label, pool) = nodes::pool(*node)?;
    let by_kubectl = node.text(nodes::LABELS_SET_BY_HAND).unwrap_or_default();
    let is_lost = |required: &&RequiredLabel| {
        let lacks = json!({"key": required.key, "operator": "DoesNotExist"});
        let selector = json!({"matchLabels": {label: pool}, "matchExpressions": [lacks]});
        by_kubectl.split(',').any(|key| key == required.key)
            || !select_nodes(&selector, 1).is_empty()
    };
    Some((*required_labels.iter().find(is_lost)?, pool))
}

/// Returns a hand-set label and its pool, if every node that matches the `nodeSelector` and this
/// affinity term would lose a required label when it is replaced.
fn lost_on_every_node<'a>(
    labels: Option<Node<'a>>,
    term: Option<Node<'a>>,
) -> Option<(RequiredLabel<'a>, &'static str)> {
    let required_labels = Some(required_labels(labels, term))
        .filter(|required_labels| !required_labels.is_empty())?;
    let expressions = term.and_then(|term| term.get("matchExpressions"));
    let selector = json!({
        "matchLabels": labels.map(Node::to_value),
        "matchExpressions": expressions.map(Node::to_value),
    });
    // Check a single node first. For most Pods that rules out a finding without listing all nodes.
    let first = lost_label(select_nodes(&selector, 1).pop()?, &required_labels)?;
    let nodes = select_nodes(&selector, LIMIT + 1);
    let is_lost = |node: &Related| lost_label(*node, &required_labels).is_some();
    (nodes.len() <= LIMIT as usize && nodes.iter().all(is_lost)).then_some(first)
}

fn check(pod: &Subject, report: &mut Report) {
    let Some(spec) = pod.at("/spec").filter(|_| pod.is_pod()) else { return };
    let labels = spec.get("nodeSelector");
    let mut terms = spec.items(&format!("{REQUIRED}/nodeSelectorTerms"));
    // Affinity terms are alternatives, so the Pod becomes unschedulable only if every term depends
    // on a hand-set label.
    if let Some((required, pool)) = lost_on_every_node(labels, terms.next())
        && terms.all(|term| lost_on_every_node(labels, Some(term)).is_some())
    {
        let message = format!(
            "its Pods need the node label {:.317}, which seems to be set by hand and not by the pool {pool:.63}",
            required.key,
        );
        let remedy = "Add the label to the definition of a node pool, so that new nodes get it.";
        report.flag(required.field, message, remedy).likely();
    }
}
