//! Reports `failCgroupV1: false`, the setting that lets the kubelet keep running on cgroup v1.

use foghorn_flags::{Component, interests_about, invocations, scripts, shapes};
use foghorn_sdk::{Interest, Report, Rule, Subject, Timeline};

pub const RULE: Rule = Rule {
    id: "v1-override",
    summary: "The kubelet is allowed to run on cgroup v1",
    manual: r#"
`failCgroupV1` was added in 1.31 with the default false. In 1.35 the default became true, and
setting it to false became the official way to keep cgroup v1 nodes for now. That still works, so it
is never an error. Upstream will remove cgroup v1 no earlier than 1.38 and has set no date.

### What to do

Move every node to cgroup v2, and then remove the setting.

```yaml
# Before
kind: KubeletConfiguration
failCgroupV1: false
# After, once every node runs cgroup v2
kind: KubeletConfiguration
```

### What is matched

The rule matches `failCgroupV1: false` in a KubeletConfiguration, whether that stands alone or is
inside another object or a distribution's config. It also matches Kubespray's
`kubelet_fail_cgroup_v1`, and `--fail-cgroupv1=false` wherever the kubelet is given flags. It
ignores the value `true`.
"#,
    sources: &[
        crate::KEP,
        "https://github.com/kubernetes/kubelet/blob/master/config/v1beta1/types.go",
    ],
    timeline: Some(timeline),
    interests,
    check,
};

const FIELD: &str = "failCgroupV1";
/// Kubespray's variable for the field, with and without the `kubelet_` prefix.
const VARIABLES: [&str; 2] = ["kubelet_fail_cgroup_v1", "fail_cgroup_v1"];
const FLAG: &str = "fail-cgroupv1";
const REMEDY: &str = "Move the nodes to cgroup v2, then remove the override.";

fn timeline() -> Timeline {
    Timeline::new().deprecated("1.35").saying_only(
        "cgroup v1 is deprecated since {release}: the override works until it is removed",
    )
}

fn interests() -> Vec<Interest> {
    let is_off =
        |key| Interest::object().at(format!("/**/{key}")).outside_parts().one_of(["false"]);
    let variables = VARIABLES.map(|key| is_off(key).kinds(shapes::FREE_FORM));
    let field = variables.into_iter().chain([is_off(FIELD)]).flat_map(Interest::bare_or_embedded);
    let flag = interests_about(&[Component::Kubelet], &[FLAG]);
    field.chain(flag).map(|interest| interest.during(timeline())).collect()
}

fn check(subject: &Subject, report: &mut Report) {
    for field in scripts::settings(subject).filter(|node| node.as_bool() == Some(false)) {
        if let Some(key) = field.key().filter(|key| *key == FIELD || VARIABLES.contains(key)) {
            let message = format!("{key}: false lets the kubelet run on cgroup v1");
            crate::moves_nodes(report.flag(field, message, REMEDY));
        }
    }
    for kubelet in invocations(subject).iter().filter(|run| run.component == Component::Kubelet) {
        if let Some(flag) = kubelet.last(FLAG).filter(|flag| flag.as_bool() == Some(false)) {
            let message = format!("--{FLAG}=false lets the kubelet run on cgroup v1");
            crate::moves_nodes(flag.report(report, message, REMEDY));
        }
    }
}
