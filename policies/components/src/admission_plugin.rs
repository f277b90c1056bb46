//! Reports admission plugins that a release's API server does not have.

use foghorn_flags::{Component, cluster_invocations, gate_settings, installers, interests_about};
use foghorn_installers::{SettingKind, fields};
use foghorn_sdk::{Interest, Report, Rule, Subject, Table};

use crate::{configs, verdicts};

pub(crate) const RULE: Rule = Rule {
    id: "admission-plugin",
    summary: "The API server's flags name an admission plugin that the release does not have",
    manual: r"
kube-apiserver does not start if it is asked to enable, or even to disable, an admission plugin that
it does not have. `PodSecurityPolicy` was removed in 1.25, `SecurityContextDeny` in 1.30 and
`PersistentVolumeLabel` in 1.31.

### What to do

Remove the plugin from the list.

```yaml
# Before: kube-apiserver 1.25 does not start.
extraArgs: {enable-admission-plugins: 'NodeRestriction,PodSecurityPolicy'}
---
# After, with namespaces labelled for Pod Security admission, which is on by default.
extraArgs: {enable-admission-plugins: NodeRestriction}
```

### What is matched

The rule reads `--enable-admission-plugins`, `--disable-admission-plugins` and
`--admission-control`, wherever `components/flag` finds flags. It also reads the plugin lists of
kOps and Kubespray. It ignores the same flags on an aggregated API server.
",
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/kubeapiserver/options/plugins.go",
    ],
    timeline: None,
    interests,
    check,
};

pub(crate) const PLUGINS: Table = Table::new(include_str!("../data/plugins.tsv"));

const FLAGS: &[&str] =
    &["enable-admission-plugins", "disable-admission-plugins", "admission-control"];

fn interests() -> Vec<Interest> {
    let lists = configs::interests(fields(SettingKind::AdmissionPlugins));
    [lists, interests_about(&[Component::ApiServer], FLAGS)].concat()
}

fn check(subject: &Subject, report: &mut Report) {
    let runs = cluster_invocations(subject);
    let servers = runs.iter().filter(|run| run.component == Component::ApiServer);
    let flags = servers.flat_map(|run| run.flags.iter().map(|flag| (flag, run.by_shape)));
    let flags = flags.filter(|(flag, _)| FLAGS.contains(&&*flag.name));
    let in_flags = flags.flat_map(|(flag, by_shape)| {
        let certain = flag.certain && flag.literal().is_some();
        let names = flag.value.iter().flat_map(|names| names.split(','));
        names.map(move |name| (name, flag.node, certain, by_shape))
    });
    let in_lists = installers::values(subject, SettingKind::AdmissionPlugins).flat_map(|list| {
        list.node.items("").filter_map(move |node| {
            Some((node.as_str()?, node, list.certain, list.field.is_none()))
        })
    });

    let named = in_flags.chain(in_lists).filter(|(name, ..)| gate_settings::is_plain_name(name));
    let dated = named.filter(|(name, .., by_shape)| {
        PLUGINS.find(name).next().map_or(!by_shape, |row| row.get("timeline") != "always")
    });
    for (index, (name, node, certain, _)) in dated.take(verdicts::MOST_FINDINGS).enumerate() {
        let (timeline, remedy) = match PLUGINS.find(name).next() {
            Some(row) => (
                row.get_timeline("timeline"),
                verdicts::remedy(row, "Take it off the list.").to_owned(),
            ),
            None => verdicts::unknown(name, PLUGINS.rows().map(|row| row.get("plugin")), index),
        };
        report
            .flag(node, format!("kube-apiserver is given the admission plugin {name}"), remedy)
            .action(format!("Remove the admission plugin {name:.60} from {{subject}}"))
            .timeline(timeline.effect(verdicts::does_not_start(Component::ApiServer)))
            .excerpt(name)
            .likely_if(!certain);
    }
}
