name: ipvs in a bare config, where a plan never gives an error
object:
  apiVersion: kubeproxy.config.k8s.io/v1alpha1
  kind: KubeProxyConfiguration
  mode: ipvs
expect:
  - rule: ipvs-mode
    path: /mode
    levels: {"1.34": ok, "1.35": warning, "1.36": warning, "1.37": warning, "1.39": warning, "1.40": warning, "1.42": warning, "1.43": warning}
---
name: a target that turns the gate off
features: {KubeProxyIPVS: false}
object:
  apiVersion: kubeproxy.config.k8s.io/v1alpha1
  kind: KubeProxyConfiguration
  mode: ipvs
expect:
  - rule: ipvs-mode
    path: /mode
    levels: {"1.36": warning, "1.37": error}
---
name: a config that turns the gate on
object:
  apiVersion: kubeproxy.config.k8s.io/v1alpha1
  kind: KubeProxyConfiguration
  mode: ipvs
  featureGates: {KubeProxyIPVS: true}
expect:
  - rule: ipvs-mode
    path: /mode
    levels: {"1.34": ok, "1.40": warning, "1.43": warning}
---
name: a config in a ConfigMap is certain
features: {KubeProxyIPVS: false}
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: proxy}
  data:
    config.conf: |
      apiVersion: kubeproxy.config.k8s.io/v1alpha1
      kind: KubeProxyConfiguration
      mode: ipvs
expect:
  - rule: ipvs-mode
    path: /data/config.conf/mode
    levels: {"1.34": ok, "1.35": warning, "1.37": error}
---
name: a kind patch with no apiVersion
object:
  apiVersion: kind.x-k8s.io/v1alpha4
  kind: Cluster
  kubeadmConfigPatches:
    - |
      kind: KubeProxyConfiguration
      mode: ipvs
expect:
  - rule: ipvs-mode
    path: /kubeadmConfigPatches/0/mode
    levels: {"1.34": ok, "1.35": warning}
---
name: a flag in a command
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        command: [/usr/local/bin/kube-proxy, --proxy-mode=ipvs]
expect:
  - rule: ipvs-mode
    path: /spec/containers/0/command/1
    levels: {"1.34": ok, "1.35": warning}
---
name: a flag and its value as two items, with an underscore
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        command: [kube-proxy]
        args: [--masquerade-all, --proxy_mode, ipvs]
expect:
  - rule: ipvs-mode
    path: /spec/containers/0/args/1
    levels: {"1.34": ok, "1.35": warning}
---
name: args for the image's entrypoint
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        image: registry.k8s.io/kube-proxy:v1.34.3
        args: [--proxy-mode=ipvs]
expect:
  - rule: ipvs-mode
    path: /spec/containers/0/args/0
    levels: {"1.34": ok, "1.35": warning}
---
name: hyperkube
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        command: [/hyperkube, proxy, --proxy-mode=ipvs]
expect:
  - rule: ipvs-mode
    path: /spec/containers/0/command/2
    levels: {"1.34": ok, "1.35": warning}
---
name: a shell line with breaks and quotes
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        command:
          - sh
          - -c
          - |
            modprobe ip_vs && exec kube-proxy --v=2 \
              --proxy-mode "ipvs" >>/var/log/proxy.log 2>&1
expect:
  - rule: ipvs-mode
    path: /spec/containers/0/command/2
    levels: {"1.34": ok, "1.35": warning}
---
name: a value from a literal env
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        command: [kube-proxy, "--proxy-mode=$(MODE)"]
        env: [{name: MODE, value: ipvs}]
expect:
  - rule: ipvs-mode
    path: /spec/containers/0/command/1
    levels: {"1.34": ok, "1.35": warning}
---
name: a DaemonSet is reported once
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: proxy}
  spec:
    template:
      spec:
        containers:
          - {name: proxy, image: proxy, command: [kube-proxy, --proxy-mode=ipvs]}
expect:
  - rule: ipvs-mode
    path: /spec/template/spec/containers/0/command/1
    levels: {"1.34": ok, "1.35": warning}
