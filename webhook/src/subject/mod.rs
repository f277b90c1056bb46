//! Objects, and the subjects that they unfold into.

mod object;
mod place;
mod unfold;

pub use object::{Object, api_version, list_items};
pub use place::{Hop, Path, Place};
pub use unfold::{Subject, unfold};
