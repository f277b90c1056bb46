//! From a request to an answer.

use std::collections::HashMap;
use std::time::Instant;

use super::answer::{Answer, Item};
use super::{Lanes, Request, Turn};
use crate::config::{OnPolicyError, Setup};
use crate::engine::{Fact, Failure, Job};
use crate::judge::{self, Judge, Level, Mode};
use crate::subject::Object;

/// What one request is answered under. It sees one set and one configuration throughout.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub setup: &'a Setup,
    pub judge: &'a Judge,
    pub lanes: &'a Lanes,
    pub deadline: Instant,
}

/// The `turn` ends once the object is unfolded, so that a slow policy holds up no other review.
pub async fn decide(request: &Request<'_>, context: Context<'_>, turn: Turn) -> Answer {
    let file = &context.setup.config.file;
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
    let (jobs, heavy) = (turn.run(|| context.plan(object)), turn.is_heavy());
    drop(turn);
    if jobs.is_empty() {
        return Answer::default();
    }
    let runs = jobs.len();
    let (facts, failures) = context.lanes.run(jobs, context.deadline).await;
    let mut answer = context.unanswered(request, failures.iter().map(Failure::to_string).collect());
    answer.runs = runs;
    answer.failed_policies = failures.into_iter().map(|failure| failure.policy).collect();

    let may_deny = !request.is_spared();
    for fact in facts {
        let ignored = file.allow_ignore_annotation
            && object.ignored_rules().any(|pattern| judge::names_rule(pattern, fact.rule_id()));
        match context.weigh(fact, may_deny) {
            Some(item) if ignored => answer.ignored.push(item),
            item => answer.items.extend(item),
        }
    }
    if request.operation() == "UPDATE" && answer.items.iter().any(|item| item.denies) {
        context.excuse_old(request, &mut answer.items, heavy).await;
    }
    answer.items.sort_by_key(|item| std::cmp::Reverse((item.denies, item.level)));
    answer
}

impl Context<'_> {
    /// Whether a request is admitted without a look at its object.
    fn lets_pass(&self, request: &Request) -> bool {
        let exempt = &self.setup.config.file.exempt;
        request.passes_at_once()
            || exempt.namespaces.iter().any(|name| name == request.namespace())
            || exempt.users.iter().any(|name| name == request.user())
            || self.judge.targets.is_empty()
    }

    fn plan(&self, object: &Object) -> Vec<Job> {
        self.setup.set.plan(object, &|policy, rule, timeline| {
            self.judge.could_reach(Level::Warning, policy, rule, timeline)
        })
    }

    fn failure_denies(&self) -> bool {
        let enforces = self.judge.targets.iter().any(|target| target.mode == Mode::Enforce);
        self.setup.config.file.on_policy_error == OnPolicyError::Deny && enforces
    }

    /// The answer so far when these things kept the object from being fully checked.
    fn unanswered(&self, request: &Request, failures: Vec<String>) -> Answer {
        Answer {
            failures_deny: !failures.is_empty() && self.failure_denies() && !request.is_spared(),
            failures,
            ..Answer::default()
        }
    }

    /// The answer to a request whose object there was no room to read.
    pub fn overloaded(&self, request: &Request) -> Answer {
        if self.lets_pass(request) {
            return Answer::default();
        }
        Answer {
            failures_deny: self.failure_denies() && !request.may_be_spared(),
            failures: vec!["Foghorn is overloaded; try again".into()],
            ..Answer::default()
        }
    }

    /// A fact at the target where it has the most force; none if it is at most a note everywhere.
    fn weigh(&self, fact: Fact, may_deny: bool) -> Option<Item> {
        let fail_on = self.setup.config.fail_on();
        let weighed =
            self.judge.targets.iter().map(|target| (target, self.judge.level(&fact, target)));
        let denies =
            |mode, level| may_deny && mode == Mode::Enforce && fail_on.is_reached_by(level);
        // Of equals the last wins, so the earliest release goes last.
        let (target, level) =
            weighed.filter(|(_, level)| *level >= Level::Warning).rev().max_by_key(
                |(target, level)| (denies(target.mode, *level), target.mode != Mode::Audit, *level),
            )?;
        Some(Item {
            denies: denies(target.mode, level),
            shown: target.mode != Mode::Audit,
            level,
            target: target.to_string(),
            consequence: judge::consequence(&fact, target),
            fact,
        })
    }

    /// Lets pass what the old object already had. Each old finding excuses one like it, and if the
    /// old object cannot be judged then nothing can be shown to be new.
    async fn excuse_old(&self, request: &Request<'_>, items: &mut [Item], heavy: bool) {
        let plan = || request.old_object().map(|old| self.plan(&old));
        let planned = Turn::wait(heavy, self.deadline).await.and_then(|turn| turn.run(plan));
        let Some(mut jobs) = planned else {
            return items.iter_mut().for_each(|item| item.denies = false);
        };
        jobs.retain(|job| {
            items.iter().any(|item| item.denies && item.fact.policy.name() == job.policy.name())
        });
        let (facts, failures) = self.lanes.run(jobs, self.deadline).await;
        let mut old = HashMap::<_, usize>::new();
        for fact in facts {
            *old.entry(fact.signature()).or_default() += 1;
        }
        for item in items.iter_mut().filter(|item| item.denies) {
            let was_there = old
                .get_mut(&item.fact.signature())
                .filter(|count| **count > 0)
                .map(|count| *count -= 1)
                .is_some();
            item.denies = !was_there
                && !failures.iter().any(|failure| failure.policy == item.fact.policy.name());
        }
    }
}
