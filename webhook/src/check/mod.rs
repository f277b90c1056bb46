//! Implements `foghorn check`, which checks the selected files, kustomizations and charts in one
//! run.

mod context;
pub mod fix;
mod job;
mod newer_chart;
mod originals;
mod rendered;
mod schedule;
mod tree;

pub use context::{DEFAULT_RENDER_SECONDS, Options};
pub use tree::run;
