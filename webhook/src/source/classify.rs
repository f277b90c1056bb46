//! Distinguishes Kubernetes manifests from the other files in a repository. A folder walk skips the
//! other files, but a broken manifest must never be mistaken for an unrelated file and skipped.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::page::Page;
use crate::contract::Evidence;
use crate::knowledge::Knowledge;
use crate::subject::Object;
use crate::syntax::{Format, Json, SyntaxError};

/// Returns whether the text contains a keyword that suggests Kubernetes, such as `kube` or `k8s`.
pub fn mentions_kubernetes(text: &str) -> bool {
    const WORDS: &str =
        "kube k8s k3s rke2 talos toleration nodeSelector eksctl aws_eks google_container";
    static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let search = AhoCorasick::builder().ascii_case_insensitive(true).build(WORDS.split(' '));
        search.expect("the words are few")
    });
    SEARCH.is_match(text)
}

/// Returns whether a file named on the command line could be a chart's values, or the configuration
/// of a cluster or its nodes.
pub fn may_be_settings(page: &Page) -> bool {
    let words =
        ["cluster", "machine", "image", "replica", "cgroup", "#cloud-config", "variant", "mode"];
    !matches!(page.format, Format::Yaml | Format::Template(_))
        || page.input.file_name().contains("values")
        || words.iter().any(|word| page.text.contains(word))
}

/// Makes an object from a document that has no `apiVersion`. A `kind` key is treated as ordinary
/// data, unless it names a component config such as `KubeletConfiguration`. In that case the
/// document is treated as a patch to that config.
pub fn without_version<'j>(json: Json<'j>, known: &Knowledge) -> Object<'j> {
    if !known.is_component_config("", json.text("kind")) {
        return Object::without_kind(json);
    }
    let mut patch = Object::written(json, Evidence::File, None);
    patch.mark_partial("");
    patch
}

/// Returns whether the `apiVersion` or `kind` contains an unfilled placeholder, such as
/// `${VERSION}`.
pub fn has_placeholder(json: &Json) -> bool {
    ["apiVersion", "kind"]
        .iter()
        .map(|key| json.text(key))
        .any(|text| text.contains(['$', '{', '%', '@', '<']) || text.contains("__"))
}

/// Returns whether the `apiVersion` and `kind`, where present, match a built-in kind. Wrong case,
/// surrounding spaces and a trailing dot in the version are tolerated.
pub fn resembles_builtin(json: &Json, known: &Knowledge) -> bool {
    let [version, kind] = ["apiVersion", "kind"].map(|wanted| {
        let field = json.fields().iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted));
        field.and_then(|(_, value)| value.as_str()).unwrap_or_default().trim().to_lowercase()
    });
    let fits = |[builtin_version, builtin_kind]: &[String; 2]| {
        (kind.is_empty() || builtin_kind.eq_ignore_ascii_case(&kind))
            && (version.is_empty() || version.trim_end_matches('.') == builtin_version)
    };
    kind == "list" || known.declared.apis.iter().any(fits)
}

pub fn is_object(json: &Json) -> bool {
    !json.text("apiVersion").is_empty() && !json.text("kind").is_empty()
}

/// Returns whether a list-like document is unrelated to Kubernetes, such as some tool's summary.
/// That is the case if it has no `apiVersion` and none of its items has `apiVersion` or `metadata`.
pub fn is_foreign_list(json: &Json) -> bool {
    let lacks_marks =
        |json: &Json| json.get("apiVersion").is_null() && json.get("metadata").is_null();
    json.get("apiVersion").is_null() && json.get("items").items().iter().all(lacks_marks)
}

/// Returns whether a document is a kustomization. It has an `apiVersion` and a `kind`, but it is
/// build input and is never applied to a cluster.
pub fn is_recipe(json: &Json) -> bool {
    json.text("apiVersion").starts_with("kustomize.config.k8s.io/")
}

/// Returns whether a document looks like a Kubernetes object whose `apiVersion` or `kind` key is
/// missing or has the wrong case.
pub fn is_incomplete_object(json: &Json) -> bool {
    let has = |wanted: &str| json.fields().iter().any(|(key, _)| key.eq_ignore_ascii_case(wanted));
    let misspelt = |key: &str| has(key) && !json.fields().iter().any(|(name, _)| name == key);
    let (version, kind) = (has("apiVersion"), has("kind"));
    (json.get("metadata").is_map() && (version || kind))
        || (version && kind && (misspelt("apiVersion") || misspelt("kind")))
}

/// Returns whether text that cannot be parsed was probably meant to be a Kubernetes object.
pub fn mentions_object(bytes: &[u8]) -> bool {
    // Removing zero bytes turns UTF-32, and UTF-16 without a byte order mark, into searchable
    // ASCII.
    let bytes: Vec<_> = bytes.iter().copied().filter(|&byte| byte != 0).collect();
    let has = |word: &str| memchr::memmem::find(&bytes, word.as_bytes()).is_some();
    has("apiVersion") || (has("kind") && has("metadata"))
}

/// Checks for an `apiVersion`, `kind` or `items` that no API server could accept, and returns the
/// field's pointer and an error message. Without this check, such an object would match no rule and
/// appear clean.
pub fn misspelling(json: &Json) -> Option<(&'static str, &'static str)> {
    let (api_version, kind) = (json.text("apiVersion"), json.text("kind"));
    let is_version = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "./-".contains(c);
    let is_builtin = api_version
        .split_once('/')
        .is_none_or(|(group, _)| !group.contains('.') || group.ends_with(".k8s.io"));
    let is_camel_case = kind.starts_with(|c: char| c.is_ascii_uppercase())
        && kind.contains(|c: char| c.is_ascii_lowercase());
    if !api_version.chars().all(is_version) || api_version.ends_with('.') {
        Some(("/apiVersion", "the apiVersion is not an API version; check its case and spelling"))
    } else if kind == "List" && !json.get("items").is_null() {
        Some(("/items", "the items of a List must be a list"))
    } else if !kind.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        || (is_builtin && !is_camel_case)
    {
        Some(("/kind", "the kind is not valid; check its case and spelling"))
    } else {
        None
    }
}

/// Formats a parse error, adding a hint if the text near the error shows a common mistake such as a
/// tab.
pub fn explained(text: &str, error: &SyntaxError) -> String {
    let (before, after) = text.split_at(text.floor_char_boundary(error.offset));
    let near: Vec<_> = before.rsplit('\n').take(3).chain(after.lines().take(1)).collect();
    let hint = if after.starts_with('\t') {
        "; YAML is indented with spaces, not tabs"
    } else if text.contains('\0') {
        "; save the file as UTF-8"
    } else if after.starts_with("```") {
        "; remove the Markdown code fence"
    } else if near.iter().any(|line| line.contains('\u{a0}')) {
        "; there is a no-break space (U+00A0) here or just above"
    } else if near.iter().any(|line| line.trim_start().starts_with("//")) {
        "; JSON has no comments, and YAML's start with #"
    } else {
        ""
    };
    format!("{error}{hint}")
}
