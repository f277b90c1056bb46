//! Reads the files that a `helm_release` takes its values from, as in
//! `values = [file("${path.module}/values.yaml")]`.

use std::cell::RefCell;

use super::module::Module;
use crate::budget::Budget;
use crate::source::file_type::FileType;
use crate::source::paths::real;
use crate::source::site::Layers;
use crate::syntax::hcl::{self, UNKNOWN};
use crate::syntax::typed::Origin;
use crate::syntax::{Format, Json};

/// A larger file is not read, and its values stay unknown.
const MOST_BYTES: u64 = 1 << 20;

/// Returns a copy of the release with the text of its values files in `values`, and their real
/// paths in `values_files`. Returns None if the release reads no file.
pub fn with_files<'j>(
    release: &Json<'j>,
    layers: &Layers,
    module: &Module,
    budget: &Budget,
) -> Option<Json<'j>> {
    let (page, at) = layers.of("values");
    let Format::Hcl(scope) = &page.format else { return None };
    if release.get("values").is_null() {
        return None;
    }
    let range = page.with_span(&at.join("/values"), |span| span.start..span.end)?;
    let expression = page.text.get(range).filter(|text| text.contains("file"))?;
    let opened = RefCell::new(Vec::new());
    let open = |path: &str| {
        let file = real(&module.folder.join(path));
        // Only YAML files are read. A private key or a state file must not reach a chart, because
        // reports may quote the chart's output.
        let is_allowed = matches!(FileType::of(&file), FileType::Yaml | FileType::Template)
            && module.boundary.has_file(&file)
            && file.metadata().is_ok_and(|metadata| metadata.len() <= MOST_BYTES)
            && budget.refusal().is_none();
        let text = is_allowed.then(|| Origin::open(&file).ok())??.text;
        opened.borrow_mut().push(Json::from(file.display().to_string()));
        Some(text)
    };
    let values = hcl::with_files(expression, scope, &open, budget)?;
    let (Json::List(mut texts), files) = (values, opened.take()) else { return None };
    if files.is_empty() {
        return None;
    }
    // Malformed values are dropped here, because Helm's error message could quote them.
    for text in &mut texts {
        let documents = text.as_str().and_then(|text| Format::Yaml.read(text, budget).ok());
        if !documents
            .is_some_and(|documents| documents.iter().all(|json| json.is_map() || json.is_null()))
        {
            *text = UNKNOWN.to_owned().into();
        }
    }
    let mut release = release.clone();
    release.set("values", Json::List(texts));
    release.set("values_files", Json::List(files));
    Some(release)
}
