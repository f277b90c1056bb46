//! Runs policy jobs with a separate queue, called a lane, for each policy. So a policy that hangs
//! does not delay the others.
//!
//! While a policy is fast, its jobs run directly on the request's thread, because waking another
//! thread would cost more than the job.

use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::{Semaphore, oneshot};

use crate::engine::{CALL_TIME, Failure, INSTANCES, Job, Outcome, PolicySet};
use crate::threads::{cores, lock};

/// Limits the number of sandbox instances. It is shared by the old and new policy sets during a
/// reload.
static SLOTS: Semaphore = Semaphore::const_new(INSTANCES);

/// The maximum number of jobs that may wait for one policy. Further jobs fail immediately.
const QUEUE: usize = 512;

/// A policy whose last job took longer than this runs on its lane's threads. A job that overruns on
/// the request's thread is interrupted, and started again on the lane.
const QUICK: Duration = Duration::from_millis(1);
/// A job with more input than this always runs on its lane's threads.
const QUICK_INPUT: usize = 32 << 10;

pub struct Lanes(HashMap<String, Arc<Lane>>);

/// One policy's queue, and the threads that work through it. Under load a thread takes one job
/// after another without sleeping, which costs far less than a new thread for each job.
struct Lane {
    width: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Waiting>,
    threads: usize,
    pace: Pace,
}

/// How long the policy's last job took.
#[derive(Clone, Copy, Default, PartialEq)]
enum Pace {
    Quick,
    #[default]
    Slow,
    /// The job ran out of time, so the jobs behind it should not wait long.
    Stuck,
}

/// A job that has been started.
enum Started {
    Done(Outcome),
    Queued(oneshot::Receiver<Outcome>),
}

struct Waiting {
    job: Job,
    since: Instant,
    deadline: Instant,
    reply: oneshot::Sender<Outcome>,
}

impl Lane {
    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Runs a job on this thread, and records how long it took.
    fn run(&self, job: Job, deadline: Instant) -> (Outcome, Pace) {
        let (policy, start) = (job.policy.clone(), Instant::now());
        // A panic must not kill the lane's thread.
        let outcome = catch_unwind(AssertUnwindSafe(|| job.run(Some(deadline))))
            .unwrap_or_else(|_| Err(Failure::new(&policy, "could not be run")));
        let pace = match start.elapsed() {
            took if took < QUICK => Pace::Quick,
            took if took < CALL_TIME || outcome.is_ok() => Pace::Slow,
            _ => Pace::Stuck,
        };
        self.state().pace = pace;
        (outcome, pace)
    }

    fn start(self: &Arc<Self>, job: Job, deadline: Instant) -> Started {
        if job.input_bytes() <= QUICK_INPUT
            && self.state().pace == Pace::Quick
            && let Ok(_slot) = SLOTS.try_acquire()
            && let (outcome, pace) = self.run(job.clone(), Instant::now() + 2 * QUICK)
            && (outcome.is_ok() || pace == Pace::Quick)
        {
            return Started::Done(outcome);
        }
        let (reply, outcome) = oneshot::channel();
        self.submit(Waiting { job, since: Instant::now(), deadline, reply });
        Started::Queued(outcome)
    }

    /// Queues a job. If the queue is full the job is dropped, which its request sees as a closed
    /// channel.
    fn submit(self: &Arc<Self>, waiting: Waiting) {
        let mut state = self.state();
        if state.waiting.len() >= QUEUE {
            return;
        }
        state.waiting.push_back(waiting);
        if state.threads < self.width {
            state.threads += 1;
            drop(state);
            let lane = self.clone();
            tokio::task::spawn_blocking(move || lane.work());
        }
    }

    fn next(&self) -> Option<Waiting> {
        let mut state = self.state();
        let next = state.waiting.pop_front();
        state.threads -= usize::from(next.is_none());
        next
    }

    fn work(&self) {
        while let Some(Waiting { job, since, deadline, reply }) = self.next() {
            let _slot = SLOTS
                .try_acquire()
                .ok()
                .or_else(|| tokio::runtime::Handle::current().block_on(SLOTS.acquire()).ok());
            let is_hopeless = since.elapsed() >= CALL_TIME && self.state().pace == Pace::Stuck;
            if Instant::now() < deadline && !is_hopeless && !reply.is_closed() {
                let _ = reply.send(self.run(job, deadline).0);
            }
        }
    }
}

impl Lanes {
    /// Creates a lane for each policy. A policy keeps its lane across reloads, or each reload would
    /// give it more threads.
    pub fn new(set: &PolicySet, previous: Option<&Self>) -> Self {
        let width = cores().clamp(2, INSTANCES / 4);
        let lane = |name: &str| {
            previous
                .and_then(|lanes| lanes.0.get(name).cloned())
                .unwrap_or_else(|| Arc::new(Lane { width, state: Mutex::default() }))
        };
        Self(
            set.policies
                .iter()
                .map(|policy| (policy.name().to_owned(), lane(policy.name())))
                .collect(),
        )
    }

    /// Runs the jobs and returns their outcomes. Slow jobs run in parallel.
    pub async fn run(&self, jobs: Vec<Job>, deadline: Instant) -> Vec<Outcome> {
        let start = |job: Job| (job.policy.clone(), self.0[job.policy.name()].start(job, deadline));
        let mut outcomes = Vec::new();
        for (policy, started) in jobs.into_iter().map(start).collect::<Vec<_>>() {
            outcomes.push(match started {
                Started::Done(outcome) => outcome,
                // A running job stops by itself at the deadline. This timeout is for a job that is
                // queued behind jobs with later deadlines.
                Started::Queued(outcome) => {
                    match tokio::time::timeout_at((deadline + CALL_TIME / 10).into(), outcome).await
                    {
                        Ok(Ok(outcome)) => outcome,
                        _ => Err(Failure::new(&policy, "is overloaded")),
                    }
                }
            });
        }
        outcomes
    }
}
