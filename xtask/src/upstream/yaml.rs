//! Parses upstream's YAML files into JSON values in which every scalar is a string.

use anyhow::{Context, Result, bail, ensure};
use libyaml_safer::{Document, NodeData, Parser};
use serde_json::Value;

/// The maximum nesting depth. It is more than any real file needs, and stops a cycle of aliases.
const MAX_DEPTH: usize = 16;

/// Parses the first document of a text.
pub fn document(text: &str) -> Result<Value> {
    let mut parser = Parser::new();
    parser.set_input(text.as_bytes());
    value(&Document::load(&mut parser)?, 1, 0)
}

/// Parses a document that must be a list with at least one item.
pub fn list(text: &str) -> Result<Vec<Value>> {
    match document(text)? {
        Value::Array(items) if !items.is_empty() => Ok(items),
        _ => bail!("it is not a YAML list with something in it"),
    }
}

/// Returns the string under a key that an item must have.
pub fn text<'v>(item: &'v Value, key: &str) -> Result<&'v str> {
    item[key].as_str().with_context(|| format!("no `{key}` in {item}"))
}

fn value(document: &Document, index: i32, depth: usize) -> Result<Value> {
    ensure!(depth < MAX_DEPTH, "it is nested too deeply");
    let child = |index| value(document, index, depth + 1);
    Ok(match document.get_node(index).map(|node| &node.data) {
        Some(NodeData::Scalar { value, .. }) => value.as_str().into(),
        Some(NodeData::Sequence { items, .. }) => {
            items.iter().map(|&item| child(item)).collect::<Result<_>>()?
        }
        Some(NodeData::Mapping { pairs, .. }) => {
            let mut map = serde_json::Map::new();
            for pair in pairs {
                map.insert(child(pair.key)?.as_str().unwrap_or("").into(), child(pair.value)?);
            }
            map.into()
        }
        _ => Value::Null,
    })
}
