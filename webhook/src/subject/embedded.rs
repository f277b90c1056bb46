//! Finds the documents in a string, whether it is plain, encoded or part of a script.

use std::sync::Arc;

use super::decode::{self, Part};
use super::search::{Candidate, may_hold_documents};
use super::{Document, Object, Place, Text, is_patch, list_items};
use crate::budget::{Budget, Limit};
use crate::contract::Evidence;
use crate::knowledge::Knowledge;
use crate::syntax::{Format, Json, Splitter, script, template};

/// The maximum depth of text embedded in text.
const MAX_HOPS: usize = 6;

/// The documents that were found in a string.
#[derive(Default)]
pub struct Found {
    pub documents: Vec<Arc<Document>>,
    /// Whether the string consists only of documents with a `kind`. If not, policies can also
    /// search it as text.
    pub is_all: bool,
    /// The limit that stopped part of the string from being read, if any.
    pub limit: Option<Limit>,
}

/// The state while one string is being read.
struct Reading<'r> {
    budget: &'r Budget,
    known: &'r Knowledge,
    candidate: &'r Candidate<'r>,
    outer: &'r Place,
    found: Found,
}

/// Reads the documents in a string. `outer` is the place of the object or document that contains
/// the string.
pub fn read(candidate: &Candidate, outer: &Place, budget: &Budget, known: &Knowledge) -> Found {
    let mut reading = Reading { budget, known, candidate, outer, found: Found::default() };
    let outcome = reading.string(candidate.value.as_str().unwrap_or_default(), 0, 0);
    let found = reading.found;
    if outer.depth() >= MAX_HOPS && !found.documents.is_empty() {
        return Found { limit: Some(Limit::Embedding(MAX_HOPS)), ..Found::default() };
    }
    Found { is_all: outcome == Ok(true), limit: outcome.err().or(found.limit), ..found }
}

/// Returns whether a document has a kind. The kubeadm patches in a kind cluster config name a
/// `…Configuration` with no API version.
fn has_kind(json: &Json) -> bool {
    let kind = json.text("kind");
    !kind.is_empty() && (!json.text("apiVersion").is_empty() || kind.ends_with("Configuration"))
}

