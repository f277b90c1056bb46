name: the removal is only planned
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {containerRuntimeVersion: "containerd://1.7.24-k3s1"}}
expect:
  - rule: containerd-1
    path: /status/nodeInfo/containerRuntimeVersion
    levels: {"1.33": ok, "1.34": warning, "1.37": warning, "1.38": warning}
---
name: containerd 1.6 has CRI v1
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {containerRuntimeVersion: "containerd://1.6.0"}}
expect:
  - rule: containerd-1
    path: /status/nodeInfo/containerRuntimeVersion
    levels: {"1.26": ok, "1.34": warning}
---
name: containerd 1.5 does not
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {containerRuntimeVersion: "containerd://1.5.18"}}
expect:
  - rule: containerd-1
    path: /status/nodeInfo/containerRuntimeVersion
    levels: {"1.25": ok, "1.26": error}
---
name: containerd 2
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {containerRuntimeVersion: "containerd://2.0.0"}}
clean: [containerd-1]
---
name: CRI-O is numbered like Kubernetes
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {containerRuntimeVersion: "cri-o://1.34.1"}}
clean: [containerd-1]
---
name: an unknown version
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {containerRuntimeVersion: "containerd://Unknown"}}
clean: [containerd-1]
