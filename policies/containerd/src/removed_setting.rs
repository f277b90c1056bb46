//! Settings that containerd 2 has removed.

use foghorn_sdk::Rule;

use crate::config;
use crate::setting::{Setting, report_uses};

pub const RULE: Rule = Rule {
    id: "removed-setting",
    summary: "containerd's config has a setting or a runtime that containerd 2 has removed",
    manual: r#"
containerd 2 silently ignores keys that it no longer knows, so the damage shows later. Pods on a
removed runtime do not start, image pulls lose their TLS settings, and `default_runtime` no longer
selects a runtime.

### What to do

Follow the finding's remedy, which names the replacement.

```toml
# Before
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runtime.v1.linux"
# After
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
```

### What is matched

The rule reads containerd's config in TOML files, in installers' patches, and in scripts that write
or edit it. It ignores empty and false values, which `containerd config default` prints.

To check an upgrade of containerd itself, name it as a target, as in `--target containerd=2.1`. At a
Kubernetes target the finding is a warning. It makes the verdict `at-risk` from the release whose
node image has containerd 2. If the platform is unknown, it does so from 1.36, which is not tested
with containerd 1.x.
"#,
    sources: &[
        "https://github.com/containerd/containerd/blob/main/RELEASES.md",
        "https://github.com/containerd/containerd/blob/v2.0.0/docs/containerd-2.0.md",
    ],
    timeline: None,
    interests: config::interests,
    check: |subject, report| report_uses(subject, report, Setting::is_removed),
};
