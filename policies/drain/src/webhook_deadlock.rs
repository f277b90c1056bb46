//! Reports fail-closed webhooks that cannot recover from a drain, because they must admit their own
//! Pods or the `kube-system` Pods that they depend on.

use foghorn_sdk::{Need, Node, Report, Rule, Selector, Subject, Timeline};

use crate::object::has_placeholder;
use crate::pods::{self, ALL_PODS};
use crate::service::Service;
use crate::webhook;
use crate::workloads::{self, Workloads};

pub const NAMESPACES: Need = Need::in_cluster("/Namespace", &["/metadata/labels"]);
const NAME_LABEL: &str = "kubernetes.io/metadata.name";

pub const RULE: Rule = Rule {
    id: "webhook-deadlock",
    summary: "A fail-closed webhook covers its own Pods or kube-system, and one drain can stop it",
    manual: r#"
When a drain evicts the last Pod of a fail-closed webhook, the API server refuses every request that
the webhook covers. If that includes creating the webhook's own Pods, the webhook never comes back.
If it includes `kube-system`, a new node gets no network or DNS Pods while the webhook is down, and
the webhook may need those Pods to start.

### What to do

Exempt those Pods with `namespaceSelector`, or run replicas of the webhook on several nodes with a
PodDisruptionBudget.

```yaml
# Before
namespaceSelector: {}
# After
namespaceSelector:
  matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [guard, kube-system]}
```

### What is matched

The rule matches a fail-closed webhook for which all of these are true:

- One of the webhook's `rules` matches `CREATE` of `pods`.
- `namespaceSelector` and `objectSelector` select the webhook's own Pods, or unlabelled Pods in
  `kube-system`.
- The webhook has one replica, an autoscaler may scale it down to one, or all its ready Pods are on
  one node.

Nothing is reported if the answer depends on a Service, a workload or a Namespace's labels that are
missing from the input. The rule does not evaluate `matchConditions`. If a condition mentions the
namespace, the object or the user, nothing is reported. With any other condition, the finding is
only likely.
"#,
    sources: &[
        webhook::GUIDE_SOURCE,
        "https://book.kubebuilder.io/reference/webhook-bootstrap-problem.html",
        "https://github.com/kubernetes/apiserver/blob/master/pkg/admission/plugin/webhook/predicates/rules/rules.go",
    ],
    timeline: Some(|| Timeline::always("after a drain stops it, those Pods cannot be created")),
    interests: || vec![webhook::interest("service")],
    check,
};

/// The server behind a webhook, in the case where draining a single node can stop all its Pods.
struct FragileServer {
    /// The labels of each of the server's Pods, or of its pod templates if no Pod is in the input.
    labels: Vec<Option<Node<'static>>>,
    /// The reason why one drain can stop the server, as words for the message.
    weakness: &'static str,
    is_uncertain: bool,
}

impl FragileServer {
    fn find(service: Service) -> Option<Self> {
        let object = service.object()?;
        let selector =
            object.at("/spec/selector").filter(|labels| labels.children().next().is_some())?;
        let needs = workloads::IN_CLUSTER.map(|need| need.within(object.namespace()));
        let mut workloads = Workloads::selected_by(needs, selector);
        if workloads.items.is_empty() && !workloads.has_daemon_set {
            let other = if object.namespace().is_empty() { service.namespace } else { "" };
            workloads = Workloads::selected_by(needs.map(|need| need.within(other)), selector);
        }
        let mut selected = ALL_PODS.within(object.namespace()).at_most(100).selected_by(selector);
        selected.retain(|pod| pods::is_running(**pod));
        if workloads.has_daemon_set || selected.iter().any(|pod| pods::stays_on_node(**pod)) {
            return None;
        }
        let mut nodes = service.ready_nodes();
        if nodes.is_empty() {
            nodes.extend(selected.iter().map(|pod| pod.text("/spec/nodeName")));
        }
        let is_on_one_node =
            !nodes.is_empty() && nodes.iter().all(|node| node.is_some() && *node == nodes[0]);
        let (weakness, is_uncertain) = match workloads.total() {
            Some(total) if total.max == 1 => (
                "it has one replica",
                workloads.items.iter().any(|workload| workload.has_assumed_replicas()),
            ),
            Some(total) if total.min == 1 => ("its autoscaler's minimum is one replica", true),
            _ if is_on_one_node => ("all its ready Pods are on one node", false),
            _ if workloads.items.is_empty() && selected.len() == 1 => ("it has one Pod", true),
            _ => return None,
        };
        let labels = match selected.is_empty() {
            true => workloads
                .items
                .iter()
                .filter(|workload| workload.has_pods())
                .map(|workload| workload.labels)
                .collect(),
            false => selected.iter().map(|pod| pod.at("/metadata/labels")).collect(),
        };
        Some(Self { labels, weakness, is_uncertain })
    }
}

