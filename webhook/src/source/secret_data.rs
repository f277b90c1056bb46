//! Removes the data of Secrets from rendered YAML, so that the rest can be cached on disk.

use std::sync::LazyLock;

use memchr::memmem;
use regex_lite::Regex;

use crate::subject::helm;
use crate::syntax::{self, Dialect, Json, split_documents};

/// The placeholder for each value of a Secret. It looks like a SOPS-encrypted value, so that it is
/// never used as real data.
pub const NOT_SAVED: &str = "ENC[not saved]";
/// The placeholder for a value that SOPS has encrypted, which Foghorn could not have used anyway.
const ENCRYPTED: &str = "ENC[encrypted]";
const DATA_KEYS: [&str; 2] = ["data", "stringData"];

/// Returns the output with a placeholder for each value of its Secrets. Every document keeps its
/// number of lines. Returns None if some data cannot be removed, as when a Secret is nested in
/// another object.
pub fn without_secret_data(output: &[u8]) -> Option<Vec<u8>> {
    let mut kept = Vec::with_capacity(output.len());
    for chunk in split_documents(output) {
        let has = |words: &str| memmem::find(&chunk.bytes, words.as_bytes()).is_some();
        // CRDs are skipped, because they are long and their descriptions often mention Secrets.
        if !has("Secret") || has("\nkind: CustomResourceDefinition\n") {
            kept.extend(&chunk.bytes);
        } else {
            kept.extend(redacted(str::from_utf8(&chunk.bytes).ok()?)?.as_bytes());
        }
    }
    Some(kept)
}

fn redacted(document: &str) -> Option<String> {
    let parse = |text| syntax::parse(text, Dialect::Kubectl).ok();
    let mut objects = parse(document)?;
    let [object] = &mut objects[..] else {
        return objects.iter().all(|object| !holds_secret(object)).then(|| document.into());
    };
    if object.text("kind") != "Secret" {
        return (!holds_secret(object)).then(|| document.into());
    }
    // Foghorn checks the objects inside a Helm release record, so it needs that data.
    if helm::is_record(object) || holds_secret(object.get("metadata")) {
        return None;
    }
    for key in DATA_KEYS {
        match object.get_mut(key) {
            Some(Json::Map(fields)) => fields.iter_mut().for_each(|(_, value)| {
                let is_encrypted = value.as_str().is_some_and(|text| text.starts_with("ENC["));
                let is_placeholder = value.as_str() == Some(NOT_SAVED);
                let placeholder =
                    if is_encrypted && !is_placeholder { ENCRYPTED } else { NOT_SAVED };
                *value = Json::String(placeholder.into());
            }),
            None | Some(Json::Null) => {}
            Some(_) => return None,
        }
    }
    let text = with_data_of(object, document);
    // Parse the result again to prove that no value is left, however the document was formatted.
    (parse(&text)? == objects).then(|| text.clone())
}

/// Returns the document with its `data` and `stringData` blocks replaced by those of `secret`.
/// Comments are removed too, except Helm's `# Source:` line.
fn with_data_of(secret: &Json, document: &str) -> String {
    let (mut text, mut in_data) = (String::new(), false);
    for line in document.lines() {
        let key = line.split_once(':').map(|(key, _)| key).filter(|key| DATA_KEYS.contains(key));
        in_data = key.is_some() || (in_data && !line.starts_with(char::is_alphanumeric));
        let is_comment = line.trim_start().starts_with('#') && !line.starts_with("# Source: ");
        match key {
            Some(key) => text += &format!("{key}: {}", secret.get(key).to_value()),
            None if in_data || is_comment => {}
            None => text += line,
        }
        text.push('\n');
    }
    text
}

/// Returns whether a value contains a Secret with data anywhere, even inside a string.
fn holds_secret(json: &Json) -> bool {
    static KIND: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"kind"?:\s*["']?Secret\b"#).expect("the pattern is a constant")
    });
    let is_secret =
        json.text("kind") == "Secret" && DATA_KEYS.iter().any(|key| !json.get(key).is_null());
    is_secret
        || json.as_str().is_some_and(|text| text.contains("Secret") && KIND.is_match(text))
        || json.items().iter().any(holds_secret)
        || json.fields().iter().any(|(_, value)| holds_secret(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved(output: &str) -> Option<String> {
        without_secret_data(output.as_bytes()).map(|bytes| String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn a_secret_keeps_its_keys_and_its_lines_but_no_value() {
        let output = "---\n# Source: app/templates/a.yaml\n# was hunter2\napiVersion: v1\ndata:\n  a: hunter2\n\
            kind: Secret\nstringData:\n  b: |\n    hunter2\n\n    more\n  c: ENC[AES256_GCM,data:x]\ntype: Opaque\n\
            ---\nkind: Pod\nspec: {volumes: [{secret: {secretName: a}}]}\n";
        let kept = saved(output).unwrap();
        assert!(!kept.contains("hunter2") && !kept.contains("AES256"), "{kept}");
        assert_eq!(kept.lines().count(), output.lines().count());
        assert!(kept.contains(r#"stringData: {"b":"ENC[not saved]","c":"ENC[encrypted]"}"#));
        assert!(kept.contains("# Source: app/templates/a.yaml") && kept.contains("type: Opaque"));
        assert_eq!(saved(&kept).as_ref(), Some(&kept));
    }

    #[test]
    fn an_output_is_refused_if_a_value_would_remain() {
        for output in [
            r#"{"kind": "Secret", "data": {"a": "hunter2"}}"#,
            "kind: List\nitems:\n- kind: Secret\n  data: {a: hunter2}\n",
            "  kind: Secret\n  data:\n    a: hunter2\n",
            "kind: Secret\nstringData: hunter2\n",
            "kind: Secret\ndata: {a: hunter2\n",
            "kind: ConfigMap\ndata:\n  a: |\n    kind: Secret\n    data: {a: hunter2}\n",
            "kind: Secret\nmetadata:\n  annotations:\n    last: '{\"kind\":\"Secret\",\"data\":{\"a\":\"hunter2\"}}'\n",
        ] {
            assert_eq!(saved(output), None, "{output}");
        }
        let reference = "kind: HelmRelease\nspec:\n  valuesFrom: [{kind: Secret, name: a}]\n";
        assert_eq!(saved(reference).as_deref(), Some(reference));
    }
}
