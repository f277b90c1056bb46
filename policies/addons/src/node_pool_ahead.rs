//! Node pools that are declared at a newer release than the control plane of their cluster.

use foghorn_sdk::skew::{self, Skew};
use foghorn_sdk::{Interest, Need, Node, Release, Report, Rule, Subject, Timeline, is_placeholder};

use crate::version::Version;

pub const RULE: Rule = Rule {
    id: "node-pool-ahead",
    summary: "A node pool is declared at a newer release than its control plane",
    manual: r#"
A kubelet must not be newer than the API server. If a node pool is declared at a newer release than
its control plane, the upgrade is being made in the wrong order. This is a warning at every target.

### What to do

Upgrade the control plane first, and the pool after it.

```yaml
# Before, with a control plane at v1.32.9
version: v1.33.5
# After, until the control plane has been upgraded
version: v1.32.9
```

### What is matched

| Pool | Is compared with |
|---|---|
| EKS, GKE and AKS pools in Terraform | The cluster resource that the pool names. If the name is an expression, the pool must be ahead of every cluster resource of that provider, and the finding is only likely |
| Pools inside a GKE or AKS cluster resource, or an EKS, GKE or AKS module | The version in the same block |
| Cluster API's MachineDeployment and MachinePool | The topology or the control plane of the Cluster in `spec.clusterName` |
| A managed node group of eksctl with a `releaseVersion` | `metadata.version` |

The rule ignores a cluster that follows a release channel or upgrades automatically, because that
cluster may be newer than its declaration.
"#,
    sources: &[
        skew::POLICY,
        "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/node_groups.tf",
        "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/cluster.tf",
        "https://github.com/Azure/terraform-azurerm-aks",
        "https://github.com/kubernetes-sigs/cluster-api/tree/main/api",
        "https://github.com/eksctl-io/eksctl/blob/main/pkg/apis/eksctl.io/v1alpha5/types.go",
    ],
    timeline: Some(|| Timeline::always("a kubelet must not be newer than the API server")),
    interests: || {
        POOLS.iter().map(|&(kind, path, _)| Interest::object().kinds([kind]).at(path)).collect()
    },
    check,
};

/// Where to find the control plane of a pool.
#[derive(Clone, Copy)]
enum Cluster {
    /// The object that is being checked declares both the pool and the control plane.
    Subject,
    /// The cluster is a Terraform resource of this kind. The pool has its name or id under this
    /// key.
    Resource(Need<'static>, &'static str),
    /// The control plane belongs to the Cluster API Cluster in `spec.clusterName`.
    Api,
}

/// A kind, the path of a pool's version in it, and where its control plane is.
const POOLS: &[(&str, &str, Cluster)] = &[
    ("cluster.x-k8s.io/MachineDeployment", "/spec/template/spec/version", Cluster::Api),
    ("cluster.x-k8s.io/MachinePool", "/spec/template/spec/version", Cluster::Api),
    ("eksctl.io/ClusterConfig", "/managedNodeGroups/*/releaseVersion", Cluster::Subject),
    ("terraform/aws_eks_node_group", "/version", Cluster::Resource(EKS, "cluster_name")),
    ("terraform/google_container_node_pool", "/version", Cluster::Resource(GKE, "cluster")),
    (
        "terraform/azurerm_kubernetes_cluster_node_pool",
        "/orchestrator_version",
        Cluster::Resource(AKS, "kubernetes_cluster_id"),
    ),
    ("terraform/google_container_cluster", "/node_version", Cluster::Subject),
    ("terraform/google_container_cluster", "/node_pool/*/version", Cluster::Subject),
    (
        "terraform/azurerm_kubernetes_cluster",
        "/default_node_pool/*/orchestrator_version",
        Cluster::Subject,
    ),
    (MODULE, "/eks_managed_node_groups/*/cluster_version", Cluster::Subject),
    (MODULE, "/eks_managed_node_groups/*/kubernetes_version", Cluster::Subject),
    (MODULE, "/self_managed_node_groups/*/cluster_version", Cluster::Subject),
    (MODULE, "/self_managed_node_groups/*/kubernetes_version", Cluster::Subject),
    (MODULE, "/node_pools/*/version", Cluster::Subject),
    (MODULE, "/node_pools/*/orchestrator_version", Cluster::Subject),
    (MODULE, "/orchestrator_version", Cluster::Subject),
];

const MODULE: &str = "terraform/module";

/// The paths at which a cluster's declaration can give its control plane's version. The first that
/// is set counts.
const VERSIONS: [&str; 5] = [
    "/master_version",
    "/min_master_version",
    "/kubernetes_version",
    "/cluster_version",
    "/metadata/version",
];

/// Settings with which the provider moves the control plane past its declared version.
const CHANNELS: [&str; 3] =
    ["/release_channel", "/automatic_upgrade_channel", "/automatic_channel_upgrade"];

