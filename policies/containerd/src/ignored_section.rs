//! Reports settings under the CRI plugin's old section name in a config of version 3 or 4.

use std::collections::BTreeSet;

use foghorn_sdk::{Report, Rule, Stage, Subject, Table, Timeline};

use crate::config::{self, Config, name_in, version_of_name};
use crate::timelines::{self, PRODUCT, VERSION_2};

pub const RULE: Rule = Rule {
    id: "ignored-section",
    summary: "A version 3 config of containerd has a section under its version 2 name",
    manual: r#"
Version 3 of the config splits `io.containerd.grpc.v1.cri` into `io.containerd.cri.v1.runtime` and
`io.containerd.cri.v1.images`. Only the settings of the streaming server keep the old name. containerd 2
converts a whole file of version 2, but ignores the old name in a file of version 3 or 4.

### What to do

Move the settings to the section that the finding names.

```toml
# Before
version = 3
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "registry.example.com/pause:3.10"
# After
version = 3
[plugins."io.containerd.cri.v1.images".pinned_images]
sandbox = "registry.example.com/pause:3.10"
```

### What is matched

The rule checks configs that state version 3 or later. It also checks patches, which have no
version, if their installer merges them into a version 3 config:

- Talos, kOps, Kubespray, and the `config-v3.toml.tmpl` of k3s and RKE2 do so once they ship
  containerd 2.
- nodeadm does so if the patch uses any section name of version 3.
- k0s refuses to start with a version 2 drop-in.
- kind's config stays at version 2, so its patches are not reported.
"#,
    sources: &[
        "https://github.com/containerd/containerd/blob/v2.1.9/cmd/containerd/server/config/config.go",
        "https://github.com/awslabs/amazon-eks-ami/blob/main/nodeadm/internal/containerd/config.go",
    ],
    timeline: None,
    interests: config::interests,
    check,
};

/// Lists the keys that move to the images plugin, and the keys that stay where they are (`-`). All
/// other keys move to the runtime plugin.
const MOVES: Table = Table::new(include_str!("../data/moves.tsv"));

fn check(subject: &Subject, report: &mut Report) {
    for config in config::all(subject) {
        let Some(effect) = effect(subject, &config) else { continue };
        let mut seen = BTreeSet::new();
        for entry in config.entries.iter().filter(|entry| !entry.value.is_empty()) {
            let Some((name, keys)) = entry.in_plugin() else { continue };
            let is_old = version_of_name("runtime", name) == Some(2);
            // One finding for each new section is enough to show where the settings belong.
            let Some((plugin, remedy)) = new_place(keys).filter(|_| is_old) else { continue };
            if !seen.insert(plugin) {
                continue;
            }
            let message = format!(
                "containerd's config has {plugin} settings under the version 2 section name {name}"
            );
            // Report the plugin's section and not the key, so that the report shows none of its
            // values.
            let depth = 2;
            let life = Timeline::of(PRODUCT).then(VERSION_2, Stage::Removed).saying_only(&effect);
            for timeline in [timelines::removed_in(VERSION_2, &effect), life] {
                // This is only likely, because containerd 2.3 may convert these names when it
                // migrates a config from version 3 to 4.
                entry.flag(depth, report, &message, &remedy).timeline(timeline).likely();
            }
        }
    }
}

/// Describes what happens to version 2 section names in this config. Returns `None` if containerd 2
/// converts them.
fn effect(subject: &Subject, config: &Config) -> Option<String> {
    let is_new = |name| ["runtime", "images"].iter().any(|plugin| name == name_in(plugin, 3));
    let mut names = config.entries.iter().filter_map(|entry| Some(entry.in_plugin()?.0));
    let owner = match (config.version(), config.destination) {
        (_, Some(row)) if row.get("refuses version 2") == "yes" => {
            return Some(format!(
                "with {{release}} and later, {} does not start",
                row.get("owner")
            ));
        }
        (Some(3..), _) => {
            return Some("{release} and later ignore them from version 3 of the config".into());
        }
        (None, Some(row)) => row.get("owner"),
        (None, None) if subject.is("node.eks.aws", "NodeConfig") && names.any(is_new) => "nodeadm",
        _ => return None,
    };
    Some(format!(
        "with {{release}} and later, {owner} puts them in a version 3 config, which ignores them"
    ))
}

/// Returns the plugin that a setting belongs to in version 3, and advice on moving it. Returns
/// `None` if the setting does not move.
fn new_place(keys: &[String]) -> Option<(&'static str, String)> {
    let moved =
        [1, 2].into_iter().find_map(|depth| MOVES.find(&keys.get(..depth)?.join(".")).next());
    let (plugin, example) = match moved.map(|row| (row.get("key"), row.get("version 3"))) {
        Some((_, "-")) => return None,
        Some((old, new)) if old != new => ("images", format!(", where {old} is {new}")),
        Some(_) => ("images", String::new()),
        None => ("runtime", String::new()),
    };
    let section = name_in(plugin, 3);
    Some((plugin, format!("For containerd 2, write them under plugins.\"{section}\"{example}.")))
}
