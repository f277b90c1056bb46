//! Builds the sentences that explain a verdict: what was assumed, why it was given, and what it
//! covers.

use super::progress;
use crate::assess::{Assumed, Evidence, Report, Topic, Verdict};
use crate::judge::{Basis, Level};
use crate::text::{counted, listed};

/// The maximum number of feature gates that the first lines of a report list. The JSON report has
/// all of them.
const GATES: usize = 5;

fn with_origin(evidence: &Evidence) -> String {
    let origin = match (evidence.by, &evidence.source) {
        (_, Some(source)) => source.to_string(),
        (Basis::Flag, _) if evidence.what == Topic::Platform => "--platform".into(),
        (Basis::Flag, _) => "--from".into(),
        (Basis::Config, _) => "the config file".into(),
        (Basis::Suffix, _) => "the version's suffix".into(),
        (Basis::Cluster, _) => "the cluster".into(),
        (Basis::Files, _) => "the files".into(),
    };
    format!("{} (from {origin})", evidence.value)
}

/// States the assumed platform, current release, patches and gates, with the source of each.
pub fn assumptions(upgrade: &Assumed) -> String {
    let about = |topic| {
        Vec::from_iter(
            upgrade.evidence.iter().filter(|evidence| evidence.what == topic).map(with_origin),
        )
    };
    let platform = about(Topic::Platform)
        .pop()
        .unwrap_or_else(|| "not known, so upstream's timelines apply".into());
    let from = about(Topic::From).pop().unwrap_or_else(|| "not known".into());
    let mut text = format!("Platform: {platform}. Current release: {from}.");
    if !upgrade.patches.is_empty() {
        text += &format!(
            " Judged at {}.",
            Vec::from_iter(upgrade.patches.values().cloned()).join(", ")
        );
    }
    let gates = about(Topic::Gate);
    if !gates.is_empty() {
        text += &format!(" Gates: {}.", listed(gates.into_iter(), GATES, ", "));
    }
    text
}

/// Returns the heading for findings that this upgrade does not cause.
pub fn preexisting_heading(report: &Report) -> String {
    let from = report.upgrade.from.as_deref().unwrap_or("the current release");
    format!("Already broken in {from}, so these do not affect the verdict")
}

/// Explains the worst verdict, where the counts of errors and warnings alone would not.
fn reason(report: &Report) -> Option<String> {
    let worst = report.verdicts().map(|(_, verdict)| verdict).max()?;
    let causes = report
        .tally
        .findings
        .iter()
        .filter(|finding| finding.results().iter().any(|result| Verdict::of(result) == worst));
    let causes = causes.count();
    Some(match worst {
        Verdict::AtRisk if !progress::outages(report).is_empty() => {
            "It is at-risk because something that was available in the earlier report is now unavailable.".into()
        }
        // The other teams' findings have been filtered out, so they cannot be counted.
        _ if report.team.is_some() => return None,
        Verdict::Blocked | Verdict::AtRisk if causes == 0 && report.tally.baselined > 0 => {
            format!(
                "It is {worst} because of findings in the baseline. They do not fail the run, but they will still break."
            )
        }
        Verdict::AtRisk if causes > 0 && report.cluster.is_some() => {
            "It is at-risk because the tasks marked as risks may stop something from working, or stall the upgrade.".into()
        }
        Verdict::AtRisk if causes > 0 => {
            format!(
                "It is at-risk because of {} about what may stop working or stall the upgrade.",
                counted(causes, "warning")
            )
        }
        Verdict::Unknown if report.is_complete() && report.unjudged().next().is_some() => {
            "It is unknown because some things were not judged.".into()
        }
        Verdict::Ready if report.count(Level::Warning) > 0 => {
            "The warnings are about things that still work, or that this upgrade does not change."
                .into()
        }
        _ => return None,
    })
}

/// Returns the lines that follow the verdict.
pub fn explanation(report: &Report) -> Vec<String> {
    let mut lines = Vec::from_iter(reason(report));
    if report.verdicts().any(|(_, verdict)| verdict == Verdict::Ready) {
        lines.push(match report.cluster {
            Some(_) => "Ready means that no rule found a break in what the cluster shows. It cannot cover clients outside the cluster, the code inside images, or faults that nobody has reported.",
            None => "Ready means that no rule found a break in these files. It cannot cover nodes and add-ons that they do not show, the code inside images, or faults that nobody has reported.",
        }.into());
    }
    if let Some(required) = report.required.filter(|_| report.misses_required_verdict()) {
        lines.push(format!("The run fails because the required verdict is {required}."));
    }
    lines
}
