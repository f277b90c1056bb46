//! What the tables say of well-known kinds and files, and of their look-alikes.

use foghorn_installers::{
    Component, NODE_IMAGES, NodeImage, SettingKind, Test, describes_cluster, fields,
    is_component_config,
};

#[test]
fn tells_clusters_from_config_files_and_other_objects() {
    let (cluster, config, neither) = ((true, false), (false, true), (false, false));
    for (api_version, kind, expected) in [
        ("cluster.x-k8s.io/v1beta1", "ClusterClass", cluster),
        ("infrastructure.cluster.x-k8s.io/v1beta2", "AWSMachineTemplate", cluster),
        ("kops.k8s.io/v1alpha2", "InstanceGroup", cluster),
        ("node.eks.aws/v1alpha1", "NodeConfig", cluster),
        ("v1alpha1", "KubeProxyConfig", cluster),
        ("terraform/v1", "aws_eks_node_group", cluster),
        ("terraform/v1", "aws_instance", neither),
        ("kubeadm.k8s.io/v1beta4", "UpgradeConfiguration", config),
        ("kubelet.config.k8s.io/v1", "CredentialProviderConfig", config),
        ("audit.k8s.io/v1", "Policy", config),
        ("", "ClusterConfiguration", config),
        ("", "JoinConfiguration", config),
        ("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", neither),
        ("multicluster.x-k8s.io/v1alpha1", "ServiceExport", neither),
        ("postgresql.cnpg.io/v1", "Cluster", neither),
        ("installer.kubesphere.io/v1alpha1", "ClusterConfiguration", neither),
        ("kyverno.io/v1", "Policy", neither),
        ("v1", "Pod", neither),
        ("", "", neither),
    ] {
        let found = (describes_cluster(api_version, kind), is_component_config(api_version, kind));
        assert_eq!(found, expected, "{api_version} {kind}");
    }
}

#[test]
fn flags_and_config_files_belong_to_a_component() {
    for field in fields(SettingKind::Flags).chain(fields(SettingKind::ConfigFile)) {
        assert!(field.component.is_some(), "{field:?}");
    }
}

#[test]
fn spells_modes_as_each_installer_does() {
    let spellings: Vec<_> =
        fields(SettingKind::CgroupMode).map(|field| field.spell("v1")).collect();
    assert!(spellings.contains(&"v1".into()) && spellings.contains(&"CGROUP_MODE_V1".into()));
}

#[test]
fn components_are_found_by_their_names() {
    for component in Component::ALL {
        assert_eq!(Component::named(component.name()), Some(component));
    }
}

#[test]
fn tells_node_images_by_value_and_key() {
    let found =
        |key, value| NodeImage::named(key, value).map(|image| (image.system, image.provider));
    assert_eq!(found("AmiType", "AL2_x86_64"), Some(("Amazon Linux 2", "EKS")));
    assert_eq!(found("os_sku", "Ubuntu2204"), Some(("Ubuntu 22.04", "AKS")));
    assert_eq!(found("image", "ubuntu-os-cloud/ubuntu-2004-lts"), Some(("Ubuntu 20.04", "")));
    for (key, value) in [
        ("ami_type", "AL2023_x86_64_STANDARD"),
        ("alias", "al2023@latest"),
        ("amiFamily", "Ubuntu2204"),
        ("amiFamily", "Windows2019"),
        ("name", "amazon-eks-node-al2023-x86_64-standard-1.33-v1"),
        ("name", "/aws/service/eks/optimized-ami/1.33/amazon-linux-2023/x86_64/standard"),
        ("image", "ubuntu-2204-jammy-1718042004"),
        ("image", "ubuntu:20.04"),
    ] {
        assert_eq!(found(key, value), None, "{key}: {value}");
    }
}

#[test]
fn every_name_of_an_image_has_the_word_that_is_searched_for() {
    for image in NODE_IMAGES {
        assert!(image.names.iter().all(|name| name.contains(image.word)), "{image:?}");
        assert_eq!(image.provider.is_empty(), image.timeline.is_empty(), "{image:?}");
    }
}

#[test]
fn a_version_constraint_must_keep_to_the_major_version() {
    let test = Test::Major(&["19", "20"]);
    assert!(["~> 19.0", "20.8.5", "= 20.1.0"].iter().all(|text| test.passes(text)));
    assert!(!["21.19.0", ">= 19.0", "${var.version}", ""].iter().any(|text| test.passes(text)));
}
