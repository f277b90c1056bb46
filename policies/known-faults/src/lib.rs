//! Known faults of one patch release, one upgrade step or one platform. Each file in `data/faults`
//! becomes a rule, and one more rule reports the update risks that OpenShift lists itself.

mod data;
mod exposure;
mod fault;
mod fields;
mod layout;
mod openshift_risk;
mod setting;
mod value_test;

use std::collections::BTreeSet;

use foghorn_sdk::{
    Component, Declaration, Finding, Knowledge, Manifest, NoSettings, Policy, Report, Subject,
};

use crate::data::{FAULTS, PATCHES};
use crate::fault::Fault;

/// The rules that are written in code. They come before the faults in the policy's list of rules.
const CODED_RULES: &[foghorn_sdk::Rule] = &[openshift_risk::RULE];

const CODED: Policy = Policy::new("known-faults", env!("CARGO_PKG_VERSION"), CODED_RULES)
    .knows(foghorn_sdk::NEWEST)
    .as_of(foghorn_sdk::AS_OF)
    .hazards(&[openshift_risk::RULE.id])
    .actions(&[(openshift_risk::RULE.id, "Resolve the update risks that OpenShift reports")]);

struct KnownFaults;

foghorn_sdk::export!(KnownFaults);

impl Component for KnownFaults {
    fn describe(&self, settings: &str) -> Result<Manifest, String> {
        let mut manifest = CODED.describe(settings)?;
        manifest.rules.extend(FAULTS.iter().map(Fault::rule));
        manifest.reads.extend(FAULTS.iter().flat_map(Fault::reads));
        let products = BTreeSet::from_iter(FAULTS.iter().filter_map(|fault| fault.product));
        manifest.products.extend(products.into_iter().map(String::from));
        Ok(manifest)
    }

    fn evaluate(&self, subject: &Subject, settings: &str) -> Result<Vec<Finding>, String> {
        let mut findings = Vec::new();
        let scan = exposure::Scan::new(subject);
        for (fault, position) in FAULTS.iter().zip(CODED_RULES.len()..) {
            if subject.wants(position) {
                fault.check(&scan, &mut Report::new(fault.id, &NoSettings {}, &mut findings));
            }
        }
        // This comes last, because it also fails the call if a search has given up on the subject.
        findings.extend(CODED.evaluate(subject, settings)?);
        Ok(findings)
    }

    fn declare(&self, settings: &str) -> Declaration {
        let mut declaration = CODED.declare(settings);
        declaration.rules.extend(FAULTS.iter().map(Fault::details));
        declaration
    }

    fn teach(&self, knowledge: &Knowledge) {
        let words = BTreeSet::from_iter(FAULTS.iter().flat_map(Fault::embedded_words));
        knowledge.set_embedded_words(&Vec::from_iter(words.into_iter().map(String::from)));
        FAULTS.iter().for_each(|fault| fault.teach_platforms(knowledge));
        PATCHES.iter().for_each(|(version, day)| knowledge.add_patch(version, day));
    }
}
