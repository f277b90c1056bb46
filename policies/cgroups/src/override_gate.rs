//! Tells the host that a cluster's kubelets are allowed to run on cgroup v1.

use foghorn_sdk::{Interest, Observation, Report, Rule, Subject, SubjectKind};

use crate::kubelets::{CONFIGURATIONS, has_override};

pub const OBSERVER: Rule = Rule {
    id: "override-gate",
    summary: "Observes that the kubelets have failCgroupV1: false",
    manual: r"
`failCgroupV1: false` counts as `--feature CgroupV1=true` where it is set for the whole cluster: in a
KubeletConfiguration that stands alone or beside kubeadm's configuration, or in the ConfigMap
`kube-system/kubelet-config`. It does not count if another KubeletConfiguration lacks it.

A setting for one node or pool, such as a flag, a NodeConfig or a patch, does not count either, since
it would excuse workloads on the other nodes.
",
    sources: &[crate::KEP],
    timeline: None,
    interests: || {
        Interest::object().kinds([KIND]).at(FIELD).one_of(["false"]).bare_or_embedded().into()
    },
    check,
};

const KIND: &str = "kubelet.config.k8s.io/KubeletConfiguration";
const FIELD: &str = "/failCgroupV1";

fn check(config: &Subject, _: &mut Report) {
    let owner = config.owner();
    let is_for_every_node = match config.subject_kind() {
        // `audit --probe-nodes` names a configuration after its node, so only an unnamed
        // configuration applies to every node.
        SubjectKind::Object => owner.name.is_empty(),
        _ => {
            owner.is_of_kind("/ConfigMap")
                && format!("{}/{}", owner.namespace, owner.name) == crate::KUBEADM_CONFIG_MAP
        }
    };
    if let Some(field) = config.at(FIELD)
        && config.is_one_of(&[KIND])
        && is_for_every_node
        && has_override(config.root())
        && CONFIGURATIONS.all().iter().all(|other| has_override(**other))
    {
        config.observe(field, Observation::Gate((crate::GATE.into(), true)));
    }
}
