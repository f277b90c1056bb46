//! Renders Helm charts for each target, with the values that the repository gives them.

mod capabilities;
mod dependencies;
mod folder;
mod helm;
mod install;
mod release_use;
mod render;
mod stage;

pub use capabilities::custom_apis_shown_by;
pub use dependencies::download_dependencies;
pub use folder::Chart;
pub use helm::{Outcome, outcome};
pub use install::{Install, Values, strings};
pub use render::render;
