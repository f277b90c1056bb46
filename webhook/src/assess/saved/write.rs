//! Converts a report to its JSON document.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::schema::{self, Document, Milestone};
use crate::assess::{Finding, Installed, Report, Verdict, plan};
use crate::judge::Level;
use crate::source::Location;

pub fn document(report: &Report) -> impl Serialize {
    let tally = &report.tally;
    let unjudged = report.unjudged().map(|(gap, unjudged)| schema::Unjudged {
        id: gap.id.to_string(),
        reason: gap.reason.to_string(),
        remedy: gap.remedy.to_string(),
        count: unjudged.count(),
        sources: unjudged.sources.clone(),
    });
    let (since, tasks) = (report.since.as_ref(), report.tasks());
    Document {
        schema_version: schema::VERSION,
        targets: report.targets.iter().map(ToString::to_string).collect(),
        upgrade: report.upgrade.clone(),
        complete: report.is_complete(),
        addons: report.addons.iter().map(|installed| addon(installed, report)).collect(),
        unknown_addons: report.unknown_addons.clone(),
        minimum_patch: (report.patches.iter())
            .map(|advice| (advice.target.clone(), advice.minimum.clone()))
            .collect(),
        patches: report.patches.clone(),
        findings: Findings(&tally.findings),
        problems: tally.problems.clone(),
        notices: tally.notices.clone(),
        unjudged: unjudged.collect(),
        verdicts: verdicts(report),
        newest_safe: report.newest_ready().map(ToString::to_string),
        cluster: report.cluster.clone(),
        plan: report.cluster.is_some().then(|| plan::steps(report, &tasks)),
        tasks,
        teams: tally.teams.names.clone(),
        team: report.team.clone(),
        since: since.map(|since| schema::Since {
            new: &since.new,
            done: Findings(&since.done),
            unseen: since.unseen,
        }),
        why: report.why.as_ref().map(|_| &tally.traces[..]),
        summary: schema::Summary {
            objects: tally.objects,
            errors: report.count(Level::Error),
            warnings: report.count(Level::Warning),
            notes: report.count(Level::Note),
            preexisting: tally.count_preexisting(),
            skipped: tally.skipped,
            ignored: tally.ignored,
            excepted: tally.excepted.values().sum(),
            baselined: tally.baselined,
            accepted: tally.accepted,
        },
    }
}

pub fn verdicts(report: &Report) -> BTreeMap<String, Verdict> {
    report.verdicts().map(|(target, verdict)| (target.to_string(), verdict)).collect()
}

fn addon(installed: &Installed, report: &Report) -> schema::Addon {
    let needs =
        report.targets.iter().zip(&installed.needs).filter(|(target, _)| target.product.is_none());
    let without_data = (report.targets.iter().zip(&installed.has_no_data))
        .filter(|(target, has_no_data)| target.product.is_none() && **has_no_data);
    schema::Addon {
        no_data: without_data.map(|(target, _)| target.to_string()).collect(),
        name: installed.name.clone(),
        version: installed.version.clone(),
        range: installed.range.clone(),
        needs: needs.map(|(target, version)| (target.to_string(), version.clone())).collect(),
    }
}

/// Serializes the findings one by one, so that a large report is never copied whole in memory.
struct Findings<'r>(&'r [Finding]);

impl Serialize for Findings<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.iter().map(finding))
    }
}

fn finding(finding: &Finding) -> schema::Finding {
    let results = || finding.results.iter().map(|result| (result.target.to_string(), result));
    let (location, due) = (&finding.location, finding.due());
    let (caller, last_seen) = match location {
        Location::Call { caller, last_seen, .. } => (Some(caller.clone()), last_seen.clone()),
        _ => (None, None),
    };
    let (fingerprint, lineage) = (finding.fingerprint(), &finding.lineage);
    let others = lineage.other_fingerprints.iter().chain(&lineage.as_written);
    schema::Finding {
        policy: finding.fact.rule.policy().into(),
        rule: finding.rule_id().into(),
        confidence: finding.fact.confidence,
        object: (&finding.object).into(),
        source: location.source().cloned(),
        overlays: finding.overlays().clone(),
        path: finding.path.clone(),
        message: finding.message(),
        remedy: finding.remedy(),
        levels: results().map(|(target, result)| (target, result.level)).collect(),
        consequences: results()
            .filter(|(_, result)| !result.consequence.is_empty())
            .map(|(target, result)| (target, result.consequence.clone()))
            .collect(),
        before: Some(due.target.to_string()),
        risk: due.level == Level::Warning && due.may_break && !finding.is_preexisting(),
        preexisting: finding.is_preexisting(),
        routine: finding.is_routine(),
        addon: finding.addon.as_ref().map(|addon| addon.rule.clone()),
        written_as: finding.cause.api_version().map(Into::into),
        pool: finding.pool.clone(),
        caller,
        last_seen,
        product: finding.fact.timeline().product.clone(),
        owner: location.owner(),
        team: finding.team.clone(),
        count: finding.count(),
        folded: location.folded().cloned().unwrap_or_default(),
        fixable: finding.is_fixable(),
        other_fingerprints: others.filter(|other| **other != fingerprint).cloned().collect(),
        fingerprint,
        timeline: Milestone::all(finding.fact.timeline()),
    }
}
