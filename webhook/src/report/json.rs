//! The JSON report. Keys may be added; none is removed or changes its meaning.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::{Finding, Report};
use crate::engine::contract::{Confidence, Identity, Stage, Timeline};
use crate::judge::Level;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Document<'r> {
        schema_version: u32,
        targets: &'r [String],
        complete: bool,
        findings: Findings<'r>,
        problems: &'r [super::Problem],
        notices: &'r [String],
        newest_safe: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        cluster: Option<&'r super::Cluster>,
        #[serde(skip_serializing_if = "Option::is_none")]
        plan: Option<Vec<super::plan::Step>>,
        summary: Value,
    }

    let tally = &report.tally;
    let targets: Vec<_> = report.targets.iter().map(ToString::to_string).collect();
    let document = Document {
        schema_version: 1,
        targets: &targets,
        complete: report.is_complete(),
        findings: Findings(&tally.findings, &targets),
        problems: &tally.problems,
        notices: &tally.notices,
        newest_safe: super::summary::newest_safe(report).map(ToString::to_string),
        cluster: report.cluster.as_ref(),
        plan: report.cluster.is_some().then(|| super::plan::steps(report)),
        summary: json!({
            "objects": tally.objects,
            "errors": report.count(Level::Error),
            "warnings": report.count(Level::Warning),
            "notes": report.count(Level::Note),
            "skipped": tally.skipped,
            "ignored": tally.ignored,
            "baselined": tally.baselined,
        }),
    };
    serde_json::to_writer_pretty(&mut *out, &document)?;
    writeln!(out)
}

/// Written one at a time, as there may be very many.
struct Findings<'r>(&'r [Finding], &'r [String]);

impl Serialize for Findings<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.iter().map(|each| finding(each, self.1)))
    }
}

/// The mapping without its null values.
pub fn pruned(mut value: Value) -> Value {
    value.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    value
}

fn given(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

pub fn identity(object: &Identity) -> Value {
    pruned(
        json!({"apiVersion": object.api_version, "kind": object.kind, "namespace": given(&object.namespace), "name": given(&object.name)}),
    )
}

fn finding(finding: &Finding, targets: &[String]) -> Value {
    let levels = targets.iter().cloned().zip(finding.levels.iter().map(|level| json!(level)));
    let consequences =
        targets.iter().cloned().zip(finding.consequences.iter().map(|text| json!(given(text))));
    pruned(json!({
        "policy": finding.policy.name(),
        "rule": finding.rule_id(),
        "confidence": if finding.confidence == Confidence::Certain { "certain" } else { "likely" },
        "object": identity(&finding.object),
        "source": finding.source,
        "path": finding.path,
        "message": finding.message(),
        "remedy": finding.remedy,
        "levels": levels.collect::<Map<_, _>>(),
        "consequences": pruned(consequences.collect()),
        "product": finding.timeline.product,
        "owner": finding.owner,
        "count": finding.count,
        "folded": Some(&finding.folded).filter(|folded| !folded.is_empty()),
        "fixable": finding.fixable,
        "fingerprint": finding.fingerprint,
        "timeline": milestones(&finding.timeline),
    }))
}

pub fn stage_name(stage: Stage) -> &'static str {
    ["available", "deprecated", "removed", "changed"][stage as usize]
}

pub fn milestones(timeline: &Timeline) -> Value {
    let steps = timeline.milestones.iter().map(|step| {
        let gate = step.gate.as_ref().map(|gate| json!({"name": gate.name, "default": gate.default_on, "locked": gate.locked}));
        pruned(json!({"release": step.release.to_string(), "stage": stage_name(step.stage), "planned": step.planned, "gate": gate}))
    });
    steps.collect()
}
