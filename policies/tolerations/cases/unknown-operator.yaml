name: case matters
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "app:1"}], tolerations: [{key: tier, operator: exists}]}
expect:
  - rule: unknown-operator
    path: /spec/tolerations/0/operator
    message: exists
    levels: {"1.16": error, "1.35": error}
fixed:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "app:1"}], tolerations: [{key: tier, operator: Exists}]}
---
name: Equals for Equal
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: Equals, value: a}]
expect:
  - rule: unknown-operator
    path: /spec/tolerations/0/operator
    levels: {"1.16": error, "1.35": error}
fixed:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: Equal, value: a}]
---
name: gt is not fixed where Gt does not work
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: gt, value: "1"}]
expect:
  - rule: unknown-operator
    path: /spec/tolerations/0/operator
    levels: {"1.16": error, "1.35": error}
fixed:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: gt, value: "1"}]
---
name: the operators of selectors
object:
  apiVersion: example.com/v1
  kind: WorkerPool
  metadata: {name: example}
  spec:
    template:
      spec:
        containers: [{name: app, image: "app:1"}]
        tolerations: [{key: tier, operator: In, value: a}, {key: tier, operator: NotIn, value: a}]
expect:
  - rule: unknown-operator
    path: /spec/template/spec/tolerations/0/operator
    levels: {"1.16": error, "1.35": error}
  - rule: unknown-operator
    path: /spec/template/spec/tolerations/1/operator
    levels: {"1.16": error, "1.35": error}
---
name: a release that is not known may have it
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: SemverGt, value: "1.2.0"}]
expect:
  - rule: unknown-operator
    path: /spec/tolerations/0/operator
    levels: {"1.35": error, "1.99": warning}
---
name: a bare list
object:
  apiVersion: example.com/v1
  kind: Database
  metadata: {name: example}
  spec: {placement: {tolerations: [{key: tier, operator: In, value: a}]}}
expect: [{rule: unknown-operator, levels: {"1.34": warning, "1.35": warning}}]
---
name: a template parameter
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: "{{ operator }}"}]
clean: [unknown-operator]
---
name: no operator
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, value: a}, {key: tier, operator: "", value: a}]
clean: [unknown-operator]
