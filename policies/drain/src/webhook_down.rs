//! Reports fail-closed admission webhooks whose Service is missing or has no ready endpoint.

use foghorn_sdk::{Report, Rule, Subject, Timeline};

use crate::service::Service;
use crate::webhook;

pub const RULE: Rule = Rule {
    id: "webhook-down",
    summary: "A fail-closed webhook's Service is missing or has no ready endpoint",
    manual: r#"
The API server refuses every request that matches a fail-closed webhook which it cannot reach. An
upgrade recreates Pods, Nodes and add-ons, and stops at the first refused request. The usual cause
is a webhook configuration that was left behind when its add-on was removed.

### What to do

Repair the Service or delete the webhook configuration. If it is acceptable for requests to pass
unchecked, you can make the webhook fail open instead:

```yaml
# Before
failurePolicy: Fail
# After
failurePolicy: Ignore
```

### What is matched

The rule matches a fail-closed webhook whose Service does not exist or has no ready endpoint.
`failurePolicy` defaults to `Fail` in `v1`, and to `Ignore` in `v1beta1`.

Each Service is reported once per configuration, and only in a live cluster, because a Service that
is missing from a set of files may be defined elsewhere. The rule ignores a webhook with a `url` or
with no rules, and an `ExternalName` Service.
"#,
    sources: &[webhook::GUIDE_SOURCE, webhook::API_SOURCE],
    timeline: Some(|| {
        Timeline::always("the requests that it matches are refused during an upgrade")
    }),
    interests: || vec![webhook::interest("service")],
    check,
};

fn check(subject: &Subject, report: &mut Report) {
    let mut seen = Vec::new();
    for webhook in webhook::fail_closed(subject) {
        let Some(field) = webhook.at("/clientConfig/service") else { continue };
        let Some(service) = Service::read(field).filter(|service| !seen.contains(service)) else {
            continue;
        };
        seen.push(service);
        if let Some(fault) = service.fault() {
            let title = webhook::title(webhook);
            let message = format!("{title} fails closed, and its Service {service} {fault}");
            report.flag(
                field,
                message,
                "Bring the webhook's server back, or delete its configuration.",
            );
        }
    }
}
