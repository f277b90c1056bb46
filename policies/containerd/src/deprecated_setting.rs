//! Settings that containerd has deprecated, or ignores without harm.

use foghorn_sdk::Rule;

use crate::config;
use crate::setting::report_uses;

pub const RULE: Rule = Rule {
    id: "deprecated-setting",
    summary: "containerd's config has a deprecated setting",
    manual: r#"
These settings still work, or had an effect only on a runtime that containerd 2 has removed. The most
common are `registry.mirrors`, `registry.auths` and the credentials in `registry.configs`, which
containerd plans to remove in 2.4. `registry.mirrors` also stops the CRI plugin in 2.2.0 and 2.2.1.

### What to do

Follow the finding's remedy, which names the replacement. For example, move registry mirrors to
`hosts.toml` files:

```toml
# Before
[plugins."io.containerd.grpc.v1.cri".registry.mirrors."docker.io"]
endpoint = ["https://mirror.example.com"]
# After, with the mirror in /etc/containerd/certs.d/docker.io/hosts.toml
[plugins."io.containerd.grpc.v1.cri".registry]
config_path = "/etc/containerd/certs.d"
```

### What is matched

The rule reads containerd's config in the same places as `containerd/removed-setting`.
"#,
    sources: &[
        "https://github.com/containerd/containerd/blob/main/RELEASES.md",
        "https://github.com/containerd/containerd/issues/12612",
    ],
    timeline: None,
    interests: config::interests,
    check: |subject, report| report_uses(subject, report, |setting| !setting.is_removed()),
};
