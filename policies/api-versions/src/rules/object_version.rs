//! Reports objects whose API version the API server does not serve, or will stop serving.

use foghorn_sdk::{Evidence, Report, Rule, Subject, SubjectKind};

use crate::catalog::APIS;
use crate::{evidence, helm, migrate, remedy};

/// The `object-version` rule, with its manual and its check.
pub const RULE: Rule = Rule {
    id: "object-version",
    summary: "An object uses an API version that is removed, deprecated, too new or off by default",
    manual: r"
Each release serves only some versions of each built-in kind. A version is an error before the
release that adds it, while it is off by default, and from the release that removes it. It is a
warning while it is deprecated.

### What to do

Change the object to the version that the finding names.

```yaml
# Before
apiVersion: batch/v1beta1
kind: CronJob
```

```yaml
# After
apiVersion: batch/v1
kind: CronJob
```

`--fix` moves a file to the best version that every target serves. It restructures Ingress backends
and autoscaler metrics, and writes out selectors and defaults that changed, so that the object keeps
its meaning. It skips changes that need your decision, such as a PodDisruptionBudget with an empty
selector, a webhook with unknown side effects, or the schema of a CustomResourceDefinition. It also
skips objects with more than 20,000 values.

If your cluster switches on a version that is off by default, tell Foghorn as you would for a
feature gate: `--feature resource.k8s.io/v1beta1=true`.

Upgrade a Helm release to a corrected chart while the cluster still serves the old version. After
that, `helm upgrade` fails on the release's stored manifest, even if the new chart is right. The
[mapkubeapis](https://github.com/helm/helm-mapkubeapis) plugin repairs this: run `helm mapkubeapis
RELEASE --namespace NAMESPACE`, and then upgrade to the corrected chart. The plugin stores a new
revision with the version replaced, or without the object if the kind has no successor. `--dry-run`
shows what it would do. It finds only an unquoted `apiVersion` line that is directly followed by the
`kind` line. It also finds only the kinds in its map, and `--mapfile` names another map.

### What is matched

The rule checks every built-in group, version and kind. It looks at the version that a client used,
in a file, a request or a deployed Helm release. The version that the API server converted the
object to does not count.

A version in `managedFields` or the last-applied annotation is at most a warning, because those
records can be out of date. So is a manifest that is text inside another object, because it may
never be applied. The rule ignores writes by the control plane, and kinds of the same name in other
groups.
",
    sources: &[
        super::MIGRATION_GUIDE,
        "https://github.com/kubernetes/api",
        "https://github.com/helm/helm-mapkubeapis",
    ],
    timeline: None,
    interests: || APIS.interests(|api| [api.kind, api.resource()]),
    check,
};

fn check(subject: &Subject, report: &mut Report) {
    if subject.is_pod() {
        return;
    }
    let name = &subject.identity().kind;
    let embedded = subject.subject_kind() == SubjectKind::Document;
    for written in evidence::strongest(subject) {
        // Audit logs and metrics name the resource, not the kind.
        let requested = written.evidence == Evidence::Request;
        let found = APIS
            .version(&written.api_version)
            .find(|api| api.kind == name || (requested && api.resource() == name));
        let Some(api) = found.filter(|api| api.is_eventful()) else { continue };
        // The control plane itself reads Endpoints. A request count without a client's name
        // therefore does not show that the user has anything to change.
        if api.kind != name && written.writer.is_none() && api.api_version == "v1" {
            continue;
        }

        let mut effect = "the API server rejects it";
        if written.evidence == Evidence::HelmRelease {
            effect = "Helm cannot upgrade the release";
        } else if written.may_be_stale() {
            effect = "the object stays, but such a write is rejected";
        }
        let finding = report
            .flag_pointer(
                &written.pointer,
                evidence::describe(written, api),
                remedy::instead_of(api),
            )
            .timeline(api.timeline().effect(effect))
            .likely_if(written.may_be_stale());
        let who = match written.may_be_stale() {
            true => "the client that writes {subject}",
            false => "{subject}",
        };
        finding.task.action = remedy::action(api, who);
        if written.evidence == Evidence::HelmRelease {
            helm::add_repair(finding, api, written.writer.as_deref());
        }
        if written.evidence == Evidence::File && !embedded {
            finding.fixes = migrate::fixes(api, subject.root());
        }
    }
}

#[cfg(test)]
mod tests {
    use foghorn_sdk::{Confidence, Evidence, Finding, SubjectKind, WrittenAs, json, testing};

    fn judge(current: &str, kind: &str, uses: &[(&str, Evidence, Option<&str>)]) -> Vec<Finding> {
        let object = json!({"apiVersion": current, "kind": kind});
        let mut subject = testing::subject(SubjectKind::Object, &object);
        let written = uses.iter().map(|&(version, evidence, writer)| WrittenAs {
            api_version: version.into(),
            evidence,
            writer: writer.map(Into::into),
            pointer: "/metadata".into(),
        });
        subject.written_as = written.collect();
        testing::evaluate(&crate::POLICY, subject, "{}")
    }

    #[test]
    fn the_version_that_a_server_returned_is_not_judged() {
        assert_eq!(judge("batch/v1beta1", "CronJob", &[]), []);
    }

    #[test]
    fn a_stale_trace_is_likely_names_its_writer_and_has_no_fix() {
        let uses = [("extensions/v1beta1", Evidence::ManagedFields, Some("deployer"))];
        let found = judge("networking.k8s.io/v1", "Ingress", &uses);
        assert_eq!(
            found[0].message,
            "field manager `deployer` last wrote Ingress as extensions/v1beta1"
        );
        assert_eq!((found[0].confidence, found[0].fixes.len()), (Confidence::Likely, 0));
    }

    #[test]
    fn a_version_is_reported_once_with_its_strongest_evidence() {
        let uses = [
            ("batch/v1beta1", Evidence::LastApplied, None),
            ("batch/v1beta1", Evidence::HelmRelease, Some("reports")),
            ("batch/v1beta1", Evidence::ManagedFields, Some("helm")),
        ];
        let found = judge("batch/v1", "CronJob", &uses);
        assert_eq!((found.len(), found[0].confidence), (1, Confidence::Certain));
        assert_eq!(found[0].message, "Helm release `reports` holds CronJob as batch/v1beta1");
    }

    #[test]
    fn only_a_request_may_name_the_resource_for_the_kind() {
        let by =
            |evidence| judge("batch/v1beta1", "cronjobs", &[("batch/v1beta1", evidence, None)]);
        assert_eq!(by(Evidence::Request)[0].message, "a client requests CronJob as batch/v1beta1");
        assert_eq!(by(Evidence::File), []);
    }

    #[test]
    fn the_control_plane_is_not_blamed_for_endpoints() {
        let by = |kind, evidence, writer| judge("v1", kind, &[("v1", evidence, writer)]).len();
        assert_eq!(by("Endpoints", Evidence::ManagedFields, Some("kube-controller-manager")), 0);
        assert_eq!(by("Endpoints", Evidence::ManagedFields, Some("kubectl-create")), 1);
        assert_eq!(by("endpoints", Evidence::Request, None), 0);
        assert_eq!(by("endpoints", Evidence::Request, Some("mesh")), 1);
    }
}
