//! An autoscaler that names its workload by a dead version.

use foghorn_sdk::{Fix, Interest, Report, Rule, Stage, Subject, SubjectKind, Timeline};

use crate::catalog::APIS;
use crate::remedy;

/// The rule.
pub const RULE: Rule = Rule {
    id: "scale-target",
    summary: "A HorizontalPodAutoscaler refers to its workload by a removed API version, or by no group",
    manual: r"
Matches a `scaleTargetRef` that names a Deployment, ReplicaSet or StatefulSet by a removed version.
The API server accepts the autoscaler either way, and its controller looks the workload up by group
and kind alone. So `extensions/v1beta1`, whose group lost these kinds in 1.16, is an error: nothing
is scaled. `apps/v1beta1` and `apps/v1beta2` still lead to the workload, and are warnings.

The API server of 1.34 rejects a new autoscaler that names one of these kinds with no group: by
`v1`, or with no `apiVersion`. That of 1.33 accepts it. References to custom resources are left alone.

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
const TARGET: &str = "/spec/scaleTargetRef";
const VERSION: &str = "/spec/scaleTargetRef/apiVersion";
const NO_GROUP: [&str; 2] = ["", "v1"];
const SCALABLE: [&str; 3] = ["Deployment", "ReplicaSet", "StatefulSet"];

fn interests() -> Vec<Interest> {
    let dead = APIS.all().filter(|api| SCALABLE.contains(&api.kind) && api.is_dead());
    let autoscalers = Interest::object().kinds([format!("autoscaling/{KIND}")]);
    let targets = autoscalers.clone().at(TARGET);
    let versions = autoscalers.at(VERSION);
    vec![
        versions.clone().one_of(dead.map(|api| api.api_version)),
        versions.one_of(NO_GROUP).during(without_group()),
        targets.lacks_key("apiVersion").during(without_group()),
    ]
}

fn without_group() -> Timeline {
    Timeline::new().removed("1.34").effect("the API server rejects it in a new autoscaler")
}

fn check(subject: &Subject, report: &mut Report) {
    let is_autoscaler =
        subject.is("autoscaling", KIND) && subject.subject_kind() == SubjectKind::Object;
    let Some(target) = subject.at(TARGET).filter(|_| is_autoscaler) else { return };
    let Some(kind) = target.text("kind").filter(|kind| SCALABLE.contains(kind)) else { return };
    let version = target.get("apiVersion");
    if version.is_none_or(|version| version.as_str().is_some_and(|text| NO_GROUP.contains(&text))) {
        let message = format!("the autoscaler targets a {kind} of no API group");
        report.flag(version.unwrap_or(target), message, "Use apps/v1.").timeline(without_group());
    } else if let Some(version) = version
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
