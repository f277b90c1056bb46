//! Renders kustomizations.
//!
//! Kustomize never sees the user's own files. It builds a private copy in which Foghorn has
//! rewritten every path. So it cannot read files outside the repository, make a network request or
//! run a plugin.

mod assembly;
mod build;
mod file;
mod helm_charts;
mod plugins;
mod program;
pub(super) mod remote;
mod render;
mod variables;

pub use assembly::Assembly;
pub use build::Build;
pub use file::Kustomization;
pub use program::post_render;
pub use render::{listed, render};
pub use variables::Variables;
