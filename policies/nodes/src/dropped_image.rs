//! Node images that their provider no longer publishes.

use foghorn_flags::images;
use foghorn_flags::source_line::SourceLine;
use foghorn_installers::{NODE_IMAGES, NodeImage};
use foghorn_sdk::{Interest, Node, Report, Rule, Subject, Timeline};

use crate::provider::{Provider, requested_os_sku};
use crate::{node_info, replacement};

const AL2023_GUIDE: &str =
    "https://github.com/awsdocs/amazon-eks-user-guide/blob/mainline/latest/ug/nodes/al2023.adoc";
const RHEL_WORKERS_SOURCE: &str =
    "https://github.com/openshift/machine-config-operator/blob/release-4.18/pkg/operator/status.go";

pub const RULE: Rule = Rule {
    id: "dropped-image",
    summary: "Nodes are given an image that the provider does not have for the release",
    manual: r"
A provider builds its node images for each Kubernetes release. Once it drops an image, you cannot
create or upgrade nodes with that image.

| Provider | Image | Dropped in |
|---|---|---|
| GKE | Windows Server SAC (the finding is likely) | 1.23 |
| GKE | Container-Optimized OS with Docker, Ubuntu with Docker and Windows Server LTSC with Docker (the finding is likely in Terraform) | 1.24 |
| EKS | Ubuntu 20.04 | 1.30 |
| EKS | Amazon Linux 2 | 1.33 |
| AKS | Windows Server 2019 | 1.33 |
| AKS | Ubuntu 22.04 as `Ubuntu2204`, Azure Linux 3.0 as `AzureLinux3`, and Windows Server 2022 | 1.37, as announced |
| AKS | Ubuntu 24.04 as `Ubuntu2404` | 1.39, as announced |
| AKS | Flatcar | 2026-09-08, at any release |
| AKS | Windows Server Annual Channel | 2027-05-15, as announced |
| OpenShift | RHEL on workers, found only in a Node | 1.32, which is OpenShift 4.19 |

### What to do

Move the nodes to the image that the finding names, before you upgrade.

```yaml
# Before
amiSelectorTerms: [{alias: al2@latest}]
# After. Its user data is a NodeConfig, in place of a call to bootstrap.sh.
amiSelectorTerms: [{alias: al2023@latest}]
```

Amazon Linux 2023 has cgroup v2, and its current builds for 1.30 and later have containerd 2. An
upgrade plan therefore lists the move after the tasks for everything that the new image would break.
On EKS, Bottlerocket is an alternative.

Some pools cannot change their image in place: an EKS managed node group with AWS's AMI, an eksctl
node group, and an AKS pool with Windows or Flatcar. You need a new pool, so Pods that select the
old pool by name must change too.

### What is matched

A finding is certain in eksctl's `amiFamily`, Karpenter's `alias` and `amiFamily`, the `amiType` of ACK,
Crossplane and Cluster API, and in Terraform's `aws_eks_node_group`, `terraform-aws-modules/eks` and
`azurerm_kubernetes_cluster` and its node pools.

A finding is likely if a custom AMI is set too, and in the EKS module's defaults for all groups. It
is also likely in any other tool with such a key, in a script's `--ami-type`, `--node-ami-family` or
`--os-sku`, and in an AMI's name or SSM path. Amazon Linux 2 is a likely finding where it is the
default: in AWSManagedMachinePool, AWSNodeTemplate, and the self-managed groups of versions 18 to 20
of the EKS module.

A line of a program that chooses Amazon Linux 2, such as the AWS CDK's
`amiType: NodegroupAmiType.AL2_ARM_64`, is listed as not judged (`node-image-in-code`).

The rule checks Nodes too. The finding is certain for Amazon Linux 2 in an EKS managed node group,
for an AKS node whose `os-sku-requested` or `os-sku` label names the image, and for a RHEL worker of
OpenShift. It is likely for other EKS nodes on EC2, which may boot a custom AMI.

The rule ignores images that are given by ID, and EKS's Fargate and hybrid nodes. It also ignores
AKS's `Ubuntu` and `AzureLinux`, which move to a newer version with the upgrade.
",
    sources: &[
        AL2023_GUIDE,
        "https://cloud.google.com/kubernetes-engine/docs/deprecations/docker-containerd",
        "https://github.com/eksctl-io/eksctl/blob/main/pkg/apis/eksctl.io/v1alpha5/defaults.go",
        "https://github.com/eksctl-io/eksctl/blob/main/pkg/ami/ssm_resolver.go",
        "https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/upgrade-os-version.md",
        "https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/includes/windows-server-2019-retirement.md",
        "https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/upgrade-windows-os.md",
        "https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/flatcar-container-linux-for-aks.md",
        RHEL_WORKERS_SOURCE,
    ],
    timeline: None,
    interests: || {
        let lines = images::source_line_interests(is_dropped_with_cgroup_v1);
        [images::interests(is_dropped), lines, node_interests()].concat()
    },
    check,
};

fn is_dropped(image: &NodeImage) -> bool {
    !image.provider.is_empty()
}

fn is_dropped_with_cgroup_v1(image: &NodeImage) -> bool {
    is_dropped(image) && image.boots_cgroup_v1
}

