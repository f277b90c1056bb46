//! Writes reports. Each output format has its own module.

pub mod fleet;
mod github;
mod html;
mod json;
mod junit;
mod markdown;
mod opening;
pub mod openreports;
mod options;
mod patches;
mod progress;
mod repeats;
pub mod rules;
mod sarif;
mod single;
mod summary;
mod text;
mod verdict;
mod why;
mod work;

pub use options::{Format, Options};
pub use single::write;
