//! Reports Pods that can run in only one node pool. This is a problem only if the upgrade plan
//! replaces that pool.

use foghorn_sdk::{Interest, Report, Rule, Subject, Timeline};

use crate::affinity::{self, REQUIRED};
use crate::nodes;
use crate::object::literal;

pub const RULE: Rule = Rule {
    id: "replaced-pool",
    summary: "A Pod can run only in a node pool that your upgrade replaces",
    manual: r#"
Some changes, such as a move to another OS image, need a new node pool with a new name. Pods that
select the old pool by its name then stay `Pending`, and a DaemonSet gets no Pods on the new nodes.

### What to do

Select a label that both pools have, or allow both pools until the old pool is gone.

```yaml
# Before
nodeSelector: {eks.amazonaws.com/nodegroup: reports-al2}
# After, with this label on the old pool and on the new pool
nodeSelector: {example.com/workload: reports}
```

### What is matched

The rule matches a `nodeSelector` or a required node affinity that allows only one value of a
provider's pool label, such as `eks.amazonaws.com/nodegroup`. It reports nothing unless another task
in the upgrade plan replaces that pool. The finding is then a warning, and its task is ordered
before the task that replaces the pool.
"#,
    sources: &["https://github.com/kubernetes/api/blob/master/core/v1/types.go"],
    timeline: None,
    interests: || {
        let keys = format!("/spec{REQUIRED}/nodeSelectorTerms/*/matchExpressions/*/key");
        // This timeline reports nothing at any release, so in admission the host skips these
        // filters and never runs the rule.
        let pod = || Interest::pod().during(timeline(""));
        vec![
            pod().at("/spec/nodeSelector").has_key(nodes::pool_labels()),
            pod().at(keys).one_of(nodes::pool_labels()),
        ]
    },
    check,
};

/// Returns the timeline for selecting a pool by name, which works at every release. If a task of
/// the `nodes` policy replaces the pool, that task ends the feature named here, and the finding
/// becomes a warning.
fn timeline(pool: &str) -> Timeline {
    Timeline::new().available("always").feature(format!("node-pool={pool}"))
}

fn check(pod: &Subject, report: &mut Report) {
    let Some(spec) = pod.at("/spec").filter(|_| pod.is_pod()) else { return };
    let by_selector = nodes::pool_labels().find_map(|label| {
        let field = spec.get("nodeSelector")?.get(label)?;
        Some((field, literal(field, "")?))
    });
    let by_affinity = || {
        let field = spec.at(REQUIRED)?;
        nodes::pool_labels().find_map(|label| {
            match affinity::allowed(field, |key| key == label)?[..] {
                [pool] => Some((field, pool)),
                _ => None,
            }
        })
    };
    // A label value has at most 63 characters, so a longer value cannot be the name of a pool.
    let selected = by_selector.or_else(by_affinity).filter(|(_, pool)| pool.len() <= 63);
    if let Some((field, pool)) = selected {
        let message = format!("the Pods can run only in the node pool {pool}");
        let remedy = "Select a label that the new pool has too, or allow both pools.";
        report.flag(field, message, remedy).timeline(timeline(pool));
    }
}
