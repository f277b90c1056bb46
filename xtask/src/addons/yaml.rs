//! Reads a table that is a list of mappings in YAML, in JSON or in a page's front matter.

use anyhow::{Context, Result, bail, ensure};
use libyaml_safer::{Document, NodeData, Parser};

use super::Record;

/// Returns the items of the list under the top-level key `list`, or of the document itself. A
/// column is a path such as `dependencies.kubernetes`, and at least one item must have it.
pub fn records(text: &str, list: Option<&str>, columns: &[&str]) -> Result<Vec<Record>> {
    let mut parser = Parser::new();
    parser.set_input(text.as_bytes());
    let document = Document::load(&mut parser)?;
    let node = match list {
        Some(key) => child(&document, ROOT, key).with_context(|| format!("it has no `{key}`"))?,
        None => ROOT,
    };
    let Some(NodeData::Sequence { items, .. }) = data(&document, node) else {
        bail!("`{}` is not a list", list.unwrap_or("the document"));
    };
    let mut records = vec![Record::new(); items.len()];
    for &column in columns {
        for (record, &item) in records.iter_mut().zip(items) {
            let node = column.split('.').try_fold(item, |node, key| child(&document, node, key));
            if let Some(node) = node {
                let text = cell(&document, node);
                let text = text.with_context(|| format!("a `{column}` is not text or a list"))?;
                record.insert(column.to_owned(), text);
            }
        }
        ensure!(records.iter().any(|record| record.contains_key(column)), "no row has `{column}`");
    }
    Ok(records)
}

/// The index that libyaml gives a document's top node.
const ROOT: i32 = 1;

fn data(document: &Document, node: i32) -> Option<&NodeData> {
    document.get_node(node).map(|node| &node.data)
}

/// Returns a scalar as it is written, so that 1.30 does not become 1.3.
fn scalar(document: &Document, node: i32) -> Option<&str> {
    let NodeData::Scalar { value, .. } = data(document, node)? else { return None };
    Some(value)
}

fn child(document: &Document, node: i32, key: &str) -> Option<i32> {
    let NodeData::Mapping { pairs, .. } = data(document, node)? else { return None };
    pairs.iter().find(|pair| scalar(document, pair.key) == Some(key)).map(|pair| pair.value)
}

/// Returns a scalar, or a list of scalars joined by commas.
fn cell(document: &Document, node: i32) -> Option<String> {
    let NodeData::Sequence { items, .. } = data(document, node)? else {
        return scalar(document, node).map(String::from);
    };
    let texts: Option<Vec<_>> = items.iter().map(|&item| scalar(document, item)).collect();
    Some(texts?.join(", "))
}
