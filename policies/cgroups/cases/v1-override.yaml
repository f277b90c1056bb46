name: a bare config
object:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  failCgroupV1: false
expect:
  - rule: v1-override
    path: /failCgroupV1
    levels: {"1.34": ok, "1.35": warning, "1.40": warning}
---
name: a config in a ConfigMap
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: example}
  data:
    kubelet: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      failCgroupV1: false
expect:
  - {rule: v1-override, path: /data/kubelet/failCgroupV1, levels: {"1.34": ok, "1.35": warning}}
---
name: the config of a distribution
object:
  apiVersion: node.eks.aws/v1alpha1
  kind: NodeConfig
  metadata: {name: example}
  spec: {kubelet: {config: {failCgroupV1: false}}}
expect:
  - rule: v1-override
    path: /spec/kubelet/config/failCgroupV1
    levels: {"1.34": ok, "1.35": warning}
---
name: the flag in a container
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "app:1", command: [kubelet, "--fail-cgroupv1=false"]}]}
expect:
  - {rule: v1-override, path: /spec/containers/0/command/1, levels: {"1.34": ok, "1.35": warning}}
---
name: the flag through kubeadm
object:
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: JoinConfiguration
  nodeRegistration: {kubeletExtraArgs: [{name: fail-cgroupv1, value: "false"}]}
expect: [{rule: v1-override, message: "--fail-cgroupv1", levels: {"1.34": ok, "1.35": warning}}]
---
name: the flag in an environment file
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: example}
  data:
    kubelet: |
      KUBELET_EXTRA_ARGS="--v=2 --fail-cgroupv1=false"
expect: [{rule: v1-override, path: /data/kubelet, levels: {"1.34": ok, "1.35": warning}}]
---
name: true and a driver
object:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  failCgroupV1: true
  cgroupDriver: cgroupfs
clean: [v1-override, v1-boot]
---
name: the flag set to true
object:
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: JoinConfiguration
  nodeRegistration: {kubeletExtraArgs: [{name: fail-cgroupv1, value: "true"}]}
clean: [v1-override]
---
name: the flag of another program
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "app:1", command: [installer, "--fail-cgroupv1=false"]}]}
clean: [v1-override]
