//! Reports fields, values, annotations, labels and volume plugins that a release does not have yet,
//! or has deprecated or removed.
//!
//! Most of the facts are in the tables that `data/README.md` describes.

mod claim_users;
mod condition;
mod csi;
mod facts;
#[cfg(test)]
mod gate_history;
#[cfg(test)]
mod gate_tests;
mod node_terms;
mod origin;
mod places;
mod rules;

use foghorn_sdk::Policy;

const POLICY: Policy = Policy::new("fields", env!("CARGO_PKG_VERSION"), rules::ALL)
    .knows(foghorn_sdk::NEWEST)
    .as_of(foghorn_sdk::AS_OF)
    .actions(rules::ACTIONS)
    .embedded_words(&["hostPath", "nodeSelector", "toleration"])
    .needs(rules::NEEDS);

foghorn_sdk::export!(POLICY);
