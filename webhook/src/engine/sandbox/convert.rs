//! Converts between the types that are generated from the WIT contract and Foghorn's own types.

use std::sync::Arc;

use super::bindings::foghorn::policy::{findings, types as wit};
use super::recorder;
use crate::contract::{
    Addon, AddonVersion, Confidence, Edit, Effect, Evidence, Fact, Fix, Gate, Identity, Impact,
    Interest, Manifest, Milestone, Need, Neighbour, NotJudged, Observation, PlatformTimeline, Read,
    Release, Remark, Rule, Stage, Start, Subject, SubjectKind, TaskHints, Test, Timeline, Version,
};
use crate::text::{printable, shortened};

fn all<A, B>(items: Vec<A>, convert: impl FnMut(A) -> B) -> Vec<B> {
    items.into_iter().map(convert).collect()
}

fn release(wit::Release { major, minor }: wit::Release) -> Release {
    Release { major, minor }
}

fn try_all<A, B>(items: Vec<A>, convert: impl FnMut(A) -> Converted<B>) -> Converted<Vec<B>> {
    items.into_iter().map(convert).collect()
}

/// The result of a conversion. The error says why the policy's output is invalid.
type Converted<T> = Result<T, String>;

fn day(text: String) -> Converted<jiff::civil::Date> {
    text.parse().map_err(|_| format!("`{}` is not a day like 2026-12-26", shortened(&text, 80)))
}

fn effect(wit::Effect { text, alone }: wit::Effect) -> Effect {
    Effect { text, is_alone: alone }
}

fn milestone(from: wit::Milestone) -> Converted<Milestone> {
    Ok(Milestone {
        start: match from.start {
            wit::Start::Release(minor) => Start::Release(release(minor), 0),
            wit::Start::Patch((minor, patch)) => Start::Release(release(minor), patch),
            wit::Start::Date(text) => Start::Date(day(text)?),
            wit::Start::Always => Start::Always,
        },
        stage: match from.stage {
            wit::Stage::Available => Stage::Available,
            wit::Stage::Deprecated => Stage::Deprecated,
            wit::Stage::Removed => Stage::Removed,
            wit::Stage::Changed => Stage::Changed,
        },
        gate: from.gate.map(|wit::Gate { name, default_on, locked }| Gate {
            name,
            default_on,
            locked,
        }),
        planned: from.planned,
        effect: from.effect.map(effect),
    })
}

fn timeline(from: wit::Timeline) -> Converted<Timeline> {
    let wit::Timeline { product, provisional, feature, .. } = from;
    let (milestones, effect) = (try_all(from.milestones, milestone)?, from.effect.map(effect));
    Ok(Timeline { product, milestones, effect, provisional, feature })
}

fn subject_kind(from: wit::SubjectKind) -> SubjectKind {
    match from {
        wit::SubjectKind::Object => SubjectKind::Object,
        wit::SubjectKind::Pod => SubjectKind::Pod,
        wit::SubjectKind::Document => SubjectKind::Document,
    }
}

fn interest(from: wit::Interest) -> Converted<Interest> {
    Ok(Interest {
        subject: subject_kind(from.subject),
        kinds: from.kinds,
        written_as: from.written_as,
        path: from.path,
        test: match from.test {
            wit::Test::Present => Test::Present,
            wit::Test::OneOf(values) => Test::OneOf(values),
            wit::Test::NoneOf(values) => Test::NoneOf(values),
            wit::Test::Contains(words) => Test::Contains(words),
            wit::Test::HasKey(prefixes) => Test::HasKey(prefixes),
            wit::Test::LacksKey(key) => Test::LacksKey(key),
        },
        beside: from.beside.map(|wit::Neighbour { key, one_of }| Neighbour { key, one_of }),
        outside_parts: from.outside_parts,
        timeline: from.timeline.map(timeline).transpose()?.map(Box::new),
    })
}

