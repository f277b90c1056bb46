//! Feature gates that a release lacks, has removed, or has locked.

use foghorn_flags::gate_settings::{self, Setting, Value};
use foghorn_flags::{Component, cluster_invocations, installers, interests_about};
use foghorn_installers::{SettingKind, fields};
use foghorn_sdk::{Fix, Interest, Report, Rule, Stage, Subject, Timeline};

use crate::gates::{self, Life};
use crate::{configs, verdicts};

pub(crate) const RULE: Rule = Rule {
    id: "feature-gate",
    summary: "A component is given a feature gate that the release lacks or has locked",
    manual: r"
A component does not start if it is given a feature gate that it does not know, whatever the value.
A gate is unknown before the release that adds it, and from the release that removes it. A component
also does not start if a locked gate is set to the other value.

Setting a stable or deprecated gate is a warning, because the gate will be removed next. A name that
no release has is an error, and the remedy suggests the closest real name.

### What to do

Adapt to the gate's final behaviour, and then remove the setting.

```yaml
# Before: the kubelet of 1.35 does not start.
featureGates: {UserNamespacesPodSecurityStandards: true, ExecProbeTimeout: false, NodeSwap: true}
---
# After, once every exec probe has a long enough timeoutSeconds.
featureGates: {}
```

`--fix` removes a gate from a `featureGates` mapping if the gate ends up locked to that value, and
every target already defaults to it.

### What is matched

The rule reads `--feature-gates` wherever `components/flag` finds flags. It reads `featureGates` in
the files that `components/config-field` reads, a kind Cluster, a kOps Cluster or InstanceGroup,
k0s, KubeKey and KubeOne. It also reads OpenShift's `proxyArguments` and Kubespray's lists.

In any other tool's setting, such as `kubelet.featureGates` or `kube_feature_gates`, a finding is
only likely, and a name that no release has is ignored. A finding is also only likely under
`--emulated-version`. A gate that only later patches of a release have counts as known to that
release.

The rule ignores:

- the `--feature-gates` of any other program;
- kubeadm's top-level `featureGates`, which `components/kubeadm-gate` checks;
- kube-proxy's flag when it also has `--config`, which overrides the flag. k0s and Talos's
  KubeProxyConfig always pass `--config`.
",
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/features/kube_features.go",
        "https://github.com/kubernetes/apiserver/blob/master/pkg/features/kube_features.go",
        "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.37.md",
    ],
    timeline: None,
    interests,
    check,
};

fn interests() -> Vec<Interest> {
    let mut interests =
        configs::interests(fields(SettingKind::Gates).chain(fields(SettingKind::GateList)));
    interests.extend(fields(SettingKind::ConfigFile).flat_map(|file| {
        installers::interest(file).at(format!("{}/featureGates", file.path)).bare_or_embedded()
    }));
    interests.extend(interests_about(&Component::ALL, &["feature-gates"]));
    interests
}

fn check(subject: &Subject, report: &mut Report) {
    let runs = cluster_invocations(subject);
    let mut count = 0;
    for setting in gate_settings::all(subject, &runs) {
        count += usize::from(judge(&setting, count, report).is_some());
        if count == verdicts::MOST_FINDINGS {
            break;
        }
    }
}

/// Reports a gate setting, unless every release accepts it without a warning.
fn judge(setting: &Setting, index: usize, report: &mut Report) -> Option<()> {
    let Setting { gate, value, component, .. } = *setting;
    let program = component.map_or("the control plane", Component::name);
    let life = Life::of(gate, component);
    let refusal = verdicts::does_not_start(program);
    let mut found = format!("the feature gate {gate}");
    let (timeline, remedy) = match (&life, value) {
        (None, _) if setting.by_shape => return None,
        (None, _) => verdicts::unknown(gate, gates::names(), index),
        (Some(_), Value::Invalid) => {
            found += " with no boolean value";
            (Timeline::new(), format!("Write `{gate}=true` or `{gate}=false`."))
        }
        // The value is a placeholder. In case the gate gets locked, assume the value that it is
        // locked to, which is never refused.
        (Some(life), Value::Open) => {
            (life.of_setting(life.locked_against(true).is_none(), &refusal)?, advice(gate, None))
        }
        (Some(life), Value::Bool(value)) => {
            found += &format!("={value}");
            let lock = life.locked_against(value);
            let lock = lock.map(|since| {
                let is = if since > foghorn_sdk::NEWEST { "is planned to be" } else { "is" };
                format!("From {since} the gate {is} locked to {}", !value)
            });
            (life.of_setting(value, &refusal)?, advice(gate, lock))
        }
    };
    let verb = if life.is_none() || value == Value::Invalid { "Correct" } else { "Stop setting" };
    let finding = report
        .flag(setting.node, format!("{program} is given {found}"), remedy)
        .timeline(timeline.effect(refusal))
        .action(format!("{verb} the feature gate {gate:.60} in {{subject}}"))
        .likely_if(!setting.certain);
    match (setting.excerpt, life, value) {
        (Some(words), ..) => {
            finding.excerpt(words);
        }
        (None, Some(life), Value::Bool(value)) if setting.certain => {
            finding.fixes.extend(life.redundant_from(value).map(|since| {
                let default = Timeline::new().then(since, Stage::Available);
                Fix::new().remove(setting.node.pointer()).needs(default)
            }));
        }
        _ => {}
    }
    Some(())
}

fn advice(gate: &str, lock: Option<String>) -> String {
    match (gate, lock) {
        ("PodHasNetworkCondition", _) => {
            "Use the gate's new name from 1.28, `PodReadyToStartContainersCondition`.".to_owned()
        }
        ("GangScheduling" | "WorkloadAwarePreemption", _) => {
            "From 1.37, use the gate `GenericWorkload`.".to_owned()
        }
        ("ExecProbeTimeout", Some(lock)) => {
            format!("{lock}: give each exec probe a long enough `timeoutSeconds`, then remove it.")
        }
        (_, Some(lock)) => format!("{lock}: adapt to that behaviour, then remove the setting."),
        (_, None) => "Remove the setting.".to_owned(),
    }
}
