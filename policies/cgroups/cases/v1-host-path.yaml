name: a controller
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1", volumeMounts: [{name: host-0, mountPath: /host}]}]
    volumes: [{name: host-0, hostPath: {path: /sys/fs/cgroup/memory}}]
expect:
  - rule: v1-host-path
    path: /spec/volumes/0/hostPath/path
    message: /sys/fs/cgroup/memory
    levels: {"1.16": ok, "1.30": ok, "1.31": ok, "1.34": ok, "1.35": error, "1.38": error}
---
name: a warning where the override is on
features: {CgroupV1: true}
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: example}
  spec:
    template:
      spec:
        containers: [{name: app, image: "app:1"}]
        volumes: [{name: host-0, hostPath: {path: /sys/fs/cgroup/memory}}]
expect:
  - rule: v1-host-path
    path: /spec/template/spec/volumes/0/hostPath/path
    levels: {"1.34": ok, "1.35": warning}
---
name: an error where a kubelet already refuses v1
features: {CgroupV1: false}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    volumes: [{name: host-0, hostPath: {path: /sys/fs/cgroup/pids}}]
expect:
  - {rule: v1-host-path, path: /spec/volumes/0/hostPath/path, levels: {"1.30": ok, "1.31": error}}
---
name: joined controllers and stray slashes
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    volumes: [{name: host-0, hostPath: {path: "/sys//fs/cgroup/./cpu,cpuacct/kubepods/"}}]
expect:
  - {rule: v1-host-path, path: /spec/volumes/0/hostPath/path, levels: {"1.34": ok, "1.35": error}}
---
name: a pod that also mounts the whole tree
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    volumes:
      - {name: host-0, hostPath: {path: /sys/fs/cgroup/memory}}
      - {name: host-1, hostPath: {path: /sys/fs/cgroup/}}
expect:
  - rule: v1-host-path
    path: /spec/volumes/0/hostPath/path
    levels: {"1.34": ok, "1.35": warning}
---
name: a subPath into a controller
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers:
      - name: app
        image: "app:1"
        volumeMounts: [{name: host-0, mountPath: /host, subPath: memory}]
    volumes: [{name: host-0, hostPath: {path: /sys/fs/cgroup}}]
expect:
  - rule: v1-host-path
    path: /spec/containers/0/volumeMounts/0/subPath
    levels: {"1.34": ok, "1.35": error}
---
name: a subPath from higher up
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers:
      - name: app
        image: "app:1"
        volumeMounts: [{name: host-0, mountPath: /host, subPath: fs/cgroup/cpu}]
    volumes: [{name: host-0, hostPath: {path: /sys}}]
expect:
  - rule: v1-host-path
    path: /spec/containers/0/volumeMounts/0/subPath
    levels: {"1.34": ok, "1.35": error}
---
name: a PersistentVolume
object:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: example}
  spec: {hostPath: {path: /sys/fs/cgroup/blkio}}
expect: [{rule: v1-host-path, path: /spec/hostPath/path, levels: {"1.34": ok, "1.35": error}}]
---
name: volumes outside a pod template
object:
  apiVersion: example.com/v1
  kind: Agent
  metadata: {name: example}
  spec: {volumes: [{name: host-0, hostPath: {path: /sys/fs/cgroup/systemd}}]}
expect:
  - rule: v1-host-path
    path: /spec/volumes/0/hostPath/path
    levels: {"1.34": ok, "1.35": warning}
---
name: a manifest in a ConfigMap may never be applied
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: example}
  data:
    pod.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: example}
      spec:
        containers: [{name: app, image: "app:1"}]
        volumes: [{name: host-0, hostPath: {path: /sys/fs/cgroup/memory}}]
expect: [{rule: v1-host-path, levels: {"1.34": ok, "1.35": warning}}]
---
name: the root and names of v2
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    volumes:
      - {name: host-0, hostPath: {path: /sys/fs/cgroup}}
      - {name: host-1, hostPath: {path: /sys/fs/cgroup/memory.max}}
      - {name: host-2, hostPath: {path: /sys/fs/cgroup/cpuset.cpus}}
      - {name: host-3, hostPath: {path: /sys/fs/cgroup/kubepods.slice}}
      - {name: host-4, hostPath: {path: /sys/fs/cgroup/memory/..}}
clean: [v1-host-path]
---
name: a mountPath is the choice of the container
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers:
      - name: app
        image: "app:1"
        volumeMounts: [{name: host-0, mountPath: /sys/fs/cgroup/memory}]
    volumes: [{name: host-0, hostPath: {path: /data}}]
clean: [v1-host-path, v1-file]
