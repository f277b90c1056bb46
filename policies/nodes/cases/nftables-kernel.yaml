name: Linux 5.12
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kernelVersion: "5.12.19"}}
expect:
  - rule: nftables-kernel
    path: /status/nodeInfo/kernelVersion
    levels: {"1.34": ok, "1.35": note, "1.36": ok, "1.39": ok, "1.40": note}
---
name: Linux 5.13
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kernelVersion: "5.13.0-52-generic"}}
clean: [nftables-kernel]
---
name: Windows
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {operatingSystem: windows, kernelVersion: "10.0.20348.2700"}}
clean: [nftables-kernel, cgroup-v1]
---
name: no version
object:
  apiVersion: v1
  kind: Node
  metadata: {name: example}
  status: {nodeInfo: {kernelVersion: ""}}
clean: [nftables-kernel]
