name: a config with no mode
object:
  apiVersion: kubeproxy.config.k8s.io/v1alpha1
  kind: KubeProxyConfiguration
  clusterCIDR: 10.64.0.0/16
expect:
  - rule: default-mode
    path: /kind
    levels: {"1.37": ok, "1.39": ok, "1.40": note, "1.41": ok}
---
name: the empty mode that kubeadm writes
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: proxy}
  data:
    config.conf: |
      apiVersion: kubeproxy.config.k8s.io/v1alpha1
      kind: KubeProxyConfiguration
      mode: ""
      winkernel: {networkName: ""}
expect:
  - rule: default-mode
    path: /data/config.conf/mode
    levels: {"1.39": ok, "1.40": note}
---
name: a command line with no mode
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        command: [kube-proxy, --cluster-cidr=10.64.0.0/16]
expect:
  - rule: default-mode
    path: /spec/containers/0/command/0
    levels: {"1.39": ok, "1.40": note}
---
name: a named mode
object:
  apiVersion: kubeproxy.config.k8s.io/v1alpha1
  kind: KubeProxyConfiguration
  mode: iptables
clean: [default-mode]
---
name: a mode among the flags
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        command: [kube-proxy, --proxy-mode, iptables]
clean: [default-mode]
---
name: a config file that may set it
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        command: [kube-proxy, --config=/etc/proxy.yaml]
clean: [default-mode]
---
name: a variable that may set it
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        command: [sh, -c, kube-proxy --v=2 $MORE]
clean: [default-mode]
---
name: a patch of the image alone
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    containers:
      - name: proxy
        image: registry.k8s.io/kube-proxy:v1.34.3
clean: [default-mode]
---
name: a kind patch
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: proxy}
  data:
    patch: |
      kind: KubeProxyConfiguration
      metricsBindAddress: 0.0.0.0
clean: [default-mode]
---
name: a Windows pod
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: proxy}
  spec:
    nodeSelector: {kubernetes.io/os: windows}
    containers:
      - name: proxy
        command: [kube-proxy.exe, --v=2]
clean: [default-mode]
---
name: a Windows config
object:
  apiVersion: kubeproxy.config.k8s.io/v1alpha1
  kind: KubeProxyConfiguration
  winkernel: {networkName: overlay}
clean: [default-mode]
---
name: a distribution's extra flags
object:
  kube-proxy-arg: [metrics-bind-address=0.0.0.0]
clean: [default-mode]
