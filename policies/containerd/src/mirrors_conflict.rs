//! Reports configs that set both `registry.mirrors` and `registry.config_path`.

use foghorn_sdk::{Report, Rule, Subject, Timeline};

use crate::config::{self, version_of_name};
use crate::entry::Entry;
use crate::timelines::PRODUCT;

pub const RULE: Rule = Rule {
    id: "mirrors-conflict",
    summary: "containerd's config has both registry.mirrors and registry.config_path",
    manual: r#"
containerd refuses these two settings together: its CRI plugin does not load, and the node does not
become ready. This usually happens halfway through a move to `hosts.toml` files.

### What to do

Move the mirrors to `hosts.toml` files under `config_path`, and delete `registry.mirrors`.

```toml
# Before
[plugins."io.containerd.grpc.v1.cri".registry]
config_path = "/etc/containerd/certs.d"
mirrors."docker.io".endpoint = ["https://mirror.example.com"]
# After
[plugins."io.containerd.grpc.v1.cri".registry]
config_path = "/etc/containerd/certs.d"
```

### What is matched

The rule reports a config in which both settings have a value. The finding is at most a warning,
because a template may choose between them.
"#,
    sources: &["https://github.com/containerd/containerd/issues/5306"],
    timeline: None,
    interests: config::interests,
    check,
};

fn check(subject: &Subject, report: &mut Report) {
    for config in config::all(subject) {
        let find = |key| config.entries.iter().find(|entry| sets_registry_key(entry, key));
        let (Some(path), Some(_)) = (find("config_path"), find("mirrors")) else { continue };
        let message = "containerd's config sets both registry.config_path and registry.mirrors";
        let remedy =
            "Move the mirrors to hosts.toml files in that folder, and delete registry.mirrors.";
        let timeline = Timeline::always("the CRI plugin does not load with both");
        for product in [None, Some(PRODUCT.into())] {
            let timeline = Timeline { product, ..timeline.clone() };
            path.flag(path.path.len(), report, message, remedy).timeline(timeline);
        }
    }
}

fn sets_registry_key(entry: &Entry, wanted: &str) -> bool {
    let Some((name, [registry, key, ..])) = entry.in_plugin() else { return false };
    registry == "registry"
        && key == wanted
        && entry.is_set()
        && version_of_name("images", name).is_some()
}
