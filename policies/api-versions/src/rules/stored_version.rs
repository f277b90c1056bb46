//! Reports CustomResourceDefinitions whose objects may be stored in an old or deprecated version.

use std::collections::BTreeSet;

use foghorn_sdk::{Interest, Report, Rule, Subject, SubjectKind, Timeline};

/// The `stored-version` rule, with its manual and its check.
pub const RULE: Rule = Rule {
    id: "stored-version",
    summary: "Custom resources may still be stored in an old or deprecated version",
    manual: r"
The API server refuses to remove a version from a CustomResourceDefinition while
`status.storedVersions` lists it. The next upgrade of the operator or add-on that drops the version
can therefore fail halfway. This depends on the add-on and not on the Kubernetes release, so it is a
warning at every target.

### What to do

Make a current version the storage version. Rewrite every object, so that it is stored in that
version. Then remove the old version from `status.storedVersions`.

```yaml
# Before
status:
  storedVersions: [v1beta1, v1]
```

```yaml
# After every object has been written again
status:
  storedVersions: [v1]
```

### What is matched

The rule reports a version in `status.storedVersions` that is marked `deprecated` or is no longer
the storage version. It ignores a deprecated version in which nothing is stored, and a manifest
without a status.
",
    sources: &[
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-api-machinery/4192-svm-in-tree",
    ],
    timeline: Some(|| {
        Timeline::new().deprecated("always").saying("an update that drops the version is rejected")
    }),
    interests: || vec![Interest::object().kinds([format!("{GROUP}/{KIND}")]).at(STORED)],
    check,
};

const GROUP: &str = "apiextensions.k8s.io";
const KIND: &str = "CustomResourceDefinition";
const STORED: &str = "/status/storedVersions/*";

fn check(subject: &Subject, report: &mut Report) {
    if subject.subject_kind() != SubjectKind::Object || !subject.is(GROUP, KIND) {
        return;
    }
    let marked = |key| -> BTreeSet<_> {
        let versions = subject.root().items("/spec/versions");
        let versions =
            versions.filter(|version| version.get(key).is_some_and(|mark| mark.is_true()));
        versions.filter_map(|version| version.text("name")).collect()
    };
    let (deprecated, Some(storage)) = (marked("deprecated"), marked("storage").pop_first()) else {
        return;
    };
    for stored in subject.select(STORED) {
        let Some(name) = stored.as_str() else { continue };
        if name != storage {
            report.flag(
                stored,
                format!("objects may still be stored as {name}, which is no longer the storage version"),
                format!("Write every object again so that it is stored as {storage}, then take {name} out of `status.storedVersions`."),
            );
        } else if deprecated.contains(name) {
            report.flag(
                stored,
                format!("objects are stored as {name}, which the definition marks as deprecated"),
                "Make a current version the storage version, then write every object again.",
            );
        }
    }
}
