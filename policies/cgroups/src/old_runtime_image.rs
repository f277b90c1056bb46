//! Reports language runtimes and agents that are too old for cgroup v2. This rule reads their
//! versions from the pod spec.

use foghorn_sdk::{Interest, Node, Report, Rule, Subject, Timeline};

use crate::runtime::process::Process;
use crate::runtime::{Fault, Found, pod};

pub const RULE: Rule = Rule {
    id: "old-runtime-image",
    summary: "An image's tag or a variable names a runtime or an agent too old for cgroup v2",
    manual: r#"
A runtime that predates cgroup v2 sizes its heap for the whole node, and may be killed for exceeding
the container's limit. An agent that predates it cannot read the node's containers.

### What to do

Use an image with at least the version in this table.

| Software | Reads cgroup v2 from |
|---|---|
| Java (HotSpot, from any vendor) | 8u372, 11.0.16 and 15 |
| Java (OpenJ9, Semeru); IBM Java | 8u382, 11.0.20 and 17.0.8; 8.0.8.6 |
| Node.js; .NET | 20.3; 5.0 |
| cAdvisor; Datadog Agent; Falco; Metricbeat | 0.43; 7.33; 0.31.1; 7.15 |
| New Relic's infrastructure agent; NVIDIA Container Toolkit | 1.26; 1.8 |

```yaml
# Before
image: eclipse-temurin:11.0.15_10-jre
# After
image: eclipse-temurin:11.0.16_8-jre
```

### What is matched

The rule reads the tags of these products' public images, even under a mirror's path. It also reads
words such as `jdk8u292` or `node16` in any tag, and variables such as `JAVA_VERSION` that the
container sets. Most images show their runtime in none of these places.
`cgroups/old-runtime-in-image` finds those, with `--fetch=images`.

The rule ignores floating tags whose newest build has the fix, such as `eclipse-temurin:11` and
`node:20`. It does report `openjdk:8`, because that image stopped at 8u342. It ignores Windows pods,
and unrelated images with the same name, such as `calico/node`.

A finding is only likely. If the container sets its heap size with an option such as `-Xmx` or
`--max-old-space-size`, the finding is only a note for the upgrade to 1.35. `-XX:MaxRAMPercentage`
does not count.

Some platforms move their nodes to cgroup v2 earlier, as EKS and GKE do with 1.33. The warning then
starts at that release. If every node already runs v2, the finding is reported for every target.
"#,
    sources: &[crate::GUIDE, crate::KEP],
    timeline: Some(timeline),
    interests,
    check,
};

pub fn timeline() -> Timeline {
    crate::cgroup_v1("nodes run cgroup v2, whose memory and CPU limits it does not see")
        .feature(crate::FEATURE)
}

fn interests() -> Vec<Interest> {
    pod::interests(Fault::CgroupV2)
        .into_iter()
        .map(|interest| interest.during(timeline()))
        .collect()
}

fn check(subject: &Subject, report: &mut Report) {
    for container in pod::linux_containers(subject) {
        for (found, value) in pod::runtimes(container) {
            let process = Process::of(container, None);
            flag(report, value, &found, &pod::describe(&found, value), &process, None);
        }
    }
}

/// Reports a runtime if it is too old, and returns whether it was reported. `evidence` says where
/// the version was found. `other_program` is the program that the container runs, if that is not
/// the runtime.
pub fn flag(
    report: &mut Report,
    value: Node<'_>,
    found: &Found,
    evidence: &str,
    process: &Process,
    other_program: Option<&str>,
) -> bool {
    let Some(fixed) = found.missing_fix(Fault::CgroupV2) else { return false };
    let message = format!("{evidence}, which predates cgroup v2");
    let mut remedy = format!("Use {} {fixed} or later.", found.runtime.name());
    if let Some(newer) = found.missing_fix(Fault::WithoutMemory) {
        remedy += &format!(
            " Prefer {newer} or later, which also sees its limits on Linux 6.12 and later."
        );
    }
    let finding = report.flag(value, message, remedy).likely().action(found.upgrade_action(fixed));
    let note = |effect: &str| {
        let effect = format!("from {{release}}, nodes run cgroup v2; {effect}");
        Timeline::new().changed("1.35").saying_only(effect)
    };
    if let Some(program) = other_program {
        finding.timeline(note(&format!(
            "the container runs {program}, so it may not use that runtime"
        )));
    } else if process.sizes_heap(found.runtime) {
        finding.timeline(note("its heap is sized by hand, but it will not see its CPU limit"));
    } else if found.runtime.is_agent() {
        let effect = "nodes run cgroup v2, whose containers it cannot read";
        finding.timeline(crate::cgroup_v1(effect).feature(crate::FEATURE));
    }
    true
}
