//! A volume or StorageClass uses an in-tree plugin that is deprecated or removed.

use foghorn_sdk::{Finding, Need, Report, Row, Rule, Subject, Table};

use crate::{csi, facts};

pub const RULE: Rule = Rule {
    id: "volume-plugin",
    summary: "A volume or StorageClass uses an in-tree plugin that is deprecated or removed",
    manual: r#"
The API server accepts every in-tree volume plugin, so a removed plugin shows only when a pod fails
to start.

- Removed: `photonPersistentDisk` (1.16), `scaleIO` (1.22), `flocker`, `quobyte` and `storageos` (1.25),
  `glusterfs` (1.26), `cephfs` and `rbd` (1.31).
- `gitRepo` needs the kubelet's `GitRepoVolumeDriver` gate from 1.33, and that is locked off from 1.36.
- Migrated, and never an error: `awsElasticBlockStore`, `azureDisk`, `azureFile`, `cinder`, `gcePersistentDisk`,
  `portworxVolume` and `vsphereVolume`. Kubernetes hands them to a CSI driver, which must be installed.
- `flexVolume` is deprecated and still works.

### What to do

Move to a CSI driver. For a migrated plugin, it is enough to install the driver that the finding
names.

```yaml
# before
kind: StorageClass
provisioner: kubernetes.io/aws-ebs
```

```yaml
# after, under a new name, since a provisioner cannot be changed
kind: StorageClass
provisioner: ebs.csi.aws.com
```

### What is matched

The rule matches in-tree plugins in pods and PersistentVolumes, and their provisioners in
StorageClasses. It ignores `nfs`, `iscsi`, `fc`, `local`, `hostPath` and every CSI driver.

For a migrated plugin, `audit` and `check` look for its driver among the CSIDrivers and CSINodes,
and report nothing if it is there. If a cluster lacks the driver, the finding says so, and a volume
that needs it makes the verdict `at-risk`. A StorageClass does not, because it may be unused. In
files, a missing driver proves nothing.
"#,
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/api/pod/warnings.go",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-storage/625-csi-migration",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-storage/5040-remove-gitrepo-driver",
        "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.23.md",
    ],
    timeline: None,
    interests: || facts::interests(FACTS),
    check,
};

pub const FACTS: Table = Table::new(include_str!("../../data/volumes.tsv"));
pub const NEEDS: &[Need] = &[csi::DRIVERS, csi::NODES];

fn check(subject: &Subject, report: &mut Report) {
    let mut findings = Vec::new();
    facts::check(
        FACTS,
        |_| None,
        subject,
        &mut Report::new(RULE.id, report.settings, &mut findings),
    );
    for mut finding in findings {
        let value = subject.at(&finding.pointer);
        let name = value.and_then(|value| value.as_str().or(value.key()));
        if name == Some("gitRepo") {
            finding.action("Replace the gitRepo volume of {subject} with an init container");
        }
        if let Some(migration) = name.and_then(csi::migration) {
            match csi::is_installed(migration.get("driver")) {
                Some(true) => continue,
                Some(false) => say_driver_is_missing(&mut finding, migration, subject),
                None => {}
            }
        }
        *report.flag_pointer("", "", "") = finding;
    }
}

fn say_driver_is_missing(finding: &mut Finding, migration: Row, subject: &Subject) {
    let (driver, since) = (migration.get("driver"), migration.get("since"));
    finding.message += &format!(", and the CSI driver {driver} is not installed");
    finding.action(format!("Install the CSI driver {driver} for {{subject}}"));
    let Some(timeline) = finding.timeline.take() else { return };
    if subject.is("storage.k8s.io", "StorageClass") {
        finding.timeline(
            timeline.deprecated(since).saying_only("from {release}, nothing provisions its claims"),
        );
    } else {
        // This is only likely, because the volume may be unused, and some releases allowed CSI
        // migration to be switched off.
        finding
            .timeline(timeline.removed(since).saying_only("from {release}, it cannot be mounted"))
            .likely();
    }
}
