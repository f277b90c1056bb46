//! Builds the async runtime for the commands that connect to a cluster.

use anyhow::Result;

pub fn new() -> Result<tokio::runtime::Runtime> {
    Ok(tokio::runtime::Builder::new_multi_thread()
        .thread_stack_size(crate::engine::STACK)
        // Stop idle threads quickly, because each keeps freed memory from the operating system.
        // With a longer timeout, periodic work would keep all of them alive.
        .thread_keep_alive(std::time::Duration::from_secs(1))
        .on_thread_park(crate::memory::return_freed_memory)
        .enable_all()
        .build()?)
}
