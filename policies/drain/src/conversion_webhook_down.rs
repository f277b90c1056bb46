//! Reports CRDs whose conversion webhook has a missing Service or no ready endpoint.

use std::collections::BTreeSet;

use foghorn_sdk::{Interest, Node, Report, Rule, Subject, Timeline};

use crate::service::Service;

pub const CRD: &str = "apiextensions.k8s.io/CustomResourceDefinition";
const SERVICE: &str = "/spec/conversion/webhook/clientConfig/service";

pub const RULE: Rule = Rule {
    id: "conversion-webhook-down",
    summary: "The Service of a CRD's conversion webhook is missing or has no ready endpoint",
    manual: r#"
The API server calls a conversion webhook whenever it needs a custom resource in a version other
than the stored version. While the webhook is down, those requests fail. An upgrade restarts the API
server and the controllers, which then list these resources again. The usual cause is a CRD that was
left behind when its operator was removed.

### What to do

Repair the webhook's server. Deleting the CRD also deletes all its objects, so do that only if you
need none of them.

```yaml
# Before
service: {namespace: removed-operator, name: webhook}
# After
service: {namespace: operator, name: webhook}
```

### What is matched

The rule matches a CRD whose conversion webhook's Service does not exist or has no ready endpoint.
It reports only in a live cluster, because a Service that is missing from a set of files may be
defined elsewhere. It ignores a webhook with a `url`, an `ExternalName` Service, and a CRD that
serves and stores a single version, whose webhook is never called.
"#,
    sources: &[
        "https://github.com/kubernetes/apiextensions-apiserver/blob/master/pkg/apiserver/conversion/webhook_converter.go",
    ],
    timeline: Some(|| Timeline::always("requests that need a conversion fail")),
    interests: || vec![Interest::object().kinds([CRD]).at(SERVICE)],
    check,
};

/// Returns true if a CRD serves and stores only one version, so its webhook is never called.
fn uses_one_version(crd: Node<'_>) -> bool {
    let is_used = |version: &Node| {
        ["served", "storage"].iter().any(|key| version.get(key).is_some_and(Node::is_true))
    };
    let used = crd.items("/spec/versions").filter(is_used).filter_map(|used| used.text("/name"));
    let stored = crd.items("/status/storedVersions").filter_map(Node::as_str);
    BTreeSet::from_iter(used.chain(stored)).len() == 1
}

fn check(crd: &Subject, report: &mut Report) {
    if crd.is_one_of(&[CRD])
        && let Some(field) = crd.at(SERVICE)
        && !uses_one_version(crd.root())
        && let Some(service) = Service::read(field)
        && let Some(fault) = service.fault()
    {
        let message = format!("the conversion webhook's Service {service} {fault}");
        let remedy =
            "Bring the webhook's server back, or delete the CRD if none of its objects is needed.";
        report.flag(field, message, remedy);
    }
}
