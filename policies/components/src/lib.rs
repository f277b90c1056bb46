//! What kube-apiserver, kube-controller-manager, kube-scheduler, the kubelet and kube-proxy accept
//! in each release. The facts are the tables in `data/`.

mod admission_plugin;
mod config_field;
mod configs;
mod feature_gate;
mod flag;
mod flag_value;
mod gated_field;
mod gates;
mod settings;
mod verdicts;

use foghorn_sdk::Policy;

const POLICY: Policy = Policy::new(
    "components",
    env!("CARGO_PKG_VERSION"),
    &[
        admission_plugin::RULE,
        config_field::RULE,
        feature_gate::RULE,
        flag::RULE,
        flag_value::RULE,
        gated_field::RULE,
    ],
)
.knows(foghorn_sdk::NEWEST)
.gates(|| gates::names().map(str::to_owned).collect());

foghorn_sdk::export!(POLICY);

#[cfg(test)]
mod tests;
