//! Reports alerts, dashboards and autoscalers that read a metric or label which a release has
//! changed or removed. The tables in `data/` hold the facts.

mod label;
mod life;
mod name;
mod queries;
mod tables;

use foghorn_sdk::Policy;

const POLICY: Policy =
    Policy::new("metrics", env!("CARGO_PKG_VERSION"), &[label::RULE, name::RULE])
        .knows(foghorn_sdk::NEWEST)
        .as_of(foghorn_sdk::AS_OF)
        .actions(&[
            (label::RULE.id, "Update the metric labels in the queries of {subject}"),
            (name::RULE.id, "Update the metric names in the queries of {subject}"),
        ])
        .embedded_words(&[]);

foghorn_sdk::export!(POLICY);

#[cfg(test)]
mod tests;