fn timeline(image: &NodeImage) -> Timeline {
    let timeline: Timeline = image.timeline.parse().expect("a timeline in node-images.tsv");
    timeline.effect_only(format!("{} has no such image from {{release}}", image.provider))
}

fn remedy(image: &NodeImage) -> String {
    format!("Move the nodes to {} before the upgrade.", image.instead)
}

/// Returns the provider's page on migrating off the image. The table's source for Amazon Linux 2 is
/// program code, so that image links to the migration guide instead.
fn link(image: &NodeImage) -> &'static str {
    if image.system == "Amazon Linux 2" { AL2023_GUIDE } else { image.source }
}

fn eks_images() -> impl Iterator<Item = &'static NodeImage> {
    NODE_IMAGES.iter().filter(|image| image.provider == "EKS")
}

fn node_interests() -> Vec<Interest> {
    let labels = Interest::object().kinds(["/Node"]).at("/metadata/labels");
    vec![
        node_info::interest("osImage").contains(eks_images().map(|image| image.system)),
        labels.has_key(["kubernetes.azure.com/os-sku", node_info::OPENSHIFT_OS]),
    ]
}

fn check(subject: &Subject, report: &mut Report) {
    if let Some(line) = SourceLine::of(subject) {
        if let Some(image) =
            images::chosen_in(line).filter(|image| is_dropped_with_cgroup_v1(image))
        {
            images::report_line(line, image, report, timeline(image).milestones[0].release);
        }
        return;
    }
    // Many tools have an `image_type` of `ubuntu`, which has nothing to do with GKE.
    let is_googles = subject.identity().kind.starts_with("google_container_");
    let applies =
        |image: &NodeImage| is_dropped(image) && (is_googles || image.names != ["ubuntu"]);
    for choice in images::choices(subject).filter(|choice| applies(choice.image)) {
        let finding = choice.report(report, "", remedy(choice.image));
        choice.image.plan_move(finding).timeline(timeline(choice.image)).link(link(choice.image));
    }
    if node_info::all(subject).is_some() {
        check_node(subject, report);
        check_openshift_worker(subject, report);
    }
}

fn check_node(node: &Subject, report: &mut Report) {
    let Some((field, image, certain)) = image_of(node) else { return };
    let timeline = timeline(image);
    // If the node already runs a release for which the provider has no such image, the user built
    // the image.
    let is_past_the_end = timeline.starts.is_empty()
        && node_info::kubelet(node)
            .is_some_and(|(.., kubelet)| kubelet.release() >= timeline.milestones[0].release);
    if !is_past_the_end {
        let message = format!("the node image is {}", image.system);
        let finding = report.flag(field, message, remedy(image)).link(link(image));
        replacement::plan_image_move(node, image, finding.timeline(timeline).likely_if(!certain));
    }
}

/// The Node's image, if its provider has dropped it or will do so.
pub fn of(node: &Subject) -> Option<&'static NodeImage> {
    image_of(node).map(|(_, image, _)| image)
}

/// The field that shows a Node's image, the image, and whether the provider is certain to supply it.
fn image_of<'a>(node: &'a Subject) -> Option<(Node<'a>, &'static NodeImage, bool)> {
    match Provider::of(node) {
        Provider::Eks => {
            let (field, text) = node_info::field(node, "osImage")?;
            let image = eks_images().find(|image| {
                let rest = text.strip_prefix(image.system);
                rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
            })?;
            // A managed node group can have Ubuntu only as a custom AMI.
            let is_managed = node_info::label(node, "eks.amazonaws.com/nodegroup").is_some();
            Some((field, image, is_managed && node_info::os_name(node) == "Amazon Linux"))
        }
        Provider::Aks => {
            let (label, sku) = requested_os_sku(node)?;
            Some((label, NodeImage::named("os_sku", sku).filter(|image| is_dropped(image))?, true))
        }
        _ => None,
    }
}

fn check_openshift_worker(node: &Subject, report: &mut Report) {
    // Recent versions of CoreOS have the ID `rhel` too.
    if let Some((label, "rhel")) = node_info::label(node, node_info::OPENSHIFT_OS)
        && node_info::os_name(node) == "Red Hat Enterprise Linux"
        && node_info::kubelet(node).is_none_or(|(.., kubelet)| kubelet.1 < 32)
    {
        let effect = "OpenShift refuses to upgrade to 4.19, which is Kubernetes {release}";
        let remedy = "Replace the node with one that runs Red Hat Enterprise Linux CoreOS.";
        report
            .flag(label, "the node is a RHEL worker", remedy)
            .action("Move {subject} to Red Hat Enterprise Linux CoreOS")
            .link(RHEL_WORKERS_SOURCE)
            .timeline(Timeline::new().removed("1.32").effect_only(effect));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_gives_the_release_of_every_dropped_image() {
        for image in foghorn_installers::NODE_IMAGES.iter().filter(|image| super::is_dropped(image))
        {
            let release = image.timeline.split(' ').next().unwrap();
            let words = [image.provider, image.system, release];
            let mut rows = super::RULE.manual.lines();
            assert!(rows.any(|row| words.iter().all(|word| row.contains(word))), "{image:?}");
        }
    }
}
