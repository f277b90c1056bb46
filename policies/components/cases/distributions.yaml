name: k0s gives kube-proxy a config file, which replaces its gates
object:
  apiVersion: k0s.k0sproject.io/v1beta1
  kind: ClusterConfig
  spec: {network: {kubeProxy: {extraArgs: {feature-gates: IPv6DualStack=true}}}}
clean: [feature-gate]
---
name: so does Talos's own document
object: {apiVersion: v1alpha1, kind: KubeProxyConfig, extraArgs: {feature-gates: IPv6DualStack=true}}
clean: [feature-gate]
---
name: k3s takes a sign after a name to prepend or append
object:
  kube-apiserver-arg: [enable-admission-plugins-=NodeRestriction, enable-admission-plugins+=PodSecurityPolicy]
clean: [flag]
expect:
  - rule: admission-plugin
    path: /kube-apiserver-arg/1
    levels: {"1.25": error}
---
name: the same in a script and in a config that is text
object:
  apiVersion: v1
  kind: ConfigMap
  data:
    run: k3s server --kube-apiserver-arg=enable-admission-plugins-=NodeRestriction
    config: "kubelet-arg: [node-labels-=a=b]"
clean: [flag]
---
name: a Talos patch that deletes a dead flag and a dead gate
object:
  version: v1alpha1
  machine:
    kubelet:
      extraArgs: {pod-infra-container-image: {$patch: delete}}
      extraConfig: {featureGates: {IPv6DualStack: {$patch: delete}}, podLogsDir: {$patch: delete}}
clean: [flag, feature-gate, config-field]
---
name: k0s with kube-proxy off
object:
  apiVersion: k0s.k0sproject.io/v1beta1
  kind: ClusterConfig
  spec: {network: {kubeProxy: {disabled: true, extraArgs: {udp-timeout: 1s}}}}
clean: [flag]
---
name: Talos with the scheduler off
object:
  apiVersion: v1alpha1
  kind: KubeSchedulerConfig
  enabled: false
  extraArgs: {port: "0"}
  config: {delayCacheUntilActive: true}
clean: [flag, config-field]
---
name: k3s with the scheduler off still runs the kubelet
object:
  disable-scheduler: true
  kube-scheduler-arg: [port=0]
  kubelet-arg: [pod-infra-container-image=pause]
expect: [{rule: flag, path: /kubelet-arg/0, levels: {"1.35": error}}]
---
name: so does RKE2 with kube-proxy off
object:
  apiVersion: controlplane.cluster.x-k8s.io/v1beta1
  kind: RKE2ControlPlane
  spec:
    serverConfig: {disableComponents: {kubernetesComponents: [kubeProxy]}}
    agentConfig:
      kubeProxy: {extraArgs: [udp-timeout=1s]}
      kubelet: {extraArgs: [pod-infra-container-image=pause]}
expect: [{rule: flag, path: /spec/agentConfig/kubelet/extraArgs/0, levels: {"1.35": error}}]
---
name: Talos's document for the kubelet
object:
  apiVersion: v1alpha1
  kind: KubeletConfig
  extraArgs: {pod-infra-container-image: pause}
  config: {featureGates: {IPv6DualStack: true}, podLogsDir: /logs}
expect:
  - {rule: flag, path: /extraArgs/pod-infra-container-image, levels: {"1.35": error}}
  - {rule: feature-gate, path: /config/featureGates/IPv6DualStack, levels: {"1.35": error}}
  - {rule: config-field, path: /config/podLogsDir, levels: {"1.29": error, "1.30": ok}}
---
name: another product's KubeletConfig
object: {apiVersion: example.com/v1, kind: KubeletConfig, extraArgs: {pod-infra-container-image: pause}}
clean: [flag]
---
name: Talos's document for the API server, with a list as a value
object: {apiVersion: v1alpha1, kind: KubeAPIServerConfig, extraArgs: {feature-gates: [IPv6DualStack=true]}}
expect: [{rule: feature-gate, levels: {"1.35": error}}]
---
name: Talos's document for the controller manager
object: {apiVersion: v1alpha1, kind: KubeControllerManagerConfig, extraArgs: {port: "0"}}
expect: [{rule: flag, levels: {"1.35": error}}]
---
name: Talos's document for the scheduler
object: {apiVersion: v1alpha1, kind: KubeSchedulerConfig, config: {delayCacheUntilActive: true}}
expect: [{rule: config-field, levels: {"1.27": error, "1.28": ok}}]
---
name: the kubelet's config in a Talos machine config
object:
  version: v1alpha1
  machine: {kubelet: {extraConfig: {featureGates: {IPv6DualStack: true}, imagePullCredentialsVerificationPolicy: AlwaysVerify}}}
expect:
  - {rule: feature-gate, levels: {"1.34": error}}
  - {rule: gated-field, levels: {"1.34": warning, "1.35": ok}}
---
name: Cluster API's NodeadmConfigTemplate, whose own gates are nodeadm's
object:
  apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: NodeadmConfigTemplate
  spec:
    template:
      spec:
        featureGates: {InstanceIdNodeName: true}
        kubelet: {flags: [--pod-infra-container-image=pause], config: {featureGates: {IPv6DualStack: true}}}
        preNodeadmCommands: [kubelet --keep-terminated-pod-volumes]
expect:
  - {rule: flag, path: /spec/template/spec/kubelet/flags/0, levels: {"1.35": error}}
  - {rule: flag, path: /spec/template/spec/preNodeadmCommands/0, levels: {"1.35": error}}
  - {rule: feature-gate, message: IPv6DualStack, levels: {"1.35": error}}
---
name: k0s's list of gates, raw arguments and worker profiles
object:
  apiVersion: k0s.k0sproject.io/v1beta1
  kind: ClusterConfig
  spec:
    featureGates:
      - {name: IPv6DualStack, enabled: true, components: [kubelet]}
      - {name: ExecProbeTimeout}
    api: {rawArgs: [--feature-gates, TTLAfterFinished=true]}
    workerProfiles: [{name: edge, values: {featureGates: {CSIStorageCapacity: true}}}]
expect:
  - {rule: feature-gate, path: /spec/featureGates/0/name, message: kubelet is given, levels: {"1.35": error}}
  - {rule: feature-gate, path: /spec/featureGates/1/name, message: ExecProbeTimeout=false, levels: {"1.35": error}}
  - {rule: feature-gate, path: /spec/api/rawArgs/0, levels: {"1.35": error}}
  - {rule: feature-gate, message: CSIStorageCapacity, levels: {"1.35": error}}
---
name: k0sctl's install flags, quoted or not, under its lower-case kind
object:
  apiVersion: k0sctl.k0sproject.io/v1beta1
  kind: cluster
  spec:
    hosts:
      - installFlags: [--debug, '--kubelet-extra-args="--node-ip=192.0.2.7 --pod-infra-container-image=pause"']
      - installFlags: [--kubelet-extra-args=--node-ip=192.0.2.7 --pod-infra-container-image=pause]
expect:
  - {rule: flag, path: /spec/hosts/0/installFlags/1, levels: {"1.35": error}}
  - {rule: flag, path: /spec/hosts/1/installFlags/0, levels: {"1.35": error}}
---
name: k0smotron's arguments for a worker
object:
  apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
  kind: K0sWorkerConfigTemplate
  spec: {template: {spec: {args: [--kubelet-extra-args=--pod-infra-container-image=pause]}}}
expect: [{rule: flag, levels: {"1.35": error}}]
