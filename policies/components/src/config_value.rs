//! Values in config files that a release refuses, or reads in a new way.

use foghorn_flags::{Component, config_files};
use foghorn_installers::{SettingKind, fields};
use foghorn_sdk::{Interest, Node, Report, Row, Rule, Stage, Subject, Table, is_placeholder};

use crate::{configs, verdicts};

pub(crate) const RULE: Rule = Rule {
    id: "config-value",
    summary: "A config file has a value that the release refuses or reads differently",
    manual: r"
A component can refuse a config file for a value in it, even if the file's version is right. A
release can also give a value a new meaning.

### What to do

Change the value as the finding's remedy says.

```yaml
# Before: the kubelet of 1.30 does not start.
memorySwap: {swapBehavior: UnlimitedSwap}
---
# After
memorySwap: {swapBehavior: LimitedSwap}
```

### What is matched

| File | What is matched |
|---|---|
| The kubelet's config, wherever `components/config-field` finds it | `runOnce: true` from 1.32, `UnlimitedSwap` from 1.30 and `NoSwap` before it. `eventRecordQPS: 0` is a note for the upgrade to 1.37, from which it means no limit |
| EncryptionConfiguration | A KMS v1 provider, which needs the gate `KMSv1` from 1.29. It is only likely, as a flag elsewhere may set the gate: say so with `--feature KMSv1=true` |
| AuthenticationConfiguration | An extra key under `k8s.io` or `kubernetes.io`, from 1.32 |
| The API server's authentication, authorization, admission and egress configs | A field that is too new |
| CredentialProviderConfig | `tokenAttributes` with no `cacheType`, from 1.34 |
| kubeadm's ClusterConfiguration | `flex-volume-plugin-dir`, a note for the upgrade to 1.36, from which kubeadm does not mount it |
| kuberc and kubeconfig | An allowlist entry's `name`, and `preferences.colors`, which are deprecated |
",
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/apis/config/validation/validation.go",
        "https://github.com/kubernetes/apiserver/tree/master/pkg/apis/apiserver",
        "https://github.com/kubernetes/apiserver/blob/master/pkg/server/options/encryptionconfig/config.go",
    ],
    timeline: None,
    interests,
    check,
};

pub(crate) const CONFIG_VALUES: Table = Table::new(include_str!("../data/config-values.tsv"));

/// The condition that a value must meet to be reported. Alternatives are separated by `|`.
#[derive(Clone, Copy)]
pub(crate) enum When {
    Present,
    Is(&'static str),
    /// A key such as `example.com/name`, in one of these domains or below it.
    Under(&'static str),
    /// A mapping without this key, or without this value for it.
    Lacks(&'static str, Option<&'static str>),
}

impl When {
    pub(crate) fn parse(cell: &'static str) -> Option<Self> {
        Some(match cell.split_once(' ') {
            None if cell == "present" => Self::Present,
            Some(("is", words)) => Self::Is(words),
            Some(("under", domains)) => Self::Under(domains),
            Some(("lacks", entry)) => match entry.split_once('=') {
                Some((key, value)) => Self::Lacks(key, Some(value)),
                None => Self::Lacks(entry, None),
            },
            _ => return None,
        })
    }

    fn holds(self, value: Node) -> bool {
        let text = value.scalar().unwrap_or_default();
        match self {
            Self::Present => true,
            Self::Is(words) => words.split('|').any(|word| word == text),
            Self::Under(domains) => text.split_once('/').is_some_and(|(key_domain, _)| {
                let mut below =
                    domains.split('|').filter_map(|domain| key_domain.strip_suffix(domain));
                below.any(|start| start.is_empty() || start.ends_with('.'))
            }),
            Self::Lacks(key, wanted) => {
                let differs = |given: Node| {
                    let given = given.as_str().unwrap_or_default();
                    wanted.is_some_and(|wanted| given != wanted && !is_placeholder(given))
                };
                value.is_map() && value.get(key).is_none_or(differs)
            }
        }
    }
}

fn interests() -> Vec<Interest> {
    let kubelets =
        fields(SettingKind::ConfigFile).filter(|file| file.component == Some(Component::Kubelet));
    let of_kinds =
        CONFIG_VALUES.rows().filter(|row| row.get("file").contains('/')).flat_map(|row| {
            Interest::object().kinds([row.get("file")]).at(row.get("path")).bare_or_embedded()
        });
    configs::file_interests(kubelets).into_iter().chain(of_kinds).collect()
}

fn check(subject: &Subject, report: &mut Report) {
    for (component, file) in config_files(subject) {
        for row in CONFIG_VALUES.find(component.name()) {
            check_row(row, &format!("config of {component}"), file.node, file.certain, report);
        }
    }
    let kind = &subject.identity().kind;
    let is_of_kind = |file: &str| file.contains('/') && subject.is_one_of(&[file]);
    for row in CONFIG_VALUES.rows().filter(|row| is_of_kind(row.get("file"))) {
        check_row(row, kind, subject.root(), true, report);
    }
}

fn check_row(row: Row, file_name: &str, file: Node, certain: bool, report: &mut Report) {
    let Some(when) = When::parse(row.get("when")) else { return };
    let values = file.select(row.get("path")).into_iter().filter(|value| when.holds(*value));
    for value in values.take(verdicts::MOST_FINDINGS) {
        let name = row.get("path").trim_start_matches('/').replace("/*", "").replace('/', ".");
        let detail = match when {
            When::Present => String::new(),
            When::Is(_) | When::Under(_) => {
                format!(" to {:.100}", value.scalar().unwrap_or_default())
            }
            When::Lacks(key, None) => format!(" without {key}"),
            When::Lacks(key, Some(wanted)) => format!(" without {key} {wanted}"),
        };
        let mut timeline = row.get_timeline("timeline");
        let effect = Some(row.get("effect").to_owned()).filter(|effect| !effect.is_empty());
        match &mut timeline.milestones[..] {
            [only] if only.stage == Stage::Changed => only.effect = effect,
            _ => timeline.effect = effect,
        }
        report
            .flag(value, format!("the {file_name} sets {name}{detail}"), row.get("remedy"))
            .action(format!("Change {name} in {{subject}}"))
            .timeline(timeline)
            .likely_if(!certain || row.get("confidence") == "likely");
    }
}
