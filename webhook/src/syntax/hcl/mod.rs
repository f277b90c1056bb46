//! Parses Terraform's language (HCL). Nested blocks become lists, as they do in a Terraform plan.

mod evaluate;
mod parse;
mod scope;

use std::collections::HashMap;

use hcl_edit::Span as _;
use hcl_edit::structure::{Block, Body, Structure};

use super::span::Key;
use super::tree::{Tree, list, mapping};
use super::{Json, Span, SyntaxError};
use crate::budget::Budget;
use evaluate::Evaluator;
pub use evaluate::{Open, Scope, UNKNOWN};
pub use parse::in_pieces;
use parse::parse;

/// Parses a file into one document for each top-level block, plus one for any attributes outside
/// blocks. A block's body is nested under its type and labels, so `resource "a" "b" {}` becomes
/// `{"resource": {"a": {"b": {}}}}`.
pub fn read(text: &str, scope: &Scope, budget: &Budget) -> Result<Vec<Tree>, SyntaxError> {
    let (file, evaluator) = (parse(text, budget)?, Evaluator::new(scope, budget));
    let document = |block: &Block| {
        let labels = block.labels.iter().map(|label| label.as_str()).rev();
        labels.chain([block.ident.as_str()]).fold(
            body(&block.body, true, &evaluator),
            |inner, name| {
                let range = block.ident.span().unwrap_or_default();
                mapping(vec![(Key { name: name.into(), range }, inner)])
            },
        )
    };
    let loose = file.attributes().next().map(|_| body(&file, false, &evaluator));
    let documents = file.blocks().map(document).chain(loose).collect();
    evaluator.finish().map(|()| documents)
}

/// Evaluates one expression, letting `file()` and `templatefile()` read files through `open`.
/// Returns `None` if the expression is malformed or exceeds the budget.
pub fn with_files(
    expression: &str,
    scope: &Scope,
    open: Open,
    budget: &Budget,
) -> Option<Json<'static>> {
    let file = parse(&format!("value = {expression}\n"), budget).ok()?;
    let evaluator = Evaluator::new(scope, budget).opening(open);
    let (value, _) = evaluator.tree(&file.get_attribute("value")?.value);
    evaluator.finish().ok().map(|()| value)
}

fn body(body: &Body, with_blocks: bool, evaluator: &Evaluator) -> Tree {
    let mut entries = Vec::new();
    let (mut blocks, mut positions) = (Vec::<(Key, Vec<Tree>)>::new(), HashMap::new());
    for structure in body {
        match structure {
            Structure::Attribute(attribute) => {
                let range = attribute.key.span().unwrap_or_default();
                let key = Key { name: attribute.key.as_str().into(), range };
                let (value, mut span) = evaluator.tree(&attribute.value);
                // By default a list's span covers only its items. Widen it to the whole expression,
                // because the text of the span may be parsed again by `with_files`.
                if let Some(whole) = attribute.value.span().filter(|_| span.style.is_list()) {
                    (span.start, span.end) = (whole.start, whole.end);
                }
                entries.push((key, (value, span)));
            }
            Structure::Block(block) if with_blocks => {
                let (name, (value, span)) = nested(block, evaluator);
                let range = block.ident.span().unwrap_or_default();
                let item =
                    (value, Span { start: range.start, end: span.end.max(range.end), ..span });
                let position = *positions.entry(name).or_insert(blocks.len());
                match blocks.get_mut(position) {
                    Some((_, items)) => items.push(item),
                    None => blocks.push((Key { name: name.into(), range }, vec![item])),
                }
            }
            Structure::Block(_) => {}
        }
    }
    entries.extend(blocks.into_iter().map(|(key, items)| (key, list(items))));
    mapping(entries)
}

/// Returns the name and content of a nested block. A `dynamic "x"` block is treated as one `x`
/// block, and is marked as depending on a variable because Terraform may generate no block.
fn nested<'b>(block: &'b Block, evaluator: &Evaluator) -> (&'b str, Tree) {
    match (block.ident.as_str(), block.labels.first(), block.body.get_blocks("content").next()) {
        ("dynamic", Some(name), Some(content)) => {
            let (value, span) = body(&content.body, true, evaluator);
            (name.as_str(), (value, Span { is_variable: true, ..span }))
        }
        (name, ..) => (name, body(&block.body, true, evaluator)),
    }
}
