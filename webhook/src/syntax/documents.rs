//! Parses text that may be either YAML or JSON.

use super::yaml::{self, Keep};
use super::{Dialect, Json, Span, SyntaxError, json, plain_yaml, span};
use crate::budget::Budget;

/// Returns whether kubectl would try to parse the text as JSON before trying YAML.
fn opens_like_json(text: &str, dialect: Dialect) -> bool {
    dialect == Dialect::Kubectl && text.trim_start().starts_with(['{', '['])
}

/// Parses the documents in a standalone text, using a new budget based on the size of the text.
pub fn parse(text: &str, dialect: Dialect) -> Result<Vec<Json<'_>>, SyntaxError> {
    parse_within(text, dialect, &Budget::for_size(text.len()))
}

/// Parses a stream of JSON values or YAML documents, charging the work to `budget`. Empty documents
/// are included in the result.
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
    // Text that starts like JSON may be flow-style YAML, so try that next. If both parsers fail,
    // report the error of the parser that got further.
    json::parse_stream(text).or_else(|not_json| {
        as_yaml().map_err(|not_yaml: SyntaxError| {
            let is_better = not_yaml.limit().is_some() || not_yaml.offset > not_json.offset;
            if is_better { not_yaml } else { not_json }
        })
    })
}

/// Returns the first non-empty document, parsed as kubectl would. Returns null if the text cannot
/// be parsed.
pub fn first_document(text: &str) -> Json<'_> {
    let documents = parse(text, Dialect::Kubectl).unwrap_or_default();
    documents.into_iter().find(|document| !document.is_null()).unwrap_or_default()
}

/// Returns the byte positions of the values in each document that [`parse`] returns.
pub fn spans(text: &str, dialect: Dialect) -> Vec<Span> {
    if opens_like_json(text, dialect) && json::is_stream(text) {
        return span::of_json(text);
    }
    let trees = yaml::parse(text, dialect, Keep::Spans, &Budget::for_size(text.len()));
    trees.unwrap_or_default().into_iter().map(|(_, span)| span).collect()
}

/// Returns the template path from the `# Source:` comment that Helm writes at the top of each
/// rendered document.
pub fn helm_source(document: &str) -> Option<&str> {
    let mut opening =
        document.lines().take_while(|line| line.is_empty() || line.starts_with(['#', '-']));
    opening.find_map(|line| line.strip_prefix("# Source: ")).map(str::trim)
}

/// Wraps a stream so that it yields UTF-8 without a byte order mark. This is needed because Windows
/// PowerShell writes files as UTF-16.
pub fn decoded<R: std::io::Read>(input: R) -> encoding_rs_io::DecodeReaderBytes<R, Vec<u8>> {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}
