# Whatever follows the name of a component, the interests must let the text through.
name: "kubelet\t--a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "kubelet\t--keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "kubelet\\\n --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "kubelet\\\n --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "'/bin/kubelet' --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "'/bin/kubelet' --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "\"kubelet\" --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "\"kubelet\" --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "kubelet>log --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "kubelet>log --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "kubelet<in --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "kubelet<in --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "P=kubelet\n$P --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "P=kubelet\n$P --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "P=kubelet\r\n$P --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "P=kubelet\r\n$P --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "P=kubelet;$P --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "P=kubelet;$P --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "P=kubelet&&$P --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "P=kubelet&&$P --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "P=kubelet||$P --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "P=kubelet||$P --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "(P=kubelet); $P --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "(P=kubelet); $P --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "${P:-kubelet} --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "${P:-kubelet} --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "E=\nkubelet$E --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "E=\nkubelet$E --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "kubelet.exe --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "kubelet.exe --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "k3s agent --kubelet-arg=a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "k3s agent --kubelet-arg=keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "./join.sh --kubelet-extra-args --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "./join.sh --kubelet-extra-args --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "hyperkube kubelet --a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "hyperkube kubelet --keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
---
name: "KUBELET_ARGS=--a"
object: {apiVersion: v1, kind: ConfigMap, data: {run: "KUBELET_ARGS=--keep-terminated-pod-volumes"}}
expect: [{rule: flag, levels: {"1.35": warning}}]
