//! Reports kube-proxy's ipvs mode.

use std::cell::LazyCell;

use foghorn_flags::source_line::{self, SourceLine};
use foghorn_flags::{ipvs, proxy_mode};
use foghorn_sdk::{Interest, Report, Rule, Subject, Timeline};

use crate::{kernels, mode};

pub(crate) const RULE: Rule = Rule {
    id: "ipvs-mode",
    summary: "kube-proxy runs in ipvs mode, which is deprecated",
    manual: r#"
kube-proxy's ipvs mode is deprecated since 1.35: it still works, and logs a warning. 1.37 adds the
feature gate `KubeProxyIPVS`, on by default. The plan is to turn the gate off in 1.40, when
kube-proxy exits unless you turn it back on, and to remove the mode in 1.43.

### What to do

Move to `nftables`, which is stable since 1.33 and needs Linux 5.13, or to `iptables` on older
kernels. `--fix` does not do this, because the choice depends on your nodes.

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

If Foghorn can see your Nodes, the remedy says how many have a new enough kernel. It checks all
Linux nodes for a configuration or a DaemonSet, and the assigned node for a Pod. An installer's
settings may describe another cluster, so they get the general advice.

### What is matched

The finding is certain in:

- a KubeProxyConfiguration: a file, a part of a kubeadm file, or text in a ConfigMap or a patch;
- `--proxy-mode` given to kube-proxy in a container, a script or a systemd unit;
- kind's `networking.kubeProxyMode`, kOps's `spec.kubeProxy.proxyMode`, k0s's
  `spec.network.kubeProxy.mode`, Gardener's `spec.kubernetes.kubeProxy.mode`, Talos's
  `cluster.proxy.mode`, its `extraArgs` and a KubeProxyConfig's `mode`, and `kube-proxy-arg` of k3s
  and RKE2;
- Kubespray's `kube_proxy_mode`, RKE's `extra_args`, k3d's `extraArgs`, KubeKey's `proxyMode` and
  its default, KubeOne's `kubeProxy.ipvs`, OpenShift's `proxyArguments`, and AKS's `kubeProxyConfig`
  and the file that sets it.

The finding is likely in:

- the values of EKS's kube-proxy add-on, and any other tool's setting such as `kubeProxy.mode` or
  `proxy_mode`;
- a command that names kube-proxy and sets a mode: `KUBE_PROXY_MODE=ipvs`, `helm --set`, `aws eks
  update-addon`, `minikube --extra-config`, or `sed` on its ConfigMap or on a saved copy;
- `proxy-mode=ipvs` inside another option, such as Juju's `proxy-extra-args`;
- a switch such as `cluster_ipvs = true`, `kubeProxy: {ipvs: true}` or `ENABLE_IPVS=true`.

A line that chooses the mode in a file that Foghorn cannot interpret, such as Go, TypeScript or Nix,
is listed as not judged (`ipvs-in-code`).

The rule ignores an `ipvs:` block under another mode, and `--proxy-mode` together with `--config`,
where the file decides. It also ignores `kube-proxy --cleanup`, a distribution whose kube-proxy is
switched off, and other programs that use IPVS, such as kube-router, kube-vip and keepalived.
"#,
    sources: &[
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/5495-deprecate-ipvs-mode-in-kube-proxy",
        "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.37.md",
        "https://github.com/kubernetes/website/blob/main/content/en/docs/reference/command-line-tools-reference/feature-gates/KubeProxyIPVS.md",
        "https://kubernetes.io/docs/reference/node/kernel-version-requirements/",
    ],
    timeline: Some(timeline),
    interests,
    check,
};

const GATE: &str = "KubeProxyIPVS";
const MODE: &str = "ipvs";
const REMEDY: &str = "Switch to nftables mode (stable since 1.33, needs Linux 5.13), or to iptables on older kernels.";

fn shipped() -> Timeline {
    let timeline = Timeline::new().feature("ipvs").effect("kube-proxy does not start");
    timeline.deprecated("1.35").deprecated("1.37").gate_on(GATE)
}

fn timeline() -> Timeline {
    shipped().deprecated("1.40").gate_off(GATE).planned().removed("1.43").planned()
}

/// The timeline for a kube-proxy that turns the gate on explicitly. It keeps working when the
/// gate's default changes.
fn opted_in() -> Timeline {
    shipped().removed("1.43").planned()
}

fn interests() -> Vec<Interest> {
    let lines = source_line::interest([MODE]);
    proxy_mode::interests(MODE).into_iter().chain([lines]).collect()
}

fn check(subject: &Subject, report: &mut Report) {
    if let Some(line) = SourceLine::of(subject) {
        if ipvs::is_chosen_in(line) {
            let deprecated = shipped().milestones.first().map(|milestone| milestone.release);
            line.report(report, "ipvs-in-code", "puts kube-proxy in ipvs mode", deprecated);
        }
        return;
    }
    let remedy = LazyCell::new(|| kernels::remedy(subject).unwrap_or_else(|| REMEDY.into()));
    mode::report(
        MODE,
        || remedy.clone(),
        subject,
        report,
        |finding, gates_on| {
            if gates_on.iter().any(|gate| gate == GATE) {
                finding.timeline(opted_in());
            }
        },
    );
}
