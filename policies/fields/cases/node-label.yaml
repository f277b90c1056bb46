name: a selector, an affinity and a topology key are renamed
object:
  apiVersion: v1
  kind: Pod
  spec:
    nodeSelector: {beta.kubernetes.io/os: linux}
    topologySpreadConstraints: [{topologyKey: failure-domain.beta.kubernetes.io/zone}]
    affinity:
      nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - preference: {matchExpressions: [{key: beta.kubernetes.io/arch, operator: Exists}]}
expect:
  - {rule: node-label, path: /spec/nodeSelector/beta.kubernetes.io~1os, levels: {"1.35": warning}}
  - {rule: node-label, path: /spec/topologySpreadConstraints/0/topologyKey, levels: {"1.35": warning}}
  - {rule: node-label, message: beta.kubernetes.io/arch, levels: {"1.35": warning}}
fixed:
  apiVersion: v1
  kind: Pod
  spec:
    nodeSelector: {kubernetes.io/os: linux}
    topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone}]
    affinity:
      nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - preference: {matchExpressions: [{key: kubernetes.io/arch, operator: Exists}]}
---
name: no rename that would make a duplicate key
object: &both {apiVersion: v1, kind: Pod, spec: {nodeSelector: {beta.kubernetes.io/os: linux, kubernetes.io/os: linux}}}
expect:
  - {rule: node-label, levels: {"1.35": warning}}
fixed: *both
---
name: a StorageClass's topology
object:
  apiVersion: storage.k8s.io/v1
  kind: StorageClass
  allowedTopologies: [{matchLabelExpressions: [{key: failure-domain.beta.kubernetes.io/zone, values: [a]}]}]
expect:
  - {rule: node-label, levels: {"1.16": ok, "1.17": warning}}
---
name: a bare selector in a custom resource
object: {apiVersion: example.com/v1, kind: Monitor, spec: {nodeSelector: {beta.kubernetes.io/os: linux}}}
expect:
  - {rule: node-label, path: /spec/nodeSelector/beta.kubernetes.io~1os, levels: {"1.35": warning}}
---
name: the master label is the installer's, so never an error and never fixed
object: &master
  apiVersion: apps/v1
  kind: DaemonSet
  spec:
    template:
      spec: {nodeSelector: {node-role.kubernetes.io/master: ""}, containers: [{name: app, image: app}]}
expect:
  - {rule: node-label, levels: {"1.19": ok, "1.20": warning, "1.24": warning}}
fixed: *master
---
name: the labels that a kubelet gives its Node
object: {apiVersion: v1, kind: Node, metadata: {labels: {beta.kubernetes.io/os: linux, beta.kubernetes.io/arch: arm64}}}
clean: [node-label]
---
name: a selector of pods, and a toleration
object:
  apiVersion: v1
  kind: Pod
  spec:
    tolerations: [{key: node-role.kubernetes.io/master}, {operator: Exists}]
    topologySpreadConstraints:
      - labelSelector: {matchExpressions: [{key: app.kubernetes.io/created-by, operator: Exists}]}
clean: [node-label]
---
name: a patch that takes the label out
object: {apiVersion: v1, kind: Pod, spec: {nodeSelector: {beta.kubernetes.io/os: null}}}
clean: [node-label]