const EKS: Need = Need::in_cluster("terraform/aws_eks_cluster", &["/name", "/version"]).optional();
const GKE: Need = Need::in_cluster(
    "terraform/google_container_cluster",
    &["/name", VERSIONS[0], VERSIONS[1], CHANNELS[0]],
)
.optional();
const AKS: Need = Need::in_cluster(
    "terraform/azurerm_kubernetes_cluster",
    &["/name", VERSIONS[2], CHANNELS[1], CHANNELS[2]],
)
.optional();
const API_CLUSTERS: Need = Need::in_namespace(
    "cluster.x-k8s.io/Cluster",
    &["/spec/topology/version", "/spec/controlPlaneRef"],
)
.optional();

const CONTROL_PLANE_GROUP: &str = "controlplane.cluster.x-k8s.io/";
const CONTROL_PLANES: [&str; 5] = [
    "controlplane.cluster.x-k8s.io/KubeadmControlPlane",
    "controlplane.cluster.x-k8s.io/AWSManagedControlPlane",
    "controlplane.cluster.x-k8s.io/KThreesControlPlane",
    "controlplane.cluster.x-k8s.io/RKE2ControlPlane",
    "controlplane.cluster.x-k8s.io/TalosControlPlane",
];

const fn control_planes(kind: &'static str) -> Need<'static> {
    Need::in_namespace(kind, &["/spec/version"]).optional()
}

pub const NEEDS: &[Need] = &[
    EKS,
    GKE,
    AKS,
    API_CLUSTERS,
    control_planes(CONTROL_PLANES[0]),
    control_planes(CONTROL_PLANES[1]),
    control_planes(CONTROL_PLANES[2]),
    control_planes(CONTROL_PLANES[3]),
    control_planes(CONTROL_PLANES[4]),
];

fn check(subject: &Subject, report: &mut Report) {
    for &(_, path, cluster) in POOLS.iter().filter(|(kind, ..)| subject.is_one_of(&[kind])) {
        for field in subject.select(path).into_iter().filter(|field| !is_bottlerocket(*field)) {
            let Some(pool) = release(field) else { continue };
            let found = match cluster {
                Cluster::Subject => declared(subject.root()).map(|release| (release, false)),
                Cluster::Resource(clusters, key) => of_resource(clusters, subject.root().text(key)),
                Cluster::Api => of_cluster_api(subject).map(|release| (release, false)),
            };
            let is_behind = |(release, _): &(Release, bool)| *release < Skew::node(pool).oldest;
            if let Some((control_plane, is_guess)) = found.filter(is_behind) {
                let message = format!(
                    "the node pool is declared at {pool}, ahead of its control plane at {control_plane}"
                );
                let remedy = "Upgrade the control plane first, and the pool after it.";
                report.flag(field, message, remedy).likely_if(is_guess);
            }
        }
    }
}

/// For Bottlerocket, eksctl's `releaseVersion` is the version of the operating system.
fn is_bottlerocket(field: Node) -> bool {
    let family = field.parent().and_then(|pool| pool.text("amiFamily"));
    family.is_some_and(|family| family.to_ascii_lowercase().starts_with("bottlerocket"))
}

fn release(field: Node) -> Option<Release> {
    Version::parse(&field.scalar()?)?.kubernetes_minor().map(crate::release)
}

/// The release of the control plane that a resource, a module or an eksctl config declares.
fn declared(cluster: Node) -> Option<Release> {
    let mut channels =
        CHANNELS.iter().filter_map(|path| cluster.at(path)).flat_map(Node::descendants);
    if channels.any(|value| value.as_str().is_some_and(|name| !is_within_minor(name))) {
        return None;
    }
    // In a module block, `version` is the version of the module.
    let plain = cluster.get("version").filter(|_| cluster.get("source").is_none());
    release(VERSIONS.iter().find_map(|path| cluster.at(path)).or(plain)?)
}

/// Whether an upgrade channel of GKE or AKS leaves the minor release as it is declared.
fn is_within_minor(channel: &str) -> bool {
    matches!(channel, "" | "UNSPECIFIED" | "none" | "patch" | "node-image")
}

/// Returns the newest release among the clusters that a reference could name, and whether that is a
/// guess.
fn of_resource(clusters: Need, reference: Option<&str>) -> Option<(Release, bool)> {
    let name = reference?.rsplit('/').next()?;
    let is_guess = is_placeholder(name);
    let mut candidates = clusters.all();
    candidates.retain(|cluster| is_guess || cluster.text("name") == Some(name));
    let releases: Option<Vec<_>> = candidates.iter().map(|cluster| declared(**cluster)).collect();
    Some((releases?.into_iter().max()?, is_guess))
}

fn of_cluster_api(pool: &Subject) -> Option<Release> {
    let cluster = API_CLUSTERS.named(pool.root().text("/spec/clusterName")?)?;
    if let Some(version) = cluster.at("/spec/topology/version") {
        return release(version);
    }
    let reference = cluster.at("/spec/controlPlaneRef")?;
    let is_named = |kind: &&str| kind.strip_prefix(CONTROL_PLANE_GROUP) == reference.text("kind");
    let kind = CONTROL_PLANES.into_iter().find(is_named)?;
    release(control_planes(kind).named(reference.text("name")?)?.at("/spec/version")?)
}
