//! Reports Karpenter disruption budgets that never let a drifted node be replaced.

use foghorn_sdk::{Interest, Node, Report, Rule, Subject, Timeline};

use crate::schedule::Week;

const KIND: &str = "karpenter.sh/NodePool";
const BUDGETS: &str = "/spec/disruption/budgets";
const NO_NODES: [&str; 2] = ["0", "0%"];

pub const RULE: Rule = Rule {
    id: "karpenter-budget",
    summary: "A Karpenter NodePool's budget never lets a drifted node be replaced",
    manual: r#"
Karpenter upgrades nodes by replacing those that have drifted from their NodePool and its image. The
strictest disruption budget applies, so a budget of `0` or `0%` nodes keeps the old nodes until they
expire.

### What to do

Limit the budget to the reasons `Empty` and `Underutilized`, or raise it for the upgrade.

```yaml
# Before
budgets: [{nodes: "0"}]
# After
budgets:
  - {nodes: "0", reasons: [Empty, Underutilized]}
  - {nodes: "1", reasons: [Drifted]}
```

### What is matched

The rule matches a budget of `0` or `0%` nodes that has no `reasons` or lists `Drifted`. A budget
with a `schedule` only delays the upgrade, so it is reported only if the schedules together cover
every minute of the week. Schedules that name a month or a day of the month are ignored.
"#,
    sources: &[
        "https://karpenter.sh/docs/concepts/disruption/",
        "https://github.com/kubernetes-sigs/karpenter/blob/2266468104f36373ed002241afaee2d3bbc26078/pkg/apis/v1/nodepool.go",
    ],
    timeline: Some(|| Timeline::always("its nodes stay on the old release")),
    interests: || {
        vec![Interest::object().kinds([KIND]).at(format!("{BUDGETS}/*/nodes")).one_of(NO_NODES)]
    },
    check,
};

fn blocks_drift(budget: &Node<'_>) -> bool {
    let lists_drift = || budget.items("/reasons").any(|reason| reason.as_str() == Some("Drifted"));
    budget.get("nodes").and_then(Node::scalar).is_some_and(|nodes| NO_NODES.contains(&&*nodes))
        && (budget.get("reasons").is_none() || lists_drift())
}

fn check(pool: &Subject, report: &mut Report) {
    if !pool.is_one_of(&[KIND]) {
        return;
    }
    let blocking = Vec::from_iter(pool.root().items(BUDGETS).filter(blocks_drift));
    let permanent = blocking.iter().find(|budget| budget.get("schedule").is_none());
    let scheduled = || {
        let mut week = Week::default();
        blocking.iter().find(|budget| {
            if let Some((schedule, duration)) =
                budget.text("/schedule").zip(budget.text("/duration"))
            {
                week.cover(schedule, duration);
            }
            week.is_covered()
        })
    };
    if let Some(field) = permanent.or_else(scheduled).and_then(|budget| budget.get("nodes")) {
        let message = match permanent {
            Some(_) => {
                "the disruption budget allows no nodes, so Karpenter cannot replace drifted nodes"
            }
            None => {
                "the scheduled budgets allow no nodes all week, so Karpenter cannot replace drifted nodes"
            }
        };
        let remedy =
            "Limit the budget to the reasons Empty and Underutilized, or raise it for the upgrade.";
        report.flag(field, message, remedy);
    }
}
