//! Flags that a release lacks, has deprecated, or has removed.

use foghorn_flags::{Component, cluster_invocations, interests};
use foghorn_sdk::{Report, Rule, Subject, Table};

use crate::verdicts;

pub(crate) const RULE: Rule = Rule {
    id: "flag",
    summary: "A component is given a flag that the release lacks or has deprecated",
    manual: r#"
kube-apiserver, kube-controller-manager, kube-scheduler, the kubelet and kube-proxy do not start if
they are given a flag that they do not know. The flag may be too new, removed or misspelt. A
deprecated flag is a warning.

### What to do

Remove the flag, or use the replacement that the finding names.

```yaml
# Before: the kubelet of 1.35 does not start.
kubeletExtraArgs: {pod-infra-container-image: "registry.k8s.io/pause:3.10", node-ip: 192.0.2.7}
---
# After. The container runtime's own config names the sandbox image.
kubeletExtraArgs: {node-ip: 192.0.2.7}
```

### What is matched

The rule reads flags in:

- containers, such as static Pods and DaemonSets, including shell lines in them;
- the extra arguments of kubeadm, Cluster API, kind, k3s, k3d, RKE, RKE2, k0s, Talos, Kubespray,
  KubeKey, KubeOne and EKS;
- scripts, systemd units and environment files, including the options of k3d, k3sup and minikube;
- any other tool's setting with a name such as `kubeletExtraArgs` or `kube_apiserver_flags`. There a
  finding is only likely, and a flag that no release has is ignored. A plain `apiServer`,
  `controllerManager` or `scheduler` counts only if the keys around it show that it means the
  Kubernetes component.

A finding is also only likely if the component may not run the target release. That applies to a
workload outside `kube-system`, such as a hosted control plane or a second scheduler, to OpenShift's
builds, and to a vendor's image. An image in any registry counts as a Kubernetes build if it is
named after a component, `hyperkube` or `hardened-kubernetes`, and any version in its tag is 1.x.

The rule ignores a component that its distribution is told not to run, a flag that a patch deletes,
and the typed fields from which kOps writes flags. It also ignores kubelet flags that are deprecated
only because a config file can set them. It accepts the flags of Windows builds everywhere. Foghorn's
list for 1.19 is partly inferred from 1.18 and 1.20, so at 1.19 it may accept a flag that was added or removed in that release.
"#,
    sources: &[
        "https://github.com/kubernetes/kubernetes/tree/master/cmd",
        "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.37.md",
    ],
    timeline: None,
    interests: || interests(&Component::ALL),
    check,
};

pub(crate) const FLAGS: Table = Table::new(include_str!("../data/flags.tsv"));

fn check(subject: &Subject, report: &mut Report) {
    let runs = cluster_invocations(subject);
    let given = runs.iter().flat_map(|run| run.flags.iter().map(move |flag| (run, flag)));
    let rows = given.map(|(run, flag)| {
        (run, flag, FLAGS.find(&flag.name).find(|row| row.get("component") == run.component.name()))
    });
    let dated = rows
        .filter(|(run, _, row)| row.map_or(!run.by_shape, |row| row.get("timeline") != "always"));
    for (index, (run, flag, row)) in dated.take(verdicts::MOST_FINDINGS).enumerate() {
        let component = run.component;
        let (timeline, remedy) = match row {
            Some(row) => {
                (row.get_timeline("timeline"), verdicts::remedy(row, "Remove the flag.").to_owned())
            }
            None => {
                let known_flags =
                    FLAGS.rows().filter(|row| row.get("component") == component.name());
                verdicts::unknown(&flag.name, known_flags.map(|row| row.get("flag")), index)
            }
        };
        let name: String = flag.name.chars().take(100).collect();
        flag.report(report, format!("{component} is given --{name}"), remedy)
            .action(format!("Stop passing --{name} to {component} in {{subject}}"))
            .timeline(timeline.effect(verdicts::does_not_start(component)));
    }
}
