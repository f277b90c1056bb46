//! Reads a JSON report that this or an earlier version of Foghorn wrote.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::schema::{self, Document};
use crate::assess::finding::Lineage;
use crate::assess::{
    Cause, Finding, Installed, Member, Report, Tally, Task, Unjudged, Verdict, plan,
};
use crate::contract::{Addon, Fact, Identity, Impact, Rule, TaskHints, Timeline};
use crate::engine::PolicySet;
use crate::judge::{FailOn, Level, ReleaseSpec, Target, TargetResult};
use crate::source::{Gap, Location, Owner};
use crate::syntax::typed::Origin;
use crate::text::{printable, without_credentials};

/// The keys that show whether the JSON is one report, a fleet's reports, or the error of a cluster
/// that could not be audited.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outline<'t> {
    schema_version: Option<u64>,
    name: Option<String>,
    error: Option<String>,
    #[serde(borrow)]
    clusters: Option<Vec<&'t RawValue>>,
}

/// Parses JSON. Errors give only the location, because the parser's message can quote the file.
fn parse<'t, T: Deserialize<'t>>(text: &'t str) -> Result<T> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        let (path, error) = (error.path().to_string(), error.inner());
        match error.is_data() {
            true if path == "." => anyhow!("it lacks a key, or is not a JSON object"),
            true => anyhow!("`{path}` is incomplete or has a wrong value"),
            false => {
                anyhow!("its JSON is malformed at line {}, column {}", error.line(), error.column())
            }
        }
    })?;
    reader
        .end()
        .map(|()| value)
        .map_err(|error| anyhow!("more text follows it at line {}", error.line()))
}

