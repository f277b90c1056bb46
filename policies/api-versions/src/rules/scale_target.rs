//! Reports autoscalers whose `scaleTargetRef` names a removed API version.

use foghorn_sdk::{Fix, Interest, Report, Rule, Stage, Subject, SubjectKind, Timeline};

use crate::catalog::APIS;
use crate::remedy;

/// The `scale-target` rule, with its manual and its check.
pub const RULE: Rule = Rule {
    id: "scale-target",
    summary: "A HorizontalPodAutoscaler refers to its workload by a removed API version, or by no group",
    manual: r"
The autoscaler's controller looks up its workload by group and kind, and ignores the version. The
`extensions` group lost its workload kinds in 1.16, so a reference to `extensions/v1beta1` is an
error: the API server accepts the autoscaler, but nothing is scaled. References to `apps/v1beta1`
and `apps/v1beta2` still work, and are warnings.

From 1.34 the API server also rejects a new autoscaler whose reference has no group, that is, `v1`
or no `apiVersion` at all.

### What to do

Set the reference's `apiVersion` to `apps/v1`.

```yaml
# Before
scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment, name: web}
```

```yaml
# After
scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
```

### What is matched

The rule checks a HorizontalPodAutoscaler's `scaleTargetRef` if it names a Deployment, ReplicaSet or
StatefulSet. It ignores references to custom resources.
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
        let message = format!("the autoscaler's reference to a {kind} has no API group");
        report.flag(version.unwrap_or(target), message, "Use apps/v1.").timeline(without_group());
    } else if let Some(version) = version
        && let Some(api) = APIS.get(version.as_str().unwrap_or_default(), kind)
        && let Some(removal) = api.removal()
        && let Some(best) = api.replacements().next()
    {
        let timeline = if best.group() == api.group() {
            Timeline::new().then(removal.release, Stage::Deprecated).saying(
                "that version is removed, but the autoscaler ignores the version and still works",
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
