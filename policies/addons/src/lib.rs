//! Reports add-ons whose version does not support a Kubernetes release.

mod api_version;
mod catalog;
mod chart;
mod chart_reference;
mod component_skew;
mod corefile;
mod data;
mod deployer;
mod entry;
mod fit;
mod frozen_registry;
mod image;
mod installation;
mod kube_version;
mod manual;
mod node_pool_ahead;
mod node_pool_version;
mod origin;
mod place;
mod process;
mod provider;
mod rebuilt;
mod registry;
mod remote;
mod unknown;
mod values;
mod version;
mod workload;

use foghorn_sdk::{
    Component, Declaration, Finding, Knowledge, Manifest, Policy, Read, Release, Report, Rule,
    RuleDetails, RuleInfo, Subject, SubjectKind,
};

use data::Addon;
use registry::NO_SETTINGS;

/// The rules that are not about a single add-on. In the policy's metadata, they are followed by one
/// rule for each add-on.
const RULES: &[Rule] = &[
    api_version::RULE,
    component_skew::RULE,
    corefile::RULE,
    frozen_registry::RULE,
    kube_version::RULE,
    node_pool_ahead::RULE,
    node_pool_version::RULE,
    unknown::RULE,
];

const GENERAL: Policy = Policy::new("addons", env!("CARGO_PKG_VERSION"), RULES)
    .knows(foghorn_sdk::NEWEST)
    .as_of(foghorn_sdk::AS_OF)
    .observers(&[unknown::RULE.id])
    .teaches(corefile::teach)
    .needs(&[(node_pool_ahead::RULE.id, node_pool_ahead::NEEDS)])
    .hazards(&[component_skew::RULE.id, node_pool_ahead::RULE.id])
    .actions(&[
        (api_version::RULE.id, "Move {subject} to an API version that its add-on still serves"),
        (component_skew::RULE.id, "Move {subject} to a version that supports Kubernetes {target}"),
        (corefile::RULE.id, "Remove the obsolete CoreDNS settings from {subject}"),
        (frozen_registry::RULE.id, "Pull the images of {subject} from registry.k8s.io"),
        (kube_version::RULE.id, "Move {subject} to a chart whose kubeVersion allows {target}"),
        (node_pool_ahead::RULE.id, "Set the node pool in {subject} to its control plane's release"),
        (node_pool_version::RULE.id, "Move the node pool in {subject} to Kubernetes {current}"),
    ])
    .reads(&[
        (api_version::RULE.id, SubjectKind::Object, "/apiVersion"),
        (kube_version::RULE.id, SubjectKind::Object, "/kubeVersion"),
        (kube_version::RULE.id, SubjectKind::Object, "/type"),
    ]);

/// Text inside another object is parsed for this policy only if it has one of these words. The first
/// two find the installer image in a patch for a Talos machine config. The last two find a Corefile
/// in the values of CoreDNS's chart or of its EKS add-on.
const EMBEDDED_WORDS: [&str; 4] =
    ["siderolabs/installer", "factory.talos.dev", "configBlock", "corefile"];

/// The minor number of the last Kubernetes release that timelines cover.
const HORIZON: u16 = 45;

/// The Kubernetes release with this minor.
fn release(minor: u16) -> Release {
    Release { major: 1, minor }
}

struct Addons;

