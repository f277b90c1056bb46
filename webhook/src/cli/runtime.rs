//! The async runtime of the commands that talk to a cluster.

use anyhow::Result;

pub fn new() -> Result<tokio::runtime::Runtime> {
    Ok(tokio::runtime::Builder::new_multi_thread()
        .thread_stack_size(crate::engine::STACK)
        // A spare thread holds on to freed memory, and periodic work would keep every one alive.
        .thread_keep_alive(std::time::Duration::from_secs(1))
        .on_thread_park(crate::memory::return_freed_memory)
        .enable_all()
        .build()?)
}
