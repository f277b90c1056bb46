//! A volume or StorageClass uses an in-tree plugin that is deprecated or removed.

use foghorn_sdk::{Rule, Table};

use crate::facts;

pub const RULE: Rule = Rule {
    id: "volume-plugin",
    summary: "A volume or StorageClass uses an in-tree plugin that is deprecated or removed",
    manual: r#"
Matches in-tree volume plugins in pods and PersistentVolumes, and their provisioners in StorageClasses.
The API server accepts every one of them, so a removed plugin shows only when a pod fails to start.

- Removed: `photonPersistentDisk` (1.16), `scaleIO` (1.22), `flocker`, `quobyte` and `storageos` (1.25),
  `glusterfs` (1.26), `cephfs` and `rbd` (1.31).
- `gitRepo` needs the kubelet's `GitRepoVolumeDriver` gate from 1.33, and that is locked off from 1.36.
- Migrated, and never an error: `awsElasticBlockStore`, `azureDisk`, `azureFile`, `cinder`, `gcePersistentDisk`,
  `portworxVolume` and `vsphereVolume`. Kubernetes hands them to a CSI driver, which must be installed.
- `flexVolume` is deprecated and still works.

Left alone: `nfs`, `iscsi`, `fc`, `local`, `hostPath`, and every CSI driver.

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
"#,
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/api/pod/warnings.go",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-storage/625-csi-migration",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-storage/5040-remove-gitrepo-driver",
        "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.23.md",
    ],
    timeline: None,
    interests: || facts::interests(FACTS),
    check: |subject, report| facts::check(FACTS, subject, report),
};

pub const FACTS: Table = Table::new(include_str!("../../data/volumes.tsv"));
