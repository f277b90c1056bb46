//! Values that a flag no longer takes.

use std::collections::BTreeSet;

use foghorn_flags::gate_settings::{self, Value};
use foghorn_flags::{Component, Invocation, cluster_invocations, interests_about};
use foghorn_sdk::{Interest, Report, Row, Rule, Subject, Table};

use crate::verdicts;

pub(crate) const RULE: Rule = Rule {
    id: "flag-value",
    summary: "A component's flag has a value that the release has removed",
    manual: r"
Some flags remain after one of their values is removed, and the component does not start with that
value:

- `--cloud-provider` with an in-tree provider. OpenStack went in 1.26, AWS in 1.27, Azure and vSphere
  in 1.30, and GCE in 1.31. In 1.29 and 1.30 the control plane takes those that are left only with
  `DisableCloudProviders=false`.
- `--container-runtime=docker`, which went with dockershim in 1.24.
- `--leader-elect-resource-lock` with anything but `leases`.
- The kubelet's `--runonce`, and `--cidr-allocator-type` with anything but `RangeAllocator`, from 1.32.

The kubelet's `--event-qps=0` gets a note for the upgrade to 1.37, from which it means no limit.

### What to do

Change the value as the finding's remedy says.

```yaml
# Before
kubeletExtraArgs: {cloud-provider: aws}
---
# After, with the provider's cloud controller manager installed.
kubeletExtraArgs: {cloud-provider: external}
```

### What is matched

The rule reads flags wherever `components/flag` does. It ignores `--cloud-provider=external`, a
cloud controller manager's flags, and the lock of a component that has `--leader-elect=false`.
",
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/release-1.29/pkg/cloudprovider/providers/providers.go",
        "https://github.com/kubernetes/kubernetes/blob/release-1.29/pkg/kubeapiserver/options/cloudprovider.go",
        "https://github.com/kubernetes/client-go/blob/release-1.28/tools/leaderelection/resourcelock/interface.go",
    ],
    timeline: None,
    interests,
    check,
};

/// The first matching row applies. A row with a `gate-off` cell matches only if that gate is off.
pub(crate) const VALUES: Table = Table::new(include_str!("../data/values.tsv"));

fn flag_names() -> BTreeSet<&'static str> {
    VALUES.rows().map(|row| row.get("flag")).collect()
}

fn interests() -> Vec<Interest> {
    interests_about(&Component::ALL, &Vec::from_iter(flag_names()))
}

fn check(subject: &Subject, report: &mut Report) {
    let (runs, names) = (cluster_invocations(subject), flag_names());
    let given = runs
        .iter()
        .flat_map(|run| names.iter().filter_map(move |name| Some((run, run.last(name)?))));
    let rows = given.filter_map(|(run, flag)| {
        let has = |value| match value {
            "true" => flag.as_bool() == Some(true),
            _ => flag.literal() == Some(value),
        };
        let row =
            VALUES.find(&flag.name).find(|row| has(row.get("value")) && applies(*row, run))?;
        Some((run.component, flag, row))
    });
    for (component, flag, row) in rows.take(verdicts::MOST_FINDINGS) {
        let message = format!("{component} is given --{}={}", row.get("flag"), row.get("value"));
        flag.report(report, message, row.get("remedy"))
            .action(format!("Change --{} of {component} in {{subject}}", row.get("flag")))
            .timeline(row.get_timeline("timeline").effect(verdicts::does_not_start(component)));
    }
}

fn applies(row: Row, run: &Invocation) -> bool {
    let unused_lock = row.get("flag") == "leader-elect-resource-lock"
        && run.last("leader-elect").is_some_and(|flag| flag.as_bool() != Some(true));
    let is_off = |gate| {
        gate_settings::in_flags(run)
            .any(|setting| setting.gate == gate && setting.value != Value::Bool(true))
    };
    row.get("component") == run.component.name()
        && !unused_lock
        && (row.get("gate-off").is_empty() || is_off(row.get("gate-off")))
}
