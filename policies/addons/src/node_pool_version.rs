//! Node pools whose declared version is too far from the control plane.

use foghorn_sdk::skew::{self, Skew};
use foghorn_sdk::{Interest, Report, Rule, Stage, Subject, Timeline};

use crate::release;
use crate::version::Version;

pub const RULE: Rule = Rule {
    id: "node-pool-version",
    summary: "A node pool's declared version is too old or too new for the control plane",
    manual: r"
A kubelet must not be newer than the API server, and may be up to three minor releases older. Before
1.25, the limit is two. A pool that pins its version stays at that version when the control plane is
upgraded.

### What to do

Bring the pool up to the control plane's release before the next upgrade step.

```yaml
# Before, with the control plane going from 1.34 to 1.35
version: v1.31.9
# After
version: v1.34.3
```

### What is matched

The rule reads Cluster API's MachineDeployment and MachinePool, Kubermatic's MachineDeployment, and
the node groups of ACK and Crossplane. It also reads the pools of Config Connector and Azure Service
Operator, and EKS, GKE and AKS pools in Terraform. A finding is only likely, because the pool may
belong to another cluster.
",
    sources: &[
        skew::POLICY,
        "https://github.com/kubermatic/machine-controller/blob/main/examples/aws-machinedeployment.yaml",
        "https://github.com/aws-controllers-k8s/eks-controller/blob/v1.20.0/config/crd/bases/eks.services.k8s.aws_nodegroups.yaml",
        "https://github.com/crossplane-contrib/provider-upjet-aws/blob/main/package/crds/eks.aws.upbound.io_nodegroups.yaml",
        "https://github.com/crossplane-contrib/provider-upjet-aws/blob/main/package/crds/eks.aws.m.upbound.io_nodegroups.yaml",
        "https://github.com/GoogleCloudPlatform/k8s-config-connector/blob/00fe7c183901c9578a67c183d6f06e8811866561/pkg/clients/generated/apis/container/v1beta1/containernodepool_types.go",
        "https://github.com/Azure/azure-service-operator/blob/198a4cf724b4ebf401ca71e8d22da2150b7e0491/v2/api/containerservice/v1api20240901/managed_clusters_agent_pool_types_gen.go",
    ],
    timeline: None,
    interests: || {
        PLACES.iter().map(|&(kind, path)| Interest::object().kinds([kind]).at(path)).collect()
    },
    check,
};

const PLACES: &[(&str, &str)] = &[
    ("cluster.x-k8s.io/MachineDeployment", "/spec/template/spec/version"),
    ("cluster.x-k8s.io/MachinePool", "/spec/template/spec/version"),
    ("cluster.k8s.io/MachineDeployment", "/spec/template/spec/versions/kubelet"),
    ("eks.services.k8s.aws/Nodegroup", "/spec/version"),
    ("eks.aws.upbound.io/NodeGroup", "/spec/forProvider/version"),
    ("eks.aws.m.upbound.io/NodeGroup", "/spec/forProvider/version"),
    ("container.cnrm.cloud.google.com/ContainerNodePool", "/spec/version"),
    ("containerservice.azure.com/ManagedClustersAgentPool", "/spec/orchestratorVersion"),
    ("terraform/aws_eks_node_group", "/version"),
    ("terraform/google_container_node_pool", "/version"),
    ("terraform/google_container_cluster", "/node_version"),
    ("terraform/google_container_cluster", "/node_pool/*/version"),
    ("terraform/azurerm_kubernetes_cluster_node_pool", "/orchestrator_version"),
    ("terraform/azurerm_kubernetes_cluster", "/default_node_pool/*/orchestrator_version"),
    ("terraform/module", "/eks_managed_node_groups/*/cluster_version"),
    ("terraform/module", "/eks_managed_node_groups/*/kubernetes_version"),
];

fn check(subject: &Subject, report: &mut Report) {
    let places = PLACES.iter().filter(|(kind, _)| subject.is_one_of(&[kind]));
    for field in places.flat_map(|(_, path)| subject.select(path)) {
        let Some(version) = field.as_str().and_then(Version::parse) else { continue };
        let Some(minor) = version.kubernetes_minor() else { continue };
        let skew = Skew::node(release(minor));
        let timeline = Timeline::new()
            .then(skew.oldest, Stage::Available)
            .then(skew.first_beyond(), Stage::Removed)
            .effect_only(format!(
                "the skew policy allows a control plane of {} to {}",
                skew.oldest, skew.newest
            ));
        let remedy = "Bring the pool up to the control plane's release before the next step.";
        let message = format!("the node pool is declared at {version}");
        // The pool must be upgraded when the control plane reaches `skew.newest`, and moves to that
        // release. It can then stay there for as many upgrades as the skew policy allows.
        let lasts = skew::node_lag(skew.newest);
        report.flag(field, message, remedy).timeline(timeline).repeats_every(lasts).likely();
    }
}
