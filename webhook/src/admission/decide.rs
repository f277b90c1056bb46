//! Decides how to answer an admission request.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::answer::{Answer, Item};
use super::denial::Counted;
use super::parse_permit::run_blocking_if;
use super::{Lanes, ParsePermit, Request};
use crate::assess::{Assessment, Assessor, Finding, Listed};
use crate::budget::Budget;
use crate::config::{OnPolicyError, Setup};
use crate::engine::{Failure, Work};
use crate::judge::{Judge, Level, Mode, TargetResult};
use crate::source::Location;
use crate::subject::Object;

/// With more findings than this, processing them would block an async thread for too long.
const MANY_FINDINGS: usize = 200;

/// The policies and configuration for one request. They do not change during the request, even if
/// the server reloads.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub setup: &'a Setup,
    pub judge: &'a Judge,
    pub baseline: &'a Listed,
    pub lanes: &'a Lanes,
    pub deadline: Instant,
    /// Returns the JSON of the Namespace with this name, if it is known.
    pub namespaces: &'a (dyn Fn(&str) -> Option<String> + Sync),
}

/// Checks a request and returns the answer. The `permit` is released as soon as the object has been
/// parsed and searched, so that a slow policy does not delay other reviews.
pub async fn decide(request: &Request<'_>, context: Context<'_>, permit: ParsePermit) -> Answer {
    if context.lets_pass(request) {
        return Answer::default();
    }
    let object = match &request.object {
        Ok(object) => object,
        Err(cause) => {
            return context
                .unanswered(request, vec![format!("the object cannot be read: {cause}")]);
        }
    };
    let lacks_namespace = AtomicBool::new(false);
    let variables = |name: &str| {
        let value = context.variable(name, request);
        lacks_namespace.fetch_or(value.is_none() && name == "namespaceObject", Relaxed);
        value
    };
    let assessor = Assessor { variables: &variables, ..context.assessor() };
    let is_large = permit.is_heavy();
    let Some((work, room)) = context.unfold(assessor, object, request, permit).await else {
        return context.overloaded(request);
    };
    if work.jobs.is_empty() && work.limits.is_empty() {
        return Answer::default();
    }
    let runs = work.jobs.len();
    let mut assessment = context.assess(assessor, object, work, room).await;
    let failures = std::mem::take(&mut assessment.failures);
    let mut answer = context.unanswered(request, failures.iter().map(Failure::to_string).collect());
    answer.runs = runs;
    answer.notices.extend(
        assessment
            .not_judged
            .iter()
            .map(|gap| format!("{} was not judged: {}", gap.rule, gap.reason)),
    );
    if lacks_namespace.load(Relaxed) {
        let namespace = request.namespace();
        answer.notices.push(format!("rules that read namespaceObject were not judged, as the namespace {namespace} is not known"));
    }
    answer.failed_policies = failures.into_iter().filter_map(|failure| failure.policy).collect();
    answer.ignored = assessment.ignored.iter().map(|finding| finding.rule_id().into()).collect();
    for same in assessment.excepted.chunk_by(|a, b| a.1 == b.1) {
        answer.excepted.push(context.assessor().exceptions[same[0].1].describe(same.len()));
    }

    let has_many = assessment.findings.len() > MANY_FINDINGS;
    let new = run_blocking_if(has_many, || Counted::of(assessment, context.baseline));
    let old = context.before(request, &new, is_large).await;
    answer.items = run_blocking_if(has_many, || context.weigh(new, old.as_ref()));
    answer.advice = context.advice(object, &answer.items);
    answer
}

