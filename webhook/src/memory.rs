//! Tunes how the allocator takes memory from the system and gives it back.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::time::{Duration, Instant};

pub const RETURN_INTERVAL: Duration = Duration::from_secs(3);

/// Huge pages spare a command thousands of page faults as it starts. After that they only waste memory.
pub fn avoid_huge_pages() {
    #[cfg(target_os = "linux")]
    // SAFETY: this only sets a flag of the process.
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, 1_usize, 0_usize, 0_usize, 0_usize);
    }
}

/// Gives freed memory back to the system. By itself the allocator does so only while it is being
/// used, so an idle server would keep all that a burst of large reviews took.
///
/// Each thread has a heap of its own. A call does nothing if this thread has made one recently.
pub fn return_freed_memory() {
    thread_local!(static LAST: Cell<Option<Instant>> = const { Cell::new(None) });
    if LAST.get().is_none_or(|last| last.elapsed() >= RETURN_INTERVAL) {
        LAST.set(Some(Instant::now()));
        // SAFETY: it may be called at any time, from any thread.
        unsafe { libmimalloc_sys::mi_collect(true) }
    }
}
