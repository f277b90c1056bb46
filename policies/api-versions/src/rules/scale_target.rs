//! An autoscaler that names its workload by a dead version.

use foghorn_sdk::{Fix, Interest, Report, Rule, Stage, Subject, SubjectKind, Timeline};

use crate::catalog::APIS;
use crate::remedy;

/// The rule.
pub const RULE: Rule = Rule {
    id: "scale-target",
    summary: "A HorizontalPodAutoscaler refers to its workload by a removed API version",
    manual: r"
Matches a `scaleTargetRef` that names a Deployment, ReplicaSet or StatefulSet by a removed version.
The API server accepts the autoscaler either way, and its controller looks the workload up by group
and kind alone. So `extensions/v1beta1`, whose group lost these kinds in 1.16, is an error: nothing
is scaled. `apps/v1beta1` and `apps/v1beta2` still lead to the workload, and are warnings.

References to custom resources are left alone.

```yaml
# Before
scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment, name: web}
```

```yaml
# After
scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
```
",
    sources: &[
        super::MIGRATION_GUIDE,
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/podautoscaler/horizontal.go",
    ],
    timeline: None,
    interests,
    check,
};

const KIND: &str = "HorizontalPodAutoscaler";
const VERSION: &str = "/spec/scaleTargetRef/apiVersion";
const SCALABLE: [&str; 3] = ["Deployment", "ReplicaSet", "StatefulSet"];

fn interests() -> Vec<Interest> {
    let dead = APIS.all().filter(|api| SCALABLE.contains(&api.kind) && api.is_dead());
    let autoscalers = Interest::object().kinds([format!("autoscaling/{KIND}")]);
    vec![autoscalers.at(VERSION).one_of(dead.map(|api| api.api_version))]
}

fn check(subject: &Subject, report: &mut Report) {
    if subject.is("autoscaling", KIND)
        && subject.subject_kind() == SubjectKind::Object
        && let Some(version) = subject.at(VERSION)
        && let Some(kind) = subject.root().text("/spec/scaleTargetRef/kind")
        && SCALABLE.contains(&kind)
        && let Some(api) = APIS.get(version.as_str().unwrap_or_default(), kind)
        && let Some(removal) = api.removal()
        && let Some(best) = api.replacements().next()
    {
        let timeline = if best.group() == api.group() {
            Timeline::new().then(removal.release, Stage::Deprecated).saying(
                "that version is gone, but the autoscaler goes by the group and still works",
            )
        } else {
            api.timeline().effect("the autoscaler cannot find its workload and scales nothing")
        };
        report
            .flag(
                version,
                format!("the autoscaler targets a {kind} of {}", api.api_version),
                remedy::instead_of(api),
            )
            .timeline(timeline)
            .fix(Fix::new().set(VERSION, best.api_version).needs(best.timeline()));
    }
}
