//! Groups similar findings of a check, so that one is shown in full and the others are listed under
//! it.

use crate::assess::{Finding, Report, Task};
use crate::text::{counted, listed};

/// Similar findings are grouped when there are at least this many.
const REPEATS: usize = 4;

/// Returns the index of each finding to show, with the similar findings that are grouped under it.
/// Preexisting findings come last.
pub fn folded<'r>(
    report: &'r Report,
    tasks: &[Task],
    is_verbose: bool,
) -> Vec<(usize, Vec<&'r Finding>)> {
    let findings = &report.tally.findings;
    let mut shown = Vec::new();
    for task in tasks.iter().filter(|task| !task.follow_up) {
        // New and old findings are grouped separately, so that a new one is never hidden under an
        // old one.
        let (new, old): (Vec<usize>, Vec<usize>) =
            task.findings.iter().partition(|&&at| report.is_new(at));
        for positions in [new, old] {
            // Findings from an audit log are not grouped, because each is about a different client.
            if is_verbose || positions.len() < REPEATS || !task.callers.is_empty() {
                shown.extend(positions.into_iter().map(|at| (at, Vec::new())));
            } else {
                shown
                    .push((positions[0], positions[1..].iter().map(|&at| &findings[at]).collect()));
            }
        }
    }
    shown.sort_by_key(|(at, _)| (findings[*at].is_preexisting(), *at));
    shown
}

/// Returns a phrase such as "reached through overlays/dev, overlays/prod", if the finding lists
/// overlays.
pub fn overlays(finding: &Finding) -> Option<String> {
    let overlays = finding.overlays();
    (!overlays.is_empty())
        .then(|| format!("reached through {}", listed(overlays.iter().cloned(), 5, ", ")))
}

/// Lists the locations of the findings that are grouped under another.
pub fn places(repeats: &[&Finding]) -> String {
    let place = |finding: &&Finding| match finding.location().source() {
        Some(source) => format!("{} ({})", source.in_repository(), finding.object()),
        None => finding.subject(),
    };
    format!(
        "{}: {}",
        counted(repeats.len(), "more place"),
        listed(repeats.iter().map(place), 10, ", ")
    )
}
