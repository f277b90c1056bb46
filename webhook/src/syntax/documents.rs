//! Reading YAML or JSON, whichever a text turns out to be.

use super::yaml::{self, Keep};
use super::{Dialect, Json, Span, SyntaxError, json, plain_yaml, span};
use crate::budget::Budget;

/// Whether kubectl would try the text as JSON first.
fn opens_like_json(text: &str, dialect: Dialect) -> bool {
    dialect == Dialect::Kubectl && text.trim_start().starts_with(['{', '['])
}

/// The documents in a text that stands by itself, and so has a budget of its own.
pub fn parse(text: &str, dialect: Dialect) -> Result<Vec<Json<'_>>, SyntaxError> {
    parse_within(text, dialect, &Budget::for_size(text.len()))
}

/// The documents in a text, empty ones included: a stream of JSON values, or else YAML.
pub(super) fn parse_within<'t>(
    text: &'t str,
    dialect: Dialect,
    budget: &Budget,
) -> Result<Vec<Json<'t>>, SyntaxError> {
    let as_yaml = || {
        if dialect == Dialect::Kubectl
            && let Some(document) = plain_yaml::read(text, budget)
        {
            return Ok(vec![document?]);
        }
        let trees = yaml::parse(text, dialect, Keep::Values, budget)?;
        Ok(trees.into_iter().map(|(value, _)| value).collect())
    };
    if !opens_like_json(text, dialect) {
        return as_yaml();
    }
    budget.spend(json::count_values(text), text.len())?;
    // Flow-style YAML also starts like this. If both parsers fail, report the error of the parser
    // that got further.
    json::parse_stream(text).or_else(|not_json| {
        as_yaml().map_err(|not_yaml: SyntaxError| {
            let is_better = not_yaml.limit().is_some() || not_yaml.offset > not_json.offset;
            if is_better { not_yaml } else { not_json }
        })
    })
}

/// The first document that is not empty, as kubectl reads it. Null if the text cannot be read.
pub fn first_document(text: &str) -> Json<'_> {
    let documents = parse(text, Dialect::Kubectl).unwrap_or_default();
    documents.into_iter().find(|document| !document.is_null()).unwrap_or_default()
}

/// Where everything is in each document that [`parse`] gives.
pub fn spans(text: &str, dialect: Dialect) -> Vec<Span> {
    if opens_like_json(text, dialect) && json::is_stream(text) {
        return span::of_json(text);
    }
    let trees = yaml::parse(text, dialect, Keep::Spans, &Budget::for_size(text.len()));
    trees.unwrap_or_default().into_iter().map(|(_, span)| span).collect()
}

/// The template that Helm names in a `# Source:` line at the opening of a document.
pub fn helm_source(document: &str) -> Option<&str> {
    let mut opening =
        document.lines().take_while(|line| line.is_empty() || line.starts_with(['#', '-']));
    opening.find_map(|line| line.strip_prefix("# Source: ")).map(str::trim)
}

/// The stream as UTF-8 without a byte order mark. Windows PowerShell writes UTF-16.
pub fn decoded<R: std::io::Read>(input: R) -> encoding_rs_io::DecodeReaderBytes<R, Vec<u8>> {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}