---
name: a unit in a ConfigMap is only likely
features: {KubeProxyIPVS: false}
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: proxy}
  data:
    kube-proxy.service: |
      [Service]
      ExecStart=/usr/bin/kube-proxy --proxy-mode=ipvs
expect:
  - rule: ipvs-mode
    path: /data/kube-proxy.service
    levels: {"1.34": ok, "1.35": warning, "1.37": warning}
---
name: kind
object:
  apiVersion: kind.x-k8s.io/v1alpha4
  kind: Cluster
  networking: {kubeProxyMode: ipvs}
expect:
  - rule: ipvs-mode
    path: /networking/kubeProxyMode
    levels: {"1.34": ok, "1.35": warning}
---
name: kOps
object:
  apiVersion: kops.k8s.io/v1alpha2
  kind: Cluster
  spec: {kubeProxy: {proxyMode: ipvs}}
expect:
  - rule: ipvs-mode
    path: /spec/kubeProxy/proxyMode
    levels: {"1.34": ok, "1.35": warning}
---
name: k0s
object:
  apiVersion: k0s.k0sproject.io/v1beta1
  kind: ClusterConfig
  spec: {network: {kubeProxy: {mode: ipvs}}}
expect:
  - rule: ipvs-mode
    path: /spec/network/kubeProxy/mode
    levels: {"1.34": ok, "1.35": warning}
---
name: k0s inside k0sctl
object:
  apiVersion: k0sctl.k0sproject.io/v1beta1
  kind: Cluster
  spec: {k0s: {config: {spec: {network: {kubeProxy: {mode: ipvs}}}}}}
expect:
  - rule: ipvs-mode
    path: /spec/k0s/config/spec/network/kubeProxy/mode
    levels: {"1.34": ok, "1.35": warning}
---
name: Gardener
object:
  apiVersion: core.gardener.cloud/v1beta1
  kind: Shoot
  spec: {kubernetes: {kubeProxy: {mode: IPVS}}}
expect:
  - rule: ipvs-mode
    path: /spec/kubernetes/kubeProxy/mode
    levels: {"1.34": ok, "1.35": warning}
---
name: Talos
object:
  version: v1alpha1
  machine: {type: controlplane}
  cluster: {proxy: {mode: ipvs}}
expect:
  - rule: ipvs-mode
    path: /cluster/proxy/mode
    levels: {"1.34": ok, "1.35": warning}
---
name: Talos extraArgs
object:
  version: v1alpha1
  machine: {type: controlplane}
  cluster: {proxy: {extraArgs: {proxy-mode: ipvs}}}
expect:
  - rule: ipvs-mode
    path: /cluster/proxy/extraArgs/proxy-mode
    levels: {"1.34": ok, "1.35": warning}
---
name: a k3s config file
object:
  kube-proxy-arg: [ipvs-scheduler=lc, proxy-mode=ipvs]
expect:
  - rule: ipvs-mode
    path: /kube-proxy-arg/1
    levels: {"1.34": ok, "1.35": warning}
---
name: a k3s command line
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        image: rancher/k3s:v1.34.3-k3s1
        args: [server, --kube-proxy-arg=proxy-mode=ipvs]
expect:
  - rule: ipvs-mode
    path: /spec/containers/0/args/1
    levels: {"1.34": ok, "1.35": warning}
---
name: RKE2 under Rancher
object:
  apiVersion: provisioning.cattle.io/v1
  kind: Cluster
  spec: {rkeConfig: {machineGlobalConfig: {kube-proxy-arg: [proxy-mode=ipvs]}}}
expect:
  - rule: ipvs-mode
    path: /spec/rkeConfig/machineGlobalConfig/kube-proxy-arg/0
    levels: {"1.34": ok, "1.35": warning}
---
name: an ipvs block under another mode
object:
  apiVersion: kubeproxy.config.k8s.io/v1alpha1
  kind: KubeProxyConfiguration
  mode: nftables
  ipvs: {strictARP: true}
