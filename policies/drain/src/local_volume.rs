//! Reports PersistentVolumes that are in use and whose data is stored on a single node.

use foghorn_sdk::{Interest, Need, Node, Related, Report, Rule, Subject, Timeline};

use crate::affinity::{self, HOST_KEYS};
use crate::object::literal;
use crate::pods;

const KIND: &str = "/PersistentVolume";
const AFFINITY: &str = "/spec/nodeAffinity/required";
const CLASS: &str = "/spec/storageClassName";
const POD_CLAIM: &str = "/spec/volumes/*/persistentVolumeClaim/claimName";
const TEMPLATE_CLAIM: &str = "/spec/template/spec/volumes/*/persistentVolumeClaim/claimName";
const TEMPLATE_CLASS: &str = "/spec/volumeClaimTemplates/*/spec/storageClassName";

const CLAIMS: Need = Need::in_cluster("/PersistentVolumeClaim", &["/spec/volumeName", CLASS]);
const PODS: Need = Need::in_cluster(
    "/Pod",
    &[
        POD_CLAIM,
        "/metadata/deletionTimestamp",
        "/metadata/ownerReferences/*/controller",
        "/metadata/ownerReferences/*/kind",
        "/status/phase",
    ],
);
const DEPLOYMENTS: Need = Need::in_cluster("apps/Deployment", &[TEMPLATE_CLAIM, "/spec/replicas"]);
const STATEFUL_SETS: Need =
    Need::in_cluster("apps/StatefulSet", &[TEMPLATE_CLAIM, TEMPLATE_CLASS, "/spec/replicas"]);
pub const NEEDS: [Need; 4] = [CLAIMS, PODS, DEPLOYMENTS, STATEFUL_SETS];

pub const RULE: Rule = Rule {
    id: "local-volume",
    summary: "A Pod uses a PersistentVolume that is on one node",
    manual: r#"
A Pod whose volume is on one node's disk cannot run on any other node, so it is down while that node
is drained. If the upgrade replaces the node, the Pod stays `Pending` and the data is lost.

### What to do

Copy the data to storage that any node can attach, or upgrade that node in place. A database that
replicates its data can instead be moved one member at a time.

```yaml
# Before, in the claim
storageClassName: local-path
# After, in a new claim
storageClassName: network-ssd
```

### What is matched

The rule matches a PersistentVolume whose node affinity allows only one host, if a Pod or a workload
uses its claim. `local` and `hostPath` volumes and some CSI drivers have such an affinity. DaemonSet
Pods do not count as users. In files a volume is seldom bound yet, so there the rule gives a likely
finding if a claim in use asks for the volume's storage class.

| Driver | Key that names the host |
|---|---|
| OpenEBS ZFS and LVM | `openebs.io/nodeid`, `openebs.io/nodename` |
| OpenEBS rawfile | `hostname` |
| TopoLVM | `topology.topolvm.io/node`, `topology.topolvm.cybozu.com/node` |
| Carina | `topology.carina.storage.io/node` |
| DirectPV | `directpv.min.io/node`, `direct.csi.min.io/node` |
| LINSTOR | `linbit.com/hostname` |
| democratic-csi | `org.democratic-csi.topology/node` |

Any other key that ends in `/node`, `/nodename`, `/nodeid` or `/hostname` counts too.
"#,
    sources: &[
        "https://github.com/kubernetes/api/blob/master/core/v1/types.go",
        "https://github.com/openebs/website/blob/2eda012ce1a092a4afbe064635d980231b2ee025/docs/main/faqs/faqs.md",
        "https://github.com/openebs/rawfile-localpv/blob/12c375e2a5db808a1d7eb03e6435823c09c0605e/rawfile_servicer.py",
        "https://github.com/topolvm/topolvm/blob/83e3dcee2fd750e3c3f40f74faa90ced8e9676c7/constants.go",
        "https://github.com/carina-io/carina/blob/aec3a9f09d97d71af9dc2aa366494d1f0088708d/constants.go",
        "https://github.com/minio/directpv/blob/a9adb854cdec76bcc455e35b2201c1ae026f35c4/pkg/apis/directpv.min.io/types/label.go",
        "https://github.com/piraeusdatastore/linstor-csi/blob/44aa98afcf289f7300c97eddd9a10b11b1890bcd/pkg/topology/topology.go",
        "https://github.com/democratic-csi/democratic-csi/blob/8a4a28a87f496359876655dfb0bb63715d5f2657/src/driver/controller-zfs-local/index.js",
    ],
    timeline: Some(|| {
        Timeline::always("its Pod cannot move, and the data is lost if the node is replaced")
    }),
    interests: || {
        let keys =
            Interest::object().kinds([KIND]).at(format!("{AFFINITY}/nodeSelectorTerms/*/*/*/key"));
        vec![keys.contains(["hostname", "metadata.name", "/node"])]
    },
    check,
};