impl Context<'_> {
    /// Returns whether a request is allowed without looking at its object.
    fn lets_pass(&self, request: &Request) -> bool {
        let exempt = &self.setup.config.file.exempt;
        request.passes_at_once()
            || exempt.namespaces.iter().any(|name| name == request.namespace())
            || exempt.users.iter().any(|name| name == request.user())
            || self.judge.targets.is_empty()
    }

    /// Returns the JSON of a CEL variable such as `oldObject`, in the form that a
    /// ValidatingAdmissionPolicy sees.
    fn variable(&self, name: &str, request: &Request) -> Option<String> {
        match name {
            "request" => Some(request.attributes()),
            "oldObject" if request.operation() == "UPDATE" => {
                serde_json::to_string(&request.old_object()?.json).ok()
            }
            "namespaceObject" if let Some(name) = request.containing_namespace() => {
                (self.namespaces)(name)
            }
            _ => Some("null".into()),
        }
    }

    fn assessor(&self) -> Assessor<'_> {
        Assessor {
            min_level: Level::Warning,
            honours_ignore: self.setup.config.file.allow_ignore_annotation,
            in_cluster: true,
            ..self.setup.assessor(self.judge)
        }
    }

    /// Works out which policies must run on an object. Returns None if the deadline passes while
    /// waiting for a permit.
    ///
    /// The first attempt has a small budget, in proportion to the request's size. An object that
    /// needs more is tried again off the async threads. That attempt needs a permit, which the
    /// caller must hold until the jobs are done.
    async fn unfold(
        &self,
        assessor: Assessor<'_>,
        object: &Object<'_>,
        request: &Request<'_>,
        permit: ParsePermit,
    ) -> Option<(Work, Option<ParsePermit>)> {
        let attempt = permit.run(|| {
            let budget = Budget::modest(request.size).until(self.deadline);
            Some(assessor.work(object, &budget)).filter(|_| budget.refusal().is_none())
        });
        drop(permit);
        if let Some(work) = attempt {
            return Some((work, None));
        }
        let room = ParsePermit::wait_to_expand(self.deadline).await?;
        let in_full =
            || assessor.work(object, &Budget::for_size(request.size).until(self.deadline));
        Some((room.run(in_full), Some(room)))
    }

    async fn assess(
        &self,
        assessor: Assessor<'_>,
        object: &Object<'_>,
        work: Work,
        room: Option<ParsePermit>,
    ) -> Assessment {
        let mut outcomes = self.lanes.run(work.jobs, self.deadline).await;
        outcomes.extend(work.limits.into_iter().map(Err));
        let facts: usize = outcomes.iter().flatten().map(|answer| answer.reported.len()).sum();
        run_blocking_if(room.is_some() || facts > MANY_FINDINGS, || {
            assessor.conclude(object, outcomes, &|_, _| Location::GIVEN)
        })
    }

    fn failure_denies(&self) -> bool {
        let enforces = self.judge.targets.iter().any(|target| target.mode == Mode::Enforce);
        self.setup.config.file.on_policy_error == OnPolicyError::Deny && enforces
    }

    /// Starts an answer that records the reasons, if any, why the object was not fully checked.
    fn unanswered(&self, request: &Request, failures: Vec<String>) -> Answer {
        Answer {
            failures_deny: !failures.is_empty() && self.failure_denies() && !request.is_spared(),
            failures,
            ..Answer::default()
        }
    }

    /// Returns the answer for a request that the server is too busy to read.
    pub fn overloaded(&self, request: &Request) -> Answer {
        if self.lets_pass(request) {
            return Answer::default();
        }
        // If there is a baseline, the unread object may be in it, so the request must not be
        // denied.
        let may_deny = !request.may_be_spared() && self.baseline.is_empty();
        Answer {
            failures_deny: self.failure_denies() && may_deny,
            failures: vec!["Foghorn is overloaded; try again".into()],
            ..Answer::default()
        }
    }

    /// Returns whether a result would deny the request if its target were enforced.
    fn is_serious(&self, result: &TargetResult) -> bool {
        self.setup.config.fail_on().is_reached_by(result.level)
    }

    fn is_enforced(&self, result: &TargetResult) -> bool {
        result.target.mode == Mode::Enforce && self.is_serious(result)
    }

    /// Returns the findings that the object had before this request. Returns None if nothing may be
    /// denied: either this kind of request is never denied, or the old object cannot be read, so no
    /// finding can be shown to be new.
    async fn before(
        &self,
        request: &Request<'_>,
        new: &Counted,
        is_large: bool,
    ) -> Option<Counted> {
        let serious = new.findings.iter().zip(&new.listed).filter(|(finding, listed)| {
            !**listed && finding.results().iter().any(|result| self.is_serious(result))
        });
        let policies: BTreeSet<_> =
            serious.map(|(finding, _)| finding.fact().rule.policy()).collect();
        if policies.is_empty() || request.is_spared() {
            return None;
        } else if request.operation() != "UPDATE" {
            return Some(Counted::default());
        }
        // For add-ons, notes are needed too, because they show that a supported version was
        // installed before.
        let min_level =
            if new.findings.iter().any(Finding::is_addon) { Level::Note } else { Level::Warning };
        // The old object is checked with the same CEL variables as the new one.
        let variables = |name: &str| self.variable(name, request);
        let assessor = Assessor {
            min_level,
            honours_ignore: false,
            exceptions: &[],
            variables: &variables,
            ..self.assessor()
        };
        let permit = ParsePermit::wait(is_large, self.deadline).await?;
        let old = permit.run(|| request.old_object())?;
        let (mut work, room) = self.unfold(assessor, &old, request, permit).await?;
        work.limits.is_empty().then_some(())?;
        work.jobs.retain(|job| policies.contains(job.policy.name()));
        let assessment = self.assess(assessor, &old, work, room).await;
        let has_many = assessment.findings.len() > MANY_FINDINGS;
        Some(run_blocking_if(has_many, || Counted::of(assessment, self.baseline)))
    }

    /// Pairs each finding with the target at which it has the strongest effect, and sorts them with
    /// the most serious first.
    fn weigh(&self, new: Counted, old: Option<&Counted>) -> Vec<Item> {
        let denying = |is_serious: &dyn Fn(&Finding) -> bool| {
            old.map(|old| new.denying(old, is_serious)).unwrap_or_default()
        };
        let denied =
            denying(&|finding| finding.results().iter().any(|result| self.is_enforced(result)));
        let by_target: Vec<_> = (0..self.judge.targets.len())
            .map(|target| denying(&|finding| self.is_serious(&finding.results()[target])))
            .collect();
        let item = |(position, (finding, is_listed)): (usize, (Finding, bool))| {
            let would_deny = (0..by_target.len()).filter(|&at| by_target[at].contains(&position));
            let force = |&at: &usize| {
                let result = &finding.results()[at];
                let is_shown = result.target.mode != Mode::Audit;
                (result.level >= Level::Warning, self.is_enforced(result), is_shown, result.level)
            };
            // `max_by_key` returns the last of equal items, so reverse the order to prefer the
            // earliest release.
            let at = (0..finding.results().len()).rev().max_by_key(force).unwrap_or_default();
            let (denies, would_deny) = (denied.contains(&position), would_deny.collect());
            Item { finding, at, denies, would_deny, is_listed }
        };
        let mut items: Vec<_> =
            new.findings.into_iter().zip(new.listed).enumerate().map(item).collect();
        items.sort_by_key(|item| std::cmp::Reverse((item.denies, item.result().level)));
        items
    }

    /// Returns notes that explain why an expired exception or an ignore annotation did not prevent
    /// a denial.
    fn advice(&self, object: &Object, items: &[Item]) -> Vec<String> {
        let rules =
            || items.iter().filter(|item| item.denies).map(|item| &item.finding.fact().rule);
        let exceptions = self.setup.config.file.exceptions.iter();
        let expired = exceptions
            .filter(|exception| rules().any(|rule| exception.covers(rule, &object.identity)));
        let disregarded = rules().any(|rule| object.ignores(rule)).then(|| {
            "the foghorn.dev/ignore annotation was disregarded, because allowIgnoreAnnotation is off"
                .into()
        });
        expired.map(|exception| exception.describe(0)).chain(disregarded).collect()
    }
}
