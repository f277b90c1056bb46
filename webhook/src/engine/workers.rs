//! The thread pool that checks files, and objects that were waiting for their related objects.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::sandbox::{INSTANCES, STACK};
use crate::threads::cores;

/// Returns the shared thread pool. It has one thread per core, each with enough stack to run a
/// policy. It uses at most half of the sandbox's instances, leaving the rest for an audit, which
/// checks pages of objects on other threads.
pub fn workers() -> &'static ThreadPool {
    static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
        let builder = ThreadPoolBuilder::new().num_threads(cores().min(INSTANCES / 2));
        builder.stack_size(4 * STACK).build().expect("the system can start a thread for each core")
    });
    &POOL
}
