//! Turns inputs into [`Item`]s: objects to check, and records of everything that cannot be checked.
//!
//! This module changes no shared state and runs no policy. `assess::Run` checks the items and
//! collects the results.

pub mod audit_log;
mod boundary;
mod builtin_apis;
pub mod chart;
mod checkout;
mod classify;
pub mod cluster;
mod comments;
mod explanation;
pub mod file;
mod file_type;
mod gap;
pub mod helm_record;
mod images;
mod input;
mod item;
pub mod kustomize;
mod location;
mod manifests;
mod page;
pub mod paths;
mod program;
mod reader;
mod renderer;
mod rendering;
mod saved_outputs;
mod secret_data;
mod site;
mod snippet;
mod source_lines;
pub mod stream;
mod templates;
mod terraform;
pub mod tools;
mod trace;
mod walk;

pub use boundary::Boundary;
pub use checkout::{Checkout, Located};
pub use gap::{Gap, Reach};
pub use images::{UNREAD_IMAGE, WantedImages};
pub use input::Input;
pub use item::{Entry, HelmRecord, Item, Problem, Role};
pub use location::{Link, Location, Owner, Source};
pub use page::Quote;
pub use renderer::Renderer;
pub use rendering::{DownloadedChart, Rendering, Renderings};
pub use saved_outputs::SavedOutputs;
pub use site::Site;
pub use terraform::{LOCALS, Modules};
pub use tools::{Declaration, Referent};
pub use walk::{Selection, Tree};
