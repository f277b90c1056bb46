//! Identifies the requests that are never denied, because a denial could leave a cluster unable to
//! recover.

use super::Request;
use crate::subject::{is_control_plane_group, is_control_plane_user};

impl Request<'_> {
    /// Returns whether the request is allowed without looking at the object.
    pub fn passes_at_once(&self) -> bool {
        matches!(self.operation(), "DELETE" | "CONNECT")
            || matches!(self.sub_resource(), "status" | "scale")
    }

    /// Returns whether the request might be one that is never denied, or an update with no new
    /// findings. This is for when the object cannot be read.
    pub fn may_be_spared(&self) -> bool {
        self.operation() == "UPDATE"
            || self.user().starts_with("system:serviceaccount:")
            || self.is_spared()
    }

    /// Returns whether the request may get warnings but is never denied, whatever is found.
    pub fn is_spared(&self) -> bool {
        // An object with an owner must be fixed in that owner.
        let is_owned_or_leaving = self.object.as_ref().is_ok_and(|object| {
            !object.metadata().get("ownerReferences").items().is_empty()
                || !object.metadata().get("deletionTimestamp").is_null()
        });
        is_owned_or_leaving
            || self.groups().any(is_control_plane_group)
            || is_control_plane_user(self.user())
    }
}
