name: Equal with no key
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "app:1"}], tolerations: [{operator: Equal, value: a}]}
expect:
  - {rule: empty-key, path: /spec/tolerations/0/operator, levels: {"1.16": error, "1.35": error}}
---
name: only an effect
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "app:1"}], tolerations: [{effect: NoSchedule}]}
expect: [{rule: empty-key, path: /spec/tolerations/0, levels: {"1.16": error, "1.35": error}}]
---
name: an empty string
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "app:1"}], tolerations: [{key: ""}]}
expect: [{rule: empty-key, path: /spec/tolerations/0, levels: {"1.16": error, "1.35": error}}]
---
name: an empty item in a workload
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: example}
  spec: {template: {spec: {containers: [{name: app, image: "app:1"}], tolerations: [{}]}}}
expect:
  - rule: empty-key
    path: /spec/template/spec/tolerations/0
    levels: {"1.16": error, "1.35": error}
---
name: Exists tolerates everything
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{operator: Exists}, {key: "", operator: Exists, effect: NoSchedule}]
clean: [empty-key]
---
name: a patch directive
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: example}
  spec:
    template:
      spec: {containers: [{name: app, image: "app:1"}], tolerations: [{"$patch": replace}]}
clean: [empty-key]
---
name: only an effect, in a custom resource
object:
  apiVersion: example.com/v1
  kind: Farm
  spec: {template: {spec: {containers: [{name: a, image: a}], tolerations: [{effect: NoExecute}]}}}
expect:
  - {rule: empty-key, path: /spec/template/spec/tolerations/0, levels: {"1.35": error}}
