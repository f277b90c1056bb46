name: three releases behind and none ahead
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: v1.32.4-eks-a737599}}
expect:
  - rule: kubelet-skew
    path: /status/nodeInfo/kubeletVersion
    message: too old
    levels: {"1.35": ok, "1.36": error}
  - rule: kubelet-skew
    path: /status/nodeInfo/kubeletVersion
    message: too new
    levels: {"1.31": error, "1.32": ok}
---
name: two releases behind before 1.25
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: v1.24.17}}
expect:
  - {rule: kubelet-skew, message: too old, levels: {"1.26": ok, "1.27": error}}
  - {rule: kubelet-skew, message: too new, levels: {"1.23": error, "1.24": ok}}
  - {rule: kubelet-security-fix, message: CVE-2024-10220, levels: {"1.24": warning}}
---
name: three releases behind from 1.25
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: v1.25.16}}
expect:
  - {rule: kubelet-skew, message: too old, levels: {"1.28": ok, "1.29": error}}
  - {rule: kubelet-skew, message: too new, levels: {"1.24": error, "1.25": ok}}
  - {rule: kubelet-security-fix, message: CVE-2024-10220, levels: {"1.25": warning}}
---
name: a release that has not shipped is a plan
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: v1.37.0}}
expect: [{rule: kubelet-skew, message: too old, levels: {"1.40": ok, "1.41": warning}}]
---
name: a stand-in for a kubelet
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: fake}}
clean: [kubelet-skew]
---
name: a namesake of Node
object:
  apiVersion: example.com/v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: v1.20.0}}
clean: [kubelet-skew]
---
name: a virtual kubelet, by its version
object: {apiVersion: v1, kind: Node, status: {nodeInfo: {kubeletVersion: v1.25.0-vk-azure-aci-1.6.2}}}
clean: [kubelet-skew, kubelet-security-fix]
---
name: a virtual kubelet, by its label
object: {apiVersion: v1, kind: Node, metadata: {labels: {type: virtual-kubelet}}, status: {nodeInfo: {kubeletVersion: v1.25.0}}}
clean: [kubelet-skew]
