name: an extensions Deployment keeps its selector, labels and defaults
object:
  apiVersion: extensions/v1beta1
  kind: Deployment
  metadata: {name: web}
  spec:
    template: &pod {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
expect:
  - {rule: object-version, levels: {"1.16": error}}
fixed:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, labels: {app: web}}
  spec:
    template: *pod
    selector: {matchLabels: {app: web}}
    strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 1}}
    progressDeadlineSeconds: 2147483647
    revisionHistoryLimit: 2147483647
---
name: a Deployment's own values stay
object:
  apiVersion: extensions/v1beta1
  kind: Deployment
  metadata: {name: web, labels: {team: shop}}
  spec: &spec
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
    strategy: {type: Recreate}
    progressDeadlineSeconds: 60
    revisionHistoryLimit: 3
expect:
  - {rule: object-version, levels: {"1.16": error}}
fixed:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, labels: {team: shop}}
  spec: *spec
---
name: an apps/v1beta1 Deployment keeps two revisions
object:
  apiVersion: apps/v1beta1
  kind: Deployment
  metadata: {name: web}
  spec:
    template: &pod {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
expect:
  - {rule: object-version, levels: {"1.16": error}}
fixed:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, labels: {app: web}}
  spec:
    template: *pod
    selector: {matchLabels: {app: web}}
    revisionHistoryLimit: 2
---
name: apps/v1beta2 already has the new defaults
object:
  apiVersion: apps/v1beta2
  kind: Deployment
  metadata: {name: web}
  spec: &spec
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
expect:
  - {rule: object-version, levels: {"1.16": error}}
fixed:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: *spec
---
name: a DaemonSet still updates on delete
object:
  apiVersion: extensions/v1beta1
  kind: DaemonSet
  metadata: {name: web}
  spec:
    templateGeneration: 4
    template: &pod {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
expect:
  - {rule: object-version, levels: {"1.16": error}}
fixed:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: web, labels: {app: web}}
  spec:
    template: *pod
    selector: {matchLabels: {app: web}}
    updateStrategy: {type: OnDelete}
---
name: a StatefulSet still updates on delete
object:
  apiVersion: apps/v1beta1
  kind: StatefulSet
  metadata: {name: web}
  spec:
    serviceName: web
    template: &pod {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
expect:
  - {rule: object-version, levels: {"1.16": error}}
fixed:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: web, labels: {app: web}}
  spec:
    serviceName: web
    template: *pod
    selector: {matchLabels: {app: web}}
    updateStrategy: {type: OnDelete}
---
name: a ReplicaSet gains a selector
object:
  apiVersion: extensions/v1beta1
  kind: ReplicaSet
  metadata: {name: web}
  spec:
    template: &pod {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
expect:
  - {rule: object-version, levels: {"1.16": error}}
fixed:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: web, labels: {app: web}}
  spec:
    template: *pod
    selector: {matchLabels: {app: web}}
---
name: no labels to make a selector from
object: &same
  apiVersion: extensions/v1beta1
  kind: Deployment
  metadata: {name: web}
  spec: {replicas: 3}
expect:
  - {rule: object-version, levels: {"1.16": error}}
fixed: *same
---
name: a rollback has no place in apps/v1
object: &same
  apiVersion: extensions/v1beta1
  kind: Deployment
  metadata: {name: web}
  spec:
    rollbackTo: {revision: 2}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
expect:
  - {rule: object-version, levels: {"1.16": error}}
fixed: *same
