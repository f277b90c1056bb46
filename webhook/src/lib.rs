//! Foghorn tells people what will break on the Kubernetes release they are heading for.
//!
//! Data moves one way: an object from `admission`, `check` or `audit` is unfolded into subjects (`subject`),
//! routed to sandboxed policies (`engine`), judged for each target (`judge`) and rendered. The
//! public surface is the command, not this library.

mod admission;
mod audit;
mod author;
mod check;
mod cli;
mod cluster;
mod config;
mod engine;
mod files;
mod judge;
mod registry;
mod report;
mod server;
mod subject;
mod syntax;
mod text;
mod threads;

pub use cli::run;
