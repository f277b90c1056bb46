//! Implements `foghorn policy inspect`, which describes a compiled policy.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::engine::Policy;
use crate::text::printable;

pub fn describe(policy: &Policy, size: usize) -> Value {
    let (imports, exports) = policy.interfaces();
    let rules =
        policy.manifest.rules.iter().map(|rule| json!({"id": rule.id, "summary": rule.summary}));
    json!({
        "name": policy.name(),
        "version": policy.manifest.version,
        "knows": policy.manifest.knows.map(|release| release.to_string()),
        "size": size,
        "digest": policy.digest,
        "exports": exports,
        "imports": imports,
        "rules": rules.collect::<Value>(),
    })
}

pub fn write(description: &Value, out: &mut dyn Write) -> io::Result<()> {
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Object(rule) => {
            rule.values().filter_map(Value::as_str).collect::<Vec<_>>().join("  ")
        }
        size => format!("{size} bytes"),
    };
    for (key, value) in
        description.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null())
    {
        let labels = std::iter::once(key.as_str()).chain(std::iter::repeat(""));
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        labels
            .zip(items)
            .try_for_each(|(label, item)| writeln!(out, "{label:8} {}", printable(&text(item))))?;
    }
    Ok(())
}
