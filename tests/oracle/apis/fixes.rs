//! Sends the `fixed` objects of the policy's cases to a real server, which must accept them. If it
//! also serves the old version, its own conversion of the old object must give the same result.

use std::collections::BTreeMap;

use reqwest::Method;
use serde_json::{Value, json};

use super::{Comparisons, Kind, Served};
use crate::support::{self, ControlPlane};

/// Returns the policy's cases. kubectl converts them to JSON, so each is made to look like an
/// object.
fn cases(plane: &ControlPlane) -> Vec<Value> {
    let mut documents = String::new();
    for file in std::fs::read_dir(support::root().join("policies/api-versions/cases")).unwrap() {
        for case in std::fs::read_to_string(file.unwrap().path()).unwrap().split("\n---\n") {
            documents += &format!(
                "---\napiVersion: example.com/v1\nkind: Case\nmetadata: {{name: case}}\n{case}\n"
            );
        }
    }
    let convert = ["patch", "--local", "--type=merge", "--patch={}", "--output=json", "-f", "-"];
    let json = plane.kubectl(&convert, documents).exits(0).stdout;
    serde_json::Deserializer::from_str(&json).into_iter().map(Result::unwrap).collect()
}

fn kind_of(object: &Value) -> Kind {
    let text = |key: &str| object[key].as_str().unwrap().to_owned();
    (text("apiVersion"), text("kind"))
}

/// The object as the server would store it, or the server's refusal.
fn create(plane: &ControlPlane, path: &str, object: &Value) -> Result<Value, String> {
    let response = plane.request(Method::POST, path).json(object).send().unwrap();
    if response.status().is_success() {
        Ok(response.json().unwrap())
    } else {
        Err(response.text().unwrap())
    }
}

/// Removes the fields that differ from one write to the next.
fn meaning(mut object: Value) -> Value {
    object["metadata"] = json!({"labels": object["metadata"]["labels"]});
    object["status"] = Value::Null;
    object
}

pub fn compare(
    comparisons: &mut Comparisons,
    plane: &ControlPlane,
    served: &BTreeMap<Kind, Served>,
) {
    for case in cases(plane) {
        let (old, fixed) = (&case["object"], &case["fixed"]);
        if fixed.is_null() || fixed == old {
            continue;
        }
        let kind = kind_of(fixed);
        let Some(Served { path, .. }) = served.get(&kind) else { continue };
        let accepted = create(plane, &format!("{path}?dryRun=All&fieldValidation=Strict"), fixed);
        comparisons.compare("fixes that pass a dry run", &kind, None, accepted.as_ref().err());

        let source = served.get(&kind_of(old)).filter(|source| source.path != *path);
        if let (Some(source), Ok(accepted)) = (source, accepted) {
            let stored = create(plane, &source.path, old).unwrap();
            let path = format!("{path}/{}", stored["metadata"]["name"].as_str().unwrap());
            let converted = plane.get(&path);
            plane.request(Method::DELETE, &path).send().unwrap().error_for_status().unwrap();
            comparisons.compare(
                "fixes that match the server's conversion",
                &kind,
                meaning(accepted),
                meaning(converted),
            );
        }
    }
    assert!(comparisons.counts.contains_key("fixes that pass a dry run"), "no fix was tried");
}