/// Makes every string printable and removes credentials from URLs. A policy's output is cleaned when
/// it is reported, but a saved file may have been edited.
fn cleaned<T: Serialize + DeserializeOwned>(saved: T) -> Result<T> {
    fn clean(value: &mut Value) {
        match value {
            Value::String(text) => *text = printable(&without_credentials(text)).into_owned(),
            Value::Array(items) => items.iter_mut().for_each(clean),
            Value::Object(fields) => fields.values_mut().for_each(clean),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(saved)?;
    clean(&mut value);
    Ok(serde_json::from_value(value)?)
}

/// Reads a saved JSON file, which has either one report or a report for each of several clusters.
/// The manuals of the rules are looked up in `set`.
pub fn read(path: &Path, set: &PolicySet, fail_on: FailOn) -> Result<Vec<Member>> {
    let Origin { name, text } = Origin::open(path)?;
    let not_a_report = || format!("{name} is not a JSON report of Foghorn");
    let outline: Outline = parse(&text).with_context(not_a_report)?;
    let version =
        outline.schema_version.context("it has no `schemaVersion`").with_context(not_a_report)?;
    ensure!(
        version == schema::VERSION,
        "{name} is a report of version {version}; this Foghorn reads 1"
    );
    let member = |text: &str| {
        let outline: Outline = parse(text)?;
        let report = match outline.error {
            Some(error) => Err(cleaned(error)?),
            None => Ok(report(parse(text)?, set, fail_on)?),
        };
        Ok(Member { name: cleaned(outline.name.unwrap_or_else(|| name.clone()))?, report })
    };
    let members: Result<Vec<_>> = match outline.clusters {
        Some(clusters) => clusters.iter().map(|cluster| member(cluster.get())).collect(),
        None => member(&text).map(|member| vec![member]),
    };
    members.with_context(not_a_report)
}

fn report(
    mut saved: Document<Vec<schema::Finding>>,
    set: &PolicySet,
    fail_on: FailOn,
) -> Result<Report> {
    let findings = std::mem::take(&mut saved.findings);
    let saved: Document<Vec<schema::Finding>> = cleaned(saved)?;
    let target = |text: &String| match text.parse().ok()? {
        ReleaseSpec::Kubernetes(version) => Some(Target::at(None, &version)),
        ReleaseSpec::Product(product, version) => Some(Target::at(Some(product), &version)),
        ReleaseSpec::Current(_) => None,
    };
    let targets: Option<Vec<_>> = saved.targets.iter().map(target).collect();
    let targets =
        targets.filter(|targets| !targets.is_empty()).context("`targets` must name releases")?;
    let mut reader =
        FindingReader { targets: &targets, set, addons: &saved.addons, rules: HashMap::new() };
    let gap = |schema::Unjudged { id, reason, remedy, count, sources }| {
        (
            Gap::saved(id, reason, remedy),
            Unjudged { elsewhere: count.saturating_sub(sources.len()), sources },
        )
    };
    let tally = Tally {
        findings: findings
            .into_iter()
            .map(|saved| reader.finding(cleaned(saved)?))
            .collect::<Result<_>>()?,
        problems: saved.problems,
        unjudged: saved.unjudged.into_iter().map(gap).collect(),
        notices: saved.notices,
        objects: saved.summary.objects,
        skipped: saved.summary.skipped,
        ignored: saved.summary.ignored,
        excepted: [(0, saved.summary.excepted)].into(),
        baselined: saved.summary.baselined,
        accepted: saved.summary.accepted,
        ..Tally::default()
    };
    let addon = |schema::Addon { name, version, range, mut needs, no_data }| {
        let needs = targets.iter().map(|target| needs.remove(&target.to_string()).flatten());
        let has_no_data = targets.iter().map(|target| no_data.contains(&target.to_string()));
        Installed {
            name,
            version,
            range,
            needs: needs.collect(),
            has_no_data: has_no_data.collect(),
        }
    };
    // An old report without verdicts does not say what it could not see, so its verdict is at best
    // `unknown`.
    let verdict = |(at, target): (usize, &Target)| {
        let saved = saved.verdicts.get(&target.to_string()).copied();
        saved.unwrap_or_else(|| tally.verdict_of_findings(at).max(Verdict::Unknown))
    };
    let verdicts = targets.iter().enumerate().map(verdict).collect();
    let addons = saved.addons.into_iter().map(addon).collect();
    let mut report = Report::settled(targets, verdicts, fail_on, tally);
    (report.cluster, report.addons, report.upgrade) = (saved.cluster, addons, saved.upgrade);
    (report.tally.teams.names, report.team) = (saved.teams, saved.team);
    report.fixed_tasks = tasks(saved.tasks.into_owned(), &report)?;
    (report.patches, report.unknown_addons) = (saved.patches, saved.unknown_addons);
    Ok(report)
}

/// Checks the indexes in a report's tasks, and returns the tasks. Returns `None` if there are none,
/// as in an old report.
fn tasks(mut saved: Vec<Task>, report: &Report) -> Result<Option<Vec<Task>>> {
    let findings = &report.tally.findings;
    for (position, task) in saved.iter_mut().enumerate() {
        let step = report.targets.iter().position(|target| target.to_string() == task.before);
        let is_sound = !task.findings.is_empty()
            && task.findings.iter().all(|&at| at < findings.len())
            && task.after.iter().all(|&at| at < position)
            && u32::try_from(task.count).is_ok();
        task.step = step.filter(|_| is_sound).with_context(|| {
            format!("`tasks[{position}]` refers to a target, finding or task that the report lacks")
        })?;
        if task.reason.is_empty() {
            plan::complete_older_task(task, &findings[task.findings[0]]);
        }
    }
    Ok(Some(saved).filter(|tasks| !tasks.is_empty()))
}

struct FindingReader<'a> {
    targets: &'a [Target],
    set: &'a PolicySet,
    addons: &'a [schema::Addon],
    /// Rules are large, so findings share them. The key is the rule's id, and whether the finding
    /// was routine.
    rules: HashMap<(String, bool), Arc<Rule>>,
}

impl FindingReader<'_> {
    fn rule(&mut self, id: &str, is_routine: bool) -> Result<Arc<Rule>> {
        let (_, name) = id.split_once('/').context("a finding has no `rule`")?;
        let rule = self.rules.entry((id.into(), is_routine)).or_insert_with(|| {
            let unknown = || Rule { id: id.into(), name: name.into(), ..Rule::default() };
            let known = self.set.rules().find(|rule| rule.id == id).cloned();
            let impact = if is_routine { Impact::Routine } else { Impact::Usual };
            Rule { impact, ..known.unwrap_or_else(unknown) }.into()
        });
        Ok(rule.clone())
    }

    fn finding(&mut self, mut saved: schema::Finding) -> Result<Finding> {
        let largest = saved.folded.values().fold(saved.count, |a, b| a.max(*b));
        ensure!(u32::try_from(largest).is_ok(), "the count {largest} is out of range");
        let rule = self.rule(&saved.rule, saved.routine)?;
        self.fill_in_older_keys(&mut saved, &rule);
        let result = |target: &Target| {
            let label = target.to_string();
            let level = saved.levels.get(&label).copied().unwrap_or_default();
            let breaks = saved.before.as_ref().map_or(level == Level::Error, |due| *due == label);
            let consequence = saved.consequences.get(&label).cloned().unwrap_or_default();
            TargetResult {
                target: target.clone(),
                level,
                consequence,
                breaks,
                may_break: breaks && saved.risk,
                is_preexisting: saved.preexisting && level != Level::Ok,
                fixed_in_patch: None,
            }
        };
        let results = Vec::from_iter(self.targets.iter().map(result));
        let found = |result: &TargetResult| {
            saved.message.strip_suffix(&format!("; {}", result.consequence))
        };
        let message = results.iter().find_map(found).unwrap_or(&saved.message).to_owned();
        let (count, folded) = (saved.count, saved.folded);
        let location = match (saved.source, saved.caller, saved.owner) {
            (Some(source), Some(caller), _) => Location::Call {
                source,
                user: String::new(),
                caller,
                count,
                last_seen: saved.last_seen,
            },
            (Some(source), _, None) => {
                Location::File { source, snippet: None, is_editable: saved.fixable }
            }
            (release, _, owner) => {
                let is_own = count > folded.values().sum();
                Location::Live {
                    owner: owner.map(Owner::from_saved),
                    link: None,
                    release,
                    is_own,
                    folded,
                }
            }
        };
        let milestones = saved.timeline.into_iter().map(Into::into).collect();
        let schema::Object { api_version, kind, namespace, name } = saved.object;
        Ok(Finding {
            fact: Fact {
                rule,
                pointer: String::new(),
                excerpt: None,
                addon_version: None,
                message,
                remedy: saved.remedy,
                confidence: saved.confidence,
                fixes: Vec::new(),
                other_timelines: Vec::new(),
                task: TaskHints::default(),
                own_timeline: Some(Timeline {
                    product: saved.product,
                    milestones,
                    ..Timeline::default()
                }),
            },
            object: Identity { api_version, kind, namespace, name },
            has_inferred_namespace: false,
            path: saved.path,
            cause: Cause::saved(saved.written_as),
            results,
            edits: Vec::new(),
            repeats: count.saturating_sub(location.count()),
            location,
            addon: saved
                .addon
                .map(|rule| Addon { title: rule.clone(), rule, ..Addon::default() }.into()),
            pool: saved.pool,
            saved_fingerprint: Some(saved.fingerprint),
            extra_advice: String::new(),
            team: saved.team,
            needed_before: None,
            absent_at: Vec::new(),
            silence: None,
            lineage: Lineage {
                overlays: saved.overlays,
                other_fingerprints: saved.other_fingerprints,
                ..Lineage::default()
            },
        })
    }

    /// Older reports have neither `addon` nor `writtenAs`.
    fn fill_in_older_keys(&self, saved: &mut schema::Finding, rule: &Rule) {
        let is_listed = self.addons.iter().any(|addon| addon.name == rule.name);
        if rule.policy() == "addons" && is_listed {
            saved.addon.get_or_insert_with(|| rule.name.clone());
        }
        if rule.id == "api-versions/object-version" && saved.written_as.is_none() {
            let named = saved.message.split([' ', ',', ';']).find(|word| word.contains("/v"));
            let is_own_version = saved.path == "/apiVersion" || named.is_none();
            saved.written_as = if is_own_version {
                Some(saved.object.api_version.clone())
            } else {
                named.map(Into::into)
            };
        }
    }
}
