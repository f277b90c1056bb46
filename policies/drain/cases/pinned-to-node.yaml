name: nodeName
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop}
  spec: {replicas: 1, template: {metadata: {labels: {app: web}}, spec: {nodeName: worker-3}}}
expect:
  - rule: pinned-to-node
    path: /spec/template/spec/nodeName
    message: the node named `worker-3`
    levels: {"1.25": warning, "1.37": warning}
---
name: a nodeSelector
object:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: web, namespace: shop}
  spec:
    replicas: 1
    template:
      metadata: {labels: {app: web}}
      spec: {nodeSelector: {kubernetes.io/hostname: worker-3}}
expect:
  - {rule: pinned-to-node, message: the node named `worker-3`, levels: {"1.25": warning, "1.37": warning}}
---
name: every term names hosts
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop}
  spec:
    replicas: 1
    template:
      metadata: {labels: {app: web}}
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a]}]}
                - {matchFields: [{key: metadata.name, operator: In, values: [b]}]}
expect: [{rule: pinned-to-node, message: 2 nodes, levels: {"1.25": warning, "1.37": warning}}]
---
name: one term allows a pool
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop}
  spec:
    replicas: 1
    template:
      metadata: {labels: {app: web}}
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a]}]}
                - {matchExpressions: [{key: pool, operator: In, values: [big]}]}
clean: [pinned-to-node]
---
name: a host to avoid
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop}
  spec:
    replicas: 1
    template:
      metadata: {labels: {app: web}}
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - {matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [a]}]}
clean: [pinned-to-node]
---
name: a CronJob
object:
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: backup, namespace: shop}
  spec: {jobTemplate: {spec: {template: {spec: {nodeName: worker-3}}}}}
expect: [{rule: pinned-to-node, message: worker-3, levels: {"1.25": warning, "1.37": warning}}]
---
name: a DaemonSet
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: web, namespace: shop}
  spec:
    template: {metadata: {labels: {app: web}}, spec: {nodeSelector: {kubernetes.io/hostname: a}}}
clean: [pinned-to-node]
---
name: a Deployment's ReplicaSet
object:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web
    namespace: shop
    ownerReferences: [{kind: Deployment, name: web, controller: true}]
  spec: {replicas: 1, template: {metadata: {labels: {app: web}}, spec: {nodeName: worker-3}}}
clean: [pinned-to-node]
---
name: no replicas
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop}
  spec: {replicas: 0, template: {metadata: {labels: {app: web}}, spec: {nodeName: worker-3}}}
clean: [pinned-to-node]
---
name: a Pod's manifest
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: a, namespace: shop, labels: {app: web}}
  spec: {nodeName: worker-3}
expect:
  - rule: pinned-to-node
    path: /spec/nodeName
    message: worker-3
    levels: {"1.25": warning, "1.37": warning}
---
name: a Pod that has been scheduled
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: a, namespace: shop, labels: {app: web}}
  spec: {nodeName: worker-3}
  status: {phase: Running}
clean: [pinned-to-node]
---
name: a placeholder
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop}
  spec: {replicas: 1, template: {metadata: {labels: {app: web}}, spec: {nodeName: "${NODE}"}}}
clean: [pinned-to-node]
