//! Reports an `APIService` whose backing Service is missing or has no ready endpoint.

use foghorn_sdk::{Interest, Report, Rule, Subject, Timeline};

use crate::service::Service;

pub const KIND: &str = "apiregistration.k8s.io/APIService";

pub const RULE: Rule = Rule {
    id: "api-service-down",
    summary: "An aggregated API's Service is missing or has no ready endpoint",
    manual: r#"
While an APIService has no working server, discovery of the cluster's APIs is incomplete. Tools that
list every API report an error, and a namespace that is being deleted stays `Terminating`.

### What to do

Repair the server, point the APIService at the right Service, or delete the APIService.

```yaml
# Before
service: {namespace: monitoring, name: removed-adapter}
# After
service: {namespace: kube-system, name: metrics-server}
```

### What is matched

The rule matches an APIService whose Service does not exist or has no ready endpoint. It reports
only in a live cluster, because a Service that is missing from a set of files may be defined
elsewhere. It ignores APIs that the API server serves itself, and `ExternalName` Services.
"#,
    sources: &[
        "https://github.com/kubernetes/kube-aggregator/blob/master/pkg/controllers/status/remote/remote_available_controller.go",
        "https://github.com/DataDog/datadog-operator/pull/333",
    ],
    timeline: Some(|| Timeline::always("API discovery fails, which can stall an upgrade")),
    interests: || vec![Interest::object().kinds([KIND]).at("/spec/service")],
    check,
};

fn check(subject: &Subject, report: &mut Report) {
    if subject.is_one_of(&[KIND])
        && let Some(field) = subject.at("/spec/service")
        && let Some(service) = Service::read(field)
        && let Some(fault) = service.fault()
    {
        let message = format!("the aggregated API's Service {service} {fault}");
        report.flag(field, message, "Bring the API's server back, or delete the APIService.");
    }
}
