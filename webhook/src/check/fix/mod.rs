//! Applies fixes to files, and keeps their comments, layout and encoding.

mod changes;
mod diff;
mod document;
mod overlays;
mod spell;
mod splice;

pub use changes::{Change, Changes, changes};
