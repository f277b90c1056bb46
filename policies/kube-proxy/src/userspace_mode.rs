//! Reports kube-proxy's userspace mode.

use foghorn_flags::proxy_mode;
use foghorn_sdk::{Report, Rule, Subject, Timeline};

use crate::mode;

pub(crate) const RULE: Rule = Rule {
    id: "userspace-mode",
    summary: "kube-proxy runs in userspace mode, which is removed",
    manual: r"
kube-proxy's userspace mode logs a deprecation warning from 1.23. From 1.26 kube-proxy refuses it
and does not start.

### What to do

Switch to `iptables` or `nftables` on Linux, or to `kernelspace` on Windows.

```yaml
# Before
kind: KubeProxyConfiguration
mode: userspace
---
# After, on Linux
kind: KubeProxyConfiguration
mode: iptables
```

### What is matched

The rule looks in the same places as `kube-proxy/ipvs-mode`.
",
    sources: &[
        "https://github.com/kubernetes/kubernetes/issues/104631",
        "https://github.com/kubernetes/website/commit/448e80731ea34bd15a3d59478e1db6c6947fec91",
    ],
    timeline: Some(|| {
        Timeline::new().deprecated("1.23").removed("1.26").effect("kube-proxy does not start")
    }),
    interests: || proxy_mode::interests(MODE),
    check,
};

const MODE: &str = "userspace";
const REMEDY: &str = "Switch to iptables or nftables mode on Linux, or to kernelspace on Windows.";

fn check(subject: &Subject, report: &mut Report) {
    mode::report(MODE, || REMEDY.into(), subject, report, |_, _| {});
}
