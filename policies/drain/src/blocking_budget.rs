//! Reports PodDisruptionBudgets that allow no eviction even when all their Pods are healthy.

use foghorn_sdk::{Interest, Related, Report, Rule, Subject};

use crate::budget::{self, Budget, Limit};
use crate::object::{controller, literal, live_name, plural};
use crate::operators::Operator;
use crate::pods::{self, PODS};
use crate::workloads::{self, Workload, Workloads};

pub const RULE: Rule = Rule {
    id: "blocking-budget",
    summary: "A PodDisruptionBudget allows no eviction even when all its Pods are healthy",
    manual: r#"
A drain evicts Pods, and waits for as long as their PodDisruptionBudget refuses. A budget that
refuses even when all its Pods are healthy therefore stalls the drain of their nodes.

### What to do

Use `maxUnavailable: 1`, or add replicas. If an operator manages the budget, follow the finding's
remedy instead, because the operator undoes direct edits.

```yaml
# Before, with one replica
spec: {minAvailable: 1}
# After
spec: {maxUnavailable: 1}
```

### What is matched

These budgets always refuse:

- `maxUnavailable` is `0` or `0%`, or `minAvailable` is `100%`.
- `minAvailable` is at least the number of replicas. A percentage rounds up, so 80% of 4 is 4.
- Neither field is set.
- `maxUnavailable` or a percentage is applied to Pods that have no replica count, such as bare Pods
  and the Pods of a Job.

The rule adds up the Deployments, StatefulSets, ReplicaSets, ReplicationControllers, Argo Rollouts
and other Pods that the budget selects. If a HorizontalPodAutoscaler or a KEDA ScaledObject scales
the workload, the rule also reports a budget that refuses only at the autoscaler's minimum, and the
message says so. A paused ScaledObject keeps its workload at the current number of replicas, or at
`paused-replicas`.

In admission, and in files that lack the workload, the rule reports only the first kind of budget in
the list, because that kind refuses however many replicas there are.

A budget is ignored if it selects no Pods, or only DaemonSet Pods, which a drain does not evict.
Some operators refuse evictions on purpose, and move the Pod or lift the budget themselves when a
node is drained. Their budgets are reported only when the operator cannot do that:

| Operator | Its budget is reported when |
|---|---|
| CloudNativePG | The cluster has one instance, too few ready instances, or no standby on another node |
| Longhorn | The node has a volume's last healthy replica, and `node-drain-policy` neither moves it nor allows the drain |
| Strimzi | `maxUnavailable` is 0, and no Drain Cleaner is running or some Pods are not ready |
| Rook | It blocks OSDs or monitors, and Ceph's health is not `HEALTH_OK` |
| Elastic (ECK) | Elasticsearch is not green, or has only one master, data or ingest node among several nodes |

A finding about the Pods of any other operator is only likely.
"#,
    sources: &[
        budget::GUIDE_SOURCE,
        budget::CONTROLLER_SOURCE,
        budget::EVICTION_SOURCE,
        budget::API_SOURCE,
        "https://github.com/kedacore/keda/blob/main/apis/keda/v1alpha1/scaledobject_types.go",
        "https://github.com/cloudnative-pg/cloudnative-pg/blob/a95a534dbe0854495b863bbc1b7651f74d310916/docs/src/kubernetes_upgrade.md",
        "https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e3b0da9ee9fd42dbec24e25f793f6/controller/instance_manager_controller.go",
        "https://github.com/strimzi/strimzi-kafka-operator/blob/8541da1e336bdcda9647aeacfbc2048e57580a52/documentation/modules/drain-cleaner/proc-drain-cleaner-deploying.adoc",
        "https://github.com/rook/rook/blob/d0c3b9ce6d64ff0c47074437aab7314b7adf7f2c/design/ceph/ceph-managed-disruptionbudgets.md",
        "https://github.com/elastic/cloud-on-k8s/blob/7b93383d8ec1569ba99bdf9e59ad70a813fe99f8/pkg/controller/elasticsearch/pdb/reconcile_default.go",
    ],
    timeline: Some(budget::timeline),
    interests: || vec![Interest::object().kinds([budget::KIND]).at("/spec/selector")],
    check,
};

/// The reason why a PodDisruptionBudget refuses every eviction.
pub enum Cause {
    /// The budget sets neither `minAvailable` nor `maxUnavailable`.
    Unset,
    /// The budget requires every replica, as with `maxUnavailable: 0` or `minAvailable: 100%`.
    RequiresAll,
    /// The budget needs a replica count, but its Pods have no controller with a scale subresource.
    NoScale,
    /// The budget selects at most this many Pods, and requires all of them to stay available.
    TooFew(i64),
    /// The budget refuses only while this autoscaler is at its minimum, which gives this many Pods.
    AtMinimum(i64, Related),
}

