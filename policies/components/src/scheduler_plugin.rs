//! Scheduler plugins that a release has removed.

use foghorn_flags::{Component, config_files};
use foghorn_installers::{SettingKind, fields};
use foghorn_sdk::{Node, Report, Rule, Subject, Table};

use crate::{configs, verdicts};

pub(crate) const RULE: Rule = Rule {
    id: "scheduler-plugin",
    summary: "The scheduler's config enables a plugin that the release has removed",
    manual: r"
kube-scheduler does not start if a profile enables a plugin that it does not have. `SelectorSpread`
was removed in 1.29. `AzureDiskLimits`, `CinderLimits`, `EBSLimits` and `GCEPDLimits` were removed
in 1.32. 1.31 already refuses those four in `pluginConfig`, and at every extension point except
`multiPoint`.

### What to do

Remove the plugin from the profile. The finding names the plugin that replaces it.

```yaml
# Before: kube-scheduler 1.32 does not start.
plugins: {multiPoint: {enabled: [{name: EBSLimits}]}}
---
# After. NodeVolumeLimits, which is on by default, counts the volumes of every CSI driver.
plugins: {}
```

### What is matched

The rule reads the same scheduler configs as `components/config-field`. It ignores a plugin under
`disabled`, which the scheduler accepts. It also ignores unknown names, because a scheduler may be
built with extra plugins.
",
    sources: &[
        "https://github.com/kubernetes/kubernetes/pull/117720",
        "https://github.com/kubernetes/kubernetes/pull/124003",
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/scheduler/apis/config/validation/validation.go",
    ],
    timeline: None,
    interests: || {
        let files = fields(SettingKind::ConfigFile);
        configs::interests(files.filter(|file| file.component == Some(Component::Scheduler)))
    },
    check,
};

pub(crate) const SCHEDULER_PLUGINS: Table =
    Table::new(include_str!("../data/scheduler-plugins.tsv"));

/// Returns each plugin name that the config uses. Each comes with the table column that holds the
/// timeline for that kind of use.
fn names(file: Node<'_>) -> impl Iterator<Item = (Node<'_>, &'static str)> {
    let enabled = file.select("/profiles/*/plugins/*").into_iter().flat_map(|point| {
        let is_multi = point.key() == Some("multiPoint");
        let column = if is_multi { "multi-point" } else { "extension-point" };
        point.select("/enabled/*/name").into_iter().map(move |name| (name, column))
    });
    let configured = file.select("/profiles/*/pluginConfig/*/name").into_iter();
    enabled.chain(configured.map(|name| (name, "arguments")))
}

fn check(subject: &Subject, report: &mut Report) {
    let files = config_files(subject).filter(|(component, _)| *component == Component::Scheduler);
    for (_, file) in files {
        let removed = names(file.node).filter_map(|(name, column)| {
            let row = SCHEDULER_PLUGINS.find(name.as_str()?).next()?;
            (!row.get(column).is_empty()).then_some((name, row, column))
        });
        for (name, row, column) in removed.take(verdicts::MOST_FINDINGS) {
            let message = format!("kube-scheduler is told to use the plugin {}", row.get("plugin"));
            let remedy = format!("Remove it. `{}` does its work.", row.get("replacement"));
            let effect = verdicts::does_not_start(Component::Scheduler);
            report
                .flag(name, message, remedy)
                .timeline(row.get_timeline(column).effect(effect))
                .likely_if(!file.certain);
        }
    }
}
