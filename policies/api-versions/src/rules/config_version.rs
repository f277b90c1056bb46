//! Reports config files whose `apiVersion` the component that reads them does not support.

use foghorn_sdk::{Evidence, Finding, Interest, Report, Rule, Subject};

use crate::catalog::{Api, CONFIGS};
use crate::{migrate, remedy};

/// The `config-version` rule, with its manual and its check.
pub const RULE: Rule = Rule {
    id: "config-version",
    summary: "A config file uses a version that its component does not read",
    manual: r"
Kubernetes components read config files that have an `apiVersion`, and they refuse a version that
they do not know. A version is an error before the release that adds it and from the release that
removes it. It is a warning while it is deprecated.

### What to do

Change the file to the version that the finding names.

```yaml
# Before
apiVersion: kubescheduler.config.k8s.io/v1beta3
kind: KubeSchedulerConfiguration
```

```yaml
# After
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
```

### What is matched

The rule checks these files, whether they stand alone or are text inside another object:

- the configs of kubeadm and the scheduler;
- the API server's audit policy, and its admission, authentication, authorization, egress and
  tracing configs;
- the kubelet's credential provider config;
- kubectl's `kuberc`, and the credential plugins in a kubeconfig.

kubectl's files get at most a warning, because kubectl can be a release older or newer than the
cluster. So does a kubeadm patch in kind's config, because kind skips a patch that is written for
another version.
",
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/master/cmd/kubeadm/app/util/config/common.go",
        "https://github.com/kubernetes/kubernetes/pull/136016",
        "https://github.com/kubernetes/kube-scheduler",
        "https://github.com/kubernetes/apiserver/tree/release-1.23/pkg/apis/audit",
    ],
    timeline: None,
    interests,
    check,
};

/// Configs that are nested in other configs: the outer kind, the path to the inner `apiVersion`,
/// and the inner kind.
const NESTED: [(&str, &str, &str); 3] = [
    ("AdmissionConfiguration", "/plugins/*/configuration/apiVersion", "PodSecurityConfiguration"),
    ("AdmissionConfiguration", "/plugins/*/configuration/apiVersion", "WebhookAdmission"),
    ("Config", "/users/*/user/exec/apiVersion", "ExecCredential"),
];

fn interests() -> Vec<Interest> {
    let nested = NESTED.map(|(outer, path, _)| Interest::object().kinds([outer]).at(path));
    let nested = nested.into_iter().flat_map(Interest::bare_or_embedded);
    CONFIGS.interests(|api| [api.kind]).into_iter().chain(nested).collect()
}

fn check(subject: &Subject, report: &mut Report) {
    if subject.is_pod() {
        return;
    }
    let kind = &subject.identity().kind;
    let find =
        |version: &str, kind: &str| CONFIGS.get(version, kind).filter(|api| api.is_eventful());
    for written in subject.written_as().iter().filter(|written| written.evidence == Evidence::File)
    {
        if let Some(api) = find(&written.api_version, kind) {
            let is_patch = subject.owner().group() == "kind.x-k8s.io";
            flag(report, api, &written.pointer).likely_if(is_patch).fixes =
                migrate::fixes(api, subject.root());
        }
    }
    for (_, path, inner) in NESTED.into_iter().filter(|(outer, ..)| outer == kind) {
        for version in subject.select(path) {
            if let Some(api) = find(version.as_str().unwrap_or_default(), inner) {
                flag(report, api, &version.pointer());
            }
        }
    }
}

fn flag<'r>(report: &'r mut Report, api: Api, pointer: &str) -> &'r mut Finding {
    let finding = report
        .flag_pointer(pointer, api.describe_use(), remedy::instead_of(api))
        .timeline(api.timeline().effect(format!("{} cannot load it", api.reader())))
        .likely_if(api.reader() == "kubectl");
    finding.task.action = remedy::action(api, "{subject}");
    finding
}
