//! A document that is embedded as text in an object, such as a config file in a ConfigMap.

use std::sync::{Arc, OnceLock};

use super::Object;
use crate::budget::Budget;
use crate::syntax::{Format, Json};

/// Config text that was found in a string field of an object, such as the YAML in a ConfigMap's
/// value. It may be only a part of that string, and it may hold several documents.
#[derive(Debug)]
pub struct Text {
    pub content: String,
    pub format: Format,
    /// The byte offset at which the content starts in the string. None if it had to be decoded.
    pub offset: Option<usize>,
    as_written: OnceLock<Vec<Json<'static>>>,
}

impl Text {
    pub fn new(content: &str, format: Format, offset: Option<usize>) -> Self {
        Self { content: content.into(), format, offset, as_written: OnceLock::new() }
    }
}

/// One embedded document. It is parsed once, and stays in memory as long as any finding refers to
/// it.
#[derive(Debug)]
pub struct Document {
    /// The embedded document that contains this one. None if the object itself does.
    pub outer: Option<Arc<Document>>,
    /// The pointer to the string in the containing object or document.
    pub pointer: String,
    pub text: Arc<Text>,
    /// The index of the YAML document within the text.
    pub index: usize,
    /// If this is an item of a List, its pointer within that YAML document.
    pub base: String,
    pub object: Object<'static>,
}

impl Document {
    /// Returns a key that distinguishes this document from the others in the same container.
    pub(super) fn position(&self) -> (&str, usize, usize, &str) {
        (&self.pointer, Arc::as_ptr(&self.text).addr(), self.index, &self.base)
    }

    /// Returns a scalar as it was written in the text.
    pub fn scalar(&self, pointer: &str) -> Option<String> {
        let records_version =
            self.object.written_as.iter().any(|written| written.pointer == pointer);
        if !records_version || (pointer == "/apiVersion" && self.base.is_empty()) {
            return self.object.json.at(pointer).scalar().map(Into::into);
        }
        // The parsed object no longer has its `managedFields`, and may have taken its API version
        // from its List. So parse the text again.
        let documents = self.text.as_written.get_or_init(|| {
            let Text { content, format, .. } = &*self.text;
            let documents =
                format.read(content, &Budget::for_size(content.len())).unwrap_or_default();
            documents.into_iter().map(Json::into_owned).collect()
        });
        documents.get(self.index)?.at(&self.base).at(pointer).scalar().map(Into::into)
    }
}
