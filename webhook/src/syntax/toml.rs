//! Parses TOML, the configuration format of Bottlerocket and containerd.

use toml_edit::{Document, Item, TableLike, Value};

use super::span::Key;
use super::tree::{Tree, leaf, list, mapping};
use super::{Json, SyntaxError};
use crate::budget::Budget;

/// Parses a TOML document. The parser cannot be interrupted, so its estimated cost is charged to
/// the budget first: it stores a token for every few bytes, and several hundred bytes for each
/// entry. The parser has a built-in nesting limit.
pub fn read(text: &str, budget: &Budget) -> Result<Tree, SyntaxError> {
    let entries = text.bytes().filter(|byte| b"=,[{.".contains(byte)).count();
    budget.spend(text.len() / 2 + 8 * entries, text.len())?;
    let document = Document::parse(text).map_err(|error| {
        SyntaxError::malformed(error.span().map_or(0, |span| span.start), error.message())
    })?;
    Ok(table(document.as_table()))
}

fn table(table: &dyn TableLike) -> Tree {
    let entries = table.iter().map(|(name, inner)| {
        let range = table.key(name).and_then(|key| key.span()).unwrap_or_default();
        let tree = match inner {
            Item::Value(inner) => value(inner),
            Item::Table(inner) => self::table(inner),
            Item::ArrayOfTables(tables) => {
                list(tables.iter().map(|item| self::table(item)).collect())
            }
            Item::None => leaf(Json::Null, None),
        };
        (Key { name: name.into(), range }, tree)
    });
    mapping(entries.collect())
}

fn value(written: &Value) -> Tree {
    let scalar = match written {
        Value::Array(items) => return list(items.iter().map(value).collect()),
        Value::InlineTable(inner) => return table(inner),
        Value::String(text) => text.value().clone().into(),
        Value::Integer(number) => Json::Number((*number.value()).into()),
        Value::Float(number) => {
            serde_json::Number::from_f64(*number.value()).map_or(Json::Null, Json::Number)
        }
        Value::Boolean(value) => Json::Bool(*value.value()),
        Value::Datetime(time) => time.value().to_string().into(),
    };
    leaf(scalar, written.span())
}
