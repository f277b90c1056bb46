//! Splits an object into *subjects*, which are the pieces that policies check: the object itself,
//! its pod templates, and the documents embedded in it.

mod assemble;
mod control_plane;
mod decode;
mod document;
mod embedded;
pub mod helm;
mod images;
mod object;
mod openshift_template;
mod packed;
mod place;
mod provenance;
mod search;
mod terraform;
mod unfold;

pub use control_plane::{
    is_api_server_manager, is_control_plane_group, is_control_plane_manager, is_control_plane_user,
};
pub use decode::is_mime;
pub use document::{Document, Text};
pub use images::{ImageUse, images_of};
pub use object::TERRAFORM;
pub use object::{Object, VERSION_RECORDS, list_items};
pub use packed::Packed;
pub use place::{Path, Place};
pub use provenance::Provenance;
pub use search::is_patch;
pub use unfold::{Subject, unfold};
