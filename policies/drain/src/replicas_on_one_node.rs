//! Reports workloads whose replicas all run on the same node.

use foghorn_sdk::{Interest, Report, Rule, Subject, Timeline};

use crate::object::count;
use crate::pods::{self, PODS};

const KINDS: [&str; 3] = ["apps/Deployment", "apps/StatefulSet", "argoproj.io/Rollout"];
const READY: &str = "/status/readyReplicas";

pub const RULE: Rule = Rule {
    id: "replicas-on-one-node",
    summary: "All the replicas of a workload run on one node",
    manual: r#"
Replicas that share a node are evicted together unless a PodDisruptionBudget prevents it, so the
workload is down until they start on other nodes.

### What to do

Spread the replicas with `topologySpreadConstraints`, and give them a PodDisruptionBudget.

```yaml
# Before, in the template's spec
topologySpreadConstraints: []
# After
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: DoNotSchedule
    labelSelector: {matchLabels: {app: web}}
```

### What is matched

The rule gives a note for a live Deployment, StatefulSet or Argo Rollout with two or more ready
replicas, if all its running Pods are on the same node.
"#,
    sources: &["https://kubernetes.io/docs/reference/kubectl/generated/kubectl_drain/"],
    timeline: Some(|| Timeline::always("without a budget, one drain stops them all")),
    interests: || vec![Interest::object().kinds(KINDS).at(READY).none_of(["0", "1"])],
    check,
};

fn check(workload: &Subject, report: &mut Report) {
    let Some((field, selector)) = workload.at(READY).zip(workload.at("/spec/selector")) else {
        return;
    };
    let Some(ready) = count(field).filter(|ready| *ready > 1 && workload.is_one_of(&KINDS)) else {
        return;
    };
    // Fetch Pods in growing batches. For most workloads the first two Pods are already on different
    // nodes, so the larger queries are not needed.
    for limit in [2, 16, pods::LIMIT] {
        let selected = PODS.at_most(limit).selected_by(selector);
        let running = selected.iter().filter(|pod| pods::is_running(***pod));
        let nodes = Vec::from_iter(running.filter_map(|pod| pod.text("/spec/nodeName")));
        if nodes.iter().any(|node| *node != nodes[0]) {
            return;
        }
        if selected.len() < limit as usize {
            if nodes.len() as i64 >= ready {
                let remedy = "Spread them with topologySpreadConstraints, and give them a budget.";
                report.flag(field, "all the workload's replicas run on one node", remedy);
            }
            return;
        }
    }
}