impl Component for Addons {
    fn describe(&self, settings: &str) -> Result<Manifest, String> {
        registry::load(settings)?;
        let mut manifest = GENERAL.describe(NO_SETTINGS)?;
        for rule in &mut manifest.rules {
            if rule.id == api_version::RULE.id {
                rule.manual += &api_version::table();
                rule.sources = api_version::sources();
            } else if rule.id == corefile::RULE.id {
                rule.manual += &corefile::tables();
            }
        }
        manifest.rules.extend(registry::with_rules().map(rule));
        let with_apis = registry::all().filter(|addon| !addon.apis.is_empty());
        manifest.products = with_apis.map(|addon| addon.name.into()).collect();

        let read = |rule: Option<&str>, path: &str| Read {
            subject: SubjectKind::Pod,
            path: path.into(),
            rule: rule.map(Into::into),
        };
        manifest.reads.extend(workload::READS.map(|path| read(None, path)));
        manifest.reads.extend(unknown::READS.map(|path| read(Some(unknown::RULE.id), path)));
        for addon in registry::with_rules().filter(|addon| addon.switches().next().is_some()) {
            manifest.reads.extend(workload::ENV_READS.map(|path| read(Some(addon.name), path)));
        }
        for addon in registry::with_rules().filter(|addon| !addon.breaks.is_empty()) {
            manifest.reads.extend(process::READS.map(|path| read(Some(addon.name), path)));
        }
        Ok(manifest)
    }

    fn declare(&self, settings: &str) -> Declaration {
        let mut declaration = GENERAL.declare(settings);
        declaration.rules.extend(registry::with_rules().map(catalog::details));
        // The host stores each user-defined add-on's entry with its rule. Built-in rules store
        // nothing, so the host still passes the settings to `evaluate`. A call can therefore see
        // cheaply whether the user has defined any add-ons.
        let prepared = |(name, entry): (&str, _)| RuleDetails {
            id: name.into(),
            prepared: Some(entry),
            ..RuleDetails::default()
        };
        declaration.rules.extend(registry::prepare(settings).into_iter().map(prepared));
        declaration
    }

    fn teach(&self, knowledge: &Knowledge) {
        GENERAL.teach(knowledge);
        let places = registry::configured().iter().flat_map(|addon| addon.places);
        let configured = places.filter(|place| place.embedded).filter_map(|place| place.word());
        let words = EMBEDDED_WORDS.into_iter().chain(configured);
        knowledge.set_embedded_words(&Vec::from_iter(words.map(String::from)));
        registry::with_rules().for_each(|addon| catalog::teach(addon, knowledge));
    }

    fn evaluate(&self, subject: &Subject, settings: &str) -> Result<Vec<Finding>, String> {
        let mut prepared = Vec::new();
        if settings != NO_SETTINGS {
            registry::defer(settings);
            prepared.extend(subject.prepared().filter(|(_, entry)| !entry.is_empty()));
        }
        let mut findings = GENERAL.evaluate(subject, NO_SETTINGS)?;
        for (addon, position) in registry::built_in_with_rules().zip(RULES.len()..) {
            let is_replaced = || prepared.iter().any(|(other, _)| *other == position);
            if subject.wants(position) && !is_replaced() {
                check(addon, subject, &mut findings);
            }
        }
        for (_, entry) in &prepared {
            check(&registry::read_prepared(entry)?, subject, &mut findings);
        }
        Ok(findings)
    }
}

fn check(addon: &Addon, subject: &Subject, findings: &mut Vec<Finding>) {
    let mut report = Report::new(addon.name, &(), findings);
    let mut found = workload::installations(addon, subject);
    found.extend(chart::installations(addon, subject));
    found.extend(origin::installations(addon, subject));
    found.extend(provider::installations(addon, subject));
    found.extend(place::installations(addon, subject));
    found.iter().for_each(|installation| installation.report(addon, &mut report));
}

fn rule(addon: &Addon) -> RuleInfo {
    let interests = [
        workload::interests(addon),
        chart::interests(addon),
        origin::interests(addon),
        provider::interests(addon.provider_names),
        place::interests(addon),
    ];
    RuleInfo {
        id: addon.name.into(),
        summary: format!("The installed version of {} does not support the release", addon.title),
        manual: manual::of(addon),
        sources: manual::main_source(addon).into_iter().map(Into::into).collect(),
        timeline: None,
        interests: interests.concat(),
    }
}

foghorn_sdk::export!(Addons);
