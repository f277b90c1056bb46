//! Validates and cleans up a policy's output. Later code can assume that each message is one
//! printable line, and that each timeline's milestones are in order.

use std::borrow::Cow;
use std::sync::Arc;

use crate::contract::{
    Declared, Edit, Fact, Manifest, Need, Observation, Remark, Start, TaskHints, Timeline,
    VARIABLES, Version,
};
use crate::syntax::{Json, pointer};
use crate::text::{printable, printable_lines, shortened, without_credentials};

/// The maximum number of notices shown for one policy.
const MAX_NOTICES: usize = 20;
const LINE_BYTES: usize = 1000;

/// Removes URL credentials from a text, and makes it one printable line of limited length.
fn tidy(text: &mut String) {
    if let Cow::Owned(shown) = without_credentials(text) {
        *text = shown;
    }
    if text.len() > LINE_BYTES
        || !text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~'))
        || text.trim().len() < text.len()
    {
        *text = printable(&shortened(&text.trim().replace('\n', " "), LINE_BYTES)).into_owned();
    }
}

/// Checks the name of a policy, rule or product. `noun` says which it is, for the error message.
pub fn name(noun: &str, name: &str) -> Result<(), String> {
    let allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    if (1..=63).contains(&name.len()) && name.bytes().all(allowed) {
        return Ok(());
    }
    Err(format!(
        "the {noun} `{}` is not 1 to 63 lower-case letters, digits and hyphens",
        shortened(name, 80)
    ))
}

fn path(path: &str) -> Result<(), String> {
    if pointer::is_valid(path) {
        Ok(())
    } else {
        Err(format!("`{}` is not a JSON pointer", shortened(path, 80)))
    }
}

fn timeline(timeline: &mut Timeline) -> Result<(), String> {
    timeline.product.take_if(|product| product == "kubernetes");
    timeline.product.iter().try_for_each(|product| name("product", product))?;
    if let Some(feature) = &mut timeline.feature {
        // A feature may have a parameter, as in `node-pool=general`.
        name("feature", feature.split_once('=').map_or(feature, |(name, _)| name))?;
        tidy(feature);
    }
    let starts = || timeline.milestones.iter().map(|milestone| milestone.start);
    let releases = starts().filter_map(|start| match start {
        Start::Release(release, patch) => Some(Some((release, patch))),
        Start::Always => Some(None),
        Start::Date(_) => None,
    });
    let days =
        starts().filter_map(|start| if let Start::Date(day) = start { Some(day) } else { None });
    if !releases.is_sorted() || !days.is_sorted() {
        return Err("a timeline's milestones are out of order".into());
    }
    timeline.effect.iter_mut().for_each(|effect| tidy(&mut effect.text));
    for milestone in &mut timeline.milestones {
        milestone.effect.iter_mut().for_each(|effect| tidy(&mut effect.text));
        milestone.gate.iter_mut().for_each(|gate| tidy(&mut gate.name));
    }
    Ok(())
}

fn needs(needs: &[Need]) -> Result<(), String> {
    for (at, need) in needs.iter().enumerate() {
        let ((group, kind), shown) = (need.group_and_kind(), shortened(&need.kind, 80));
        let is_group =
            group.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
        if !is_group
            || kind.is_empty()
            || !kind.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        {
            return Err(format!("it needs `{shown}`, which is not `group/Kind` or `/Kind`"));
        } else if need.kind == "/Secret" {
            return Err("it needs Secrets, which no policy is given".into());
        } else if needs[..at].iter().any(|earlier| earlier.kind == need.kind) {
            return Err(format!("it needs `{shown}` twice"));
        }
        need.reads.iter().try_for_each(|read| path(read))?;
    }
    Ok(())
}

fn declared(declared: &mut Declared) -> Result<(), String> {
    for platform in &mut declared.platforms {
        name("platform", &platform.name)?;
        tidy(&mut platform.title);
    }
    for dates in &mut declared.support {
        [&mut dates.until, &mut dates.as_of].into_iter().chain(&mut dates.extended).for_each(tidy);
    }
    declared.installer_configs.iter().flatten().try_for_each(|(pointer, _)| path(pointer))?;
    for setting in &mut declared.gate_settings {
        // The ConfigMap's namespace and name become part of an API request's URL, so they must be
        // plain names.
        let (namespace, config_map) = setting.config_map.split_once('/').unwrap_or_default();
        name("namespace", namespace)
            .and(name("ConfigMap", config_map))
            .and(path(&setting.pointer))?;
        tidy(&mut setting.gate);
    }
    Ok(())
}