/// Counts of the Pods that a budget selects and that belong to none of the selected workloads.
#[derive(Default)]
struct OtherPods {
    /// Pods that have no controller.
    bare: i64,
    /// Pods controlled by an operator, a Job, or a workload that is missing from the input.
    managed: i64,
    /// DaemonSet Pods and static Pods, which a drain does not evict.
    staying: i64,
    /// Whether the query reached `pods::LIMIT`, so that the counts may be too low.
    is_truncated: bool,
}

impl OtherPods {
    fn count(budget: &Budget, workloads: &Workloads) -> Self {
        let mut others = Self::default();
        if budget.covers_only(workloads) && !workloads.has_daemon_set {
            return others;
        }
        let selected = PODS.at_most(pods::LIMIT).selected_by(budget.selector);
        others.is_truncated = selected.len() == pods::LIMIT as usize;
        for pod in selected.iter().map(|pod| **pod).filter(|pod| pods::is_active(*pod)) {
            if pods::stays_on_node(pod) {
                others.staying += 1;
            } else if controller(pod).is_none() {
                others.bare += 1;
            } else if !workloads.items.iter().any(|workload| workload.may_own(pod)) {
                others.managed += 1;
            }
        }
        others
    }
}

/// Returns the reason why a budget refuses evictions even when all its Pods are healthy, and a flag
/// that is true if this conclusion is uncertain. Returns `None` if no reason is found.
pub fn cause(budget: &Budget, workloads: &Workloads) -> Option<(Cause, bool)> {
    let Budget { limit, status, .. } = *budget;
    let others = OtherPods::count(budget, workloads);
    let may_have_pods = |workload: &Workload| workload.has_pods() || workload.replicas.is_none();
    if others.bare + others.managed == 0 && !workloads.items.iter().any(may_have_pods) {
        let found_nothing =
            workloads.items.is_empty() && !workloads.has_daemon_set && others.staying == 0;
        return found_nothing.then(|| cause_without_pods(budget)).flatten();
    }
    if limit == Limit::Unset {
        return Some((Cause::Unset, false));
    }
    if budget.has_failed_to_count() {
        return Some((Cause::NoScale, false));
    }
    if limit.requires_all_replicas() && others.bare == 0 {
        return Some((Cause::RequiresAll, false));
    }
    let has_unseen_daemons = workloads.has_daemon_set && others.staying == 0;
    let can_count = !others.is_truncated
        && !has_unseen_daemons
        && (limit.counts_pods() || others.managed + others.staying == 0);
    let Some(replicas) = workloads.total().filter(|_| can_count) else {
        return cause_in_status(budget);
    };
    let fixed = others.managed + others.staying;
    let (least, most) = (replicas.min + fixed, replicas.max + fixed);
    if limit.allows(least, others.bare) {
        return None;
    }
    if limit.allows(most, others.bare) {
        let autoscaler = workloads.items.iter().find_map(|workload| workload.autoscaler)?;
        return Some((Cause::AtMinimum(least + others.bare, autoscaler), true));
    }
    if most == 0 && !limit.counts_pods() {
        return Some((Cause::NoScale, false));
    }
    let is_uncertain = others.managed > 0
        || workloads.items.iter().any(Workload::has_assumed_replicas)
        || status.is_some_and(|status| status.allowed > 0);
    Some((Cause::TooFew(most + others.bare), is_uncertain))
}

/// Like [`cause`], for a budget whose Pods and workloads are all missing from the input. Only the
/// budget's own spec and status can be used then.
fn cause_without_pods(budget: &Budget) -> Option<(Cause, bool)> {
    let may_have_pods =
        budget.status.is_some() || !(PODS.is_complete() || budget.is_known_to_be_empty());
    match budget.limit.requires_all_replicas() {
        true => may_have_pods.then_some((Cause::RequiresAll, false)),
        false => cause_in_status(budget),
    }
}

/// Returns an uncertain cause if the budget's status shows that every expected Pod is required.
fn cause_in_status(budget: &Budget) -> Option<(Cause, bool)> {
    let status = budget.status?;
    (status.allowed == 0 && status.desired >= status.expected)
        .then_some((Cause::TooFew(status.expected), true))
}

