//! Decides the order in which charts and kustomizations are rendered.
//!
//! A chart or kustomization must be rendered with the values and patches of the object that deploys
//! it, such as a HelmRelease. That object is called a *declaration*, and it may itself be the
//! output of a rendering. So the work goes in rounds, from the outside in. Each round runs the jobs
//! whose inputs cannot be changed by a job that is still waiting. Charts and kustomizations that
//! nothing deploys are rendered last, with their defaults.

mod execute;
mod rounds;
mod state;

pub use state::Schedule;
