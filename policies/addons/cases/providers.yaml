name: eksctl
object:
  apiVersion: eksctl.io/v1alpha5
  kind: ClusterConfig
  addons: [{name: vpc-cni, version: v1.11.4-eksbuild.1}, {name: coredns}]
expect:
  - rule: aws-vpc-cni
    message: 1.11.4
    levels: {"1.25": ok, "1.26": error}
  - rule: coredns
    message: could not be determined
    levels: {"1.26": ok}
---
name: Terraform
object:
  apiVersion: terraform/v1
  kind: aws_eks_addon
  addon_name: vpc-cni
  addon_version: v1.11.4-eksbuild.1
expect:
  - rule: aws-vpc-cni
    message: 1.11.4
    levels: {"1.25": ok, "1.26": error}
---
name: the EKS module
object:
  apiVersion: terraform/v1
  kind: module
  cluster_addons: {vpc-cni: {addon_version: v1.11.4-eksbuild.1}, coredns: {most_recent: true}}
expect:
  - rule: aws-vpc-cni
    message: 1.11.4
    levels: {"1.25": ok, "1.26": error}
  - rule: coredns
    message: could not be determined
    levels: {"1.26": ok}
---
name: ACK
object:
  apiVersion: eks.services.k8s.aws/v1alpha1
  kind: Addon
  spec: {name: vpc-cni, addonVersion: v1.11.4-eksbuild.1}
expect:
  - rule: aws-vpc-cni
    message: 1.11.4
    levels: {"1.25": ok, "1.26": error}
---
name: Cluster API
object:
  apiVersion: controlplane.cluster.x-k8s.io/v1beta2
  kind: AWSManagedControlPlane
  spec: {addons: [{name: vpc-cni, version: v1.11.4-eksbuild.1}]}
expect:
  - rule: aws-vpc-cni
    message: 1.11.4
    levels: {"1.25": ok, "1.26": error}
---
name: another group's Addon
object:
  apiVersion: example.com/v1
  kind: Addon
  spec: {name: vpc-cni, addonVersion: v1.11.4-eksbuild.1}
clean: [aws-vpc-cni]
---
name: Crossplane
object:
  apiVersion: eks.aws.upbound.io/v1beta1
  kind: Addon
  spec: {forProvider: {addonName: vpc-cni, addonVersion: v1.11.4-eksbuild.1}}
expect:
  - rule: aws-vpc-cni
    message: 1.11.4
    levels: {"1.25": ok, "1.26": error}
---
name: Crossplane, in a namespace
object:
  apiVersion: eks.aws.m.upbound.io/v1beta1
  kind: Addon
  spec: {forProvider: {addonName: vpc-cni, addonVersion: v1.11.4-eksbuild.1}}
expect:
  - rule: aws-vpc-cni
    message: 1.11.4
    levels: {"1.25": ok, "1.26": error}
---
name: an EKS module that creates nothing
object:
  apiVersion: terraform/v1
  kind: module
  create: false
  cluster_addons: {vpc-cni: {addon_version: v1.11.4-eksbuild.1}}
expect:
  - rule: aws-vpc-cni
    levels: {"1.26": warning}
---
name: a live Crossplane Addon may belong to another cluster
object:
  apiVersion: eks.aws.upbound.io/v1beta1
  kind: Addon
  metadata: {uid: "1"}
  spec: {forProvider: {addonName: vpc-cni, addonVersion: v1.11.4-eksbuild.1}}
expect:
  - rule: aws-vpc-cni
    levels: {"1.26": warning}
