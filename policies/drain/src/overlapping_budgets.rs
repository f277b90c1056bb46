//! Reports PodDisruptionBudgets that select the same Pod, which makes that Pod impossible to evict.

use foghorn_sdk::{Interest, Need, Node, Related, Report, Rule, Subject};

use crate::budget::{self, Budget};
use crate::operators;
use crate::pods::{self, PODS};
use crate::workloads::{self, Workloads};

pub const BUDGETS: Need = Need::in_namespace(budget::KIND, &["/spec/selector"]);

pub const RULE: Rule = Rule {
    id: "overlapping-budgets",
    summary: "Two PodDisruptionBudgets select the same Pod",
    manual: r#"
The Eviction API returns an error for a running Pod that more than one PodDisruptionBudget selects,
however many disruptions each budget allows. A drain of that Pod's node stalls.

### What to do

Delete one of the budgets, or narrow their selectors until no Pod matches both.

```yaml
# Before, beside a budget for {app: shop, tier: web}
selector: {matchLabels: {app: shop}}
# After
selector: {matchLabels: {app: shop, tier: worker}}
```

### What is matched

The rule reports a budget that selects the same Pod, or the same workload's pod template, as another
budget in its namespace. An empty selector selects every Pod in `policy/v1`, and none in
`policy/v1beta1`.

DaemonSet Pods and workloads with no replicas are ignored. So are overlaps that an operator
resolves: with the budget of a Longhorn instance manager, with Strimzi's budget while the Drain
Cleaner runs, or between two of Rook's budgets.
"#,
    sources: &[budget::EVICTION_SOURCE, budget::API_SOURCE],
    timeline: Some(budget::timeline),
    interests: || vec![Interest::object().kinds([budget::KIND]).at("/spec/selector")],
    check,
};

fn check(subject: &Subject, report: &mut Report) {
    let Some(budget) = Budget::read(subject) else { return };
    let is_other = |other: &Related| {
        other.name() != subject.identity().name
            && budget::selector(**other).is_some()
            && !operators::resolves_overlap([budget.root, **other])
    };
    let other_budget_selecting = |labels: Option<Node<'_>>| {
        BUDGETS.at_most(8).selecting("/spec/selector", labels).into_iter().find(is_other)
    };
    let workloads = Workloads::selected_by(workloads::IN_NAMESPACE, budget.selector);
    let mut with_pods = workloads.items.iter().filter(|workload| workload.has_pods());
    let by_template = with_pods.find_map(|workload| other_budget_selecting(workload.labels));
    // No pod template overlaps and this budget selects only the workloads' Pods, so skip listing
    // Pods. If another budget selects these Pods by a label that is not in the template, the
    // overlap is found when that other budget is checked.
    if by_template.is_none() && budget.covers_only(&workloads) {
        return;
    }
    let selected = PODS.at_most(pods::LIMIT).selected_by(budget.selector);
    let mut evictable = selected.iter().filter(|pod| pods::is_subject_to_budget(***pod)).peekable();
    // If all the live Pods are known, their labels take precedence over the templates' labels.
    let has_all_pods =
        PODS.is_complete() && evictable.peek().is_some() && selected.len() < pods::LIMIT as usize;
    let by_pod = evictable.find_map(|pod| other_budget_selecting(pod.at("/metadata/labels")));
    if let Some(other) = by_pod.or(by_template.filter(|_| !has_all_pods)) {
        let message = format!(
            "the budget shares Pods with the budget {}, and a Pod with two budgets cannot be evicted",
            other.name()
        );
        let remedy = "Delete one of the budgets, or narrow their selectors until no Pod has both.";
        report.flag(budget.selector, message, remedy);
    }
}
