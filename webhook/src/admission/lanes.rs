//! Running jobs off the async threads, each policy in a lane of its own, so that one that is stuck
//! holds up no other.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use futures::future::join_all;
use tokio::sync::Semaphore;

use crate::engine::{CALL_TIME, Fact, Failure, INSTANCES, Job, PolicySet};

/// Every sandbox slot, shared by old and new policy sets.
static SLOTS: Semaphore = Semaphore::const_new(INSTANCES);

/// How many jobs may wait for one policy. Any more fail at once.
const QUEUE: usize = 512;

pub struct Lanes(HashMap<String, Arc<Lane>>);

struct Lane {
    waiting: Semaphore,
    running: Arc<Semaphore>,
}

impl Lanes {
    /// A policy keeps its lane across reloads, or reloading would widen it.
    pub fn new(set: &PolicySet, previous: Option<&Self>) -> Self {
        let width =
            std::thread::available_parallelism().map_or(1, usize::from).clamp(2, INSTANCES / 4);
        let lane = |name: &str| {
            previous.and_then(|lanes| lanes.0.get(name).cloned()).unwrap_or_else(|| {
                Arc::new(Lane {
                    waiting: Semaphore::new(QUEUE),
                    running: Arc::new(Semaphore::new(width)),
                })
            })
        };
        Self(
            set.policies
                .iter()
                .map(|policy| (policy.name().to_owned(), lane(policy.name())))
                .collect(),
        )
    }

    /// Runs the jobs side by side. None waits for its turn longer than a call may take.
    pub async fn run(&self, jobs: Vec<Job>, deadline: Instant) -> (Vec<Fact>, Vec<Failure>) {
        let (mut facts, mut failures) = (Vec::new(), Vec::new());
        for outcome in join_all(jobs.into_iter().map(|job| self.run_one(job, deadline))).await {
            match outcome {
                Ok(found) => facts.extend(found),
                Err(failure) => failures.push(failure),
            }
        }
        (facts, failures)
    }

    async fn run_one(&self, job: Job, deadline: Instant) -> Result<Vec<Fact>, Failure> {
        let policy = job.policy.clone();
        let turn = async {
            let lane = self.0.get(policy.name())?;
            let _place = lane.waiting.try_acquire().ok()?;
            Some((lane.running.clone().acquire_owned().await.ok()?, SLOTS.acquire().await.ok()?))
        };
        let Ok(Some(permits)) =
            tokio::time::timeout_at(deadline.min(Instant::now() + CALL_TIME).into(), turn).await
        else {
            return Err(Failure::new(&policy, "is overloaded"));
        };
        let running = tokio::task::spawn_blocking(move || {
            // Held here, since the request may be dropped while the policy still runs.
            let _permits = permits;
            job.run(Some(deadline))
        });
        running.await.unwrap_or_else(|_| Err(Failure::new(&policy, "could not be run")))
    }
}
