name: the tag in its DaemonSet
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: kube-proxy}
  spec:
    template: {spec: {containers: [{name: app, image: "registry.k8s.io/kube-proxy:v1.31.9"}]}}
expect:
  - rule: kube-proxy-skew
    path: /spec/template/spec/containers/0/image
    message: too old
    levels: {"1.34": ok, "1.35": error}
  - rule: kube-proxy-skew
    path: /spec/template/spec/containers/0/image
    message: too new
    levels: {"1.30": error, "1.31": ok}
---
name: two releases behind before 1.25
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: kube-proxy}
  spec:
    template:
      spec:
        containers: [{name: app, image: "example.com/eks/kube-proxy:v1.24.7-minimal-eksbuild.2"}]
expect:
  - rule: kube-proxy-skew
    path: /spec/template/spec/containers/0/image
    message: too old
    levels: {"1.26": ok, "1.27": error}
  - rule: kube-proxy-skew
    path: /spec/template/spec/containers/0/image
    message: too new
    levels: {"1.23": error, "1.24": ok}
---
name: a DaemonSet with another name may only pull the image
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: image-cache}
  spec:
    template: {spec: {containers: [{name: app, image: "registry.k8s.io/kube-proxy:v1.31.9"}]}}
expect:
  - rule: kube-proxy-skew
    path: /spec/template/spec/containers/0/image
    message: too old
    levels: {"1.35": warning}
---
name: a Node that reports another version than its kubelet
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: v1.34.3, kubeProxyVersion: v1.31.9}}
expect:
  - rule: kube-proxy-skew
    path: /status/nodeInfo/kubeProxyVersion
    message: too old
    levels: {"1.34": ok, "1.35": warning}
---
name: a Node that repeats the version of its kubelet
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: v1.32.4, kubeProxyVersion: v1.32.4}}
clean: [kube-proxy-skew]
---
name: a digest
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: kube-proxy}
  spec:
    template: {spec: {containers: [{name: app, image: "registry.k8s.io/kube-proxy@sha256:0123"}]}}
clean: [kube-proxy-skew]
---
name: another program
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: kube-proxy}
  spec:
    template: {spec: {containers: [{name: app, image: "example.com/kube-proxy-exporter:v1.20.0"}]}}
clean: [kube-proxy-skew]
