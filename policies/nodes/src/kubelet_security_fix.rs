//! Kubelets that lack a security fix.

use foghorn_sdk::{Report, Row, Rule, Stage, Subject, Table, Timeline};

use crate::node_info;
use crate::version::Version;

pub const RULE: Rule = Rule {
    id: "kubelet-security-fix",
    summary: "A node's kubelet is older than a security fix",
    manual: r#"
The node's kubelet is affected by an upstream security advisory. An example is CVE-2021-25749, which
let a Windows container get around `runAsNonRoot`. Upgrading the control plane does not fix a
kubelet, so this is a warning at every target from the kubelet's release on.

### What to do

Upgrade the kubelet to the patch release that the finding names, or later.

```yaml
# Before
nodeInfo: {operatingSystem: linux, kubeletVersion: v1.30.2}
# After
nodeInfo: {operatingSystem: linux, kubeletVersion: v1.30.14}
```

### What is matched

The rule compares a Node's `kubeletVersion` with a table of advisories. An advisory about Windows
applies only to Windows nodes. The finding is only likely, because vendors backport fixes without
changing the version. The table is a selection, and does not replace a vulnerability scanner.
"#,
    sources: &[
        "https://github.com/kubernetes-sigs/cve-feed-osv",
        "https://github.com/kubernetes/kubernetes/issues/112192",
    ],
    timeline: None,
    interests: || vec![node_info::interest("kubeletVersion")],
    check,
};

/// For each advisory: the operating system, the first affected version, and the fixed patch of each
/// release, oldest first.
const ADVISORIES: Table = Table::new(include_str!("../data/kubelet-advisories.tsv"));

fn check(node: &Subject, report: &mut Report) {
    let Some((field, text, version)) = node_info::kubelet(node) else { return };
    let systems = ["any", node_info::system(node)];
    for advisory in ADVISORIES.rows().filter(|advisory| systems.contains(&advisory.get("system"))) {
        if let Some(fix) = missing_fix(advisory, version) {
            let message =
                format!("kubelet {text:.40} lacks the fix for {}", advisory.get("advisory"));
            let remedy =
                format!("Upgrade the kubelet to {fix} or later; see {}", advisory.get("source"));
            let since = Timeline::new().then(version.release(), Stage::Deprecated);
            report
                .flag(field, message, remedy)
                .action(format!("Upgrade the kubelets of {{subject}} to {fix} or later"))
                .timeline(since.saying_only(advisory.get("consequence")))
                .likely();
        }
    }
}

/// The nearest version with the fix, if this one is affected.
fn missing_fix(advisory: Row, kubelet: Version) -> Option<&'static str> {
    let mut fixes =
        advisory.get("fixed in").split(' ').filter_map(|text| Some((text, Version::parse(text)?)));
    let (text, fix) = fixes.find(|(_, fix)| fix.release() >= kubelet.release())?;
    (Version::parse(advisory.get("from"))?..fix).contains(&kubelet).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fix_ends_its_advisory_in_its_release() {
        ADVISORIES.verify().unwrap();
        for advisory in ADVISORIES.rows() {
            assert!(["any", "linux", "windows"].contains(&advisory.get("system")), "{advisory:?}");
            assert!(advisory.get("source").starts_with("https://"), "{advisory:?}");
            for text in advisory.get("fixed in").split(' ') {
                let fix = Version::parse(text).unwrap();
                assert_eq!(missing_fix(advisory, fix), None, "{advisory:?}");
                assert_eq!(missing_fix(advisory, Version(1, fix.1, fix.2 - 1)), Some(text));
            }
        }
    }

    #[test]
    fn a_release_that_got_no_fix_is_affected_only_within_the_range() {
        let advisory = ADVISORIES.find("CVE-2021-25749").next().unwrap();
        assert_eq!(missing_fix(advisory, Version(1, 19, 16)), None);
        assert_eq!(missing_fix(advisory, Version(1, 21, 14)), Some("1.22.14"));
        assert_eq!(missing_fix(advisory, Version(1, 25, 0)), None);
    }
}
