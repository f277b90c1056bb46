//! Small objects that each set one field, and the result of sending them to a server.
//!
//! A row of `probes.tsv` puts a value at a pointer in its kind's object from `bases.tsv`. Its `also`
//! cell gives any other fields that must be set for the object to be valid. If a kind's API versions
//! differ in shape, it has a second base object, with a name such as `ResourceClaim v1beta1`.

use reqwest::{Method, StatusCode};
use serde_json::{Map, Value, json};

use crate::support::ControlPlane;

pub struct Probe {
    /// Its kind's row of `bases.tsv`.
    base: Vec<String>,
    object: Value,
    pointer: String,
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Kept,
    Dropped,
    Rejected(String),
}

/// A probe's dry run.
pub struct Trial {
    pub name: String,
    pub pointer: String,
    pub sent: Value,
    pub answer: Value,
    pub outcome: Outcome,
    /// The server's warnings, except those about the API version, which another policy covers.
    pub warnings: Vec<String>,
}

impl Probe {
    fn of(base: Vec<String>) -> Self {
        let mut object: Value = serde_json::from_str(&base[4]).unwrap();
        object["kind"] = json!(base[0].split(' ').next());
        if object["metadata"].is_null() {
            object["metadata"] = json!({"name": "probe"});
        }
        Self { base, object, pointer: "/kind".into() }
    }

    /// Returns each kind's base object, unchanged.
    pub fn plain() -> Vec<Self> {
        super::data("bases.tsv").into_iter().map(Self::of).collect()
    }

    pub fn all() -> Vec<Self> {
        let bases = super::data("bases.tsv");
        let build = |row: Vec<String>| {
            let mut probe = Self::of(bases.iter().find(|base| base[0] == row[0]).unwrap().clone());
            let also: Map<_, _> =
                if row[3].is_empty() { Map::new() } else { serde_json::from_str(&row[3]).unwrap() };
            for (pointer, value) in
                also.into_iter().chain([(row[1].clone(), row[2].parse().unwrap())])
            {
                *slot(&mut probe.object, &pointer) = value;
            }
            Self { pointer: row[1].clone(), ..probe }
        };
        super::data("probes.tsv").into_iter().map(build).collect()
    }

    /// None if the server has no version of its kind.
    pub fn try_on(&self, plane: &ControlPlane) -> Option<Trial> {
        self.base[1].split(' ').find_map(|version| self.try_as(version, plane))
    }

    fn try_as(&self, version: &str, plane: &ControlPlane) -> Option<Trial> {
        let mut sent = self.object.clone();
        sent["apiVersion"] = json!(version);
        let api = if version.contains('/') { "apis" } else { "api" };
        let scope = if self.base[3] == "namespace" { "/namespaces/default" } else { "" };
        let path = format!("/{api}/{version}{scope}/{}?dryRun=All", self.base[2]);
        let response = plane.request(Method::POST, &path).json(&sent).send().unwrap();
        let status = response.status();
        if status == StatusCode::NOT_FOUND {
            return None;
        }
        let headers = response
            .headers()
            .get_all("warning")
            .iter()
            .map(|header| header.to_str().unwrap().to_owned());
        let warnings =
            headers.filter(|warning| !warning.contains(&format!("\"{version} "))).collect();
        let answer: Value = response.json().unwrap();
        let value = sent.pointer(&self.pointer).unwrap();
        let outcome = match status {
            StatusCode::CREATED
                if answer.pointer(&self.pointer).is_some_and(|kept| holds(kept, value)) =>
            {
                Outcome::Kept
            }
            StatusCode::CREATED => Outcome::Dropped,
            StatusCode::UNPROCESSABLE_ENTITY => Outcome::Rejected(answer["message"].to_string()),
            _ => panic!("{status} for {sent}: {answer}"),
        };
        Some(Trial {
            name: format!("{} {}", self.base[0], self.pointer),
            pointer: self.pointer.clone(),
            sent,
            answer,
            outcome,
            warnings,
        })
    }
}

/// The place at a pointer, making any list or mapping that is missing on the way.
fn slot<'v>(root: &'v mut Value, pointer: &str) -> &'v mut Value {
    pointer.split('/').skip(1).fold(root, |value, segment| {
        if segment != "0" {
            return &mut value[segment.replace("~1", "/")];
        }
        if value.is_null() {
            *value = json!([null]);
        }
        &mut value[0]
    })
}

/// Whether `kept` is `sent`, apart from what a server adds.
fn holds(kept: &Value, sent: &Value) -> bool {
    match sent {
        Value::Object(fields) => {
            kept.is_object() && fields.iter().all(|(key, value)| holds(&kept[key], value))
        }
        Value::Array(items) => {
            items.iter().enumerate().all(|(index, item)| holds(&kept[index], item))
        }
        _ => kept == sent,
    }
}
