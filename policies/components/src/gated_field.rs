//! Fields of the kubelet's config file that need a feature gate.

use foghorn_flags::{Component, config_files, is_set};
use foghorn_installers::{SettingKind, fields};
use foghorn_sdk::{Node, Report, Rule, Subject};

use crate::config_field::FIELDS;
use crate::gates::Life;
use crate::{configs, verdicts};

pub(crate) const RULE: Rule = Rule {
    id: "gated-field",
    summary: "The kubelet's config file sets a field whose feature gate is off",
    manual: r"
The kubelet does not start if its config sets a field whose feature gate is off. Examples are
`imagePullCredentialsVerificationPolicy`, `crashLoopBackOff` and `enableSystemLogQuery`.

### What to do

Turn the gate on in the same file, or remove the field.

```yaml
# Before: the kubelet of 1.34 does not start.
imagePullCredentialsVerificationPolicy: AlwaysVerify
---
# After. From 1.35 the gate is on by default.
imagePullCredentialsVerificationPolicy: AlwaysVerify
featureGates: {KubeletEnsureSecretPulledImages: true}
```

### What is matched

The rule reads the same kubelet configs as `components/config-field`. A gate that the same file
turns on counts as on. The finding is only likely, because a flag or a drop-in file may turn the
gate on.
",
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/apis/config/validation/validation.go",
    ],
    timeline: None,
    interests: || {
        let files = fields(SettingKind::ConfigFile);
        configs::file_interests(files.filter(|file| file.component == Some(Component::Kubelet)))
    },
    check,
};

fn check(subject: &Subject, report: &mut Report) {
    let files = config_files(subject).filter(|(component, _)| *component == Component::Kubelet);
    files.for_each(|(_, file)| check_file(file.node, report));
}

fn check_file(file: Node, report: &mut Report) {
    for row in FIELDS.find(Component::Kubelet.name()) {
        let (path, gate) = (row.get("path"), row.get("gate"));
        let Some(life) = Life::of(gate, Some(Component::Kubelet)) else { continue };
        let Some(field) = file.at(path).filter(|field| is_set(*field)) else {
            continue;
        };
        let set = file.at(&format!("/featureGates/{gate}")).and_then(Node::as_bool);
        if set != Some(true) {
            let message = format!("the config of kubelet sets {}", path.trim_start_matches('/'));
            let effect = verdicts::does_not_start(Component::Kubelet);
            report
                .flag(
                    field,
                    message,
                    format!("Add `{gate}: true` to `featureGates`, or remove the field."),
                )
                .timeline(life.of_dependant(gate, set).effect(effect))
                .likely();
        }
    }
}
