//! Discovers the API versions and resources that an API server serves.

use std::collections::HashSet;

use futures::{StreamExt, stream};
use serde_json::Value;

use super::{Api, ApiError, encoded};

/// A resource that supports `list`, in the server's most preferred API version that has it.
#[derive(Clone, Debug)]
pub struct Resource {
    pub api_version: String,
    pub kind: String,
    pub plural: String,
    pub namespaced: bool,
}

/// Returns the URL path of an API version, such as `/apis/apps/v1` for `apps/v1`.
pub fn prefix(api_version: &str) -> String {
    match api_version.split_once('/') {
        Some((group, version)) => format!("/apis/{}/{}", encoded(group), encoded(version)),
        None => format!("/api/{}", encoded(api_version)),
    }
}

impl Resource {
    pub fn group(&self) -> &str {
        crate::contract::api_group(&self.api_version)
    }

    /// Returns whether this is the resource named `plural` in the core API group.
    pub fn is_core(&self, plural: &str) -> bool {
        self.plural == plural && self.group().is_empty()
    }

    /// Returns the plural name with the API group, such as `deployments.apps`.
    pub fn name(&self) -> String {
        format!("{}.{}", self.plural, self.group()).trim_end_matches('.').into()
    }

    pub fn path(&self, namespace: Option<&str>) -> String {
        let scope = namespace
            .map(|namespace| format!("/namespaces/{}", encoded(namespace)))
            .unwrap_or_default();
        format!("{}{scope}/{}", prefix(&self.api_version), encoded(&self.plural))
    }
}

fn array_items<'v>(value: &'v Value, key: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
    value[key].as_array().into_iter().flatten()
}

/// Returns every API version that the server serves. Within a group, preferred versions come first.
pub async fn api_versions(api: &Api) -> Result<Vec<String>, ApiError> {
    let listing = api.get_json("/apis").await?;
    let versions = array_items(&listing, "groups")
        .flat_map(|group| array_items(group, "versions"))
        .filter_map(|version| version["groupVersion"].as_str());
    Ok(["v1"].into_iter().chain(versions).map(Into::into).collect())
}

/// Returns each resource that supports `list`, in one version only. Also returns the API versions
/// whose discovery request failed, with the errors.
pub async fn resources(api: &Api) -> Result<(Vec<Resource>, Vec<(String, ApiError)>), ApiError> {
    let asking = stream::iter(api_versions(api).await?)
        .map(async |version| (api.get_json(&prefix(&version)).await, version));
    let (mut resources, mut failures, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for (answer, api_version) in asking.buffered(8).collect::<Vec<_>>().await {
        let listing = match answer {
            Ok(listing) => listing,
            Err(error) => {
                failures.push((api_version, error));
                continue;
            }
        };
        let listable = array_items(&listing, "resources")
            .filter(|entry| array_items(entry, "verbs").any(|verb| verb == "list"));
        let found = listable.map(|entry| Resource {
            api_version: api_version.clone(),
            kind: entry["kind"].as_str().unwrap_or_default().into(),
            plural: entry["name"].as_str().unwrap_or_default().into(),
            namespaced: entry["namespaced"] == true,
        });
        resources.extend(
            found.filter(|resource| !resource.plural.contains('/') && seen.insert(resource.name())),
        );
    }
    Ok((resources, failures))
}
