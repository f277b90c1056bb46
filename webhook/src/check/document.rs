//! Checking one document of a file.

use super::locate::Locator;
use super::walk::Input;
use crate::engine::PolicySet;
use crate::engine::contract::Evidence;
use crate::judge::Judge;
use crate::report::{Source, Tally};
use crate::subject::{Object, list_items};
use crate::syntax::{self, Chunk, Dialect, Json};

/// One worker's view of a run.
pub struct Checker<'r> {
    pub set: &'r PolicySet,
    pub judge: &'r Judge,
    pub tally: Tally,
}

/// A value in a chunk: which document, and where in it.
#[derive(Clone, Copy)]
pub struct At<'a> {
    pub document: usize,
    pub pointer: &'a str,
}

impl Checker<'_> {
    pub fn chunk(&mut self, input: &Input, chunk: &Chunk) {
        let bytes = &chunk.bytes[chunk.bom()..];
        let text = match str::from_utf8(bytes) {
            Ok(text) => text,
            Err(error) => {
                let line =
                    chunk.line + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count();
                let source = Source { line: Some(line), ..Source::file(&input.name) };
                return self.tally.problem(Some(source), "not UTF-8 text; save the file as UTF-8");
            }
        };
        let locator = Locator::new(input, chunk, text);
        match syntax::parse(text, Dialect::Kubectl) {
            Ok(documents) => {
                for (document, json) in documents.into_iter().enumerate() {
                    self.value(json, At { document, pointer: "" }, &locator);
                }
            }
            Err(error) => self.tally.problem(Some(locator.offset(error.offset)), error.message),
        }
    }

    fn value(&mut self, mut json: Json, at: At, locator: &Locator) {
        if let Some(items) = list_items(&mut json) {
            for (index, item) in items.into_iter().enumerate() {
                self.value(
                    item,
                    At { pointer: &format!("{}/items/{index}", at.pointer), ..at },
                    locator,
                );
            }
        } else if is_object(&json) || is_distribution_config(&json) {
            self.object(&Object::written(json, Evidence::File, None), at, locator);
        } else if !json.is_null() && locator.input.met_in_walk && at.pointer.is_empty() {
            self.tally.skipped += 1;
        } else if !json.is_null() {
            self.tally.problem(
                Some(locator.value(at)),
                "not a Kubernetes object: it needs an apiVersion and a kind",
            );
        }
    }

    fn object(&mut self, object: &Object, at: At, locator: &Locator) {
        for (mut finding, fact) in
            self.tally.examine(self.set, self.judge, object, &|| Some(locator.value(at)))
        {
            locator.place(&mut finding, &fact, object, at);
            self.tally.findings.push(finding);
        }
    }
}

fn is_object(json: &Json) -> bool {
    !json.text("apiVersion").is_empty() && !json.text("kind").is_empty()
}

/// The config files of Talos, k3s and RKE2 have no kind.
fn is_distribution_config(json: &Json) -> bool {
    let is_talos = json.text("version") == "v1alpha1"
        && (json.get("machine").is_map() || json.get("cluster").is_map());
    is_talos
        || json
            .fields()
            .iter()
            .any(|(key, _)| key.starts_with("kube") && key.trim_end_matches('+').ends_with("-arg"))
}
