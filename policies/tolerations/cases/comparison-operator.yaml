name: Gt in a Pod is reported once
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: Exists}, {key: tier, operator: Gt, value: "900"}]
expect:
  - rule: comparison-operator
    path: /spec/tolerations/1/operator
    message: tier uses the Gt operator
    levels: {"1.34": error, "1.35": error, "1.37": error}
---
name: Lt works from 1.35 with the gate on
features: {TaintTolerationComparisonOperators: true}
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: example}
  spec:
    template:
      spec:
        containers: [{name: app, image: "app:1"}]
        tolerations: [{key: tier, operator: Lt, value: "-5"}]
expect:
  - rule: comparison-operator
    path: /spec/template/spec/tolerations/0/operator
    levels: {"1.34": error, "1.35": ok}
---
name: a pod template in a custom resource
object:
  apiVersion: example.com/v1
  kind: WorkerPool
  metadata: {name: example}
  spec:
    template:
      spec:
        containers: [{name: app, image: "app:1"}]
        tolerations: [{key: tier, operator: Gt, value: "900"}]
expect:
  - rule: comparison-operator
    path: /spec/template/spec/tolerations/0/operator
    levels: {"1.34": error, "1.35": error}
---
name: a bare list in a custom resource may not be about nodes
object:
  apiVersion: example.com/v1
  kind: Database
  metadata: {name: example}
  spec: {placement: {tolerations: [{key: tier, operator: Gt, value: "900"}]}}
expect:
  - rule: comparison-operator
    path: /spec/placement/tolerations/0/operator
    levels: {"1.34": warning, "1.35": warning}
---
name: a RuntimeClass is rejected even with the gate on
features: {TaintTolerationComparisonOperators: true}
object:
  apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  metadata: {name: example}
  handler: runsc
  scheduling: {tolerations: [{key: tier, operator: Gt, value: "900"}]}
expect:
  - rule: comparison-operator
    path: /scheduling/tolerations/0/operator
    levels: {"1.34": error, "1.35": error}
---
name: the default tolerations of a namespace
features: {TaintTolerationComparisonOperators: true}
object:
  apiVersion: v1
  kind: Namespace
  metadata:
    name: example
    annotations:
      scheduler.alpha.kubernetes.io/defaultTolerations: '[{"key": "tier", "operator": "Gt", "value": "900"}]'
expect:
  - rule: comparison-operator
    path: /metadata/annotations/scheduler.alpha.kubernetes.io~1defaultTolerations
    levels: {"1.34": error, "1.35": ok}
---
name: field names in an annotation have any case
object:
  apiVersion: v1
  kind: Namespace
  metadata:
    name: example
    annotations:
      scheduler.alpha.kubernetes.io/defaultTolerations: '[{"Key": "tier", "Operator": "Lt", "Value": "3"}]'
expect:
  - rule: comparison-operator
    path: /metadata/annotations/scheduler.alpha.kubernetes.io~1defaultTolerations
    levels: {"1.34": error, "1.35": error}
---
name: the allowed tolerations of a namespace are not validated
object:
  apiVersion: v1
  kind: Namespace
  metadata:
    name: example
    annotations:
      scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"key": "tier", "operator": "Gt", "value": "900"}]'
expect:
  - rule: comparison-operator
    path: /metadata/annotations/scheduler.alpha.kubernetes.io~1tolerationsWhitelist
    levels: {"1.34": warning, "1.35": warning}
---
name: the old pod annotation is still validated
object:
  apiVersion: v1
  kind: Pod
  metadata:
    name: example
    annotations:
      scheduler.alpha.kubernetes.io/tolerations: '[{"key": "tier", "operator": "Gt", "value": "900"}]'
  spec: {containers: [{name: app, image: "app:1"}]}
expect:
  - rule: comparison-operator
    path: /metadata/annotations/scheduler.alpha.kubernetes.io~1tolerations
    levels: {"1.34": error, "1.35": error}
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
        tolerations: [{key: tier, operator: Gt, value: "900"}]
expect: [{rule: comparison-operator, levels: {"1.34": warning, "1.35": warning}}]
---
name: Equal and Exists and no operator
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations:
      - {key: tier, operator: Equal, value: a}
      - {key: tier, operator: Exists}
      - {key: tier, value: a}
      - {key: tier, operator: "", value: a}
clean: [comparison-operator, comparison-value, unknown-operator, exists-with-value, empty-key]
---
name: Gt in node affinity
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: tier, operator: Gt, values: ["900"]}]}]
clean: [comparison-operator]
---
name: a default in a schema
object:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: example}
  spec:
    versions:
      - name: v1
        schema:
          openAPIV3Schema: {default: {tolerations: [{key: tier, operator: Gt, value: "900"}]}}
clean: [comparison-operator]
---
name: a device toleration
object:
  apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: example}
  spec:
    devices:
      requests: [{name: gpu, exactly: {tolerations: [{key: tier, operator: Gt, value: "900"}]}}]
clean: [comparison-operator]
---
name: a device toleration in a custom resource
object:
  apiVersion: example.com/v1
  kind: Trainer
  metadata: {name: example}
  spec:
    requests: [{deviceClassName: gpu, tolerations: [{key: tier, operator: Gt, value: "900"}]}]
clean: [comparison-operator]
---
name: what a controller copied to status
object:
  apiVersion: example.com/v1
  kind: Database
  metadata: {name: example}
  status: {tolerations: [{key: tier, operator: Gt, value: "900"}]}
clean: [comparison-operator]
---
name: an annotation that is not JSON
object:
  apiVersion: v1
  kind: Namespace
  metadata:
    name: example
    annotations: {scheduler.alpha.kubernetes.io/defaultTolerations: "[{Gt"}
clean: [comparison-operator]
