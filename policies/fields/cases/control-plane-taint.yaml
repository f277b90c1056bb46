name: only the old taint
object: {apiVersion: v1, kind: Pod, spec: {tolerations: [{key: node-role.kubernetes.io/master, effect: NoSchedule}]}}
expect:
  - rule: control-plane-taint
    path: /spec/tolerations/0/key
    levels: {"1.19": ok, "1.20": warning, "1.23": warning, "1.24": warning}
---
name: every NoExecute taint is not enough
object:
  apiVersion: v1
  kind: Pod
  spec: {tolerations: [{operator: Exists, effect: NoExecute}, {key: node-role.kubernetes.io/master}]}
expect:
  - {rule: control-plane-taint, path: /spec/tolerations/1/key, levels: {"1.24": warning}}
---
name: both taints
object:
  apiVersion: v1
  kind: Pod
  spec: {tolerations: [{key: node-role.kubernetes.io/master}, {key: node-role.kubernetes.io/control-plane}]}
clean: [control-plane-taint]
---
name: every NoSchedule taint
object:
  apiVersion: v1
  kind: Pod
  spec: {tolerations: [{key: node-role.kubernetes.io/master}, {operator: Exists, effect: NoSchedule}]}
clean: [control-plane-taint]
