//! The findings, problems and counts of a run. The counts are only ever added to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::notices::SimilarNotices;
use super::observed::Observed;
use super::teams::Teams;
use super::trace::Trace;
use super::verdict::Verdict;
use super::{Finding, source_line};
use crate::source::{Gap, Problem, Source};
use crate::text::without_credentials;

#[derive(Default)]
pub struct Tally {
    pub findings: Vec<Finding>,
    pub problems: Vec<Problem>,
    /// The things that were skipped for a known reason. Unlike problems, they are not errors in the
    /// input.
    pub unjudged: BTreeMap<Gap, Unjudged>,
    /// Other messages for the user.
    pub notices: Vec<String>,
    /// Notices that can repeat for many places. They are merged and added to `notices` before the
    /// report is shown.
    pub similar_notices: SimilarNotices,
    pub observed: Observed,
    pub teams: Teams,
    /// With `--why`, how far the rule got with each object.
    pub traces: Vec<Trace>,
    pub objects: usize,
    /// Whether any object has a pod or a pod template, and so names images.
    pub has_pods: bool,
    /// Files and documents that are not Kubernetes objects.
    pub skipped: usize,
    /// Findings that an annotation silenced.
    pub ignored: usize,
    /// The number of findings that each exception silenced, keyed by the exception's index.
    pub excepted: BTreeMap<usize, usize>,
    /// Things that were not judged, and that an exception accepts.
    pub accepted: usize,
    /// Findings that the baseline accepts.
    pub baselined: usize,
    /// The real paths of the files that were selected.
    pub files: Vec<PathBuf>,
}

/// The places that were not judged for one reason.
#[derive(Default)]
pub struct Unjudged {
    pub sources: BTreeSet<Source>,
    /// The number of other places, which are not in a file.
    pub elsewhere: usize,
}

impl Unjudged {
    pub fn count(&self) -> usize {
        self.sources.len() + self.elsewhere
    }
}

impl Tally {
    pub fn problem(&mut self, source: Option<Source>, message: &str) {
        self.problems.push(Problem { source, message: without_credentials(message).into() });
    }

    pub fn gap(&mut self, gap: Gap, source: Option<Source>) {
        let unjudged = self.unjudged.entry(gap).or_default();
        unjudged.elsewhere += usize::from(source.is_none());
        unjudged.sources.extend(source.map(|source| {
            // A line is one place, however many overlays reach it.
            let mut place = source.in_repository();
            if source_line::kustomization_of(&place).is_some() {
                place.origin = None;
            }
            place
        }));
    }

    pub fn except(&mut self, exception: usize, findings: usize) {
        *self.excepted.entry(exception).or_default() += findings;
    }

    /// Returns the number of findings, counting those that overlays produce from one source line
    /// only once.
    pub fn count_source_lines(&self) -> usize {
        source_line::group(&self.findings).len()
    }

    pub fn count_preexisting(&self) -> usize {
        self.findings.iter().filter(|finding| finding.is_preexisting()).count()
    }

    /// The verdict that the findings alone give the target at this position.
    pub(super) fn verdict_of_findings(&self, target: usize) -> Verdict {
        let verdicts = self.findings.iter().map(|finding| Verdict::of(&finding.results[target]));
        verdicts.max().unwrap_or_default()
    }

    pub fn merge(&mut self, mut other: Self) {
        self.findings.append(&mut other.findings);
        self.problems.append(&mut other.problems);
        self.notices.append(&mut other.notices);
        self.similar_notices.merge(other.similar_notices);
        self.files.append(&mut other.files);
        for (gap, more) in other.unjudged {
            let unjudged = self.unjudged.entry(gap).or_default();
            unjudged.sources.extend(more.sources);
            unjudged.elsewhere += more.elsewhere;
        }
        self.observed.merge(other.observed);
        self.traces.append(&mut other.traces);
        self.teams.merge(other.teams);
        self.objects += other.objects;
        self.has_pods |= other.has_pods;
        self.skipped += other.skipped;
        self.ignored += other.ignored;
        self.baselined += other.baselined;
        self.accepted += other.accepted;
        other.excepted.into_iter().for_each(|(exception, count)| self.except(exception, count));
    }
}
