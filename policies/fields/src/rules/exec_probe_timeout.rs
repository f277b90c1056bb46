//! Exec probes that have one second to finish.

use foghorn_sdk::{Report, Rule, Subject, Timeline};

use crate::facts::MAX_REPEATS;
use crate::origin;

pub const RULE: Rule = Rule {
    id: "exec-probe-timeout",
    summary: "An exec probe has the default timeout of one second, which kubelets now enforce",
    manual: r#"
Before 1.20 the kubelet let an exec probe run for as long as it took. From 1.20 it enforces
`timeoutSeconds`, which defaults to 1, so a slower probe fails.

### What to do

Set `timeoutSeconds` to more than the command can take.

```yaml
# before
livenessProbe:
  exec: {command: [pg_isready]}
```

```yaml
# after
livenessProbe:
  exec: {command: [pg_isready]}
  timeoutSeconds: 5
```

### What is matched

The rule matches an exec probe whose `timeoutSeconds` is unset or 1. It gives a note for the upgrade
to 1.20 only.

A kubelet with `ExecProbeTimeout=false` keeps the old behaviour until 1.35. `components/feature-gate` reports that setting.
"#,
    sources: &[
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/1972-kubelet-exec-probe-timeouts",
    ],
    timeline: Some(timeline),
    interests: || {
        origin::interests("probe", "/exec")
            .into_iter()
            .map(|exec| exec.during(timeline()))
            .collect()
    },
    check,
};

fn timeline() -> Timeline {
    Timeline::new().changed("1.20").saying("a slower command fails the probe")
}

fn check(pod: &Subject, report: &mut Report) {
    let hurried = origin::occurrences(pod, "probe").into_iter().filter_map(|probe| {
        let seconds = probe.get("timeoutSeconds").map_or(Some(1), |timeout| timeout.as_i64())?;
        // A `timeoutSeconds` of 0 means the default, which is one second.
        Some((probe.key()?, probe.get("exec").filter(|_| seconds <= 1)?))
    });
    for (name, exec) in hurried.take(MAX_REPEATS) {
        let remedy = "Set timeoutSeconds to more than the command can take.";
        report.flag(exec, format!("the {name} has one second to run its command"), remedy);
    }
}
