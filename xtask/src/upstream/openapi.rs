//! Reads the served kinds and their fields from an OpenAPI 2 document.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::Kind;

const GVK: &str = "x-kubernetes-group-version-kind";

pub struct OpenApi(Value);

/// The location of a field: its `group/Kind`, and a pointer in which `*` means any index or key.
pub type Location = (String, String);

pub struct Field<'a> {
    /// The field's full name, such as `io.k8s.api.core.v1.PodSpec.os`.
    pub name: String,
    pub description: &'a str,
}

impl OpenApi {
    pub fn parse(text: &str) -> Result<Self> {
        let document = Self(serde_json::from_str(text)?);
        // If a partial document were accepted, everything missing from it would be recorded as
        // removed.
        ensure!(
            document.resources().contains_key(&("v1".into(), "Pod".into()))
                && document.0["definitions"].is_object(),
            "it has no path or no definition for pods, so it is not the whole of swagger.json"
        );
        Ok(document)
    }

    /// Returns the resource name of each served kind. Subresources are left out.
    pub fn resources(&self) -> BTreeMap<Kind, String> {
        let mut resources = BTreeMap::new();
        for (path, item) in self.0["paths"].as_object().into_iter().flatten() {
            let resource = path.rsplit('/').next().unwrap_or(path);
            if path.contains("{name}") || path.contains("/watch/") {
                continue;
            }
            for gvk in ["get", "post"].map(|method| &item[method][GVK]) {
                if let Some((group, version, kind)) = parts(gvk) {
                    let version = format!("{group}/{version}").trim_start_matches('/').into();
                    resources.insert((version, kind.into()), resource.into());
                }
            }
        }
        resources
    }

    /// Returns every field that a user can write in some version of a served kind.
    pub fn fields(&self) -> BTreeMap<Location, Field<'_>> {
        let served = self.resources();
        let mut fields = BTreeMap::new();
        for (name, definition) in self.0["definitions"].as_object().into_iter().flatten() {
            let Some((group, version, kind)) = parts(&definition[GVK][0]) else { continue };
            let version = format!("{group}/{version}").trim_start_matches('/').into();
            if served.contains_key(&(version, kind.into())) {
                self.walk(&(format!("{group}/{kind}"), String::new()), &[name], &mut fields);
            }
        }
        fields
    }

    /// Adds the fields of the last definition in `trail`, and all the fields below them.
    fn walk<'a>(
        &'a self,
        at: &Location,
        trail: &[&str],
        fields: &mut BTreeMap<Location, Field<'a>>,
    ) {
        let Some(&owner) = trail.last() else { return };
        let properties = self.0["definitions"][owner]["properties"].as_object();
        for (key, property) in properties.into_iter().flatten().filter(|(key, _)| *key != "status")
        {
            let mut location = (at.0.clone(), format!("{}/{key}", at.1));
            let description = property["description"].as_str().unwrap_or("");
            let field = Field { name: format!("{owner}.{key}"), description };
            fields.entry(location.clone()).or_insert(field);

            let element = property.get("items").or(property.get("additionalProperties"));
            location.1.extend(element.map(|_| "/*"));
            let target = element.unwrap_or(property)["$ref"].as_str();
            let Some(target) = target.and_then(|target| target.rsplit('/').next()) else {
                continue;
            };
            // Pod templates are skipped, because the tables describe a pod only once.
            let is_template = target.ends_with(".PodTemplateSpec");
            if !is_template && !target.ends_with(".ObjectMeta") && !trail.contains(&target) {
                self.walk(&location, &[trail, &[target]].concat(), fields);
            }
        }
    }
}

fn parts(gvk: &Value) -> Option<(&str, &str, &str)> {
    Some((gvk["group"].as_str()?, gvk["version"].as_str()?, gvk["kind"].as_str()?))
}