impl Reading<'_> {
    /// Reads the part of the string that starts at `offset`. `depth` is the number of
    /// here-documents and MIME parts around it. Returns whether it consisted only of documents with
    /// a `kind`.
    fn string(&mut self, text: &str, offset: usize, depth: usize) -> Result<bool, Limit> {
        if depth > MAX_HOPS {
            self.note(Some(Limit::Embedding(MAX_HOPS)))?;
        } else if let Some(bytes) = decode::bytes(text) {
            self.decoded(bytes)?;
        } else if decode::is_mime(text) {
            for part in decode::mime_parts(text, self.budget)? {
                match part {
                    Part::Plain(range) => {
                        let body = text.get(range.clone()).unwrap_or_default();
                        self.string(body, offset + range.start, depth + 1)?;
                    }
                    Part::Decoded(bytes) => self.decoded(bytes)?,
                }
            }
        } else {
            return self.plain(text, offset, depth);
        }
        Ok(false)
    }

    fn decoded(&mut self, bytes: Vec<u8>) -> Result<(), Limit> {
        let Some(text) = decode::text(bytes, self.budget)? else { return Ok(()) };
        let (before, text) = (self.found.documents.len(), text.trim_start_matches('\u{feff}'));
        let (is_wrapped, has_words) = (
            decode::is_encoded(text),
            self.known.may_hold_settings(text) || may_hold_documents(text),
        );
        if !is_wrapped && (has_words || self.candidate.is_values) && !self.is_script(text)? {
            self.structured(text, None)?;
        }
        // Policies have only seen the encoded form, so pass them the decoded text as a script. Text
        // that contains a Secret is never passed.
        let may_matter = is_wrapped || has_words;
        if self.found.documents.len() == before && may_matter && !text.contains("kind: Secret") {
            self.read(text, Format::Script, None)?;
        }
        Ok(())
    }

    /// Like [`Self::string`], for text that is not encoded.
    fn plain(&mut self, text: &str, offset: usize, depth: usize) -> Result<bool, Limit> {
        if text.contains(" --set") && self.known.may_hold_settings(text) {
            self.read(text, Format::Parameters, Some(offset))?;
        }
        if !self.is_script(text)? {
            return self.structured(text, Some(offset));
        }
        for body in script::heredocs(text, self.budget)? {
            // A `<<-` here-document may be indented with tabs, which YAML does not allow.
            let spaced = text[body.clone()].replace('\t', " ");
            self.string(&spaced, offset + body.start, depth + 1)?;
        }
        Ok(false)
    }

    /// Returns whether the text is a script, as opposed to YAML that contains one.
    fn is_script(&self, text: &str) -> Result<bool, Limit> {
        let is_mapping = |chunk: crate::syntax::Chunk| {
            let text = String::from_utf8_lossy(&chunk.bytes[chunk.bom()..]);
            Format::Yaml.read(&text, self.budget).is_ok_and(|documents| {
                documents.iter().all(|json| {
                    json.is_null() || json.fields().iter().any(|(key, _)| !key.contains(' '))
                })
            })
        };
        Ok((script::is_script(text) || !script::heredocs(text, self.budget)?.is_empty())
            && !Splitter::new(text.as_bytes()).map_while(Result::ok).take(2).all(is_mapping))
    }

    /// Reads the text one document at a time, as YAML, JSON, a template or TOML.
    fn structured(&mut self, text: &str, offset: Option<usize>) -> Result<bool, Limit> {
        let mut is_all = true;
        for chunk in Splitter::new(text.as_bytes()).map_while(Result::ok) {
            let range = chunk.offset + chunk.bom()..chunk.offset + chunk.bytes.len();
            drop(chunk);
            let (text, offset) = (&text[range.clone()], offset.map(|offset| offset + range.start));
            let before = self.found.documents.len();
            match Format::Yaml.read(text, self.budget) {
                Ok(documents) => is_all &= self.keep(documents, text, Format::Yaml, offset)?,
                Err(error) => {
                    is_all = false;
                    self.note(error.limit())?;
                    if error.limit().is_none() && template::is_template(text, error.offset) {
                        self.read(text, Format::Template(0), offset)?;
                    }
                }
            }
            let opens_table = |line: &str| {
                line.trim_start_matches('[').starts_with(|c: char| c.is_alphabetic() || c == '"')
                    && line.starts_with('[')
            };
            if self.found.documents.len() == before && text.lines().any(opens_table) {
                self.read(text, Format::Toml, offset)?;
            }
        }
        Ok(is_all)
    }

    /// Records that one document exceeded a limit, such as the nesting depth. Returns an error if
    /// the whole budget is used up.
    fn note(&mut self, limit: Option<Limit>) -> Result<(), Limit> {
        self.found.limit = self.found.limit.or(limit);
        self.budget.refusal().map_or(Ok(()), Err)
    }

    /// Parses the text in the given format, and keeps its documents if that succeeds.
    fn read(&mut self, text: &str, format: Format, offset: Option<usize>) -> Result<(), Limit> {
        match format.read(text, self.budget) {
            Ok(documents) => self.keep(documents, text, format, offset).map(drop),
            Err(error) => self.note(error.limit()),
        }
    }

    /// Keeps the documents that a policy may be interested in. Returns whether all of them had a
    /// `kind`.
    fn keep(
        &mut self,
        documents: Vec<Json>,
        text: &str,
        format: Format,
        offset: Option<usize>,
    ) -> Result<bool, Limit> {
        let may_matter = std::cell::LazyCell::new(|| {
            self.candidate.is_values
                || matches!(format, Format::Script)
                || self.known.may_hold_settings(text)
                || may_hold_documents(text)
        });
        let shared = std::cell::LazyCell::new(|| Arc::new(Text::new(text, format.clone(), offset)));
        let (mut is_all, mut kept) = (true, Vec::new());
        for (index, mut json) in documents.into_iter().enumerate() {
            let members = match list_items(&mut json) {
                Some(items) => (0..).map(|index| format!("/items/{index}")).zip(items).collect(),
                None => vec![(String::new(), json)],
            };
            for (base, json) in members {
                is_all &= has_kind(&json) || json.is_null();
                let mut object = if has_kind(&json) {
                    Object::written(json.into_owned(), Evidence::File, None)
                } else if (!json.fields().is_empty() || is_patch(json.items())) && *may_matter {
                    let mut object = Object::without_kind(json.into_owned());
                    object.identity.name = self.candidate.name.into();
                    object
                } else {
                    continue;
                };
                if matches!(format, Format::Template(_)) {
                    object.mark_partial("");
                }
                // Besides its values, a document uses several hundred bytes and a copy of the
                // pointer.
                self.budget.spend(8, self.candidate.at.len() + self.candidate.name.len())?;
                let (outer, pointer) = (self.outer.document.clone(), self.candidate.at.clone());
                kept.push(Arc::new(Document {
                    outer,
                    pointer,
                    text: shared.clone(),
                    index,
                    base,
                    object,
                }));
            }
        }
        self.found.documents.append(&mut kept);
        Ok(is_all)
    }
}
