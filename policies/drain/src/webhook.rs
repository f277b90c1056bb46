//! Helpers for fail-closed admission webhooks: those for which the API server refuses a request if
//! it cannot reach the webhook.

use foghorn_sdk::{Interest, Node, Subject};

const KINDS: [&str; 2] = [
    "admissionregistration.k8s.io/ValidatingWebhookConfiguration",
    "admissionregistration.k8s.io/MutatingWebhookConfiguration",
];
pub const API_SOURCE: &str =
    "https://github.com/kubernetes/api/blob/master/admissionregistration/v1/types.go";
pub const GUIDE_SOURCE: &str =
    "https://kubernetes.io/docs/concepts/cluster-administration/admission-webhooks-good-practices/";

/// Returns a rule filter for webhook configurations where some webhook has this key in its
/// `clientConfig`.
pub fn interest(key: &str) -> Interest {
    Interest::object().kinds(KINDS).at(format!("/webhooks/*/clientConfig/{key}"))
}

/// Returns the webhooks of a configuration that have at least one rule and fail closed.
/// `failurePolicy` defaults to `Fail`, except in `v1beta1`.
pub fn fail_closed<'a>(subject: &'a Subject) -> impl Iterator<Item = Node<'a>> {
    let fails_by_default = subject.identity().version() != "v1beta1";
    let is_configuration = subject.is_one_of(&KINDS);
    subject.root().items("/webhooks").filter(move |webhook| {
        is_configuration
            && webhook.items("/rules").next().is_some()
            && webhook
                .get("failurePolicy")
                .map_or(fails_by_default, |policy| policy.as_str() == Some("Fail"))
    })
}

/// Returns the words by which a message refers to a webhook, such as
/// `the webhook guard.example.com`.
pub fn title(webhook: Node<'_>) -> String {
    webhook
        .text("/name")
        .map_or_else(|| "a webhook".into(), |name| format!("the webhook {name:.253}"))
}
