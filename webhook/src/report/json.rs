//! Helpers for the output formats that are based on JSON.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

use crate::text::PrintableJson;

pub fn write(document: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(PrintableJson(out), document)?;
    writeln!(out)
}

/// Removes the null fields of a JSON object.
pub fn pruned(mut value: Value) -> Value {
    value.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    value
}
