//! Objects, and the subjects that they unfold into.

mod embedded;
mod object;
mod place;
mod unfold;

pub use embedded::{Document, Embedded};
pub use object::{Object, api_group, api_version, list_items};
pub use place::{Hop, Path, Place};
pub use unfold::{Subject, unfold};
