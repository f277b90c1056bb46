//! What the parts that run on several threads have in common.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// How many threads can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Locks even if an earlier holder panicked, so that one fault does not spread to every thread.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
