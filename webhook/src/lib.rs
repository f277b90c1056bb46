//! Foghorn tells people what will break on the Kubernetes release they are heading for.
//!
//! Data moves one way. A file, a chart or a cluster's list is read into objects (`source`), or an
//! object arrives in a review (`admission`). It is unfolded into subjects (`subject`), routed to rules
//! (`route`), shown to sandboxed policies (`engine`), judged for each target (`judge`), made into
//! findings (`assess`) and rendered (`report`). The public surface is the command, not this library.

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
