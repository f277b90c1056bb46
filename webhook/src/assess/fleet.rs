//! The reports of several clusters, side by side.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::plan::title_for_any;
use super::{Rank, Report, Tally, Task, Verdict};
use crate::judge::{FailOn, Level};
use crate::source::Gap;
use crate::text::sha256;

/// One cluster of a fleet.
pub struct Member {
    pub name: String,
    /// The cluster's report, or the reason why there is none.
    pub report: Result<Report, String>,
}

impl Member {
    /// The worst verdict among the cluster's targets.
    pub fn verdict(&self) -> Verdict {
        let verdicts = self.report.iter().flat_map(Report::verdicts);
        verdicts.map(|(_, verdict)| verdict).max().unwrap_or(Verdict::Unknown)
    }

    /// The number of the cluster's tasks that are errors.
    pub fn blockers(&self) -> usize {
        self.report.as_ref().map_or(0, |report| {
            let is_blocker = |task: &&Task| {
                !task.follow_up && report.tally.findings[task.findings[0]].level() == Level::Error
            };
            report.tasks().iter().filter(is_blocker).count()
        })
    }
}

pub struct Fleet(pub Vec<Member>);

/// A task that blocks or endangers the upgrade of some clusters.
pub struct SharedTask<'f> {
    /// The task in the first of those clusters.
    pub task: Task,
    pub clusters: BTreeSet<&'f str>,
}

impl Fleet {
    /// Returns the blockers and then the risks. Within each, tasks that affect the most clusters
    /// come first.
    pub fn tasks(&self) -> Vec<SharedTask<'_>> {
        let mut shared = BTreeMap::new();
        for Member { name, report } in &self.0 {
            let Ok(report) = report else { continue };
            for task in report.tasks().iter().filter(|task| task.rank <= Rank::Risk) {
                let first = &report.tally.findings[task.findings[0]];
                // Ignore the message for add-ons and nodes, because it names a version and the same
                // work fixes any version.
                let is_versioned = first.pool.is_some() || first.is_addon();
                let cause = (!is_versioned).then_some(&first.fact.message);
                let key = (Reverse(task.level), first.rule_id(), cause, task.remedy.clone());
                let new = || SharedTask { task: task.clone(), clusters: BTreeSet::new() };
                let shared = shared.entry(key).or_insert_with(new);
                if shared.task.title != task.title {
                    shared.task.title = title_for_any(&shared.task);
                }
                shared.clusters.insert(name.as_str());
            }
        }
        let mut tasks = Vec::from_iter(shared.into_values());
        tasks.sort_by_key(|shared| Reverse((shared.task.level, shared.clusters.len())));
        tasks
    }

    /// The highest exit status among the clusters. A cluster without a report counts as incomplete.
    pub fn exit_code(&self) -> u8 {
        let codes = self.0.iter().map(|member| member.report.as_ref().map_or(2, Report::exit_code));
        codes.max().unwrap_or(2)
    }

    /// Merges the reports into one, in which each finding and problem names its cluster. This is
    /// for formats that are only lists.
    pub fn merged(self) -> Report {
        let (mut merged, mut verdicts) = (Tally::default(), BTreeMap::new());
        let (mut fail_on, mut requires_all) = (FailOn::default(), false);
        for Member { name, report } in self.0 {
            let named = |text: &str| format!("in {name}, {text}");
            let Ok(report) = report.inspect_err(|error| merged.problem(None, &named(error))) else {
                continue;
            };
            for (target, verdict) in report.verdicts() {
                let entry = verdicts.entry((target.product.clone(), target.release));
                let (_, worst) = entry.or_insert((target.clone(), verdict));
                *worst = verdict.max(*worst);
            }
            (fail_on, requires_all) = (report.fail_on, report.requires_all);
            let (mut tally, targets) = (report.tally, report.targets);
            tally.unjudged.retain(|gap, _| targets.iter().any(|target| gap.affects(target)));
            for finding in &mut tally.findings {
                let digest = sha256(named(&finding.fingerprint()).as_bytes());
                finding.saved_fingerprint = Some(digest[..32].into());
                finding.fact.message = named(&finding.fact.message);
            }
            let problems = tally.problems.iter_mut().map(|problem| &mut problem.message);
            problems.chain(&mut tally.notices).for_each(|text| *text = named(text));
            let gaps = std::mem::take(&mut tally.unjudged).into_iter();
            let gaps = gaps
                .map(|(gap, places)| (Gap { reason: named(&gap.reason).into(), ..gap }, places));
            merged.merge(Tally { unjudged: gaps.collect(), ..tally });
        }
        let (targets, verdicts) = verdicts.into_values().unzip();
        let mut report = Report::settled(targets, verdicts, fail_on, merged);
        report.requires_all = requires_all;
        report
    }
}
