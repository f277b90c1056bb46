//! Answers AdmissionReview requests. The `server` module handles HTTP and TLS.

mod answer;
mod decide;
mod denial;
mod lanes;
mod parse_permit;
mod review;
mod spared;

pub use answer::{Answer, Item};
pub use decide::{Context, decide};
pub use lanes::Lanes;
pub use parse_permit::ParsePermit;
pub use review::Request;
