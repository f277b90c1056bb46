//! Turns the objects of deployment tools, such as Flux and Argo CD, into charts and folders to
//! render.

mod application_set;
mod argo;
mod catalog;
mod crossplane;
mod declaration;
mod fleet;
mod flux;
mod generators;
mod go_template;
pub(super) mod helmfile;
mod k3s;
mod lookup;
mod recognize;
mod repositories;
mod terraform;

pub use catalog::{Catalog, Referent};
pub use declaration::{Declaration, Tool, Work};
pub use lookup::Lookup;
pub(super) use recognize::declarations;
pub use recognize::{resolve, target_in_tree, without_rendering};
pub use repositories::Repositories;
