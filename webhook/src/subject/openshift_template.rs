//! Fills in the parameters of an OpenShift Template with their default values.

use std::collections::HashMap;

use crate::contract::Identity;
use crate::syntax::{Json, pointer};

/// The maximum number of bytes that filling in one Template may add, including the recorded
/// pointers.
const MOST_BYTES: usize = 1 << 20;

/// Replaces `${NAME}` and `${{NAME}}` in a Template's objects, and returns a pointer to each value
/// that has changed. Objects of other kinds are left alone.
pub fn fill_in(json: &mut Json, identity: &Identity) -> Vec<String> {
    if identity.kind != "Template"
        || !matches!(&*identity.api_version, "template.openshift.io/v1" | "v1")
    {
        return Vec::new();
    }
    let defaults = json.get("parameters").items().iter().filter_map(|parameter| {
        Some((parameter.text("name").to_owned(), parameter.get("value").scalar()?.into_owned()))
    });
    let mut filling = Filling { defaults: defaults.collect(), changed: Vec::new(), spent: 0 };
    if let Some(objects) = json.get_mut("objects") {
        filling.visit(objects, &mut "/objects".into());
    }
    filling.changed
}

struct Filling {
    defaults: HashMap<String, String>,
    changed: Vec<String>,
    spent: usize,
}

impl Filling {
    fn visit(&mut self, json: &mut Json, at: &mut String) {
        let mut descend = |key: &str, value: &mut Json| {
            let length = at.len();
            pointer::push(at, key);
            self.visit(value, at);
            at.truncate(length);
        };
        match json {
            Json::List(items) => items
                .iter_mut()
                .enumerate()
                .for_each(|(index, item)| descend(&index.to_string(), item)),
            // Names stay as written, because findings and baselines refer to them.
            Json::Map(fields) => (fields.iter_mut().filter(|(key, _)| key != "metadata"))
                .for_each(|(key, value)| descend(key, value)),
            Json::String(text) if text.contains("${") && self.spent < MOST_BYTES => {
                if let Some(value) = self.filled(text) {
                    self.spent += at.len();
                    self.changed.push(at.clone());
                    *json = value;
                }
            }
            _ => {}
        }
    }

    /// Returns the text with its parameters filled in, or None if it uses no parameter that has a
    /// default.
    fn filled(&mut self, text: &str) -> Option<Json<'static>> {
        // `${{NAME}}` is replaced with a JSON value of any type.
        if let Some(name) = text.strip_prefix("${{").and_then(|rest| rest.strip_suffix("}}")) {
            let value = self.defaults.get(name)?;
            self.spent += value.len();
            return Some(
                Json::parse(value).map_or_else(|_| value.clone().into(), Json::into_owned),
            );
        }
        let mut parts = text.split("${");
        let mut filled = parts.next()?.to_owned();
        for part in parts {
            let reference = part.split_once('}').filter(|_| self.spent < MOST_BYTES);
            match reference.and_then(|(name, rest)| Some((self.defaults.get(name)?, rest))) {
                Some((value, rest)) => {
                    self.spent += value.len();
                    filled.extend([value.as_str(), rest]);
                }
                None => filled.extend(["${", part]),
            }
        }
        (filled != text).then(|| filled.into())
    }
}
