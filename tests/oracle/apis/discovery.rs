//! Lists what a running API server serves.

use std::collections::BTreeMap;

use reqwest::blocking::Response;
use reqwest::{Method, StatusCode};
use serde_json::{Value, json};

use super::Kind;
use crate::support::ControlPlane;

/// One version of one kind.
pub struct Served {
    pub resource: String,
    /// The path of its objects, in the default namespace if it is namespaced.
    pub path: String,
    /// Whether the server says that it is deprecated.
    pub warns: bool,
}

fn warns(response: &Response) -> bool {
    let warnings = response.headers().get_all("warning");
    warnings.iter().any(|warning| warning.to_str().unwrap().contains(" is deprecated in v1."))
}

fn items<'v>(value: &'v Value, key: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
    value[key].as_array().into_iter().flatten()
}

/// Every kind in discovery, and each version of Eviction that pods accept.
pub fn served(plane: &ControlPlane) -> BTreeMap<Kind, Served> {
    let groups = plane.get("/apis");
    let versions = items(&groups, "groups").flat_map(|group| items(group, "versions"));
    let mut served = BTreeMap::new();
    for version in versions.map(|version| version["groupVersion"].as_str().unwrap()).chain(["v1"]) {
        let base = if version == "v1" { "/api/v1".into() } else { format!("/apis/{version}") };
        for entry in items(&plane.get(&base), "resources") {
            let resource = entry["name"].as_str().unwrap().to_owned();
            if resource.contains('/') {
                continue;
            }
            let scope = if entry["namespaced"] == true { "/namespaces/default" } else { "" };
            let path = format!("{base}{scope}/{resource}");
            // The warning comes with any answer, even a refusal.
            let request = if items(entry, "verbs").any(|verb| verb == "list") {
                plane.request(Method::GET, &format!("{path}?limit=1"))
            } else {
                plane.request(Method::POST, &path).json(&json!({}))
            };
            let kind = (version.into(), entry["kind"].as_str().unwrap().into());
            served.insert(kind, Served { resource, path, warns: warns(&request.send().unwrap()) });
        }
    }
    served.extend(
        ["policy/v1", "policy/v1beta1"].into_iter().filter_map(|version| eviction(plane, version)),
    );
    served
}

/// Tests whether pods accept this version of Eviction, because discovery lists only one version for
/// a subresource. A server that accepts the body goes on to look for the pod.
fn eviction(plane: &ControlPlane, version: &str) -> Option<(Kind, Served)> {
    let path = "/api/v1/namespaces/default/pods/absent/eviction".to_owned();
    let body = json!({"apiVersion": version, "kind": "Eviction", "metadata": {"name": "absent"}});
    let response = plane.request(Method::POST, &path).json(&body).send().unwrap();
    let served = Served { resource: "pods/eviction".into(), path, warns: warns(&response) };
    (response.status() == StatusCode::NOT_FOUND)
        .then(|| ((version.into(), "Eviction".into()), served))
}
