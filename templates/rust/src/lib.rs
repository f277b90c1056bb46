//! A Foghorn policy.

use foghorn_sdk::{Interest, Policy, Report, Rule, Subject, Timeline};

/// What users may put under `policies.settings.my-policy`. It is checked when the policy loads.
#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Settings {
    exempt_namespaces: Vec<String>,
}

const ANNOTATION: &str = "/metadata/annotations/example.com~1legacy";

const OLD_ANNOTATION: Rule<Settings> = Rule {
    id: "old-annotation",
    summary: "An object has the annotation example.com/legacy",
    manual: "The platform is retiring `example.com/legacy`. Use `example.com/modern` instead.",
    sources: &["https://example.com/platform/changes"],
    timeline: Some(|| Timeline::new().deprecated("1.35").removed("1.37").effect("it is ignored")),
    interests: || vec![Interest::object().at(ANNOTATION)],
    check: old_annotation,
};

fn old_annotation(object: &Subject, report: &mut Report<Settings>) {
    if report.settings.exempt_namespaces.contains(&object.identity().namespace) {
        return;
    }
    if let Some(value) = object.at(ANNOTATION) {
        report.flag(value, "it has the annotation example.com/legacy", "Use example.com/modern.");
    }
}

const POLICY: Policy<Settings> =
    Policy::new("my-policy", env!("CARGO_PKG_VERSION"), &[OLD_ANNOTATION])
        .knows(foghorn_sdk::NEWEST);
foghorn_sdk::export!(POLICY);

#[cfg(test)]
mod tests {
    use foghorn_sdk::{json, testing};

    #[test]
    fn points_at_the_annotation() {
        let object = json!({"metadata": {"annotations": {"example.com/legacy": "yes"}}});
        assert_eq!(testing::object(&super::POLICY, object)[0].pointer, super::ANNOTATION);
    }
}
