//! Reads a rule file: a policy that is written in YAML, and that the built-in `custom` module runs.

use std::io::Read;

use anyhow::{Context, Error, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::builtins::is_builtin_name;
use super::settings::BadSettings;
use super::validate;
use crate::syntax::typed::Origin;
use crate::syntax::{Dialect, Json, decoded};

/// The maximum size of a rule file. It equals the most that a ConfigMap can store.
const MAX_RULE_FILE: usize = 1 << 20;
/// The built-in policy that runs a rule file's rules.
pub const RULES_POLICY: &str = "custom";
/// The built-in policy that checks a rule file's add-ons.
pub const ADDONS_POLICY: &str = "addons";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mapping with `name` and `rules`")]
struct Content {
    name: String,
    rules: Option<Vec<Value>>,
    addons: Option<Vec<Value>>,
}

#[derive(Clone)]
pub struct RuleFile {
    pub name: String,
    pub rules: Vec<Value>,
    pub addons: Vec<Value>,
    origin: Origin,
    /// The index of the rule file's YAML document within the file, for locating errors.
    document: usize,
}

pub fn has_yaml_name(name: &str) -> bool {
    name.ends_with(".yaml") || name.ends_with(".yml")
}

/// Returns whether a source's bytes should be read as a rule file rather than as a Wasm module.
pub fn is_rule_file(bytes: &[u8], source: &str) -> bool {
    has_yaml_name(source)
        || !(bytes.is_empty() || bytes.starts_with(b"\0") || source.ends_with(".wasm"))
}

fn text_of(bytes: &[u8], name: &str) -> Result<Origin> {
    ensure!(
        bytes.len() <= MAX_RULE_FILE,
        "it is larger than the rule file limit of {} MiB",
        MAX_RULE_FILE >> 20
    );
    let mut text = String::new();
    decoded(bytes).read_to_string(&mut text).context("it is neither a Wasm module nor text")?;
    Ok(Origin { name: name.into(), text })
}

/// Returns whether a YAML file in a policy folder is clearly not a rule file, such as a
/// kustomization. An empty or malformed file returns false, because it may be a rule file that is
/// still being written.
pub fn is_other_yaml(bytes: &[u8]) -> bool {
    let Ok(origin) = text_of(bytes, "") else { return false };
    let Ok(documents) = origin.documents(Dialect::Config) else { return false };
    let is_other = |(_, document): &(usize, Json)| {
        let has = |key| !document.get(key).is_null();
        let has_entries =
            ["rules", "addons"].iter().any(|key| !document.get(key).items().is_empty());
        has("apiVersion") || !(has("name") || has_entries)
    };
    !documents.is_empty() && documents.iter().all(is_other)
}

impl RuleFile {
    pub fn read(bytes: &[u8], source: &str) -> Result<Self> {
        let origin = text_of(bytes, if source.is_empty() { "the rule file" } else { source })?;
        let documents = origin.documents(Dialect::Config)?;
        let [(document, json)] = &documents[..] else {
            return Err(anyhow!("a rule file holds one YAML document, not {}", documents.len()));
        };
        let (Content { name, rules, addons }, document) =
            (origin.read(*document, json)?, *document);
        let at_name = |reason: String| origin.error_at(document, "/name", &reason);
        validate::name("policy name", &name).map_err(at_name)?;
        if is_builtin_name(&name) {
            return Err(at_name(format!(
                "`{name}` is the name of a built-in policy; choose another"
            )));
        } else if rules.is_none() && addons.is_none() {
            return Err(origin.error_at(document, "", "it has neither `rules` nor `addons`"));
        }
        let (rules, addons) = (rules.unwrap_or_default(), addons.unwrap_or_default());
        drop(documents);
        Ok(Self { name, rules, addons, origin, document })
    }

    pub fn addon_names(&self) -> impl Iterator<Item = &str> {
        self.addons.iter().filter_map(|addon| addon["name"].as_str())
    }

    /// Converts a policy's complaint about part of this rule file into an error with that part's
    /// line number.
    pub fn locate(&self, objection: &BadSettings) -> Error {
        self.origin.error_at(self.document, &objection.pointer, &objection.reason)
    }

    /// Adds the line number to an error if it is a [`BadSettings`], and returns any other error
    /// unchanged.
    pub(super) fn locate_error(&self, error: Error) -> Error {
        error.downcast_ref().map(|objection| self.locate(objection)).unwrap_or(error)
    }
}
