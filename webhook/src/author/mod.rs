//! Tools for people who write policies.

pub mod build;
pub mod cases;
mod coverage;
