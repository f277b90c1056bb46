//! Reports a kube-proxy whose mode is not set.

use foghorn_flags::Component;
use foghorn_flags::proxy_mode::{CONFIG_GROUP, CONFIG_KIND, runs_on_flags};
use foghorn_sdk::{Interest, Report, Rule, Subject, Timeline};

pub(crate) const RULE: Rule = Rule {
    id: "default-mode",
    summary: "kube-proxy is left to its default mode, which is planned to change",
    manual: r#"
With no mode set, kube-proxy uses iptables on Linux. Upstream plans to make nftables the default in
1.40, so that upgrade would switch the cluster's mode. nftables needs Linux 5.13. From 1.37
kube-proxy logs a warning about an unset mode, and kubeadm fills in `iptables`.

### What to do

Set the mode that you want. `iptables` keeps today's behaviour.

```yaml
# Before
kind: KubeProxyConfiguration
mode: ""
```

```yaml
# After
kind: KubeProxyConfiguration
mode: iptables
```

### What is matched

The rule finds a KubeProxyConfiguration whose `mode` is missing or empty, and a kube-proxy command
line with neither `--proxy-mode` nor `--config`.

It ignores kube-proxy on Windows, a patch with no `apiVersion`, and a command line that a variable
may add to. It also ignores the settings of distributions, which choose their own defaults.
"#,
    sources: &[
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/5343-nftables-to-default",
        "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.37.md",
    ],
    timeline: Some(timeline),
    interests,
    check,
};

const MESSAGE: &str = "kube-proxy's mode is not set";
const REMEDY: &str = "Set the mode to iptables to keep today's behaviour, or to nftables (needs Linux 5.13) to move now.";

fn timeline() -> Timeline {
    Timeline::new()
        .changed("1.40")
        .planned()
        .saying("the default becomes nftables instead of iptables")
}

fn interests() -> Vec<Interest> {
    let config = Interest::object().kinds([CONFIG_KIND]).bare_or_embedded();
    let interests = foghorn_flags::interests(&[Component::KubeProxy]).into_iter().chain(config);
    interests.map(|interest| interest.during(timeline())).collect()
}

fn check(subject: &Subject, report: &mut Report) {
    let root = subject.root();
    let windows = root.text("winkernel/networkName").is_some_and(|name| !name.is_empty())
        || root.text("spec/os/name") == Some("windows")
        || root.text("spec/nodeSelector/kubernetes.io~1os") == Some("windows");
    if windows {
        return;
    }
    let mode = root.get("mode");
    if subject.is(CONFIG_GROUP, CONFIG_KIND)
        && mode.is_none_or(|mode| mode.as_str() == Some(""))
        && let Some(place) = mode.or(root.get("kind"))
    {
        report.flag(place, MESSAGE, REMEDY);
    }
    // With no flags at all, a container is more likely a patch than a whole command line.
    for run in runs_on_flags(subject).filter(|run| run.complete && !run.flags.is_empty()) {
        if run.last("proxy-mode").is_none_or(|flag| flag.value.as_deref() == Some("")) {
            report.flag(run.node, MESSAGE, REMEDY).likely_if(!run.certain);
        }
    }
}