/// Returns the add-on that a rule is about, if any, with its versions and end-of-life dates.
fn addon(rule: &recorder::Rule, manifest: &recorder::Manifest) -> Converted<Option<Arc<Addon>>> {
    let Some(has_sidecars) = rule.addon else { return Ok(None) };
    let ends = Vec::from_iter(manifest.addon_ends.iter().filter(|(id, ..)| *id == rule.id));
    let version = |(name, oldest, newest, is_advisable): &(String, Option<_>, Option<_>, bool)| {
        let end = ends.iter().find(|(_, version, _)| version == name);
        Ok(AddonVersion {
            name: printable(name).into_owned(),
            oldest: oldest.map(release),
            newest: newest.map(release),
            is_advisable: *is_advisable,
            end_of_life: end.map(|(.., text)| day(text.clone())).transpose()?,
        })
    };
    let title = manifest.addon_titles.iter().find(|(id, _)| *id == rule.id);
    let upgrade = manifest.addon_upgrades.iter().find(|(id, ..)| *id == rule.id);
    Ok(Some(Arc::new(Addon {
        rule: rule.id.clone(),
        title: printable(title.map_or(&rule.id, |(_, title)| title)).into_owned(),
        has_sidecars,
        versions: rule.addon_versions.iter().map(version).collect::<Converted<_>>()?,
        upgrade_notes: upgrade
            .map(|(_, notes, _)| printable(notes).into_owned())
            .filter(|link| !link.is_empty()),
        minors_per_upgrade: upgrade.and_then(|(.., minors)| *minors).filter(|minors| *minors > 0),
    })))
}

fn rule(from: recorder::Rule, manifest: &recorder::Manifest) -> Converted<Arc<Rule>> {
    let need = |wit::Need { kind, scope, reads, optional }| Need {
        kind,
        spans_cluster: scope == wit::Scope::Cluster,
        reads,
        is_optional: optional,
    };
    Ok(Arc::new(Rule {
        addon: addon(&from, manifest)?,
        id: String::new(),
        name: from.id,
        knows: manifest.knows.map(release),
        summary: from.summary,
        manual: from.manual,
        sources: from.sources,
        timeline: from.timeline.map(timeline).transpose()?,
        interests: try_all(from.interests, interest)?,
        needs: all(from.needs, need),
        variables: from.variables,
        action: from.action,
        impact: match from.impact {
            recorder::Impact::Usual => Impact::Usual,
            recorder::Impact::Hazard => Impact::Hazard,
            recorder::Impact::Note => Impact::Note,
            recorder::Impact::Routine => Impact::Routine,
            recorder::Impact::Observer => Impact::Observer,
            recorder::Impact::Fault => Impact::Fault,
        },
    }))
}

/// Converts a policy's metadata. Its rules get their full ids later, when it is validated.
pub fn manifest(mut from: recorder::Manifest) -> Converted<Manifest> {
    let read = |(subject, path), rule| Read { subject: subject_kind(subject), path, rule };
    let mut rules = std::mem::take(&mut from.rules);
    let mut reads = all(std::mem::take(&mut from.reads), |shared| read(shared, None));
    for rule in &mut rules {
        reads.extend(rule.reads.drain(..).map(|part| read(part, Some(rule.id.clone()))));
    }
    let platform_timeline = |(platform, feature, life, is_avoidable)| {
        Ok(PlatformTimeline { platform, feature, timeline: timeline(life)?, is_avoidable })
    };
    let patch = |(version, released): (String, String)| {
        let parsed = version.parse::<Version>().ok().filter(|version| version.patch.is_some());
        let invalid = || format!("`{}` is not a patch like 1.35.4", shortened(&version, 80));
        Ok((parsed.ok_or_else(invalid)?, day(released)?))
    };
    let prepared = rules.iter_mut().map(|rule| rule.prepared.take()).collect::<Vec<_>>();
    Ok(Manifest {
        prepared: prepared.iter().any(Option::is_some).then(|| prepared.into()),
        rules: try_all(rules, |declared| rule(declared, &from))?,
        name: from.name,
        version: from.version,
        knows: from.knows.map(release),
        patches: try_all(from.patches, patch)?,
        as_of: from.as_of.map(day).transpose()?,
        notices: from.notices,
        gates: from.gates,
        products: from.products,
        reads,
        declared: from.declared,
        platform_timelines: try_all(from.platform_timelines, platform_timeline)?,
    })
}

