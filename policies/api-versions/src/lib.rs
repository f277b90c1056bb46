//! Reports API versions that a release does not serve yet, no longer serves, or serves only when
//! they are switched on. It checks objects, config files, autoscalers, admission rules and roles.

mod catalog;
mod coverage;
mod evidence;
mod helm;
mod migrate;
mod remedy;
mod rules;

use foghorn_sdk::{Knowledge, Policy};

const POLICY: Policy = Policy::new("api-versions", env!("CARGO_PKG_VERSION"), rules::ALL)
    .knows(foghorn_sdk::NEWEST)
    .as_of(foghorn_sdk::AS_OF)
    .actions(rules::ACTIONS)
    .embedded_words(&[])
    .teaches(teach);

/// Gives the host the list of served APIs, which it needs to set `.Capabilities.APIVersions` when
/// it renders a Helm chart for a target.
fn teach(knowledge: &Knowledge) {
    catalog::APIS.all().for_each(|api| knowledge.add_api(api.api_version, api.kind));
}

foghorn_sdk::export!(POLICY);
