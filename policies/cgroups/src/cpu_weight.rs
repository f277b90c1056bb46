//! Scripts that depend on how CPU requests become `cpu.weight`.

use foghorn_sdk::{Report, Rule, Subject, Timeline};

use crate::hierarchy::file_name;
use crate::script;

pub const RULE: Rule = Rule {
    id: "cpu-weight",
    summary: "A command or script uses cpu.weight, whose formula has changed",
    manual: r#"
On cgroup v2 the container runtime turns a CPU request into `cpu.weight`. runc 1.3.2 and crun 1.23
replaced the linear formula with one under which a request of one CPU weighs about 100 instead of
39. A script that works the request out from the weight then gets a wrong answer.

### What to do

Read the CPU request through the downward API instead.

```yaml
# Before
command: [sh, -c, "exec app --workers $(( $(cat /sys/fs/cgroup/cpu.weight) / 39 ))"]
# After
command: [app, --workers, $(CPUS)]
env:
  - {name: CPUS, valueFrom: {resourceFieldRef: {resource: requests.cpu}}}
```

### What is matched

The rule looks for `cpu.weight` in the same commands and scripts as `cgroups/v1-file`. The change
comes with the node's runtime, not with a Kubernetes release. Foghorn shows the note for an upgrade
to 1.35, which was the newest release when Kubernetes announced the change.
"#,
    sources: &["https://kubernetes.io/blog/2026/01/30/new-cgroup-v1-to-v2-cpu-conversion-formula/"],
    timeline: Some(timeline),
    interests: || script::interests(&[FILE]).map(|interest| interest.during(timeline())).collect(),
    check,
};

const FILE: &str = "cpu.weight";

fn timeline() -> Timeline {
    Timeline::new().changed("1.35").saying(
        "nodes with runc 1.3.2 or crun 1.23 turn the same CPU request into a different weight",
    )
}

fn check(subject: &Subject, report: &mut Report) {
    for script in script::all(subject) {
        if let Some((text, _)) = script.words().find(|(_, word)| file_name(word) == FILE) {
            let remedy =
                "Read the request through the downward API (resourceFieldRef: requests.cpu).";
            report
                .flag(text, format!("{} uses {FILE}", script.name), remedy)
                .excerpt(FILE)
                .likely();
        }
    }
}