/// Returns the finding's message and remedy for a budget that no known operator manages.
fn explain(cause: &Cause, budget: &Budget, workloads: &Workloads) -> (String, &'static str) {
    let field = budget.field;
    let limit =
        format!("{} is {}", field.key().unwrap_or_default(), field.scalar().unwrap_or_default());
    let mut autoscalers = workloads.items.iter().filter_map(|workload| workload.autoscaler);
    let paused = autoscalers.clone().find(|autoscaler| workloads::is_paused(*autoscaler));
    let (problem, remedy) = match (cause, paused) {
        (Cause::Unset, _) => (
            "the budget sets neither minAvailable nor maxUnavailable".into(),
            "Set maxUnavailable: 1.",
        ),
        (Cause::RequiresAll, _) => {
            (limit, "Use maxUnavailable: 1, or move these Pods yourself during the upgrade.")
        }
        (Cause::NoScale, _) => (
            format!("{limit} but Kubernetes finds no replica count to apply that to"),
            "Use minAvailable with a whole number, or select only Pods of a workload that has replicas.",
        ),
        (Cause::TooFew(pods), _) if workloads.items.is_empty() => (
            format!("{limit} and the budget selects only {}", plural(*pods, "Pod")),
            "Lower minAvailable, or make sure that an operator moves these Pods off a cordoned node.",
        ),
        (Cause::TooFew(pods), Some(paused)) => (
            format!(
                "{limit} and the paused ScaledObject {} holds the workload at {}",
                paused.name(),
                plural(*pods, "replica"),
            ),
            "Resume the ScaledObject, pause it at more replicas, or use maxUnavailable: 1 instead.",
        ),
        (Cause::TooFew(pods), None) => {
            let bound = match (autoscalers.next(), pods) {
                (Some(_), _) => "the autoscaler allows at most",
                (None, 1) => "there is only",
                (None, _) => "there are only",
            };
            (
                format!("{limit} and {bound} {}", plural(*pods, "replica")),
                "Use maxUnavailable: 1 instead, or add replicas.",
            )
        }
        (Cause::AtMinimum(pods, autoscaler), _) => {
            let message = format!(
                "{limit}, so no Pod can be evicted while {} {} is at its minimum of {}",
                autoscaler.kind(),
                autoscaler.name(),
                plural(*pods, "replica"),
            );
            return (message, "Use maxUnavailable: 1 instead, or raise the autoscaler's minimum.");
        }
    };
    (format!("{problem}, so no Pod can be evicted"), remedy)
}

/// Returns a `kubectl patch` command that changes a live budget to `maxUnavailable: 1`. Returns
/// `None` if a controller or a tool such as Helm owns the budget, because it would undo the patch.
fn relaxing_command<'a>(budget: &Budget<'a>) -> Option<[&'a str; 9]> {
    let owners = ["/metadata/ownerReferences", "/metadata/labels/app.kubernetes.io~1managed-by"];
    let name = live_name(budget.root)?;
    let namespace = literal(budget.root, "/metadata/namespace")?;
    let patch = r#"{"spec":{"minAvailable":null,"maxUnavailable":1}}"#;
    (owners.iter().all(|path| budget.root.at(path).is_none())).then_some([
        "kubectl",
        "patch",
        "pdb",
        name,
        "-n",
        namespace,
        "--type=merge",
        "-p",
        patch,
    ])
}

fn check(subject: &Subject, report: &mut Report) {
    let Some(budget) = Budget::read(subject) else { return };
    let workloads = Workloads::selected_by(workloads::IF_AVAILABLE, budget.selector);
    let Some((cause, is_uncertain)) = cause(&budget, &workloads) else { return };
    if let Some(operator) = Operator::of(budget.root) {
        // Report an uncertain obstacle only if the input has the budget's Pods or workloads. The
        // budget by itself, which is all that admission sees, does not prove that its operator is
        // stuck.
        let sees_pods = || {
            !workloads.items.is_empty() || !PODS.at_most(1).selected_by(budget.selector).is_empty()
        };
        let obstacle = operator.obstacle(&budget);
        if let Some(obstacle) = obstacle.filter(|obstacle| obstacle.is_certain || sees_pods()) {
            let finding = report.flag(budget.field, obstacle.message, obstacle.remedy);
            finding.action(obstacle.action).likely_if(!obstacle.is_certain);
        }
        return;
    }
    let (message, remedy) = explain(&cause, &budget, &workloads);
    let finding = report.flag(budget.field, message, remedy).likely_if(is_uncertain);
    // Suggest the patch command only if there are several replicas. Evicting a single replica
    // causes an outage, and that decision belongs to the workload's owner.
    let has_several_replicas = workloads.total().is_some_and(|replicas| replicas.min > 1);
    if has_several_replicas
        && !matches!(cause, Cause::NoScale)
        && let Some(command) = relaxing_command(&budget)
    {
        finding.command(command);
    }
}
