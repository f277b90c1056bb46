//! Tunes how the allocator takes memory from the system and gives it back.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::time::{Duration, Instant};

pub const RETURN_INTERVAL: Duration = Duration::from_secs(3);

/// Turns off transparent huge pages for this process. They avoid thousands of page faults during
/// start-up, but after that they only waste memory.
pub fn avoid_huge_pages() {
    #[cfg(target_os = "linux")]
    // SAFETY: this call only sets a flag on the process.
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, 1_usize, 0_usize, 0_usize, 0_usize);
    }
}

/// Makes the allocator return freed memory after 10 ms, instead of its default of one second. A large
/// document outgrows many buffers in a second, so this lowers the peak by a fifth or more.
///
/// Call it before any other thread starts, and before much is freed. Otherwise the allocator has
/// already set its timer for one second.
pub fn return_freed_memory_promptly() {
    // This is `mi_option_purge_delay`, which the crate has no constant for.
    const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;
    // SAFETY: an option is a plain number, and no other thread is using the allocator yet.
    unsafe { libmimalloc_sys::mi_option_set(PURGE_DELAY, 10) }
}

/// Returns freed memory to the operating system. The allocator normally does so only while it is in
/// use, so an idle server would keep all the memory that a burst of large reviews needed.
///
/// Each thread has a separate heap, so each thread must call this. The call does nothing if this
/// thread already returned memory within the last [`RETURN_INTERVAL`].
pub fn return_freed_memory() {
    thread_local!(static LAST: Cell<Option<Instant>> = const { Cell::new(None) });
    if LAST.get().is_none_or(|last| last.elapsed() >= RETURN_INTERVAL) {
        LAST.set(Some(Instant::now()));
        // SAFETY: `mi_collect` may be called at any time, from any thread.
        unsafe { libmimalloc_sys::mi_collect(true) }
    }
}
