//! Pods that tolerate the old taint of control-plane nodes and not the new one.

use foghorn_sdk::{Interest, Node, Report, Rule, Subject, Timeline};

pub const RULE: Rule = Rule {
    id: "control-plane-taint",
    summary: "A pod tolerates the master taint but not the control-plane taint",
    manual: r#"
From 1.24 kubeadm taints control plane nodes with `node-role.kubernetes.io/control-plane`. A pod
that tolerates only `node-role.kubernetes.io/master` is no longer scheduled there.

### What to do

Tolerate both taints.

```yaml
# before
tolerations:
  - {key: node-role.kubernetes.io/master, effect: NoSchedule}
```

```yaml
# after
tolerations:
  - {key: node-role.kubernetes.io/master, effect: NoSchedule}
  - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
```

### What is matched

The finding is only likely, because other installers use other taints. The rule ignores a pod that
tolerates both taints, or every `NoSchedule` taint.
"#,
    sources: &[KEP],
    timeline: Some(timeline),
    interests: || {
        vec![Interest::pod().at("/spec/tolerations/*/key").one_of([OLD]).during(timeline())]
    },
    check,
};

pub const KEP: &str = "https://github.com/kubernetes/enhancements/tree/master/keps/sig-cluster-lifecycle/kubeadm/2067-rename-master-label-taint";
const OLD: &str = "node-role.kubernetes.io/master";
const NEW: &str = "node-role.kubernetes.io/control-plane";

fn timeline() -> Timeline {
    let effect = "the pod is not scheduled on kubeadm's control-plane nodes";
    Timeline::new().deprecated("1.20").removed("1.24").effect(effect)
}

fn tolerates(toleration: Node, taint: &str) -> bool {
    let text = |field| toleration.text(field).unwrap_or_default();
    let any_key = text("key").is_empty() && text("operator") == "Exists";
    (any_key || text("key") == taint) && matches!(text("effect"), "" | "NoSchedule")
}

fn check(pod: &Subject, report: &mut Report) {
    let tolerations = || pod.root().items("/spec/tolerations");
    if !pod.is_pod() || tolerations().any(|toleration| tolerates(toleration, NEW)) {
        return;
    }
    if let Some(key) =
        tolerations().find(|toleration| tolerates(*toleration, OLD)).and_then(|old| old.get("key"))
    {
        let message = format!("the pod tolerates {OLD} but not {NEW}");
        report
            .flag(key, message, format!("Add a toleration of {NEW} with the effect NoSchedule."))
            .likely();
    }
}
