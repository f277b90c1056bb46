//! Compares Foghorn's tables with a real release's binaries. Each test prints what the tables lack
//! or contradict. `docs/adding-a-release.md` says how to run them for any release.
#![allow(clippy::unwrap_used, reason = "a failure in a helper is a failed test")]

#[path = "../support/mod.rs"]
mod support;

#[path = "../../policies/fields/src/gate_history.rs"]
mod gate_history;

mod apis;
mod cel;
mod components;
mod containerd;
mod fields;
mod table;
