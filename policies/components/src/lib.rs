//! Checks the flags, feature gates and config files of kube-apiserver, kube-controller-manager,
//! kube-scheduler, the kubelet, kube-proxy and kubeadm. The tables in `data/` say what each release
//! accepts.

mod admission_plugin;
mod command;
mod config_field;
mod config_value;
mod configs;
mod feature_gate;
mod flag;
mod flag_value;
mod gate_dependency;
mod gate_observer;
mod gated_field;
mod gates;
mod kubeadm_gate;
mod runtime_config;
mod scheduler_plugin;
mod verdicts;

use foghorn_sdk::Policy;

/// Embedded text with no `kind`, such as a k3s config or user data, contains one of these words if
/// it configures a component.
const EMBEDDED_WORDS: &[&str] = &[
    "kubelet",
    "kube-proxy",
    "kubeProxy",
    "kube_proxy",
    "extraArgs",
    "extra_args",
    "apiserver-arg",
    "manager-arg",
    "scheduler-arg",
    "featureGates",
    "feature_gates",
    "[settings.",
    "#cloud-config",
];

const POLICY: Policy = Policy::new(
    "components",
    env!("CARGO_PKG_VERSION"),
    &[
        admission_plugin::RULE,
        command::RULE,
        config_field::RULE,
        config_value::RULE,
        feature_gate::RULE,
        flag::RULE,
        flag_value::RULE,
        gate_dependency::RULE,
        gate_observer::RULE,
        gated_field::RULE,
        kubeadm_gate::RULE,
        runtime_config::RULE,
        scheduler_plugin::RULE,
    ],
)
.knows(foghorn_sdk::NEWEST)
.as_of(foghorn_sdk::AS_OF)
.actions(&[
    (admission_plugin::RULE.id, "Update the admission plugins in {subject}"),
    (command::RULE.id, "Update the kubectl or kubeadm command in {subject}"),
    (config_field::RULE.id, "Update the component config in {subject}"),
    (config_value::RULE.id, "Change the component config value in {subject}"),
    (feature_gate::RULE.id, "Update the feature gates in {subject}"),
    (flag::RULE.id, "Update the component flags in {subject}"),
    (flag_value::RULE.id, "Change the value of a component flag in {subject}"),
    (gate_dependency::RULE.id, "Make the feature gates in {subject} consistent"),
    (gated_field::RULE.id, "Turn on the feature gate that {subject} needs"),
    (kubeadm_gate::RULE.id, "Update kubeadm's feature gates in {subject}"),
    (runtime_config::RULE.id, "Update the runtime config in {subject}"),
    (scheduler_plugin::RULE.id, "Remove the old scheduler plugin from {subject}"),
])
.observers(&[gate_observer::RULE.id])
.embedded_words(EMBEDDED_WORDS)
.gates(|| gates::names().map(str::to_owned).collect());

foghorn_sdk::export!(POLICY);

#[cfg(test)]
mod tests;
