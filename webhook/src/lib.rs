//! Foghorn finds what an upgrade to a given Kubernetes release will break.
//!
//! Data flows in one direction. Objects are read from files, charts or a cluster (`source`), or
//! arrive in an admission review (`admission`). Each object is split into subjects (`subject`),
//! which are matched to rules (`route`) and passed to sandboxed policies (`engine`). The results
//! are given a level at each target (`judge`), turned into findings (`assess`) and printed
//! (`report`).
//!
//! The supported interface is the `foghorn` command, not this library.

mod admission;
mod assess;
mod audit;
mod author;
mod budget;
mod check;
mod cli;
mod cluster;
mod config;
mod contract;
mod engine;
mod fetch;
mod files;
mod judge;
mod knowledge;
mod memory;
mod process;
mod report;
mod route;
mod server;
mod source;
mod subject;
mod syntax;
mod table;
mod text;
mod threads;
mod words;

pub use cli::run;
