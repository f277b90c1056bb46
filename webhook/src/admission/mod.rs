//! Answering an AdmissionReview. The transport is `server`'s business.

mod answer;
mod decide;
mod lanes;
mod review;
mod spared;
mod turn;

pub use answer::Answer;
pub use decide::{Context, decide};
pub use lanes::Lanes;
pub use review::Request;
pub use spared::is_control_plane;
pub use turn::Turn;
