name: in a Pod
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: Exists, value: batch}]
expect:
  - rule: exists-with-value
    path: /spec/tolerations/0/value
    message: batch
    levels: {"1.16": error, "1.35": error}
---
name: a star is no wildcard
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: Exists, value: "*"}]
expect:
  - rule: exists-with-value
    path: /spec/tolerations/0/value
    levels: {"1.16": error, "1.35": error}
---
name: in a RuntimeClass
object:
  apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  metadata: {name: example}
  handler: runsc
  scheduling: {tolerations: [{key: tier, operator: Exists, value: "true"}]}
expect:
  - rule: exists-with-value
    path: /scheduling/tolerations/0/value
    levels: {"1.16": error, "1.35": error}
---
name: in a namespace default
object:
  apiVersion: v1
  kind: Namespace
  metadata:
    name: example
    annotations:
      scheduler.alpha.kubernetes.io/defaultTolerations: '[{"key": "tier", "operator": "Exists", "value": "a"}]'
expect: [{rule: exists-with-value, levels: {"1.16": error, "1.35": error}}]
---
name: an empty value
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: Exists, value: ""}]
clean: [exists-with-value]
---
name: a bare list
object:
  apiVersion: example.com/v1
  kind: Database
  metadata: {name: example}
  spec: {placement: {tolerations: [{key: tier, operator: Exists, value: a}]}}
clean: [exists-with-value]
