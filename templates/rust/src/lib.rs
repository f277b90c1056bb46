//! A Foghorn policy.

use foghorn_sdk::{Fix, Interest, Need, Policy, Report, Rule, Subject, Timeline};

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
    let Some(value) = object.at(ANNOTATION) else { return };
    let finding =
        report.flag(value, "it has the annotation example.com/legacy", "Use example.com/modern.");
    if object.at("/metadata/annotations/example.com~1modern").is_none() {
        finding.fix(Fix::new().rename(ANNOTATION, "example.com/modern"));
    }
}

const POD_LABELS: &str = "/spec/template/metadata/labels";
const HOST_NETWORK: &str = "/spec/template/spec/hostNetwork";
const DEPLOYMENTS: Need = Need::in_namespace("apps/Deployment", &[POD_LABELS, HOST_NETWORK]);

/// A rule that needs other objects runs in `check` and `audit`, and not in admission.
const HOST_BACKEND: Rule<Settings> = Rule {
    id: "host-backend",
    summary: "A Service selects pods on the host's network",
    manual: "The platform stops routing Services to pods that set `hostNetwork`.",
    sources: &["https://example.com/platform/changes"],
    timeline: Some(|| Timeline::new().removed("1.37").effect("they get no traffic")),
    interests: || vec![Interest::object().kinds(["/Service"]).at("/spec/selector")],
    check: host_backend,
};

fn host_backend(service: &Subject, report: &mut Report<Settings>) {
    let Some(selector) = service.at("/spec/selector") else { return };
    // An empty selector selects nothing in a Service, although it selects everything in other
    // kinds.
    if !service.is("", "Service") || selector.children().next().is_none() {
        return;
    }
    for deployment in DEPLOYMENTS.selected_at(POD_LABELS, selector) {
        if deployment.at(HOST_NETWORK).is_some_and(|value| value.is_true()) {
            let name = deployment.name();
            let message = format!("it selects Deployment {name}, which is on the host's network");
            report.flag(selector, message, "Take hostNetwork out of the Deployment.");
        }
    }
}

const POLICY: Policy<Settings> =
    Policy::new("my-policy", env!("CARGO_PKG_VERSION"), &[OLD_ANNOTATION, HOST_BACKEND])
        .needs(&[(HOST_BACKEND.id, &[DEPLOYMENTS])])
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
