//! The outcome of a run, as data.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use jiff::ToSpan;

use super::{
    Assessor, Assumed, Cluster, Finding, Installed, PatchAdvice, Sameness, Tally, Task, Unjudged,
    Verdict, addons, patches, source_line,
};
use crate::contract::{Impact, today};
use crate::judge::{FailOn, Level, Target};
use crate::source::Gap;

/// The outcome of a run.
pub struct Report {
    /// The audited cluster, or `None` for a check of files. A report with a cluster is shown as an
    /// upgrade plan.
    pub cluster: Option<Cluster>,
    pub targets: Vec<Target>,
    pub upgrade: Assumed,
    pub fail_on: FailOn,
    /// The verdict given to `--require-verdict`. The run fails if any target has a worse verdict.
    pub required: Option<Verdict>,
    /// Whether anything that was not judged fails the run, as unreadable input does.
    pub requires_all: bool,
    /// Whether only the findings that an earlier report lacks can fail the run.
    pub fails_only_on_new: bool,
    pub addons: Vec<Installed>,
    /// The names of the operators and controllers that were seen, and that no rule knows.
    pub unknown_addons: Vec<String>,
    pub patches: Vec<PatchAdvice>,
    pub tally: Tally,
    /// The verdict that the findings give each target. It includes findings that a baseline
    /// accepts, because those still break.
    found: Vec<Verdict>,
    /// Whether `found` also accounts for what was not judged.
    is_settled: bool,
    pub since: Option<Since>,
    /// With `--why`, the id of the rule to explain. `tally.traces` says why it did or did not
    /// report each object.
    pub why: Option<String>,
    /// With `--team`, the team whose findings and tasks are the only ones left.
    pub team: Option<String>,
    /// The tasks, if they can no longer be worked out from the findings: in a saved report, or in
    /// one team's part of a report.
    pub(super) fixed_tasks: Option<Vec<Task>>,
}

/// Reports give a notice once the policies' knowledge is this many months old. Kubernetes has a
/// release every four months.
const FRESH: i8 = 6;

/// What has changed since an earlier report.
pub struct Since {
    /// The indexes of the findings that the earlier report lacks.
    pub new: BTreeSet<usize>,
    /// The earlier report's findings that are gone.
    pub done: Vec<Finding>,
    /// How many other findings of the earlier report are missing only because this run could not
    /// check their file or object.
    pub unseen: usize,
}

impl Report {
    pub fn new(assessor: &Assessor, fail_on: FailOn, mut tally: Tally) -> Self {
        let patches = patches::advise(assessor, &tally.findings);
        let (addons, unknown_addons) = (addons::table(&mut tally), addons::unknown(&tally));
        tally.findings.retain(|finding| finding.level() > Level::Ok);
        for finding in tally.findings.iter_mut().filter(|finding| finding.team.is_none()) {
            finding.team = tally.teams.of_namespace(&finding.object.namespace).cloned();
        }
        super::unread_images::note(assessor, &mut tally);
        tally.findings.sort_by(|a, b| a.order().cmp(&b.order()));
        tally.problems.sort_by(|a, b| (&a.source, &a.message).cmp(&(&b.source, &b.message)));
        tally.notices.sort();
        tally.notices.dedup();
        for (position, exception) in assessor.exceptions.iter().enumerate() {
            let silenced = tally.excepted.get(&position).copied().unwrap_or_default();
            if silenced > 0 || !exception.is_in_force() {
                tally.notices.push(exception.describe(silenced));
            }
        }
        tally.notices.extend_from_slice(&assessor.set.notices);
        if let Some(day) =
            assessor.set.as_of().filter(|day| day.saturating_add(FRESH.months()) < today())
        {
            tally.notices.push(format!(
                "the policies' data is from {day}, over {FRESH} months ago; update Foghorn or its policies"
            ));
        }
        if let Some(knows) = assessor.set.knows() {
            let beyond =
                assessor.judge.targets.iter().filter(|target| target.is_beyond(Some(knows)));
            tally.notices.extend(beyond.map(|target| {
                format!("{target} is newer than {knows}, the newest release that the policies know: it is judged on plans, which may change")
            }));
        }
        let targets = assessor.judge.targets.clone();
        for target in targets.iter().filter(|target| target.is_beyond(assessor.set.knows())) {
            tally.gap(Gap::ONLY_PLANS.at(target.release), None);
        }
        let found = (0..targets.len()).map(|at| tally.verdict_of_findings(at)).collect();
        let upgrade = Assumed::of(assessor.judge, &tally.observed);
        Self {
            why: assessor.why.map(|rule| rule.id.clone()),
            addons,
            unknown_addons,
            patches,
            upgrade,
            is_settled: false,
            ..Self::settled(targets, found, fail_on, tally)
        }
    }