fn matches_pod_creation(rule: Node<'_>) -> bool {
    let lists = |path, values: &[&str]| {
        rule.items(path).filter_map(Node::as_str).any(|value| values.contains(&value))
    };
    lists("/operations", &["CREATE", "*"])
        && lists("/apiGroups", &["", "*"])
        && lists("/apiVersions", &["v1", "*"])
        && lists("/resources", &["pods", "pods/*", "*", "*/*"])
        && rule.get("scope").is_none_or(|scope| matches!(scope.as_str(), Some("Namespaced" | "*")))
}

/// Returns true if a `matchConditions` entry might exclude some Pods from the webhook. The CEL
/// expression is not evaluated, only searched for telltale words.
fn may_exempt_pods(condition: Node<'_>) -> bool {
    let expression = condition.text("/expression").unwrap_or_default().to_ascii_lowercase();
    ["namespace", "object", "user", "authorizer"].iter().any(|word| expression.contains(word))
}

/// Returns true if the webhook's `namespaceSelector` is known to match the named namespace.
fn covers_namespace(webhook: Node<'_>, name: &str) -> bool {
    let Some(selector) = webhook.get("namespaceSelector") else { return true };
    let namespace = NAMESPACES.named(name);
    let mut keys = selector.items("/matchExpressions").map(|expression| expression.text("/key"));
    let is_known = namespace.is_some() || keys.all(|key| key == Some(NAME_LABEL));
    let label = |key: &str| match key {
        NAME_LABEL => Some(name.into()),
        _ => namespace?.at("/metadata/labels")?.get(key)?.scalar(),
    };
    is_known && !has_placeholder(selector) && Selector::new(&selector.to_value()).matches(label)
}

fn covers_labels(webhook: Node<'_>, labels: Option<Node<'_>>) -> bool {
    webhook
        .get("objectSelector")
        .is_none_or(|selector| !has_placeholder(selector) && selector.selects(labels))
}

fn check(subject: &Subject, report: &mut Report) {
    for webhook in webhook::fail_closed(subject) {
        let conditions = || webhook.items("/matchConditions");
        let Some(rule) = webhook.items("/rules").find(|rule| matches_pod_creation(*rule)) else {
            continue;
        };
        let service = webhook.at("/clientConfig/service").and_then(Service::read);
        let Some(service) = service.filter(|_| !conditions().any(may_exempt_pods)) else {
            continue;
        };
        let Some(server) = FragileServer::find(service) else { continue };
        let covers_itself = covers_namespace(webhook, service.namespace)
            && server.labels.iter().any(|labels| covers_labels(webhook, *labels));
        let covers_system =
            covers_namespace(webhook, "kube-system") && covers_labels(webhook, None);
        let covered = match (covers_itself, covers_system) {
            (true, true) => "its own Pods and those of kube-system",
            (true, false) => "its own Pods",
            (false, true) => "the Pods of kube-system",
            (false, false) => continue,
        };
        let title = webhook::title(webhook);
        let message = format!("{title} fails closed on {covered}, and {}", server.weakness);
        let remedy = "Exempt those Pods with namespaceSelector, or run replicas on several nodes under a budget.";
        report
            .flag(rule, message, remedy)
            .likely_if(server.is_uncertain || conditions().next().is_some());
    }
}
