//! Reports termination grace periods that are longer than a cloud provider waits for a drain.

use foghorn_sdk::{Interest, Knowledge, Node, Report, Rule, Subject, Timeline};

use crate::pods;

pub const FIELD: &str = "/spec/terminationGracePeriodSeconds";

pub const RULE: Rule = Rule {
    id: "long-grace-period",
    summary: "A Pod's grace period is longer than providers wait for a drain",
    manual: r#"
A drain waits for each Pod to stop, for up to the Pod's `terminationGracePeriodSeconds`. Cloud
providers limit how long a drain may take, so a longer grace period can fail the upgrade or get the
Pod killed.

### What to do

Shorten `terminationGracePeriodSeconds`, or stop these Pods yourself before the drain.

```yaml
# Before
terminationGracePeriodSeconds: 86400
# After, with work that can resume from a checkpoint
terminationGracePeriodSeconds: 600
```

### What is matched

On the following platforms, the rule reports a grace period that is longer than the platform waits.
Elsewhere it reports a grace period of more than an hour.

| Provider | Waits for each node | Then |
|---|---|---|
| EKS managed node groups | 15 minutes | The upgrade fails with `PodEvictionFailure`, unless it is forced |
| AKS | 30 minutes, unless the pool sets `--drain-timeout` | The upgrade stops |
| GKE surge upgrades | 60 minutes | The remaining Pods are evicted by force |

The finding is only likely, because a Pod may stop long before its grace period ends.

The rule ignores DaemonSets and static Pods, which a drain does not evict. It also ignores the long
default periods that CloudNativePG and the RabbitMQ Cluster Operator set as an upper bound.
"#,
    sources: &[
        "https://kubernetes.io/docs/concepts/workloads/pods/pod-termination/",
        "https://github.com/awsdocs/amazon-eks-user-guide/blob/4d52b4d05e3478582e7d10a73cbd9ba9194dd5f7/latest/ug/nodes/managed-node-update-behavior.adoc",
        "https://github.com/MicrosoftDocs/azure-aks-docs/blob/fb060abe6a8fef960d4c487b543bf7b1e97808fe/articles/aks/upgrade-aks-node-pools-rolling.md",
        "https://cloud.google.com/kubernetes-engine/docs/concepts/node-pool-upgrade-strategies",
        "https://github.com/rabbitmq/cluster-operator/blob/main/api/v1beta1/rabbitmqcluster_types.go",
    ],
    timeline: Some(|| timeline(LONGEST_WAIT)),
    interests: || {
        // The host's filter cannot compare numbers, so list every harmless value instead. The
        // default of 30 seconds comes first because it is the most common.
        let harmless = [30].into_iter().chain(0..=SHORTEST_WAIT * 60);
        vec![Interest::pod().at(FIELD).none_of(harmless.map(|seconds| seconds.to_string()))]
    },
    check,
};

/// Each platform, its drain timeout in minutes, and what happens when the timeout expires. Sorted
/// by timeout, shortest first.
const WAITS: [(&str, i64, &str); 3] = [
    ("eks", 15, "EKS fails the upgrade of a managed node group if a drain takes over 15 minutes"),
    ("aks", 30, "by default, AKS stops an upgrade if a drain takes over 30 minutes"),
    ("gke", 60, "GKE evicts Pods by force after 60 minutes"),
];
const SHORTEST_WAIT: i64 = WAITS[0].1;
const LONGEST_WAIT: i64 = WAITS[WAITS.len() - 1].1;

fn feature(minutes: i64) -> String {
    format!("grace-period-over-{minutes}m")
}

/// Returns the default timeline for a grace period longer than `minutes`, which applies on
/// platforms that are not in `WAITS`. It warns only if the period exceeds the longest known
/// timeout.
fn timeline(minutes: i64) -> Timeline {
    let timeline = match minutes {
        LONGEST_WAIT => Timeline::always("a drain can take longer than providers wait"),
        _ => Timeline::new().available("always"),
    };
    timeline.feature(feature(minutes))
}

/// Registers a warning on each platform for grace periods longer than its drain timeout.
pub fn teach(knowledge: &Knowledge) {
    for (position, (platform, _, effect)) in WAITS.into_iter().enumerate() {
        for (_, minutes, _) in &WAITS[position..] {
            knowledge.platform_timeline(
                platform,
                &feature(*minutes),
                Timeline::always(effect),
                false,
            );
        }
    }
}

/// Returns true if the period is the default that the CloudNativePG or RabbitMQ operator sets.
/// These defaults are only upper bounds, so they are not reported.
fn has_operators_default(pod: Node<'_>, seconds: i64) -> bool {
    let label = |key| pod.at("/metadata/labels")?.get(key)?.as_str();
    match seconds {
        1800 => label("cnpg.io/cluster").is_some(),
        604_800 => label("app.kubernetes.io/component") == Some("rabbitmq"),
        _ => false,
    }
}

fn check(pod: &Subject, report: &mut Report) {
    let is_evicted =
        pod.is_pod() && pod.identity().kind != "DaemonSet" && !pods::stays_on_node(pod.root());
    if let Some(field) = pod.at(FIELD).filter(|_| is_evicted)
        && let Some(seconds) = field.as_i64()
        && let Some((_, minutes, _)) = WAITS.iter().rfind(|(_, minutes, _)| seconds > minutes * 60)
        && !has_operators_default(pod.root(), seconds)
    {
        let message = format!("its Pods may take {} minutes to stop", (seconds - 1) / 60 + 1);
        let remedy =
            "Shorten terminationGracePeriodSeconds, or stop these Pods yourself before the drain.";
        report.flag(field, message, remedy).timeline(timeline(*minutes)).likely();
    }
}
