//! Works out what has changed since an earlier report. Findings are matched by *marks*: strings
//! such as fingerprints that identify a finding in another report.

use std::collections::{HashMap, HashSet};

use super::blind_spots::BlindSpots;
use super::report::Since;
use super::{Finding, Report, source_line};
use crate::judge::Level;
use crate::source::Source;

/// An earlier report, to be compared with one that is being finished.
pub struct Earlier {
    /// The worst level of the earlier findings, keyed by each string that identifies one of them,
    /// such as its fingerprint.
    known: HashMap<String, Level>,
    done: Vec<Finding>,
    unseen: usize,
}

/// The values by which a finding is recognised in another report, wherever it is.
fn marks_anywhere(finding: &Finding) -> Vec<String> {
    let others = finding.lineage.other_fingerprints.iter().cloned();
    let mut marks = Vec::from_iter(finding.fingerprints().chain(others));
    // While an add-on is rolled out, its finding moves between versions and objects. It is neither
    // done nor new until no installation in that namespace has a finding left.
    if finding.is_addon() && finding.location.source().is_none_or(|source| source.line.is_none()) {
        marks.push(format!("{} in {}", finding.rule_id(), finding.object.namespace));
    }
    marks
}

/// Returns the strings that identify a finding within its file. They include its fingerprint before
/// any overlay was applied. That counts only within the file, because overlays can turn identical
/// objects in two files into different objects.
fn marks_in_file(finding: &Finding) -> Vec<String> {
    let Some(Source { file, .. }) = finding.location.source() else { return Vec::new() };
    let marks = marks_anywhere(finding).into_iter().chain(finding.lineage.as_written.clone());
    marks.map(|mark| format!("{mark} {file}")).collect()
}

fn marks(finding: &Finding) -> Vec<String> {
    [marks_anywhere(finding), marks_in_file(finding)].concat()
}

/// Returns the strings that identify an earlier report's findings, each with its worst level. A
/// finding that is still in its file has not moved, so the same finding in another file is a new
/// copy.
fn known_marks(earlier: &Report, present: &HashSet<String>) -> HashMap<String, Level> {
    let mut known = HashMap::<_, Level>::new();
    for finding in &earlier.tally.findings {
        let in_file = marks_in_file(finding);
        let has_stayed =
            earlier.cluster.is_none() && in_file.iter().any(|mark| present.contains(mark));
        for mark in if has_stayed { in_file } else { marks(finding) } {
            let level = known.entry(mark).or_default();
            *level = finding.level().max(*level);
        }
    }
    known
}

fn all_marks(report: &Report) -> HashSet<String> {
    report.tally.findings.iter().flat_map(marks).collect()
}

fn is_among(finding: &Finding, known: &HashSet<String>) -> bool {
    marks(finding).iter().any(|mark| known.contains(mark))
}

impl Earlier {
    /// `now` must still have the findings that a baseline accepts. Otherwise they would count as
    /// done.
    pub fn new(earlier: Report, now: &Report) -> Self {
        let present = all_marks(now);
        let known = known_marks(&earlier, &present);
        let (spots_then, spots_now) = (BlindSpots::of(&earlier.tally), BlindSpots::of(&now.tally));
        // An older report has a finding for each overlay of a line.
        let gone = source_line::split(earlier.tally.findings)
            .filter(|line| !line.iter().any(|finding| is_among(finding, &present)))
            .filter_map(source_line::merged);
        let (unseen, done): (Vec<_>, _) = gone.partition(|finding| {
            spots_now.could_hide(finding.rule_id(), &spots_then.whereabouts(finding))
        });
        Self { known, done, unseen: unseen.len() }
    }

    /// A finding is new if the earlier report lacks it, or has it only at a lower level.
    pub fn compare(self, finished: &Report) -> Since {
        let is_new = |finding: &Finding| {
            marks(finding).iter().filter_map(|mark| self.known.get(mark)).max()
                < Some(&finding.level())
        };
        let findings = finished.tally.findings.iter().enumerate();
        let new = findings.filter(|(_, finding)| is_new(finding)).map(|(at, _)| at);
        Since { new: new.collect(), done: self.done, unseen: self.unseen }
    }
}