clean: [ipvs-mode]
---
name: an unrelated kind
object:
  apiVersion: example.com/v1
  kind: Balancer
  mode: ipvs
  cluster: {proxy: {mode: ipvs}}
clean: [ipvs-mode]
---
name: a kind of the same name in another group
object:
  apiVersion: example.com/v1
  kind: KubeProxyConfiguration
  mode: ipvs
clean: [ipvs-mode]
---
name: the config file decides
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        command: [kube-proxy, --proxy-mode=ipvs, --config, /etc/proxy.yaml]
clean: [ipvs-mode]
---
name: the last flag wins
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        command: [kube-proxy, --proxy-mode=ipvs, --proxy-mode=nftables]
clean: [ipvs-mode]
---
name: cleaning up after ipvs
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        command: [kube-proxy, --cleanup, --proxy-mode=ipvs]
clean: [ipvs-mode]
---
name: another program's flag
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        image: example.com/kube-router
        args: [--proxy-mode=ipvs]
clean: [ipvs-mode]
---
name: comments and messages in a script
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        command:
          - sh
          - -c
          - |
            # kube-proxy --proxy-mode=ipvs
            echo kube-proxy --proxy-mode=ipvs
            kube-proxy --proxy-mode=nftables
clean: [ipvs-mode]
---
name: an annotation
object:
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: notes
    annotations: {was: kube-proxy --proxy-mode=ipvs}
clean: [ipvs-mode]
---
name: kOps with kube-proxy off
object:
  apiVersion: kops.k8s.io/v1alpha2
  kind: Cluster
  spec: {kubeProxy: {enabled: false, proxyMode: ipvs}}
clean: [ipvs-mode]
---
name: k0s with kube-proxy off
object:
  apiVersion: k0s.k0sproject.io/v1beta1
  kind: ClusterConfig
  spec: {network: {kubeProxy: {disabled: true, mode: ipvs}}}
clean: [ipvs-mode]
---
name: k0s extraArgs, which its config file overrides
object:
  apiVersion: k0s.k0sproject.io/v1beta1
  kind: ClusterConfig
  spec: {network: {kubeProxy: {extraArgs: {proxy-mode: ipvs}}}}
clean: [ipvs-mode]
---
name: Talos extraArgs override its mode
object:
  version: v1alpha1
  machine: {type: controlplane}
  cluster: {proxy: {mode: ipvs, extraArgs: {proxy-mode: nftables}}}
clean: [ipvs-mode]
---
name: k3s with kube-proxy off
object:
  disable-kube-proxy: true
  kube-proxy-arg: [proxy-mode=ipvs]
clean: [ipvs-mode]
---
name: Talos's own document, whose config file overrides its extraArgs
object: {apiVersion: v1alpha1, kind: KubeProxyConfig, mode: ipvs, extraArgs: {proxy-mode: nftables}}
expect: [{rule: ipvs-mode, path: /mode, levels: {"1.34": ok, "1.35": warning}}]
---
name: the same the other way round
object: {apiVersion: v1alpha1, kind: KubeProxyConfig, mode: nftables, extraArgs: {proxy-mode: ipvs}}
clean: [ipvs-mode]
---
name: Talos's own document with kube-proxy off
object: {apiVersion: v1alpha1, kind: KubeProxyConfig, enabled: false, mode: ipvs}
clean: [ipvs-mode]
---
name: a Talos patch that deletes the overriding flag
object:
  version: v1alpha1
  cluster: {proxy: {mode: ipvs, extraArgs: {proxy-mode: {$patch: delete}}}}
expect: [{rule: ipvs-mode, path: /cluster/proxy/mode, levels: {"1.35": warning}}]
---
name: RKE2 with kube-proxy off
object:
  apiVersion: controlplane.cluster.x-k8s.io/v1beta1
  kind: RKE2ControlPlane
  spec:
    serverConfig: {disableComponents: {kubernetesComponents: [kubeProxy]}}
    agentConfig: {kubeProxy: {extraArgs: [proxy-mode=ipvs]}}
clean: [ipvs-mode]
