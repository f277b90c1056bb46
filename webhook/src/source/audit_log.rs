//! Reads the events in an API server's audit log.

use std::sync::Arc;

use super::page::{At, Page};
use super::{Location, Site};
use crate::contract::api_version;
use crate::subject::{Object, is_control_plane_user};
use crate::syntax::Json;

pub fn is_event(json: &Json) -> bool {
    json.text("kind") == "Event" && json.text("apiVersion").starts_with("audit.k8s.io/")
}

/// Identifies a group of API calls: one user and program calling one API version of one resource.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Caller {
    api_version: String,
    resource: String,
    user: String,
    /// The display name, in the form "USER with PROGRAM".
    name: String,
}

/// One or more calls by the same caller.
pub struct Call {
    pub caller: Caller,
    pub count: usize,
    last_seen: Option<String>,
    /// The position of the first of these calls in the log.
    first: (Arc<Page>, At),
}

impl Call {
    /// Returns the call that an audit event records, or `None` if the call should be ignored.
    ///
    /// Calls to non-resource paths such as `/healthz` are ignored. So are calls by the control
    /// plane, which is upgraded with the cluster, and by Foghorn, which lists whichever versions
    /// the server offers.
    pub(super) fn of(event: &Json, page: &Arc<Page>, at: &At) -> Option<Self> {
        let (target, user) = (event.get("objectRef"), event.get("user").text("username"));
        let program = event.text("userAgent").split(' ').next().unwrap_or_default();
        let is_foghorn = program.starts_with("foghorn/");
        if target.text("resource").is_empty() || is_control_plane_user(user) || is_foghorn {
            return None;
        }
        let caller = Caller {
            api_version: api_version(target.text("apiGroup"), target.text("apiVersion")),
            resource: target.text("resource").into(),
            user: user.into(),
            name: if program.is_empty() { user.into() } else { format!("{user} with {program}") },
        };
        let time =
            ["requestReceivedTimestamp", "stageTimestamp"].map(|key| event.get(key).as_str());
        let first = (page.clone(), at.join("/objectRef/apiVersion"));
        Some(Self { caller, count: 1, last_seen: time[0].or(time[1]).map(Into::into), first })
    }

    /// Merges in more calls by the same caller. The order of merging does not affect the result.
    pub fn add(&mut self, other: Self) {
        let (page, other_page) = (&self.first.0, &other.first.0);
        if (&other_page.input.name, other_page.first_line) < (&page.input.name, page.first_line) {
            self.first = other.first;
        }
        self.count += other.count;
        self.last_seen = self.last_seen.take().max(other.last_seen);
    }

    /// Returns a synthetic object that lets policies judge these calls, and the location of the
    /// first call.
    pub fn into_object(self) -> (Object<'static>, Site<'static>) {
        let Self { caller, count, last_seen, first: (page, at) } = self;
        let Caller { api_version, resource, user, name: caller } = caller;
        let object = Object::called(&api_version, &resource, Some(caller.clone()));
        let location = Location::Call { source: page.source(&at), user, caller, count, last_seen };
        (object, Site::Fixed(location.into()))
    }
}
