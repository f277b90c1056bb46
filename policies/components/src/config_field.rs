//! Fields of component config files that a release lacks or no longer acts on.

use foghorn_flags::installers::{self, Value};
use foghorn_flags::{Component, config_files, is_set};
use foghorn_installers::{SettingKind, fields};
use foghorn_sdk::{Interest, Report, Rule, Subject, Table};

use crate::{configs, verdicts};

pub(crate) const RULE: Rule = Rule {
    id: "config-field",
    summary: "A component's config file sets a field that the release lacks or ignores",
    manual: r"
The kubelet and kube-proxy silently ignore a config field that is too new for them, so the setting
is lost without an error. kube-scheduler refuses such a file. A field that no longer has any effect
is a warning.

### What to do

Leave the field out until the component runs a release that has it. Remove a field that no longer
has any effect.

```yaml
# Before: the kubelet of 1.29 ignores this, and logs stay in /var/log/pods.
kind: KubeletConfiguration
podLogsDir: /data/pod-logs
---
# After, until the nodes run 1.30.
kind: KubeletConfiguration
```

### What is matched

The rule reads KubeletConfiguration, KubeProxyConfiguration and KubeSchedulerConfiguration `v1`, as
files or as text in another object. It also reads them where nodeadm, eksctl, Talos, Kubespray,
KubeKey and k0s's worker profiles nest them. In OpenShift's KubeletConfig and in any other tool's
`kubeletConfig`, a finding is only likely.

The rule ignores empty, zero and false values, because kubeadm fills its files with those. It also
ignores fields that no release has, and the arguments of scheduler plugins.
",
    sources: &[
        "https://github.com/kubernetes/kubelet/blob/master/config/v1beta1/types.go",
        "https://github.com/kubernetes/kube-proxy/blob/master/config/v1alpha1/types.go",
        "https://github.com/kubernetes/kube-scheduler/blob/master/config/v1/types.go",
    ],
    timeline: None,
    interests,
    check,
};

pub(crate) const FIELDS: Table = Table::new(include_str!("../data/fields.tsv"));

/// A standalone config file is of interest only if it has a field that some target lacks. Configs
/// nested in an installer's object are always checked.
fn interests() -> Vec<Interest> {
    let (standalone, inside): (Vec<_>, _) =
        fields(SettingKind::ConfigFile).partition(|file| file.path.is_empty());
    let rows = standalone.into_iter().flat_map(|file| {
        let rows = file.component.into_iter().flat_map(|component| FIELDS.find(component.name()));
        rows.map(|row| {
            installers::interest(file).at(row.get("path")).during(row.get_timeline("timeline"))
        })
    });
    rows.flat_map(Interest::bare_or_embedded)
        .chain(configs::file_interests(inside.into_iter()))
        .collect()
}

fn check(subject: &Subject, report: &mut Report) {
    for (component, file) in config_files(subject) {
        check_file(subject, component, file, report);
    }
}

fn check_file(subject: &Subject, component: Component, file: Value, report: &mut Report) {
    let Value { node: file, certain, .. } = file;
    let effect = match component {
        // The table's releases are for `v1`. Older versions of the scheduler's config gained their
        // fields in other releases.
        Component::Scheduler if file == subject.root() && subject.identity().version() != "v1" => {
            return;
        }
        Component::Scheduler => verdicts::does_not_start(component),
        _ => format!("{component} ignores it"),
    };
    for row in FIELDS.find(component.name()) {
        let mut fields = file.select(row.get("path"));
        fields.retain(|field| is_set(*field));
        if fields.is_empty() {
            continue;
        }
        let name = row.get("path").trim_start_matches('/').replace("/*", "").replace('/', ".");
        let remedy = verdicts::remedy(row, "Leave the field out until the upgrade that adds it.");
        let mut timeline = row.get_timeline("timeline").effect(&effect);
        for milestone in &mut timeline.milestones {
            if milestone.stage == foghorn_sdk::Stage::Deprecated {
                milestone.effect = Some("it has no effect".to_owned());
            }
        }
        for field in fields.into_iter().take(verdicts::MOST_FINDINGS) {
            report
                .flag(field, format!("the config of {component} sets {name}"), remedy)
                .action(format!("Remove {name} from {{subject}}"))
                .timeline(timeline.clone())
                .likely_if(!certain);
        }
    }
}
