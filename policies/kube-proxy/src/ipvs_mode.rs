//! kube-proxy runs in ipvs mode.

use foghorn_flags::{Component, Invocation, Place, interests_about};
use foghorn_sdk::{Interest, Node, Report, Rule, Subject, Timeline};

use crate::distributions::{self, DISTRIBUTIONS};
use crate::{CONFIG_GROUP, CONFIG_KIND, runs_on_flags};

pub(crate) const RULE: Rule = Rule {
    id: "ipvs-mode",
    summary: "kube-proxy runs in ipvs mode, which is deprecated",
    manual: r#"
kube-proxy's ipvs mode is deprecated since 1.35: it still works, and logs a warning. 1.37 adds the
feature gate `KubeProxyIPVS`, on by default. The plan is to turn the gate off in 1.40, when
kube-proxy exits unless you turn it back on, and to remove the mode in 1.43.

The rule finds the mode in:

- a KubeProxyConfiguration: a file, a part of a kubeadm file, or text in a ConfigMap or a patch;
- `--proxy-mode` given to kube-proxy in a container, a script or a systemd unit;
- kind's `networking.kubeProxyMode`, kOps's `spec.kubeProxy.proxyMode`, k0s's
  `spec.network.kubeProxy.mode`, Gardener's `spec.kubernetes.kubeProxy.mode`, Talos's
  `cluster.proxy.mode` and `extraArgs`, and `kube-proxy-arg` of k3s and RKE2.

It leaves alone an `ipvs:` block under another mode, `--proxy-mode` beside `--config` (the file
decides), `kube-proxy --cleanup`, a distribution whose kube-proxy is switched off, and programs that
use IPVS themselves, such as kube-router.

Move to `nftables`, which is stable since 1.33 and needs Linux 5.13, or to `iptables` on older
kernels. There is no automatic fix, since the choice depends on your nodes.

```yaml
# Before
kind: KubeProxyConfiguration
mode: ipvs
```

```yaml
# After
kind: KubeProxyConfiguration
mode: nftables
```
"#,
    sources: &[
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/5495-deprecate-ipvs-mode-in-kube-proxy",
        "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.37.md",
        "https://github.com/kubernetes/website/blob/main/content/en/docs/reference/command-line-tools-reference/feature-gates/KubeProxyIPVS.md",
    ],
    timeline: Some(timeline),
    interests,
    check,
};

const GATE: &str = "KubeProxyIPVS";
const MESSAGE: &str = "kube-proxy runs in ipvs mode";
const REMEDY: &str = "Switch to nftables mode (stable since 1.33, needs Linux 5.13), or to iptables on older kernels.";

fn shipped() -> Timeline {
    let timeline = Timeline::new().effect("kube-proxy does not start");
    timeline.deprecated("1.35").deprecated("1.37").gate_on(GATE)
}

fn timeline() -> Timeline {
    shipped().deprecated("1.40").gate_off(GATE).planned().removed("1.43").planned()
}

/// For a kube-proxy that turns the gate on itself, and so outlives the change of its default.
fn opted_in() -> Timeline {
    shipped().removed("1.43").planned()
}

fn interests() -> Vec<Interest> {
    let config = Interest::object().kinds([CONFIG_KIND]).at("/mode").one_of(["ipvs"]);
    let fields = DISTRIBUTIONS.iter().map(|distribution| distribution.interest()).chain([config]);
    let flags = interests_about(&[Component::KubeProxy], &["proxy-mode"]);
    fields.flat_map(Interest::bare_or_embedded).chain(flags).collect()
}

fn check(subject: &Subject, report: &mut Report) {
    // kind's patches have no apiVersion.
    if (subject.is(CONFIG_GROUP, CONFIG_KIND) || subject.is("", CONFIG_KIND))
        && let Some(mode) = subject.at("/mode").filter(|mode| mode.as_str() == Some("ipvs"))
    {
        let finding = report.flag(mode, MESSAGE, REMEDY);
        if subject.at("/featureGates").and_then(|gates| gates.get(GATE)).is_some_and(Node::is_true)
        {
            finding.timeline(opted_in());
        }
    }
    for distribution in DISTRIBUTIONS {
        for mode in distribution.ipvs_modes(subject) {
            // A cluster's manifest that is text in another object may never be applied.
            report.flag(mode, MESSAGE, REMEDY).likely_if(!subject.pointer().is_empty());
        }
    }
    for run in runs_on_flags(subject).filter(takes_effect) {
        if let Some(flag) = run.last("proxy-mode").filter(|flag| flag.literal() == Some("ipvs")) {
            let finding = flag.report(report, MESSAGE, REMEDY);
            if turns_gate_on(&run) {
                finding.timeline(opted_in());
            }
        }
    }
}

fn takes_effect(run: &Invocation) -> bool {
    let is_field =
        matches!(run.node.key(), Some("extraArgs" | "kube-proxy-arg" | "kube-proxy-arg+"));
    let off = is_field && run.node.parent().is_some_and(distributions::is_switched_off);
    // k0s always passes `--config`.
    run.place != Place::K0s && !off
}

fn turns_gate_on(run: &Invocation) -> bool {
    let lists = run.flags.iter().filter(|flag| flag.name == "feature-gates");
    let pairs = lists.filter_map(|flag| flag.value.as_deref()).flat_map(|list| list.split(','));
    let mut gates = pairs.filter_map(|pair| pair.split_once('='));
    gates.rfind(|(name, _)| name.trim() == GATE).is_some_and(|(_, value)| value.trim() == "true")
}
