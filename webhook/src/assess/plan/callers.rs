//! Finds the recorded calls to the API version that a finding is about.

use std::collections::BTreeMap;

use crate::assess::{Caller, Finding};
use crate::source::Location;
use crate::text::plural;

/// The callers of each API, by rule, API version and resource. The latest caller comes first.
pub struct Callers<'f>(BTreeMap<(&'f str, &'f str, String), Vec<Caller>>);

/// The rule, API version and resource of a finding about the version that a client used.
fn api_of(finding: &Finding) -> Option<(&str, &str, String)> {
    // For recorded calls, the kind is already the resource's name, such as `cronjobs`.
    let kind = &finding.object.kind;
    let resource = if kind.starts_with(char::is_lowercase) {
        kind.clone()
    } else {
        plural(kind).to_lowercase()
    };
    Some((finding.rule_id(), finding.cause.api_version()?, resource))
}

impl<'f> Callers<'f> {
    pub fn among(findings: &'f [Finding]) -> Self {
        let mut by_api = BTreeMap::<_, Vec<Caller>>::new();
        for finding in findings {
            if let Location::Call { caller, count, last_seen, .. } = &finding.location
                && let Some(api) = api_of(finding)
            {
                let (caller, last_seen) = (caller.clone(), last_seen.clone());
                by_api.entry(api).or_default().push(Caller { caller, calls: *count, last_seen });
            }
        }
        by_api
            .values_mut()
            .for_each(|callers| callers.sort_by(|a, b| b.last_seen.cmp(&a.last_seen)));
        Self(by_api)
    }

    pub fn of(&self, finding: &'f Finding) -> Vec<Caller> {
        api_of(finding).and_then(|api| self.0.get(&api)).cloned().unwrap_or_default()
    }
}
