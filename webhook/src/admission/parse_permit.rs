//! Keeps expensive reviews off the async threads, and limits how many of them run at once.

use std::sync::LazyLock;
use std::time::Instant;

use tokio::sync::{Semaphore, SemaphorePermit};

use crate::threads::cores;

/// Permits for large reviews, one for each core. Running more at once would not be faster, and each
/// holds a thread and a parsed object.
static LARGE: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(cores()));

/// Permits for reviews that expand to far more than their size, such as gzipped content. There are
/// few enough to leave a core, and a thread in each policy's lane, for other reviews.
static EXPANDING: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new((cores() / 2).clamp(1, 4)));

/// Permission to parse and search one review.
pub struct ParsePermit(Option<SemaphorePermit<'static>>);

impl ParsePermit {
    /// Waits for a permit. A review that is not large gets one immediately. Returns None if the
    /// deadline passes first.
    pub async fn wait(is_large: bool, deadline: Instant) -> Option<Self> {
        if is_large { Self::acquire(&LARGE, deadline).await } else { Some(Self(None)) }
    }

    /// Waits for permission to process a review that expands to far more than its size, such as
    /// gzipped content. Returns None if the deadline passes first.
    pub async fn wait_to_expand(deadline: Instant) -> Option<Self> {
        Self::acquire(&EXPANDING, deadline).await
    }

    async fn acquire(permits: &'static Semaphore, deadline: Instant) -> Option<Self> {
        let permit = tokio::time::timeout_at(deadline.into(), permits.acquire()).await;
        Some(Self(Some(permit.ok()?.ok()?)))
    }

    pub fn is_heavy(&self) -> bool {
        self.0.is_some()
    }

    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        run_blocking_if(self.is_heavy(), work)
    }
}

/// Runs `work`. If it is heavy, this thread's other async tasks are first moved to another thread.
pub fn run_blocking_if<T>(is_heavy: bool, work: impl FnOnce() -> T) -> T {
    if is_heavy { tokio::task::block_in_place(work) } else { work() }
}