pub fn manifest(manifest: &mut Manifest) -> Result<(), String> {
    declared(&mut manifest.declared)?;
    manifest
        .platform_timelines
        .iter_mut()
        .try_for_each(|variant| timeline(&mut variant.timeline))?;
    name("policy name", &manifest.name)?;
    manifest.notices.truncate(MAX_NOTICES);
    manifest.notices.iter_mut().chain([&mut manifest.version]).for_each(tidy);
    manifest.reads.iter().try_for_each(|read| path(&read.path))?;
    let mut ids = std::collections::HashSet::new();
    for rule in manifest.rules.iter_mut().map(Arc::make_mut) {
        name("rule id", &rule.name)?;
        if !ids.insert(rule.name.clone()) {
            return Err(format!("two rules have the id `{}`", rule.name));
        }
        rule.id = format!("{}/{}", manifest.name, rule.name);
        rule.sources.iter_mut().chain([&mut rule.summary]).chain(&mut rule.action).for_each(tidy);
        rule.manual = printable_lines(&rule.manual);
        rule.timeline.iter_mut().try_for_each(timeline)?;
        needs(&rule.needs).map_err(|reason| format!("the rule `{}`: {reason}", rule.name))?;
        if let Some(unknown) =
            rule.variables.iter().find(|name| !VARIABLES.contains(&name.as_str()))
        {
            let (rule, unknown) = (&rule.name, shortened(unknown, 80));
            return Err(format!(
                "the rule `{rule}` reads `{unknown}`, which is not one of {}",
                VARIABLES.join(", ")
            ));
        }
        for interest in &mut rule.interests {
            path(&interest.path)?;
            // Each `**` multiplies the cost of routing, which runs in the host and outside the
            // sandbox's limits.
            if interest.path.matches("/**").count() > 2 || interest.path.matches('/').count() > 64 {
                return Err(format!(
                    "the path `{}` has more than two `**` or 64 steps",
                    shortened(&interest.path, 80)
                ));
            }
            interest.timeline.as_deref_mut().into_iter().try_for_each(timeline)?;
        }
    }
    Ok(())
}

/// Validates and cleans up the output of one `evaluate` call.
pub fn answer(facts: &mut [Fact], remarks: &mut [Remark]) -> Result<(), String> {
    facts.iter_mut().try_for_each(fact)?;
    remarks.iter_mut().try_for_each(remark)
}

fn remark(remark: &mut Remark) -> Result<(), String> {
    match remark {
        Remark::Observed { pointer, observation, .. } => {
            match observation {
                Observation::Release(version) | Observation::NodeRelease(version) => {
                    let parsed = version.parse::<Version>();
                    *version = parsed
                        .map_err(|_| "it observes a release that is not a valid version")?
                        .to_string();
                }
                Observation::Gate(words, _) | Observation::FeatureAbsent(_, words) => tidy(words),
                Observation::UnknownAddon(name) => *name = printable(&shortened(name, 80)).into(),
                Observation::Platform(platform) => name("platform", platform)?,
                Observation::FeaturePresent(_) | Observation::FeatureUnknown(_) => {}
            }
            path(pointer)
        }
        Remark::Explained { reason, .. } => {
            tidy(reason);
            Ok(())
        }
        Remark::NotJudged(gap) => {
            [&mut gap.reason, &mut gap.remedy].into_iter().for_each(tidy);
            name("id", &gap.id)
        }
    }
}

fn fact(fact: &mut Fact) -> Result<(), String> {
    if fact.own_timeline.is_none() && fact.rule.timeline.is_none() {
        return Err(format!(
            "neither a finding of `{}` nor the rule has a timeline",
            fact.rule.name
        ));
    }
    path(&fact.pointer)?;
    tidy(&mut fact.message);
    tidy(&mut fact.remedy);
    let TaskHints { action, command, link, ended_features, .. } = &mut fact.task;
    let endings =
        ended_features.iter_mut().flat_map(|(feature, consequence)| [feature, consequence]);
    action.iter_mut().chain(command).chain(link).chain(endings).for_each(tidy);
    fact.own_timeline.iter_mut().try_for_each(timeline)?;
    for fix in &mut fact.fixes {
        fix.needs.iter_mut().try_for_each(timeline)?;
        for edit in &fix.edits {
            path(edit.pointer())?;
            if let Edit::Set { json, .. } = edit {
                Json::parse(json)
                    .map_err(|error| format!("a fix sets something that is not JSON: {error}"))?;
            }
        }
    }
    Ok(())
}
