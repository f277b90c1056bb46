name: a command
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "app:1", command: [cat, /sys/fs/cgroup/cpu.weight]}]}
expect:
  - rule: cpu-weight
    path: /spec/containers/0/command/1
    levels: {"1.34": ok, "1.35": note, "1.36": ok}
---
name: an upgrade across several releases
from: "1.33"
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: example}
  data:
    start.sh: |
      cat /sys/fs/cgroup/cpu.weight
expect: [{rule: cpu-weight, path: /data/start.sh, levels: {"1.36": note}}]
---
name: a setting of an application
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: example}
  data: {settings: "cpu.weight=2"}
clean: [cpu-weight]
---
name: another file
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "app:1", command: [cat, /sys/fs/cgroup/cpu.max]}]}
clean: [cpu-weight]