    /// Builds a report from verdicts that are already decided, such as those in a saved report.
    pub(super) fn settled(
        targets: Vec<Target>,
        found: Vec<Verdict>,
        fail_on: FailOn,
        tally: Tally,
    ) -> Self {
        let (cluster, addons, since) = (None, Vec::new(), None);
        Self {
            cluster,
            targets,
            fail_on,
            upgrade: Assumed::default(),
            required: None,
            requires_all: false,
            fails_only_on_new: false,
            addons,
            unknown_addons: Vec::new(),
            patches: Vec::new(),
            tally,
            found,
            is_settled: true,
            since,
            why: None,
            team: None,
            fixed_tasks: None,
        }
    }

    /// Merges repeated findings: one remains for each source line, each add-on installation, and
    /// each note about many objects. Call this after the baseline has been applied, because a
    /// baseline lists them all. Similar notices are merged too, unless `is_verbose`.
    pub fn fold(&mut self, is_verbose: bool) {
        self.tally.notices.extend(take(&mut self.tally.similar_notices).into_lines(is_verbose));
        let (findings, traces) = (&mut self.tally.findings, &mut self.tally.traces);
        let fired =
            findings.iter().filter(|finding| Some(finding.rule_id()) == self.why.as_deref());
        traces.extend(fired.map(Finding::trace_fired));
        traces.sort();
        traces.dedup();
        *findings = source_line::split(take(findings)).filter_map(source_line::merged).collect();
        findings.sort_by(|a, b| a.order().cmp(&b.order()));
        let is_remark = |finding: &mut Finding| {
            finding.fact.rule.impact == Impact::Note && finding.level() == Level::Note
        };
        let mut remarks = BTreeMap::<_, Finding>::new();
        for finding in findings.extract_if(.., is_remark) {
            let (key, count) =
                ((finding.key(Sameness::Remark), finding.team.clone()), finding.count());
            remarks.entry(key).and_modify(|first| first.repeats += count).or_insert(finding);
        }
        findings.extend(remarks.into_values());
        addons::fold(findings);
        findings.sort_by(|a, b| a.order().cmp(&b.order()));
    }

    /// Compares the cluster's nodes and workloads with those in an earlier report of it. If something
    /// has become unavailable, every target is at least at risk.
    pub fn compare_health(&mut self, earlier: &Self) {
        let Some(now) = self.cluster.as_mut().and_then(|cluster| cluster.health.as_mut()) else {
            return;
        };
        let Some(before) = earlier.cluster.as_ref().and_then(|cluster| cluster.health.as_ref())
        else {
            return self.tally.notices.push(
                "nodes and workloads are not compared, because the earlier report is from an older Foghorn that did not record them".into(),
            );
        };
        now.compare_with(before);
        if !now.newly_unavailable.is_empty() {
            self.found.iter_mut().for_each(|verdict| *verdict = Verdict::AtRisk.max(*verdict));
        }
    }

    /// With `--since`, whether the earlier report lacks the finding at this position.
    pub fn is_new(&self, position: usize) -> bool {
        self.since.as_ref().is_some_and(|since| since.new.contains(&position))
    }

    /// Each target with its verdict.
    pub fn verdicts(&self) -> impl DoubleEndedIterator<Item = (&Target, Verdict)> {
        self.targets.iter().zip(&self.found).map(|(target, &found)| {
            let is_known = self.is_complete()
                && (self.is_settled || !self.tally.unjudged.keys().any(|gap| gap.affects(target)));
            (target, if is_known { found } else { found.max(Verdict::Unknown) })
        })
    }

    /// Returns each reason why input was not judged, with the places that it applies to. Reasons
    /// that affect none of the targets are left out.
    pub fn unjudged(&self) -> impl Iterator<Item = (&Gap, &Unjudged)> {
        self.tally
            .unjudged
            .iter()
            .filter(|(gap, _)| self.targets.iter().any(|target| gap.affects(target)))
    }

    pub fn is_complete(&self) -> bool {
        self.tally.problems.is_empty()
    }

    /// How many findings have this as their worst level.
    pub fn count(&self, level: Level) -> usize {
        self.tally.findings.iter().filter(|finding| finding.level() == level).count()
    }

    pub fn misses_required_verdict(&self) -> bool {
        self.required.is_some_and(|required| self.verdicts().any(|(_, verdict)| verdict > required))
    }

    /// Returns the exit status: 0 if clean, 1 if there are findings, and 2 if the run was
    /// incomplete.
    pub fn exit_code(&self) -> u8 {
        // If nothing could be compared, every finding counts as new.
        let counts = |at: usize| !self.fails_only_on_new || self.since.is_none() || self.is_new(at);
        let mut findings = self.tally.findings.iter().enumerate();
        let fails =
            findings.any(|(at, finding)| counts(at) && self.fail_on.is_reached_by(finding.level()));
        let lacks = self.requires_all && self.unjudged().next().is_some();
        if self.is_complete() && !lacks {
            u8::from(fails || self.misses_required_verdict())
        } else {
            2
        }
    }

    /// The newest Kubernetes target that is ready.
    pub fn newest_ready(&self) -> Option<&Target> {
        let is_ready = |(target, verdict): &(&Target, _)| {
            target.product.is_none() && *verdict == Verdict::Ready
        };
        self.verdicts().rfind(is_ready).map(|(target, _)| target)
    }
}
