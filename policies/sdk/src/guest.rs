//! Implements the contract's two exported functions, by converting the SDK's values to the host's.

use crate::bindings::foghorn::policy::{findings, manifests, types};
use crate::{
    Component, Confidence, Impact, Interest, Knowledge, RawSubject, RuleDetails, Start, Subject,
    Timeline,
};
pub use findings::Finding;

pub fn describe(policy: &impl Component, settings: &str) -> Result<Knowledge, String> {
    let (described, declared) = (policy.describe(settings)?, policy.declare(settings));
    let has_rule = |id: &str| described.rules.iter().any(|rule| rule.id == id);
    if let Some(stray) = declared.rules.iter().find(|details| !has_rule(&details.id)) {
        return Err(format!("it declares `{}`, which is no rule", stray.id));
    }
    let manifest = Knowledge::new(&described.name, &described.version);
    described.knows.into_iter().for_each(|release| manifest.set_knows(release));
    described.gates.iter().for_each(|name| manifest.add_gate(name));
    described.products.iter().for_each(|name| manifest.add_product(name));
    declared.as_of.iter().for_each(|day| manifest.set_as_of(day));
    declared.notices.iter().for_each(|notice| manifest.add_notice(notice));
    for read in described.reads.iter().filter(|read| read.rule.is_none()) {
        manifest.add_shared_read(read.subject, &read.path);
    }
    for info in described.rules {
        let rule = manifests::Rule::new(&info.id, &info.summary, &info.manual);
        info.sources.iter().for_each(|url| rule.add_source(url));
        info.timeline.into_iter().for_each(|life| rule.set_timeline(&timeline(life)));
        info.interests.into_iter().for_each(|wanted| rule.add_interest(&interest(wanted)));
        for read in described.reads.iter().filter(|read| read.rule.as_ref() == Some(&info.id)) {
            rule.add_read(read.subject, &read.path);
        }
        for details in declared.rules.iter().filter(|details| details.id == info.id) {
            add_details(&rule, details);
        }
        manifest.add_rule(rule);
    }
    policy.teach(&manifest);
    Ok(manifest)
}

fn add_details(rule: &manifests::Rule, details: &RuleDetails) {
    details.needs.iter().for_each(|need| rule.add_need(&need.declared()));
    details.action.iter().for_each(|action| rule.set_action(action));
    details.variables.iter().for_each(|name| rule.add_variable(name));
    details.prepared.iter().for_each(|bytes| rule.set_prepared(bytes));
    match details.impact {
        Impact::Usual => {}
        Impact::Hazard => rule.set_hazard(),
        Impact::Note => rule.set_note(),
        Impact::Routine => rule.set_routine(),
        Impact::Observer => rule.set_observer(),
        Impact::Fault => rule.set_fault(),
    }
    if let Some(addon) = &details.addon {
        rule.set_addon(addon.has_sidecars);
        for version in &addon.versions {
            rule.add_addon_version(
                &version.name,
                version.oldest,
                version.newest,
                version.advisable,
            );
        }
    }
}

pub fn evaluate(
    policy: &impl Component,
    subject: &RawSubject,
    settings: &str,
) -> Result<Vec<Finding>, String> {
    let finding = |found: crate::Finding| {
        let finding = Finding::new(&found.rule, &found.pointer, &found.message, &found.remedy);
        if found.confidence == Confidence::Likely {
            finding.set_likely();
        }
        found.excerpt.iter().for_each(|words| finding.set_excerpt(words));
        if let Some(life) = found.timeline {
            life.version.iter().for_each(|version| finding.set_addon_version(version));
            finding.set_timeline(&timeline(life));
        }
        let task = found.task;
        task.action.iter().for_each(|action| finding.set_action(action));
        task.link.iter().for_each(|url| finding.set_link(url));
        task.repeat.into_iter().for_each(|releases| finding.set_repeat(releases));
        if !task.command.is_empty() {
            finding.set_command(&task.command);
        }
        for (feature, consequence) in &task.ended_features {
            finding.add_ended_feature(feature, consequence);
        }
        for fix in found.fixes {
            finding.add_fix(&types::Fix { edits: fix.edits, needs: fix.needs.map(timeline) });
        }
        finding
    };
    Ok(policy.evaluate(&Subject::new(subject)?, settings)?.into_iter().map(finding).collect())
}

impl Knowledge {
    /// Gives a platform its own timeline for a [named feature](Timeline::feature). Set `avoidable`
    /// if users can avoid the change, for example with their own node image. A finding is then an
    /// error only at releases where upstream's timeline gives an error too.
    pub fn platform_timeline(
        &self,
        platform: &str,
        feature: &str,
        life: Timeline,
        avoidable: bool,
    ) {
        self.add_platform_timeline(platform, feature, &timeline(life), avoidable);
    }
}

fn interest(from: Interest) -> types::Interest {
    let Interest { subject, kinds, written_as, path, test, beside, outside_parts, .. } = from;
    let timeline = from.timeline.map(timeline);
    types::Interest { subject, kinds, written_as, path, test, beside, outside_parts, timeline }
}

/// Converts an effect's text. [`Timeline::saying_only`] explains how a text is marked to be shown
/// alone.
fn effect(text: String) -> types::Effect {
    match text.strip_prefix("{}") {
        Some(words) => types::Effect { text: words.into(), alone: true },
        None => types::Effect { alone: text.contains("{release}"), text },
    }
}

fn timeline(from: Timeline) -> types::Timeline {
    let milestone = |(index, step): (usize, crate::Milestone)| types::Milestone {
        start: match from.starts.iter().find(|(at, _)| *at == index).map(|(_, start)| start) {
            None => types::Start::Release(step.release),
            Some(Start::Patch(patch)) => types::Start::Patch((step.release, *patch)),
            Some(Start::Date(day)) => types::Start::Date(day.clone()),
            Some(Start::Always) => types::Start::Always,
        },
        stage: step.stage,
        gate: step.gate,
        planned: step.planned,
        effect: step.effect.map(effect),
    };
    types::Timeline {
        milestones: from.milestones.into_iter().enumerate().map(milestone).collect(),
        product: from.product,
        effect: from.effect.map(effect),
        provisional: from.provisional,
        feature: from.feature,
    }
}
