//! Reads a live cluster: its objects, its metrics and its kubelets.

pub mod kubelets;
mod lists;
pub mod owner;

pub use lists::{Lists, PLAN_LABEL, deprecated_requests};
