//! Pods share a claim, and would have it mounted with different SELinux labels.

use foghorn_sdk::{Interest, Need, Node, Report, Rule, Subject, Timeline};

use crate::{claim_users, csi};

pub const RULE: Rule = Rule {
    id: "selinux-mount",
    summary: "Pods share a volume under different SELinux labels",
    manual: r#"
1.37 turns on the feature gate `SELinuxMount`. On a node with SELinux, the kubelet then mounts a
volume with the label of the first Pod that uses it. Before, the runtime relabelled the volume's
files for each Pod. A Pod that needs another label, or none, now stays in `ContainerCreating` until
the first Pod has left the node.

### What to do

Set `seLinuxChangePolicy: Recursive` in every pod that mounts the claim, or give them all the same
level. If your nodes have no SELinux, switch the rule off.

```yaml
# before, beside a privileged pod that mounts the same claim
securityContext:
  seLinuxOptions: {level: "s0:c1,c2"}
```

```yaml
# after
securityContext:
  seLinuxOptions: {level: "s0:c1,c2"}
  seLinuxChangePolicy: Recursive
```

### What is matched

The rule reports a PersistentVolumeClaim that one pod mounts with an `seLinuxOptions.level`, while
another pod mounts it:

- with a different level;
- with `seLinuxChangePolicy: Recursive`, which has to be set on all of them;
- with no level, as a privileged pod usually does. An unprivileged pod counts only if it is a live
  Pod, because admission may add a level.

It compares Pods and CronJobs. In files, it also compares Deployments, StatefulSets, DaemonSets and
Jobs, and the claim must be among the files.

Only `iscsi` and `fc` volumes are affected, and those of a CSI driver whose CSIDriver has
`seLinuxMount: true`. The rule takes the driver from the claim's PersistentVolume, or else from its
StorageClass. If the files do not show the driver, it still reports the claim. It ignores
`ReadWriteOncePod` claims, block devices, finished Pods, and containers of one pod that differ from
each other.

The finding is only likely, because a Node does not say whether it has SELinux, and the Pods may
never run on the same node.
"#,
    sources: &[
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-storage/1710-selinux-relabeling",
        "https://github.com/kubernetes/kubernetes/pull/139956",
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/selinux.go",
    ],
    timeline: Some(timeline),
    interests: || {
        let claims = Interest::object().kinds(["/PersistentVolumeClaim"]);
        vec![claims.at(MODES).none_of([ONE_POD]).during(timeline())]
    },
    check,
};

const MODES: &str = "/spec/accessModes/*";
const ONE_POD: &str = "ReadWriteOncePod";

const VOLUMES: Need = Need::in_cluster(
    "/PersistentVolume",
    &[
        "/spec/csi/driver",
        "/spec/iscsi/iqn",
        "/spec/fc",
        "/spec/awsElasticBlockStore",
        "/spec/azureDisk",
        "/spec/azureFile",
        "/spec/cinder",
        "/spec/gcePersistentDisk",
        "/spec/portworxVolume",
        "/spec/vsphereVolume",
    ],
)
.optional();
const CLASSES: Need = Need::in_cluster("storage.k8s.io/StorageClass", &["/provisioner"]).optional();
pub const NEEDS: &[Need] = &[
    claim_users::PODS,
    claim_users::CRON_JOBS,
    claim_users::DAEMON_SETS,
    claim_users::DEPLOYMENTS,
    claim_users::JOBS,
    claim_users::STATEFUL_SETS,
    VOLUMES,
    CLASSES,
    csi::DRIVERS,
];

fn timeline() -> Timeline {
    Timeline::new()
        .removed("1.37")
        .effect_only("from {release}, they cannot both run on one node with SELinux")
}

fn check(claim: &Subject, report: &mut Report) {
    let can_be_shared = claim.select(MODES).iter().any(|mode| mode.as_str() != Some(ONE_POD));
    let is_block = claim.root().text("/spec/volumeMode") == Some("Block");
    if !claim.is("", "PersistentVolumeClaim") || !can_be_shared || is_block {
        return;
    }
    let doubt = match mounts_with_label(claim.root()) {
        Some(false) => return,
        Some(true) => "",
        None => " This matters only if the volume's CSIDriver has seLinuxMount: true.",
    };
    let Some(name) = claim.at("/metadata/name") else { return };
    let users = claim_users::of(&claim.identity().name);
    if let Some(first) = users.iter().find(|user| user.level.is_some())
        && let Some(other) = users.iter().find(|user| user.level != first.level)
    {
        let message = format!("{} and {} share the claim", first.description, other.description);
        let remedy = format!(
            "Set securityContext.seLinuxChangePolicy: Recursive in every pod that mounts it, or give \
             them all one SELinux level and policy.{doubt}"
        );
        report.flag(name, message, remedy).likely();
    }
}

/// Whether the claim's volume supports the SELinux mount option `-o context`, if that is known.
fn mounts_with_label(claim: Node) -> Option<bool> {
    let driver = match claim.text("/spec/volumeName").and_then(|name| VOLUMES.named(name)) {
        Some(volume) if volume.at("/spec/iscsi").or(volume.at("/spec/fc")).is_some() => {
            return Some(true);
        }
        Some(volume) => {
            let migrated = volume
                .select("/spec/*")
                .into_iter()
                .find_map(|source| csi::migration(source.key()?));
            let migrated = migrated.map(|row| row.get("driver"));
            let Some(driver) = volume.text("/spec/csi/driver").or(migrated) else {
                return Some(false);
            };
            driver
        }
        None => {
            let class = CLASSES.named(claim.text("/spec/storageClassName")?)?;
            let provisioner = class.text("/provisioner")?;
            csi::migration(provisioner).map_or(provisioner, |row| row.get("driver"))
        }
    };
    match csi::DRIVERS.named(driver) {
        Some(driver) => Some(driver.at("/spec/seLinuxMount").is_some_and(Node::is_true)),
        None => csi::DRIVERS.is_complete().then_some(false),
    }
}
