//! Black-box tests of the binary, with real components.
#![allow(clippy::unwrap_used, reason = "a failure in a helper is a failed test")]

#[path = "../support/mod.rs"]
mod support;

mod admission;
mod builtin;
mod check;
mod config;
mod judging;
mod reload;
mod sandbox;
mod serve;
mod subjects;