/// Returns true if a node affinity key identifies a single host. Each CSI driver has its own
/// topology key, so matching on the suffix also covers drivers that the rule's manual does not
/// list.
fn is_host_key(key: &str) -> bool {
    let endings = ["/node", "/nodename", "/nodeid", "/hostname"];
    key == "hostname" || HOST_KEYS.contains(&key) || endings.iter().any(|end| key.ends_with(end))
}

fn has_replicas(workload: &Related) -> bool {
    workload.at("/spec/replicas").and_then(Node::as_i64) != Some(0)
}

/// Returns true if an evictable Pod, or a workload with replicas, uses the claim. The empty
/// namespace is searched too, because manifests in files often omit their namespace.
fn is_used(namespace: &str, claim: &str) -> bool {
    [namespace, ""].into_iter().any(|namespace| {
        let users = |need: Need, path| need.within(namespace).at_most(50).with(path, claim);
        users(PODS, POD_CLAIM)
            .iter()
            .any(|pod| pods::is_active(**pod) && !pods::stays_on_node(**pod))
            || [DEPLOYMENTS, STATEFUL_SETS]
                .iter()
                .any(|need| users(*need, TEMPLATE_CLAIM).iter().any(has_replicas))
    })
}

/// Returns the namespace and name of the claim that is bound to a volume.
fn bound_claim<'a>(volume: &'a Subject) -> Option<(&'a str, &'a str)> {
    if let Some(claim) = volume.at("/spec/claimRef") {
        return Some((claim.text("/namespace").unwrap_or_default(), literal(claim, "/name")?));
    }
    let claim = CLAIMS.at_most(1).with("/spec/volumeName", &volume.identity().name).pop()?;
    Some((claim.namespace(), claim.name()))
}

/// Returns true if a StatefulSet with replicas, or an unbound claim in use, asks for this storage
/// class.
fn is_class_wanted(class: &str) -> bool {
    let is_waiting = |claim: &Related| {
        claim.at("/spec/volumeName").is_none() && is_used(claim.namespace(), claim.name())
    };
    STATEFUL_SETS.at_most(20).with(TEMPLATE_CLASS, class).iter().any(has_replicas)
        || CLAIMS.at_most(20).with(CLASS, class).iter().any(is_waiting)
}

fn check(volume: &Subject, report: &mut Report) {
    let Some(field) = volume.at(AFFINITY).filter(|_| volume.is_one_of(&[KIND])) else { return };
    let Some(&[host]) = affinity::allowed(field, is_host_key).as_deref() else { return };
    let phase = volume.root().text("/status/phase");
    let may_be_used = |is_plausible: bool| (is_plausible && !PODS.is_complete()).then_some(true);
    // `None` means that nothing is reported. Otherwise the value is true if the finding is only
    // likely.
    let is_uncertain = match bound_claim(volume) {
        _ if matches!(phase, Some("Released" | "Failed")) => None,
        Some((namespace, claim)) if is_used(namespace, claim) => Some(false),
        Some(_) => may_be_used(phase == Some("Bound")),
        None if phase.is_some() => None,
        None => may_be_used(literal(volume.root(), CLASS).is_some_and(is_class_wanted)),
    };
    if let Some(is_uncertain) = is_uncertain {
        let message = format!("the volume keeps a Pod's data on the node {host:.253}");
        let remedy =
            "Move the data to storage that other nodes can attach, or upgrade this node in place.";
        report.flag(field, message, remedy).likely_if(is_uncertain);
    }
}
