//! Notes that containers get a lower limit on open files when a node moves to containerd 2.

use foghorn_installers::containerd::OPEN_FILES_FEATURE as FEATURE;
use foghorn_sdk::{Interest, Knowledge, Report, Row, Rule, Subject, SubjectKind, Table};

use crate::timelines::{arrival, teach_arrival};

pub const RULE: Rule = Rule {
    id: "open-files",
    summary: "Containers may get a lower limit on open files when a node moves to containerd 2",
    manual: r"
The systemd unit of containerd 1.x sets `LimitNOFILE=infinity`, and that of containerd 2 does not.
Containers then inherit systemd's soft limit of 1024 open files. Programs that do not raise it
themselves, such as Envoy, fail under load with `too many open files`.

### What to do

Set the limit in a systemd drop-in, or make busy programs raise their soft limit.

```ini
# /etc/systemd/system/containerd.service.d/limits.conf
[Service]
LimitNOFILE=1048576
```

### What is matched

The rule gives a note for Linux nodes that run containerd 1.x, in the upgrade that brings containerd
2. EKS, AKS, Talos, kOps and kind set a limit themselves, so their nodes get no note.
",
    sources: &[
        "https://github.com/containerd/containerd/blob/v2.0.0/docs/containerd-2.0.md",
        "https://github.com/kubermatic/kubermatic/issues/15829",
    ],
    timeline: None,
    interests: || {
        let nodes = Interest::object().kinds(["/Node"]).at(RUNTIME).contains([VERSION_1]);
        arrival(FEATURE).map(|timeline| nodes.clone().during(timeline)).into()
    },
    check,
};

const RUNTIME: &str = "/status/nodeInfo/containerRuntimeVersion";
const VERSION_1: &str = "containerd://1.";

/// The platforms and installers that set the limit themselves.
const EXEMPT: Table = Table::new(include_str!("../data/open-files.tsv"));

pub fn teach(knowledge: &Knowledge) {
    teach_arrival(knowledge, FEATURE, |platform| EXEMPT.find(platform).next().is_some());
}

fn check(node: &Subject, report: &mut Report) {
    let text = |path| node.root().text(path).unwrap_or_default();
    let is_exempt = |row: Row| match (row.get("shown by"), row.get("name")) {
        ("label", label) => {
            node.at("/metadata/labels").and_then(|labels| labels.get(label)).is_some()
        }
        ("provider id", scheme) => text("/spec/providerID").starts_with(scheme),
        _ => false,
    };
    let is_affected = node.is("", "Node")
        && node.subject_kind() == SubjectKind::Object
        && text(RUNTIME).starts_with(VERSION_1)
        && text("/status/nodeInfo/operatingSystem") != "windows"
        && !EXEMPT.rows().any(is_exempt);
    let Some(runtime) = node.at(RUNTIME).filter(|_| is_affected) else { return };
    let message = "containers may be limited to 1024 open files once the node has containerd 2";
    let remedy = "Set LimitNOFILE=1048576 in a drop-in for containerd's systemd unit, or have busy \
                  programs raise their soft limit.";
    for timeline in arrival(FEATURE) {
        report.flag(runtime, message, remedy).timeline(timeline);
    }
}
