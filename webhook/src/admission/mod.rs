//! Answering an AdmissionReview. The transport is `server`'s business.

mod answer;
mod decide;
mod lanes;
mod review;
mod spared;

pub use answer::Answer;
pub use decide::{Context, decide};
pub use lanes::Lanes;
pub use review::Request;
pub use spared::is_control_plane;

/// Runs `work`, first handing this thread's other tasks to another if it is `heavy`.
pub fn off_thread_if<T>(heavy: bool, work: impl FnOnce() -> T) -> T {
    if heavy { tokio::task::block_in_place(work) } else { work() }
}
