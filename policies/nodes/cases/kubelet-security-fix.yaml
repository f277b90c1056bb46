name: one patch before a fix
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: v1.32.1}}
expect:
  - rule: kubelet-security-fix
    path: /status/nodeInfo/kubeletVersion
    message: CVE-2025-0426
    levels: {"1.32": warning, "1.35": warning}
---
name: an advisory about Windows
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: v1.31.4, operatingSystem: windows}}
expect:
  - {rule: kubelet-security-fix, message: CVE-2024-9042, levels: {"1.31": warning}}
  - {rule: kubelet-security-fix, message: CVE-2025-0426, levels: {"1.31": warning}}
---
name: the same kubelet on Linux
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: v1.31.4, operatingSystem: linux}}
expect: [{rule: kubelet-security-fix, message: CVE-2025-0426, levels: {"1.31": warning}}]
---
name: the bypass of runAsNonRoot
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: v1.24.4, operatingSystem: windows}}
expect:
  - {rule: kubelet-security-fix, message: CVE-2021-25749, levels: {"1.24": warning}}
  - {rule: kubelet-security-fix, message: CVE-2023-3676, levels: {"1.24": warning}}
  - {rule: kubelet-security-fix, message: CVE-2023-3955, levels: {"1.24": warning}}
  - {rule: kubelet-security-fix, message: CVE-2023-5528, levels: {"1.24": warning}}
  - {rule: kubelet-security-fix, message: CVE-2024-10220, levels: {"1.24": warning}}
  - {rule: kubelet-security-fix, message: CVE-2024-5321, levels: {"1.24": warning}}
---
name: the patch with the fix
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: v1.32.2}}
clean: [kubelet-security-fix]
---
name: a later release
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kubeletVersion: v1.33.0, operatingSystem: windows}}
clean: [kubelet-security-fix]
