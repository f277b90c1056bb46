//! Running rules natively, in unit tests. Every rule runs, whatever its interests; to test those,
//! levels and unfolding too, write cases for `foghorn policy test`.

use crate::{
    Component, Evidence, Finding, Identity, RawSubject, Subject, SubjectKind, Value, WrittenAs,
};

/// What a policy finds in an object. Panics if the policy fails.
pub fn object(policy: &impl Component, object: Value) -> Vec<Finding> {
    evaluate(policy, subject(SubjectKind::Object, &object), "{}")
}

/// What a policy finds in a pod, given as `{metadata, spec}`. Panics if the policy fails.
pub fn pod(policy: &impl Component, pod: Value) -> Vec<Finding> {
    evaluate(policy, subject(SubjectKind::Pod, &pod), "{}")
}

/// What a policy with these settings finds in a subject. Panics if the policy fails.
pub fn evaluate(policy: &impl Component, mut subject: RawSubject, settings: &str) -> Vec<Finding> {
    let outcome = policy.describe(settings).and_then(|manifest| {
        subject.rules = (0..).take(manifest.rules.len()).collect();
        policy.evaluate(&Subject::new(&subject)?, settings)
    });
    outcome.unwrap_or_else(|error| panic!("the policy failed: {error}"))
}

/// A subject as the host would hand it over from a file. A pod without a kind is a Pod.
pub fn subject(kind: SubjectKind, content: &Value) -> RawSubject {
    let text = |pointer, of_a_pod| {
        let fallback = if kind == SubjectKind::Pod { of_a_pod } else { "" };
        content.pointer(pointer).and_then(Value::as_str).unwrap_or(fallback).to_owned()
    };
    let identity = Identity {
        api_version: text("/apiVersion", "v1"),
        kind: text("/kind", "Pod"),
        namespace: text("/metadata/namespace", ""),
        name: text("/metadata/name", ""),
    };
    RawSubject {
        kind,
        json: content.to_string(),
        pointer: String::new(),
        written_as: vec![WrittenAs {
            api_version: identity.api_version.clone(),
            evidence: Evidence::File,
            writer: None,
            pointer: "/apiVersion".into(),
        }],
        owner: identity.clone(),
        identity,
        defaulted: false,
        parts: Vec::new(),
        rules: Vec::new(),
    }
}
