name: the socket of the shim
object:
  apiVersion: v1
  kind: Node
  metadata:
    name: example
    annotations: {kubeadm.alpha.kubernetes.io/cri-socket: /var/run/dockershim.sock}
  status: {nodeInfo: {containerRuntimeVersion: "docker://20.10.17"}}
expect:
  - rule: dockershim
    path: /status/nodeInfo/containerRuntimeVersion
    levels: {"1.19": ok, "1.20": warning, "1.23": warning, "1.24": error}
---
name: no socket is recorded
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {containerRuntimeVersion: "docker://20.10.17"}}
expect:
  - {rule: dockershim, path: /status/nodeInfo/containerRuntimeVersion, levels: {"1.24": warning}}
---
name: cri-dockerd
object:
  apiVersion: v1
  kind: Node
  metadata:
    name: example
    annotations: {kubeadm.alpha.kubernetes.io/cri-socket: "unix:///var/run/cri-dockerd.sock"}
  status: {nodeInfo: {containerRuntimeVersion: "docker://20.10.17"}}
clean: [dockershim]
---
name: a kubelet that has no shim
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {containerRuntimeVersion: "docker://20.10.17", kubeletVersion: v1.24.0}}
clean: [dockershim]
