name: a command
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers:
      - name: app
        image: "app:1"
        command: [sh, "-c", cat /sys/fs/cgroup/memory/memory.limit_in_bytes]
expect:
  - rule: v1-file
    path: /spec/containers/0/command/2
    message: memory.limit_in_bytes
    levels: {"1.16": ok, "1.30": ok, "1.31": ok, "1.34": ok, "1.35": warning}
---
name: an env value
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers:
      - name: app
        image: "app:1"
        env: [{name: QUOTA, value: /sys/fs/cgroup/cpu/cpu.cfs_quota_us}]
expect:
  - {rule: v1-file, path: /spec/containers/0/env/0/value, levels: {"1.34": ok, "1.35": warning}}
---
name: a probe is not guarded by the command
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers:
      - name: app
        image: "app:1"
        args: [/sys/fs/cgroup/memory.max]
        livenessProbe: {exec: {command: [cat, /sys/fs/cgroup/memory/memory.limit_in_bytes]}}
expect:
  - rule: v1-file
    path: /spec/containers/0/livenessProbe/exec/command/1
    message: livenessProbe
    levels: {"1.34": ok, "1.35": warning}
---
name: a hook that reads a shared name under a controller
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers:
      - name: app
        image: "app:1"
        lifecycle: {preStop: {exec: {command: [cat, /sys/fs/cgroup/memory/memory.stat]}}}
expect:
  - rule: v1-file
    path: /spec/containers/0/lifecycle/preStop/exec/command/1
    message: /sys/fs/cgroup/memory
    levels: {"1.34": ok, "1.35": warning}
---
name: mounting a v1 hierarchy
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers:
      - {name: app, image: "app:1", command: [sh, "-c", mount -t cgroup -o cpuset none /mnt]}
expect:
  - {rule: v1-file, path: /spec/containers/0/command/2, levels: {"1.34": ok, "1.35": warning}}
---
name: a comment is no branch
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: example}
  data:
    start.sh: |
      # Should use memory.max.
      cd /sys/fs/cgroup/cpu
      cat cpu.shares cpu.cfs_period_us
expect:
  - rule: v1-file
    path: /data/start.sh
    message: cpu.shares
    levels: {"1.34": ok, "1.35": warning}
---
name: a script in a custom resource
object:
  apiVersion: tekton.dev/v1
  kind: Task
  metadata: {name: example}
  spec: {steps: [{name: size, script: cat /sys/fs/cgroup/memory/memory.limit_in_bytes}]}
expect: [{rule: v1-file, path: /spec/steps/0/script, levels: {"1.34": ok, "1.35": warning}}]
---
name: a script that handles both versions
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers:
      - name: app
        image: "app:1"
        command:
          - sh
          - "-c"
          - |
            cat /sys/fs/cgroup/memory.max ||
              cat /sys/fs/cgroup/memory/memory.limit_in_bytes
clean: [v1-file]
---
name: a test of the file system type
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: example}
  data:
    start.sh: |
      [ "$(stat -fc %T /sys/fs/cgroup)" = cgroup2fs ] ||
        cat /sys/fs/cgroup/memory/memory.limit_in_bytes
clean: [v1-file]
---
name: both paths in env
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers:
      - name: app
        image: "app:1"
        env:
          - {name: OLD, value: /sys/fs/cgroup/memory/memory.limit_in_bytes}
          - {name: NEW, value: /sys/fs/cgroup/memory.max}
clean: [v1-file]
---
name: comments and prose
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: example}
  data:
    start.sh: |
      # Once read /sys/fs/cgroup/memory/memory.limit_in_bytes.
      exec app
    README.md: Avoid /sys/fs/cgroup/memory/memory.limit_in_bytes
clean: [v1-file]
---
name: an annotation
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example, annotations: {note: /sys/fs/cgroup/memory/memory.limit_in_bytes}}
  spec: {containers: [{name: app, image: "app:1"}]}
clean: [v1-file]
---
name: metric names and settings of an application
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: example}
  data: {query: docker.cgroup.memory.usage_in_bytes, settings: "cpu.shares=512"}
clean: [v1-file]
---
name: a command that an RKE2 node runs
object:
  apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
  kind: RKE2Config
  spec: {preRKE2Commands: ["echo 0 > $cgroup/memory.use_hierarchy"]}
expect: [{rule: v1-file, levels: {"1.34": ok, "1.35": warning}}]
---
name: a script that knows a rarer file of v2
object:
  apiVersion: v1
  kind: ConfigMap
  data: {run: "echo 1 > $cgroup/memory.oom.group || echo 0 > $cgroup/memory.oom_control"}
clean: [v1-file]
