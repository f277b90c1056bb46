name: reading the zone
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - name: app
        env: [{name: ZONE, valueFrom: {fieldRef: {fieldPath: "metadata.labels['topology.kubernetes.io/zone']"}}}]
expect:
  - {rule: pod-topology-labels, levels: {"1.32": warning, "1.33": warning, "1.34": warning, "1.35": ok}}
---
name: setting the zone, and reading it back
object:
  apiVersion: v1
  kind: Pod
  metadata: {labels: {topology.kubernetes.io/zone: blue}}
  spec:
    volumes:
      - downwardAPI: {items: [{fieldRef: {fieldPath: "metadata.labels['topology.kubernetes.io/zone']"}}]}
expect:
  - rule: pod-topology-labels
    path: /metadata/labels/topology.kubernetes.io~1zone
    levels: {"1.34": ok, "1.35": note, "1.36": ok}
---
name: selecting nodes by zone
object: {apiVersion: v1, kind: Pod, spec: {nodeSelector: {topology.kubernetes.io/zone: a}}}
clean: [pod-topology-labels]
