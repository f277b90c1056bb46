//! Reports admission webhooks whose rules match token reviews or access reviews.

use foghorn_sdk::{Node, Report, Rule, Subject, Timeline};

use crate::facts::MAX_REPEATS;
use crate::origin;

pub const RULE: Rule = Rule {
    id: "review-webhook",
    summary: "A webhook asks for token or access reviews, which no longer reach webhooks",
    manual: r#"
From 1.37 the API server calls no admission webhook for a TokenReview, a SubjectAccessReview or the
four other review kinds. Whatever the webhook enforced on them stops without an error.

### What to do

Remove the reviews from the webhook's rules, and enforce the same checks in an authenticator or an
authorizer.

```yaml
# before
rules: [{apiGroups: ["", authorization.k8s.io], resources: [pods, subjectaccessreviews]}]
```

```yaml
# after, with an authorization webhook to decide on access
rules: [{apiGroups: [""], resources: [pods]}]
```

### What is matched

The rule matches a webhook rule that names one of those resources, or all resources of their two
groups. It ignores a wildcard over every group. The finding is only likely, because turning off the
gate `ExcludeAdmissionWebhookVirtualResources` postpones the change.
"#,
    sources: &[
        "https://github.com/kubernetes/kubernetes/pull/140019",
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/kubeapiserver/admission/exclusion/resources.go",
    ],
    timeline: Some(timeline),
    interests: || {
        let places = origin::interests("webhook", "/rules/*/apiGroups/*").into_iter();
        let groups = [AUTHENTICATION, AUTHORIZATION, "*"];
        places.map(|place| place.one_of(groups).during(timeline())).collect()
    },
    check,
};

const AUTHENTICATION: &str = "authentication.k8s.io";
const AUTHORIZATION: &str = "authorization.k8s.io";
const REVIEWS: [(&str, &str); 6] = [
    (AUTHENTICATION, "selfsubjectreviews"),
    (AUTHENTICATION, "tokenreviews"),
    (AUTHORIZATION, "localsubjectaccessreviews"),
    (AUTHORIZATION, "selfsubjectaccessreviews"),
    (AUTHORIZATION, "selfsubjectrulesreviews"),
    (AUTHORIZATION, "subjectaccessreviews"),
];

fn timeline() -> Timeline {
    Timeline::new().removed("1.37").effect_only("from {release} the webhook is not called for them")
}

fn asks_for_reviews(rule: Node, resource: &str) -> bool {
    let has_group = |name| rule.items("apiGroups").any(|group| group.as_str() == Some(name));
    REVIEWS.into_iter().any(|(group, review)| match resource {
        "*" | "*/*" => has_group(group),
        _ => resource == review && (has_group(group) || has_group("*")),
    })
}

fn check(subject: &Subject, report: &mut Report) {
    let webhooks = origin::occurrences(subject, "webhook").into_iter();
    let resources = webhooks.flat_map(|webhook| webhook.items("rules")).filter_map(|rule| {
        rule.items("resources")
            .find(|name| asks_for_reviews(rule, name.as_str().unwrap_or_default()))
    });
    for resource in resources.take(MAX_REPEATS) {
        let remedy =
            "Take them out of the rule, and enforce the same in an authenticator or authorizer.";
        report.flag(resource, "the webhook matches token or access reviews", remedy).likely();
    }
}
