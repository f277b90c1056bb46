//! Reports PodDisruptionBudgets that allow no eviction at the moment, because of unhealthy Pods.

use foghorn_sdk::{Interest, Report, Rule, Subject};

use crate::blocking_budget::{self, Cause};
use crate::budget::{self, Budget};
use crate::operators::Operator;
use crate::pods::{self, PODS};
use crate::workloads::{self, Workloads};

const ALLOWED: &str = "/status/disruptionsAllowed";

pub const RULE: Rule = Rule {
    id: "exhausted-budget",
    summary: "A PodDisruptionBudget allows no eviction now, because some of its Pods are unhealthy",
    manual: r#"
A Pod that is not ready counts against its PodDisruptionBudget, so the healthy Pods may no longer be
evicted and a drain stalls. If fewer Pods are healthy than the budget requires, the unhealthy Pods
cannot be evicted either, unless `unhealthyPodEvictionPolicy` is `AlwaysAllow`.

### What to do

Repair the Pods that are not ready. To stop a completely broken workload from blocking a drain,
allow the eviction of unhealthy Pods:

```yaml
# Before
spec: {maxUnavailable: 1}
# After
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow}
```

### What is matched

The rule reads the status of a live budget, so a rollout in progress can trigger it. It reports
nothing if no eviction would be refused: when no Pod is running, when all Pods belong to a
DaemonSet, or when no Pod is healthy and the policy is `AlwaysAllow`. A budget that refuses even
when its Pods are healthy is reported by `blocking-budget` instead.
"#,
    sources: &[
        budget::GUIDE_SOURCE,
        budget::CONTROLLER_SOURCE,
        budget::EVICTION_SOURCE,
        budget::API_SOURCE,
    ],
    timeline: Some(budget::timeline),
    interests: || vec![Interest::object().kinds([budget::KIND]).at(ALLOWED).one_of(["0"])],
    check,
};

fn check(subject: &Subject, report: &mut Report) {
    let Some(budget) = Budget::read(subject) else { return };
    let Some((status, field)) = budget.status.zip(subject.at(ALLOWED)) else { return };
    let can_evict_unhealthy =
        budget.root.text("/spec/unhealthyPodEvictionPolicy") == Some("AlwaysAllow");
    if status.allowed > 0 || (status.healthy == 0 && can_evict_unhealthy) {
        return;
    }
    let workloads = Workloads::selected_by(workloads::IN_NAMESPACE, budget.selector);
    // With an integer `minAvailable`, `expectedPods` counts only the Pods that exist. Use the
    // workloads' replica count if it is higher, so that Pods which were never created count too.
    let wanted = workloads.total().map_or(0, |replicas| replicas.current).max(status.expected);
    let cause = blocking_budget::cause(&budget, &workloads);
    if status.healthy >= wanted || !matches!(cause, None | Some((Cause::AtMinimum(..), _))) {
        return;
    }
    let selected = PODS.at_most(pods::LIMIT).selected_by(budget.selector);
    let is_refused = match selected.is_empty() {
        true => !workloads.has_daemon_set && (status.healthy > 0 || !PODS.is_complete()),
        false => selected.iter().any(|pod| pods::is_subject_to_budget(**pod)),
    };
    if is_refused {
        let message = format!(
            "the budget allows no eviction now: {} of its {wanted} Pods are healthy, and it needs {}",
            status.healthy, status.desired,
        );
        let remedy = match status.healthy {
            // Suggest editing the budget only if no operator manages it, because an operator would
            // undo the edit.
            0 if Operator::of(budget.root).is_none() => {
                "Repair or remove the Pods, or set unhealthyPodEvictionPolicy: AlwaysAllow."
            }
            _ => "Repair the Pods that are not ready before you upgrade.",
        };
        report.flag(field, message, remedy).likely_if(selected.is_empty() && status.healthy == 0);
    }
}