fn fix(from: wit::Fix) -> Converted<Fix> {
    let edit = |from| match from {
        wit::Edit::Set((pointer, json)) => Edit::Set { pointer, json },
        wit::Edit::Rename((pointer, key)) => Edit::Rename { pointer, key },
        wit::Edit::Remove(pointer) => Edit::Remove { pointer },
    };
    Ok(Fix { edits: all(from.edits, edit), needs: from.needs.map(timeline).transpose()? })
}

fn rule_named<'m>(name: &str, manifest: &'m Manifest) -> Converted<&'m Arc<Rule>> {
    let rule = manifest.rules.iter().find(|rule| rule.name == name);
    rule.ok_or_else(|| format!("the policy does not declare the rule `{}`", shortened(name, 80)))
}

pub fn fact(from: recorder::Finding, manifest: &Manifest) -> Converted<Fact> {
    Ok(Fact {
        rule: rule_named(&from.rule, manifest)?.clone(),
        pointer: from.pointer,
        excerpt: from.excerpt,
        addon_version: from.addon_version,
        message: from.message,
        remedy: from.remedy,
        confidence: if from.is_likely { Confidence::Likely } else { Confidence::Certain },
        fixes: try_all(from.fixes, fix)?,
        own_timeline: from.timeline.map(timeline).transpose()?,
        other_timelines: Vec::new(),
        task: TaskHints {
            action: from.action,
            command: from.command,
            link: from.link,
            ended_features: from.ended_features,
            repeat: from.repeat.filter(|releases| *releases > 0),
        },
    })
}

fn observation(from: findings::Observation) -> Observation {
    use findings::Observation as Wit;
    match from {
        Wit::Platform(name) => Observation::Platform(name),
        Wit::Release(version) => Observation::Release(version),
        Wit::NodeRelease(version) => Observation::NodeRelease(version),
        Wit::Gate((name, on)) => Observation::Gate(name, on),
        Wit::FeaturePresent(name) => Observation::FeaturePresent(name),
        Wit::FeatureAbsent((name, words)) => Observation::FeatureAbsent(name, words),
        Wit::FeatureUnknown(name) => Observation::FeatureUnknown(name),
    }
}

pub fn remark(from: recorder::Remark, manifest: &Manifest) -> Converted<Remark> {
    Ok(match from {
        recorder::Remark::Observed { pointer, observation: seen, tentative } => {
            Remark::Observed { pointer, observation: observation(seen), is_tentative: tentative }
        }
        recorder::Remark::UnknownAddon(name) => Remark::Observed {
            pointer: String::new(),
            observation: Observation::UnknownAddon(name),
            is_tentative: false,
        },
        recorder::Remark::Explained { rule, reason } => {
            Remark::Explained { rule: rule_named(&rule, manifest)?.id.clone(), reason }
        }
        recorder::Remark::NotJudged { rule, id, reason, remedy, since } => {
            let rule = rule_named(&rule, manifest)?.id.clone();
            Remark::NotJudged(NotJudged { rule, id, reason, remedy, since: since.map(release) })
        }
    })
}

fn identity(Identity { api_version, kind, namespace, name }: Identity) -> wit::Identity {
    wit::Identity { api_version, kind, namespace, name }
}

pub fn subject(from: Subject) -> wit::Subject {
    wit::Subject {
        kind: match from.kind {
            SubjectKind::Object => wit::SubjectKind::Object,
            SubjectKind::Pod => wit::SubjectKind::Pod,
            SubjectKind::Document => wit::SubjectKind::Document,
        },
        json: from.json,
        identity: identity(from.identity),
        owner: identity(from.owner),
        pointer: from.pointer,
        written_as: all(from.written_as, |from| wit::WrittenAs {
            api_version: from.api_version,
            evidence: match from.evidence {
                Evidence::File => wit::Evidence::File,
                Evidence::Request => wit::Evidence::Request,
                Evidence::HelmRelease => wit::Evidence::HelmRelease,
                Evidence::ManagedFields => wit::Evidence::ManagedFields,
                Evidence::LastApplied => wit::Evidence::LastApplied,
            },
            writer: from.writer,
            pointer: from.pointer,
        }),
        defaulted: from.defaulted,
        parts: from.parts,
        rules: from.rules,
    }
}
