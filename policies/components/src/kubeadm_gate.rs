//! Checks kubeadm's feature gates, which are separate from those of the components.

use foghorn_flags::gate_settings;
use foghorn_sdk::{Report, Rule, Subject, Table};

use crate::configs::{self, Place};
use crate::verdicts;

pub(crate) const RULE: Rule = Rule {
    id: "kubeadm-gate",
    summary: "kubeadm's config names a kubeadm feature gate that the release does not have",
    manual: r"
kubeadm has its own feature gates, separate from the components' gates. It refuses a config that
names a gate which it does not know, whatever the value. It removes a gate one release after the
gate becomes stable, so a stable or deprecated gate is a warning.

### What to do

Remove the gate. If it is a component's gate, move it to that component's `extraArgs` or config
file.

```yaml
# Before: kubeadm 1.33 refuses the config.
kind: ClusterConfiguration
featureGates: {EtcdLearnerMode: true}
---
# After. Learner mode is always on.
kind: ClusterConfiguration
```

### What is matched

The rule reads the `featureGates` of a ClusterConfiguration, as a file, as text in another object or
in Cluster API's kinds. It also reads Kubespray's `kubeadm_feature_gates`. A finding is only likely
in a ConfigMap, where kubeadm keeps a config that it has already accepted, and in a config with no
`apiVersion`.
",
    sources: &[
        "https://kubernetes.io/docs/reference/setup-tools/kubeadm/kubeadm-init/#feature-gates",
        "https://github.com/kubernetes/kubernetes/blob/master/cmd/kubeadm/app/features/features.go",
    ],
    timeline: None,
    interests: || configs::place_interests(PLACES),
    check,
};

pub(crate) const KUBEADM_GATES: Table = Table::new(include_str!("../data/kubeadm-gates.tsv"));

const NO_GROUP: &str = "/ClusterConfiguration";
const PLACES: &[Place] = &[
    (&["kubeadm.k8s.io/ClusterConfiguration", NO_GROUP], "/featureGates"),
    (
        &[
            "KubeadmConfig",
            "KubeadmConfigTemplate",
            "KubeadmControlPlane",
            "KubeadmControlPlaneTemplate",
        ],
        "/spec/**/clusterConfiguration/featureGates",
    ),
    (&["/"], "/**/kubeadm_feature_gates"),
];

fn check(subject: &Subject, report: &mut Report) {
    let doubt = subject.owner().kind == "ConfigMap" || subject.is_one_of(&[NO_GROUP]);
    let entries = configs::at_places(subject, PLACES).into_iter().flat_map(gate_settings::entries);
    let named = entries.filter(|(gate, ..)| gate_settings::is_plain_name(gate));
    for (index, (gate, _, node, excerpt)) in named.take(verdicts::MOST_FINDINGS).enumerate() {
        let (timeline, remedy) = match KUBEADM_GATES.find(gate).next() {
            Some(row) => (
                row.get_timeline("timeline"),
                verdicts::remedy(row, "Remove the setting.").to_owned(),
            ),
            None if crate::gates::names().any(|name| name == gate) => (
                foghorn_sdk::Timeline::new().provisional(),
                "Give it to the components instead, in their `extraArgs` or config files."
                    .to_owned(),
            ),
            None => verdicts::unknown(gate, KUBEADM_GATES.rows().map(|row| row.get("gate")), index),
        };
        let is_template = node.as_str().is_some_and(|text| text.contains('{'));
        report
            .flag(node, format!("kubeadm is given the feature gate {gate}"), remedy)
            .timeline(timeline.effect("kubeadm refuses the config"))
            .likely_if(doubt || is_template)
            .excerpt = excerpt.map(str::to_owned);
    }
}
