//! Stores an object compactly until it is needed again.

use super::Object;
use crate::syntax::Json;

/// An object whose content is kept as JSON text, which takes far less memory than a parsed tree.
pub struct Packed {
    json: Box<str>,
    rest: Object<'static>,
}

fn with<'j>(object: &Object, json: Json<'j>) -> Object<'j> {
    Object {
        json,
        identity: object.identity.clone(),
        written_as: object.written_as.clone(),
        defaulted: object.defaulted,
        has_inferred_namespace: object.has_inferred_namespace,
        fragments: object.fragments.clone(),
    }
}

impl Packed {
    pub fn of(object: &Object) -> Self {
        let json = serde_json::to_string(&object.json).expect("JSON is written to memory");
        // An object that is nested too deeply to be parsed again is kept as a tree.
        match Json::parse(&json).is_ok() {
            true => Self { json: json.into(), rest: with(object, Json::Null) },
            false => Self { json: "".into(), rest: with(object, object.json.clone().into_owned()) },
        }
    }

    /// Returns the approximate size in bytes.
    pub fn size(&self) -> usize {
        self.json.len()
    }

    pub fn unpacked(&self) -> Object<'_> {
        with(&self.rest, Json::parse(&self.json).unwrap_or_else(|_| self.rest.json.clone()))
    }
}
